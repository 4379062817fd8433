//! Writes values as JSON.

use super::{DEEPEST_NESTING, plain_bytes, too_deep};
use crate::library::render::{self, FloatLayout, Notation};
use crate::library::strings::{charge_scan, decode};
use crate::library::{Described, numbers, record};
use crate::value::*;
use crate::{error, quota};

pub fn stringify(value: &Value) -> Result<Str> {
    let mut out = TextBuf::new();
    render::write_nested(&mut out, &Json, value)?;
    out.finish()
}

struct Json;

impl Notation for Json {
    const SEPARATOR: &str = ",";

    #[inline]
    fn write_key(&self, out: &mut TextBuf, key: &Str) -> Result<()> {
        write_string(out, key)?;
        out.push_byte(b':')
    }

    #[inline]
    fn write_item(&self, out: &mut TextBuf, item: &Value, depth: usize) -> Result<Option<Value>> {
        const AS_IN_JAVASCRIPT: FloatLayout = FloatLayout { plain: 1e-6..1e21, pads_exponent: false };
        match item.view() {
            View::Nil => out.push("null"),
            View::Bool(truth) => out.push(if truth { "true" } else { "false" }),
            View::Int(int) => out.push_int(int),
            View::BigInt(int) => numbers::write_big(out, int, 10),
            View::Float(float) if float.is_finite() => AS_IN_JAVASCRIPT.write(out, float),
            View::String(text) => write_string(out, text),
            View::Symbol(name) => write_string(out, name),
            View::EnumMember(member) => write_string(out, member.symbol()),
            _ if depth >= DEEPEST_NESTING => Err(too_deep()),
            View::Array(_) | View::Hash(_) => return Ok(Some(item.clone())),
            _ => return record::fields(item)?.map(|fields| Some(fields.into())).ok_or_else(|| has_no_json(item)),
        }?;
        Ok(None)
    }
}

fn write_string(out: &mut TextBuf, text: &[u8]) -> Result<()> {
    static PLAIN: [bool; 256] = plain_bytes(b"\"\\<>&", 0x7f);
    charge_scan(text.len())?;
    out.push_byte(b'"')?;
    let (mut copied, mut at) = (0, 0);
    while let Some(&byte) = text.get(at) {
        if PLAIN[usize::from(byte)] {
            at += 1;
            continue;
        }
        let (char, width) = decode(&text[at..]);
        if width == 1 || matches!(char, '\u{2028}' | '\u{2029}') {
            out.push(&text[copied..at])?;
            write_escape(out, char)?;
            copied = at + width;
        }
        at += width;
    }
    out.push(&text[copied..])?;
    out.push_byte(b'"')
}

fn write_escape(out: &mut TextBuf, char: char) -> Result<()> {
    quota::charge(1)?;
    let letter = match char {
        '"' | '\\' => char as u8,
        '\u{8}' => b'b',
        '\u{c}' => b'f',
        '\n' => b'n',
        '\r' => b'r',
        '\t' => b't',
        _ => return out.push("\\u").and_then(|()| render::write_hex(out, char.into(), 4)),
    };
    out.push([b'\\', letter])
}

#[cold]
fn has_no_json(value: &Value) -> Error {
    let advice = match value.kind() {
        Kind::Float => return error!("JSON.stringify cannot write NaN or an infinity: JSON has only finite numbers"),
        Kind::Time => "`.iso8601`",
        Kind::Duration => "`.to_i` or `.iso8601`",
        Kind::Money => "`.to_s` or `.cents`",
        Kind::Range => "`.to_a` or `.to_s`",
        Kind::Regex => "`.source`",
        _ => "a hash of the fields that you need",
    };
    error!("JSON.stringify expects plain data, but found {}; write {advice} in its place", Described(value))
}
