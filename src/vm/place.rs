//! Follows a place from its variable to the value that a write should change.

#![allow(unsafe_code)]

use super::Vm;
use super::glance::{entry_at, item_at};
use crate::bytecode::*;
use crate::library::{FromValue, Index, index};
use crate::value::*;

/// The position in an array, or the slot in a hash, that a step leads to.
#[inline(always)]
fn position(container: &Value, key: &Value) -> Option<usize> {
    match container.cast::<Array>() {
        Some(array) if key.is_small_int() => index::position(key.small_int(), array.len()),
        Some(array) => index::position(Index::from_value(key)?.0, array.len()),
        None => container.cast::<Hash>()?.slot_of(&*key.borrow_key()?),
    }
}

#[inline(always)]
fn is_collection(value: &Value) -> bool {
    value.cast::<Array>().is_some() || value.cast::<Hash>().is_some()
}

impl Vm {
    #[inline(always)]
    fn root(&mut self, root: Root) -> *mut Value {
        match root {
            Root::Register(register) => &raw mut self.stack[register],
            Root::Field(field) => {
                self.stack[Reg::SELF].cast::<Instance>().expect("a method has a `self`").slot(field.0 as usize)
            }
            Root::Static(program, slot) => self.files.static_mut(program, slot),
        }
    }

    #[inline(always)]
    fn key<'a>(&'a self, step: &'a Step) -> &'a Value {
        match step {
            Step::Index(register) => &self.stack[*register],
            Step::Key(key) => key.as_value(),
        }
    }

    /// What the place holds, if its path still leads anywhere.
    #[inline]
    pub(super) fn peek(&mut self, place: &Place) -> Option<&Value> {
        // SAFETY: the verifier has checked the field, and nothing is written while the reference lasts.
        let root = unsafe { &*self.root(place.root) };
        place.path.iter().try_fold(root, |container, step| {
            let position = position(container, self.key(step))?;
            container
                .cast::<Array>()
                .map(|array| &array[position])
                .or_else(|| Some(&container.cast::<Hash>()?.slots()[position]))
        })
    }

    /// The place's content, once every container on the way to it has no other owner.
    #[inline(never)]
    pub(super) fn locate(&mut self, place: &Place) -> Result<Option<&mut Value>> {
        self.locate_in_line(place)
    }
    #[inline(always)]
    fn locate_in_line(&mut self, place: &Place) -> Result<Option<&mut Value>> {
        // SAFETY: as for `peek`. A key is read out of its register before the container is written, and no script
        // code runs while the result borrows the VM.
        let mut content = unsafe { &mut *self.root(place.root) };
        for step in &place.path {
            let Some(position) = position(content, self.key(step)) else { return Ok(None) };
            content = if content.cast::<Array>().is_some() {
                content.cast_mut::<Array>().expect("it was just seen").item_mut(position)?
            } else {
                content.cast_mut::<Hash>().expect("only a collection has positions").slot_mut(position)?
            };
        }
        Ok(Some(content))
    }

    /// The place's content, if a glance shows that only `copy` shares it, and that nothing shares the way to it.
    #[inline(never)]
    pub(super) fn evidently_writable(&mut self, copy: Reg, place: &Place) -> Option<*mut Value> {
        // SAFETY: as for `locate`. Each container has one owner, and each position is inside it.
        unsafe {
            let mut content = &mut *self.root(place.root);
            for step in &place.path {
                let key = self.key(step);
                if content.owners() != 1 {
                    return None;
                }
                content = if item_at(content, key).is_some() {
                    content.cast_mut::<Array>()?.unshared_item(key.small_int() as usize)
                } else {
                    let (_, slot) = entry_at(content, key)?;
                    content.cast_mut::<Hash>()?.unshared_slot(slot)
                };
            }
            let copy = &self.stack[copy];
            (content.owners() == 2 && content.is(copy) && !std::ptr::eq(content, copy)).then_some(content)
        }
    }

    /// What a write to `target` should change: the content of its place, if it is a copy of that, or else itself.
    #[inline(never)]
    pub(super) fn writable(&mut self, target: Reg, place: Option<&Place>) -> Result<&mut Value> {
        self.writable_in_line(target, place)
    }

    #[inline(always)]
    pub(super) fn writable_in_line(&mut self, target: Reg, place: Option<&Place>) -> Result<&mut Value> {
        let copy = &raw mut self.stack[target];
        // SAFETY: the register outlives the borrow of the VM, and is touched only if it is not the content.
        unsafe {
            if let Some(place) = place.filter(|_| is_collection(&*copy))
                && let Some(content) = self.locate_in_line(place)?.map(std::ptr::from_mut)
                && content != copy
                && (*content).kind() == (*copy).kind()
            {
                (*copy).take().discard();
                return Ok(&mut *content);
            }
            Ok(&mut *copy)
        }
    }

    /// Runs `write` on what `writable` gives, letting it read the rest of the VM.
    #[inline]
    pub(super) fn write_with<T>(
        &mut self,
        target: Reg,
        place: Option<&Place>,
        write: impl FnOnce(&mut Value, &Vm) -> Result<T>,
    ) -> Result<T> {
        let content = std::ptr::from_mut(self.writable(target, place)?);
        // SAFETY: the value is out of its slot while `write` sees the VM, and `write` runs no script code, so the
        // containers around the slot stay where they are.
        unsafe {
            let mut value = (*content).take();
            let result = write(&mut value, self);
            *content = value;
            result
        }
    }

    pub(super) fn forget(&mut self, target: Reg, place: &Place) {
        let copy = self.stack[target].identity();
        if is_collection(&self.stack[target]) && self.peek(place).is_some_and(|content| content.identity() == copy) {
            self.stack[target] = Value::UNSET;
        }
    }

    /// Undoes `forget`, with whatever the place holds now.
    #[inline(always)]
    pub(super) fn recall(&mut self, target: Reg, place: Option<&Place>) {
        if let Some(place) = place.filter(|_| self.stack[target].is_unset()) {
            self.stack[target] = self.peek(place).filter(|content| !content.is_unset()).cloned().unwrap_or_default();
        }
    }
}
