//! Looking for one string in another.

use memchr::memmem;

use super::slicing::offset_of;
use super::{charge_scan, repaired, utf8};
use crate::library::{FromValue, Index, NoBlock, OrNil, index};
use crate::value::*;
use crate::{fail, quota};

members! { MEMBERS;
    /// Whether `part` is somewhere in the text.
    ///
    ///     "sunflower".include?("flow") # => true
    "include?" fn(text: &Str, part: &Str) -> bool {
        Ok(find(text, part)?.is_some())
    }

    /// Whether the text starts with any of the strings.
    ///
    ///     "sunflower".start_with?("moon", "sun") # => true
    "start_with?" fn(text: &Str, prefix: &Str, others: &[Value]) -> bool {
        has_any(text, prefix, others, <[u8]>::starts_with)
    }

    /// Whether the text ends with any of the strings.
    ///
    ///     "report.pdf".end_with?(".pdf", ".doc") # => true
    "end_with?" fn(text: &Str, suffix: &Str, others: &[Value]) -> bool {
        has_any(text, suffix, others, <[u8]>::ends_with)
    }

    /// The first position of `part` at or after `from`, or nil. A negative `from` counts from the end.
    ///
    ///     "banana".index("an") # => 1
    ///     "banana".index("an", 2) # => 3
    "index" fn(text: &Str, part: &Str, from: Option<Index>) -> Option<usize> {
        let Some(from) = start_at(from.map_or(0, |from| from.0), text.char_count()) else { return Ok(None) };
        let (text, part) = comparable(text, part)?;
        let start = offset_of(&text, from)?;
        find(&text[start..], &part)?.map(|offset| position_of(&text, start + offset)).transpose()
    }

    /// The last position of `part` at or before `from`, or nil. A negative `from` counts from the end.
    ///
    ///     "banana".rindex("an") # => 3
    "rindex" fn(text: &Str, part: &Str, from: Option<Index>) -> Option<usize> {
        let size = text.char_count();
        let from = from.map_or(i64::MAX, |from| from.0).min(size as i64);
        let Some(from) = start_at(from, size) else { return Ok(None) };
        let (text, part) = comparable(text, part)?;
        let end = (offset_of(&text, from)? + part.len()).min(text.len());
        find_last(&text[..end], &part)?.map(|offset| position_of(&text, offset)).transpose()
    }

    /// The text before the first `separator`, the separator, and the text after it.
    ///
    ///     "a=b=c".partition("=") # => ["a", "=", "b=c"]
    ///     "abc".partition("=") # => ["abc", "", ""]
    "partition" fn(text: &Str, separator: &Str) -> Array {
        cut(text, find(text, separator)?.map_or(text.len()..text.len(), |at| at..at + separator.len()))
    }

    /// The text before the last `separator`, the separator, and the text after it.
    ///
    ///     "a=b=c".rpartition("=") # => ["a=b", "=", "c"]
    ///     "abc".rpartition("=") # => ["", "", "abc"]
    "rpartition" fn(text: &Str, separator: &Str) -> Array {
        cut(text, find_last(text, separator)?.map_or(0..0, |at| at..at + separator.len()))
    }

    /// The text, or the bound that it sorts beyond. A nil bound is no bound.
    ///
    ///     "zebra".clamp("a", "m") # => "m"
    "clamp" fn(text: &Str, low: OrNil<&Str>, high: OrNil<&Str>, _block: NoBlock) -> Str {
        let before = |left: &[u8], right: &[u8]| charge_scan(left.len().min(right.len())).map(|()| left < right);
        Ok(match (low.0, high.0) {
            (Some(low), Some(high)) if before(high, low)? => {
                fail!("clamp expects the lower bound first, but \"{low}\" sorts after \"{high}\"")
            }
            (Some(low), _) if before(text, low)? => low.clone(),
            (_, Some(high)) if before(high, text)? => high.clone(),
            _ => text.clone(),
        })
    }
}

/// `memmem` prepares for a text of this length or more, which is wasted if the match is near.
const WORTH_PREPARING: usize = 64;

/// The offset of the first `part`. It takes linear time, and pays for as much as it looked at.
#[inline]
pub fn find(text: &[u8], part: &[u8]) -> Result<Option<usize>> {
    let found = match part {
        [byte] => memchr::memchr(*byte, text),
        _ if part.len() > text.len() => return Ok(None),
        _ if text.len() < WORTH_PREPARING => memmem::find(text, part),
        _ => memmem::find(&text[..WORTH_PREPARING - 1], part).or_else(|| memmem::find(text, part)),
    };
    charge_search(found.unwrap_or(text.len()), part)?;
    Ok(found)
}

fn find_last(text: &[u8], part: &[u8]) -> Result<Option<usize>> {
    if part.len() > text.len() {
        return Ok(None);
    }
    let found = memmem::rfind(text, part);
    charge_search(text.len() - found.unwrap_or(0), part)?;
    Ok(found)
}

#[inline]
fn charge_search(passed: usize, part: &[u8]) -> Result<()> {
    charge_scan(passed)?;
    Ok(quota::charge_items(part.len() / 4)?)
}

/// Where a search from `position` starts, which may be just past the last character.
fn start_at(position: i64, size: usize) -> Option<usize> {
    index::counted_span(position, 0, size).map(|span| span.start)
}

/// The two in a form whose bytes match just where their characters do, an invalid byte being U+FFFD.
fn comparable(text: &Str, part: &Str) -> Result<(Str, Str)> {
    charge_scan(part.len())?;
    if utf8::chars(part).any(|(char, _)| char == char::REPLACEMENT_CHARACTER) {
        Ok((repaired(text)?, repaired(part)?))
    } else {
        Ok((text.clone(), part.clone()))
    }
}

pub fn position_of(text: &Str, offset: usize) -> Result<usize> {
    if text.char_count() != text.len() {
        quota::charge(4)?;
    }
    Ok(text.char_position(offset))
}

fn has_any(text: &[u8], first: &Str, others: &[Value], has: fn(&[u8], &[u8]) -> bool) -> Result<bool> {
    for affix in std::iter::once(first.as_value()).chain(others) {
        let affix = <&Str>::expect(affix, "each text to look for")?;
        quota::charge(1)?;
        charge_scan(affix.len().min(text.len()))?;
        if has(text, affix) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn cut(text: &Str, middle: std::ops::Range<usize>) -> Result<Array> {
    quota::charge_items(3)?;
    let (before, after) = (text.slice(0..middle.start)?, text.slice(middle.end..text.len())?);
    Array::of([before.into(), text.slice(middle)?.into(), after.into()])
}
