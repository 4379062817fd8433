//! Ranges of ints. One whose start is above its end counts down.

use std::cmp::Ordering;

use super::numbers::Number::{self, Int};
use super::numbers::{Integer, arithmetic, loop_bound};
use super::sequence::{self, Counter, Kept, Search};
use super::{Block, FromValue, NoBlock, Promised, later, promise};
use crate::value::*;
use crate::{error, fail, quota};

members! { RANGE;
    /// Whether a number lies between the ends.
    ///
    ///     (1..5).cover?(2.5) # => true
    ///     (1...5).cover?(5) # => false
    "cover?" | "include?" | "member?" fn(range: &Range, value: &Value) -> bool {
        Number::of(value).map_or(Ok(false), |number| covers(range, number))
    }

    /// Whether the range was written with three dots, and so leaves out its end.
    ///
    ///     (1...5).exclude_end? # => true
    "exclude_end?" fn(range: &Range) -> bool {
        Ok(range.exclusive)
    }

    /// The start as written or, with a count, that many of the first ints.
    ///
    ///     (3..9).first # => 3
    ///     (3..).first(2) # => [3, 4]
    "first" fn(range: &Range, count: Option<i64>) -> Value {
        let start = range.start.ok_or_else(|| error!("a range without a start has no first int"))?;
        let Some(count) = count else { return Value::int(start) };
        let endless = Range { end: Some(i64::MAX), exclusive: false, ..*range };
        Ok(to_array(counter(if range.end.is_some() { range } else { &endless }, 1)?, not_negative(count)?)?.into())
    }

    /// The end as written or, with a count, that many of the last ints.
    ///
    ///     (3...9).last # => 9
    ///     (3...9).last(2) # => [7, 8]
    "last" fn(range: &Range, count: Option<i64>) -> Value {
        let Some(count) = count else {
            return Value::int(range.end.ok_or_else(|| error!("a range without an end has no last int"))?);
        };
        let backwards = extremes(range)?.map_or(Counter::EMPTY, |(first, last)| between(last, first, 1));
        let mut ints = to_array(backwards, not_negative(count)?)?;
        ints.as_mut_slice()?.reverse();
        Ok(ints.into())
    }

    /// How many ints the range has.
    ///
    ///     (1..10).size # => 10
    "size" fn(range: &Range) -> i64 {
        size(range)
    }

    /// How many ints the range has, or how many of them the block accepts.
    ///
    ///     (1..10).count { |i| i.even? } # => 5
    "count" fn(range: &Range, block: Option<Block>) -> Promised<i64> {
        match block {
            Some(block) => later(sequence::search(counter(range, 1)?.into(), block, Search::Count)),
            None => promise(Value::int(size(range)?)?),
        }
    }

    /// The ints as an array.
    ///
    ///     (3..1).to_a # => [3, 2, 1]
    "to_a" fn(range: &Range) -> Array {
        let ints = counter(range, 1)?;
        if i64::try_from(ints.left()).is_err() {
            fail!(Limit: "the range is too large for an array");
        }
        to_array(ints, u64::MAX)
    }

    /// Runs the block with each int. Gives the range.
    ///
    ///     total = 0; (1..4).each { |i| total += i }; total # => 10
    "each" fn(range: &Object<Range>, block: Block) -> Promised<Range> {
        later(sequence::each(counter(range, 1)?.into(), block, range.clone().into()))
    }

    /// Runs the block with the first int, and then with those `stride` apart. Gives the range.
    ///
    ///     seen = []; (0..10).step(5) { |i| seen << i }; seen # => [0, 5, 10]
    "step" fn(range: &Object<Range>, stride: Integer, block: Block) -> Promised<Range> {
        match loop_bound(stride, "step")? {
            stride @ 1.. => later(sequence::each(counter(range, stride)?.into(), block, range.clone().into())),
            stride => fail!("step expects a stride above 0, but found {stride}; to count down, write `10..1`"),
        }
    }

    /// The block's result for each int.
    ///
    ///     (1..3).map { |i| i * i } # => [1, 4, 9]
    "map" fn(range: &Range, block: Block) -> Promised<Array> {
        later(sequence::map(counter(range, 1)?.into(), block))
    }

    /// The ints that the block accepts.
    ///
    ///     (1..6).select { |i| i.even? } # => [2, 4, 6]
    "select" fn(range: &Range, block: Block) -> Promised<Array> {
        later(sequence::filter(counter(range, 1)?.into(), block, true, Kept::Given))
    }

    /// The ints that the block does not accept.
    ///
    ///     (1..6).reject { |i| i.even? } # => [1, 3, 5]
    "reject" fn(range: &Range, block: Block) -> Promised<Array> {
        later(sequence::filter(counter(range, 1)?.into(), block, false, Kept::Given))
    }

    /// The first int that the block accepts, or nil.
    ///
    ///     (1..100).find { |i| i * i > 50 } # => 8
    "find" fn(range: &Range, _if_none: Option<super::arrays::Nil>, block: Block) -> Promised<Option<i64>> {
        later(sequence::search(counter(range, 1)?.into(), block, Search::Item))
    }

    /// Combines the ints with the block, starting from `initial` or else from the first.
    ///
    ///     (1..5).reduce(1) { |product, i| product * i } # => 120
    "reduce" fn(range: &Range, initial: Option<Value>, block: Block) -> Promised<Value> {
        later(sequence::reduce(counter(range, 1)?.into(), block, initial))
    }

    /// The total of the ints, added to `initial`.
    ///
    ///     (1..100).sum # => 5050
    "sum" fn(range: &Range, initial: Option<Integer>, _block: NoBlock) -> Promised<i64> {
        let total = match extremes(range)? {
            None => 0,
            Some((first, last)) => (i128::from(first) + i128::from(last)) * (i128::from(first.abs_diff(last)) + 1) / 2,
        };
        let total = i64::try_from(total).map_or_else(|_| Value::big_int(total.into()), Value::int)?;
        promise(arithmetic::add(initial.map_or(Int(0), |initial| initial.0), Number::expect(&total, "a sum")?)?)
    }

    /// The smallest int, or nil if there is none.
    ///
    ///     (5..1).min # => 1
    "min" fn(range: &Range, _block: NoBlock) -> Option<i64> {
        Ok(extremes(range)?.map(|(first, last)| first.min(last)))
    }

    /// The largest int, or nil if there is none.
    ///
    ///     (1...5).max # => 4
    "max" fn(range: &Range, _block: NoBlock) -> Option<i64> {
        Ok(extremes(range)?.map(|(first, last)| first.max(last)))
    }
}

