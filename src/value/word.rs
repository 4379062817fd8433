//! The eight-byte word that every value is.
//!
//! | Low byte   | Value                                                                                      |
//! |------------|--------------------------------------------------------------------------------------------|
//! | `xxxxxxx1` | A 63-bit int. Larger ones are objects.                                                     |
//! | `xxxxxx10` | A float, rotated so that two exponent bits are the tag. Beyond about 1e±38, it is an object. |
//! | `sss00000` | nil, false, true, or a marker that scripts never see.                                      |
//! | `lll01000` | A string of `lll` bytes, held in the other seven.                                          |
//! | `lll10000` | A symbol, likewise.                                                                        |
//! | `kkkkk100` | A pointer to an object of kind `kkkkk`, which starts with its reference count.             |
//!
//! A value has one form only, so two words that are not floats or pointers are equal just when their bits are.
//! No word is zero, which leaves that for the `None` of an `Option` or the `Err` of a `Result`.

use std::marker::PhantomData;
use std::num::NonZeroU64;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::*;

#[repr(transparent)]
pub struct Value(NonZeroU64, PhantomData<*mut u32>);

pub(super) const SHORT_STRING: u8 = 0b01000;
pub(super) const SHORT_SYMBOL: u8 = 0b10000;
const SHORT_MASK: u8 = 0b11111;

/// A 64-bit address has 48 significant bits, and a 32-bit one is cheapest to reach as the high half.
const POINTER_SHIFT: u32 = if usize::BITS == 32 { 32 } else { 16 };

/// Moves the exponents of everyday floats, zeros, infinities and NaN to where their middle bits read `10`.
const FLOAT_BIAS: u64 = 5 << 59;

pub(super) const fn object_tag(kind: Kind) -> u8 {
    (kind as u8) << 3 | 0b100
}

impl Value {
    pub const NIL: Self = Self::from_bits(2 << 5);
    pub const FALSE: Self = Self::from_bits(3 << 5);
    pub const TRUE: Self = Self::from_bits(4 << 5);
    /// Marks an argument that was not given, a field that was never assigned, or a deleted hash entry.
    pub const UNSET: Self = Self::from_bits(5 << 5);
    /// What a builtin returns when its result will come from a task.
    pub const DEFERRED: Self = Self::from_bits(1 << 5);

    #[inline(always)]
    pub(super) const fn from_bits(bits: u64) -> Self {
        debug_assert!(bits != 0);
        // SAFETY: every form of a value has some bit of its low byte set.
        Self(unsafe { NonZeroU64::new_unchecked(bits) }, PhantomData)
    }

