//! Values as text: the text form of interpolation and `puts`, and the `inspect` form of `p`.

mod float;
mod nested;
pub mod output;

pub use float::{Decimal, FloatLayout, write_exponent, write_float};
pub use nested::{Notation, write_nested};

use super::strings::{charge_scan, decode};
use super::{NoBlock, defer, domain, numbers, record, regex, task};
use crate::quota;
use crate::value::*;

members! { TO_S;
    /// The text form, as interpolation and `puts` show it.
    ///
    ///     [1, "a", :b].to_s # => "[1, a, b]"
    "to_s" | "string" fn(value: &Value, _block: NoBlock) -> Str {
        text(value)
    }
}

members! { INSPECT;
    /// The value as it would be written in a script, which is what `p` shows.
    ///
    ///     [1, :b, nil].inspect # => "[1, :b, nil]"
    "inspect" fn(value: &Value, _block: NoBlock) -> Str {
        inspect(value)
    }
}

pub fn text(value: &Value) -> Result<Str> {
    match value.as_key() {
        Some(text) => Ok(text),
        None if value.is_small_int() => Str::new(itoa::Buffer::new().format(value.small_int())),
        None => written(value, write_text),
    }
}

pub fn inspect(value: &Value) -> Result<Str> {
    written(value, write_inspect)
}

fn written(value: &Value, write: fn(&mut TextBuf, &Value) -> Result<()>) -> Result<Str> {
    let mut out = TextBuf::new();
    write(&mut out, value)?;
    out.finish()
}

/// Writes the text form. A class's own `to_s` is the caller's to run: see `with_own_texts`.
#[inline]
pub fn write_text(out: &mut TextBuf, value: &Value) -> Result<()> {
    match value.cast::<Str>() {
        Some(text) => out.push(text),
        None if value.is_small_int() => out.push_int(value.small_int()),
        None => write_other_text(out, value),
    }
}

fn write_other_text(out: &mut TextBuf, value: &Value) -> Result<()> {
    match value.view() {
        View::Error(failure) => out.push(&failure.message),
        View::Match(found) => {
            let (start, end) = found.groups[0].unwrap_or_default();
            out.push(&found.subject[start as usize..end as usize])
        }
        _ => write_nested(out, &Style::Text, value),
    }
}

pub fn write_inspect(out: &mut TextBuf, value: &Value) -> Result<()> {
    write_nested(out, &Style::Inspect, value)
}

/// Writes what a REPL shows: the `inspect` form, except that a whole float keeps its `.0`.
pub fn write_display(out: &mut TextBuf, value: &Value) -> Result<()> {
    write_nested(out, &Style::Display, value)
}

/// Gives `finish` the operands, with each instance that has a `to_s` of its own replaced by what that returns.
///
/// Only such an instance makes this a task, so return what it returns.
#[inline]
pub fn with_own_texts(operands: &[Value], finish: impl FnOnce(&[Value]) -> Result<Value> + 'static) -> Result<Value> {
    quota::charge_items(operands.len())?;
    if operands.iter().filter_map(Value::cast).any(|instance| task::text_method(instance).is_some()) {
        defer_to_own_texts(Array::from_slice(operands)?, Box::new(finish))
    } else {
        finish(operands)
    }
}

type Finish = Box<dyn FnOnce(&[Value]) -> Result<Value>>;

fn defer_to_own_texts(mut operands: Array, finish: Finish) -> Result<Value> {
    defer(async move {
        for operand in operands.as_mut_slice()? {
            *operand = task::own_text(operand.take()).await;
        }
        finish(&operands)
    })
}

#[derive(PartialEq)]
enum Style {
    Text,
    Inspect,
    Display,
}

impl Notation for Style {
    const SEPARATOR: &str = ", ";

    fn write_key(&self, out: &mut TextBuf, key: &Str) -> Result<()> {
        self.write_name(out, key)?;
        out.push(": ")
    }

