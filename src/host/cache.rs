//! Keeps what was made from a message, such as a compiled script, for as long as there is room.
//!
//! JavaScript holds a *ticket* for an entry and never has to give it back: once the entry is evicted, the ticket is
//! refused, and JavaScript sends the message again.

use std::any::Any;
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;

const MOST_ENTRIES: usize = 4096;

/// A slot, and which of its occupants. It is exact in an `f64`.
pub type Ticket = u64;

/// What one sandbox may keep. An entry counts against the sandbox that first needed it.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub owner: u32,
    pub bytes: usize,
    pub entries: usize,
}

impl Share {
    pub const WHOLE: Self = Self { owner: 0, bytes: usize::MAX, entries: usize::MAX };
}

struct Entry {
    ticket: Ticket,
    digest: u64,
    key: Rc<[u8]>,
    item: Rc<dyn Any>,
    bytes: usize,
    owner: u32,
    /// An entry that was used since eviction last came by is passed over once.
    is_fresh: bool,
}

#[derive(Default)]
struct Holding {
    bytes: usize,
    /// Oldest first.
    slots: VecDeque<usize>,
}

pub struct Cache {
    pub most_bytes: usize,
    pub seed: u64,
    slots: Vec<Option<Entry>>,
    vacant: Vec<usize>,
    by_digest: HashMap<u64, usize>,
    holdings: HashMap<u64, Holding>,
    bytes: usize,
    /// The slot that eviction looks at next.
    hand: usize,
    inserted: u64,
}

impl Cache {
    pub fn new(most_bytes: usize) -> Self {
        let (slots, vacant, by_digest, holdings) = Default::default();
        Self { most_bytes, seed: 0, slots, vacant, by_digest, holdings, bytes: 0, hand: 0, inserted: 0 }
    }

    #[inline]
    pub fn get(&mut self, ticket: Ticket) -> Option<Rc<dyn Any>> {
        let slot = self.slots.get_mut(ticket as usize % MOST_ENTRIES)?;
        let entry = slot.as_mut().filter(|entry| entry.ticket == ticket)?;
        entry.is_fresh = true;
        Some(entry.item.clone())
    }

    pub fn find(&self, key: &[u8]) -> Option<Ticket> {
        let entry = self.slots[*self.by_digest.get(&self.digest(key))?].as_ref()?;
        (*entry.key == *key).then_some(entry.ticket)
    }

    fn digest(&self, key: &[u8]) -> u64 {
        FixedState::with_seed(self.seed).hash_one(key)
    }

    /// Makes room and adds an entry. One that no room is enough for stays until the next arrives, so it can be used.
    pub fn insert(&mut self, key: Rc<[u8]>, item: Rc<dyn Any>, item_bytes: usize, share: Share) -> Ticket {
        let (digest, bytes) = (self.digest(&key), key.len() + item_bytes);
        if let Some(&rival) = self.by_digest.get(&digest) {
            self.evict(rival);
        }
        while let Some(holding) = self.holdings.get_mut(&share.owner.into())
            && (holding.slots.len() >= share.entries || holding.bytes.saturating_add(bytes) > share.bytes)
        {
            let oldest = holding.slots[0];
            holding.slots.rotate_left(1);
            self.evict_unless_fresh(oldest);
        }
        while self.bytes > 0 && (self.by_digest.len() == MOST_ENTRIES || self.bytes + bytes > self.most_bytes) {
            self.hand = (self.hand + 1) % self.slots.len();
            self.evict_unless_fresh(self.hand);
        }

        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.inserted += 1;
        let ticket = self.inserted * MOST_ENTRIES as u64 + slot as u64;
        self.slots[slot] = Some(Entry { ticket, digest, key, item, bytes, owner: share.owner, is_fresh: false });
        self.by_digest.insert(digest, slot);
        self.bytes += bytes;
        let holding = self.holdings.entry(share.owner.into()).or_default();
        holding.bytes += bytes;
        holding.slots.push_back(slot);
        ticket
    }

    fn evict_unless_fresh(&mut self, slot: usize) {
        if self.slots[slot].as_mut().is_some_and(|entry| !std::mem::take(&mut entry.is_fresh)) {
            self.evict(slot);
        }
    }

    fn evict(&mut self, slot: usize) {
        let Some(entry) = self.slots[slot].take() else { return };
        self.vacant.push(slot);
        self.by_digest.remove(&entry.digest);
        self.bytes -= entry.bytes;
        let Some(holding) = self.holdings.get_mut(&entry.owner.into()) else { return };
        holding.bytes -= entry.bytes;
        if let Some(position) = holding.slots.iter().rposition(|held| *held == slot) {
            holding.slots.remove(position);
        }
        if holding.slots.is_empty() {
            self.holdings.remove(&entry.owner.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(cache: &mut Cache, key: &str, bytes: usize, share: Share) -> Ticket {
        cache.insert(key.as_bytes().into(), Rc::new(()), bytes - key.len(), share)
    }

    #[test]
    fn a_sandbox_evicts_only_its_own_entries_and_spares_those_in_use() {
        let mut cache = Cache::new(1000);
        let other = add(&mut cache, "other", 10, Share::WHOLE);
        let share = Share { owner: 1, bytes: 100, entries: 2 };
        let (used, idle) = (add(&mut cache, "a", 10, share), add(&mut cache, "b", 10, share));
        cache.get(used);
        add(&mut cache, "c", 10, share);
        assert!(cache.get(idle).is_none() && cache.find(b"b").is_none());
        assert!(cache.get(used).is_some() && cache.get(other).is_some());
        add(&mut cache, "d", 95, share);
        assert_eq!(cache.bytes, 105);
    }

    #[test]
    fn all_sandboxes_together_stay_within_the_bounds() {
        for (entry_bytes, kept) in [(10, MOST_ENTRIES), (1000, 100)] {
            let mut cache = Cache::new(100_000);
            let first = add(&mut cache, "first", entry_bytes, Share::WHOLE);
            for owner in 1..10_000 {
                add(&mut cache, &owner.to_string(), entry_bytes, Share { owner, ..Share::WHOLE });
            }
            assert_eq!((cache.by_digest.len(), cache.bytes), (kept, kept * entry_bytes));
            assert!(cache.holdings.len() <= kept && cache.get(first).is_none());
        }
    }
}
