//! The runs that are under way, and the bound on their memory together.

use std::cell::{Cell, RefCell};

use super::run::{CROWDED, Room, Run};
use super::wire::Writer;

/// Runs together stay well below the 4 GiB of a WebAssembly memory, so that there is always room to report an error.
const MOST_TOTAL_BYTES: u64 = 3 << 30;

enum Slot {
    Vacant,
    /// The run is out of the table while it works.
    Working,
    Waiting(Box<Run>),
    /// The run was ended to make room, and this is its last message.
    Evicted(Box<Writer>),
}

#[derive(Default)]
struct Table {
    slots: Vec<Slot>,
    vacant: Vec<usize>,
    /// The live bytes of the runs that are waiting.
    held: u64,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
    static BOUND: Cell<u64> = const { Cell::new(MOST_TOTAL_BYTES) };
    /// Whether the working run was refused memory for the others' sake.
    static WAS_CROWDED: Cell<bool> = const { Cell::new(false) };
}

pub fn bound_total_memory(bytes: u64) {
    BOUND.set(bytes.min(MOST_TOTAL_BYTES));
}

pub fn add(run: Run) -> u32 {
    TABLE.with_borrow_mut(|table| {
        let id = table.vacant.pop().unwrap_or_else(|| {
            table.slots.push(Slot::Vacant);
            table.slots.len() - 1
        });
        table.put(id, Box::new(run));
        id as u32
    })
}

pub fn remove(id: u32) {
    drop(TABLE.with_borrow_mut(|table| {
        let slot = table.take(id as usize);
        table.release(id as usize);
        slot
    }));
}

/// Lets a run work. If it has been evicted, `out` is given its last message instead.
pub fn with<T>(id: u32, out: &mut Writer, work: impl FnOnce(&mut Run, &mut Writer) -> T) -> Option<T> {
    let mut run = check_out(id as usize, out)?;
    let result = work(&mut run, out);
    TABLE.with_borrow_mut(|table| table.put(id as usize, run));
    Some(result)
}

fn check_out(id: usize, out: &mut Writer) -> Option<Box<Run>> {
    TABLE.with_borrow_mut(|table| match table.take(id) {
        Slot::Waiting(mut run) => {
            WAS_CROWDED.set(false);
            run.room = Room { bytes: table.room(), make: make_room, was_refused: || WAS_CROWDED.get() };
            Some(run)
        }
        Slot::Evicted(message) => {
            *out = *message;
            None
        }
        Slot::Vacant | Slot::Working => None,
    })
}

/// The working run wants to hold `wanted` bytes, which is more than the others leave. Ends those that hold more,
/// largest first, and returns the room that there is then.
fn make_room(wanted: usize) -> usize {
    loop {
        let (room, largest) = TABLE.with_borrow(|table| (table.room(), table.largest()));
        let victim = largest.filter(|(bytes, _)| wanted > room && *bytes > wanted);
        let Some((_, id)) = victim else {
            WAS_CROWDED.set(wanted > room);
            return room;
        };
        if let Slot::Waiting(mut run) = TABLE.with_borrow_mut(|table| table.take(id)) {
            let (mut message, evicted) = (Writer::default(), run.platform().evicted);
            run.room = Room::UNBOUNDED;
            run.stop(CROWDED, &mut message);
            drop(run);
            TABLE.with_borrow_mut(|table| table.slots[id] = Slot::Evicted(Box::new(message)));
            evicted(id as u32);
        }
    }
}

impl Table {
    fn room(&self) -> usize {
        BOUND.get().saturating_sub(self.held).min(isize::MAX as u64) as usize
    }

    fn largest(&self) -> Option<(usize, usize)> {
        let size = |(id, slot): (usize, &Slot)| {
            if let Slot::Waiting(run) = slot { Some((run.live_bytes(), id)) } else { None }
        };
        self.slots.iter().enumerate().filter_map(size).max()
    }

    fn put(&mut self, id: usize, run: Box<Run>) {
        self.held += run.live_bytes() as u64;
        self.slots[id] = Slot::Waiting(run);
    }

    fn take(&mut self, id: usize) -> Slot {
        let slot = self.slots.get_mut(id).filter(|slot| !matches!(slot, Slot::Vacant));
        let taken = slot.map_or(Slot::Vacant, |slot| std::mem::replace(slot, Slot::Working));
        if let Slot::Waiting(run) = &taken {
            self.held -= run.live_bytes() as u64;
        }
        taken
    }

    fn release(&mut self, id: usize) {
        if let Some(slot @ Slot::Working) = self.slots.get_mut(id) {
            *slot = Slot::Vacant;
            self.vacant.push(id);
        }
    }
}
