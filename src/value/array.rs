//! Arrays. The items follow the header, with room to spare at either end, so that an array serves as a queue.

use std::cell::Cell;
use std::ops::Deref;
use std::{ptr, slice};

use super::*;

#[repr(C, align(8))]
pub(super) struct Header {
    owners: u32,
    length: u32,
    /// The first item, somewhere in the slots that follow this header.
    items: *mut Value,
    /// How many slots there are from `items` on.
    room: u32,
    /// The first `checked_length` items are known to pass the type with this id.
    checked_type: Cell<u32>,
    checked_length: Cell<u32>,
}

/// In place of a type id: the collection is shared between runs, so what it remembered would change their prices.
pub(super) const FORGETFUL: u32 = u32::MAX;

impl Header {
    #[inline(always)]
    fn size(slots: u64) -> u64 {
        slots.saturating_mul(size_of::<Value>() as u64).saturating_add(size_of::<Self>() as u64)
    }

    #[inline(always)]
    fn first_slot(header: *mut Self) -> *mut Value {
        header.wrapping_add(1).cast()
    }

    /// The number of unused slots before the first item.
    #[inline(always)]
    unsafe fn lead(header: *mut Self) -> usize {
        // SAFETY: `items` points into this object.
        unsafe { (*header).items.offset_from_unsigned(Self::first_slot(header)) }
    }

    #[inline(always)]
    unsafe fn allocated_size(header: *mut Self) -> usize {
        // SAFETY: the caller has a live header.
        unsafe { size_of::<Self>() + (Self::lead(header) + (*header).room as usize) * size_of::<Value>() }
    }
}

#[inline]
pub(super) unsafe fn destroy(header: *mut Header) {
    // SAFETY: the caller has the last reference.
    unsafe {
        heap::drop_values((*header).items, (*header).length as usize);
        heap::free(header, Header::allocated_size(header));
    }
}

#[derive(Clone)]
#[repr(transparent)]
pub struct Array(Value);

// SAFETY: only this file makes objects of this kind.
unsafe impl Typed for Array {
    const KIND: Kind = Kind::Array;
}

impl Array {
    pub fn new() -> Result<Self> {
        Self::with_capacity(0)
    }

    #[inline]
    pub fn with_capacity(capacity: usize) -> Result<Self> {
        Self::with_room_for(capacity as u64)
    }

    /// As `with_capacity`, for a count that comes from the script and may be beyond any memory.
    pub fn with_room_for(count: u64) -> Result<Self> {
        let header = heap::allocate::<Header>(Header::size(count))?;
        let (items, room) = (Header::first_slot(header), count as u32);
        let (checked_type, checked_length) = (Cell::new(0), Cell::new(0));
        // SAFETY: the memory is fresh, and large enough.
        unsafe { header.write(Header { owners: 1, length: 0, items, room, checked_type, checked_length }) };
        Ok(Self(Value::from_object(Kind::Array, header)))
    }

    pub fn from_slice(items: &[Value]) -> Result<Self> {
        Self::from_exact(items.iter().cloned())
    }

    /// `Array::of([key, value])`.
    pub fn of<const N: usize>(items: [Value; N]) -> Result<Self> {
        Self::from_exact(items.into_iter())
    }

    #[inline]
    pub fn from_exact(items: impl ExactSizeIterator<Item = Value>) -> Result<Self> {
        let capacity = items.len();
        let mut array = Self::with_capacity(capacity)?;
        // SAFETY: the array is new, with room for that many.
        items.take(capacity).for_each(|item| unsafe { array.push_unchecked(item) });
        Ok(array)
    }

    pub fn collect(items: impl IntoIterator<Item = Result<Value>>) -> Result<Self> {
        let items = items.into_iter();
        let mut array = Self::with_capacity(items.size_hint().0)?;
        for item in items {
            array.push(item?)?;
        }
        Ok(array)
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: this word keeps the object alive.
        unsafe { &*self.0.object() }
    }

    /// Makes this the only owner, with room for `more` items at the end.
    #[inline(always)]
    pub fn reserve(&mut self, more: u64) -> Result<()> {
        let header = self.header();
        if header.owners == 1 && more <= u64::from(header.room - header.length) {
            Ok(())
        } else {
            self.rebuild(0, more)
        }
    }

