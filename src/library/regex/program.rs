//! A compiled pattern: its automaton, and what our metered searches know about it.

use super::automaton::{self, Look, Op, Pc};
use super::bill::{Bill, Payment};
use super::parse::{Facts, Flags, Name, is_word, parse};
use super::set::{ByteSet, CharSet};
use crate::fail;
use crate::value::{Result, Str};

const LONGEST_PATTERN: usize = 16_384;
/// The most nodes that a pattern may have once its counted repeats are written out.
const MOST_NODES: u64 = 100_000;
/// A bound on the ops of one node, with the spare room of a vector that grows.
const BYTES_PER_NODE: u64 = 6 * size_of::<Op>() as u64;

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
        let mut bill = Bill::default();
        let (root, Facts { sets, groups, names, has_empty_loop }) = parse(source, flags, &mut bill)?;
        if root.size > MOST_NODES {
            fail!("this regex is too large once its counted repeats are written out: /{source}/");
        }
        bill.pay(20 + root.size, root.size * BYTES_PER_NODE)?;

        let (ops, payments) = (automaton::build(&root), bill.into_payments());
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

                Op::Match => return None,
            }
        }
        Some(bytes)
    }
}

#[inline]
pub fn holds(look: Look, text: &[u8], at: usize) -> bool {
    let (before, after) = (text.get(at.wrapping_sub(1)), text.get(at));
    match look {
        Look::Start => before.is_none(),
        Look::End => after.is_none(),
        Look::LineStart => before.is_none_or(|byte| *byte == b'\n'),
        Look::LineEnd => after.is_none_or(|byte| *byte == b'\n'),
        _ => (before.is_some_and(is_word) != after.is_some_and(is_word)) == (look == Look::WordEdge),
    }
}
