//! Strings and symbols: bytes, which are normally UTF-8. Up to seven are held in the word itself.

use std::cell::Cell;
use std::hash::{BuildHasher, Hasher};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::{fmt, ptr, slice};

use super::text::{CharIndex, count_chars};
use super::word::{SHORT_STRING, SHORT_SYMBOL, object_tag};
use super::*;

pub(super) const LONGEST_SHORT: usize = 7;
const UNCOUNTED: u32 = u32::MAX;

/// The bytes follow.
#[repr(C, align(8))]
pub(super) struct Header {
    owners: u32,
    pub length: u32,
    pub capacity: u32,
    /// 0 until it is needed.
    hash: Cell<u32>,
    chars: Cell<u32>,
    /// Built when a long text that is not ASCII is first indexed.
    index: Cell<Option<Box<CharIndex>>>,
}

impl Header {
    pub fn size(capacity: u64) -> u64 {
        capacity.saturating_add(size_of::<Self>() as u64)
    }

    #[inline]
    pub fn allocate(capacity: u64) -> Result<*mut Self> {
        let header = heap::allocate::<Self>(Self::size(capacity))?;
        let (hash, chars, index) = (Cell::new(0), Cell::new(UNCOUNTED), Cell::new(None));
        // SAFETY: the memory is fresh, and large enough.
        unsafe { header.write(Self { owners: 1, length: 0, capacity: capacity as u32, hash, chars, index }) };
        Ok(header)
    }

    /// # Safety
    ///
    /// The caller is the only owner, and `capacity` is not below the length.
    pub unsafe fn resize(header: *mut Self, capacity: u64) -> Result<*mut Self> {
        // SAFETY: the caller's promise.
        unsafe {
            let moved = heap::resize(header, Self::size((*header).capacity.into()) as usize, Self::size(capacity))?;
            (*moved).capacity = capacity as u32;
            Ok(moved)
        }
    }

    #[inline(always)]
    pub fn bytes(header: *mut Self) -> *mut u8 {
        header.wrapping_add(1).cast()
    }

    /// # Safety
    ///
    /// The caller is the only owner, and there is room.
    #[inline(always)]
    pub unsafe fn append(header: *mut Self, bytes: &[u8]) {
        // SAFETY: the caller's promise.
        unsafe {
            text::copy_bytes(bytes, Self::bytes(header).add((*header).length as usize));
            (*header).length += bytes.len() as u32;
        }
    }
}

#[inline]
pub(super) unsafe fn destroy(header: *mut Header) {
    // SAFETY: the caller has the last reference.
    unsafe {
        let size = Header::size((*header).capacity.into()) as usize;
        ptr::drop_in_place(header);
        heap::free(header, size);
    }
}

#[derive(Clone)]
#[repr(transparent)]
pub struct Str(pub(super) Value);

impl Str {
    pub const EMPTY: Self = Self::short("");

    /// A string of up to seven bytes, which costs nothing to make.
    pub const fn short(text: &str) -> Self {
        assert!(text.len() <= LONGEST_SHORT);
        Self::packed(text.as_bytes())
    }

    #[inline]
    const fn packed(bytes: &[u8]) -> Self {
        let (mut bits, mut at) = (0, bytes.len());
        while at > 0 {
            at -= 1;
            bits = (bits | bytes[at] as u64) << 8;
        }
        Self(Value::from_bits(bits | (bytes.len() as u64) << 5 | SHORT_STRING as u64))
    }

    #[inline(always)]
    pub fn new(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Self::from_bytes(bytes.as_ref())
    }

