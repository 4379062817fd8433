//! Reads RFC 8259 text, without recursion.
//!
//! The parts of every unfinished array and object wait on one stack, so each is made once, at its exact size.

use super::layouts::{Fingerprint, Layouts};
use super::{DEEPEST_NESTING, plain_bytes, too_deep};
use crate::library::strings::{self, charge_scan};
use crate::value::*;
use crate::{error, quota};

pub fn parse(text: &Str) -> Result<Value> {
    charge_scan(text.len())?;
    quota::charge(4)?;
    let text = strings::repaired(text)?;
    Parser { text: &text, at: 0, parts: Buffer::with_capacity(16)?, layouts: Layouts::new() }.document()
}

struct Parser<'a> {
    /// Valid UTF-8.
    text: &'a [u8],
    at: usize,
    parts: Buffer<Value>,
    layouts: Layouts,
}

/// An array or object whose end has not been reached.
struct Open {
    closer: u8,
    /// Where its own start among the parts.
    first_part: u32,
    fingerprint: Fingerprint,
}

impl Parser<'_> {
    fn document(&mut self) -> Result<Value> {
        let mut nesting = Buffer::<Open>::new();
        loop {
            quota::charge(1)?;
            let mut value = match self.peek() {
                opener @ (b'[' | b'{') => {
                    if nesting.len() == DEEPEST_NESTING {
                        return Err(too_deep());
                    }
                    quota::charge(1)?;
                    self.at += 1;
                    let closer = if opener == b'[' { b']' } else { b'}' };
                    let mut open = Open { closer, first_part: self.parts.len() as u32, fingerprint: <_>::default() };
                    if self.peek() != closer {
                        self.begin_part(&mut open)?;
                        nesting.push(open)?;
                        continue;
                    }
                    self.close(&open)?
                }
                b'"' => self.string()?.into(),
                b'-' | b'0'..=b'9' => self.number()?,
                b't' if self.skip(b"true") => Value::TRUE,
                b'f' if self.skip(b"false") => Value::FALSE,
                b'n' if self.skip(b"null") => Value::NIL,
                _ => return Err(self.expected("a value")),
            };
            loop {
                let next = self.peek();
                let Some(open) = nesting.last_mut() else {
                    return if self.at == self.text.len() { Ok(value) } else { Err(self.expected(END)) };
                };
                self.parts.push(value)?;
                if next == b',' {
                    self.at += 1;
                    self.begin_part(open)?;
                    break;
                }
                if next != open.closer {
                    return Err(self.expected(if open.closer == b']' { "`,` or `]`" } else { "`,` or `}`" }));
                }
                value = self.close(open)?;
                nesting.pop();
            }
        }
    }

    /// In an object, reads the key and colon that come before a value.
    #[inline]
    fn begin_part(&mut self, open: &mut Open) -> Result<()> {
        if open.closer == b']' {
            return Ok(());
        }
        quota::charge(1)?;
        if self.peek() != b'"' {
            return Err(self.expected("a key in double quotes"));
        }
        let start = self.at + 1;
        let key =
            if self.plain_string() { self.layouts.key(&self.text[start..self.at - 1]) } else { self.unescape(start) };
        self.parts.push(key?.into())?;
        open.fingerprint = open.fingerprint.with(&self.text[start..self.at - 1]);
        if self.peek() != b':' {
            return Err(self.expected("`:` after the key"));
        }
        self.at += 1;
        Ok(())
    }

    fn close(&mut self, open: &Open) -> Result<Value> {
        self.at += 1;
        let parts = &mut self.parts[open.first_part as usize..];
        let closed = match open.closer {
            b']' => Array::from_exact(parts.iter_mut().map(Value::take))?.into(),
            _ => self.layouts.object(open.fingerprint, parts)?.into(),
        };
        self.parts.truncate(open.first_part as usize);
        Ok(closed)
    }

    /// The byte here, or 0 at the end.
    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    /// Skips white space, and gives the byte after it.
    #[inline(always)]
    fn peek(&mut self) -> u8 {
        loop {
            match self.byte() {
                byte if byte > b' ' => return byte,
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                byte => return byte,
            }
        }
    }

    #[inline(always)]
    fn skip<const N: usize>(&mut self, word: &[u8; N]) -> bool {
        let found = self.text[self.at..].first_chunk() == Some(word);
        self.at += if found { N } else { 0 };
        found
    }

    #[inline(always)]
    fn skip_plain_bytes(&mut self) {
        static PLAIN: [bool; 256] = plain_bytes(b"\"\\", u8::MAX);
        self.at += self.text[self.at..].iter().take_while(|byte| PLAIN[usize::from(**byte)]).count();
    }

    /// From an opening quote, goes past the closing one, or else stops at the first byte that needs attention.
    #[inline(always)]
    fn plain_string(&mut self) -> bool {
        self.at += 1;
        self.skip_plain_bytes();
        self.skip(b"\"")
    }

    #[inline]
    fn string(&mut self) -> Result<Str> {
        let start = self.at + 1;
        if self.plain_string() { Str::new(&self.text[start..self.at - 1]) } else { self.unescape(start) }
    }

    /// Finishes a string that is plain from `start` to here.
    fn unescape(&mut self, mut start: usize) -> Result<Str> {
        let mut out = TextBuf::new();
        loop {
            quota::charge(1)?;
            out.push(&self.text[start..self.at])?;
            if self.skip(b"\"") {
                return out.finish();
            }
            if !self.skip(b"\\") {
                let unclosed = self.at == self.text.len();
                return Err(self.expected(if unclosed { "a closing `\"`" } else { "an escape such as `\\n`" }));
            }
            if self.skip(b"u") {
                out.push_char(self.escaped_char()?)?;
            } else {
                out.push_byte(match self.byte() {
                    itself @ (b'"' | b'\\' | b'/') => itself,
                    b'b' => 0x08,
                    b'f' => 0x0c,
                    b'n' => b'\n',
                    b'r' => b'\r',
                    b't' => b'\t',
                    _ => return Err(self.expected("one of `\"\\/bfnrtu` after the backslash")),
                })?;
                self.at += 1;
            }
            start = self.at;
            self.skip_plain_bytes();
        }
    }

    /// Reads what follows `\u`: a character, or the two halves of one.
    fn escaped_char(&mut self) -> Result<char> {
        let mut code = self.code_unit()?;
        let after_first = self.at;
        if (0xd800..0xdc00).contains(&code) && self.skip(b"\\u") {
            match self.code_unit()? {
                low @ 0xdc00..0xe000 => code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00),
                _ => self.at = after_first,
            }
        }
        Ok(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn code_unit(&mut self) -> Result<u32> {
        (0..4).try_fold(0, |code, _| {
            let digit = char::from(self.byte()).to_digit(16).ok_or_else(|| self.expected("four hex digits"))?;
            self.at += 1;
            Ok(code << 4 | digit)
        })
    }

    #[inline]
    fn number(&mut self) -> Result<Value> {
        /// So many digits are exact in a float, as is any power of ten below them: dividing then rounds correctly.
        const EXACT_DIGITS: usize = 15;
        let start = self.at;
        let negative = self.skip(b"-");
        let mut mantissa = 0;
        let whole = if self.skip(b"0") { 1 } else { self.digits(&mut mantissa)? };
        let fraction = if self.skip(b".") { self.digits(&mut mantissa)? } else { 0 };
        let has_exponent = self.skip(b"e") || self.skip(b"E");
        if has_exponent {
            let _signed = self.skip(b"+") || self.skip(b"-");
            self.digits(&mut 0)?;
        }
        let exact = whole + fraction <= EXACT_DIGITS;
        match (fraction, has_exponent) {
            (0, false) if exact => Ok(Value::small(if negative { -mantissa } else { mantissa })),
            (0, false) => strings::decimal_int(&self.text[self.at - whole..self.at], negative),
            (_, false) if exact => {
                let magnitude = mantissa as f64 / 10_i64.pow(fraction as u32) as f64;
                Value::float(if negative { -magnitude } else { magnitude })
            }
            _ => match strings::decimal_float(&self.text[start..self.at])? {
                Some(float) => Value::float(float),
                None => {
                    self.at = start;
                    Err(self.expected("a number that a float can hold"))
                }
            },
        }
    }

    /// Reads one digit or more onto the end of `number`, which may wrap, and counts them.
    #[inline(always)]
    fn digits(&mut self, number: &mut i64) -> Result<usize> {
        let start = self.at;
        while let digit @ b'0'..=b'9' = self.byte() {
            *number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.at += 1;
        }
        if self.at == start { Err(self.expected("a digit")) } else { Ok(self.at - start) }
    }

    #[cold]
    #[inline(never)]
    fn expected(&self, what: &str) -> Error {
        let (before, rest) = self.text.split_at(self.at);
        let line = 1 + before.iter().filter(|byte| **byte == b'\n').count();
        let this_line = before.iter().rev().take_while(|byte| **byte != b'\n');
        let column = 1 + this_line.filter(|byte| **byte & 0xc0 != 0x80).count();
        let (found, hint) = (describe(rest), hint(before, rest));
        error!("invalid JSON at line {line}, column {column}: expected {what}, but found {found}{hint}")
    }
}

