//! One `%…` of a template, and the padding that it asks for.

use std::fmt;

use crate::library::{Described, strings};
use crate::value::*;
use crate::{error, fail};

#[derive(Default)]
pub struct Directive<'a> {
    /// From the `%` to the verb.
    pub source: &'a [u8],
    /// Which value it takes, counting from 0, if not the next.
    pub position: Option<usize>,
    pub left: bool,
    pub zeros: bool,
    pub plus: bool,
    pub space: bool,
    pub alternate: bool,
    pub width: u64,
    pub precision: Option<u64>,
    pub verb: u8,
}

impl<'a> Directive<'a> {
    /// Reads the directive at the start of `text`.
    pub fn parse(text: &'a [u8]) -> Result<Self> {
        let mut directive = Self::default();
        let rest = &mut &text[1..];
        let mut position = enclosed_number(rest, b"", b'$').or_else(|| enclosed_number(rest, b"[", b']'));
        loop {
            *match rest.first() {
                Some(b'-') => &mut directive.left,
                Some(b'0') => &mut directive.zeros,
                Some(b'+') => &mut directive.plus,
                Some(b' ') => &mut directive.space,
                Some(b'#') => &mut directive.alternate,
                _ => break,
            } = true;
            *rest = &rest[1..];
        }
        directive.zeros &= !directive.left;
        directive.width = number(rest).unwrap_or(0);
        if let [b'.', after @ ..] = *rest {
            *rest = after;
            directive.precision = number(rest).or(Some(0));
        }
        position = enclosed_number(rest, b"[", b']').or(position);
        let verb_width = if rest.is_empty() { 0 } else { char_width(rest) };
        directive.source = &text[..text.len() - rest.len() + verb_width];
        directive.verb = match rest.first() {
            Some(verb) if b"sdfvqtcUboOxXFeEgG%".contains(verb) => *verb,
            Some(b'*') => fail!("format takes no `*`; put the number in the template, as in \"%#{{width}}d\""),
            Some(b'<' | b'{') => fail!("format takes no names; use `%s`, or \"{{{{name}}}}\".template({{ name: … }})"),
            Some(_) => fail!("format has no {directive}; the usual ones are `%s`, `%d`, `%.2f`, and `%%` for a `%`"),
            None => fail!("format's template ends in an unfinished {directive}; write `%%` for a percent sign"),
        };
        if position == Some(0) {
            fail!("format counts its values from 1, but found {directive}");
        }
        directive.position = position.map(|position| (position - 1).min(u32::MAX as u64 - 1) as usize);
        Ok(directive)
    }

    pub fn sign(&self, negative: bool) -> &'static str {
        match self {
            _ if negative => "-",
            Self { plus: true, .. } => "+",
            Self { space: true, .. } => " ",
            _ => "",
        }
    }

    /// Brings the field that began at `start` up to the width. Zeros, if the directive asks for them, go at `zeros_at`.
    pub fn pad(&self, out: &mut TextBuf, start: usize, zeros_at: Option<usize>) -> Result<()> {
        if self.width == 0 {
            return Ok(());
        }
        let (chars, _) = strings::advance(&out[start..], self.width)?;
        let missing = self.width - chars;
        match zeros_at {
            Some(at) if self.zeros => insert(out, at, b'0', missing),
            _ => insert(out, if self.left { out.len() } else { start }, b' ', missing),
        }
    }

    #[cold]
    pub fn misfit(&self, expected: &str, found: &Value) -> Error {
        error!("format expects {expected} for {self}, but found {}; `%s` takes anything", Described(found))
    }
}

impl fmt::Display for Directive<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}`", String::from_utf8_lossy(&self.source[..self.source.len().min(40)]))
    }
}

/// Puts `count` copies of `byte` in at the offset `at`.
pub fn insert(out: &mut TextBuf, at: usize, byte: u8, count: u64) -> Result<()> {
    if count > 0 {
        let end = out.len();
        out.push_repeated(&[byte], count)?;
        out.copy_within(at..end, at + count as usize);
        out[at..][..count as usize].fill(byte);
    }
    Ok(())
}

/// Takes digits off the front of `rest`. A number too large for any quota stays so.
fn number(rest: &mut &[u8]) -> Option<u64> {
    let (digits, after) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *rest = after;
    digits.iter().map(|digit| u64::from(digit - b'0')).reduce(|number, digit| (number * 10 + digit).min(1 << 48))
}

fn enclosed_number(rest: &mut &[u8], opener: &[u8], closer: u8) -> Option<u64> {
    let mut inside = rest.strip_prefix(opener)?;
    let number = number(&mut inside)?;
    *rest = inside.strip_prefix(&[closer])?;
    Some(number)
}
