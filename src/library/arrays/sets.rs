//! Arrays as sets. `compare::Set` says which values count as the same.

use super::{all_arrays, kept};
use crate::library::compare::Set;
use crate::library::sequence::gather;
use crate::library::{Block, Promised};
use crate::value::*;

members! { SETS;
    /// The items without repeats or, with a block, the first item for each of its results.
    ///
    ///     [4, 9, 4].uniq # => [4, 9]
    ///     ["a", "A", "b"].uniq { |letter| letter.downcase } # => ["a", "b"]
    "uniq" fn(items: &Array, block: Option<Block>) -> Promised<Array> {
        let mut seen = Set::new()?;
        gather(items, block, Array::new()?, move |firsts, item, key| {
            if seen.insert(&key)? { firsts.push(item.clone()) } else { Ok(()) }
        })
    }

    /// The items of this array and the others, without repeats.
    ///
    ///     [1, 2].union([2, 3]) # => [1, 2, 3]
    "union" fn(items: &Array, others: &[Value]) -> Array {
        let mut seen = Set::new()?;
        let mut firsts = kept(items, &mut |item| seen.insert(item))?;
        for other in all_arrays(others, "an argument of union")?.iter() {
            firsts.extend_from_slice(&kept(other, &mut |item| seen.insert(item))?)?;
        }
        Ok(firsts)
    }

    /// The items that are in none of the other arrays. With one, it is the same as `-`.
    ///
    ///     [1, 1, 2, 3].difference([2], [3]) # => [1, 1]
    "difference" fn(items: &Array, others: &[Value]) -> Array {
        difference(items, others)
    }
}

pub fn difference(items: &[Value], others: &[Value]) -> Result<Array> {
    let mut unwanted = Set::new()?;
    all_arrays(others, "an argument of difference")?.iter().try_for_each(|other| unwanted.extend(other))?;
    kept(items, &mut |item| Ok(!unwanted.contains(item)?))
}

pub fn intersection(items: &[Value], others: &[Value]) -> Result<Array> {
    let (mut wanted, mut seen) = (Set::new()?, Set::new()?);
    wanted.extend(others)?;
    kept(items, &mut |item| Ok(wanted.contains(item)? && seen.insert(item)?))
}
