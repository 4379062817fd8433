//! `receiver[…]`, read and written.

use std::ops;

use super::{Described, FromValue, Index, arrays, hashes, record, regex, strings};
use crate::value::*;
use crate::{error, fail};

pub fn get(receiver: &Value, args: &[Value]) -> Result<Value> {
    match receiver.view() {
        View::Array(items) => match args {
            [first] => arrays::slice(items, first, None),
            [start, count] => arrays::slice(items, start, Some(Index::expect(count, "a number of items")?)),
            _ => fail!("an array takes an index, a range, or a start and a count, but found {} values", args.len()),
        },
        View::Hash(hash) => Ok(hash.get(&only_key(args)?).cloned().unwrap_or_default()),
        View::String(text) => strings::index(text, args),
        View::Match(found) => regex::index(found, args),
        View::Error(failure) => record::error_field(failure, &only_key(args)?),
        View::Namespace(namespace) => record::namespace_entry(namespace, &only_key(args)?),
        _ => Err(not_indexable(receiver)),
    }
}

/// As `set`, with one index.
#[inline(always)]
pub fn set_one(receiver: &mut Value, key: Value, value: Value) -> Result<()> {
    if let Some(items) = receiver.cast_mut::<Array>()
        && key.is_small_int()
        && let Some(position) = position(key.small_int(), items.len())
    {
        return items.set(position, value);
    }
    match (receiver.cast_mut::<Hash>(), key.as_key()) {
        (Some(hash), Some(key)) => hash.insert(key, value),
        _ => set(receiver, &[key], value),
    }
}

pub fn set(receiver: &mut Value, args: &[Value], value: Value) -> Result<()> {
    if let Some(hash) = receiver.cast_mut::<Hash>() {
        return hash.insert(only_key(args)?, value);
    }
    let Some(items) = receiver.cast_mut::<Array>() else {
        match receiver.kind() {
            Kind::String => fail!("a string cannot be changed; build a new one with `sub`, `+` or interpolation"),
            Kind::Match | Kind::Error | Kind::Namespace => fail!("{} is read-only", Described(receiver)),
            _ => return Err(not_indexable(receiver)),
        }
    };
    let index = match args {
        [index] if index.kind() != Kind::Range => Index::expect(index, "an array index")?.0,
        _ => fail!("only one item of an array can be assigned at a time; for a stretch, use `fill`"),
    };
    match position(index, items.len()) {
        Some(position) => items.set(position, value),
        None => fail!("index {index} is outside an array of size {}; to add an item, use `<<`", items.len()),
    }
}

fn only_key(args: &[Value]) -> Result<Str> {
    match args {
        [key] => hashes::key_of(key),
        _ => fail!("a hash takes one key, but found {}; for several, use `values_at` or `dig`", args.len()),
    }
}

#[cold]
fn not_indexable(receiver: &Value) -> Error {
    let advice = match receiver.kind() {
        Kind::Nil => "; where a level may be missing, use `dig`, as in `order.dig(:customer, :name)`",
        Kind::Range => "; make it an array first with `.to_a`",
        Kind::Symbol => "; make it a string first with `.to_s`",
        Kind::Instance => "; read a property with a dot, or define `[]` in its class",
        _ => "",
    };
    error!("expected an array, a hash or a string before `[…]`, but found {}{advice}", Described(receiver))
}

/// An index as a distance from the start: a negative one counts from the end. The result may still be negative.
#[inline]
pub fn from_start(index: i64, length: usize) -> i64 {
    if index < 0 { index + length as i64 } else { index }
}

/// The position that `[index]` names, if there is one.
#[inline]
pub fn position(index: i64, length: usize) -> Option<usize> {
    usize::try_from(from_start(index, length)).ok().filter(|position| *position < length)
}

/// The positions that `[start, count]` names, if it starts inside or just past the end.
pub fn counted_span(start: i64, count: i64, length: usize) -> Option<ops::Range<usize>> {
    let start = usize::try_from(from_start(start, length)).ok().filter(|start| *start <= length)?;
    Some(start..start + u64::try_from(count).ok()?.min((length - start) as u64) as usize)
}

/// The positions that `[range]` names, if it starts inside or just past the end.
pub fn span(range: &Range, length: usize) -> Option<ops::Range<usize>> {
    let wanted = unclipped_span(range, length)?;
    (wanted.start <= length as u64).then(|| wanted.start as usize..wanted.end.min(length as u64) as usize)
}

/// The positions that a range names, which may lie past the end; `None` if it starts before the first.
pub fn unclipped_span(range: &Range, length: usize) -> Option<ops::Range<u64>> {
    let start = u64::try_from(from_start(range.start.unwrap_or(0), length)).ok()?;
    let past = |end| u64::try_from(from_start(end, length)).map_or(0, |end| end + u64::from(!range.exclusive));
    Some(start..range.end.map_or(length as u64, past).max(start))
}
