//! Any text compiles or is refused. What compiles runs within its quotas, leaks nothing, and does the same without
//! optimization.

#![no_main]

#[path = "../../tests/native/mod.rs"]
mod native;

use native::{Outcome, Script};
use vibescript::quota::Quotas;
use vibescript::value::Cause;

const QUOTAS: Quotas = Quotas { steps: 5_000, memory_bytes: 256 << 10, recursion: 32 };

fn met_a_quota(outcome: &Outcome) -> bool {
    outcome.result.as_ref().is_err_and(|failed| failed.cause != Cause::Script)
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let script = Script::new(source);
    let [fast, plain] = [true, false].map(|optimize| script.run(QUOTAS, optimize));
    for outcome in [&fast, &plain] {
        assert_eq!(outcome.leaked_bytes, 0);
        assert!(outcome.usage.peak_memory_bytes as u64 <= QUOTAS.memory_bytes);
    }
    if !met_a_quota(&fast) && !met_a_quota(&plain) {
        assert_eq!((fast.result, fast.output), (plain.result, plain.output));
    }
});
