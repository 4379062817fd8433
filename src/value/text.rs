//! Building strings, and finding characters among bytes.

use std::{fmt, ptr, slice};

use super::string::{self, Header, LONGEST_SHORT};
use super::*;
use crate::quota;

/// A string under construction. It pays for its bytes as it grows.
pub struct TextBuf {
    /// Null until there is something to hold.
    header: *mut Header,
}

impl TextBuf {
    pub const fn new() -> Self {
        Self { header: ptr::null_mut() }
    }

    pub fn with_capacity(bytes: u64) -> Result<Self> {
        Ok(Self { header: Header::allocate(bytes)? })
    }

    #[inline]
    pub fn reserve(&mut self, more: u64) -> Result<()> {
        // SAFETY: the header is ours.
        match unsafe { self.header.as_ref() } {
            Some(header) if more <= u64::from(header.capacity - header.length) => Ok(()),
            _ => self.grow(more),
        }
    }

    #[inline(never)]
    fn grow(&mut self, more: u64) -> Result<()> {
        let length = self.len() as u64;
        let capacity = length.saturating_add(more).max(length + length / 2 + 40);
        // SAFETY: the header is ours, and it grows.
        self.header = if self.header.is_null() {
            Header::allocate(capacity)
        } else {
            unsafe { Header::resize(self.header, capacity) }
        }?;
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.push_bytes(bytes.as_ref())
    }

    fn push_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.reserve(bytes.len() as u64)?;
        // SAFETY: there is room now.
        unsafe { Header::append(self.header, bytes) };
        Ok(())
    }

    #[inline]
    pub fn push_byte(&mut self, byte: u8) -> Result<()> {
        self.reserve(1)?;
        // SAFETY: there is room now.
        unsafe { Header::append(self.header, &[byte]) };
        Ok(())
    }

    pub fn push_char(&mut self, char: char) -> Result<()> {
        self.push(char.encode_utf8(&mut [0; 4]))
    }

    pub fn push_int(&mut self, int: i64) -> Result<()> {
        self.push(itoa::Buffer::new().format(int))
    }

    /// Adds `count` copies of `bytes`, refusing at once if they cannot fit.
    pub fn push_repeated(&mut self, bytes: &[u8], count: u64) -> Result<()> {
        let total = (bytes.len() as u64).saturating_mul(count);
        if total == 0 {
            return Ok(());
        }
        self.reserve(total)?;
        let start = self.len();
        // SAFETY: there is room for `total` bytes, and each copy doubles what lies before it.
        unsafe {
            Header::append(self.header, bytes);
            while let done = self.len() - start
                && done < total as usize
            {
                let copies = Header::bytes(self.header).add(start);
                Header::append(self.header, slice::from_raw_parts(copies, done.min(total as usize - done)));
            }
        }
        Ok(())
    }

    /// What `write!` calls.
    pub fn write_fmt(&mut self, text: fmt::Arguments) -> Result<()> {
        struct Adapter<'a>(&'a mut TextBuf, Result<()>);
        impl fmt::Write for Adapter<'_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.1 = self.0.push(text);
                self.1.as_ref().map_err(|_| fmt::Error).copied()
            }
        }
        let mut adapter = Adapter(self, Ok(()));
        let _ = fmt::write(&mut adapter, text);
        adapter.1
    }

    pub fn truncate(&mut self, length: usize) {
        // SAFETY: the header is ours.
        if let Some(header) = unsafe { self.header.as_mut() } {
            header.length = (header.length as usize).min(length) as u32;
        }
    }

    pub fn finish(mut self) -> Result<Str> {
        let length = self.len();
        if length <= LONGEST_SHORT {
            return Str::new(&*self);
        }
        pay_for_characters(&self);
        // SAFETY: the header is ours until the string takes it over.
        unsafe {
            if (*self.header).capacity as usize - length > 64 + length / 8 {
                self.header = Header::resize(self.header, length as u64)?;
            }
        }
        Ok(Str(Value::from_object(Kind::String, std::mem::ManuallyDrop::new(self).header)))
    }
}

impl Default for TextBuf {
    fn default() -> Self {
        Self::new()
    }
}

impl std::ops::Deref for TextBuf {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        // SAFETY: the header is ours, and `length` bytes have been written.
        unsafe {
            self.header
                .as_ref()
                .map_or(&[], |header| slice::from_raw_parts(Header::bytes(self.header), header.length as usize))
        }
    }
}

impl std::ops::DerefMut for TextBuf {
    fn deref_mut(&mut self) -> &mut [u8] {
        if self.header.is_null() {
            return &mut [];
        }
        // SAFETY: as for `deref`.
        unsafe { slice::from_raw_parts_mut(Header::bytes(self.header), self.len()) }
    }
}

impl Drop for TextBuf {
    fn drop(&mut self) {
        if !self.header.is_null() {
            // SAFETY: the header is ours.
            unsafe { string::destroy(self.header) }
        }
    }
}

/// Copies `bytes`. Most pieces of text are short, and WebAssembly's `memory.copy` is a call out of compiled code.
///
/// # Safety
///
/// `to` has room for the bytes, and does not overlap them.
#[inline(always)]
pub(super) unsafe fn copy_bytes(bytes: &[u8], to: *mut u8) {
    #[inline(always)]
    unsafe fn both_ends<Word>(bytes: &[u8], to: *mut u8) {
        let last = bytes.len() - size_of::<Word>();
        // SAFETY: there are between one and two words of bytes.
        unsafe {
            to.cast::<Word>().write_unaligned(bytes.as_ptr().cast::<Word>().read_unaligned());
            to.add(last).cast::<Word>().write_unaligned(bytes.as_ptr().add(last).cast::<Word>().read_unaligned());
        }
    }
    // SAFETY: the caller's promise.
    unsafe {
        match bytes.len() {
            0 => {}
            1 => *to = bytes[0],
            2..4 => both_ends::<u16>(bytes, to),
            4..8 => both_ends::<u32>(bytes, to),
            8..16 => both_ends::<u64>(bytes, to),
            16..=32 => both_ends::<u128>(bytes, to),
            length => ptr::copy_nonoverlapping(bytes.as_ptr(), to, length),
        }
    }
}

