//! What lets a run pause in one process and go on in another.
//!
//! Runs are reproducible, so nothing of the machine is saved: only what the run was given. To resume it is to run it
//! again with those replies, checking that it asks the same questions, until it is back at the call that paused it.

use super::wire::{Malformed, Reader, Writer};
use crate::value::{Buffer, Result};

/// FNV-1a, continuing from `earlier`. Saved states hold its results, so it must never change.
pub fn digest(earlier: u64, bytes: &[u8]) -> u64 {
    let start = earlier ^ 0xcbf2_9ce4_8422_2325;
    let mixed = bytes.iter().fold(start, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    mixed ^ mixed >> 32
}

/// The run did not do what it had done before, or the record of that is damaged.
pub use super::wire::Malformed as Diverged;

/// Replies in order, each after the digest of its question.
#[derive(Default)]
struct Tape {
    bytes: Vec<u8>,
    played: usize,
}

impl Tape {
    fn rest(&self) -> &[u8] {
        &self.bytes[self.played..]
    }

    fn play(&mut self, question: u64) -> Result<Vec<u8>, Diverged> {
        let mut entry = Reader::new(self.rest());
        let reply = if entry.word()? == question { entry.bytes()?.to_vec() } else { return Err(Diverged) };
        self.played = self.bytes.len() - entry.rest().len();
        Ok(reply)
    }
}

fn append(tape: &mut Buffer<u8>, question: u64, reply: &[u8]) -> Result<()> {
    let mut head = [u8::MAX; 13];
    head[..8].copy_from_slice(&question.to_le_bytes());
    head[9..].copy_from_slice(&(reply.len() as u32).to_le_bytes());
    tape.extend_from_slice(&head)?;
    tape.extend_from_slice(reply)
}

/// The digest of the first entry, which is the message that started the run.
pub const START: u64 = 0;

/// The digest of the question for a stream's next item.
pub fn next_item(stream: usize) -> u64 {
    digest(1, &(stream as u32).to_le_bytes())
}

#[derive(Default)]
pub struct Journal {
    /// Whether the run could pause. If not, nothing is recorded.
    pub is_kept: bool,
    recorded: Buffer<u8>,
    /// What a resumed run has yet to be told again.
    past: Tape,
    /// The digest of the call that paused the run, until the run has come back to it.
    pending: Option<u64>,
    /// For each stream that was open at the pause, the items that it had left.
    leftovers: Vec<Tape>,
    /// The same for the pause that is being made.
    drained: Vec<Buffer<u8>>,
}

/// A paused run, as it is stored.
pub struct State<'s> {
    /// JavaScript's own note of the run's identity and age.
    pub label: &'s str,
    pub time_zone: Option<&'s str>,
    pub submission: &'s [u8],
}

impl Journal {
    /// Counts against the run's memory.
    pub fn record(&mut self, question: u64, reply: &[u8]) -> Result<()> {
        if self.is_kept { append(&mut self.recorded, question, reply) } else { Ok(()) }
    }

    /// Whether the run is repeating what it did before its pause.
    #[inline]
    pub fn is_catching_up(&self) -> bool {
        self.pending.is_some()
    }

    /// The reply that a question had before the pause, or `None` if the host must be asked.
    #[inline]
    pub fn recall(&mut self, question: u64, stream: Option<usize>) -> Result<Option<Vec<u8>>, Diverged> {
        if self.is_catching_up() {
            return self.past.play(question).map(Some);
        }
        stream.and_then(|stream| self.leftovers.get_mut(stream)).map(|items| items.play(question)).transpose()
    }

    /// Whether the next call must be the one that paused the run.
    pub fn has_reached_the_pause(&self) -> bool {
        self.is_catching_up() && self.past.rest().is_empty()
    }

    pub fn confirm_pending(&mut self, call: u64) -> Result<(), Diverged> {
        self.pending.take_if(|pending| *pending == call).map(drop).ok_or(Diverged)
    }

    /// Forgets the leftovers of all but the first `open` streams.
    pub fn close_streams(&mut self, open: usize) {
        if !self.is_catching_up() {
            self.leftovers.truncate(open);
        }
    }

    /// Saves an item that an open stream has not delivered yet.
    pub fn drain(&mut self, stream: usize, reply: &[u8]) -> Result<()> {
        self.drained.resize_with(self.drained.len().max(stream + 1), Buffer::new);
        append(&mut self.drained[stream], next_item(stream), reply)
    }

    pub fn save(&self, state: &State, pending: u64) -> Vec<u8> {
        let mut out = Writer::default();
        out.text(state.label.as_bytes());
        out.text(state.time_zone.unwrap_or_default().as_bytes());
        out.text(state.submission);
        out.text(&self.recorded);
        out.word(pending);
        let streams = self.drained.len().max(self.leftovers.len());
        out.size(streams);
        for stream in 0..streams {
            out.text(self.leftovers.get(stream).map_or_else(|| &*self.drained[stream], Tape::rest));
        }
        out.word(digest(0, out.as_bytes()));
        out.as_bytes().into()
    }

    pub fn restore(saved: &[u8]) -> Result<(Self, State<'_>), Malformed> {
        let (body, _) =
            saved.split_last_chunk().filter(|(body, sum)| digest(0, body).to_le_bytes() == **sum).ok_or(Malformed)?;
        let mut body = Reader::new(body);
        let (label, zone, submission) = (body.text()?, body.text()?, body.bytes()?);
        let tape = |body: &mut Reader| Ok(Tape { bytes: body.bytes()?.into(), played: 0 });
        let mut journal =
            Self { is_kept: true, past: tape(&mut body)?, pending: Some(body.word()?), ..Self::default() };
        for _ in 0..body.count()? {
            journal.leftovers.push(tape(&mut body)?);
        }
        Ok((journal, State { label, time_zone: Some(zone).filter(|zone| !zone.is_empty()), submission }))
    }
}
