import { paint, stderr } from "./streams.js";

/** The command's exit statuses. */
export const Status = { ok: 0, failure: 1, usage: 2 } as const;
export type Status = (typeof Status)[keyof typeof Status];

/** A failure whose message is all that the user needs to see. */
export class CommandError extends Error {
  readonly status: Status = Status.failure;
}

/** The command line asks for something that makes no sense, or does not exist. */
export class UsageError extends CommandError {
  override readonly status: Status = Status.usage;
}

export async function reportingFailure(action: () => Promise<Status>): Promise<Status> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    stderr.write(`${paint(stderr, "red", "vibes:")} ${error.message}\n`);
    return error.status;
  }
}
