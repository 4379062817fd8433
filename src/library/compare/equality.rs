//! `==`, `eql?` and `===`.

use std::cmp::Ordering;
use std::iter::Zip;
use std::slice::Iter;

use crate::library::numbers::Number;
use crate::library::{Cx, ranges, regex};
use crate::quota;
use crate::value::*;

/// `==`: by content, and with `1 == 1.0`.
#[inline]
pub fn equal(left: &Value, right: &Value) -> Result<bool> {
    if left.is_atom() || right.is_atom() || left.are_small_ints(right) {
        return Ok(left.is(right));
    }
    left.is_plainly_equal(right).map_or_else(|| equal_throughout(left, right, false), Ok)
}

/// `eql?`: as `equal`, but kinds must agree at every depth.
pub fn strictly_equal(left: &Value, right: &Value) -> Result<bool> {
    equal_throughout(left, right, true)
}

/// `===`: a range covers a number, a regex matches a string, and anything else is equal.
pub fn case_equal(cx: &Cx, pattern: &Value, value: &Value) -> Result<bool> {
    if let (Some(range), Some(number)) = (pattern.get::<Range>(), Number::of(value)) {
        return ranges::covers(range, number);
    }
    match (pattern.cast::<Object<Regex>>(), value.cast::<Str>()) {
        (Some(pattern), Some(text)) => Ok(regex::position(cx, pattern, text)?.is_some()),
        (Some(_), None) => Ok(false),
        (None, _) => equal(pattern, value),
    }
}

/// The elements of two collections of one size that have yet to be compared.
enum Pairs<'a> {
    Items(Zip<Iter<'a, Value>, Iter<'a, Value>>),
    Entries { left: &'a Hash, right: &'a Hash, slot: usize },
}

impl<'a> Pairs<'a> {
    /// The right one is `None` where its hash lacks the key.
    #[inline]
    fn next(&mut self) -> Option<(&'a Value, Option<&'a Value>)> {
        match self {
            Self::Items(items) => items.next().map(|(left, right)| (left, Some(right))),
            Self::Entries { left, right, slot } => {
                let (found, key, value) = left.walk_from(*slot)?;
                *slot = found + 1;
                Some((value, right.get(key)))
            }
        }
    }
}

enum Verdict<'a> {
    Known(bool),
    DependsOn(Pairs<'a>),
}

/// A collection is not assumed equal to itself: it may hold NaN, and sharing must never show.
fn equal_throughout(left: &Value, right: &Value, same_kinds: bool) -> Result<bool> {
    let mut pairs = match judge(left, right, same_kinds)? {
        Verdict::Known(equal) => return Ok(equal),
        Verdict::DependsOn(pairs) => pairs,
    };
    let mut outer = Buffer::new();
    loop {
        let Some((left, right)) = pairs.next() else {
            let Some(resumed) = outer.pop() else { return Ok(true) };
            pairs = resumed;
            continue;
        };
        quota::charge(1)?;
        match right.map_or(Ok(Verdict::Known(false)), |right| judge(left, right, same_kinds))? {
            Verdict::Known(true) => {}
            Verdict::Known(false) => return Ok(false),
            Verdict::DependsOn(inner) => outer.push(std::mem::replace(&mut pairs, inner))?,
        }
    }
}

fn judge<'a>(left: &'a Value, right: &'a Value, same_kinds: bool) -> Result<Verdict<'a>> {
    if let (Some(first), Some(second)) = (Number::of(left), Number::of(right)) {
        let comparable = !same_kinds || first.is_float() == second.is_float();
        return Ok(Verdict::Known(comparable && first.order(second)? == Some(Ordering::Equal)));
    }
    Ok(Verdict::Known(match (left.view(), right.view()) {
        (View::Array(left), View::Array(right)) if left.len() == right.len() => {
            return Ok(Verdict::DependsOn(Pairs::Items(left.iter().zip(right.iter()))));
        }
        (View::Hash(left), View::Hash(right)) if left.len() == right.len() => {
            return Ok(Verdict::DependsOn(Pairs::Entries { left, right, slot: 0 }));
        }
        (View::String(left), View::String(right)) => same_text(left, right)?,
        (View::Symbol(left), View::Symbol(right)) => same_text(&left.name(), &right.name())?,
        (View::Range(left), View::Range(right)) => left == right,
        (View::Regex(left), View::Regex(right)) => {
            (left.ignore_case, left.dot_all) == (right.ignore_case, right.dot_all)
                && same_text(&left.source, &right.source)?
        }
        (View::Money(left), View::Money(right)) => left == right,
        (View::Duration(left), View::Duration(right)) => left == right,
        (View::Time(left), View::Time(right)) => (left.seconds, left.nanos) == (right.seconds, right.nanos),
        (View::EnumMember(left), View::EnumMember(right)) => left.same_as(right),
        (View::Type(left), View::Type(right)) => left.id == right.id,
        (View::Namespace(left), View::Namespace(right)) => same_text(&left.name, &right.name)?,
        _ => left.is(right),
    }))
}

fn same_text(left: &Str, right: &Str) -> Result<bool> {
    if left.len() == right.len() {
        quota::charge_bytes(left.len())?;
    }
    Ok(left == right)
}