    #[inline(always)]
    pub(super) const fn bits(&self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    pub(super) const fn tag(&self) -> u8 {
        self.bits() as u8
    }

    /// Takes over one reference to `object`.
    #[inline(always)]
    pub(super) fn from_object<T>(kind: Kind, object: *mut T) -> Self {
        Self::from_bits((object.expose_provenance() as u64) << POINTER_SHIFT | u64::from(object_tag(kind)))
    }

    #[inline(always)]
    pub(super) fn object<T>(&self) -> *mut T {
        std::ptr::with_exposed_provenance_mut((self.bits() >> POINTER_SHIFT) as usize)
    }

    /// Points this word at an object that has moved.
    #[inline(always)]
    pub(super) fn repoint<T>(&mut self, object: *mut T) {
        let bits = (object.expose_provenance() as u64) << POINTER_SHIFT | u64::from(self.tag());
        std::mem::forget(std::mem::replace(self, Self::from_bits(bits)));
    }

    /// Whether this holds a reference, and so has to be dropped.
    #[inline(always)]
    pub fn is_object(&self) -> bool {
        self.bits() as u32 & 0b111 == 0b100
    }

    /// How many owners the object has; 0 for a value that is not an object.
    #[inline(always)]
    pub fn owners(&self) -> u32 {
        // SAFETY: every object starts with its count, and this word keeps it alive.
        if self.is_object() { unsafe { *self.object() } } else { 0 }
    }

    /// Drops the value, unless that would free an object. Then the caller must.
    #[inline(always)]
    pub fn drop_unless_last(self) -> Option<Unreferenced> {
        let value = std::mem::ManuallyDrop::new(self);
        // SAFETY: see `owners`. The word is not used again.
        let is_last = value.is_object()
            && unsafe {
                *value.object::<u32>() -= 1;
                *value.object::<u32>() == 0
            };
        if is_last { Some(Unreferenced(value.0)) } else { None }
    }

    /// `drop`, for code that is hot enough to do it in line.
    #[inline(always)]
    pub fn discard(self) {
        if let Some(last) = self.drop_unless_last() {
            last.destroy();
        }
    }

    /// Assignment, likewise.
    #[inline(always)]
    pub fn assign(&mut self, value: Value) {
        std::mem::replace(self, value).discard();
    }

    /// Whether the two words are the same: one object, or one small value.
    #[inline(always)]
    pub fn is(&self, other: &Value) -> bool {
        self.bits() == other.bits()
    }

    /// A number that tells this object from every other live one.
    pub fn identity(&self) -> u64 {
        self.bits()
    }

    /// Moves the value out, leaving nil.
    #[inline(always)]
    pub fn take(&mut self) -> Value {
        std::mem::replace(self, Self::NIL)
    }

    #[inline(always)]
    pub fn is_nil(&self) -> bool {
        self.is(&Self::NIL)
    }

    #[inline(always)]
    pub fn is_unset(&self) -> bool {
        self.is(&Self::UNSET)
    }

    #[inline(always)]
    pub fn is_truthy(&self) -> bool {
        self.bits() as u8 | 1 << 5 != Self::FALSE.tag()
    }

    /// Whether nothing else can be `==` to this word unless it has the same bits, numbers aside.
    #[inline(always)]
    pub fn is_atom(&self) -> bool {
        self.bits() as u32 & 0b111 == 0
    }

    #[inline(always)]
    pub fn is_small_int(&self) -> bool {
        self.bits() as u32 & 1 == 1
    }

    #[inline(always)]
    pub fn are_small_ints(&self, other: &Value) -> bool {
        self.bits() as u32 & other.bits() as u32 & 1 == 1
    }

    /// The int of a word that `is_small_int`.
    #[inline(always)]
    pub fn small_int(&self) -> i64 {
        self.bits() as i64 >> 1
    }

    /// An int that is known to fit 63 bits, such as a size or an index.
    #[inline(always)]
    pub const fn small(int: i64) -> Self {
        Self::from_bits((int << 1 | 1) as u64)
    }

    #[inline(always)]
    pub fn try_small(int: i64) -> Option<Self> {
        (int << 1 >> 1 == int).then(|| Self::small(int))
    }

    #[inline]
    pub fn int(int: i64) -> Result<Self> {
        Self::try_small(int).map_or_else(|| Self::wide_int(int), Ok)
    }

    #[cold]
    fn wide_int(int: i64) -> Result<Self> {
        Self::big_int(int.into())
    }

    /// An int of any size. Reserve for the work that makes `int` first: only keeping it is charged here.
    pub fn big_int(int: BigInt) -> Result<Self> {
        match int.to_i64().and_then(Self::try_small) {
            Some(small) => Ok(small),
            None => Ok(Object::new(LargeInt::new(int)?)?.into()),
        }
    }

    #[inline(always)]
    pub fn is_small_float(&self) -> bool {
        self.bits() as u32 & 0b11 == 0b10
    }

    /// The float of a word that `is_small_float`.
    #[inline(always)]
    pub fn small_float(&self) -> f64 {
        f64::from_bits(self.bits().rotate_right(4).wrapping_sub(FLOAT_BIAS))
    }

    #[inline(always)]
    pub fn try_small_float(float: f64) -> Option<Self> {
        let bits = float.to_bits().wrapping_add(FLOAT_BIAS).rotate_left(4);
        (bits as u32 & 0b11 == 0b10).then(|| Self::from_bits(bits))
    }

    #[inline]
    pub fn float(float: f64) -> Result<Self> {
        Self::try_small_float(float).map_or_else(|| Self::extreme_float(float), Ok)
    }

    #[cold]
    fn extreme_float(float: f64) -> Result<Self> {
        Ok(Object::new(ExtremeFloat(float))?.into())
    }

    #[inline(always)]
    pub fn kind(&self) -> Kind {
        static KINDS: [Kind; 256] = {
            let mut kinds = [Kind::Nil; 256];
            let mut tag = 1;
            while tag < 256 {
                kinds[tag] = match tag as u8 & SHORT_MASK {
                    low if low & 1 == 1 => Kind::Int,
                    low if low & 0b10 != 0 => Kind::Float,
                    low if low & 0b100 != 0 && tag >> 3 < Kind::ALL.len() => Kind::ALL[tag >> 3],
                    SHORT_STRING => Kind::String,
                    SHORT_SYMBOL => Kind::Symbol,
                    0 if matches!(tag >> 5, 3 | 4) => Kind::Bool,
                    _ => Kind::Nil,
                };
                tag += 1;
            }
            kinds
        };
        KINDS[self.tag() as usize]
    }

    #[inline(always)]
    pub(super) fn is_short(&self, short_tag: u8) -> bool {
        self.tag() & SHORT_MASK == short_tag
    }

    /// The value as a `Str`, `Symbol`, `Array`, `Hash`, `Instance` or `Object<T>`, if it is one.
    #[inline(always)]
    pub fn cast<T: Typed>(&self) -> Option<&T> {
        // SAFETY: `Typed` promises that `T` is a transparent wrapper of the words that it accepts.
        T::accepts(self).then(|| unsafe { self.cast_unchecked() })
    }

    #[inline(always)]
    pub fn cast_mut<T: Typed>(&mut self) -> Option<&mut T> {
        // SAFETY: as for `cast`.
        T::accepts(self).then(|| unsafe { &mut *std::ptr::from_mut(self).cast() })
    }

    /// As `cast`, keeping ownership; a value of another kind is handed back.
    #[inline(always)]
    pub fn cast_into<T: Typed>(self) -> Result<T, Value> {
        if !T::accepts(&self) {
            return Err(self);
        }
        // SAFETY: as for `cast`, and the original is not dropped.
        Ok(unsafe { std::mem::transmute_copy(&*std::mem::ManuallyDrop::new(self)) })
    }

    #[inline(always)]
    unsafe fn cast_unchecked<T: Typed>(&self) -> &T {
        // SAFETY: the caller has checked the tag.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    /// What an object of this kind holds: `value.get::<Range>()`.
    #[inline(always)]
    pub fn get<T: Payload>(&self) -> Option<&T> {
        self.cast::<Object<T>>().map(|object| &**object)
    }

    /// An int that fits 64 bits.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        if self.is_small_int() { Some(self.small_int()) } else { self.get::<LargeInt>()?.int.to_i64() }
    }

    /// A float, but not an int.
    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        if self.is_small_float() { Some(self.small_float()) } else { self.get::<ExtremeFloat>().map(|float| float.0) }
    }

