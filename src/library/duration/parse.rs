//! Reading a duration from text: `1h30m`, or ISO 8601's `PT1H30M`.

use crate::library::time::{DAY, HOUR, MINUTE, NANOS_PER_SECOND, WEEK, leading_digits};
use crate::value::*;
use crate::{fail, quota};

const SECOND: i64 = NANOS_PER_SECOND;

/// Nanoseconds in each unit. Micro has two code points.
const UNITS: [(&str, i64); 8] = [
    ("h", HOUR * SECOND),
    ("ms", 1_000_000),
    ("m", MINUTE * SECOND),
    ("s", SECOND),
    ("us", 1000),
    ("\u{b5}s", 1000),
    ("\u{3bc}s", 1000),
    ("ns", 1),
];

pub fn parse(text: &Str) -> Result<Duration> {
    quota::charge(1 + text.len() as u64 / 2)?;
    let (sign, unsigned) = match text.as_bytes() {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    let nanos = match unsigned {
        b"0" => Some(0),
        [b'P', rest @ ..] => iso8601(rest),
        _ => pairs(unsigned),
    };
    let Some(nanos) = nanos else {
        fail!(
            "cannot read \"{text}\" as a duration; write hours, minutes and seconds as in \"1h30m\", \
             or days and weeks as in \"P2DT12H\" and \"P3W\""
        );
    };
    let seconds = nanos / i128::from(SECOND);
    if seconds * i128::from(SECOND) != nanos {
        fail!("a duration is a whole number of seconds, but \"{text}\" is not");
    }
    Duration::checked((sign * seconds).try_into().ok())
}

/// The value of the digits, held below the point at which sums of units could overflow.
fn value_of(digits: &[u8]) -> i128 {
    digits.iter().fold(0, |number: i128, digit| (number * 10 + i128::from(digit - b'0')).min(1 << 70))
}

fn pairs(mut text: &[u8]) -> Option<i128> {
    let mut total: i128 = 0;
    loop {
        let whole = leading_digits(&mut text, usize::MAX);
        let mut fraction: &[u8] = &[];
        if let Some(rest) = text.strip_prefix(b".") {
            text = rest;
            fraction = leading_digits(&mut text, usize::MAX);
        }
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let (name, unit) = UNITS.iter().find(|(name, _)| text.starts_with(name.as_bytes()))?;
        text = &text[name.len()..];
        let part = fraction.iter().rfold(0, |part, digit| (part + i64::from(digit - b'0') * unit) / 10);
        total = total.checked_add(value_of(whole) * i128::from(*unit) + i128::from(part))?;
        if text.is_empty() {
            return Some(total);
        }
    }
}

fn iso8601(text: &[u8]) -> Option<i128> {
    let (date, clock) =
        text.iter().position(|byte| *byte == b'T').map_or((text, &[][..]), |t| (&text[..t], &text[t + 1..]));
    let date_unit = if text.ends_with(b"W") { (b'W', WEEK) } else { (b'D', DAY) };
    let seconds = components(date, &[date_unit])? + components(clock, &[(b'H', HOUR), (b'M', MINUTE), (b'S', 1)])?;
    (date.len() + clock.len() > 0).then_some(seconds * i128::from(SECOND))
}

/// Seconds in counts of `units`, each of which is optional but must come in its turn.
fn components(mut text: &[u8], units: &[(u8, i64)]) -> Option<i128> {
    let mut seconds = 0;
    for (letter, unit) in units {
        let mut rest = text;
        let digits = leading_digits(&mut rest, usize::MAX);
        if !digits.is_empty() && rest.split_off_first() == Some(letter) {
            seconds += value_of(digits) * i128::from(*unit);
            text = rest;
        }
    }
    text.is_empty().then_some(seconds)
}
