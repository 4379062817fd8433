//! Reading a hash.

use super::{GivenKey, key_of, keys, pairs, values};
use crate::library::{Block, Described, Index, NoBlock, Promised, Rest, advice, arrays, compare, later, sequence};
use crate::value::*;
use crate::{error, quota};

members! { NAMESPACE;
    /// An empty hash, the same as `{}`. A hash has no default value: use `fetch`.
    ///
    ///     counts = Hash.new; counts["a"] = counts.fetch("a", 0) + 1; counts # => {a: 1}
    "new" fn(_: (), _block: NoBlock) -> Hash {
        Hash::new()
    }
}

members! { ACCESS;
    /// How many entries there are.
    ///
    ///     { a: 1, b: 2 }.size # => 2
    "size" | "length" fn(hash: &Hash) -> usize {
        Ok(hash.len())
    }

    /// Whether there are no entries.
    ///
    ///     {}.empty? # => true
    "empty?" fn(hash: &Hash) -> bool {
        Ok(hash.is_empty())
    }

    /// Whether there is an entry under `key`, even one that holds nil.
    ///
    ///     { a: nil }.key?(:a) # => true
    "key?" | "has_key?" | "member?" | "include?" fn(hash: &Hash, key: GivenKey) -> bool {
        Ok(hash.contains(&key.name))
    }

    /// Whether some entry holds a value that equals `value`.
    ///
    ///     { a: 1 }.value?(1) # => true
    "value?" | "has_value?" fn(hash: &Hash, value: &Value) -> bool {
        for held in hash.values() {
            quota::charge(1)?;
            if compare::equal(held, value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The keys, which are always strings, in the order that they were added.
    ///
    ///     { b: 1, a: 2 }.keys # => ["b", "a"]
    "keys" fn(hash: &Hash) -> Array {
        keys(hash)
    }

    /// The values, in the order of their keys.
    ///
    ///     { b: 1, a: 2 }.values # => [1, 2]
    "values" fn(hash: &Hash) -> Array {
        values(hash)
    }

    /// The entries as `[key, value]` pairs, which is the way to the members of arrays.
    ///
    ///     { b: 1, a: 2 }.to_a.max_by { |key, value| value } # => ["a", 2]
    "to_a" fn(hash: &Hash) -> Array {
        pairs(hash)
    }

    /// Keys and values in one array. A `depth` above 1 also opens values that are arrays.
    ///
    ///     { a: 1, b: [2] }.flatten # => ["a", 1, "b", [2]]
    "flatten" fn(hash: &Hash, depth: Option<Index>) -> Array {
        arrays::flatten(&pairs(hash)?, depth.unwrap_or(Index(1)))
    }

    /// The value under `key`. If there is none: the block's result, or else `default`, or else an error.
    ///
    ///     { a: 1 }.fetch(:b, 0) # => 0
    ///     { a: 1 }.fetch(:b) { |key| "no #{key}" } # => "no b"
    "fetch" fn(hash: &Hash, key: GivenKey, default: Option<&Value>, block: Option<Block>) -> Value {
        match (hash.get(&key.name), block, default) {
            (Some(value), ..) | (None, None, Some(value)) => Ok(value.clone()),
            (None, Some(block), _) => sequence::ask(block, key.given.clone()),
            (None, None, None) => Err(missing(hash, &key.name)),
        }
    }

    /// The values under some keys. For one that is missing: the block's result, or else an error.
    ///
    ///     { a: 1, b: 2 }.fetch_values(:b, :a) # => [2, 1]
    "fetch_values" fn(hash: Hash, keys: Rest, block: Option<Block>) -> Promised<Array> {
        later(fetch_values(hash, keys.0, block))
    }

    /// The values under some keys, with nil for each that is missing.
    ///
    ///     { a: 1, b: 2 }.values_at(:b, :c) # => [2, nil]
    "values_at" fn(hash: &Hash, keys: &[Value]) -> Array {
        quota::charge_items(2 * keys.len())?;
        Array::collect(keys.iter().map(|key| Ok(hash.get(&key_of(key)?).cloned().unwrap_or_default())))
    }

    /// Follows keys and indexes into nested hashes and arrays, and gives nil as soon as one is missing.
    ///
    ///     { customer: { name: "Ada" } }.dig(:customer, :name) # => "Ada"
    ///     { customer: nil }.dig(:customer, :name) # => nil
    "dig" fn(hash: &Value, step: &Value, more: &[Value]) -> Value {
        arrays::dig(hash, step, more)
    }
}

async fn fetch_values(hash: Hash, keys: Array, block: Option<Block>) -> Result<Array> {
    quota::charge_items(3 * keys.len())?;
    let mut found = Array::with_capacity(keys.len())?;
    for key in keys.iter() {
        let name = key_of(key)?;
        found.push(match (hash.get(&name), block) {
            (Some(value), _) => value.clone(),
            (None, Some(block)) => block.call(key.clone()).await,
            (None, None) => return Err(missing(&hash, &name)),
        })?;
    }
    Ok(found)
}

#[cold]
fn missing(hash: &Hash, key: &Str) -> Error {
    const MOST_CANDIDATES: usize = 32;
    let short_text = |text: &'_ Str| (text.len() <= advice::LONGEST_NAME).then(|| text.to_string());
    let known: Vec<_> = hash.keys().take(MOST_CANDIDATES).filter_map(short_text).collect();
    let wanted = short_text(key).unwrap_or_default();
    if let Err(halt) = quota::charge(advice::search_cost(&wanted, 4 * known.len())) {
        return halt.into();
    }
    let key = Described(key.as_value());
    match advice::closest(&wanted, &mut known.iter().map(String::as_str)) {
        Some(near) => error!("the hash has no entry under {key}; did you mean \"{near}\"?"),
        None => error!("the hash has no entry under {key}; to allow that, give a default, as in `fetch(key, 0)`"),
    }
}
