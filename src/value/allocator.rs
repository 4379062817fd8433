//! The WebAssembly build's allocator: the standard one, behind a bounded list of freed blocks for each small size.
//!
//! Scripts make and drop small objects at a great rate, and taking one off a list is a few instructions. The bound
//! keeps memory from being stranded in one size, and a list from outgrowing the processor's cache.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

const GRAIN: usize = 8;
const LARGEST: usize = 256;
const MOST_BYTES_PER_LIST: usize = 256 << 10;

struct FreeList {
    /// Each block starts with the address of the next.
    first: Cell<*mut u8>,
    bytes: Cell<usize>,
}

struct Recycling([FreeList; LARGEST / GRAIN + 1]);

// SAFETY: this target has one thread.
unsafe impl Sync for Recycling {}

static RECYCLING: Recycling =
    Recycling([const { FreeList { first: Cell::new(ptr::null_mut()), bytes: Cell::new(0) } }; LARGEST / GRAIN + 1]);

impl Recycling {
    /// The list for a small block, and the layout that all of its blocks have.
    #[inline(always)]
    fn list(&self, layout: Layout) -> Option<(&FreeList, Layout)> {
        let grains = layout.size().div_ceil(GRAIN);
        let list = self.0.get(grains).filter(|_| layout.align() <= GRAIN)?;
        // SAFETY: the size is small, and the alignment a power of two.
        Some((list, unsafe { Layout::from_size_align_unchecked(grains * GRAIN, GRAIN) }))
    }
}

/// Allocates an object. Unlike the rest of the program's allocations, these are worth inlining.
#[inline(always)]
pub(super) unsafe fn alloc(layout: Layout) -> *mut u8 {
    // SAFETY: the caller's promise.
    unsafe { RECYCLING.alloc(layout) }
}

#[inline(always)]
pub(super) unsafe fn dealloc(block: *mut u8, layout: Layout) {
    // SAFETY: the caller's promise.
    unsafe { RECYCLING.dealloc(block, layout) }
}

thread_local! {
    static SPARE: Cell<*mut u8> = const { Cell::new(ptr::null_mut()) };
}

const SPARE_LAYOUT: Layout = Layout::new::<[u64; 1 << 19]>();

/// Sets memory aside once a run is large, so that if it takes all there is, its error can still be reported.
pub(super) fn keep_spare() {
    if SPARE.get().is_null() {
        // SAFETY: the size is not zero.
        SPARE.set(unsafe { System.alloc(SPARE_LAYOUT) });
    }
}

pub(super) fn release_spare() {
    let spare = SPARE.replace(ptr::null_mut());
    if !spare.is_null() {
        // SAFETY: it came from `keep_spare`.
        unsafe { System.dealloc(spare, SPARE_LAYOUT) }
    }
}

struct OutOfLine;

#[global_allocator]
static ALLOCATOR: OutOfLine = OutOfLine;

// SAFETY: as for `Recycling`.
unsafe impl GlobalAlloc for OutOfLine {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { alloc(layout) }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { RECYCLING.realloc(block, layout, size) }
    }
}

// SAFETY: a block on a list came from `System` with that list's layout, and nothing else refers to it.
unsafe impl GlobalAlloc for Recycling {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        unsafe {
            let Some((list, layout)) = self.list(layout) else { return System.alloc(layout) };
            let block = list.first.get();
            if block.is_null() {
                return System.alloc(layout);
            }
            list.first.set(block.cast::<*mut u8>().read());
            list.bytes.set(list.bytes.get() - layout.size());
            block
        }
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe {
            let Some((list, layout)) = self.list(layout) else { return System.dealloc(block, layout) };
            if list.bytes.get() >= MOST_BYTES_PER_LIST {
                return System.dealloc(block, layout);
            }
            block.cast::<*mut u8>().write(list.first.replace(block));
            list.bytes.set(list.bytes.get() + layout.size());
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promises, and see above.
        unsafe {
            if layout.size().min(size) > LARGEST {
                return System.realloc(block, layout, size);
            }

            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                super::text::copy_bytes(std::slice::from_raw_parts(block, layout.size().min(size)), moved);
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