    #[inline(always)]
    fn unshared(&mut self) -> Result<&mut Header> {
        self.reserve(0)?;
        // SAFETY: this is now the only owner.
        Ok(unsafe { &mut *self.0.object() })
    }

    /// Gives this word an object of its own with at least `before` and `after` free slots around the items.
    #[inline(never)]
    fn rebuild(&mut self, before: u64, after: u64) -> Result<()> {
        let length = self.len() as u64;
        let generous = |needed: u64| if needed == 0 { 0 } else { needed.max(length / 2).max(4) };
        let (before, after) = (generous(before), generous(after));
        let old = self.0.object::<Header>();
        // SAFETY: items are moved out of an object with one owner, and cloned out of any other.
        unsafe {
            let unshared = (*old).owners == 1;
            if unshared && before == 0 && Header::lead(old) == 0 {
                let room = length.saturating_add(after);
                let header = heap::resize(old, Header::allocated_size(old), Header::size(room))?;
                ((*header).items, (*header).room) = (Header::first_slot(header), room as u32);
                self.0.repoint(header);
                return Ok(());
            }
            let mut rebuilt = Self::with_room_for(length.saturating_add(before).saturating_add(after))?;
            let header = rebuilt.0.object::<Header>();
            (*header).items = (*header).items.add(before as usize);
            (*header).room -= before as u32;
            if (*old).checked_type.get() != FORGETFUL {
                rebuilt.remember_passing((*old).checked_type.get(), (*old).checked_length.get() as usize);
            }
            if unshared {
                ptr::copy_nonoverlapping((*old).items, (*header).items, length as usize);
                ((*header).length, (*old).length) = (length as u32, 0);
            } else {
                self.iter().for_each(|item| rebuilt.push_unchecked(item.clone()));
            }
            *self = rebuilt;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// The array `has_room`.
    #[inline(always)]
    pub unsafe fn push_unchecked(&mut self, item: Value) {
        // SAFETY: the caller is the only owner, and has made room.
        unsafe {
            let header = self.0.object::<Header>();
            (*header).items.add((*header).length as usize).write(item);
            (*header).length += 1;
        }
    }

    /// Whether an item can be added without moving or copying the others.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.header().owners == 1 && self.header().length < self.header().room
    }

    #[inline(always)]
    pub fn push(&mut self, item: impl Into<Value>) -> Result<()> {
        self.push_value(item.into())
    }

    #[inline(never)]
    fn push_value(&mut self, item: Value) -> Result<()> {
        self.reserve(1)?;
        // SAFETY: just reserved.
        unsafe { self.push_unchecked(item) };
        Ok(())
    }

    pub fn extend_from_slice(&mut self, items: &[Value]) -> Result<()> {
        self.reserve(items.len() as u64)?;
        // SAFETY: just reserved.
        items.iter().for_each(|item| unsafe { self.push_unchecked(item.clone()) });
        Ok(())
    }

    /// Grows to `length` with copies of `filler`. It never shrinks.
    pub fn pad_to(&mut self, length: u64, filler: &Value) -> Result<()> {
        let missing = length.saturating_sub(self.len() as u64);
        self.reserve(missing)?;
        // SAFETY: just reserved.
        (0..missing as usize).for_each(|_| unsafe { self.push_unchecked(filler.clone()) });
        Ok(())
    }

    /// Puts `items` in front, in amortized constant time each.
    pub fn prepend(&mut self, items: &[Value]) -> Result<()> {
        // SAFETY: room is made before the first item, and each slot is written as it joins the array.
        unsafe {
            if self.header().owners != 1 || Header::lead(self.0.object()) < items.len() {
                // Room at the end is kept too, or alternating with `push` would rebuild every time.
                self.rebuild(items.len() as u64, 1)?;
            }
            let header = self.unshared()?;
            header.checked_length.set(0);
            for item in items.iter().rev() {
                header.items = header.items.sub(1);
                header.items.write(item.clone());
                header.length += 1;
                header.room += 1;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Result<Option<Value>> {
        if self.is_empty() {
            return Ok(None);
        }
        let header = self.unshared()?;
        header.length -= 1;
        header.checked_length.set(header.checked_length.get().min(header.length));
        // SAFETY: the slot has just left the array.
        Ok(Some(unsafe { header.items.add(header.length as usize).read() }))
    }

    /// Removes the first item, in constant time.
    #[inline]
    pub fn shift(&mut self) -> Result<Option<Value>> {
        if self.is_empty() {
            return Ok(None);
        }
        let header = self.unshared()?;
        let first = header.items;
        (header.items, header.length, header.room) = (first.wrapping_add(1), header.length - 1, header.room - 1);
        header.checked_length.set(header.checked_length.get().saturating_sub(1));
        // SAFETY: the slot has just left the array.
        Ok(Some(unsafe { first.read() }))
    }

    pub fn truncate(&mut self, length: usize) -> Result<()> {
        if self.header().owners != 1 && length < self.len() {
            *self = Self::from_slice(&self[..length])?;
        }
        while self.len() > length {
            self.pop()?;
        }
        Ok(())
    }

    /// Replaces the item at `index`, which must exist.
    #[inline]
    pub fn set(&mut self, index: usize, item: Value) -> Result<()> {
        assert!(index < self.unshared()?.length as usize);
        // SAFETY: just checked.
        unsafe { self.replace_unshared(index, item) }.discard();
        Ok(())
    }

    /// # Safety
    ///
    /// This is the only owner, and the item exists.
    #[inline(always)]
    pub unsafe fn replace_unshared(&mut self, index: usize, item: Value) -> Value {
        let header = self.header();
        // SAFETY: the caller's promise.
        let slot = unsafe { &mut *header.items.add(index) };
        if header.checked_length.get() as usize > index && (item.is_object() || item.kind() != slot.kind()) {
            header.checked_length.set(index as u32);
        }
        std::mem::replace(slot, item)
    }

    /// The item at `index`, which must exist, for writing through.
    #[inline(always)]
    pub fn item_mut(&mut self, index: usize) -> Result<&mut Value> {
        assert!(index < self.unshared()?.length as usize);
        // SAFETY: just checked.
        Ok(unsafe { self.unshared_item(index) })
    }

    /// # Safety
    ///
    /// This is the only owner, and the item exists.
    #[inline(always)]
    pub unsafe fn unshared_item(&mut self, index: usize) -> &mut Value {
        let header = self.header();
        header.checked_length.set(header.checked_length.get().min(index as u32));
        // SAFETY: the caller's promise.
        unsafe { &mut *header.items.add(index) }
    }

    pub fn as_mut_slice(&mut self) -> Result<&mut [Value]> {
        let header = self.unshared()?;
        header.checked_length.set(0);
        // SAFETY: this is the only owner.
        Ok(unsafe { slice::from_raw_parts_mut(header.items, header.length as usize) })
    }

    /// How many leading items are known to pass the type with this id.
    #[inline]
    pub fn known_to_pass(&self, type_id: u32) -> usize {
        let header = self.header();
        if header.checked_type.get() == type_id { header.checked_length.get() as usize } else { 0 }
    }

    pub fn remember_passing(&self, type_id: u32, length: usize) {
        let header = self.header();
        if header.checked_type.get() != FORGETFUL {
            header.checked_type.set(type_id);
            header.checked_length.set(length as u32);
        }
    }

    /// Marks an array that runs will share, so that none of them finds it already checked.
    pub fn into_constant(self) -> Self {
        self.header().checked_type.set(FORGETFUL);
        self
    }
}

impl Deref for Array {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        let header = self.header();
        // SAFETY: that many items are initialized, and a shared array is never written.
        unsafe { slice::from_raw_parts(header.items, header.length as usize) }
    }
}

/// Walks the items that the array had when the walk began, whatever the script does meanwhile.
pub struct Items {
    array: Array,
    next: usize,
}

impl IntoIterator for Array {
    type Item = Value;
    type IntoIter = Items;

    fn into_iter(self) -> Items {
        Items { array: self, next: 0 }
    }
}

impl Iterator for Items {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        let item = self.array.get(self.next)?.clone();
        self.next += 1;
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.array.len() - self.next;
        (left, Some(left))
    }
}