    #[inline(never)]
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.len() <= LONGEST_SHORT { Ok(Self::packed(bytes)) } else { Self::joined(bytes, &[]) }
    }

    /// `left` followed by `right`.
    pub fn joined(left: &[u8], right: &[u8]) -> Result<Self> {
        let length = left.len() + right.len();
        if length <= LONGEST_SHORT {
            let (head, tail) = (Self::packed(left).0.bits(), Self::packed(right).0.bits());
            let bits = (head >> 8 | (tail >> 8) << (8 * left.len())) << 8;
            return Ok(Self(Value::from_bits(bits | (length as u64) << 5 | u64::from(SHORT_STRING))));
        }
        let header = Header::allocate(length as u64)?;
        // SAFETY: the object is new, with room for both.
        unsafe {
            Header::append(header, left);
            Header::append(header, right);
        }
        let joined = Self(Value::from_object(Kind::String, header));
        text::pay_for_characters(&joined);
        Ok(joined)
    }

    #[inline(always)]
    pub fn from_ascii(byte: u8) -> Self {
        Self(Value::from_bits(u64::from(byte) << 8 | 1 << 5 | u64::from(SHORT_STRING)))
    }

    pub fn from_char(char: char) -> Self {
        Self::packed(char.encode_utf8(&mut [0; 4]).as_bytes())
    }

    #[inline(always)]
    fn header(&self) -> Option<&Header> {
        // SAFETY: this word keeps the object alive.
        self.0.is_object().then(|| unsafe { &*self.0.object() })
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        bytes_of(&self.0)
    }

    /// The text, if it is valid UTF-8. This scans it.
    pub fn as_str(&self) -> Option<&str> {
        str::from_utf8(self).ok()
    }

    /// The bytes in `range`, which must lie within the string. The whole string is shared, and a part copied.
    pub fn slice(&self, range: std::ops::Range<usize>) -> Result<Self> {
        let (bytes, length) = (self.as_bytes(), range.len());
        match bytes[range.start..].first_chunk() {
            _ if length == bytes.len() => Ok(self.clone()),
            // One read and a mask: a loop would mispredict its end.
            Some(word) if length <= LONGEST_SHORT => {
                let wanted = u64::from_le_bytes(*word) & !(u64::MAX << (8 * length));
                Ok(Self(Value::from_bits(wanted << 8 | (length as u64) << 5 | u64::from(SHORT_STRING))))
            }
            _ => Self::new(&bytes[range]),
        }
    }

    pub fn to_symbol(&self) -> Symbol {
        Symbol(retag(&self.0, SHORT_SYMBOL, Kind::Symbol))
    }

    /// A key as the script wrote it: a symbol, or this string.
    pub fn as_written(&self, is_symbol: bool) -> Value {
        if is_symbol { self.to_symbol().into() } else { self.clone().into() }
    }

    /// Adds `tail`: in place when this is the only owner, so that a loop of appends takes linear time.
    pub fn append(&mut self, tail: &[u8]) -> Result<()> {
        if self.0.owners() != 1 {
            *self = Self::joined(self, tail)?;
            return Ok(());
        }
        text::pay_for_characters(tail);
        let mut header = self.0.object::<Header>();
        // SAFETY: this is the only owner, so `tail` is not part of it, and room is made first.
        unsafe {
            let needed = u64::from((*header).length) + tail.len() as u64;
            if needed > (*header).capacity.into() {
                header = Header::resize(header, needed.max(u64::from((*header).capacity) * 3 / 2))?;
                self.0.repoint(header);
            }
            let seam = (*header).length as usize;
            Header::append(header, tail);
            (*header).hash.set(0);
            if (*header).chars.get() != UNCOUNTED {
                // The tail may complete a character, so count again from where the last one could have begun.
                let bytes = self.as_bytes();
                let from = text::last_certain_boundary(&bytes[..seam]);
                let gained = count_chars(&bytes[from..]) as i64 - count_chars(&bytes[from..seam]) as i64;
                (*header).chars.set((i64::from((*header).chars.get()) + gained) as u32);
                (*header).index.set((*header).index.take().map(|index| index.forgetting_from(from)));
            }
        }
        Ok(())
    }

    /// The number of characters, where each byte of invalid UTF-8 counts as one.
    ///
    /// It is counted once, which is part of the price of making the string.
    #[inline]
    pub fn char_count(&self) -> usize {
        match self.header() {
            None if self.0.bits() & 0x8080_8080_8080_8000 == 0 => self.len(),
            None => count_chars(self),
            Some(header) => {
                if header.chars.get() == UNCOUNTED {
                    header.chars.set(count_chars(self) as u32);
                }
                header.chars.get() as usize
            }
        }
    }

    /// The bytes, if each is already known to be a character.
    #[inline(always)]
    pub fn as_known_ascii(&self) -> Option<&[u8]> {
        let is_narrow = match self.header() {
            None => self.0.bits() & 0x8080_8080_8080_8000 == 0,
            Some(header) => header.chars.get() == header.length,
        };
        if is_narrow { Some(self.as_bytes()) } else { None }
    }

    /// Where the character at `position` starts; the length in bytes if there is none. Amortized constant time.
    #[inline]
    pub fn byte_offset(&self, position: usize) -> usize {
        match self.char_count() {
            count if position >= count => self.len(),
            count if count == self.len() => position,
            _ => self.with_index(|index| index.byte_offset(self, position)),
        }
    }

    /// How many characters start before the byte at `offset`. Amortized logarithmic time.
    pub fn char_position(&self, offset: usize) -> usize {
        if self.char_count() == self.len() { offset } else { self.with_index(|index| index.position(self, offset)) }
    }

    fn with_index(&self, look_up: impl FnOnce(&mut CharIndex) -> usize) -> usize {
        match self.header() {
            Some(header) if self.len() > CharIndex::WORTHWHILE => {
                let mut index = header.index.take().unwrap_or_default();
                let found = look_up(&mut index);
                header.index.set(Some(index));
                found
            }
            _ => look_up(&mut CharIndex::default()),
        }
    }

    /// A hash of the bytes, keyed by the seed.
    #[inline(always)]
    pub fn hash_code(&self) -> u32 {
        match self.header() {
            None => {
                let seed = SEED.get();
                let mixed = (self.0.bits() ^ seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                ((mixed ^ mixed >> 32).wrapping_mul(seed | 1) >> 32) as u32
            }
            Some(header) if header.hash.get() != 0 => header.hash.get(),
            Some(header) => self.hash_bytes(header),
        }
    }

    /// A long string's hash code, if it is already known and a search for the string would cost no step.
    #[inline(always)]
    pub(super) fn known_hash_code(&self) -> Option<u32> {
        let header = self.header()?;
        (header.hash.get() != 0 && u64::from(header.length) < crate::quota::BYTES_PER_STEP).then_some(header.hash.get())
    }

    #[inline(never)]
    fn hash_bytes(&self, header: &Header) -> u32 {
        let mut hasher = foldhash::fast::FixedState::with_seed(SEED.get()).build_hasher();
        hasher.write(self);
        header.hash.set((hasher.finish() as u32).max(1));
        header.hash.get()
    }

    /// Sets the secret that keeps scripts from choosing keys that collide. Call it before any string is made.
    pub fn seed_hashes(seed: u64) {
        SEED.set(seed);
    }
}

