//! Pike's search: every path through the pattern advances together, a character at a time, in order of preference.
//! Its time is linear in the text whatever the pattern, and its memory does not depend on the text at all.

use super::automaton::{Op, Pc};
use super::program::{Program, holds};
use super::search::{UNSET, Work, after_char, next_start};
use crate::value::{Buffer, Result};

/// The paths that wait for a character. Each is its `Pc` followed by its slots.
type Threads = Buffer<u32>;

enum Pending {
    Explore(Pc),
    Restore { slot: u16, old: u32 },
}

struct Explorer<'a> {
    program: &'a Program,
    text: &'a [u8],
    /// For each op, where in the text it was last reached. A second path to get there has nothing to add.
    reached_at: Buffer<u32>,
    pending: Buffer<Pending>,
    work: Work,
}

/// As `Searcher::find`.
#[inline(never)]
pub fn find(program: &Program, text: &[u8], from: usize, slots: &mut [u32]) -> Result<bool> {
    const SET_UP_UNITS: usize = 32;
    let reached_at = Buffer::filled(UNSET, program.ops.len())?;
    let mut explorer = Explorer { program, text, reached_at, pending: Buffer::new(), work: Work(SET_UP_UNITS) };
    let (mut threads, mut survivors) = (Threads::new(), Threads::new());
    let (mut at, mut found) = (from, false);
    loop {
        if threads.is_empty() {
            match (!found).then(|| next_start(program, text, at, &mut explorer.work)).flatten() {
                Some(start) => at = start,
                None => break,
            }
        }
        if !found {
            slots.fill(UNSET);
            explorer.advance(0, at, slots, &mut threads)?;
        }
        for thread in threads.chunks_exact_mut(1 + slots.len()) {
            let (pc, saved) = (thread[0], &mut thread[1..]);
            let (next, end) = match program.op(pc) {
                Op::Byte { byte, next } => (next, (text.get(at) == Some(&byte)).then_some(at + 1)),
                Op::Set { set, next } => (next, program.set(set).step(text, at)),
                Op::Run { set, .. } => (pc, program.set(set).step(text, at)),
                _ => {
                    // A match, which the remaining threads are worse than.
                    slots.copy_from_slice(saved);
                    found = true;
                    break;
                }
            };
            if let Some(end) = end {
                explorer.advance(next, end, saved, &mut survivors)?;
            }
        }
        std::mem::swap(&mut threads, &mut survivors);
        survivors.clear();
        match after_char(text, at) {
            Some(next) if !(found && slots.is_empty()) => at = next,
            _ => break,
        }
    }
    explorer.work.pay().map(|()| found)
}

impl Explorer<'_> {
    /// Adds a thread for each op that waits for a character, or matches, and can be reached from `pc` without one.
    fn advance(&mut self, mut pc: Pc, at: usize, slots: &mut [u32], threads: &mut Threads) -> Result<()> {
        loop {
            self.work.0 += 1;
            if self.work.is_due() {
                self.work.pay()?;
            }
            let is_new = std::mem::replace(&mut self.reached_at[pc as usize], at as u32) != at as u32;
            let op = self.program.op(pc);
            if is_new && matches!(op, Op::Byte { .. } | Op::Set { .. } | Op::Run { .. } | Op::Match) {
                self.work.0 += 1 + slots.len() / 4;
                threads.push(pc)?;
                slots.iter().try_for_each(|slot| threads.push(*slot))?;
            }
            pc = match op {
                Op::Run { next, .. } if is_new => next,
                Op::Assert { look, next } if is_new && holds(look, self.text, at) => next,
                Op::Split { first, second } if is_new => {
                    self.pending.push(Pending::Explore(second))?;
                    first
                }
                Op::Save { slot, next } if is_new => {
                    if let Some(saved) = slots.get_mut(usize::from(slot)) {
                        self.pending.push(Pending::Restore { slot, old: std::mem::replace(saved, at as u32) })?;
                    }
                    next
                }
                _ => loop {
                    match self.pending.pop() {
                        Some(Pending::Explore(pc)) => break pc,
                        Some(Pending::Restore { slot, old }) => slots[usize::from(slot)] = old,
                        None => return Ok(()),
                    }
                },
            };
        }
    }
}
