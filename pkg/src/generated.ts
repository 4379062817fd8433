// Generated from src/quota/profile.rs and src/host/wire by `cargo test --test generated`.

export const LADDER = {
  low: { stepQuota: 1000000, memoryQuotaBytes: 16777216, recursionLimit: 256 },
  medium: { stepQuota: 20000000, memoryQuotaBytes: 134217728, recursionLimit: 1000 },
  high: { stepQuota: 200000000, memoryQuotaBytes: 536870912, recursionLimit: 4000 },
  xhigh: { stepQuota: Infinity, memoryQuotaBytes: Infinity, recursionLimit: 10000 },
};

export const MAX_RECURSION = 1000000;
export const DEEPEST = 1000;
export const LAYOUTS = 32;

export enum Tag {
  Nil = 0,
  False = 1,
  True = 2,
  Int = 3,
  Whole = 4,
  Float = 5,
  Big = 6,
  String = 7,
  Array = 8,
  Keys = 9,
  Record = 10,
  Time = 11,
  Money = 12,
  Duration = 13,
  Absent = 14,
}

export enum Notice {
  Output = 0,
  Stderr = 1,
  Row = 2,
  RowFailed = 3,
  Paused = 4,
  Ask = 5,
  Call = 6,
  Next = 7,
  Load = 8,
  Done = 9,
  Failed = 10,
  Mistake = 11,
  Answer = 12,
}

export enum Reply {
  Value = 0,
  Thrown = 1,
  End = 2,
  Rows = 3,
}

export enum Task {
  Script = 0,
  Call = 1,
  Batch = 2,
}

export enum Form {
  Value = 0,
  Display = 1,
  Text = 2,
}

export enum Permission {
  Allow = 0,
  Ask = 1,
  Deny = 2,
}

export enum Command {
  Start = 0,
  Replay = 1,
  Advance = 2,
  Answer = 3,
  Stop = 4,
  Drain = 5,
  Save = 6,
}
