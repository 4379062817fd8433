//! Hashes: string keys in insertion order. The values follow the header, one for each slot of the keys.

use std::cell::Cell;
use std::slice;

use super::array::FORGETFUL;
use super::keys::Keys;
use super::*;
use crate::quota;

#[repr(C, align(8))]
pub(super) struct Header {
    owners: u32,
    /// Slots in use, gaps included: as many as the keys have.
    used: u32,
    /// `None` only while no slot is in use.
    keys: Option<Keys>,
    length: u32,
    capacity: u32,
    /// The id of the type that this hash last passed, or 0.
    checked_type: Cell<u32>,
}

impl Header {
    #[inline(always)]
    fn size(capacity: u32) -> u64 {
        size_of::<Self>() as u64 + u64::from(capacity) * size_of::<Value>() as u64
    }

    #[inline(always)]
    fn values(header: *mut Self) -> *mut Value {
        header.wrapping_add(1).cast()
    }
}

#[inline]
pub(super) unsafe fn destroy(header: *mut Header) {
    // SAFETY: the caller has the last reference.
    unsafe {
        let size = Header::size((*header).capacity) as usize;
        heap::drop_values(Header::values(header), (*header).used as usize);
        header.drop_in_place();
        heap::free(header, size);
    }
}

#[derive(Clone)]
#[repr(transparent)]
pub struct Hash(Value);

// SAFETY: only this file makes objects of this kind.
unsafe impl Typed for Hash {
    const KIND: Kind = Kind::Hash;
}

impl Hash {
    pub fn new() -> Result<Self> {
        Self::allocate(None, 0)
    }

    pub fn with_capacity(capacity: usize) -> Result<Self> {
        let capacity = u32::try_from(capacity).unwrap_or(u32::MAX);
        Self::allocate(Some(Keys::with_capacity(capacity)?), capacity)
    }

    #[inline(always)]
    fn allocate(keys: Option<Keys>, capacity: u32) -> Result<Self> {
        let header = heap::allocate::<Header>(Header::size(capacity))?;
        // SAFETY: the memory is fresh, and large enough.
        unsafe { header.write(Header { owners: 1, used: 0, keys, length: 0, capacity, checked_type: Cell::new(0) }) };
        Ok(Self(Value::from_object(Kind::Hash, header)))
    }

