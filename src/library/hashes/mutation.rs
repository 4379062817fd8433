//! The members that write to their receiver.

use super::GivenKey;
use super::iteration::filter;
use crate::library::sequence::{self, Kept};
use crate::library::{Block, NoBlock, Promised, later};
use crate::value::*;

members! { MUTATION;
    /// Stores `value` under `key`, as `hash[key] = value` does. Gives the value.
    ///
    ///     stock = {}; stock.store(:tea, 3); stock # => {tea: 3}
    "store" fn(hash: &mut Hash, key: GivenKey, value: Value) -> Value {
        hash.insert(key.name, value.clone())?;
        Ok(value)
    }

    /// Removes an entry and gives its value. If there is none: the block's result, or nil.
    ///
    ///     stock = { tea: 3, milk: 1 }; [stock.delete(:tea), stock] # => [3, {milk: 1}]
    "delete" fn(hash: &mut Hash, key: GivenKey, block: Option<Block>) -> Value {
        match (hash.remove(&key.name)?, block) {
            (None, Some(block)) => sequence::ask(block, key.given.clone()),
            (removed, _) => Ok(removed.unwrap_or_default()),
        }
    }

    /// Removes the entries whose key and value the block accepts. Gives the hash.
    ///
    ///     stock = { tea: 3, milk: 0 }; stock.delete_if { |item, count| count == 0 }; stock # => {tea: 3}
    "delete_if" fn(hash: &mut Hash, block: Block) -> Promised<Hash> {
        later(filter(hash.clone(), block, false, Kept::Written))
    }

    /// Removes the entries whose key and value the block does not accept. Gives the hash.
    ///
    ///     stock = { tea: 3, milk: 0 }; stock.keep_if { |item, count| count > 0 }; stock # => {tea: 3}
    "keep_if" fn(hash: &mut Hash, block: Block) -> Promised<Hash> {
        later(filter(hash.clone(), block, true, Kept::Written))
    }

    /// Takes the entries of `other` instead of its own. Gives the hash.
    ///
    ///     stock = { tea: 3 }; stock.replace({ milk: 1 }); stock # => {milk: 1}
    "replace" fn(hash: &mut Hash, other: Hash) -> Hash {
        *hash = other;
        Ok(hash.clone())
    }

    /// Removes every entry. Gives the hash.
    ///
    ///     stock = { tea: 3 }; stock.clear; stock # => {}
    "clear" fn(hash: &mut Hash, _block: NoBlock) -> Hash {
        *hash = Hash::new()?;
        Ok(hash.clone())
    }
}
