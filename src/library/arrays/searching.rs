//! Finding and counting items.

use crate::library::sequence::{self, Search, Sequence};
use crate::library::{Block, Count, Cx, Promised, compare, later, promise};
use crate::value::*;
use crate::{fail, quota};

/// Ruby's `find` takes something to call when nothing is found. Here that can only be nil.
pub struct Nil;

from_value!(Nil: Kinds::of(Kind::Nil), |value| value.is_nil().then_some(Nil));

members! { SEARCHING;
    /// Whether some item is equal to `value`.
    ///
    ///     ["gold", "silver"].include?("gold") # => true
    "include?" fn(items: &Array, value: &Value) -> bool {
        Ok(position_of(items, value)?.is_some())
    }

    /// The first item that the block accepts, or nil.
    ///
    ///     [4, 9, 12].find { |n| n > 5 } # => 9
    "find" fn(items: &Array, _if_none: Option<Nil>, block: Block) -> Promised<Value> {
        later(sequence::search(Sequence::of(items), block, Search::Item))
    }

    /// The first position of `value`, looking onward from `from`, or of an item that the block accepts; or nil.
    ///
    ///     [4, 9, 4].index(4, 1) # => 2
    ///     [4, 9, 4].index { |n| n > 5 } # => 1
    "index" | "find_index" fn(
        items: &Array, value: Option<&Value>, from: Option<Count>, block: Option<Block>,
    ) -> Promised<Option<i64>> {
        let from = from.map_or(0, |from| from.up_to(items.len()));
        match (value, block) {
            (Some(value), None) => promise(position_of(&items[from..], value)?.map_or(Value::NIL, |at| (from + at).into())),
            (None, Some(block)) => later(sequence::search(Sequence::of(items), block, Search::Position)),
            _ => fail!("index expects either a value or a block"),
        }
    }

    /// The last position of `value`, looking back from `from`, or of an item that the block accepts; or nil.
    ///
    ///     [4, 9, 4].rindex(4) # => 2
    "rindex" fn(
        items: &Array, value: Option<&Value>, from: Option<Count>, block: Option<Block>,
    ) -> Promised<Option<i64>> {
        let end = from.map_or(items.len(), |from| Count(from.0 + 1).up_to(items.len()));
        match (value, block) {
            (Some(value), None) => {
                for (position, item) in items[..end].iter().enumerate().rev() {
                    quota::charge(1)?;
                    if compare::equal(item, value)? {
                        return promise(position);
                    }
                }
                promise(Value::NIL)
            }
            (None, Some(block)) => later(sequence::search(Sequence::backwards(items), block, Search::Position)),
            _ => fail!("rindex expects either a value or a block"),
        }
    }

    /// How many items there are, how many equal `value`, or how many the block accepts.
    ///
    ///     [4, 9, 4].count(4) # => 2
    ///     [4, 9, 4].count { |n| n.odd? } # => 1
    "count" fn(items: &Array, value: Option<&Value>, block: Option<Block>) -> Promised<i64> {
        match (value, block) {
            (Some(value), _) => promise(test_each(items, Search::Count, &|item| compare::equal(item, value))?),
            (None, Some(block)) => later(sequence::search(Sequence::of(items), block, Search::Count)),
            (None, None) => promise(items.len()),
        }
    }

    /// Whether some item matches `pattern` as `when` would, or else passes the block, or else is truthy.
    ///
    ///     [4, 9].any? { |n| n > 5 } # => true
    ///     [4, 9].any?(1..3) # => false
    "any?" fn(items: &Array, pattern: Option<&Value>, cx: &Cx, block: Option<Block>) -> Promised<bool> {
        quantify(cx, items, pattern, block, Search::Any)
    }

    /// Whether every item matches `pattern`, or else passes the block, or else is truthy.
    ///
    ///     [4, 9].all? { |n| n > 0 } # => true
    "all?" fn(items: &Array, pattern: Option<&Value>, cx: &Cx, block: Option<Block>) -> Promised<bool> {
        quantify(cx, items, pattern, block, Search::All)
    }

    /// Whether no item matches `pattern`, or else passes the block, or else is truthy.
    ///
    ///     [4, 9].none? { |n| n < 0 } # => true
    "none?" fn(items: &Array, pattern: Option<&Value>, cx: &Cx, block: Option<Block>) -> Promised<bool> {
        quantify(cx, items, pattern, block, Search::None)
    }

    /// Whether exactly one item passes the block, or else is truthy.
    ///
    ///     [4, 9].one? { |n| n.even? } # => true
    "one?" fn(items: &Array, cx: &Cx, block: Option<Block>) -> Promised<bool> {
        quantify(cx, items, None, block, Search::One)
    }
}

/// The first position of an item that is equal to `value`.
pub(super) fn position_of(items: &[Value], value: &Value) -> Result<Option<usize>> {
    /// Paying for a few items at once keeps the meter out of the inner loop.
    const BATCH: usize = 16;
    for (batch, start) in items.chunks(BATCH).zip((0..).step_by(BATCH)) {
        for (offset, item) in batch.iter().enumerate() {
            if compare::equal(item, value)? {
                quota::charge_items(offset / 2)?;
                return Ok(Some(start + offset));
            }
        }
        quota::charge_items(batch.len() / 2)?;
    }
    Ok(None)
}

fn quantify(
    cx: &Cx,
    items: &Array,
    pattern: Option<&Value>,
    block: Option<Block>,
    search: Search,
) -> Result<Promised<bool>> {
    match (pattern, block) {
        (Some(pattern), _) => promise(test_each(items, search, &|item| compare::case_equal(cx, pattern, item))?),
        (None, Some(block)) => later(sequence::search(Sequence::of(items), block, search)),
        (None, None) => promise(test_each(items, search, &|item| Ok(item.is_truthy()))?),
    }
}

fn test_each(items: &[Value], search: Search, test: &dyn Fn(&Value) -> Result<bool>) -> Result<Value> {
    let mut hits = 0;
    for item in items {
        quota::charge(1)?;
        if test(item)? == search.seeks() {
            hits += 1;
            if search.is_settled_by(hits) {
                break;
            }
        }
    }
    Ok(search.answer(hits))
}