    /// A string, or a symbol's name: what may be a hash key.
    #[inline(always)]
    pub fn as_key(&self) -> Option<Str> {
        self.borrow_key().as_deref().cloned()
    }

    /// The value in a form that can be matched on.
    #[inline]
    pub fn view(&self) -> View<'_> {
        // SAFETY: each cast is to the one type that has this kind.
        unsafe {
            match self.kind() {
                Kind::Nil => View::Nil,
                Kind::Bool => View::Bool(self.is_truthy()),
                Kind::Int => self
                    .as_i64()
                    .map_or_else(|| View::BigInt(&self.cast_unchecked::<Object<LargeInt>>().int), View::Int),
                Kind::Float => View::Float(self.as_f64().unwrap_or_default()),
                Kind::String => View::String(self.cast_unchecked()),
                Kind::Symbol => View::Symbol(self.cast_unchecked()),
                Kind::Array => View::Array(self.cast_unchecked()),
                Kind::Hash => View::Hash(self.cast_unchecked()),
                Kind::Instance => View::Instance(self.cast_unchecked()),
                Kind::Range => View::Range(self.cast_unchecked::<Object<_>>()),
                Kind::Regex => View::Regex(self.cast_unchecked::<Object<_>>()),
                Kind::Match => View::Match(self.cast_unchecked::<Object<_>>()),
                Kind::Money => View::Money(self.cast_unchecked::<Object<_>>()),
                Kind::Duration => View::Duration(self.cast_unchecked::<Object<_>>()),
                Kind::Time => View::Time(self.cast_unchecked::<Object<_>>()),
                Kind::Class => View::Class(self.cast_unchecked::<Object<_>>()),
                Kind::Enum => View::Enum(self.cast_unchecked::<Object<_>>()),
                Kind::EnumMember => View::EnumMember(self.cast_unchecked::<Object<_>>()),
                Kind::Type => View::Type(self.cast_unchecked::<Object<_>>()),
                Kind::Error => View::Error(self.cast_unchecked::<Object<_>>()),
                Kind::Namespace => View::Namespace(self.cast_unchecked::<Object<_>>()),
                Kind::Function => View::Function(self.cast_unchecked::<Object<_>>()),
            }
        }
    }
}

