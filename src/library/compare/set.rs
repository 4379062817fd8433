//! Sets of values, for `uniq`, `union`, `-` and `&`.
//!
//! Two scalars are the same member if they are equal and of one kind, or both NaN; two collections, if they are `==`.
//!
//! Members are found by a 64-bit fingerprint that is keyed by the secret seed of the string hashes. A script cannot
//! choose values that collide, and two values are compared, and charged for, only when their fingerprints agree.

use super::equal;
use crate::library::numbers::Number;
use crate::quota;
use crate::value::*;

pub struct Set {
    seed: Fingerprint,
    members: Buffer<(Fingerprint, Value)>,
    /// An open-addressed table of positions in `members`, never more than half full.
    buckets: Buffer<u32>,
}

const VACANT: u32 = u32::MAX;

impl Set {
    pub fn new() -> Result<Self> {
        let half = |text| u64::from(Str::short(text).hash_code());
        let seed = Fingerprint(half("high") << 32 | half("low"));
        Ok(Self { seed, members: Buffer::new(), buckets: Buffer::filled(VACANT, 16)? })
    }

    pub fn extend(&mut self, values: &[Value]) -> Result<()> {
        values.iter().try_for_each(|value| self.insert(value).map(drop))
    }

    pub fn contains(&self, value: &Value) -> Result<bool> {
        let Some(fingerprint) = self.seed.of(value)? else { return Ok(false) };
        Ok(self.buckets[self.bucket_for(fingerprint, value)?] != VACANT)
    }

    /// Adds `value`, and tells whether it is new.
    pub fn insert(&mut self, value: &Value) -> Result<bool> {
        let Some(fingerprint) = self.seed.of(value)? else { return Ok(true) };
        let bucket = self.bucket_for(fingerprint, value)?;
        if self.buckets[bucket] != VACANT {
            return Ok(false);
        }
        self.members.push((fingerprint, value.clone()))?;
        self.buckets[bucket] = self.members.len() as u32 - 1;
        if self.members.len() * 2 > self.buckets.len() {
            self.grow()?;
        }
        Ok(true)
    }

    /// The bucket that holds `value`, or the vacant one where it would go.
    fn bucket_for(&self, fingerprint: Fingerprint, value: &Value) -> Result<usize> {
        let mask = self.buckets.len() - 1;
        let mut bucket = fingerprint.0 as usize & mask;
        while let Some((known, member)) = self.members.get(self.buckets[bucket] as usize) {
            if *known == fingerprint && ((is_nan(member) && is_nan(value)) || equal(member, value)?) {
                break;
            }
            bucket = (bucket + 1) & mask;
        }
        Ok(bucket)
    }

    fn grow(&mut self) -> Result<()> {
        self.buckets = Buffer::filled(VACANT, self.buckets.len() * 2)?;
        let mask = self.buckets.len() - 1;
        for (position, (fingerprint, _)) in self.members.iter().enumerate() {
            let mut bucket = fingerprint.0 as usize & mask;
            while self.buckets[bucket] != VACANT {
                bucket = (bucket + 1) & mask;
            }
            self.buckets[bucket] = position as u32;
        }
        Ok(())
    }
}

fn is_nan(value: &Value) -> bool {
    value.as_f64().is_some_and(f64::is_nan)
}

#[derive(Clone, Copy, PartialEq)]
struct Fingerprint(u64);

impl Fingerprint {
    /// `None` for a collection that holds NaN. It equals nothing, so its copies must not pile up in one bucket.
    ///
    /// A collection's fingerprint is the sum of its elements', each keyed by the path that leads to it. So the order
    /// of a hash's entries does not matter, and neither does the order of the visit.
    fn of(self, value: &Value) -> Result<Option<Self>> {
        let (mut sum, mut unopened) = (self.with(value.kind() as u64).with_outline(value)?.0, Buffer::new());
        let mut next = Some((self, value));
        while let Some((path, collection)) = next {
            let mut holds_nan = false;
            let mut visit = |path: Self, element| {
                holds_nan |= is_nan(element);
                sum = sum.wrapping_add(path.with_outline(element)?.0);
                if matches!(element.kind(), Kind::Array | Kind::Hash) { unopened.push((path, element)) } else { Ok(()) }
            };
            if let Some(items) = collection.cast::<Array>() {
                items.iter().zip(0..).try_for_each(|(item, index)| visit(path.with(index), item))?;
            } else if let Some(hash) = collection.cast::<Hash>() {
                hash.iter().try_for_each(|(key, item)| visit(path.with_bytes(key)?, item))?;
            }
            if holds_nan {
                return Ok(None);
            }
            next = unopened.pop();
        }
        Ok(Some(Self(sum)))
    }

    /// Takes in all that `==` looks at, short of a collection's elements.
    fn with_outline(self, value: &Value) -> Result<Self> {
        quota::charge(1)?;
        if let Some(number) = Number::of(value) {
            return self.with(Kind::Float as u64).with_number(number);
        }
        let this = self.with(value.kind() as u64);
        let end = |this: Self, end: Option<i64>| this.with(end.is_some().into()).with(end.unwrap_or(0) as u64);
        Ok(match value.view() {
            View::String(text) if value.is_object() => this.with_bytes(text)?,
            View::Symbol(name) if value.is_object() => this.with_bytes(name)?,
            View::Array(_) | View::Hash(_) => this,
            View::Range(range) => end(end(this, range.start), range.end).with(range.exclusive.into()),
            View::Regex(regex) => {
                this.with(regex.ignore_case.into()).with(regex.dot_all.into()).with_bytes(&regex.source)?
            }
            View::Money(money) => this.with(money.cents as u64).with_bytes(&money.currency)?,
            View::Duration(duration) => this.with(duration.seconds as u64),
            View::Time(time) => this.with(time.seconds as u64).with(time.nanos.into()),
            View::EnumMember(member) => this.with(member.owner.as_value().identity()).with(member.index.into()),
            View::Type(ty) => this.with(ty.id.into()),
            View::Namespace(namespace) => this.with_bytes(&namespace.name)?,
            _ => this.with(value.identity()),
        })
    }

    /// An int that a float can equal is taken in as that float.
    fn with_number(self, number: Number) -> Result<Self> {
        let float = number.to_f64();
        // Adding zero turns -0.0 into 0.0, and NaN has many bit patterns.
        let this = self.with(if float.is_nan() { u64::MAX } else { (float + 0.0).to_bits() });
        Ok(match number {
            Number::Int(int) if float as i128 != i128::from(int) => this.with(int as u64),
            Number::Big(int) if number.order(Number::Float(float))?.is_some_and(|order| order.is_ne()) => {
                quota::charge(int.bits() / 8 / quota::BYTES_PER_STEP)?;
                int.iter_u64_digits().fold(this, Self::with)
            }
            _ => this,
        })
    }

    fn with_bytes(self, bytes: &[u8]) -> Result<Self> {
        quota::charge_bytes(bytes.len())?;
        let (words, tail) = bytes.as_chunks::<8>();
        let this = words.iter().fold(self.with(bytes.len() as u64), |this, word| this.with(u64::from_le_bytes(*word)));
        Ok(this.with(tail.iter().fold(0, |word, byte| word << 8 | u64::from(*byte))))
    }

    /// The mixing step of SplitMix64. It is a bijection, so no word can cancel what came before.
    fn with(self, word: u64) -> Self {
        let mixed = self.0 ^ word;
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ mixed >> 31)
    }
}
