//! Making a new hash from an old one.

use super::key_of;
use crate::library::{Block, FromValue, Promised, later, promise};
use crate::quota;
use crate::value::*;

members! { RESHAPING;
    /// A hash with the entries of this one and the others. For a key that is in two, the later value wins, unless
    /// the block picks one from the key, the old value and the new.
    ///
    ///     { a: 1, b: 2 }.merge({ b: 5 }) # => {a: 1, b: 5}
    ///     { a: 1, b: 2 }.merge({ b: 5 }) { |key, old, new| old + new } # => {a: 1, b: 7}
    "merge" fn(hash: Hash, others: &[Value], block: Option<Block>) -> Promised<Hash> {
        quota::charge_items(others.len())?;
        others.iter().try_for_each(|other| <&Hash>::expect(other, "an argument of merge").map(drop))?;
        if let Some(block) = block {
            return later(merge_with(hash, Array::from_slice(others)?, block));
        }
        let mut merged = hash;
        for other in others.iter().filter_map(Value::cast::<Hash>) {
            quota::charge_items(4 * other.len())?;
            other.iter().try_for_each(|(key, value)| merged.insert(key.clone(), value.clone()))?;
        }
        promise(merged)
    }

    /// A hash with just these keys, in the order given.
    ///
    ///     { a: 1, b: 2, c: 3 }.slice(:c, :a, :z) # => {c: 3, a: 1}
    "slice" fn(hash: &Hash, keys: &[Value]) -> Hash {
        quota::charge_items(5 * keys.len())?;
        let mut chosen = Hash::with_capacity(keys.len().min(hash.len()))?;
        for key in keys {
            let key = key_of(key)?;
            if let Some(value) = hash.get(&key) {
                chosen.insert(key, value.clone())?;
            }
        }
        Ok(chosen)
    }

    /// A hash without these keys.
    ///
    ///     { a: 1, b: 2 }.except(:a) # => {b: 2}
    "except" fn(hash: Hash, keys: &[Value]) -> Hash {
        quota::charge_items(keys.len())?;
        let mut rest = hash;
        keys.iter().try_for_each(|key| rest.remove(&key_of(key)?).map(drop))?;
        Ok(rest)
    }

    /// A hash without the entries that hold nil.
    ///
    ///     { a: 1, b: nil }.compact # => {a: 1}
    "compact" fn(hash: &Hash) -> Hash {
        quota::charge_items(hash.len())?;
        let mut rest = Hash::with_capacity(hash.len())?;
        let mut present = hash.iter().filter(|(_, value)| !value.is_nil());
        present.try_for_each(|(key, value)| rest.add(key.clone(), value.clone()))?;
        Ok(rest)
    }

    /// A hash with the block's result for each value.
    ///
    ///     { a: 1, b: 2 }.transform_values { |n| n * 10 } # => {a: 10, b: 20}
    "transform_values" async fn(hash: Hash, block: Block) -> Hash {
        let (mut transformed, mut next) = (hash.with_same_keys(|_| Value::NIL)?, 0);
        while let Some((slot, _, value)) = hash.entry_from(next) {
            *transformed.slot_mut(slot)? = block.call(value.clone()).await;
            next = slot + 1;
        }
        Ok(transformed)
    }

    /// A hash with the block's result for each key. If two become the same, the later value wins.
    ///
    ///     { a: 1 }.transform_keys { |key| key.upcase } # => {A: 1}
    "transform_keys" fn(hash: Hash, block: Block) -> Promised<Hash> {
        later(transform_keys(hash, block, false))
    }

    /// As `transform_keys`, also for the hashes within hashes and arrays.
    ///
    ///     { a: [{ b: 1 }] }.deep_transform_keys { |key| key.upcase } # => {A: [{B: 1}]}
    "deep_transform_keys" fn(hash: Hash, block: Block) -> Promised<Hash> {
        later(transform_keys(hash, block, true))
    }

    /// A hash in which the keys that are in `names` have the names given there.
    ///
    ///     { qty: 2, sku: "T1" }.remap_keys({ qty: :quantity }) # => {quantity: 2, sku: "T1"}
    "remap_keys" fn(hash: &Hash, names: &Hash) -> Hash {
        quota::charge_items(6 * hash.len())?;
        let mut renamed = Hash::with_capacity(hash.len())?;
        for (key, value) in hash.iter() {
            renamed.insert(names.get(key).map_or_else(|| Ok(key.clone()), key_of)?, value.clone())?;
        }
        Ok(renamed)
    }
}

async fn merge_with(mut merged: Hash, others: Array, block: Block) -> Result<Hash> {
    for other in others.iter().filter_map(Value::cast::<Hash>) {
        quota::charge_items(4 * other.len())?;
        for (key, new) in other.clone() {
            match merged.slot_of(&key) {
                Some(slot) => {
                    let old = merged.slot_mut(slot)?.take();
                    *merged.slot_mut(slot)? = block.call_with([key.into(), old, new]).await;
                }
                None => merged.add(key, new)?,
            }
        }
    }
    Ok(merged)
}

/// A collection that is being copied with new keys.
struct Copying {
    source: Value,
    copy: Value,
    /// The slot or index to go on from.
    next: usize,
    /// The new key of the element at hand, in a hash.
    key: Str,
}

impl Copying {
    /// `None` for a value that has no elements to copy.
    fn start(source: &Value) -> Result<Option<Self>> {
        let copy = match source.view() {
            View::Hash(hash) => Hash::with_capacity(hash.len())?.into(),
            View::Array(items) => Array::with_capacity(items.len())?.into(),
            _ => return Ok(None),
        };
        quota::charge(3)?;
        Ok(Some(Self { source: source.clone(), copy, next: 0, key: Str::EMPTY }))
    }

    /// The next element, with its old key if it has one.
    fn advance(&mut self) -> Option<(Option<Str>, Value)> {
        let (position, key, element) = match self.source.cast::<Hash>() {
            Some(hash) => hash.entry_from(self.next).map(|(slot, key, value)| (slot, Some(key.clone()), value))?,
            None => (self.next, None, self.source.cast::<Array>()?.get(self.next)?),
        };
        self.next = position + 1;
        Some((key, element.clone()))
    }

    fn put(&mut self, element: Value) -> Result<()> {
        quota::charge(1)?;
        if let Some(hash) = self.copy.cast_mut::<Hash>() {
            return hash.insert(std::mem::take(&mut self.key), element);
        }
        self.copy.cast_mut::<Array>().expect("only collections are copied").push(element)
    }
}

async fn transform_keys(hash: Hash, block: Block, deep: bool) -> Result<Value> {
    let mut current = Copying::start(hash.as_value())?.expect("a hash is a collection");
    let mut outer = Buffer::<Copying>::new();
    loop {
        let Some((key, element)) = current.advance() else {
            let Some(resumed) = outer.pop() else { return Ok(current.copy) };
            let finished = std::mem::replace(&mut current, resumed);
            current.put(finished.copy)?;
            continue;
        };
        if let Some(key) = key {
            current.key = key_of(&block.call(key).await)?;
        }
        match if deep { Copying::start(&element)? } else { None } {
            Some(inner) => outer.push(std::mem::replace(&mut current, inner))?,
            None => current.put(element)?,
        }
    }
}
