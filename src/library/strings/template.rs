//! `{{ key }}` placeholders.

use super::{charge_scan, find};
use crate::library::{Described, Keyword, render};
use crate::value::*;
use crate::{fail, quota};

members! { MEMBERS;
    /// Fills each `{{ key }}` from a hash; dots reach into nested hashes. A key that is missing is left as it is, or
    /// with `strict: true` is an error. What is filled in is never read as a placeholder.
    ///
    ///     "Hi {{ user.name }}!".template({ user: { name: "Zoë" } }) # => "Hi Zoë!"
    ///     "Hi {{ name }}!".template({}) # => "Hi {{ name }}!"
    "template" fn(text: &Str, values: &Hash, strict: Keyword<bool>) -> Str {
        let mut out = TextBuf::with_capacity(text.len() as u64)?;
        let mut rest = text.as_bytes();
        while let Some(start) = find(rest, b"{{")? {
            quota::charge(2)?;
            out.push(&rest[..start])?;
            rest = &rest[start..];
            let (key, length) = placeholder(rest)?.unwrap_or((b"", 1));
            match look_up(values, key)? {
                Some(value) => write_value(&mut out, key, value)?,
                None if strict.0 == Some(true) && !key.is_empty() => {
                    fail!("template has no value for {{{{{}}}}}", Str::new(key)?)
                }
                None => out.push(&rest[..length])?,
            }
            rest = &rest[length..];
        }
        out.push(rest)?;
        out.finish()
    }
}

/// The key and the whole length of the placeholder, if that is what the `{{` at the start of `text` opens.
fn placeholder(text: &[u8]) -> Result<Option<(&[u8], usize)>> {
    let inside = text[2..].trim_ascii_start();
    let in_key = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-');
    let (key, after) = inside.split_at(inside.iter().take_while(in_key).count());
    let after = after.trim_ascii_start();
    let length = text.len() - after.len();
    charge_scan(length)?;
    let is_key = matches!(key, [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..]);
    Ok((is_key && after.starts_with(b"}}")).then_some((key, length + 2)))
}

fn look_up<'a>(values: &'a Hash, key: &[u8]) -> Result<Option<&'a Value>> {
    let mut found = values.as_value();
    for name in key.split(|byte| *byte == b'.') {
        quota::charge(1)?;
        let hash = found.cast::<Hash>().filter(|_| !name.is_empty());
        let Some(inner) = hash.zip(Some(Str::new(name)?)).and_then(|(hash, name)| hash.get(&name)) else {
            return Ok(None);
        };
        found = inner;
    }
    Ok(Some(found))
}

fn write_value(out: &mut TextBuf, key: &[u8], value: &Value) -> Result<()> {
    use Kind::*;
    match (value.get::<crate::value::EnumMember>(), value.kind()) {
        (Some(member), _) => out.push(member.symbol()),
        (_, Nil | Bool | Int | Float | String | Symbol | Money | Duration | Time | Regex) => {
            render::write_text(out, value)
        }
        _ => fail!(
            "template expects a single value for {{{{{}}}}}, but found {}; turn it into a string first",
            Str::new(key)?,
            Described(value)
        ),
    }
}