thread_local! {
    static SEED: Cell<u64> = const { Cell::new(0x243f_6a88_85a3_08d3) };
}

#[inline(always)]
fn bytes_of(text: &Value) -> &[u8] {
    const { assert!(cfg!(target_endian = "little")) };
    // SAFETY: a long text's bytes follow its header, and a short one's follow its tag.
    unsafe {
        if text.is_object() {
            let header = text.object::<Header>();
            slice::from_raw_parts(Header::bytes(header), (*header).length as usize)
        } else {
            slice::from_raw_parts(ptr::from_ref(text).cast::<u8>().add(1), usize::from(text.tag() >> 5))
        }
    }
}

/// The same bytes as a value of the other kind.
#[inline]
fn retag(text: &Value, short_tag: u8, kind: Kind) -> Value {
    Value::clone(&retag_uncounted(text, short_tag, kind))
}

#[inline(always)]
fn retag_uncounted(text: &Value, short_tag: u8, kind: Kind) -> ManuallyDrop<Value> {
    let tag = if text.is_object() { object_tag(kind) } else { text.tag() & 0b1110_0000 | short_tag };
    ManuallyDrop::new(Value::from_bits(text.bits() & !0xff | u64::from(tag)))
}

impl Value {
    /// As `as_key`, without counting another owner.
    #[inline(always)]
    pub fn borrow_key(&self) -> Option<KeyRef<'_>> {
        let word = match self.cast::<Str>() {
            Some(_) => ManuallyDrop::new(Value::from_bits(self.bits())),
            None => retag_uncounted(self.cast::<Symbol>()?.as_value(), SHORT_STRING, Kind::String),
        };
        Some(KeyRef(ManuallyDrop::new(Str(ManuallyDrop::into_inner(word))), PhantomData))
    }
}

/// A string or a symbol, seen as a string.
pub struct KeyRef<'a>(ManuallyDrop<Str>, PhantomData<&'a Value>);

impl Deref for KeyRef<'_> {
    type Target = Str;

    #[inline(always)]
    fn deref(&self) -> &Str {
        &self.0
    }
}

// SAFETY: these two tags are the forms of a string.
unsafe impl Typed for Str {
    const KIND: Kind = Kind::String;

    #[inline(always)]
    fn accepts(value: &Value) -> bool {
        value.is_short(SHORT_STRING) || value.tag() == object_tag(Kind::String)
    }
}

impl Deref for Str {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl AsRef<[u8]> for Str {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl PartialEq for Str {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        #[inline(never)]
        fn same_bytes(left: &Str, right: &Str) -> bool {
            text::same_long_bytes(left, right)
        }
        self.0.is(&other.0) || (self.0.is_object() && other.0.is_object() && same_bytes(self, other))
    }
}

impl Eq for Str {}

impl Default for Str {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// For messages: invalid bytes become U+FFFD, and a long text is cut short.
impl fmt::Display for Str {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const LONGEST_QUOTE: usize = 4096;
        out.write_str(&String::from_utf8_lossy(&self[..self.len().min(LONGEST_QUOTE)]))?;
        out.write_str(if self.len() > LONGEST_QUOTE { "…" } else { "" })
    }
}

#[derive(Clone)]
#[repr(transparent)]
pub struct Symbol(Value);

impl Symbol {
    #[inline]
    pub fn name(&self) -> Str {
        Str(retag(&self.0, SHORT_STRING, Kind::String))
    }
}

// SAFETY: these two tags are the forms of a symbol.
unsafe impl Typed for Symbol {
    const KIND: Kind = Kind::Symbol;

    #[inline(always)]
    fn accepts(value: &Value) -> bool {
        value.is_short(SHORT_SYMBOL) || value.tag() == object_tag(Kind::Symbol)
    }
}

impl Deref for Symbol {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        bytes_of(&self.0)
    }
}
