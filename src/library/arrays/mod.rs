//! Arrays, with a file for each family of members.

mod access;
mod combinatorics;
mod folding;
mod grouping;
mod iteration;
mod mutation;
mod nesting;
mod ordering;
mod searching;
mod sets;
mod sort;

pub use access::{ACCESS, slice};
pub use combinatorics::COMBINATORICS;
pub use folding::{FOLDING, add_to_sum};
pub use grouping::GROUPING;
pub use iteration::ITERATION;
pub use mutation::MUTATION;
pub use nesting::{NESTING, dig, flatten};
pub use ordering::ORDERING;
pub use searching::{Nil, SEARCHING};
pub use sets::{SETS, difference, intersection};
pub use sort::sorted_positions;

use super::FromValue;
use crate::quota;
use crate::value::*;

/// The length of a piece: an int above 0.
#[derive(Clone, Copy)]
struct Size(usize);

from_value!(Size: Kinds::of(Kind::Int), "an int above 0", |value| {
    value.as_i64().filter(|size| *size > 0).map(|size| Size(size.try_into().unwrap_or(usize::MAX)))
});

pub fn joined(head: &[Value], tail: &[Value]) -> Result<Array> {
    let mut items = Array::with_capacity(head.len() + tail.len())?;
    items.extend_from_slice(head)?;
    items.extend_from_slice(tail)?;
    Ok(items)
}

/// The items that pass `test`, at a step each.
fn kept(items: &[Value], test: &mut dyn FnMut(&Value) -> Result<bool>) -> Result<Array> {
    quota::charge_items(items.len())?;
    let mut kept = Array::new()?;
    for item in items {
        if test(item)? {
            kept.push(item.clone())?;
        }
    }
    Ok(kept)
}

/// An array of `count` results of `make`, at a step each.
fn generate(count: usize, make: &mut dyn FnMut(usize) -> Result<Value>) -> Result<Array> {
    quota::charge_items(count)?;
    let mut made = Array::with_capacity(count)?;
    (0..count).try_for_each(|position| made.push(make(position)?))?;
    Ok(made)
}

/// The arguments of a member that takes any number of arrays.
fn all_arrays<'a>(values: &'a [Value], what: &str) -> Result<Buffer<&'a [Value]>> {
    quota::charge_items(values.len())?;
    let mut arrays = Buffer::<&[Value]>::with_capacity(values.len())?;
    values.iter().try_for_each(|value| arrays.push(<&Array>::expect(value, what)?))?;
    Ok(arrays)
}
