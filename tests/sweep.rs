//! Stops programs at every point where a quota can stop them. Each time the error must name that quota, nothing more
//! of the script may run, and every byte must be given back.

mod generator;
mod native;

use native::{Outcome, ROOMY, Script};
use vibescript::quota::{Halt, Quotas};
use vibescript::value::Cause;

const CORE: &str = "syntax control-flow functions blocks value-semantics classes enums typing errors modules programs";
const LIBRARY: &str = "arrays departures durations formatting hashes json money numbers operators ranges regex strings \
    time time-zones universal";

/// What is wrong with a run that should have been stopped on its way to `whole`.
fn fault(stopped: &Outcome, whole: &Outcome, halt: Halt) -> Option<&'static str> {
    // A `rescue` or `ensure` that ran would write something else, or write at another moment. Looking for garbage
    // costs steps, so only a quota of steps leaves the moments as they were.
    let is_on_time = halt == Halt::Memory || whole.write_times.starts_with(&stopped.write_times);
    let is_cut_short = whole.output.starts_with(&stopped.output) && whole.stderr.starts_with(&stopped.stderr);
    let was_saved_by_collecting =
        halt == Halt::Memory && stopped.usage.steps > whole.usage.steps && has_same_effect(stopped, whole);
    if !stopped.result.as_ref().is_err_and(|failed| failed.cause == Cause::Halt(halt)) && !was_saved_by_collecting {
        Some("it did not end with that quota's error")
    } else if !is_cut_short || !is_on_time {
        Some("it went on after the quota was spent")
    } else {
        (stopped.leaked_bytes > 0).then_some("it leaked")
    }
}

fn has_same_effect(left: &Outcome, right: &Outcome) -> bool {
    (&left.result, &left.output, &left.stderr) == (&right.result, &right.output, &right.stderr)
}

/// Up to `count` numbers below `limit`, evenly spread and starting with the largest.
fn below(limit: u64, count: u64) -> impl Iterator<Item = u64> {
    (0..limit).rev().step_by(limit.div_ceil(count).max(1) as usize)
}

fn sweep(script: &Script, step_quotas: u64, memory_quotas: u64) -> Result<(), String> {
    let whole = script.run(ROOMY, true);
    let (steps, memory_bytes) = (whole.usage.steps, whole.usage.peak_memory_bytes as u64);
    if whole.was_halted() {
        return Err(format!("it needs more than it was given: {:?}", whole.result));
    }
    let exact = script.run(Quotas { steps, memory_bytes, ..ROOMY }, true);
    if !has_same_effect(&exact, &whole) {
        return Err(format!("quotas equal to {:?} gave {:?}", whole.usage, exact.result));
    }
    let fewer_steps = below(steps, step_quotas).map(|steps| (Halt::Steps, Quotas { steps, ..ROOMY }));
    let fewer_bytes =
        below(memory_bytes, memory_quotas).map(|memory_bytes| (Halt::Memory, Quotas { memory_bytes, ..ROOMY }));
    for (halt, quotas) in fewer_steps.chain(fewer_bytes) {
        let stopped = script.run(quotas, true);
        let is_within =
            stopped.usage.steps <= quotas.steps && stopped.usage.peak_memory_bytes as u64 <= quotas.memory_bytes;
        if let Some(fault) = fault(&stopped, &whole, halt).or((!is_within).then_some("it used more than it had")) {
            return Err(format!("under {quotas:?}, {fault}: {stopped:?}"));
        }
    }
    Ok(())
}

fn sweep_all(scripts: impl Iterator<Item = (String, Script)>, step_quotas: u64, memory_quotas: u64) {
    let faults: Vec<String> = scripts
        .filter_map(|(place, script)| {
            let swept = std::panic::catch_unwind(|| sweep(&script, step_quotas, memory_quotas));
            swept.unwrap_or(Err("a panic".into())).err().map(|fault| format!("{place}: {fault}"))
        })
        .collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn cases(topics: &str) -> impl Iterator<Item = (String, Script)> {
    topics.split(' ').flat_map(native::cases).map(|case| (case.place, case.script))
}

#[test]
fn core_cases_stop_cleanly_under_every_step_quota() {
    sweep_all(cases(CORE), u64::MAX, 64);
}

#[test]
fn library_cases_stop_cleanly() {
    sweep_all(cases(LIBRARY), 12, 12);
}

#[test]
fn generated_programs_stop_cleanly() {
    // A few generated programs grow without bound, which leaves no whole run to compare with.
    let programs = (0..).map(|seed| (format!("seed {seed}"), Script::new(generator::seeded(seed))));
    sweep_all(programs.filter(|(_, script)| !script.run(ROOMY, false).was_halted()).take(8), 40, 40);
}

#[test]
fn no_handler_runs_once_a_quota_is_spent() {
    const WORK: &str = "kept = (1..20).map { |n| [n, \"item number #{n}\"] }.sort_by { |n, text| -n }";
    const HANDLERS: &str = "rescue LimitError\nputs 1\nretry\nrescue RuntimeError\nputs 2\nensure\nputs kept.nil?\nend";
    let scripts = [
        format!("begin\n{WORK}\n{HANDLERS}"),
        format!("def work\n{WORK}\nreturn 1\n{HANDLERS}\n[1].each {{ work rescue puts 3 }}"),
        format!("def twice\nkept = yield\n{HANDLERS}\ntwice {{ {WORK}; break 1 }}"),
        format!("class Box\ndef to_s\n{WORK}\n\"box\"\n{HANDLERS}\nend\n\"#{{Box.new}}\""),
    ];
    sweep_all(scripts.into_iter().map(|source| (source.clone(), Script::new(source))), u64::MAX, 500);
}
