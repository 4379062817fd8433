//! Tuples of items. Their number is worked out first, so that too many are refused before any is made.

use super::{all_arrays, generate};
use crate::library::{Index, NoBlock};
use crate::quota::{self, Halt};
use crate::value::*;

members! { COMBINATORICS;
    /// Every way to take one item from this array and one from each of the others.
    ///
    ///     [1, 2].product(["a", "b"]) # => [[1, "a"], [1, "b"], [2, "a"], [2, "b"]]
    "product" fn(items: &Array, others: &[Value], _block: NoBlock) -> Array {
        let others = all_arrays(others, "an argument of product")?;
        let source = |place: usize| place.checked_sub(1).map_or(&items[..], |other| others[other]);
        let count = others.iter().fold(items.len() as u64, |count, other| count.saturating_mul(other.len() as u64));
        tuples(count, others.len() as u64 + 1, Choice::Free, &source)
    }

    /// Every way to choose `size` items, in their own order.
    ///
    ///     [1, 2, 3].combination(2) # => [[1, 2], [1, 3], [2, 3]]
    "combination" fn(items: &Array, size: Index, _block: NoBlock) -> Array {
        choose(items, size, Choice::Ascending)
    }

    /// Every way to line up `size` items, or all of them.
    ///
    ///     [1, 2].permutation # => [[1, 2], [2, 1]]
    "permutation" fn(items: &Array, size: Option<Index>, _block: NoBlock) -> Array {
        choose(items, size.unwrap_or(Index(items.len() as i64)), Choice::Distinct)
    }

    /// As `combination`, but an item may be chosen more than once.
    ///
    ///     [1, 2].repeated_combination(2) # => [[1, 1], [1, 2], [2, 2]]
    "repeated_combination" fn(items: &Array, size: Index, _block: NoBlock) -> Array {
        choose(items, size, Choice::NeverDescending)
    }

    /// As `permutation`, but an item may be chosen more than once.
    ///
    ///     [0, 1].repeated_permutation(2) # => [[0, 0], [0, 1], [1, 0], [1, 1]]
    "repeated_permutation" fn(items: &Array, size: Index, _block: NoBlock) -> Array {
        choose(items, size, Choice::Free)
    }
}

/// The rule that the positions in one tuple follow.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Free,
    Distinct,
    Ascending,
    NeverDescending,
}

fn choose(items: &[Value], size: Index, choice: Choice) -> Result<Array> {
    let (Ok(size), total) = (u64::try_from(size.0), items.len() as u64) else { return Array::new() };
    let count = match choice {
        _ if size == 0 => Some(1),
        Choice::Distinct | Choice::Ascending if size > total => Some(0),
        Choice::Free => total.checked_pow(size.try_into().unwrap_or(u32::MAX)),
        Choice::Distinct => (total - size + 1..=total).try_fold(1, u64::checked_mul),
        Choice::Ascending => binomial(total, size),
        Choice::NeverDescending if total == 0 => Some(0),
        Choice::NeverDescending => binomial(total + size - 1, size),
    };
    tuples(count.unwrap_or(u64::MAX), size, choice, &|_| items)
}

fn binomial(total: u64, chosen: u64) -> Option<u64> {
    (0..chosen.min(total - chosen)).try_fold(1u64, |count, taken| Some(count.checked_mul(total - taken)? / (taken + 1)))
}

/// The `count` tuples of `size` items, in order of their positions. `source` gives the items for each place.
fn tuples<'a>(count: u64, size: u64, choice: Choice, source: &dyn Fn(usize) -> &'a [Value]) -> Result<Array> {
    if count == 0 {
        return Array::new();
    }
    quota::charge(count.saturating_mul(size.div_ceil(2)))?;
    let (Ok(count), Ok(size)) = (usize::try_from(count), usize::try_from(size)) else {
        return Err(Halt::Memory.into());
    };
    let mut odometer = Odometer {
        choice,
        positions: Buffer::filled(0, size)?,
        taken: Buffer::filled(false, if choice == Choice::Distinct { source(0).len() } else { 0 })?,
    };
    odometer.restart_from(0);
    generate(count, &mut |_| {
        let chosen = odometer.positions.iter().enumerate().map(|(place, position)| source(place)[*position].clone());
        let tuple = Array::from_exact(chosen)?;
        odometer.advance(&|place| source(place).len());
        Ok(tuple.into())
    })
}

struct Odometer {
    choice: Choice,
    positions: Buffer<usize>,
    /// Which positions are in use; empty unless they must be distinct.
    taken: Buffer<bool>,
}

impl Odometer {
    /// Turns the last place that can still turn, and starts those after it again.
    fn advance(&mut self, total_for: &dyn Fn(usize) -> usize) {
        for place in (0..self.positions.len()).rev() {
            self.mark(self.positions[place], false);
            let next = self.free_from(self.positions[place] + 1);
            let needed_after = if self.choice == Choice::Ascending { self.positions.len() - place - 1 } else { 0 };
            if next + needed_after < total_for(place) {
                self.positions[place] = next;
                self.mark(next, true);
                return self.restart_from(place + 1);
            }
        }
    }

    /// Gives the places from `first` on the lowest positions that the rule allows.
    fn restart_from(&mut self, first: usize) {
        for place in first..self.positions.len() {
            let position = match (self.choice, place.checked_sub(1).map(|before| self.positions[before])) {
                (Choice::Ascending, Some(before)) => before + 1,
                (Choice::NeverDescending, Some(before)) => before,
                (Choice::Distinct, Some(before)) if place > first => self.free_from(before + 1),
                _ => self.free_from(0),
            };
            self.positions[place] = position;
            self.mark(position, true);
        }
    }

    fn free_from(&self, position: usize) -> usize {
        position + self.taken.iter().skip(position).take_while(|taken| **taken).count()
    }

    fn mark(&mut self, position: usize, taken: bool) {
        if let Some(mark) = self.taken.get_mut(position) {
            *mark = taken;
        }
    }
}
