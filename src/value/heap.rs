//! Allocates and frees objects, on the current meter's account.

#[cfg(not(target_arch = "wasm32"))]
use std::alloc as allocator;
use std::alloc::Layout;
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

use super::instance::Ring;
use super::*;
use crate::quota::{self, BYTES_PER_STEP, Halt, Meter};

/// No object is larger, so that lengths fit 32 bits and sums of two sizes cannot overflow.
const LARGEST_OBJECT: u64 = i32::MAX as u64 - 64;

/// The memory of one run: its meter, and the instances that it has made.
///
/// A value must be dropped inside the heap that it was made in.
pub struct Heap {
    meter: Meter,
    instances: Ring,
}

impl Heap {
    pub fn new(meter: Meter) -> Self {
        Self { meter, instances: Ring::new() }
    }

    /// The meter, for use outside `enter`; inside it, see `quota::with_meter`.
    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        self.instances.enter(|| self.meter.enter(|| error::isolate(work)))
    }

    /// Empties every instance of the current heap, so that cycles are freed along with everything else.
    pub fn break_cycles() {
        instance::all().for_each(|instance| instance::empty(&instance));
    }
}

/// Pays for `bytes` of new memory, in steps and against the memory quota.
#[inline(always)]
pub(super) fn reserve(bytes: u64) -> Result<usize, Halt> {
    if bytes < BYTES_PER_STEP * 4 && quota::hold_below_checkpoint(bytes as usize) {
        return Ok(bytes as usize);
    }
    reserve_much(bytes)
}

#[inline(never)]
fn reserve_much(bytes: u64) -> Result<usize, Halt> {
    if bytes > LARGEST_OBJECT {
        return Err(Halt::Memory);
    }
    let size = bytes as usize;
    if !quota::hold_below_checkpoint(size) {
        #[cfg(target_arch = "wasm32")]
        if quota::with_meter(Meter::live_bytes) > 32 << 20 {
            allocator::keep_spare();
        }
        if quota::would_pass_checkpoint(size) {
            cycles::collect()?;
            quota::hold(size)?;
            quota::with_meter(Meter::postpone_memory_checkpoint);
        } else {
            quota::hold(size)?;
        }
    }
    // Small objects are part of the price of whatever makes them, wherever the checkpoint happens to be.
    if bytes >= BYTES_PER_STEP * 4 {
        quota::charge_bytes(size).inspect_err(|_| quota::refund(size))?;
    }
    Ok(size)
}

#[inline(always)]
fn layout(size: usize) -> Layout {
    // SAFETY: sizes are at most `LARGEST_OBJECT`.
    unsafe { Layout::from_size_align_unchecked(size, align_of::<u64>()) }
}

/// Returns `bytes` of uninitialized memory; `bytes` covers a header, so it is never zero.
#[inline(always)]
pub(super) fn allocate<T>(bytes: u64) -> Result<*mut T> {
    let size = reserve(bytes)?;
    // SAFETY: the size is not zero.
    let object = unsafe { allocator::alloc(layout(size)) };
    if object.is_null() {
        return Err(out_of_memory(size));
    }
    Ok(object.cast())
}

/// Grows or shrinks an object, which may move. It is untouched on failure.
///
/// # Safety
///
/// `object` came from here with the size `old_size`, and nothing else points to it.
pub(super) unsafe fn resize<T>(object: *mut T, old_size: usize, bytes: u64) -> Result<*mut T> {
    let growth = reserve(bytes.saturating_sub(old_size as u64))?;
    if bytes > LARGEST_OBJECT {
        return Err(out_of_memory(growth));
    }
    // SAFETY: the caller's promise.
    let moved = unsafe { std::alloc::realloc(object.cast(), layout(old_size), bytes as usize) };
    if moved.is_null() {
        return Err(out_of_memory(growth));
    }
    quota::refund(old_size.saturating_sub(bytes as usize));
    Ok(moved.cast())
}

/// # Safety
///
/// `object` came from here with this size, and is not used again.
#[inline(always)]
pub(super) unsafe fn free<T>(object: *mut T, size: usize) {
    quota::refund(size);
    // SAFETY: the caller's promise.
    unsafe { allocator::dealloc(object.cast(), layout(size)) }
}

/// # Safety
///
/// There are that many values, and they are not used again.
#[inline(always)]
pub(super) unsafe fn drop_values(first: *mut Value, count: usize) {
    for position in 0..count {
        // SAFETY: the caller's promise.
        unsafe { first.add(position).read() }.discard();
    }
}

#[cold]
fn out_of_memory(reserved: usize) -> Error {
    quota::refund(reserved);
    Halt::Memory.into()
}

thread_local! {
    static FREEING_DEPTH: Cell<u32> = const { Cell::new(0) };
    /// Dead objects that lay too deep to be freed on the native stack. Empty between frees.
    static POSTPONED: ManuallyDrop<RefCell<Vec<u64>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// Gives up one reference to the object that the word `bits` points to.
#[inline(always)]
pub(super) unsafe fn release(bits: u64) {
    let count = ManuallyDrop::new(Value::from_bits(bits)).object::<u32>();
    // SAFETY: the caller owned a reference, so the object is alive.
    unsafe {
        *count -= 1;
        if *count == 0 {
            destroy(bits);
        }
    }
}

#[inline(never)]
pub(super) unsafe fn destroy(bits: u64) {
    const DEEPEST: u32 = 24;
    let depth = FREEING_DEPTH.get();
    if depth == DEEPEST {
        return POSTPONED.with(|postponed| postponed.borrow_mut().push(bits));
    }
    FREEING_DEPTH.set(depth + 1);
    // SAFETY: nothing refers to this object or to the postponed ones.
    unsafe {
        destroy_now(bits);
        if depth == 0 {
            while let Some(bits) = POSTPONED.with(|postponed| postponed.borrow_mut().pop()) {
                destroy_postponed(bits);
            }
        }
    }
    FREEING_DEPTH.set(depth);
}

#[cold]
#[inline(never)]
unsafe fn destroy_postponed(bits: u64) {
    // SAFETY: as in `destroy`.
    unsafe { destroy_now(bits) }
}

#[inline(always)]
unsafe fn destroy_now(bits: u64) {
    let dead = ManuallyDrop::new(Value::from_bits(bits));
    // SAFETY: the kind says which type of object this is.
    unsafe {
        match dead.kind() {
            Kind::String | Kind::Symbol => string::destroy(dead.object()),
            Kind::Array => array::destroy(dead.object()),
            Kind::Hash => hash::destroy(dead.object()),
            Kind::Instance => instance::destroy(dead.object()),
            kind => object::destroy(kind, dead.object()),
        }
    }
}