pub fn covers(range: &Range, number: Number) -> Result<bool> {
    let descends = range.start.zip(range.end).is_some_and(|(start, end)| start > end);
    let onward = if descends { Ordering::Less } else { Ordering::Greater };
    let is_inside = |bound: Option<i64>, side: Ordering, included: bool| -> Result<bool> {
        let Some(bound) = bound else { return Ok(true) };
        Ok(number.order(Int(bound))?.is_some_and(|order| order == side || (included && order.is_eq())))
    };
    Ok(is_inside(range.start, onward, true)? && is_inside(range.end, onward.reverse(), !range.exclusive)?)
}

/// The first and last ints that the range visits; `None` if it is empty.
pub fn extremes(range: &Range) -> Result<Option<(i64, i64)>> {
    let (Some(start), Some(end)) = (range.start, range.end) else {
        fail!("expected a range with both ends, but found an open one");
    };
    Ok(match range.exclusive {
        false => Some((start, end)),
        true => (start != end).then(|| (start, if start < end { end - 1 } else { end + 1 })),
    })
}

fn counter(range: &Range, stride: i64) -> Result<Counter> {
    Ok(extremes(range)?.map_or(Counter::EMPTY, |(first, last)| between(first, last, stride)))
}

fn between(first: i64, last: i64, stride: i64) -> Counter {
    Counter::new(first, last, if first <= last { stride } else { -stride })
}

fn size(range: &Range) -> Result<i64> {
    counter(range, 1)?.left().try_into().map_err(|_| error!("the size of the range does not fit 64 bits"))
}

fn not_negative(count: i64) -> Result<u64> {
    count.try_into().map_err(|_| error!("expected a count of 0 or more, but found {count}"))
}

fn to_array(ints: Counter, most: u64) -> Result<Array> {
    let count = ints.left().min(most);
    let mut array = Array::with_room_for(count)?;
    quota::charge(count / 8)?;
    ints.take(count as usize).try_for_each(|int| array.push(Value::int(int)?))?;
    Ok(array)
}
