//! The keys of a hash, in order. Hashes made from one literal, or copied from one another, share theirs.
//!
//! A key's position is its *slot*. Deleting leaves a gap, so that later keys keep theirs. Beyond a few keys, an
//! open-addressed table of slots follows them.

use std::ptr::NonNull;
use std::slice;

use super::*;
use crate::quota;

/// Up to this many keys are searched one by one.
const MOST_WITHOUT_TABLE: u32 = 8;
const VACANT: u32 = u32::MAX;

#[repr(C, align(8))]
struct Header {
    owners: u32,
    /// Slots in use, gaps included.
    used: u32,
    capacity: u32,
    /// A power of two, or 0 when there is no table.
    buckets: u32,
}

pub(super) struct Keys(NonNull<Header>);

impl Keys {
    fn size(capacity: u64, buckets: u64) -> u64 {
        size_of::<Header>() as u64 + capacity * size_of::<Value>() as u64 + buckets * size_of::<u32>() as u64
    }

    pub fn with_capacity(capacity: u32) -> Result<Self> {
        let buckets = if capacity > MOST_WITHOUT_TABLE { (u64::from(capacity) * 2).next_power_of_two() } else { 0 };
        let header = heap::allocate::<Header>(Self::size(capacity.into(), buckets))?;
        // SAFETY: the memory is fresh and large enough, and `VACANT` is all ones.
        unsafe {
            header.write(Header { owners: 1, used: 0, capacity, buckets: buckets as u32 });
            let keys = Self(NonNull::new_unchecked(header));
            if buckets > 0 {
                keys.table().write_bytes(0xff, buckets as usize);
            }
            Ok(keys)
        }
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: this handle keeps the object alive.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn first_slot(&self) -> *mut Value {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    #[inline(always)]
    fn table(&self) -> *mut u32 {
        self.first_slot().wrapping_add(self.header().capacity as usize).cast()
    }

    /// Each slot holds a string, or is unset.
    #[inline(always)]
    pub fn slots(&self) -> &[Value] {
        // SAFETY: that many slots are initialized.
        unsafe { slice::from_raw_parts(self.first_slot(), self.header().used as usize) }
    }

    pub fn is_shared(&self) -> bool {
        self.header().owners > 1
    }

    pub fn can_add(&self) -> bool {
        !self.is_shared() && self.header().used < self.header().capacity
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    #[inline(always)]
    pub fn find(&self, key: &Str) -> Option<usize> {
        if key.as_value().is_object() { self.find_long(key) } else { self.find_short(key) }
    }

    /// As `find`, but calling nothing, and so it may miss a long key.
    #[inline(always)]
    pub fn find_at_a_glance(&self, key: &Str) -> Option<usize> {
        if !key.as_value().is_object() {
            return self.find_short(key);
        }
        self.find_by(
            key.known_hash_code()?,
            #[inline(always)]
            |slot| {
                slot.is(key.as_value())
                    || (key.len() <= text::TWO_WORDS && long_key(slot).is_some_and(|known| text::same_ends(known, key)))
            },
        )
    }

    #[inline(always)]
    fn find_short(&self, key: &Str) -> Option<usize> {
        self.find_by(key.hash_code(), |slot| slot.is(key.as_value()))
    }

    #[inline(always)]
    fn find_long(&self, key: &Str) -> Option<usize> {
        quota::burn((key.len() as u64 / quota::BYTES_PER_STEP) as u32);
        let bytes = key.as_bytes();
        self.find_by(
            if self.header().buckets == 0 { 0 } else { key.hash_code() },
            #[inline(always)]
            |slot| slot.is(key.as_value()) || long_key(slot).is_some_and(|known| text::same_long_bytes(known, bytes)),
        )
    }

    #[inline(always)]
    fn find_by(&self, mut bucket: u32, matches: impl Fn(&Value) -> bool) -> Option<usize> {
        let Some(mask) = self.header().buckets.checked_sub(1) else { return self.slots().iter().position(matches) };
        loop {
            // SAFETY: buckets are masked, and hold slots in use. Half are vacant, so the search ends.
            unsafe {
                let slot = *self.table().add((bucket & mask) as usize);
                if slot == VACANT {
                    return None;
                }
                if matches(&*self.first_slot().add(slot as usize)) {
                    return Some(slot as usize);
                }
            }
            bucket = bucket.wrapping_add(1);
        }
    }

    /// Gives the next slot to a key that is not yet here.
    #[inline]
    pub fn add(&mut self, key: Str) {
        assert!(self.can_add());
        let slot = self.header().used;
        // SAFETY: this is the only owner, there is room, and the table has a vacant bucket.
        unsafe {
            if let Some(mask) = self.header().buckets.checked_sub(1) {
                let mut bucket = key.hash_code();
                // A deleted key's bucket is taken over, or deleting and adding one key would build an ever longer chain.
                while let taken = *self.table().add((bucket & mask) as usize)
                    && taken != VACANT
                    && !(*self.first_slot().add(taken as usize)).is_unset()
                {
                    bucket = bucket.wrapping_add(1);
                }
                *self.table().add((bucket & mask) as usize) = slot;
            }
            self.first_slot().add(slot as usize).write(key.into());
            self.0.as_mut().used += 1;
        }
    }

    pub fn remove(&mut self, slot: usize) {
        assert!(!self.is_shared() && slot < self.slots().len());
        // SAFETY: just checked. The slot's bucket stays, so that searches go on past it.
        unsafe { *self.first_slot().add(slot) = Value::UNSET };
    }
}

#[inline(always)]
fn long_key(slot: &Value) -> Option<&Str> {
    if slot.is_object() { slot.cast() } else { None }
}

impl Clone for Keys {
    #[inline(always)]
    fn clone(&self) -> Self {
        // SAFETY: this handle keeps the object alive.
        unsafe { (*self.0.as_ptr()).owners += 1 };
        Self(self.0)
    }
}

impl Drop for Keys {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn destroy(keys: &mut Keys) {
            let &Header { used, capacity, buckets, .. } = keys.header();
            // SAFETY: this was the last handle.
            unsafe {
                heap::drop_values(keys.first_slot(), used as usize);
                heap::free(keys.0.as_ptr(), Keys::size(capacity.into(), buckets.into()) as usize);
            }
        }
        // SAFETY: this handle owns one reference.
        unsafe { self.0.as_mut().owners -= 1 };
        if self.header().owners == 0 {
            destroy(self);
        }
    }
}
