//! Characters among bytes that may not be valid UTF-8. Each invalid byte is a character of its own.

use super::{charge_chars, charge_scan};
use crate::value::*;

/// The first character of `bytes`, which is not empty, and its width. An invalid byte reads as U+FFFD.
#[inline]
pub fn decode(bytes: &[u8]) -> (char, usize) {
    if bytes[0].is_ascii() { (bytes[0].into(), 1) } else { decode_beyond_ascii(bytes) }
}

fn decode_beyond_ascii(bytes: &[u8]) -> (char, usize) {
    let width = char_width(bytes);
    let lead = u32::from(bytes[0] & 0x7f >> width);
    let code = bytes[1..width].iter().fold(lead, |code, byte| code << 6 | u32::from(byte & 0x3f));
    (char::from_u32(code).filter(|_| width > 1).unwrap_or(char::REPLACEMENT_CHARACTER), width)
}

/// Each character, with the bytes that it was read from.
pub fn chars(mut bytes: &[u8]) -> impl Iterator<Item = (char, &[u8])> {
    std::iter::from_fn(move || {
        let (char, width) = (!bytes.is_empty()).then(|| decode(bytes))?;
        Some((char, bytes.split_off(..width)?))
    })
}

/// The width of the last character; 0 if there is none.
pub fn last_width(bytes: &[u8]) -> usize {
    let is_whole = |width: &usize| char_width(&bytes[bytes.len() - width..]) == *width;
    (1..=bytes.len().min(4)).rev().find(is_whole).unwrap_or(0)
}

/// Walks over `most` characters, or all there are, and gives how many characters and how many bytes that was.
pub fn advance(bytes: &[u8], most: u64) -> Result<(u64, usize)> {
    let (mut count, mut offset) = (0, 0);
    while count < most && offset < bytes.len() {
        offset += char_width(&bytes[offset..]);
        count += 1;
    }
    charge_scan(offset)?;
    Ok((count, offset))
}

/// The text with U+FFFD for each invalid byte.
#[inline]
pub fn repaired(text: &Str) -> Result<Str> {
    if text.is_ascii() {
        crate::quota::charge_bytes(text.len())?;
        return Ok(text.clone());
    }
    repaired_beyond_ascii(text)
}

fn repaired_beyond_ascii(text: &Str) -> Result<Str> {
    charge_scan(text.len())?;
    if text.as_str().is_some() {
        return Ok(text.clone());
    }
    charge_chars(text.len())?;
    let mut out = TextBuf::with_capacity(text.len() as u64)?;
    chars(text).try_for_each(|(char, _)| out.push_char(char))?;
    out.finish()
}
