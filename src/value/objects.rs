//! What the immutable kinds of object hold. Their behaviour is in the library.
//!
//! None of them may hold an instance, however indirectly: the cycle collector does not look inside.

use std::any::Any;
use std::rc::Rc;

use num_bigint::BigInt;

use super::*;

/// An int beyond 63 bits.
pub struct LargeInt {
    pub int: BigInt,
    _digits: Reservation,
}

impl LargeInt {
    pub(super) fn new(int: BigInt) -> Result<Self> {
        Ok(Self { _digits: Reservation::new(int.bits().div_ceil(64) * 8)?, int })
    }
}

/// A float too large or too close to zero to be held in the word.
pub struct ExtremeFloat(pub(super) f64);

/// Counts down when `start` is above `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub start: Option<i64>,
    pub end: Option<i64>,
    pub exclusive: bool,
}

pub struct Regex {
    /// As written.
    pub source: Str,
    pub ignore_case: bool,
    pub dot_all: bool,
    /// The library's automaton.
    pub compiled: Rc<dyn Any>,
}

pub struct Match {
    pub regex: Object<Regex>,
    pub subject: Str,
    /// The byte range of each group that took part; group 0 is the whole match.
    pub groups: Buffer<Option<(u32, u32)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Money {
    pub cents: i64,
    /// Three upper-case ASCII letters.
    pub currency: [u8; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Duration {
    pub seconds: i64,
}

/// An instant, and the zone that it is read in.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    /// Since the Unix epoch, floored.
    pub seconds: i64,
    pub nanos: u32,
    /// Seconds east of UTC, in force at this instant.
    pub offset: i32,
    pub zone: Zone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Utc,
    /// The sandbox's zone, where that is not a named one.
    Local,
    /// A fixed offset, which is also the zone's name. `-00:00` is told apart from `+00:00`.
    Fixed {
        negative: bool,
        seconds: u32,
    },
    /// A zone of the bundled database, by the position of its history there.
    Named(u16),
}

/// `JSON` and its kin, a required file, or a group of the host's capabilities.
pub struct Namespace {
    pub name: Str,
    /// Functions and enums by name. `None` for a built-in namespace, whose members are the library's.
    pub entries: Option<Hash>,
}

pub enum Function {
    /// A function of a compiled script.
    Script { program: ProgramId, index: u32 },
    /// A capability, by the host's own number for it.
    Host(u32),
    /// Shows as `<builtin>` where an object's members are listed.
    Builtin,
}
