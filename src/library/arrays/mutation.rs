//! The members that write to their receiver.

use std::ops;

use super::access::{reachable_span, within_64_bits};
use super::kept;
use super::searching::position_of;
use crate::library::sequence::{self, Kept, Sequence};
use crate::library::{Block, Count, FromValue, Index, NoBlock, OrNil, Promised, compare, index, later, promise, task};
use crate::value::*;
use crate::{fail, quota};

members! { MUTATION;
    /// Adds values at the end, as `<<` does with one. Gives the array.
    ///
    ///     list = [1]; list.push(2, 3); list # => [1, 2, 3]
    "push" | "append" fn(items: &mut Array, values: &[Value]) -> Array {
        items.extend_from_slice(values)?;
        Ok(items.clone())
    }

    /// Adds values at the front. Gives the array.
    ///
    ///     list = [3]; list.prepend(1, 2); list # => [1, 2, 3]
    "prepend" | "unshift" fn(items: &mut Array, values: &[Value]) -> Array {
        items.prepend(values)?;
        Ok(items.clone())
    }

    /// Removes and gives the last item, or nil; with a count, an array of up to that many.
    ///
    ///     list = [1, 2, 3]; [list.pop, list] # => [3, [1, 2]]
    "pop" fn(items: &mut Array, count: Option<Count>) -> Value {
        let Some(count) = count else { return Ok(items.pop()?.unwrap_or_default()) };
        let left = items.len() - count.up_to(items.len());
        let removed = Array::from_slice(&items[left..])?;
        items.truncate(left)?;
        Ok(removed.into())
    }

    /// Removes and gives the first item, or nil; with a count, an array of up to that many.
    ///
    ///     queue = [1, 2, 3]; [queue.shift, queue] # => [1, [2, 3]]
    "shift" fn(items: &mut Array, count: Option<Count>) -> Value {
        let Some(count) = count else { return Ok(items.shift()?.unwrap_or_default()) };
        let removed = Array::from_slice(&items[..count.up_to(items.len())])?;
        removed.iter().try_for_each(|_| items.shift().map(drop))?;
        Ok(removed.into())
    }

    /// Puts values before `index`, or after it if it is negative. A gap is filled with nil. Gives the array.
    ///
    ///     list = [1, 4]; list.insert(1, 2, 3); list # => [1, 2, 3, 4]
    "insert" fn(items: &mut Array, index: Index, values: &[Value]) -> Array {
        if !values.is_empty() {
            insert(items, index.0, values)?;
        }
        Ok(items.clone())
    }

    /// Removes every item that equals `value`, and gives the last of them. If there is none: the block's result, or
    /// nil.
    ///
    ///     list = [4, 9, 4]; list.delete(4); list # => [9]
    "delete" fn(items: &mut Array, value: &Value, block: Option<Block>) -> Value {
        let Some(first) = position_of(items, value)? else {
            return block.map_or(Ok(Value::NIL), |block| sequence::ask(block, value.clone()));
        };
        let mut removed = items[first].clone();
        let rest = kept(&items[first + 1..], &mut |item| {
            let matches = compare::equal(item, value)?;
            if matches {
                removed = item.clone();
            }
            Ok(!matches)
        })?;
        items.truncate(first)?;
        items.extend_from_slice(&rest)?;
        Ok(removed)
    }

    /// Removes the items that the block accepts. Gives the array.
    ///
    ///     list = [4, 9, 2]; list.delete_if { |n| n > 5 }; list # => [4, 2]
    "delete_if" fn(items: &mut Array, block: Block) -> Promised<Array> {
        later(sequence::filter(Sequence::of(items), block, false, Kept::Written))
    }

    /// Removes the items that the block does not accept. Gives the array.
    ///
    ///     list = [4, 9, 2]; list.keep_if { |n| n > 5 }; list # => [9]
    "keep_if" fn(items: &mut Array, block: Block) -> Promised<Array> {
        later(sequence::filter(Sequence::of(items), block, true, Kept::Written))
    }

    /// Removes every item. Gives the array.
    ///
    ///     list = [1, 2]; list.clear; list # => []
    "clear" fn(items: &mut Array, _block: NoBlock) -> Array {
        *items = Array::new()?;
        Ok(items.clone())
    }

    /// Sets every item to `value`; or those from `start` on, `count` of them, or those in a range, growing the array
    /// if need be. With a block there is no `value`: the block gives one for each index. Gives the array.
    ///
    ///     [].fill(0, 0, 3) # => [0, 0, 0]
    ///     [4, 9, 2].fill(0, 1..) # => [4, 0, 0]
    ///     [].fill(0, 4) { |i| i * i } # => [0, 1, 4, 9]
    "fill" fn(
        items: &mut Array, value: Option<&Value>, start: Option<&Value>, count: Option<&Value>, block: Option<Block>,
    ) -> Promised<Array> {
        match (value, block) {
            (_, Some(_)) if count.is_some() => fail!("fill takes no value when it has a block"),
            (_, Some(block)) => later(fill_with(items.clone(), span_to_fill(items.len(), value, start)?, block)),
            (Some(value), None) => {
                fill(items, span_to_fill(items.len(), start, count)?, value)?;
                promise(items.clone())
            }
            (None, None) => fail!("fill needs a value or a block"),
        }
    }
}

