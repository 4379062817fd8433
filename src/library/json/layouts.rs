//! Lets the objects of one JSON text share their keys, as the hashes made by one literal do.

use crate::quota;
use crate::value::*;

const BUCKET_BITS: u32 = 6;
const BUCKETS: usize = 1 << BUCKET_BITS;

/// The keys and the objects seen lately. A newcomer evicts what was in its bucket, so no text can make this slow.
pub struct Layouts {
    keys: [Str; BUCKETS],
    /// Each is a hash, or nil.
    models: [Value; BUCKETS],
}

/// A digest of an object's keys. It takes no seed, because what is shared decides how much memory a run uses.
#[derive(Clone, Copy, Default)]
pub struct Fingerprint(u32);

impl Fingerprint {
    #[inline]
    pub fn with(self, key: &[u8]) -> Self {
        let sample = match key {
            [] => 0,
            [first, ..] => u32::from_le_bytes([*first, key[key.len() / 2], key[key.len() - 1], key.len() as u8]),
        };
        Self((self.0.rotate_left(5) ^ sample).wrapping_mul(0x9e37_79b9))
    }

    fn bucket(self) -> usize {
        (self.0 >> (u32::BITS - BUCKET_BITS)) as usize
    }
}

impl Layouts {
    pub const fn new() -> Self {
        Self { keys: [Str::EMPTY; BUCKETS], models: [Value::NIL; BUCKETS] }
    }

    #[inline]
    pub fn key(&mut self, name: &[u8]) -> Result<Str> {
        if name.len() < size_of::<Str>() {
            return Str::new(name);
        }
        let known = &mut self.keys[Fingerprint::default().with(name).bucket()];
        if known.as_bytes() != name {
            *known = Str::new(name)?;
        }
        Ok(known.clone())
    }

    /// Makes a hash by taking the values out of `entries`, in which keys and values alternate.
    #[inline]
    pub fn object(&mut self, fingerprint: Fingerprint, entries: &mut [Value]) -> Result<Hash> {
        let entries = entries.as_chunks_mut::<2>().0;
        let model = &mut self.models[fingerprint.bucket()];
        if let Some(model) = model.cast::<Hash>()
            && model.len() == entries.len()
            && model.keys().zip(&*entries).all(|(known, [key, _])| key.cast() == Some(known))
        {
            return model.with_same_keys(|slot| entries[slot][1].take());
        }
        quota::charge_items(2 + entries.len())?;
        let mut hash = Hash::with_capacity(entries.len())?;
        for [key, value] in entries {
            hash.insert(key.take().cast_into().unwrap_or_default(), value.take())?;
        }
        *model = hash.clone().into();
        Ok(hash)
    }
}