    fn write_item(&self, out: &mut TextBuf, item: &Value, _depth: usize) -> Result<Option<Value>> {
        let plain = *self == Self::Text;
        match item.view() {
            View::Array(_) | View::Hash(_) => return Ok(Some(item.clone())),
            View::Error(_) | View::Match(_) | View::Namespace(_) if plain => out.push("<object>"),
            View::Error(_) | View::Match(_) | View::Namespace(_) => return Ok(record::fields(item)?.map(Value::from)),
            View::Nil => out.push(if plain { "" } else { "nil" }),
            View::Bool(truth) => out.push(if truth { "true" } else { "false" }),
            View::Int(int) => out.push_int(int),
            View::BigInt(int) => numbers::write_big(out, int, 10),
            View::Float(float) if *self == Self::Display => float::write_with_point(out, float),
            View::Float(float) => write_float(out, float),
            View::String(text) if plain => out.push(text),
            View::String(text) => write_quoted(out, text),
            View::Symbol(name) => out.push(if plain { "" } else { ":" }).and_then(|()| self.write_name(out, name)),
            View::Range(range) => write_range(out, range),
            View::Regex(pattern) => regex::write_source(out, pattern),
            View::Money(_) | View::Duration(_) | View::Time(_) => domain::write_text(out, item),
            View::Instance(instance) => write_all(out, [b"<", &instance.class().name, b" instance>"]),
            View::Class(class) => write_all(out, [b"<Class ", &class.name, b">"]),
            View::Enum(owner) => write_all(out, [b"<Enum ", &owner.name, b">"]),
            View::EnumMember(member) => write_all(out, [&member.owner.name, b"::", member.name()]),
            View::Type(ty) => write_type(out, ty),
            View::Function(_) => out.push("<builtin>"),
        }?;
        Ok(None)
    }
}

impl Style {
    fn write_name(&self, out: &mut TextBuf, name: &[u8]) -> Result<()> {
        if *self == Self::Text || is_bare(name)? { out.push(name) } else { write_quoted(out, name) }
    }
}

/// Whether a symbol or a key of this name needs no quotes.
pub fn is_bare(name: &[u8]) -> Result<bool> {
    if name.is_ascii() {
        charge_scan(name.len())?;
    } else {
        quota::charge_items(name.len())?;
    }
    let mut at = 0;
    while at < name.len() {
        let (char, width) = decode(&name[at..]);
        if !(char == '_' || char.is_alphabetic() || (at > 0 && char.is_numeric())) {
            return Ok(false);
        }
        at += width;
    }
    Ok(!name.is_empty())
}

fn write_all(out: &mut TextBuf, parts: [&[u8]; 3]) -> Result<()> {
    parts.into_iter().try_for_each(|part| out.push(part))
}

fn write_quoted(out: &mut TextBuf, text: &[u8]) -> Result<()> {
    charge_scan(text.len())?;
    out.reserve(text.len() as u64 + 2)?;
    out.push_byte(b'"')?;
    let mut copied = 0;
    for (at, &byte) in text.iter().enumerate() {
        let escaped = match byte {
            b'\\' | b'"' => byte,
            b'\n' => b'n',
            b'\t' => b't',
            b'#' if text.get(at + 1) == Some(&b'{') => byte,
            _ => continue,
        };
        quota::charge(1)?;
        out.push(&text[copied..at])?;
        out.push([b'\\', escaped])?;
        copied = at + 1;
    }
    out.push(&text[copied..])?;
    out.push_byte(b'"')
}

fn write_range(out: &mut TextBuf, range: &Range) -> Result<()> {
    range.start.map_or(Ok(()), |start| out.push_int(start))?;
    out.push(if range.exclusive { "..." } else { ".." })?;
    range.end.map_or(Ok(()), |end| out.push_int(end))
}

fn write_type(out: &mut TextBuf, ty: &Type) -> Result<()> {
    let start = out.len();
    write!(out, "<Shape {ty}>")?;
    Ok(quota::charge_items(out.len() - start)?)
}

/// Writes the last `digits` hex digits of `number`, in lower case.
pub fn write_hex(out: &mut TextBuf, number: u64, digits: u32) -> Result<()> {
    (0..digits).rev().try_for_each(|place| out.push_byte(b"0123456789abcdef"[(number >> (4 * place) & 0xf) as usize]))
}
