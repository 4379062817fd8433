//! Hashes, with a file for each family of members.

mod access;
mod iteration;
mod mutation;
mod reshaping;

pub use access::{ACCESS, NAMESPACE};
pub use iteration::ITERATION;
pub use mutation::MUTATION;
pub use reshaping::RESHAPING;

use super::{Described, arrays};
use crate::value::*;
use crate::{error, quota};

/// A key as a parameter: its name, and the string or symbol that was passed.
struct GivenKey<'a> {
    name: Str,
    given: &'a Value,
}

from_value!(GivenKey<'a>: Kinds::of(Kind::String).or(Kind::Symbol), "a string or symbol (convert with `.to_s`)", |value| {
    value.as_key().map(|name| GivenKey { name, given: value })
});

#[inline]
pub fn key_of(value: &Value) -> Result<Str> {
    value.as_key().ok_or_else(|| not_a_key(value))
}

#[cold]
fn not_a_key(value: &Value) -> Error {
    let advice = match value.kind() {
        Kind::Nil => "; give it a default, as in `key || \"none\"`",
        Kind::EnumMember => "; use its `.symbol`",
        Kind::Hash | Kind::Instance => "",
        _ => "; convert it with `.to_s`",
    };
    error!("a hash key must be a string or symbol, but found {}{advice}", Described(value))
}

pub fn sorted_by_key(hash: &Hash) -> Result<Hash> {
    let (keys, values) = (keys(hash)?, values(hash)?);
    let mut sorted = Hash::with_capacity(hash.len())?;
    for position in arrays::sorted_positions(&keys)?.iter() {
        sorted.add(key_of(&keys[*position as usize])?, values[*position as usize].clone())?;
    }
    Ok(sorted)
}

/// An array of what `make` gives for each entry, which it pays for.
fn listed(hash: &Hash, make: fn(&Str, &Value) -> Result<Value>) -> Result<Array> {
    quota::charge_items(hash.len() / 4)?;
    let mut items = Array::with_capacity(hash.len())?;
    hash.iter().try_for_each(|(key, value)| items.push(make(key, value)?))?;
    Ok(items)
}

fn keys(hash: &Hash) -> Result<Array> {
    listed(hash, |key, _| Ok(key.clone().into()))
}

fn values(hash: &Hash) -> Result<Array> {
    listed(hash, |_, value| Ok(value.clone()))
}

fn pairs(hash: &Hash) -> Result<Array> {
    listed(hash, pair)
}

fn pair(key: &Str, value: &Value) -> Result<Value> {
    quota::charge(1)?;
    Ok(Array::of([key.clone().into(), value.clone()])?.into())
}
