//! Loops that need no call: `for`, and the builtins whose block runs in line.
//!
//! The dispatch loop takes each next item while the end is a small int: an array's by its index, or else the cursor.
//! The other walks come here for each pass, which is still several times faster than their task.

use super::Vm;
use crate::bytecode::*;
use crate::fail;
use crate::library::{Described, Search, arrays, ranges, strings};
use crate::value::*;

const LAST_CURSOR: i64 = i64::MAX >> 1;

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

fn search_of(walk: Walk) -> Option<Search> {
    match walk {
        Walk::Count => Some(Search::Count),
        Walk::Find => Some(Search::Item),
        Walk::Any => Some(Search::Any),
        Walk::All => Some(Search::All),
        Walk::None => Some(Search::None),
        _ => None,
    }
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
            Walk::Upto => self.walk_argument().map(|last| &self.stack[last]).and_then(|last| {
                (source.are_small_ints(last) && last.small_int() < LAST_CURSOR)
                    .then(|| (source.small_int(), last.small_int() + 1))
            }),
            Walk::Forever => Some((0, LAST_CURSOR)),
            Walk::Each | Walk::Map | Walk::Select | Walk::Reject => bounds(source),
            Walk::EachWithIndex | Walk::Sum if is_array => bounds(source),
            _ => None,
        };
        let Some((first, end)) = bounds else { return self.start_stepped_walk(walk, state) };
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

    /// The register of the argument, if the call that is about to be skipped has one.
    fn walk_argument(&self) -> Option<Reg> {
        let Op::Send { args, site, .. } = self.stack.next() else { unreachable!("a walk stands for a call") };
        (site.shape.count == 1).then_some(*args)
    }

    /// Starts a walk whose every pass comes through here, or else leaves it to the call.
    #[inline(never)]
    fn start_stepped_walk(&mut self, walk: Walk, state: WalkState) -> Result<()> {
        let initial = self.walk_argument();
        self.stack[state.cursor()].assign(Value::NIL);
        self.stack.skip(1);
        let &Op::Block { params, steps, .. } = self.stack.next() else { unreachable!("a walk has a block") };
        let (cursor, gathered) = match (walk, self.stack[state.source()].view(), initial) {
            (Walk::Each, View::Hash(hash), _) if params.count > 1 && !hash.is_empty() => (0, Value::NIL),
            (Walk::EachChar, View::String(text), _) if !text.is_empty() => (0, Value::NIL),
            (Walk::Reduce, View::Array(items), Some(initial)) if !items.is_empty() => (0, self.stack[initial].take()),
            (Walk::Reduce, View::Array(items), None) if items.len() > 1 => (1, items[0].clone()),
            (_, View::Array(items), _) if search_of(walk).is_some() && !items.is_empty() => (0, Value::small(0)),
            _ => {
                self.stack.retry();
                return Ok(());
            }
        };
        self.stack[state.cursor()].assign(Value::small(cursor));
        self.stack[state.end()].assign(Value::NIL);
        self.stack[state.gathered()].assign(gathered);
        self.stack.skip(1);
        self.give_next(walk, state, params.first);
        self.pay(steps);
        Ok(())
    }

    /// Fills the block's parameters, from `first` on, unless the source is used up.
    #[inline(always)]
    fn give_next(&mut self, walk: Walk, state: WalkState, first: Reg) -> bool {
        let (at, source) = (self.stack[state.cursor()].small_int() as usize, &self.stack[state.source()]);
        let (after, item, second) = if let Some(items) = source.cast::<Array>() {
            let Some(item) = items.get(at).cloned() else { return false };
            if walk == Walk::Reduce {
                (at + 1, self.stack[state.gathered()].take(), Some(item))
            } else {
                (at + 1, item, None)
            }
        } else if let Some(text) = source.cast::<Str>() {
            let (char, width) = match text.get(at) {
                None => return false,
                Some(&byte) if byte.is_ascii() => (Str::from_ascii(byte), 1),
                Some(_) => {
                    let (char, width) = strings::decode(&text[at..]);
                    (Str::from_char(char), width)
                }
            };
            (at + width, char.into(), None)
        } else {
            let Some((slot, key, value)) = source.cast::<Hash>().and_then(|hash| hash.walk_from(at)) else {
                return false;
            };
            (slot + 1, key.clone().into(), Some(value.clone()))
        };
        self.stack[state.cursor()].assign(after.into());
        self.stack[first].assign(item);
        if let Some(second) = second {
            self.stack[first.plus(1)].assign(second);
        }
        true
    }

    /// Takes in the block's result, and starts the next pass or ends the walk.
    #[inline(never)]
    pub(super) fn continue_walk(&mut self, op: &Op) -> Result<()> {
        let &Op::TryEachNext { mode, state, src, steps, locals, to } = op else { unreachable!("a pass has ended") };
        let (walk, result) = (mode.walk(), self.stack.fetch(src, mode.takes(0)));
        for local in self.stack.row(locals) {
            local.assign(Value::NIL);
        }
        let (search, is_truthy, mut is_settled) = (search_of(walk), result.is_truthy(), false);
        let gathered = &mut self.stack[state.gathered()];
        if walk == Walk::Reduce {
            gathered.assign(result);
        } else {
            result.discard();
        }
        if let Some(search) = search.filter(|search| search.seeks() == is_truthy) {
            gathered.assign(gathered.next_int());
            is_settled = search.is_settled_by(gathered.small_int());
        }
        if !is_settled && self.give_next(walk, state, locals.first) {
            self.stack.jump(to);
            self.pay(steps.into());
            return Ok(());
        }
        let (source, gathered) = (self.stack[state.source()].take(), self.stack[state.gathered()].take());
        self.stack[state.source()] = match (search, source.cast::<Array>()) {
            (Some(Search::Item), Some(items)) if is_settled => {
                items[self.stack[state.cursor()].small_int() as usize - 1].clone()
            }
            (Some(search), _) => search.answer(gathered.small_int()),
            (None, Some(_)) => gathered,
            (None, None) => source,
        };
        self.stack.skip(1);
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
