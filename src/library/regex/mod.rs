//! Regular expressions in the RE2 dialect.
//!
//! `parse` reads a pattern, `automaton` builds its ops, and `program` studies them. `search` and `lockstep` run them,
//! paying as they go.

mod automaton;
mod bill;
mod cache;
mod lockstep;
mod match_data;
mod matches;
mod members;
mod parse;
mod program;
mod replace;
mod search;
mod set;
mod unicode;

pub use match_data::{MATCH_DATA, fields, index};
pub use members::{REGEX, REGEX_FUNCTIONS, REGEXP_FUNCTIONS, SEARCHING};
pub use replace::SUBSTITUTION;
use search::{Searcher, UNSET};

use super::Cx;
use crate::quota;
use crate::value::*;

/// A parameter that takes a regex or a string.
enum Pattern<'a> {
    Regex(&'a Object<Regex>),
    Text(&'a Str),
}

from_value!(Pattern<'a>: Kinds::of(Kind::String).or(Kind::Regex), |value| {
    value.cast().map(Pattern::Regex).or_else(|| value.cast().map(Pattern::Text))
});

impl Pattern<'_> {
    fn into_regex(self, cx: &Cx) -> Result<Object<Regex>> {
        match self {
            Self::Regex(regex) => Ok(regex.clone()),
            Self::Text(source) => cache::regex(cx, source, false, false),
        }
    }
}

/// Evaluates a regex literal. Only the first time in a run costs more than a look-up.
pub fn literal(cx: &Cx, source: &Str, ignore_case: bool, dot_all: bool) -> Result<Value> {
    cache::regex(cx, source, ignore_case, dot_all).map(Value::from)
}

/// Where the first match starts, in characters.
pub fn position(_: &Cx, regex: &Object<Regex>, text: &Str) -> Result<Option<usize>> {
    let mut whole = [UNSET; 2];
    let found = Searcher::default().find(cache::program_of(regex), text, 0, &mut whole)?;
    Ok(found.then(|| text.char_position(whole[0] as usize)))
}

fn is_match(regex: &Regex, text: &[u8], from: usize) -> Result<bool> {
    Searcher::default().find(cache::program_of(regex), text, from, &mut [])
}

fn flags(regex: &Regex) -> &'static str {
    &"im"[usize::from(!regex.ignore_case)..1 + usize::from(regex.dot_all)]
}

/// Writes a regex as a literal: `/source/flags`.
pub fn write_source(out: &mut TextBuf, regex: &Regex) -> Result<()> {
    quota::charge_items(1 + regex.source.len() / 2)?;
    out.push_byte(b'/')?;
    let mut is_escaped = false;
    for byte in regex.source.iter().copied() {
        if !is_escaped && (byte == b'/' || byte.is_ascii_control()) {
            out.push_byte(b'\\')?;
        }
        match byte {
            0x07 | 0x09..=0x0d => out.push_byte(b"a tnvfr"[usize::from(byte - 0x07)])?,
            _ if byte.is_ascii_control() => write!(out, "x{{{byte:x}}}")?,
            _ => out.push_byte(byte)?,
        }
        is_escaped = !is_escaped && byte == b'\\';
    }
    out.push_byte(b'/')?;
    out.push(flags(regex))
}
