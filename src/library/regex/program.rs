//! A compiled pattern: the automaton that `regex-automata` builds, laid out for our metered searches.

use regex_automata::nfa::thompson::{Compiler, NFA, State};
use regex_automata::util::look::Look;
use regex_automata::util::primitives::StateID;

use super::bill::{Bill, Payment};
use super::parse::{FIRST_SET, Facts, Flags, Name, is_word, parse};
use super::set::{ByteSet, CharSet};
use crate::value::{Result, Str};
use crate::{error, fail};

const LONGEST_PATTERN: usize = 16_384;
/// The most nodes that a pattern may have once its counted repeats are written out.
const MOST_NODES: u64 = 100_000;
/// Bounds on what the builder holds, its result included.
const BUILDER_BYTES: u64 = 4096;
const BUILDER_BYTES_PER_NODE: u64 = 384;

/// The position of an `Op`. A program starts at 0.
pub type Pc = u32;

#[derive(Clone, Copy)]
pub enum Op {
    /// Consumes one ASCII character.
    Byte {
        byte: u8,
        next: Pc,
    },
    /// Consumes one member of a set.
    Set {
        set: u16,
        next: Pc,
    },
    /// Consumes as many members as it can. It `gives_back` some only if what follows could start with one.
    Run {
        set: u16,
        gives_back: bool,
        next: Pc,
    },
    Split {
        first: Pc,
        second: Pc,
    },
    /// Notes the position. Group `n` starts at slot `2n`, and ends at the next.
    Save {
        slot: u16,
        next: Pc,
    },
    Assert {
        look: Look,
        next: Pc,
    },
    Fail,
    Match,
}

/// Where a match can start.
pub enum Start {
    Anywhere,
    AtZero,
    Byte(u8),
    Bytes(ByteSet),
}

pub struct Program {
    pub ops: Vec<Op>,
    pub sets: Vec<CharSet>,
    pub start: Start,
    /// The set that the pattern starts by repeating. If no match starts at a run of it, none starts within the run.
    pub leading_run: Option<u16>,
    /// Counting the whole match.
    pub groups: usize,
    pub names: Vec<Name>,
    pub has_empty_loop: bool,
    pub payments: Box<[Payment]>,
}

impl Program {
    pub fn compile(source: &Str, flags: Flags) -> Result<Self> {
        if source.len() > LONGEST_PATTERN {
            fail!(Limit: "a regex may have up to {LONGEST_PATTERN} bytes, but this one has {}", source.len());
        }
        let too_large = || error!("this regex is too large once its counted repeats are written out: /{source}/");
        let mut bill = Bill::default();
        let (root, Facts { sets, groups, names, has_empty_loop }) = parse(source, flags, &mut bill)?;
        if root.size > MOST_NODES {
            return Err(too_large());
        }
        let room = BUILDER_BYTES + root.size * BUILDER_BYTES_PER_NODE;
        bill.pay(50 + root.size * 2, room)?;
        let config = NFA::config().utf8(false).nfa_size_limit(Some(room as usize));
        let nfa = Compiler::new().configure(config).build_from_hir(&root.hir).map_err(|_| too_large())?;

        let (ops, payments) = (lay_out(&nfa), bill.into_payments());
        let (start, leading_run) = (Start::Anywhere, None);
        let mut program = Self { ops, sets, start, leading_run, groups: groups + 1, names, has_empty_loop, payments };
        program.find_runs();
        program.study_start();
        Ok(program)
    }

    pub fn size_in_bytes(&self) -> usize {
        let sets: usize = self.sets.iter().map(CharSet::size_in_bytes).sum();
        let names: usize = self.names.iter().map(|name| size_of::<Name>() + name.text.len()).sum();
        size_of::<Self>() + size_of_val(&*self.ops) + size_of_val(&*self.payments) + sets + names
    }

    #[inline(always)]
    pub fn op(&self, pc: Pc) -> Op {
        self.ops[pc as usize]
    }

    #[inline(always)]
    pub fn set(&self, set: u16) -> &CharSet {
        &self.sets[usize::from(set)]
    }

    /// Turns each greedy loop over one set into a `Run`.
    fn find_runs(&mut self) {
        const FURTHEST_LOOK: usize = 16;
        for pc in 0..self.ops.len() {
            if let Op::Split { first, second } = self.ops[pc]
                && let Op::Set { set, next } = self.op(first)
                && next as usize == pc
            {
                let follows = self.first_bytes(second, FURTHEST_LOOK, false).unwrap_or(ByteSet::ALL);
                self.ops[pc] = Op::Run { set, gives_back: follows.overlaps(&self.set(set).bytes), next: second };
            }
        }
        self.ops.shrink_to_fit();
        self.sets.shrink_to_fit();
    }

