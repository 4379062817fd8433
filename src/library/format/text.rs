//! The verbs `s`, `v`, `t`, `q`, `c` and `U`, and `x` of a string.

use super::directive::Directive;
use crate::library::render::{self, write_hex};
use crate::library::strings::{self, decode};
use crate::library::{FromValue, Index};
use crate::quota;
use crate::value::*;

pub fn write(out: &mut TextBuf, directive: &Directive, value: &Value) -> Result<()> {
    let start = out.len();
    match directive.precision {
        Some(most) if directive.verb != b't' => out.push(first_chars(&render::text(value)?, most)?),
        _ => render::write_text(out, value),
    }?;
    directive.pad(out, start, Some(start))
}

fn first_chars(text: &[u8], most: u64) -> Result<&[u8]> {
    Ok(&text[..strings::advance(text, most)?.1])
}

pub fn write_quoted(out: &mut TextBuf, directive: &Directive, value: &Value) -> Result<()> {
    let (start, text) = (out.len(), render::text(value)?);
    let mut rest = first_chars(&text, directive.precision.unwrap_or(u64::MAX))?;
    quota::charge_items(rest.len() / 2)?;
    out.push_byte(b'"')?;
    while let [first, ..] = *rest {
        let (char, width) = decode(rest);
        match first {
            b'"' | b'\\' => out.push([b'\\', first]),
            0x07..=0x0d => out.push([b'\\', b"abtnvfr"[usize::from(first - 0x07)]]),
            b' '..=b'~' => out.push_byte(first),
            _ if width == 1 => write_escape(out, "\\x", first.into(), 2),
            _ if !directive.plus && is_printable(char)? => out.push_char(char),
            _ if width == 4 => write_escape(out, "\\U", char.into(), 8),
            _ => write_escape(out, "\\u", char.into(), 4),
        }?;
        rest = &rest[width..];
    }
    out.push_byte(b'"')?;
    directive.pad(out, start, Some(start))
}

fn write_escape(out: &mut TextBuf, prefix: &str, code: u64, digits: u32) -> Result<()> {
    out.push(prefix)?;
    write_hex(out, code, digits)
}

/// Whether a character beyond ASCII is a letter, mark, number, punctuation or symbol.
fn is_printable(char: char) -> Result<bool> {
    quota::charge(16)?;
    // The standard library shows its table only through escaping, which spares marks unless they come first.
    Ok(String::from_iter([' ', char]).escape_debug().nth(1) == Some(char))
}

pub fn write_code_point(out: &mut TextBuf, directive: &Directive, value: &Value) -> Result<()> {
    let Some(Index(code)) = Index::from_value(value) else {
        return Err(directive.misfit("a code point, such as \"A\".ord,", value));
    };
    let start = out.len();
    if directive.verb == b'c' {
        out.push_char(code.try_into().ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER))?;
        return directive.pad(out, start, Some(start));
    }
    let digits = (code as u64 | 1).ilog2() / 4 + 1;
    out.push("U+")?;
    out.push_repeated(b"0", directive.precision.unwrap_or(0).max(4).saturating_sub(digits.into()))?;
    write_hex(out, code as u64, digits)?;
    out[start..].make_ascii_uppercase();
    directive.pad(out, start, None)
}

pub fn write_bytes(out: &mut TextBuf, directive: &Directive, bytes: &[u8]) -> Result<()> {
    let start = out.len();
    let bytes = &bytes[..directive.precision.unwrap_or(u64::MAX).min(bytes.len() as u64) as usize];
    quota::charge_items(bytes.len() / 2)?;
    let (first, later) = match (directive.alternate, directive.space) {
        (true, true) => ("0x", " 0x"),
        (true, false) => ("0x", ""),
        (false, true) => ("", " "),
        (false, false) => ("", ""),
    };
    for (at, byte) in bytes.iter().enumerate() {
        write_escape(out, if at == 0 { first } else { later }, (*byte).into(), 2)?;
    }
    directive.pad(out, start, Some(start))
}