const END: &str = "the end of the text";

/// Names the word or character that `rest` starts with.
fn describe(rest: &[u8]) -> String {
    const LONGEST_WORD: usize = 24;
    if rest.is_empty() {
        return END.into();
    }
    let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte);
    match strings::decode(rest) {
        ('\n' | '\r', _) => "a line break".into(),
        ('\u{feff}', _) => "a byte order mark".into(),
        (char, _) if char.is_control() || char.is_whitespace() => format!("U+{:04X}", u32::from(char)),
        (_, width) => {
            let length = rest.iter().take(LONGEST_WORD).take_while(in_word).count().max(width);
            format!("`{}`", String::from_utf8_lossy(&rest[..length]))
        }
    }
}

/// What to do about the usual ways of writing something that is nearly JSON.
fn hint(before: &[u8], rest: &[u8]) -> &'static str {
    match (before.trim_ascii_end(), rest) {
        ([.., b','], [b']' | b'}', ..]) => "; JSON allows no comma after the last item",
        (_, [b'\'', ..] | [0xe2, 0x80, 0x98 | 0x9c, ..]) => "; JSON strings go in straight double quotes",
        (_, [b'/', b'/' | b'*', ..] | [b'#', ..]) => "; JSON has no comments",
        (_, [b'`', b'`', b'`', ..]) => "; remove the Markdown fence around the JSON first",
        (_, [0xef, 0xbb, 0xbf, ..]) => "; remove it with delete_prefix(\"\\ufeff\")",
        ([.., b'0'], [b'0'..=b'9', ..]) if before.ends_with(b"0") => "; a JSON number has no leading zeros",
        _ if ["nil", "None", "undefined", "True", "False"].iter().any(|word| rest.starts_with(word.as_bytes())) => {
            "; JSON's words are null, true and false"
        }
        _ => "",
    }
}