    fn study_start(&mut self) {
        let mut pc = 0;
        while let Op::Save { next, .. } = self.op(pc) {
            pc = next;
        }
        self.leading_run = match self.op(pc) {
            Op::Run { set, .. } => Some(set),
            Op::Set { set, next } if matches!(self.op(next), Op::Run { set: same, .. } if same == set) => Some(set),
            _ => None,
        };
        self.start = match (self.op(pc), self.first_bytes(pc, self.ops.len() * 2, true)) {
            (Op::Assert { look: Look::Start, .. }, _) => Start::AtZero,
            (_, Some(bytes)) => bytes.only_member().map_or(Start::Bytes(bytes), Start::Byte),
            (_, None) => Start::Anywhere,
        };
    }

    /// The bytes with which matching can go on from `pc`. `None` if it needs no byte, or `patience` runs out.
    fn first_bytes(&self, pc: Pc, mut patience: usize, may_be_at_end: bool) -> Option<ByteSet> {
        let (mut bytes, mut pending) = (ByteSet::default(), vec![pc]);
        while let Some(pc) = pending.pop() {
            patience = patience.checked_sub(1)?;
            match self.op(pc) {
                Op::Byte { byte, .. } => bytes.insert(byte),
                Op::Set { set, .. } => bytes.add(&self.set(set).bytes),
                Op::Run { set, next, .. } => {
                    bytes.add(&self.set(set).bytes);
                    pending.push(next);
                }
                Op::Split { first, second } => pending.extend_from_slice(&[first, second]),
                Op::Assert { look: Look::End, .. } if !may_be_at_end => {}
                Op::Save { next, .. } | Op::Assert { next, .. } => pending.push(next),
                Op::Fail => {}
                Op::Match => return None,
            }
        }
        Some(bytes)
    }
}

/// The states that the anchored start leads to, as ops.
fn lay_out(nfa: &NFA) -> Vec<Op> {
    let mut layout = Layout { ops: Vec::new(), places: vec![None; nfa.states().len()], pending: Vec::new() };
    layout.place(nfa.start_anchored());
    while let Some((id, pc)) = layout.pending.pop() {
        layout.ops[pc as usize] = match nfa.state(id) {
            State::ByteRange { trans: low } => {
                let State::ByteRange { trans: high } = nfa.state(low.next) else {
                    unreachable!("a symbol is two bytes")
                };
                let next = layout.place(high.next);
                match u16::from_le_bytes([low.start, high.start]).checked_sub(FIRST_SET) {
                    Some(set) => Op::Set { set, next },
                    None => Op::Byte { byte: low.start, next },
                }
            }
            State::BinaryUnion { alt1, alt2 } => Op::Split { first: layout.place(*alt1), second: layout.place(*alt2) },
            State::Union { alternates } => {
                let possible = alternates.iter().filter(|id| !matches!(nfa.state(**id), State::Fail));
                let chain = possible.rfold(None, |rest, id| {
                    let first = layout.place(*id);
                    Some(rest.map_or(first, |second| layout.add(Op::Split { first, second })))
                });
                // Two or more branches are possible, so the chain starts with a split of its own.
                chain.map_or(Op::Fail, |head| layout.ops[head as usize])
            }
            State::Capture { slot, next, .. } => Op::Save { slot: slot.as_usize() as u16, next: layout.place(*next) },
            State::Look { look, next } => Op::Assert { look: *look, next: layout.place(*next) },
            State::Match { .. } => Op::Match,
            State::Fail | State::Sparse(_) | State::Dense(_) => Op::Fail,
        };
    }
    layout.ops
}

struct Layout {
    ops: Vec<Op>,
    /// By state.
    places: Vec<Option<Pc>>,
    pending: Vec<(StateID, Pc)>,
}

impl Layout {
    fn add(&mut self, op: Op) -> Pc {
        self.ops.push(op);
        self.ops.len() as Pc - 1
    }

    #[inline(never)]
    fn place(&mut self, id: StateID) -> Pc {
        self.places[id].unwrap_or_else(|| {
            let pc = self.add(Op::Fail);
            self.places[id] = Some(pc);
            self.pending.push((id, pc));
            pc
        })
    }
}

#[inline]
pub fn holds(look: Look, text: &[u8], at: usize) -> bool {
    let (before, after) = (text.get(at.wrapping_sub(1)), text.get(at));
    match look {
        Look::Start => before.is_none(),
        Look::End => after.is_none(),
        Look::StartLF => before.is_none_or(|byte| *byte == b'\n'),
        Look::EndLF => after.is_none_or(|byte| *byte == b'\n'),
        _ => (before.is_some_and(is_word) != after.is_some_and(is_word)) == (look == Look::WordAscii),
    }
}
