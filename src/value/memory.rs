//! Metered memory for work that is not a script value.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use super::{Result, heap};
use crate::quota::{self, Halt};

/// Bytes that count against the run until this is dropped. Take one before calling a crate that allocates.
#[derive(Debug, Default)]
pub struct Reservation(usize);

impl Reservation {
    pub fn new(bytes: u64) -> Result<Self> {
        Ok(Self(heap::reserve(bytes)?))
    }

    /// As `new`, and also makes sure that the bytes can be had, for a crate that would abort without them.
    pub fn probed(bytes: u64) -> Result<Self> {
        const WORTH_PROBING: usize = 1 << 16;
        let reservation = Self::new(bytes)?;
        if reservation.0 >= WORTH_PROBING {
            let mut probe = Vec::<u8>::new();
            probe.try_reserve_exact(reservation.0).map_err(|_| Halt::Memory)?;
            std::hint::black_box(&probe);
        }
        Ok(reservation)
    }

    pub fn grow(&mut self, bytes: u64) -> Result<()> {
        self.0 += heap::reserve(bytes)?;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        quota::refund(self.0);
    }
}

/// A `Vec` that pays before it grows.
#[derive(Debug)]
pub struct Buffer<T> {
    items: Vec<T>,
    paid: Reservation,
}

impl<T> Buffer<T> {
    pub const fn new() -> Self {
        Self { items: Vec::new(), paid: Reservation(0) }
    }

    pub fn with_capacity(capacity: usize) -> Result<Self> {
        let mut buffer = Self::new();
        buffer.reserve(capacity)?;
        Ok(buffer)
    }

    pub fn filled(item: T, count: usize) -> Result<Self>
    where
        T: Clone,
    {
        let mut buffer = Self::new();
        buffer.pad_to(count, item)?;
        Ok(buffer)
    }

    /// Grows to `length` with copies of `item`. It never shrinks.
    pub fn pad_to(&mut self, length: usize, item: T) -> Result<()>
    where
        T: Clone,
    {
        self.reserve(length.saturating_sub(self.len()))?;
        self.items.resize(length.max(self.len()), item);
        Ok(())
    }

    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        if more > self.items.capacity() - self.items.len() { self.grow(more) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<()> {
        let capacity = self.items.capacity() as u64;
        let wanted = (self.items.len() as u64).saturating_add(more as u64).max(capacity * 2).max(4);
        self.paid.grow((wanted - capacity).saturating_mul(size_of::<T>() as u64))?;
        Ok(self.items.try_reserve_exact(wanted as usize - self.items.len()).map_err(|_| Halt::Memory)?)
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(())
    }

    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<()>
    where
        T: Clone,
    {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// Values that belong to no run, such as a script's constants. They are made and freed at nobody's expense.
///
/// Runs may share them, as long as this outlives those runs' references.
pub struct Unmetered<T>(ManuallyDrop<T>);

impl<T> Unmetered<T> {
    pub fn new<E>(make: impl FnOnce() -> Result<T, E>) -> Result<Self, E> {
        quota::unmetered(make).map(|made| Self(ManuallyDrop::new(made)))
    }
}

impl<T> Deref for Unmetered<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Drop for Unmetered<T> {
    fn drop(&mut self) {
        // SAFETY: the content is not used again.
        quota::unmetered(|| unsafe { ManuallyDrop::drop(&mut self.0) });
    }
}
