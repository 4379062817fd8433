//! Taking a string apart into characters, bytes, lines or fields.

use super::{charge_scan, decode, find, is_space};
use crate::library::{Block, Described, OrNil};
use crate::value::*;
use crate::{fail, quota};

members! { MEMBERS;
    /// The characters, each as a string.
    ///
    ///     "né".chars # => ["n", "é"]
    "chars" fn(text: &Str) -> Array {
        Unit::Char.all(text)
    }

    /// The bytes, each from 0 to 255.
    ///
    ///     "né".bytes # => [110, 195, 169]
    "bytes" fn(text: &Str) -> Array {
        Unit::Byte.all(text)
    }

    /// The code point of each character.
    ///
    ///     "né".codepoints # => [110, 233]
    "codepoints" fn(text: &Str) -> Array {
        Unit::CodePoint.all(text)
    }

    /// The lines, each with its line break.
    ///
    ///     "a\nb".lines # => ["a\n", "b"]
    "lines" fn(text: &Str) -> Array {
        Unit::Line.all(text)
    }

    /// Runs the block with each character, and gives the text.
    ///
    ///     "né".each_char { |char| puts char } # => "né"
    "each_char" async fn(text: Str, block: Block) -> Str {
        Unit::Char.each(text, block).await
    }

    /// Runs the block with each byte, and gives the text.
    ///
    ///     "né".each_byte { |byte| puts byte } # => "né"
    "each_byte" async fn(text: Str, block: Block) -> Str {
        Unit::Byte.each(text, block).await
    }

    /// Runs the block with each character's code point, and gives the text.
    ///
    ///     "né".each_codepoint { |code| puts code } # => "né"
    "each_codepoint" async fn(text: Str, block: Block) -> Str {
        Unit::CodePoint.each(text, block).await
    }

    /// Runs the block with each line, line break included, and gives the text.
    ///
    ///     "a\nb".each_line { |line| puts line.chomp } # => "a\nb"
    "each_line" async fn(text: Str, block: Block) -> Str {
        Unit::Line.each(text, block).await
    }

    /// The fields between separators. With no separator, nil or `" "`, they are the words; with `""`, the characters.
    /// Empty fields at the end are dropped, unless `limit` is negative. A positive `limit` is the most fields.
    ///
    ///     " red  green ".split # => ["red", "green"]
    ///     "a,,b,,".split(",") # => ["a", "", "b"]
    ///     "a,,b,,".split(",", -1) # => ["a", "", "b", "", ""]
    ///     "key=a=b".split("=", 2) # => ["key", "a=b"]
    "split" fn(text: &Str, separator: Option<Separator>, limit: Option<i64>) -> Array {
        let separator = match separator.map(|separator| separator.0) {
            Some(pattern) if pattern.kind() == Kind::Regex => fail!(
                "split expects a string to split at, but found {}; `scan` finds the parts that a regex matches",
                Described(pattern)
            ),
            separator => separator.and_then(Value::cast::<Str>).filter(|separator| separator.as_bytes() != b" "),
        };
        split(text, separator, limit.unwrap_or(0))
    }
}

/// A string or nil. A regex gets this far too, to be refused with advice.
struct Separator<'a>(&'a Value);

from_value!(Separator<'a>: <OrNil<Str> as crate::library::FromValue>::KINDS, |value| {
    matches!(value.kind(), Kind::String | Kind::Nil | Kind::Regex).then_some(Separator(value))
});

#[derive(Clone, Copy)]
enum Unit {
    Char,
    Byte,
    CodePoint,
    Line,
}

impl Unit {
    /// Reads the unit at the offset `at`, and moves that past it.
    #[inline]
    fn next(self, text: &Str, at: &mut usize) -> Result<Value> {
        let rest = &text[*at..];
        let (char, char_width) = decode(rest);
        let (unit, width) = match self {
            Self::Char => (Str::from_char(char).into(), char_width),
            Self::Byte => (usize::from(rest[0]).into(), 1),
            Self::CodePoint => ((char as usize).into(), char_width),
            Self::Line => {
                quota::charge(1)?;
                let width = find(rest, b"\n")?.map_or(rest.len(), |end| end + 1);
                (text.slice(*at..*at + width)?.into(), width)
            }
        };
        *at += width;
        Ok(unit)
    }

    fn all(self, text: &Str) -> Result<Array> {
        let count = match self {
            Self::Char | Self::CodePoint => text.char_count(),
            Self::Byte => text.len(),
            Self::Line => 0,
        };
        quota::charge_items(count)?;
        let (mut units, mut at) = (Array::with_capacity(count)?, 0);
        while at < text.len() {
            units.push(self.next(text, &mut at)?)?;
        }
        Ok(units)
    }

    async fn each(self, text: Str, block: Block) -> Result<Str> {
        let mut at = 0;
        while at < text.len() {
            block.call(self.next(&text, &mut at)?).await;
        }
        Ok(text)
    }
}

fn split(text: &Str, separator: Option<&Str>, limit: i64) -> Result<Array> {
    let mut fields = Array::new()?;
    if text.is_empty() {
        return Ok(fields);
    }
    let mut start = if separator.is_none() && limit != 1 { run_length(text, true)? } else { 0 };
    while fields.len() as i64 + 1 != limit {
        let Some((length, gap)) = next_field(&text[start..], separator)? else { break };
        quota::charge(1)?;
        fields.push(text.slice(start..start + length)?)?;
        start += length + gap;
    }
    fields.push(text.slice(start..text.len())?)?;
    while limit == 0 && fields.last().and_then(Value::cast::<Str>).is_some_and(|last| last.is_empty()) {
        fields.pop()?;
    }
    Ok(fields)
}

/// The lengths of the first field and of the separator after it, unless that field is the last.
#[inline(always)]
fn next_field(rest: &[u8], separator: Option<&Str>) -> Result<Option<(usize, usize)>> {
    Ok(match separator {
        None => {
            let word = run_length(rest, false)?;
            (word < rest.len()).then_some((word, run_length(&rest[word..], true)?))
        }
        Some(separator) if separator.is_empty() => (!rest.is_empty()).then(|| (char_width(rest), 0)),
        Some(separator) => find(rest, separator)?.map(|length| (length, separator.len())),
    })
}

/// How many bytes at the start are spaces, or how many are not.
#[inline(always)]
fn run_length(bytes: &[u8], of_spaces: bool) -> Result<usize> {
    let mut length = if of_spaces { 0 } else { printable_start(bytes) };
    while length < bytes.len() && is_space(bytes[length]) == of_spaces {
        length += 1;
    }
    if length >= 16 {
        charge_scan(length)?;
    }
    Ok(length)
}

/// How many of the first eight bytes come before one that could be a space. Most words end there.
#[inline(always)]
fn printable_start(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let Some(word) = bytes.first_chunk().map(|word| u64::from_le_bytes(*word)) else { return 0 };
    let below_printable = word.wrapping_sub(ONES * u64::from(b'!')) & !word & (ONES * 0x80);
    below_printable.trailing_zeros() as usize / 8
}
