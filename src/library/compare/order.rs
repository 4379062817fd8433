//! `<`, `<=>` and the order of sorting.

use std::cmp::Ordering;

use crate::library::numbers::Number;
use crate::library::{Described, NoBlock, domain};
use crate::value::*;
use crate::{error, quota};

members! { BETWEEN;
    /// Whether the value is at least `low` and at most `high`.
    ///
    ///     5.between?(1, 5) # => true
    ///     "m".between?("a", "f") # => false
    ///     90.seconds.between?(1.minute, 2.minutes) # => true
    "between?" fn(value: &Value, low: &Value, high: &Value, _block: NoBlock) -> bool {
        let in_order = |left, right| {
            is_ordered(left, right, Ordering::is_le)?.ok_or_else(|| incomparable(left, right))
        };
        Ok(in_order(low, value)? && in_order(value, high)?)
    }
}

/// Whether `holds` of the order of the two. That is false with NaN, and `None` for a pair that `<` refuses.
pub fn is_ordered(left: &Value, right: &Value, holds: fn(Ordering) -> bool) -> Result<Option<bool>> {
    let are_numbers = || Kinds::NUMBER.contains(left.kind()) && Kinds::NUMBER.contains(right.kind());
    Ok(order_scalars(left, right)?.map(holds).or_else(|| are_numbers().then_some(false)))
}

/// The order that `<` and its kin see: of numbers, strings, symbols, durations, times, or money of one currency.
fn order_scalars(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    if let (Some(left), Some(right)) = (Number::of(left), Number::of(right)) {
        return left.order(right);
    }
    match (left.view(), right.view()) {
        (View::String(left), View::String(right)) => order_bytes(left, right).map(Some),
        (View::Symbol(left), View::Symbol(right)) => order_bytes(left, right).map(Some),
        _ => Ok(domain::order(left, right)),
    }
}

/// Skips what the two have in common a word at a time: WebAssembly's `memcmp` goes by bytes.
fn order_bytes(left: &[u8], right: &[u8]) -> Result<Ordering> {
    let words = left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0);
    let common = 8 * words.take_while(|(left, right)| left == right).count();
    quota::charge_bytes(common)?;
    Ok(left[common..].cmp(&right[common..]))
}

/// `<=>`: also orders two nils, and two arrays.
pub fn order(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    Ok(if left.kind() == Kind::Bool { None } else { order_throughout(left, right)?.ok() })
}

/// The order of `sort`, `min` and their kin: `<=>`, and false before true. A pair that has none is an error.
#[inline]
pub fn sort_order(left: &Value, right: &Value) -> Result<Ordering> {
    if left.are_small_ints(right) {
        return Ok(left.small_int().cmp(&right.small_int()));
    }
    order_throughout(left, right)?.map_err(|(left, right)| unsortable(left, right))
}

/// The order, or else the first pair of elements that has none.
type Outcome<'a> = Result<Ordering, (&'a Value, &'a Value)>;

fn order_throughout<'a>(mut left: &'a Value, mut right: &'a Value) -> Result<Outcome<'a>> {
    // What is left of the arrays being compared, and of those around them.
    let mut rest: (&[Value], &[Value]) = (&[], &[]);
    let mut outer = Buffer::new();
    loop {
        if let (Some(first), Some(second)) = (left.cast::<Array>(), right.cast::<Array>()) {
            if !(rest.0.is_empty() && rest.1.is_empty()) {
                outer.push(rest)?;
            }
            rest = (first, second);
        } else {
            match order_elements(left, right)? {
                Some(Ordering::Equal) => {}
                found => return Ok(found.ok_or((left, right))),
            }
        }
        if rest.0.is_empty() && rest.1.is_empty() {
            rest = outer.pop().unwrap_or(rest);
        }
        match (rest.0.split_off_first(), rest.1.split_off_first()) {
            (Some(first), Some(second)) => (left, right) = (first, second),
            (first, second) => return Ok(Ok(first.is_some().cmp(&second.is_some()))),
        }
        quota::charge(1)?;
    }
}

fn order_elements(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    match (left.kind(), right.kind()) {
        (Kind::Nil, Kind::Nil) | (Kind::Bool, Kind::Bool) => Ok(Some(left.is_truthy().cmp(&right.is_truthy()))),
        _ => order_scalars(left, right),
    }
}

#[cold]
fn incomparable(left: &Value, right: &Value) -> Error {
    let reason =
        if left.kind() == Kind::Money && right.kind() == Kind::Money { ": their currencies differ" } else { "" };
    error!("between? cannot compare {} with {}{reason}", Described(left), Described(right))
}

#[cold]
fn unsortable(left: &Value, right: &Value) -> Error {
    let is_nan = |value: &Value| value.as_f64().is_some_and(f64::is_nan);
    let advice = match (left.kind(), right.kind()) {
        _ if is_nan(left) || is_nan(right) => "NaN has no order",
        (Kind::Nil, _) | (_, Kind::Nil) => "drop the nils first with `compact`, or give them a default",
        (Kind::Money, Kind::Money) => "their currencies differ",
        (first, second) if first == second => "say what to compare, as in `sort_by { |item| item.name }`",
        _ => "they are of different kinds",
    };
    error!("cannot order {} and {}: {advice}", Described(left), Described(right))
}
