//! Reading items by position.

use std::ops;

use super::{dig, joined};
use crate::library::{Block, Count, FromValue, Index, NoBlock, index, sequence};
use crate::value::*;
use crate::{error, fail, quota};

/// An `Index` without a fraction.
pub(super) struct WholeIndex(pub i64);

from_value!(WholeIndex: Kinds::NUMBER, "a whole number", |value| {
    let is_whole = value.as_f64().is_none_or(|float| float.trunc() == float);
    Index::from_value(value).filter(|_| is_whole).map(|index| WholeIndex(index.0))
});

members! { ACCESS;
    /// How many items there are.
    ///
    ///     [4, 9, 2].size # => 3
    "size" | "length" fn(items: &Array) -> usize {
        Ok(items.len())
    }

    /// Whether there are no items.
    ///
    ///     [].empty? # => true
    "empty?" fn(items: &Array) -> bool {
        Ok(items.is_empty())
    }

    /// The item at `index`, or nil. A negative index counts from the end.
    ///
    ///     [4, 9, 2].at(-1) # => 2
    "at" fn(items: &Array, index: Index) -> Value {
        Ok(at(items, index.0))
    }

    /// The same as `[…]`: the item at an index, the items in a range, or `count` items from a start.
    ///
    ///     [4, 9, 2, 7].slice(1..2) # => [9, 2]
    ///     [4, 9, 2, 7].slice(-3, 2) # => [9, 2]
    "slice" fn(items: &Array, start: &Value, count: Option<Index>) -> Value {
        slice(items, start, count)
    }

    /// The first item or nil; with a count, an array of up to that many.
    ///
    ///     [4, 9, 2].first # => 4
    ///     [4, 9, 2].first(2) # => [4, 9]
    "first" fn(items: &Array, count: Option<Count>) -> Value {
        count.map_or_else(|| Ok(at(items, 0)), |count| Ok(part(items, 0..count.up_to(items.len()))?.into()))
    }

    /// The last item or nil; with a count, an array of up to that many.
    ///
    ///     [4, 9, 2].last # => 2
    ///     [4, 9, 2].last(2) # => [9, 2]
    "last" fn(items: &Array, count: Option<Count>) -> Value {
        let Some(count) = count else { return Ok(at(items, -1)) };
        Ok(part(items, items.len() - count.up_to(items.len())..items.len())?.into())
    }

    /// The first `count` items.
    ///
    ///     [4, 9, 2].take(2) # => [4, 9]
    "take" fn(items: &Array, count: Count) -> Array {
        part(items, 0..count.up_to(items.len()))
    }

    /// All but the first `count` items.
    ///
    ///     [4, 9, 2].drop(2) # => [2]
    "drop" fn(items: &Array, count: Count) -> Array {
        part(items, count.up_to(items.len())..items.len())
    }

    /// The item at `index`. If there is none: the block's result, or else `default`, or else an error.
    ///
    ///     [4, 9].fetch(5, 0) # => 0
    ///     [4, 9].fetch(5) { |index| "no item #{index}" } # => "no item 5"
    "fetch" fn(items: &Array, index: WholeIndex, default: Option<&Value>, block: Option<Block>) -> Value {
        match (index::position(index.0, items.len()), block, default) {
            (Some(position), ..) => Ok(items[position].clone()),
            (_, Some(block), _) => sequence::ask(block, Value::int(index.0)?),
            (.., Some(default)) => Ok(default.clone()),
            _ => fail!("index {} is outside an array of size {}", index.0, items.len()),
        }
    }

    /// The items at some indexes and ranges, with nil for each position past the end.
    ///
    ///     [4, 9, 2].values_at(0, -1, 2..3) # => [4, 2, 2, nil]
    "values_at" fn(items: &Array, selectors: &[Value]) -> Array {
        quota::charge_items(selectors.len())?;
        let mut chosen = Array::with_capacity(selectors.len())?;
        for selector in selectors {
            let Some(range) = selector.get::<Range>() else {
                chosen.push(at(items, Index::expect(selector, "an array index")?.0))?;
                continue;
            };
            let span = reachable_span(range, items.len())?;
            let padded = chosen.len() as u64 + (span.end - span.start);
            chosen.extend_from_slice(&items[index::span(range, items.len()).unwrap_or_default()])?;
            chosen.pad_to(padded, &Value::NIL)?;
        }
        Ok(chosen)
    }

    /// Follows indexes and keys into nested arrays and hashes, and gives nil as soon as one is missing.
    ///
    ///     [{ tags: ["new"] }].dig(0, :tags, 0) # => "new"
    ///     [{ tags: ["new"] }].dig(3, :tags, 0) # => nil
    "dig" fn(items: &Value, step: &Value, more: &[Value]) -> Value {
        dig(items, step, more)
    }

    /// The items, last first.
    ///
    ///     [4, 9, 2].reverse # => [2, 9, 4]
    "reverse" fn(items: &Array, _block: NoBlock) -> Array {
        Array::from_exact(items.iter().rev().cloned())
    }

    /// The items from position `by` on, and then those before it.
    ///
    ///     [1, 2, 3].rotate # => [2, 3, 1]
    ///     [1, 2, 3].rotate(-1) # => [3, 1, 2]
    "rotate" fn(items: &Array, by: Option<Index>, _block: NoBlock) -> Array {
        let start = by.map_or(1, |by| by.0).rem_euclid(items.len().max(1) as i64);
        let (head, tail) = items.split_at(start as usize);
        joined(tail, head)
    }
}

fn at(items: &[Value], index: i64) -> Value {
    index::position(index, items.len()).map_or(Value::NIL, |position| items[position].clone())
}

/// The whole array is shared, and a part copied.
pub(super) fn part(items: &Array, span: ops::Range<usize>) -> Result<Array> {
    if span.len() == items.len() { Ok(items.clone()) } else { Array::from_slice(&items[span]) }
}

/// `items[index]`, `items[range]` or `items[start, count]`.
pub fn slice(items: &Array, first: &Value, count: Option<Index>) -> Result<Value> {
    let span = match (first.get::<Range>(), count) {
        (Some(range), None) => index::span(range, items.len()),
        (_, Some(count)) => index::counted_span(Index::expect(first, "an array index")?.0, count.0, items.len()),
        (None, None) => return Ok(at(items, Index::expect(first, "an array index")?.0)),
    };
    span.map_or(Ok(Value::NIL), |span| Ok(part(items, span)?.into()))
}

/// The positions that a range names, for a member that reaches past the end.
pub(super) fn reachable_span(range: &Range, length: usize) -> Result<ops::Range<u64>> {
    let span = index::unclipped_span(range, length);
    within_64_bits(span.ok_or_else(|| error!("the range starts before the first item of an array of size {length}"))?)
}

pub(super) fn within_64_bits(span: ops::Range<u64>) -> Result<ops::Range<u64>> {
    if i64::try_from(span.end).is_err() {
        fail!(Limit: "the span is too large for an array");
    }
    Ok(span)
}
