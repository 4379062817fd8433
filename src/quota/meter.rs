//! Counts a run's steps and bytes.
//!
//! One meter is *current* at a time, and everything here that is a free function acts on it. That is what lets a
//! value refund its bytes when it is dropped, and a container charge for its growth without being handed anything.
//! Outside a run the current meter has no limits.

use std::cell::Cell;

use super::{Halt, Quotas};

/// Copying, scanning or allocating this many bytes costs a step.
pub const BYTES_PER_STEP: u64 = 64;

/// The dispatch loop pauses after this many steps, and builtins poll the watchdog as often.
const STEPS_PER_SLICE: i64 = 50_000;

/// Far beyond what can be spent, and small enough that sums of charges cannot overflow.
const MOST_STEPS: i64 = 1 << 61;

/// Asked now and then whether the run may go on: the place for deadlines and interrupts.
pub type Watchdog = fn() -> Result<(), Halt>;

/// Asked when a run wants to hold more bytes than other runs leave. It may end some, and returns the room there is then.
pub type MakeRoom = fn(wanted: usize) -> usize;

#[derive(Debug)]
pub struct Meter {
    /// What is left of the current slice. Builtins may overdraw it.
    fuel: Cell<i64>,
    /// When fuel falls below this, a builtin has to check the quota and the watchdog.
    overdraft: Cell<i64>,
    /// Steps spent plus fuel.
    granted: Cell<i64>,
    step_limit: Cell<i64>,
    live_bytes: Cell<usize>,
    peak_bytes: Cell<usize>,
    /// Growth beyond this makes the run look for garbage cycles. Never above the limit.
    memory_checkpoint: Cell<usize>,
    memory_limit: Cell<usize>,
    /// What other runs leave of the memory that all share.
    memory_room: Cell<usize>,
    make_room: Cell<MakeRoom>,
    /// Growth beyond this takes the slow path: the lower of the checkpoint and the room.
    memory_ceiling: Cell<usize>,
    watchdog: Cell<Option<Watchdog>>,
}

thread_local! {
    static CURRENT: Meter = const { Meter::unlimited() };
}

impl Meter {
    pub const fn unlimited() -> Self {
        Self {
            fuel: Cell::new(0),
            overdraft: Cell::new(-MOST_STEPS),
            granted: Cell::new(0),
            step_limit: Cell::new(MOST_STEPS),
            live_bytes: Cell::new(0),
            peak_bytes: Cell::new(0),
            memory_checkpoint: Cell::new(isize::MAX as usize),
            memory_limit: Cell::new(isize::MAX as usize),
            memory_room: Cell::new(isize::MAX as usize),
            make_room: Cell::new(|wanted| wanted),
            memory_ceiling: Cell::new(isize::MAX as usize),
            watchdog: Cell::new(None),
        }
    }

    pub fn new(quotas: &Quotas, watchdog: Option<Watchdog>) -> Self {
        let meter = Self::unlimited();
        meter.memory_limit.set(quotas.memory_bytes.min(isize::MAX as u64) as usize);
        meter.postpone_memory_checkpoint();
        meter.watchdog.set(watchdog);
        meter.limit_steps(quotas.steps);
        meter
    }

    /// Makes this the current meter while `work` runs.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        self.trade_with_current();
        let result = work();
        self.trade_with_current();
        result
    }

    #[inline(never)]
    fn trade_with_current(&self) {
        CURRENT.with(|current| {
            current.fuel.swap(&self.fuel);
            current.overdraft.swap(&self.overdraft);
            current.granted.swap(&self.granted);
            current.step_limit.swap(&self.step_limit);
            current.live_bytes.swap(&self.live_bytes);
            current.peak_bytes.swap(&self.peak_bytes);
            current.memory_checkpoint.swap(&self.memory_checkpoint);
            current.memory_limit.swap(&self.memory_limit);
            current.memory_room.swap(&self.memory_room);
            current.make_room.swap(&self.make_room);
            current.memory_ceiling.swap(&self.memory_ceiling);
            current.watchdog.swap(&self.watchdog);
        });
    }

    /// Steps spent so far. A charge that was refused counts only up to the limit.
    pub fn steps(&self) -> u64 {
        self.spent().min(self.step_limit.get()) as u64
    }

    pub fn live_bytes(&self) -> usize {
        self.live_bytes.get()
    }

    pub fn peak_bytes(&self) -> usize {
        self.peak_bytes.get()
    }

    /// Moves the limit on the total of steps, as a batch does for each row.
    pub fn limit_steps(&self, limit: u64) {
        let spent = self.steps() as i64;
        self.step_limit.set(limit.min(MOST_STEPS as u64) as i64);
        self.start_slice(spent);
    }

    /// Puts the next look for garbage at twice what is live now.
    pub fn postpone_memory_checkpoint(&self) {
        const FIRST_CHECKPOINT: usize = 1 << 20;
        let doubled = self.live_bytes.get().saturating_mul(2).max(FIRST_CHECKPOINT);
        self.memory_checkpoint.set(doubled.min(self.memory_limit.get()));
        self.set_memory_room(self.memory_room.get());
    }

    fn set_memory_room(&self, room: usize) {
        self.memory_room.set(room);
        self.memory_ceiling.set(room.min(self.memory_checkpoint.get()));
    }

    fn spent(&self) -> i64 {
        self.granted.get() - self.fuel.get()
    }

    fn start_slice(&self, spent: i64) {
        let fuel = STEPS_PER_SLICE.min(self.step_limit.get() - spent);
        self.fuel.set(fuel);
        self.granted.set(spent + fuel);
        self.overdraft.set(0);
    }

    #[cold]
    #[inline(never)]
    fn check(&self) -> Result<(), Halt> {
        let left = self.step_limit.get() - self.spent();
        if left < 0 {
            return Err(Halt::Steps);
        }
        self.overdraft.set(self.fuel.get() - left.min(STEPS_PER_SLICE));
        self.watchdog.get().map_or(Ok(()), |watchdog| watchdog())
    }

    #[inline(always)]
    fn hold(&self, bytes: usize, ceiling: usize) -> bool {
        // Neither term is above `isize::MAX`.
        let live = self.live_bytes.get() + bytes;
        if live > ceiling {
            return false;
        }
        self.live_bytes.set(live);
        self.peak_bytes.set(self.peak_bytes.get().max(live));
        true
    }
}

