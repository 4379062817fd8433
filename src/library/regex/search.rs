//! Finding a match in linear time, paying for the work that is done.
//!
//! Plain backtracking is the fastest way on nearly every real pattern, so it goes first, on an allowance that grows
//! with the text it has seen. If it spends that, or its stack grows tall, `lockstep` finishes the search.

use super::automaton::{Op, Pc};
use super::lockstep;
use super::program::{Program, Start, holds};
use crate::library::strings;
use crate::quota;
use crate::value::{Buffer, Result, char_width};

/// A slot of a group that has taken no part.
pub const UNSET: u32 = u32::MAX;

/// A unit of work is about one op of the backtracker.
const UNITS_PER_STEP: usize = 4;
/// Work is paid for, and the allowance checked, this often.
const UNITS_PER_PAYMENT: usize = 1024;
const TALLEST_STACK: usize = 1 << 13;

/// Work that has not been paid for yet.
#[derive(Default)]
pub struct Work(pub usize);

impl Work {
    #[inline(always)]
    pub fn is_due(&self) -> bool {
        self.0 >= UNITS_PER_PAYMENT
    }

    #[inline]
    pub fn pay(&mut self) -> Result<()> {
        Ok(quota::charge_items(std::mem::take(&mut self.0).div_ceil(UNITS_PER_STEP))?)
    }
}

/// The first place at or after `at` where a match could start.
#[inline(always)]
pub fn next_start(program: &Program, text: &[u8], at: usize, work: &mut Work) -> Option<usize> {
    let rest = &text[at..];
    let (distance, bytes_per_unit) = match &program.start {
        Start::Anywhere => return Some(at),
        Start::AtZero => return (at == 0).then_some(at),
        Start::Byte(byte) => (memchr::memchr(*byte, rest), 16),
        Start::Bytes(bytes) => (rest.iter().position(|byte| bytes.contains(*byte)), 4),
    };
    work.0 += distance.unwrap_or(rest.len()) / bytes_per_unit;
    distance.map(|distance| at + distance)
}

/// Where the character at `at` ends, unless the text has.
#[inline]
pub fn after_char(text: &[u8], at: usize) -> Option<usize> {
    (at < text.len()).then(|| at + char_width(&text[at..]))
}

/// What to do when the current path fails.
#[derive(Clone, Copy)]
enum Retreat {
    Resume {
        pc: Pc,
        at: u32,
    },
    /// Resumes with the run from `start` to `end` one character shorter.
    GiveBack {
        pc: Pc,
        start: u32,
        end: u32,
    },
    Restore {
        slot: u16,
        old: u32,
    },
}

/// Memory that serves one search after another.
#[derive(Default)]
pub struct Searcher {
    stack: Buffer<Retreat>,
}

impl Searcher {
    /// Looks for the leftmost match at or after `from`, and fills in as many slots as are given.
    pub fn find(&mut self, program: &Program, text: &[u8], from: usize, slots: &mut [u32]) -> Result<bool> {
        if program.has_empty_loop {
            lockstep::find(program, text, from, slots)
        } else {
            self.backtrack(program, text, from, slots)
        }
    }

    fn backtrack(&mut self, program: &Program, text: &[u8], from: usize, slots: &mut [u32]) -> Result<bool> {
        let stack = &mut self.stack;
        let (mut work, mut spent, mut furthest) = (Work::default(), 0, from);
        let mut candidate = Some(from);
        while let Some(start) = candidate.and_then(|at| next_start(program, text, at, &mut work)) {
            stack.clear();
            // The whole match's two slots are always written.
            slots.iter_mut().skip(2).for_each(|slot| *slot = UNSET);
            work.0 += 1 + slots.len() / 8;
            let (mut pc, mut at) = (0, start);
            'attempt: loop {
                work.0 += 1;
                if work.is_due() {
                    spent += work.0 as u64;
                    work.pay()?;
                    furthest = furthest.max(at);
                    let allowance = (furthest - from + 1) as u64 * (8 + program.ops.len() as u64 * 2);
                    if spent > allowance || stack.len() > TALLEST_STACK {
                        return lockstep::find(program, text, start, slots);
                    }
                }
                match program.op(pc) {
                    Op::Byte { byte, next } => {
                        if text.get(at) == Some(&byte) {
                            (pc, at) = (next, at + 1);
                            continue;
                        }
                    }
                    Op::Set { set, next } => {
                        if let Some(end) = program.set(set).step(text, at) {
                            work.0 += end - at - 1;
                            (pc, at) = (next, end);
                            continue;
                        }
                    }
                    Op::Run { set, gives_back, next } => {
                        let (end, units) = program.set(set).run(text, at);
                        if gives_back && end > at {
                            stack.push(Retreat::GiveBack { pc: next, start: at as u32, end: end as u32 })?;
                        }
                        work.0 += units;
                        (pc, at) = (next, end);
                        continue;
                    }
                    Op::Split { first, second } => {
                        pc = second;
                        if !matches!(program.op(first), Op::Byte { byte, .. } if text.get(at) != Some(&byte)) {
                            stack.push(Retreat::Resume { pc: second, at: at as u32 })?;
                            pc = first;
                        }
                        continue;
                    }
                    Op::Save { slot, next } => {
                        if let Some(saved) = slots.get_mut(usize::from(slot)) {
                            if !stack.is_empty() {
                                stack.push(Retreat::Restore { slot, old: *saved })?;
                            }
                            *saved = at as u32;
                        }
                        pc = next;
                        continue;
                    }
                    Op::Assert { look, next } => {
                        if holds(look, text, at) {
                            pc = next;
                            continue;
                        }
                    }

                    Op::Match => return work.pay().map(|()| true),
                }
                (pc, at) = loop {
                    match stack.pop() {
                        None => break 'attempt,
                        Some(Retreat::Restore { slot, old }) => slots[usize::from(slot)] = old,
                        Some(Retreat::Resume { pc, at }) => break (pc, at as usize),
                        Some(Retreat::GiveBack { pc, start, end }) => {
                            let run = &text[start as usize..end as usize];
                            let kept = match program.op(pc) {
                                Op::Byte { byte, .. } => run.iter().rposition(|other| *other == byte).unwrap_or(0),
                                _ => run.len() - strings::last_width(run),
                            };
                            work.0 += 1 + (run.len() - kept) / 4;
                            if kept > 0 {
                                stack.push(Retreat::GiveBack { pc, start, end: start + kept as u32 })?;
                            }
                            break (pc, start as usize + kept);
                        }
                    }
                };
            }
            let (end, units) = program.leading_run.map_or((start, 0), |set| program.set(set).run(text, start));
            work.0 += units;
            candidate = after_char(text, end);
        }
        work.pay().map(|()| false)
    }
}
