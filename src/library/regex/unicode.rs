//! General categories, scripts and simple case folding, read from the tables that `build/unicode.rs` packs.

use std::sync::LazyLock;

use super::set::{LAST_CHAR, Ranges};

macro_rules! table {
    ($include:ident, $name:literal) => {
        $include!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

/// Finding a property reads a whole table.
pub const PROPERTY_STEPS: u64 = 600;

const LONG_NAMES: &str = "Other=C Control=Cc cntrl=Cc Format=Cf Unassigned=Cn PrivateUse=Co Surrogate=Cs Letter=L \
    CasedLetter=LC LowercaseLetter=Ll ModifierLetter=Lm OtherLetter=Lo TitlecaseLetter=Lt UppercaseLetter=Lu Mark=M \
    CombiningMark=M SpacingMark=Mc EnclosingMark=Me NonspacingMark=Mn Number=N DecimalNumber=Nd digit=Nd \
    LetterNumber=Nl OtherNumber=No Punctuation=P punct=P ConnectorPunctuation=Pc DashPunctuation=Pd \
    ClosePunctuation=Pe FinalPunctuation=Pf InitialPunctuation=Pi OtherPunctuation=Po OpenPunctuation=Ps Symbol=S \
    CurrencySymbol=Sc ModifierSymbol=Sk MathSymbol=Sm OtherSymbol=So Separator=Z LineSeparator=Zl \
    ParagraphSeparator=Zp SpaceSeparator=Zs";

fn pairs(mut table: &[u8]) -> impl Iterator<Item = (u32, u32)> {
    let mut number = move || {
        let digits = table.split_off(..=table.iter().position(|digit| *digit < 0x80)?)?;
        Some(digits.iter().rfold(0, |number, digit| number << 7 | u32::from(digit & 0x7f)))
    };
    std::iter::from_fn(move || number().zip(number()))
}

fn words(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    list.split(|byte| *byte == b' ')
}

/// Whether two names are the same but for case and separators.
#[inline(never)]
fn same_name(left: &[u8], right: &[u8]) -> bool {
    fn letters(name: &[u8]) -> impl Iterator<Item = u8> {
        name.iter().filter(|byte| !matches!(byte, b' ' | b'_' | b'-')).map(u8::to_ascii_lowercase)
    }
    letters(left).eq(letters(right))
}

/// The characters that `\p{name}` stands for.
pub fn property(name: &[u8]) -> Option<Ranges> {
    let long_name = words(LONG_NAMES.as_bytes()).find_map(|entry| {
        let (long, short) = entry.split_at(entry.iter().position(|byte| *byte == b'=')?);
        same_name(long, name).then(|| &short[1..])
    });
    let is = |other: &[u8]| same_name(long_name.unwrap_or(name), other);
    if is(b"Any") || is(b"ASCII") {
        return Some(Ranges(vec![(0, if is(b"Any") { LAST_CHAR } else { 0x7f })]));
    }
    let in_category = |category: &[u8]| {
        let is_cased = matches!(category, b"Ll" | b"Lt" | b"Lu");
        is(category) || is(&category[..1]) || (is_cased && is(b"LC")) || (category != b"Cn" && is(b"Assigned"))
    };
    select(table!(include_bytes, "categories"), table!(include_bytes, "category-names"), &in_category)
        .or_else(|| select(table!(include_bytes, "scripts"), table!(include_bytes, "script-names"), &is))
}

/// The runs of a table whose value has a wanted name, unless no name is wanted.
fn select(runs: &[u8], names: &[u8], is_wanted: &dyn Fn(&[u8]) -> bool) -> Option<Ranges> {
    let wanted: Vec<bool> = words(names).map(is_wanted).collect();
    wanted.contains(&true).then(|| {
        let (mut ranges, mut start) = (Ranges::default(), 0);
        for (length, value) in pairs(runs) {
            if wanted[value as usize] {
                ranges.append(start, start + length - 1);
            }
            start += length;
        }
        ranges
    })
}

/// Each character that has other cases, in order, with the next one in their cycle: `K`, `k`, the kelvin sign, `K`.
static FOLDS: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| {
    let mut char = 0;
    let decode = |(distance, difference)| {
        char += distance;
        (char, char ^ difference)
    };
    pairs(table!(include_bytes, "folds")).map(decode).collect()
});

/// The entries of `FOLDS` from `first` to `last`.
#[inline(never)]
pub fn folds_within(first: u32, last: u32) -> &'static [(u32, u32)] {
    let from_first = &FOLDS[FOLDS.partition_point(|(char, _)| *char < first)..];
    &from_first[..from_first.partition_point(|(char, _)| *char <= last)]
}
