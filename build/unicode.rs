//! Packs the Unicode data that regexes need. The source crates' own tables would add 40 KB to the download.
//!
//! Each table is a series of pairs of numbers, in base 128 with the lowest digit first.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};
use unicode_script::{Script, UnicodeScript};

use crate::{pack, write};

const CODE_POINTS: usize = 0x11_0000;
const CATEGORIES: &str = "Cn Cs Cc Cf Co Ll Lm Lo Lt Lu Mc Me Mn Nd Nl No Pc Pd Pe Pf Pi Po Ps Sc Sk Sm So Zl Zp Zs";

pub fn write_tables() {
    let names: Vec<&str> = CATEGORIES.split(' ').collect();
    let mut categories = vec![0; CODE_POINTS];
    // The first two are the unassigned code points and the surrogates, which no text holds.
    for (number, name) in names.iter().enumerate().skip(2) {
        members_of(name).into_iter().for_each(|char| categories[char as usize] = number);
    }
    write("category-names", CATEGORIES.as_bytes());
    write("categories", &runs(&categories));

    let assigned = || ('\0'..=char::MAX).filter(|char| categories[*char as usize] != 0);
    let mut known = vec![Script::Unknown];
    let mut scripts = vec![0; CODE_POINTS];
    for char in assigned() {
        let script = char.script();
        scripts[char as usize] = known.iter().position(|other| *other == script).unwrap_or_else(|| {
            known.push(script);
            known.len() - 1
        });
    }
    write("script-names", known.iter().map(|script| script.full_name()).collect::<Vec<_>>().join(" ").as_bytes());
    write("scripts", &runs(&scripts));

    write("folds", &folds(assigned().filter(|char| !matches!(names[categories[*char as usize]], "Lo" | "Co"))));
}

fn members_of(category: &str) -> Vec<char> {
    match regex_syntax::parse(&format!(r"\p{{gc={category}}}")).expect("the category exists").into_kind() {
        HirKind::Class(Class::Unicode(class)) => class.iter().flat_map(|range| range.start()..=range.end()).collect(),
        HirKind::Literal(only) => String::from_utf8_lossy(&only.0).chars().collect(),
        other => panic!("{category} is not a class but {other:?}"),
    }
}

/// The length and value of each run of equal values.
fn runs(values: &[usize]) -> Vec<u8> {
    pack(values.chunk_by(|left, right| left == right).flat_map(|run| [run.len(), run[0]]))
}

/// For each character that has other cases: its distance from the last such, and its XOR with the next in their cycle.
fn folds(chars: impl Iterator<Item = char>) -> Vec<u8> {
    let (mut numbers, mut previous) = (Vec::new(), 0);
    for char in chars {
        let mut class = ClassUnicode::new([ClassUnicodeRange::new(char, char)]);
        class.case_fold_simple();
        let mut cycle = class.iter().flat_map(|range| range.start()..=range.end());
        let next = cycle.find(|other| *other > char).unwrap_or(class.ranges()[0].start());
        if next != char {
            numbers.extend([char as usize - previous, char as usize ^ next as usize]);
            previous = char as usize;
        }
    }
    pack(numbers)
}