/// An object whose last owner has let go.
#[must_use]
pub struct Unreferenced(NonZeroU64);

impl Unreferenced {
    #[inline(always)]
    pub fn destroy(self) {
        // SAFETY: nothing refers to the object.
        unsafe { heap::destroy(self.0.get()) }
    }
}

#[derive(Clone, Copy)]
pub enum View<'a> {
    Nil,
    Bool(bool),
    Int(i64),
    /// An int beyond 64 bits.
    BigInt(&'a BigInt),
    Float(f64),
    String(&'a Str),
    Symbol(&'a Symbol),
    Array(&'a Array),
    Hash(&'a Hash),
    Instance(&'a Instance),
    Range(&'a Range),
    Regex(&'a Regex),
    Match(&'a Match),
    Money(&'a Money),
    Duration(&'a Duration),
    Time(&'a Time),
    Class(&'a Class),
    Enum(&'a Enum),
    EnumMember(&'a EnumMember),
    Type(&'a Type),
    Error(&'a Failure),
    Namespace(&'a Namespace),
    Function(&'a Function),
}

/// A value that is known to be of one kind.
///
/// # Safety
///
/// The type must be a transparent wrapper of `Value`, and must be able to hold every word that `accepts` is true of.
pub unsafe trait Typed: Clone + Into<Value> {
    const KIND: Kind;

    #[inline(always)]
    fn accepts(value: &Value) -> bool {
        value.tag() == object_tag(Self::KIND)
    }

    #[inline(always)]
    fn as_value(&self) -> &Value {
        // SAFETY: the trait's contract.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

impl<T: Typed> From<T> for Value {
    #[inline(always)]
    fn from(typed: T) -> Self {
        Self::from_bits(std::mem::ManuallyDrop::new(typed).as_value().bits())
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        Self::from_bits((u64::from(truth) + 3) << 5)
    }
}

impl From<usize> for Value {
    #[inline(always)]
    fn from(count: usize) -> Self {
        Self::small(count as i64)
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::NIL
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        if self.is_object() {
            // SAFETY: see `owners`. The count cannot overflow: every owner takes eight bytes of a bounded heap.
            unsafe { *self.object::<u32>() += 1 };
        }
        Self::from_bits(self.bits())
    }
}

impl Drop for Value {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_object() {
            // SAFETY: this word owns one reference, and is not used again.
            unsafe { heap::release(self.bits()) }
        }
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.kind().name())
    }
}