/// Compares two texts of at least eight bytes, a word at a time: WebAssembly's `memcmp` goes by bytes.
#[inline(always)]
pub(super) fn same_long_bytes(left: &[u8], right: &[u8]) -> bool {
    #[inline(never)]
    fn same_words(left: &[u8], right: &[u8]) -> bool {
        left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0).all(|(left, right)| left == right)
    }
    same_ends(left, right) && (left.len() <= TWO_WORDS || same_words(left, right))
}

pub(super) const TWO_WORDS: usize = 16;

/// Whether two long texts agree in length and in their first and last words, which up to `TWO_WORDS` is all they have.
#[inline(always)]
pub(super) fn same_ends(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len()
        && left.last_chunk::<8>() == right.last_chunk::<8>()
        && left.first_chunk::<8>() == right.first_chunk::<8>()
}

/// The length in bytes of the first character of `bytes`, which is not empty. An invalid byte is one character.
#[inline(always)]
pub fn char_width(bytes: &[u8]) -> usize {
    match bytes {
        [0xc2..=0xdf, 0x80..=0xbf, ..] => 2,
        [0xe0..=0xf4, 0x80..=0xbf, ..] => wide_char_width(bytes),
        _ => 1,
    }
}

#[inline(never)]
fn wide_char_width(bytes: &[u8]) -> usize {
    let continues = |byte: &u8| byte & 0xc0 == 0x80;
    match bytes {
        [0xe0, 0xa0..=0xbf, third, ..] | [0xed, 0x80..=0x9f, third, ..] if continues(third) => 3,
        [0xe1..=0xec | 0xee | 0xef, 0x80..=0xbf, third, ..] if continues(third) => 3,
        [0xf0, 0x90..=0xbf, third, fourth, ..]
        | [0xf1..=0xf3, 0x80..=0xbf, third, fourth, ..]
        | [0xf4, 0x80..=0x8f, third, fourth, ..]
            if continues(third) && continues(fourth) =>
        {
            4
        }
        _ => 1,
    }
}

/// Text beyond ASCII pays, as it is made, for counting and indexing its characters. Paying when that is done would
/// not be reproducible: a constant is counted once for all runs.
#[inline(always)]
pub(super) fn pay_for_characters(bytes: &[u8]) {
    #[inline(never)]
    fn pay(bytes: &[u8]) {
        quota::burn(if bytes.is_ascii() { 0 } else { bytes.len() as u32 / 24 });
    }
    if bytes.len() > CharIndex::WORTHWHILE {
        pay(bytes);
    }
}

pub(super) fn count_chars(bytes: &[u8]) -> usize {
    if bytes.is_ascii() {
        return bytes.len();
    }
    if let Ok(text) = str::from_utf8(bytes) {
        return text.chars().count();
    }
    let (mut offset, mut count) = (0, 0);
    while offset < bytes.len() {
        offset += char_width(&bytes[offset..]);
        count += 1;
    }
    count
}

/// An offset near the end that stays the start of a character, whatever is appended.
pub(super) fn last_certain_boundary(bytes: &[u8]) -> usize {
    let near_end = bytes.len().saturating_sub(3)..bytes.len();
    near_end.rev().find(|offset| bytes[*offset] >= 0xc0).unwrap_or(bytes.len())
}

/// The byte offset of every `STRIDE`th character, as far as anybody has looked.
///
/// It is at most an eighth the size of its text. It is a cache, so it is not metered.
#[derive(Default)]
pub(super) struct CharIndex(Vec<u32>);

impl CharIndex {
    const STRIDE: usize = 32;
    pub const WORTHWHILE: usize = 4 * Self::STRIDE;

    /// The position and offset of the `count`th milestone; number 0 is the start of the text.
    fn milestone(&self, count: usize) -> (usize, usize) {
        (count * Self::STRIDE, count.checked_sub(1).map_or(0, |last| self.0[last] as usize))
    }

    /// Walks on from a milestone while `wanted` holds of the position and offset.
    fn walk(&mut self, bytes: &[u8], milestone: usize, wanted: impl Fn(usize, usize) -> bool) -> (usize, usize) {
        let (mut position, mut offset) = self.milestone(milestone);
        while offset < bytes.len() && wanted(position, offset) {
            offset += char_width(&bytes[offset..]);
            position += 1;
            if position == (self.0.len() + 1) * Self::STRIDE && bytes.len() > Self::WORTHWHILE {
                self.0.push(offset as u32);
            }
        }
        (position, offset)
    }

    pub fn byte_offset(&mut self, bytes: &[u8], target: usize) -> usize {
        self.walk(bytes, (target / Self::STRIDE).min(self.0.len()), |position, _| position < target).1
    }

    pub fn position(&mut self, bytes: &[u8], target: usize) -> usize {
        let passed = self.0.partition_point(|offset| *offset as usize <= target);
        self.walk(bytes, passed, |_, offset| offset < target).0
    }

    pub fn forgetting_from(mut self: Box<Self>, offset: usize) -> Box<Self> {
        while self.0.pop_if(|milestone| *milestone as usize > offset).is_some() {}
        self
    }
}
