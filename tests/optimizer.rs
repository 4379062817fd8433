//! Optimizing changes nothing that a script or its host can see, and hardly moves its price.
//!
//! `PROGRAMS=20000 cargo test --release --test optimizer` looks harder.

mod generator;
mod native;

use native::{ROOMY, Script};
use vibescript::quota::Quotas;

const QUOTAS: Quotas = Quotas { steps: 1_000_000, ..ROOMY };

/// The first thing that the two runs of a program disagree on.
fn difference(script: &Script) -> Option<String> {
    let [fast, plain] = [true, false].map(|optimize| script.run(QUOTAS, optimize));
    assert!(fast.result.as_ref().err().is_none_or(|failed| failed.class != "CompileError"), "{:?}", fast.result);
    if fast.leaked_bytes + plain.leaked_bytes > 0 {
        return Some(format!("{} and {} bytes leaked", fast.leaked_bytes, plain.leaked_bytes));
    }
    if let Some((fast, plain)) = fast.output.lines().zip(plain.output.lines()).find(|(fast, plain)| fast != plain) {
        return Some(format!("optimized: {fast}\nplain:     {plain}"));
    }
    if fast.was_halted() || plain.was_halted() {
        return None;
    }
    // Memory costs steps, and the two differ in their registers, tasks and constants.
    let steps_agree = fast.usage.steps.abs_diff(plain.usage.steps) <= 40 + plain.usage.steps / 10;
    (!steps_agree || fast.result != plain.result || fast.output != plain.output).then(|| {
        let [fast, plain] = [fast, plain].map(|outcome| (outcome.result, outcome.output.len(), outcome.usage.steps));
        format!("optimized: {fast:?}\nplain:     {plain:?}")
    })
}

/// Drops every run of lines that the failure does not need.
fn shrunk(source: &str, fails: impl Fn(&str) -> bool) -> String {
    let mut lines: Vec<&str> = source.lines().collect();
    loop {
        let before = lines.len();
        for width in [32, 16, 8, 7, 6, 5, 4, 3, 2, 1] {
            for start in (0..lines.len()).rev() {
                let Some(rest) = lines.get(start + width..) else { continue };
                let fewer = [&lines[..start], rest].concat();
                if fails(&fewer.join("\n")) {
                    lines = fewer;
                }
            }
        }
        if lines.len() == before {
            return lines.join("\n");
        }
    }
}

#[test]
fn generated_programs_do_the_same_with_and_without_optimization() {
    let count = std::env::var("PROGRAMS").map_or(300, |count| count.parse().unwrap());
    let first = std::env::var("FIRST").map_or(0, |count| count.parse().unwrap());
    for seed in first..count {
        let source = generator::seeded(seed);
        if difference(&Script::new(&source)).is_some() {
            let compiles = |source: &str| vibescript::compile::compile(source, &Default::default()).is_ok();
            let small = shrunk(&source, |source| compiles(source) && difference(&Script::new(source)).is_some());
            panic!("seed {seed}:\n{small}\n{}", difference(&Script::new(&small)).unwrap_or_default());
        }
    }
}

#[test]
fn generated_programs_mostly_run_to_their_end() {
    let finished =
        (0..50).filter(|seed| Script::new(generator::seeded(*seed)).run(QUOTAS, true).result.is_ok()).count();
    assert!(finished >= 45, "only {finished} of 50 did");
}
