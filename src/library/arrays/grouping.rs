//! Dividing the items into groups and runs.

use super::{Size, generate};
use crate::library::hashes::key_of;
use crate::library::sequence::{self, Digest, gather};
use crate::library::{Block, Described, Promised, compare, later, promise};
use crate::value::*;
use crate::{fail, quota};

members! { GROUPING;
    /// The items that the block accepts, and the others.
    ///
    ///     [4, 9, 2].partition { |n| n.even? } # => [[4, 2], [9]]
    "partition" fn(items: &Array, block: Block) -> Promised<Array> {
        let sides = Array::of([Array::new()?.into(), Array::new()?.into()])?;
        gather(items, Some(block), sides, |sides, item, verdict| {
            push_to(sides.item_mut(usize::from(!verdict.is_truthy()))?, item)
        })
    }

    /// A hash of the items, under the block's result for each. That must be a string or symbol.
    ///
    ///     ["fig", "pear", "plum"].group_by { |word| word[0] } # => {f: ["fig"], p: ["pear", "plum"]}
    ///     [1, 2, 3].group_by { |n| (n % 2).to_s } # => {"1": [1, 3], "0": [2]}
    "group_by" fn(items: &Array, block: Block) -> Promised<Hash> {
        gather(items, Some(block), Hash::new()?, |groups, item, key| {
            let key = key_of(&key)?;
            match groups.get_mut(&key)? {
                Some(group) => push_to(group, item),
                None => groups.add(key, Array::of([item.clone()])?.into()),
            }
        })
    }

    /// As `group_by`, but as pairs, in which a key that was a symbol stays one.
    ///
    ///     [1, 2, 3].group_by_stable { |n| n.odd? ? :odd : :even } # => [[:odd, [1, 3]], [:even, [2]]]
    "group_by_stable" fn(items: &Array, block: Block) -> Promised<Array> {
        let mut positions = Hash::new()?;
        gather(items, Some(block), Array::new()?, move |groups, item, key| {
            let name = key_of(&key)?;
            if let Some(position) = positions.slot_of(&name) {
                return push_to_labelled(groups, position, item);
            }
            positions.add(name, Value::NIL)?;
            groups.push(labelled(key, item)?)
        })
    }

    /// How often each item, or each result of the block, occurs. They must be strings or symbols.
    ///
    ///     ["a", "b", "a"].tally # => {a: 2, b: 1}
    "tally" fn(items: &Array, block: Option<Block>) -> Promised<Hash> {
        gather(items, block, Hash::new()?, |counts, _, key| {
            let key = key_of(&key)?;
            match counts.get_mut(&key)? {
                Some(count) => *count = Value::small(count.small_int() + 1),
                None => counts.add(key, Value::small(1))?,
            }
            Ok(())
        })
    }

    /// A hash of `[key, value]` pairs: the items, or the block's results.
    ///
    ///     [["a", 1], ["b", 2]].to_h # => {a: 1, b: 2}
    ///     ["fig", "pear"].to_h { |word| [word, word.size] } # => {fig: 3, pear: 4}
    "to_h" fn(items: &Array, block: Option<Block>) -> Promised<Hash> {
        gather(items, block, Hash::new()?, |hash, _, pair| match pair.cast::<Array>().map(|pair| &pair[..]) {
            Some([key, value]) => hash.insert(key_of(key)?, value.clone()),
            Some(other) => fail!("to_h expects pairs of [key, value], but found an array of size {}", other.len()),
            None => fail!("to_h expects pairs of [key, value], but found {}", Described(&pair)),
        })
    }

    /// Pieces of `size` items or, with a block, runs of neighbours that have the same result, each with that result.
    ///
    /// A result of nil or `:_separator` drops the item and ends the run, and `:_alone` makes a run of one.
    ///
    ///     [1, 2, 3].chunk(2) # => [[1, 2], [3]]
    ///     [2, 4, 5].chunk { |n| n.even? } # => [[true, [2, 4]], [false, [5]]]
    "chunk" fn(items: &Array, size: Option<Size>, block: Option<Block>) -> Promised<Array> {
        match (size, block) {
            (Some(size), None) => promise(Pieces::Consecutive(size).all(items)?),
            (None, Some(_)) => promise(sequence::digest(items, block, Runs { runs: Array::new()?, label: None })?),
            _ => fail!("chunk expects either a size or a block"),
        }
    }

    /// Every `size` neighbouring items.
    ///
    ///     [1, 2, 3].window(2) # => [[1, 2], [2, 3]]
    "window" fn(items: &Array, size: Size) -> Array {
        Pieces::Sliding(size).all(items)
    }

    /// Runs of items, cut between two neighbours wherever the block accepts them.
    ///
    ///     [1, 2, 7, 8].slice_when { |a, b| b > a + 1 } # => [[1, 2], [7, 8]]
    "slice_when" fn(items: Array, block: Block) -> Promised<Array> {
        later(cut_between(items, block, true))
    }

    /// Runs of items, kept together for as long as the block accepts two neighbours.
    ///
    ///     [1, 2, 7, 8].chunk_while { |a, b| b == a + 1 } # => [[1, 2], [7, 8]]
    "chunk_while" fn(items: Array, block: Block) -> Promised<Array> {
        later(cut_between(items, block, false))
    }
}