    /// `Hash::of([("days", days), ("hours", hours)])`.
    pub fn of<'k>(entries: impl IntoIterator<Item = (&'k str, Value)>) -> Result<Self> {
        let mut hash = Self::new()?;
        for (key, value) in entries {
            hash.insert(Str::new(key)?, value)?;
        }
        Ok(hash)
    }

    /// A hash that shares this one's keys, with a value from `value_for` in each slot. This is how records are made:
    /// it is one allocation, and no key is looked at. In a hash that was never deleted from, slots count from 0.
    #[inline(always)]
    pub fn with_same_keys(&self, mut value_for: impl FnMut(usize) -> Value) -> Result<Self> {
        let header = self.header();
        let hash = Self::allocate(header.keys.clone(), header.used)?;
        let fresh = hash.0.object::<Header>();
        // SAFETY: the hash is new, and each slot is written before it counts as used.
        unsafe {
            for slot in 0..header.used as usize {
                Header::values(fresh).add(slot).write(value_for(slot));
                (*fresh).used += 1;
            }
            (*fresh).length = header.length;
        }
        Ok(hash)
    }

    /// Whether the two are known to have the same keys in the same slots.
    pub fn shares_keys_with(&self, other: &Self) -> bool {
        self.header().keys.as_ref().zip(other.header().keys.as_ref()).is_some_and(|(mine, theirs)| mine.same_as(theirs))
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: this word keeps the object alive.
        unsafe { &*self.0.object() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.header().length as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    fn key_slots(&self) -> &[Value] {
        self.header().keys.as_ref().map_or(&[], Keys::slots)
    }

    /// The value in each slot; a gap holds nil.
    #[inline(always)]
    pub fn slots(&self) -> &[Value] {
        // SAFETY: that many are initialized, and a shared hash is never written.
        unsafe { slice::from_raw_parts(Header::values(self.0.object()), self.header().used as usize) }
    }

    #[inline(never)]
    pub fn slot_of(&self, key: &Str) -> Option<usize> {
        self.header().keys.as_ref()?.find(key)
    }

    /// The slot of a key, if a glance finds it. `slot_of` has the last word.
    #[inline(always)]
    pub fn evident_slot_of(&self, key: &Str) -> Option<usize> {
        self.header().keys.as_ref()?.find_at_a_glance(key)
    }

    /// # Safety
    ///
    /// This is the only owner, and the slot is in use.
    #[inline(always)]
    pub unsafe fn unshared_slot(&mut self, slot: usize) -> &mut Value {
        self.header().checked_type.set(0);
        // SAFETY: the caller's promise.
        unsafe { &mut *Header::values(self.0.object()).add(slot) }
    }

    /// The value in the slot that `hint` names, if that slot has this very key.
    #[inline(always)]
    pub fn at_hint(&self, key: &Str, hint: &Cell<u16>) -> Option<&Value> {
        let (header, slot) = (self.header(), usize::from(hint.get()));
        // SAFETY: a slot is in use, so there are keys, with as many slots.
        unsafe {
            let is_there = slot < header.used as usize
                && header.keys.as_ref().unwrap_unchecked().slots().get_unchecked(slot).is(key.as_value());
            if is_there { Some(self.slots().get_unchecked(slot)) } else { None }
        }
    }

    /// As `slot_of`, trying first the slot that the key had the last time this `hint` was used.
    #[inline(always)]
    pub fn hinted_slot_of(&self, key: &Str, hint: &Cell<u16>) -> Option<usize> {
        if self.at_hint(key, hint).is_some() { Some(hint.get().into()) } else { self.slot_despite_hint(key, hint) }
    }

    #[inline(never)]
    fn slot_despite_hint(&self, key: &Str, hint: &Cell<u16>) -> Option<usize> {
        let hinted = usize::from(hint.get());
        if self.key_slots().get(hinted).and_then(Value::cast::<Str>) == Some(key) {
            return Some(hinted);
        }
        self.slot_of(key).inspect(|slot| hint.set(*slot as u16))
    }

    #[inline(never)]
    pub fn get(&self, key: &Str) -> Option<&Value> {
        let slot = self.header().keys.as_ref()?.find(key)?;
        self.slots().get(slot)
    }

    /// As `get`, with a hint. The key must be under 64 bytes: a longer one is charged for only if the hint fails.
    #[inline(always)]
    pub fn get_hinted(&self, key: &Str, hint: &Cell<u16>) -> Option<&Value> {
        // SAFETY: a slot that was found is in use.
        self.hinted_slot_of(key, hint).map(|slot| unsafe { self.slots().get_unchecked(slot) })
    }

    pub fn contains(&self, key: &Str) -> bool {
        self.slot_of(key).is_some()
    }

    /// The value in a slot that is in use, for writing.
    #[inline(always)]
    pub fn slot_mut(&mut self, slot: usize) -> Result<&mut Value> {
        if self.header().owners != 1 {
            self.unshare()?;
        }
        assert!(slot < self.slots().len());
        // SAFETY: this is the only owner, and the slot is in use.
        Ok(unsafe { self.unshared_slot(slot) })
    }

    #[inline(never)]
    fn unshare(&mut self) -> Result<()> {
        *self = self.with_same_keys(|slot| self.slots()[slot].clone())?;
        Ok(())
    }

    pub fn get_mut(&mut self, key: &Str) -> Result<Option<&mut Value>> {
        self.slot_of(key).map(|slot| self.slot_mut(slot)).transpose()
    }

    /// Stores `value`. A key that is already here keeps its position.
    #[inline(always)]
    pub fn insert(&mut self, key: Str, value: impl Into<Value>) -> Result<()> {
        self.insert_value(key, value.into())
    }

    fn insert_value(&mut self, key: Str, value: Value) -> Result<()> {
        match self.slot_of(&key) {
            Some(slot) => {
                self.slot_mut(slot)?.assign(value);
                Value::from(key).discard();
            }
            None => self.add(key, value)?,
        }
        Ok(())
    }

    /// Stores `value` under a key that is known not to be here.
    pub fn add(&mut self, key: Str, value: Value) -> Result<()> {
        let header = self.header();
        if header.owners != 1 || header.used == header.capacity || !header.keys.as_ref().is_some_and(Keys::can_add) {
            self.rebuild((self.len() * 2).max(4))?;
        }
        let header = self.0.object::<Header>();
        // SAFETY: this is the only owner, and both the keys and the values have room.
        unsafe {
            (*header).keys.as_mut().unwrap_unchecked().add(key);
            Header::values(header).add((*header).used as usize).write(value);
            (*header).used += 1;
            (*header).length += 1;
            (*header).checked_type.set(0);
        }
        Ok(())
    }

    /// Gives this word an object and keys of its own, without gaps.
    #[inline(never)]
    fn rebuild(&mut self, capacity: usize) -> Result<()> {
        // Placing a key again is slower than the copying that the allocation pays for.
        quota::charge_items(self.len())?;
        let mut rebuilt = Self::with_capacity(capacity)?;
        for (key, value) in self.iter() {
            rebuilt.add(key.clone(), value.clone())?;
        }
        *self = rebuilt;
        Ok(())
    }

    /// Removes an entry, in amortized constant time.
    pub fn remove(&mut self, key: &Str) -> Result<Option<Value>> {
        if !self.contains(key) {
            return Ok(None);
        }
        let header = self.header();
        let mostly_gaps = header.used / 2 > header.length + 4;
        if header.owners != 1 || header.keys.as_ref().is_some_and(Keys::is_shared) || mostly_gaps {
            self.rebuild(self.len())?;
        }
        let Some(slot) = self.slot_of(key) else { return Ok(None) };
        let value = self.slot_mut(slot)?.take();
        // SAFETY: this is the only owner, and it has keys.
        unsafe {
            let header = &mut *self.0.object::<Header>();
            header.keys.as_mut().unwrap_unchecked().remove(slot);
            header.length -= 1;
        }
        Ok(Some(value))
    }

    /// The first entry at or after `slot`, with its own slot.
    #[inline]
    pub fn entry_from(&self, slot: usize) -> Option<(usize, &Str, &Value)> {
        let keys = self.key_slots();
        (slot..keys.len()).find_map(|slot| Some((slot, keys[slot].cast()?, &self.slots()[slot])))
    }

    /// As `entry_from`, for a walk that may end early, and so has not paid for the gaps.
    #[inline]
    pub fn walk_from(&self, slot: usize) -> Option<(usize, &Str, &Value)> {
        let entry = self.entry_from(slot);
        quota::burn(entry.map_or(0, |(found, ..)| (found - slot) as u32 / 32));
        entry
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Str, &Value)> + Clone {
        self.key_slots().iter().zip(self.slots()).filter_map(|(key, value)| Some((key.cast()?, value)))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Str> {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    #[inline]
    pub fn is_known_to_pass(&self, type_id: u32) -> bool {
        self.header().checked_type.get() == type_id
    }

    pub fn remember_passing(&self, type_id: u32) {
        if !self.is_known_to_pass(FORGETFUL) {
            self.header().checked_type.set(type_id);
        }
    }

    /// Marks a hash that runs will share, so that none of them finds it already checked.
    pub fn into_constant(self) -> Self {
        self.header().checked_type.set(FORGETFUL);
        self
    }
}

/// Walks the entries that the hash had when the walk began, whatever the script does meanwhile.
pub struct Entries {
    hash: Hash,
    next: usize,
}

impl IntoIterator for Hash {
    type Item = (Str, Value);
    type IntoIter = Entries;

    fn into_iter(self) -> Entries {
        Entries { hash: self, next: 0 }
    }
}

impl Iterator for Entries {
    type Item = (Str, Value);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (slot, key, value) = self.hash.walk_from(self.next)?;
        self.next = slot + 1;
        Some((key.clone(), value.clone()))
    }
}
