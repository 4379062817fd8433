//! Sizes, and parts by position.

use super::{decode, find, repaired};
use crate::library::{Described, FromValue, Index, index};
use crate::value::*;
use crate::{fail, quota};

members! { MEMBERS;
    /// The number of characters.
    ///
    ///     "héllo".size # => 5
    "size" | "length" fn(text: &Str) -> usize {
        Ok(text.char_count())
    }

    /// The number of bytes.
    ///
    ///     "héllo".bytesize # => 6
    "bytesize" fn(text: &Str) -> usize {
        Ok(text.len())
    }

    /// Whether it has no characters.
    ///
    ///     " ".empty? # => false
    "empty?" fn(text: &Str) -> bool {
        Ok(text.is_empty())
    }

    /// The character at a position, `length` characters from there, or those in a range, as `text[…]` gives. A
    /// negative position counts from the end, and one outside the text gives nil. Given a string, it gives that string
    /// if the text has it.
    ///
    ///     "planet".slice(-1) # => "t"
    ///     "planet".slice(1, 3) # => "lan"
    ///     "planet".slice(2..) # => "anet"
    ///     "planet".slice("moon") # => nil
    "slice" fn(text: &Str, position: &Value, length: Option<&Value>) -> Option<Str> {
        match position.cast::<Str>() {
            Some(part) if length.is_none() => Ok(find(text, part)?.map(|_| part.clone())),
            _ => chars_at(text, position, length),
        }
    }

    /// As `slice`, but counting bytes. It may cut a character in two.
    ///
    ///     "héllo".byteslice(1, 2) # => "é"
    "byteslice" fn(text: &Str, position: &Value, length: Option<&Value>) -> Option<Str> {
        select(text.len(), position, length)?.map(|bytes| text.slice(bytes)).transpose()
    }

    /// The byte at a position, from 0 to 255, or nil outside the text.
    ///
    ///     "abc".getbyte(-1) # => 99
    "getbyte" fn(text: &Str, position: Index) -> Option<usize> {
        Ok(index::position(position.0, text.len()).map(|at| usize::from(text[at])))
    }

    /// The code point of the first character.
    ///
    ///     "é".ord # => 233
    "ord" fn(text: &Str) -> usize {
        if text.is_empty() {
            fail!("ord expects a string with a character in it, but found an empty one");
        }
        Ok(decode(text).0 as usize)
    }

    /// The first character, if there is one.
    ///
    ///     "planet".chr # => "p"
    "chr" fn(text: &Str) -> Str {
        Ok(if text.is_empty() { Str::EMPTY } else { Str::from_char(decode(text).0) })
    }
}

/// `text[position]`, `text[position, length]` or `text[range]`.
#[inline]
pub fn index(text: &Str, args: &[Value]) -> Result<Value> {
    let part = match args {
        [position] if position.is_small_int() => char_at(text, position.small_int()),
        [position] => chars_at(text, position, None),
        [position, length] => chars_at(text, position, Some(length)),
        _ => fail!("a string takes one index, or a start and a length, but was given {} values", args.len()),
    }?;
    Ok(part.map_or(Value::NIL, Value::from))
}

#[inline]
fn char_at(text: &Str, position: i64) -> Result<Option<Str>> {
    let Some(position) = index::position(position, text.char_count()) else { return Ok(None) };
    Ok(Some(Str::from_char(decode(&text[offset_of(text, position)?..]).0)))
}

fn chars_at(text: &Str, position: &Value, length: Option<&Value>) -> Result<Option<Str>> {
    let Some(chars) = select(text.char_count(), position, length)? else { return Ok(None) };
    repaired(&text.slice(offset_of(text, chars.start)?..offset_of(text, chars.end)?)?).map(Some)
}

/// Where a character starts. Beyond ASCII, finding it takes a short walk.
#[inline]
pub(super) fn offset_of(text: &Str, position: usize) -> Result<usize> {
    if text.char_count() != text.len() {
        quota::charge(4)?;
    }
    Ok(text.byte_offset(position))
}

/// Which of `size` units a position, a position and a length, or a range picks.
fn select(size: usize, position: &Value, length: Option<&Value>) -> Result<Option<std::ops::Range<usize>>> {
    if let (Some(range), None) = (position.get::<Range>(), length) {
        return Ok(index::span(range, size));
    }
    let Some(Index(position)) = Index::from_value(position) else {
        let advice = match position.kind() {
            Kind::String | Kind::Symbol => "; to search, use `include?` or `index`, and to read JSON, `JSON.parse`",
            Kind::Regex => "; to search, use `match`",
            _ => "",
        };
        let expected = if length.is_some() { "an int" } else { "an int or a range" };
        fail!("expected {expected} for a position in a string, but found {}{advice}", Described(position));
    };
    Ok(match length {
        None => index::position(position, size).map(|start| start..start + 1),
        Some(length) => index::counted_span(position, Index::expect(length, "the length of a slice")?.0, size),
    })
}