fn push_to(group: &mut Value, item: &Value) -> Result<()> {
    group.cast_mut::<Array>().expect("a group is an array").push(item.clone())
}

/// `[label, [item]]`.
fn labelled(label: Value, item: &Value) -> Result<Array> {
    quota::charge(2)?;
    Array::of([label, Array::of([item.clone()])?.into()])
}

fn push_to_labelled(groups: &mut Array, position: usize, item: &Value) -> Result<()> {
    push_to(groups.item_mut(position)?.cast_mut::<Array>().expect("a labelled group is a pair").item_mut(1)?, item)
}

struct Runs {
    runs: Array,
    /// The label of the last run, while that is still open.
    label: Option<Value>,
}

impl Digest for Runs {
    fn take(&mut self, item: &Value, label: Value) -> Result<()> {
        let open = self.label.take();
        match label.cast::<Symbol>().map(|symbol| &symbol[..]) {
            _ if label.is_nil() => Ok(()),
            Some(b"_separator") => Ok(()),
            Some(b"_alone") => self.runs.push(labelled(label, item)?),
            Some([b'_', ..]) => fail!("chunk reserves symbols that start with `_`, but found {}", Described(&label)),
            _ if open.as_ref().map_or(Ok(false), |open| compare::equal(open, &label))? => {
                self.label = open;
                let last = self.runs.len() - 1;
                push_to_labelled(&mut self.runs, last, item)
            }
            _ => self.runs.push(labelled(self.label.insert(label).clone(), item)?),
        }
    }

    fn finish(&mut self) -> Result<Value> {
        Ok(self.runs.clone().into())
    }
}

async fn cut_between(items: Array, block: Block, cuts_when: bool) -> Result<Array> {
    let (mut runs, mut start) = (Array::new()?, 0);
    for end in 1..=items.len() {
        if end == items.len()
            || block.call_with([items[end - 1].clone(), items[end].clone()]).await.is_truthy() == cuts_when
        {
            runs.push(Array::from_slice(&items[start..end])?)?;
            start = end;
        }
    }
    Ok(runs)
}

/// A way to cut an array into pieces of one size.
#[derive(Clone, Copy)]
pub(super) enum Pieces {
    Consecutive(Size),
    Sliding(Size),
}

impl Pieces {
    pub fn count(self, items: &[Value]) -> usize {
        match self {
            Self::Consecutive(Size(size)) => items.len().div_ceil(size),
            Self::Sliding(Size(size)) => items.len().saturating_sub(size - 1),
        }
    }

    pub fn get(self, items: &[Value], position: usize) -> Result<Value> {
        let (rest, size) = match self {
            Self::Consecutive(Size(size)) => (&items[position * size..], size),
            Self::Sliding(Size(size)) => (&items[position..], size),
        };
        Ok(Array::from_slice(&rest[..size.min(rest.len())])?.into())
    }

    fn all(self, items: &[Value]) -> Result<Array> {
        generate(self.count(items), &mut |position| self.get(items, position))
    }
}
