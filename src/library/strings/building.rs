//! Longer and rearranged strings.

use super::slicing::offset_of;
use super::{charge_chars, charge_scan, if_changed, utf8};
use crate::library::{FromValue, Index};
use crate::value::*;
use crate::{fail, quota};

members! { MEMBERS;
    /// The text followed by the given strings. The receiver does not change.
    ///
    ///     "sun".concat("flow", "er") # => "sunflower"
    "concat" fn(text: &Str, strings: &[Value]) -> Str {
        join_around(text, strings, b"")
    }

    /// The given strings followed by the text. The receiver does not change.
    ///
    ///     "er".prepend("sun", "flow") # => "sunflower"
    "prepend" fn(text: &Str, strings: &[Value]) -> Str {
        join_around(b"", strings, text)
    }

    /// The text with `part` before the character at `position`. Position -1 is the very end.
    ///
    ///     "1250".insert(-3, ".") # => "12.50"
    "insert" fn(text: &Str, position: Index, part: &Str) -> Str {
        let (Index(given), size) = (position, text.char_count() as i64);
        let position = if given < 0 { given + size + 1 } else { given };
        if !(0..=size).contains(&position) {
            fail!("insert expects a position from {} to {size}, but found {given}", -size - 1);
        }
        let (before, after) = text.split_at(offset_of(text, position as usize)?);
        join_around(before, std::slice::from_ref(part.as_value()), after)
    }

    /// Gives `other`. To replace a part of the text, use `sub` or `gsub`.
    ///
    ///     "old".replace("new") # => "new"
    "replace" fn(_: (), other: Str) -> Str {
        Ok(other)
    }

    /// Gives the empty string.
    ///
    ///     "text".clear # => ""
    "clear" fn(_: ()) -> Str {
        Ok(Str::EMPTY)
    }

    /// The characters in the opposite order.
    ///
    ///     "café".reverse # => "éfac"
    "reverse" fn(text: &Str) -> Str {
        reverse(text)
    }

    /// As `reverse`, but nil if nothing changes.
    ///
    ///     "level".reverse! # => nil
    "reverse!" fn(text: &Str) -> Option<Str> {
        if_changed(text, reverse(text))
    }

    /// Pads on the right to `width` characters, with spaces or with `pad` over and over.
    ///
    ///     "ab".ljust(5, ".") # => "ab..."
    "ljust" fn(text: &Str, width: Index, pad: Option<&Str>) -> Str {
        justify(text, width, pad, |_| 0)
    }

    /// Pads on the left to `width` characters, with spaces or with `pad` over and over.
    ///
    ///     "42".rjust(5, "0") # => "00042"
    "rjust" fn(text: &Str, width: Index, pad: Option<&Str>) -> Str {
        justify(text, width, pad, |missing| missing)
    }

    /// Pads on both sides to `width` characters. An odd one goes on the right.
    ///
    ///     "ab".center(5, "*") # => "*ab**"
    "center" fn(text: &Str, width: Index, pad: Option<&Str>) -> Str {
        justify(text, width, pad, |missing| missing / 2)
    }
}

fn join_around(before: &[u8], strings: &[Value], after: &[u8]) -> Result<Str> {
    quota::charge_items(strings.len())?;
    let mut length = (before.len() + after.len()) as u64;
    for string in strings {
        length += <&Str>::expect(string, "each text to join")?.len() as u64;
    }
    let mut out = TextBuf::with_capacity(length)?;
    out.push(before)?;
    strings.iter().filter_map(Value::cast::<Str>).try_for_each(|string| out.push(string))?;
    out.push(after)?;
    out.finish()
}

fn reverse(text: &Str) -> Result<Str> {
    let text = utf8::repaired(text)?;
    charge_scan(text.len())?;
    let mut out = TextBuf::with_capacity(text.len() as u64)?;
    out.push(&text)?;
    if !text.is_ascii() {
        charge_chars(text.len())?;
        // Turning each character first leaves it the right way round when the whole is turned.
        out.chunk_by_mut(|_, next| next & 0xc0 == 0x80).for_each(<[u8]>::reverse);
    }
    out.reverse();
    out.finish()
}

/// `on_left` says how many of the missing characters go before the text.
fn justify(text: &Str, width: Index, pad: Option<&Str>, on_left: fn(u64) -> u64) -> Result<Str> {
    let space = Str::short(" ");
    let pad = pad.unwrap_or(&space);
    if pad.is_empty() {
        fail!("expected at least one character to pad with, but found an empty string");
    }
    let missing = width.0.saturating_sub(text.char_count() as i64).max(0) as u64;
    if missing == 0 {
        return Ok(text.clone());
    }
    let write_padding = |out: &mut TextBuf, chars: u64| {
        let period = pad.char_count() as u64;
        out.push_repeated(pad, chars / period)?;
        out.push(&pad[..offset_of(pad, (chars % period) as usize)?])
    };
    quota::charge(1)?;
    let mut out = TextBuf::with_capacity(missing + text.len() as u64)?;
    write_padding(&mut out, on_left(missing))?;
    out.push(text)?;
    write_padding(&mut out, missing - on_left(missing))?;
    out.finish()
}