fn insert(items: &mut Array, index: i64, values: &[Value]) -> Result<()> {
    let Ok(position) = u64::try_from(index::from_start(index, items.len() + 1)) else {
        fail!("index {index} is before the start of an array of size {}", items.len());
    };
    if position == 0 {
        return items.prepend(values);
    }
    items.pad_to(position, &Value::NIL)?;
    let displaced = items.len() - position as usize;
    quota::charge_bytes(displaced * size_of::<Value>())?;
    items.extend_from_slice(values)?;
    if displaced > 0 {
        items.as_mut_slice()?[position as usize..].rotate_right(values.len());
    }
    Ok(())
}

/// The positions to fill. The array grows to the end of them, even if there are none.
fn span_to_fill(length: usize, start: Option<&Value>, count: Option<&Value>) -> Result<ops::Range<u64>> {
    if let Some(range) = start.and_then(Value::get::<Range>) {
        if count.is_some() {
            fail!("fill takes a range or a start and a count, but found a range and a count");
        }
        return reachable_span(range, length);
    }
    let optional = |value: Option<&Value>, what| value.map_or(Ok(OrNil(None)), |value| OrNil::expect(value, what));
    let OrNil(start) = optional(start, "the start of fill")?;
    let start = start.map_or(0, |Index(start)| index::from_start(start, length).max(0) as u64);
    match optional(count, "the count of fill")?.0 {
        None => Ok(start.min(length as u64)..length as u64),
        Some(Index(count @ 0..)) => within_64_bits(start..start + count as u64),
        Some(_) => Ok(0..0),
    }
}

fn fill(items: &mut Array, span: ops::Range<u64>, value: &Value) -> Result<()> {
    let overwritten = span.start..span.end.min(items.len() as u64);
    items.reserve(span.end.saturating_sub(items.len() as u64))?;
    if !overwritten.is_empty() {
        quota::charge((overwritten.end - overwritten.start) / 8)?;
        items.as_mut_slice()?[overwritten.start as usize..overwritten.end as usize].fill(value.clone());
    }
    items.pad_to(span.start, &Value::NIL)?;
    items.pad_to(span.end, value)
}

async fn fill_with(mut items: Array, span: ops::Range<u64>, block: Block) -> Result<Array> {
    items.pad_to(span.end, &Value::NIL)?;
    for position in span.start as usize..span.end as usize {
        items.set(position, block.call(position).await)?;
    }
    task::write_back(items.clone());
    Ok(items)
}
