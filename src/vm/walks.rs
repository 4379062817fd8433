//! Loops over arrays, ranges and counts: `for`, and the builtins whose block runs in line.
//!
//! The dispatch loop takes each next item while the end is a small int: an array's by its index, or else the cursor.

use super::Vm;
use crate::bytecode::*;
use crate::fail;
use crate::library::{Described, arrays, ranges};
use crate::value::*;

/// A cursor and its end for the array or the ascending range of small ints.
#[inline(always)]
fn bounds(source: &Value) -> Option<(i64, i64)> {
    if let Some(array) = source.cast::<Array>() {
        return Some((0, array.len() as i64));
    }
    let &Range { start: Some(start), end: Some(end), exclusive } = source.get()? else { return None };
    let is_small = |int: i64| int.unsigned_abs() < 1 << 61;
    (start <= end && is_small(start) && is_small(end)).then(|| (start, end + i64::from(!exclusive)))
}

impl Vm {
    #[inline(never)]
    pub(super) fn start_walk(&mut self, walk: Walk, state: WalkState) -> Result<()> {
        /// A range may be far longer than the walk turns out to be.
        const MOST_ROOM_FOR_A_RANGE: i64 = 4096;
        let source = &self.stack[state.source()];
        let is_array = source.kind() == Kind::Array;
        let bounds = match walk {
            Walk::Times => source.is_small_int().then(|| (0, source.small_int())),
            Walk::Forever => Some((0, i64::MAX >> 1)),
            Walk::EachWithIndex | Walk::Sum if !is_array => None,
            _ => bounds(source),
        };
        let Some((first, end)) = bounds else {
            self.stack[state.cursor()] = Value::NIL;
            return Ok(());
        };
        let item = match source.cast::<Array>() {
            Some(array) => array.first().cloned().unwrap_or_default(),
            None => Value::small(first),
        };
        let gathered = match walk {
            Walk::Map if is_array => Array::with_capacity(end as usize)?.into(),
            Walk::Map => Array::with_capacity((end - first).min(MOST_ROOM_FOR_A_RANGE) as usize)?.into(),
            Walk::Select | Walk::Reject => Array::new()?.into(),
            _ => Value::small(0),
        };
        self.stack.skip(1);
        if first >= end {
            if walk.gathers() {
                self.stack[state.source()] = gathered;
            }
            return Ok(());
        }
        let &Op::Block { params, steps, .. } = self.stack.next() else { unreachable!("a walk has a block") };
        self.stack.skip(1);
        self.stack[state.cursor()].assign(Value::small(first + 1));
        self.stack[state.end()].assign(Value::small(end));
        self.stack[state.gathered()].assign(gathered);
        self.stack[params.first].assign(item);
        if walk == Walk::EachWithIndex {
            self.stack[params.first.plus(1)] = Value::small(0);
        }
        self.pay(steps);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn add_to_sum(&mut self, mode: Mode, state: WalkState, src: Reg) -> Result<()> {
        let term = self.stack.fetch(src, mode.takes(0));
        arrays::add_to_sum(&mut self.stack[state.gathered()], &term)
    }

    #[inline(never)]
    pub(super) fn grow_gathered_and_retry(&mut self, state: WalkState) -> Result<()> {
        self.stack[state.gathered()].cast_mut::<Array>().expect("the walk made an array").reserve(1)?;
        self.stack.retry();
        Ok(())
    }

    pub(super) fn start_for(&mut self, state: WalkState) -> Result<()> {
        let source = &self.stack[state.source()];
        let (cursor, end) = match (bounds(source), source.view()) {
            (Some((first, end)), _) => (first, Value::small(end)),
            (_, View::Range(range)) => ranges::extremes(range).map(|_| (0, Value::NIL))?,
            (_, View::Hash(_)) => (0, Value::NIL),
            _ => fail!("`for` expects an array, a hash or a range, but found {}", Described(source)),
        };
        (self.stack[state.cursor()], self.stack[state.end()]) = (Value::small(cursor), end);
        Ok(())
    }

    /// The next pass over a hash, whose cursor is a slot, or over any other range, whose cursor counts passes.
    pub(super) fn for_next(&mut self, state: WalkState, dst: Reg, to: Jump, steps: u32) -> Result<()> {
        let cursor = self.stack[state.cursor()].small_int();
        let (cursor, item) = match self.stack[state.source()].view() {
            View::Hash(hash) => match hash.walk_from(cursor as usize) {
                Some((slot, key, value)) => (slot as i64, Array::of([key.clone().into(), value.clone()])?.into()),
                None => return Ok(()),
            },
            View::Range(range) => match ranges::extremes(range)? {
                Some((first, last)) if cursor as u64 <= first.abs_diff(last) => {
                    (cursor, Value::int(if first <= last { first + cursor } else { first - cursor })?)
                }
                _ => return Ok(()),
            },
            _ => unreachable!("the loop began with a hash or a range"),
        };
        (self.stack[state.cursor()], self.stack[dst]) = (Value::small(cursor + 1), item);
        self.stack.jump(to);
        self.pay(steps);
        Ok(())
    }
}
