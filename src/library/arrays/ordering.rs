//! Sorting, and finding the extremes.

use std::cmp::Ordering;

use super::sort::{MergeSort, first_positions, sorted_positions};
use crate::library::compare::sort_order;
use crate::library::numbers::Number;
use crate::library::sequence::{self, Digest};
use crate::library::{Block, Described, NoBlock, Promised, later, promise};
use crate::value::*;
use crate::{fail, quota};

members! { ORDERING;
    /// The items in ascending order; equal ones keep theirs. A block compares two items as `<=>` does.
    ///
    ///     [9, 2, 4].sort # => [2, 4, 9]
    ///     [9, 2, 4].sort { |a, b| b <=> a } # => [9, 4, 2]
    "sort" fn(items: &Array, block: Option<Block>) -> Promised<Array> {
        match block {
            Some(block) => later(sort_with(items.clone(), block)),
            None => promise(arranged(items, &sorted_positions(items)?)?),
        }
    }

    /// The items in ascending order of the block's results; equal ones keep theirs. To sort by several things, give
    /// an array.
    ///
    ///     ["pear", "fig", "kiwi"].sort_by { |word| [word.size, word] } # => ["fig", "kiwi", "pear"]
    "sort_by" async fn(items: Array, block: Block) -> Array {
        let mut keys = Array::with_capacity(items.len())?;
        for item in items.iter() {
            keys.push(block.call(item.clone()).await)?;
        }
        arranged(&items, &sorted_positions(&keys)?)
    }

    /// The smallest item, or nil.
    ///
    ///     [9, 2, 4].min # => 2
    "min" fn(items: &Array, _block: NoBlock) -> Value {
        extreme(items, Ordering::Less)
    }

    /// The largest item, or nil.
    ///
    ///     [9, 2, 4].max # => 9
    "max" fn(items: &Array, _block: NoBlock) -> Value {
        extreme(items, Ordering::Greater)
    }

    /// The smallest item and the largest.
    ///
    ///     [9, 2, 4].minmax # => [2, 9]
    "minmax" fn(items: &Array, _block: NoBlock) -> Array {
        Array::of([extreme(items, Ordering::Less)?, extreme(items, Ordering::Greater)?])
    }

    /// The first item with the smallest result from the block, or nil.
    ///
    ///     ["pear", "fig"].min_by { |word| word.size } # => "fig"
    "min_by" fn(items: &Array, block: Block) -> Value {
        sequence::digest(items, Some(block), ExtremeBy { wanted: Ordering::Less, best: None })
    }

    /// The first item with the largest result from the block, or nil.
    ///
    ///     ["pear", "fig"].max_by { |word| word.size } # => "pear"
    "max_by" fn(items: &Array, block: Block) -> Value {
        sequence::digest(items, Some(block), ExtremeBy { wanted: Ordering::Greater, best: None })
    }
}

fn arranged(items: &[Value], positions: &[u32]) -> Result<Array> {
    Array::from_exact(positions.iter().map(|position| items[*position as usize].clone()))
}

async fn sort_with(items: Array, block: Block) -> Result<Array> {
    let mut sort = MergeSort::new(&first_positions(items.len())?)?;
    while let Some((earlier, later)) = sort.question() {
        quota::charge(1)?;
        let verdict = block.call_with([items[later].clone(), items[earlier].clone()]).await;
        let Some(number) = Number::of(&verdict) else {
            fail!("sort expects a number from its block, as `a <=> b` gives, but found {}", Described(&verdict));
        };
        sort.answer(number.sign() == Some(Ordering::Less));
    }
    arranged(&items, sort.sorted())
}

fn extreme(items: &[Value], wanted: Ordering) -> Result<Value> {
    let Some((mut best, rest)) = items.split_first() else { return Ok(Value::NIL) };
    quota::charge_items(rest.len())?;
    for item in rest {
        if sort_order(item, best)? == wanted {
            best = item;
        }
    }
    Ok(best.clone())
}

struct ExtremeBy {
    wanted: Ordering,
    /// An item and its key.
    best: Option<(Value, Value)>,
}

impl Digest for ExtremeBy {
    fn take(&mut self, item: &Value, key: Value) -> Result<()> {
        quota::charge(1)?;
        if self.best.as_ref().map_or(Ok(self.wanted), |(_, best)| sort_order(&key, best))? == self.wanted {
            self.best = Some((item.clone(), key));
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<Value> {
        Ok(self.best.take().unwrap_or_default().0)
    }
}
