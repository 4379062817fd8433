//! The parts of a pattern that stand for one character: escapes and classes.

use super::{Parser, number};
use crate::library::regex::set::{LAST_CHAR, Ranges};
use crate::library::regex::unicode;
use crate::value::Result;

/// Each class as the first and last character of each of its ranges.
const POSIX_CLASSES: [(&str, &str); 14] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("ascii", "\0\x7f"),
    ("blank", "\t\t  "),
    ("cntrl", "\0\x1f\x7f\x7f"),
    ("digit", DIGIT),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "\t\r  "),
    ("upper", "AZ"),
    ("word", WORD),
    ("xdigit", "09AFaf"),
];
const DIGIT: &str = "09";
const WORD: &str = "09AZ__az";
const SPACE: &str = "\t\n\x0c\r  ";

/// A bound on what is held for each range of a large class while it is sorted and stored.
const BYTES_PER_RANGE: u64 = 32;

fn ascii_ranges(ends: &str) -> Ranges {
    Ranges(ends.as_bytes().as_chunks().0.iter().map(|[first, last]| ((*first).into(), (*last).into())).collect())
}

impl Parser<'_> {
    /// Reads `.`, `[…]` or an escape such as `\d`, if one is next.
    pub(super) fn class(&mut self) -> Result<Option<Ranges>> {
        if self.eat(".") {
            Ok(Some(ascii_ranges(if self.flags.dot_all { "" } else { "\n\n" }).negated()))
        } else if self.rest.starts_with('[') {
            self.bracketed().map(Some)
        } else {
            self.escaped_class()
        }
    }

    /// Adds other cases if the flags ask for that, and only then negates.
    pub(super) fn finish(&mut self, mut ranges: Ranges, negated: bool) -> Result<Ranges> {
        if self.flags.ignore_case {
            let count = (ranges.0.len() + ranges.cased_count()) as u64;
            self.bill.pay(4 + count * 2, count * BYTES_PER_RANGE)?;
            ranges = ranges.folded();
        }
        Ok(if negated { ranges.negated() } else { ranges })
    }

    fn bracketed(&mut self) -> Result<Ranges> {
        let from = self.rest;
        self.next();
        let negated = self.eat("^");
        let (mut ranges, inside) = (Vec::new(), self.rest);
        // The first character is a member even if it is `]`.
        while self.rest.len() == inside.len() || !self.eat("]") {
            if self.rest.is_empty() {
                return Err(self.mistake(from, 1, "is never closed; write `\\[` for the character"));
            }
            match if self.rest.starts_with("[:") { self.posix_class()? } else { self.escaped_class()? } {
                Some(class) => ranges.extend_from_slice(&class.0),
                None => ranges.push(self.range()?),
            }
        }
        self.finish(Ranges::of(ranges), negated)
    }

    fn range(&mut self) -> Result<(u32, u32)> {
        let from = self.rest;
        let first = self.character()?;
        let is_range = self.rest != "-" && !self.rest.starts_with("-]") && self.eat("-");
        let last = if is_range { self.character()? } else { first };
        if last < first {
            return Err(self.mistake_since(from, "runs backwards; for a plain `-`, put it last or write `\\-`"));
        }
        Ok((first, last))
    }

    fn posix_class(&mut self) -> Result<Option<Ranges>> {
        let from = self.rest;
        self.eat("[:");
        let negated = self.eat("^");
        let name = self.take_while(usize::MAX, super::is_word);
        if !self.eat(":]") {
            self.rest = from;
            return Ok(None);
        }
        match POSIX_CLASSES.iter().find(|(known, _)| *known == name) {
            Some((_, ends)) => self.finish(ascii_ranges(ends), negated).map(Some),
            None => Err(self.mistake_since(from, "is not a known class, such as [:alpha:], [:digit:] or [:space:]")),
        }
    }

    fn escaped_class(&mut self) -> Result<Option<Ranges>> {
        let from = self.rest;
        let [b'\\', letter, ..] = *from.as_bytes() else { return Ok(None) };
        let ends = match letter.to_ascii_lowercase() {
            b'd' => Some(DIGIT),
            b'w' => Some(WORD),
            b's' => Some(SPACE),
            b'p' => None,
            _ => return Ok(None),
        };
        self.rest = &from[2..];
        let (ranges, negated) = match ends {
            Some(ends) => (ascii_ranges(ends), false),
            None => self.property(from)?,
        };
        self.finish(ranges, negated != letter.is_ascii_uppercase()).map(Some)
    }

    /// Reads what follows `\p`, and tells whether it is negated.
    fn property(&mut self, from: &str) -> Result<(Ranges, bool)> {
        const LONGEST_NAME: usize = 64;
        let is_braced = self.eat("{");
        let negated = is_braced && self.eat("^");
        let name = self.take_while(if is_braced { LONGEST_NAME } else { 1 }, |byte| byte.is_ascii() && *byte != b'}');
        self.bill.pay(unicode::PROPERTY_STEPS, 0)?;
        let is_closed = !is_braced || self.eat("}");
        let Some(ranges) = unicode::property(name.as_bytes()).filter(|_| is_closed) else {
            let problem = "is not a Unicode category, such as \\p{L} or \\p{Lu}, or a script, such as \\p{Greek}";
            return Err(self.mistake_since(from, problem));
        };
        self.bill.pay(ranges.0.len() as u64, ranges.0.len() as u64 * BYTES_PER_RANGE)?;
        Ok((ranges, negated))
    }

    /// Reads one character, plain or escaped. The pattern has not ended.
    pub(super) fn character(&mut self) -> Result<u32> {
        let from = self.rest;
        if !self.eat("\\") {
            return Ok(self.next().unwrap_or_default().into());
        }
        let octal = self.take_while(3, |digit| matches!(digit, b'0'..=b'7'));
        if octal == "0" || octal.len() > 1 {
            return Ok(number(octal.as_bytes(), 8));
        }
        let problem = match octal.chars().next().or_else(|| self.next()) {
            Some('a') => return Ok(0x07),
            Some('t') => return Ok(0x09),
            Some('n') => return Ok(0x0a),
            Some('v') => return Ok(0x0b),
            Some('f') => return Ok(0x0c),
            Some('r') => return Ok(0x0d),
            Some('x') => return self.hexadecimal(from),
            Some(char) if char.is_ascii() && !char.is_ascii_alphanumeric() => return Ok(char.into()),
            Some('1'..='9' | 'k') => "is a backreference, which is not supported; capture both parts and compare them",
            Some('u') => "is not supported; write a code point as `\\x{e9}`",
            Some('e') => "is not supported; write `\\x1b`",
            Some('h') => "is not supported; write `[[:xdigit:]]`",
            Some('Z') => "is not supported; write `\\z`, or `\\n?\\z`",
            Some('d' | 'D' | 's' | 'S' | 'w' | 'W' | 'p' | 'P') => "is a class, so it cannot end a range",
            Some('A' | 'z' | 'b' | 'B' | 'Q') => "cannot be used inside `[…]`",
            Some(_) => "is not a known escape",
            None => "ends the pattern; write `\\\\` for a backslash",
        };
        Err(self.mistake_since(from, problem))
    }

    fn hexadecimal(&mut self, from: &str) -> Result<u32> {
        let is_braced = self.eat("{");
        let digits = self.take_while(if is_braced { usize::MAX } else { 2 }, u8::is_ascii_hexdigit);
        let is_whole = if is_braced { !digits.is_empty() && self.eat("}") } else { digits.len() == 2 };
        Some(number(digits.as_bytes(), 16))
            .filter(|char| is_whole && *char <= LAST_CHAR)
            .ok_or_else(|| self.mistake_since(from, "needs two hex digits, or a code point in braces: `\\x{1F98A}`"))
    }
}
