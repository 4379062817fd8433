//! Instances: the one kind of value that is shared and mutable, and so the one that can form a cycle.
//!
//! A slot for each instance variable that the class mentions follows the header. Every instance of a heap is on that
//! heap's ring, which is how cycles are found.

use std::cell::Cell;
use std::ptr;

use super::*;

#[repr(C, align(8))]
pub(super) struct Header {
    owners: u32,
    class_id: u32,
    link: Link,
    class: Object<Class>,
    /// Nil, or a hash of the variables that were assigned from outside and that the class never mentions.
    /// It is the last field, so that it and the slots are one run of values.
    extras: Value,
}

struct Link {
    previous: *mut Link,
    next: *mut Link,
}

impl Header {
    fn size(slots: usize) -> usize {
        size_of::<Self>() + slots * size_of::<Value>()
    }
}

pub(super) unsafe fn destroy(header: *mut Header) {
    // SAFETY: the caller has the last reference, and the neighbours on the ring are alive.
    unsafe {
        let Link { previous, next } = (*header).link;
        ((*previous).next, (*next).previous) = (next, previous);
        let class: &Class = &(*header).class;
        let slots = class.fields.len();
        heap::drop_values(header.add(1).cast(), slots);
        header.drop_in_place();
        heap::free(header, Header::size(slots));
    }
}

#[derive(Clone)]
#[repr(transparent)]
pub struct Instance(Value);

// SAFETY: only this file makes objects of this kind.
unsafe impl Typed for Instance {
    const KIND: Kind = Kind::Instance;
}

impl Instance {
    /// An instance with no variable set. It must be made inside a heap.
    pub fn new(class: &Object<Class>) -> Result<Self> {
        let ring = CURRENT_RING.get();
        assert!(!ring.is_null());
        let slots = class.fields.len();
        let header = heap::allocate::<Header>(Header::size(slots) as u64)?;
        // SAFETY: the memory is fresh and large enough, and the ring's links are alive.
        unsafe {
            let link = Link { previous: (*ring).previous, next: ring };
            header.write(Header { owners: 1, class_id: class.id, link, class: class.clone(), extras: Value::NIL });
            (*(*ring).previous).next = &raw mut (*header).link;
            (*ring).previous = &raw mut (*header).link;
            (0..slots).for_each(|slot| header.add(1).cast::<Value>().add(slot).write(Value::UNSET));
        }
        Ok(Self(Value::from_object(Kind::Instance, header)))
    }

    #[inline(always)]
    fn header(&self) -> *mut Header {
        self.0.object()
    }

    #[inline(always)]
    pub fn class(&self) -> &Object<Class> {
        // SAFETY: this word keeps the object alive, and its class never changes.
        unsafe { &(*self.header()).class }
    }

    #[inline(always)]
    pub fn class_id(&self) -> u32 {
        // SAFETY: as for `class`.
        unsafe { (*self.header()).class_id }
    }

    /// The address of a slot, which is valid if the class has that many fields.
    #[inline(always)]
    pub fn slot(&self, slot: usize) -> *mut Value {
        self.header().wrapping_add(1).cast::<Value>().wrapping_add(slot)
    }

    fn extras(&self) -> *mut Value {
        self.slot(0).wrapping_sub(1)
    }

    /// The extras and the slots.
    pub(super) fn contents(&self) -> *mut [Value] {
        ptr::slice_from_raw_parts_mut(self.extras(), self.class().fields.len() + 1)
    }

    /// The instance variable `name`, if it is set.
    pub fn variable(&self, name: &Str) -> Option<Value> {
        // SAFETY: the slot is the class's own, and no reference into the instance outlives this call.
        unsafe {
            match self.class().fields.position(name) {
                Some(slot) => Some((*self.slot(slot)).clone()).filter(|value| !value.is_unset()),
                None => (*self.extras()).cast::<Hash>()?.get(name).cloned(),
            }
        }
    }

    pub fn set_variable(&self, name: &Str, value: Value) -> Result<()> {
        // SAFETY: as for `variable`. What is replaced is dropped only after the write.
        unsafe {
            if let Some(slot) = self.class().fields.position(name) {
                drop(self.slot(slot).replace(value));
                return Ok(());
            }
            let mut extras = self.extras().replace(Value::NIL).cast_into::<Hash>().or_else(|_| Hash::new())?;
            let stored = extras.insert(name.clone(), value);
            self.extras().write(extras.into());
            stored
        }
    }

    /// Every instance variable that is set, by name.
    pub fn variables(&self) -> Result<Hash> {
        let mut variables = Hash::new()?;
        for (name, _) in self.class().fields.iter() {
            if let Some(value) = self.variable(name) {
                variables.add(name.clone(), value)?;
            }
        }
        // SAFETY: as for `variable`.
        for (name, value) in unsafe { (*self.extras()).clone() }.cast::<Hash>().into_iter().flat_map(Hash::iter) {
            variables.add(name.clone(), value.clone())?;
        }
        Ok(variables)
    }

    /// A new instance with the same variables.
    pub fn duplicate(&self) -> Result<Self> {
        let copy = Self::new(self.class())?;
        // SAFETY: the two are different objects of one class.
        unsafe { (*copy.contents()).clone_from_slice(&*self.contents()) };
        Ok(copy)
    }
}

thread_local! {
    static CURRENT_RING: Cell<*mut Link> = const { Cell::new(ptr::null_mut()) };
}

/// The link that a heap's ring of instances starts and ends at.
pub(super) struct Ring(*mut Link);

impl Ring {
    pub fn new() -> Self {
        let link = Box::into_raw(Box::new(Link { previous: ptr::null_mut(), next: ptr::null_mut() }));
        // SAFETY: just allocated.
        unsafe { link.write(Link { previous: link, next: link }) };
        Self(link)
    }

    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT_RING.replace(self.0);
        let result = work();
        CURRENT_RING.set(outer);
        result
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        // SAFETY: the link is ours. Instances that outlive their heap are left on a ring without it.
        unsafe {
            let Link { previous, next } = *self.0;
            ((*previous).next, (*next).previous) = (next, previous);
            drop(Box::from_raw(self.0));
        }
    }
}

/// Walks the current heap's instances, oldest first. It owns the one that it stands on, so others may be freed.
pub(super) fn all() -> impl Iterator<Item = Instance> {
    let ring = CURRENT_RING.get();
    let after = move |link: *mut Link| {
        // SAFETY: `link` is the ring's own or that of an instance that the walk owns, so its neighbour is alive.
        let next = unsafe { link.as_ref() }.map(|link| link.next).filter(|next| *next != ring)?;
        let header = next.wrapping_byte_sub(std::mem::offset_of!(Header, link));
        Some(Instance(Value::clone(&std::mem::ManuallyDrop::new(Value::from_object(Kind::Instance, header)))))
    };
    let mut current: Option<Instance> = None;
    std::iter::from_fn(move || {
        // SAFETY: the walk owns this instance.
        current = after(current.as_ref().map_or(ring, |instance| unsafe { &raw mut (*instance.header()).link }));
        current.clone()
    })
    .fuse()
}

/// Unsets every variable.
pub(super) fn empty(instance: &Instance) {
    let contents = instance.contents();
    for at in 0..contents.len() {
        // SAFETY: the position is in range, and what is replaced is dropped only after the write.
        drop(unsafe { contents.cast::<Value>().add(at).replace(Value::UNSET) });
    }
}
