//! The conformance cases, natively: with and without optimization, and leaving no byte behind.

mod native;

use native::{Case, Outcome, ROOMY};

fn agrees(Case { expected, .. }: &Case, outcome: &Outcome) -> bool {
    let text = |field: &str| expected[field].as_str().unwrap_or_default();
    let result = match (&outcome.result, &expected["error"]) {
        (Ok(result), error) => error.is_null() && expected["result"].as_str().is_none_or(|wanted| wanted == result),
        (Err(failed), error) => {
            error["type"] == failed.class && error["line"].as_u64().is_none_or(|line| failed.line == Some(line as u32))
        }
    };
    result && outcome.output == text("output") && outcome.stderr == text("stderr") && outcome.leaked_bytes == 0
}

fn check(topic: &str) {
    let mut wrong = Vec::new();
    for case in native::cases(topic) {
        let disagreement = [true, false].into_iter().find_map(|optimize| {
            match std::panic::catch_unwind(|| case.script.run(ROOMY, optimize)) {
                Ok(outcome) if agrees(&case, &outcome) => None,
                Ok(Outcome { result, output, leaked_bytes, .. }) => {
                    Some(format!("{result:?} {output:?}, leaking {leaked_bytes}"))
                }
                Err(_) => Some("a panic".into()),
            }
            .map(|found| format!("{} (optimize: {optimize}) {}\n    gave {found}", case.place, case.expected))
        });
        wrong.extend(disagreement);
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

macro_rules! topics {
    ($($topic:ident)*) => {$(
        #[test]
        fn $topic() {
            check(&stringify!($topic).replace('_', "-"));
        }
    )*};
}

topics! {
    arrays blocks classes control_flow departures durations enums errors formatting functions hashes json modules money
    numbers operators programs ranges regex strings syntax time time_zones typing universal value_semantics
}
