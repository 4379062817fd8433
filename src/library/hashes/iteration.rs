//! Running a block over the entries.

use super::{keys, pair, pairs, values};
use crate::library::sequence::{self, Kept, Sequence};
use crate::library::{Block, Promised, later, task};
use crate::quota;
use crate::value::*;

members! { ITERATION;
    /// Runs the block with each key and value; a block with one parameter gets them as a pair. Gives the hash.
    ///
    ///     seen = []; { a: 1, b: 2 }.each { |key, value| seen << "#{key}#{value}" }; seen # => ["a1", "b2"]
    "each" fn(hash: Hash, block: Block) -> Promised<Hash> {
        later(with_entries(hash, block, None))
    }

    /// Runs the block with each key. Gives the hash.
    ///
    ///     seen = []; { a: 1, b: 2 }.each_key { |key| seen << key }; seen # => ["a", "b"]
    "each_key" fn(hash: &Hash, block: Block) -> Promised<Hash> {
        later(sequence::each(Sequence::of(&keys(hash)?), block, hash.clone().into()))
    }

    /// Runs the block with each value. Gives the hash.
    ///
    ///     total = 0; { a: 1, b: 2 }.each_value { |value| total += value }; total # => 3
    "each_value" fn(hash: &Hash, block: Block) -> Promised<Hash> {
        later(sequence::each(Sequence::of(&values(hash)?), block, hash.clone().into()))
    }

    /// Runs the block with each `[key, value]` pair and its index. Gives the hash.
    ///
    ///     seen = []; { a: 7 }.each_with_index { |(key, value), i| seen << [i, key, value] }; seen # => [[0, "a", 7]]
    "each_with_index" fn(hash: &Hash, block: Block) -> Promised<Hash> {
        later(sequence::with_index(pairs(hash)?, block, Some(hash.clone().into())))
    }

    /// An array of the block's result for each key and value; a block with one parameter gets them as a pair.
    ///
    ///     { a: 1, b: 2 }.map { |key, value| key * value } # => ["a", "bb"]
    "map" fn(hash: Hash, block: Block) -> Promised<Array> {
        let results = Array::with_capacity(hash.len())?;
        later(with_entries(hash, block, Some(results)))
    }

    /// An array of the block's result for each `[key, value]` pair and its index.
    ///
    ///     { a: 7, b: 8 }.map_with_index { |(key, value), i| "#{i}:#{key}" } # => ["0:a", "1:b"]
    "map_with_index" fn(hash: &Hash, block: Block) -> Promised<Array> {
        later(sequence::with_index(pairs(hash)?, block, None))
    }

    /// A hash of the entries whose key and value the block accepts.
    ///
    ///     { a: 1, b: 2 }.select { |key, value| value > 1 } # => {b: 2}
    "select" fn(hash: Hash, block: Block) -> Promised<Hash> {
        later(filter(hash, block, true, Kept::Given))
    }

    /// A hash of the entries whose key and value the block does not accept.
    ///
    ///     { a: 1, b: 2 }.reject { |key, value| value > 1 } # => {a: 1}
    "reject" fn(hash: Hash, block: Block) -> Promised<Hash> {
        later(filter(hash, block, false, Kept::Given))
    }
}

/// Gives `results`, filled with the block's, or else the hash.
async fn with_entries(hash: Hash, block: Block, mut results: Option<Array>) -> Result<Value> {
    for (key, value) in hash.clone() {
        let reply =
            if block.arity == 1 { block.call(pair(&key, &value)?) } else { block.call_with([key.into(), value]) };
        let result = reply.await;
        if let Some(results) = &mut results {
            results.push(result)?;
        }
    }
    Ok(results.map_or(hash.into(), Value::from))
}

/// The entries whose result is as truthy as `wanted`.
pub(super) async fn filter(hash: Hash, block: Block, wanted: bool, kept_are: Kept) -> Result<Hash> {
    let mut kept = Hash::new()?;
    for (key, value) in hash {
        if block.call_with([key.clone().into(), value.clone()]).await.is_truthy() == wanted {
            quota::charge(1)?;
            kept.add(key, value)?;
        }
    }
    if kept_are == Kept::Written {
        task::write_back(kept.clone());
    }
    Ok(kept)
}