/// Reads or adjusts the current meter.
#[inline(always)]
pub fn with_meter<T>(work: impl FnOnce(&Meter) -> T) -> T {
    CURRENT.with(work)
}

/// Runs `work` at no run's expense. What it allocates must also be freed this way.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    let meter = Meter::unlimited();
    // Room for refunds of what an earlier call allocated.
    meter.live_bytes.set(isize::MAX as usize / 2);
    meter.enter(work)
}

/// Pays for work that is about to be done.
#[inline(never)]
pub fn charge(steps: u64) -> Result<(), Halt> {
    CURRENT.with(|meter| {
        meter.fuel.set(meter.fuel.get() - steps.min(MOST_STEPS as u64 + 1) as i64);
        if meter.fuel.get() < meter.overdraft.get() { meter.check() } else { Ok(()) }
    })
}

/// Pays a step for each of `count` elements.
#[inline]
pub fn charge_items(count: usize) -> Result<(), Halt> {
    charge(count as u64)
}

/// Pays for scanning or comparing bytes at the speed of `memchr`. Allocating pays for itself.
#[inline]
pub fn charge_bytes(count: usize) -> Result<(), Halt> {
    charge(count as u64 / BYTES_PER_STEP)
}

/// Runs up a debt that the next charge or loop edge will notice. Returns true once the slice is spent.
#[inline(always)]
pub fn burn(steps: u32) -> bool {
    CURRENT.with(|meter| {
        meter.fuel.set(meter.fuel.get() - i64::from(steps));
        meter.fuel.get() < 0
    })
}

/// Has the run pause as soon as it can. That costs it nothing.
pub fn end_slice() {
    CURRENT.with(|meter| {
        let unused = meter.fuel.get().max(-1) + 1;
        [&meter.fuel, &meter.overdraft, &meter.granted].iter().for_each(|count| count.set(count.get() - unused));
    });
}

/// Starts a new slice, unless the steps are spent or the watchdog objects.
pub fn refuel() -> Result<(), Halt> {
    CURRENT.with(|meter| {
        meter.check()?;
        meter.start_slice(meter.spent());
        Ok(())
    })
}

/// Counts `bytes` as live, unless that would pass the memory checkpoint or the room that other runs leave.
#[inline(always)]
pub fn hold_below_checkpoint(bytes: usize) -> bool {
    CURRENT.with(|meter| meter.hold(bytes, meter.memory_ceiling.get()))
}

/// Other runs have no part in this, so they cannot change when a run looks for garbage, or what that costs.
pub fn would_pass_checkpoint(bytes: usize) -> bool {
    CURRENT.with(|meter| meter.live_bytes.get() + bytes > meter.memory_checkpoint.get())
}

/// Counts `bytes` as live, unless that would pass the memory quota, or no room can be made.
pub fn hold(bytes: usize) -> Result<(), Halt> {
    CURRENT.with(|meter| {
        let wanted = meter.live_bytes.get() + bytes;
        if wanted > meter.memory_room.get() && wanted <= meter.memory_limit.get() {
            meter.set_memory_room(meter.make_room.get()(wanted));
        }
        meter.hold(bytes, meter.memory_limit.get().min(meter.memory_room.get())).then_some(()).ok_or(Halt::Memory)
    })
}

/// Tells the current meter how much memory other runs leave.
pub fn share_memory(room: usize, make_room: MakeRoom) {
    CURRENT.with(|meter| {
        meter.make_room.set(make_room);
        meter.set_memory_room(room);
    });
}

#[inline(always)]
pub fn refund(bytes: usize) {
    CURRENT.with(|meter| {
        debug_assert!(bytes <= meter.live_bytes.get(), "a value was freed under a meter that did not pay for it");
        meter.live_bytes.set(meter.live_bytes.get().saturating_sub(bytes));
    });
}
