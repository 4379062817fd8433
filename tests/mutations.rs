//! Conformance cases with seeded slips in them: every tool must cope with whatever a person may have typed.
#![cfg(feature = "tools")]

#[expect(dead_code, reason = "the hostile cases are not mutated")]
mod common;

use vibescript::tools::{Environment, check, complete, format, hover, to_json};

const ROUNDS: usize = 5000;
const SLIPS: &str = "\n|\n\n|\r\n| |.|,|(|)|[|]|{|}|\"|'|#{|:|::|?|*|&.|=|<<|@|@@|é|😀|#|\\|/|%w[| do | end| if | rescue \
    | def | class A\n| nil| it|->|<|>|\n=begin\n|\n=end\n|: int| yield| return |;|..|\u{feff}";

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn place(&mut self, text: &str) -> usize {
        text.floor_char_boundary(self.below(text.len() + 1))
    }
}

#[test]
fn tools_cope_with_slips() {
    let cases = common::conformance_cases();
    let mut sources: Vec<_> = cases.iter().map(|case| case["source"].as_str().unwrap()).collect();
    sources.retain(|source| source.contains('\n') && source.len() < 1000);
    sources.sort_unstable();
    let slips: Vec<_> = SLIPS.split('|').chain(["|", "||"]).collect();
    let (mut dice, environment) = (Dice(1), Environment::default());
    for _ in 0..ROUNDS {
        let mut source = sources[dice.below(sources.len())].to_owned();
        for _ in 0..=dice.below(3) {
            let start = dice.place(&source);
            let end = source.floor_char_boundary(start + dice.below(2) * dice.below(6));
            source.replace_range(start..end, slips[dice.below(slips.len())]);
        }
        let diagnostics = check(&source, &environment);
        serde_json::from_str::<serde_json::Value>(&to_json(&source, &diagnostics)).unwrap();
        for span in
            diagnostics.iter().flat_map(|found| [found.span, found.fix.as_ref().map_or(found.span, |fix| fix.span)])
        {
            assert!(source.get(span.start as usize..span.end as usize).is_some(), "{source:?}");
        }
        let cursor = dice.place(&source) as u32;
        assert!(complete(&source, cursor, &environment).from <= cursor, "{source:?}");
        assert!(hover(&source, cursor, &environment).is_none_or(|(span, _)| span.start <= cursor), "{source:?}");
        if let Ok(tidy) = format(&source) {
            assert!(
                tidy.split_whitespace().collect::<String>() == source.split_whitespace().collect::<String>(),
                "{source:?}"
            );
            assert_eq!(format(&tidy).as_ref(), Ok(&tidy), "{source:?}");
        }
    }
}
