//! A list on its way into the tree.

use std::ops::{Deref, DerefMut};

use bumpalo::Bump;

/// It grows on the heap, because an arena would keep every smaller copy of it.
pub struct List<'a, T> {
    items: Vec<T>,
    arena: &'a Bump,
}

impl<'a, T> List<'a, T> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { items: Vec::new(), arena }
    }

    /// Moves the items into the arena, leaving the list empty.
    pub fn finish(&mut self) -> &'a [T] {
        self.arena.alloc_slice_fill_iter(self.items.drain(..))
    }
}

impl<T> Deref for List<'_, T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for List<'_, T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}
