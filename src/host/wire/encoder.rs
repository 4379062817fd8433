//! From script values to bytes. The run's meter is not touched, so asking for a result never changes its usage.

use std::fmt::Write;

use num_bigint::{BigInt, Sign};

use super::{DEEPEST, Reader, Tag, Writer};
use crate::fail;
use crate::library::record;
use crate::quota::Halt;
use crate::value::*;

/// How many more bytes values may take once their shared parts are written out.
#[derive(Clone, Copy, Debug)]
pub struct Allowance(pub u64);

impl Allowance {
    /// The floor is for constants, which a run holds for free. The ceiling is the longest string of JavaScript.
    pub fn for_memory_quota(bytes: u64) -> Self {
        Self(bytes.clamp(64 << 10, 500 << 20))
    }

    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Result<(), Halt> {
        self.0 = self.0.checked_sub(bytes as u64).ok_or(Halt::Result)?;
        Ok(())
    }
}

/// What a value and a collection take at least in the run's own memory.
const VALUE_BYTES: usize = 8;
const COLLECTION_BYTES: usize = 16;

/// A collection whose items are being written.
struct Open {
    /// An array or a hash.
    collection: Value,
    next: usize,
    /// The value that `collection` was made to stand for, such as an instance.
    original: Option<(Value, Unmetered<Hash>)>,
}

impl Open {
    #[inline]
    fn next_item(&mut self) -> Option<&Value> {
        let (position, item) = match self.collection.cast::<Array>() {
            Some(array) => (self.next, array.get(self.next)?),
            None => self.collection.cast::<Hash>()?.entry_from(self.next).map(|(slot, _, value)| (slot, value))?,
        };
        self.next = position + 1;
        Some(item)
    }
}

impl Writer {
    /// On failure, part of the value has been written.
    pub fn value(&mut self, value: &Value, allowance: &mut Allowance) -> Result<()> {
        let Some(mut open) = self.start(value, allowance)? else { return Ok(()) };
        let mut around = Vec::new();
        let written = loop {
            match open.next_item().map(|item| self.start(item, allowance)) {
                Some(Ok(None)) => {}
                Some(Ok(Some(inner))) => {
                    around.push(std::mem::replace(&mut open, inner));
                    if let Err(error) = check_nesting(&open, &around) {
                        break Err(error);
                    }
                }
                Some(Err(error)) => break Err(error),
                None => match around.pop() {
                    Some(outer) => open = outer,
                    None => return Ok(()),
                },
            }
        };
        // Innermost first, so that what stands for an instance is last let go of by its `Unmetered`.
        drop(open);
        while around.pop().is_some() {}
        written
    }

    /// Writes a value up to its items.
    #[inline]
    fn start(&mut self, value: &Value, allowance: &mut Allowance) -> Result<Option<Open>> {
        self.pay(VALUE_BYTES, allowance)?;
        if value.is_small_int() {
            self.int(value.small_int());
            return Ok(None);
        }
        let open = || Some(Open { collection: value.clone(), next: 0, original: None });
        match value.view() {
            View::Nil => self.tag(if value.is_unset() { Tag::Absent } else { Tag::Nil }),
            View::Bool(truth) => self.tag(if truth { Tag::True } else { Tag::False }),
            View::Int(int) => self.int(int),
            View::Float(float) => {
                self.tag(Tag::Float);
                self.number(float);
            }
            View::String(text) => self.string(text, allowance)?,
            View::Symbol(symbol) => self.string(symbol, allowance)?,
            View::Array(array) => {
                allowance.spend(COLLECTION_BYTES)?;
                self.tag(Tag::Array);
                self.size(array.len());
                return Ok(open());
            }
            View::Hash(hash) => {
                self.keys(hash, allowance)?;
                return Ok(open());
            }
            _ => return self.start_uncommon(value, allowance),
        }
        Ok(None)
    }

    #[inline(never)]
    fn start_uncommon(&mut self, value: &Value, allowance: &mut Allowance) -> Result<Option<Open>> {
        /// The range of a JavaScript `Date`.
        const MOST_SECONDS: u64 = 8_640_000_000_000;
        match value.view() {
            View::EnumMember(member) => self.string(member.symbol(), allowance)?,
            View::BigInt(int) => {
                self.pay(int.bits().div_ceil(4) as usize, allowance)?;
                self.big_int(int);
            }
            View::Time(time) if time.seconds.unsigned_abs() >= MOST_SECONDS => {
                fail!("a time this far from 1970 cannot leave the script")
            }
            View::Time(time) => {
                self.tag(Tag::Time);
                self.number((time.seconds * 1000 + i64::from(time.nanos / 1_000_000)) as f64);
            }
            View::Money(money) => {
                self.tag(Tag::Money);
                self.int(money.cents);
                self.text(&money.currency);
            }
            View::Duration(duration) => {
                self.tag(Tag::Duration);
                self.int(duration.seconds);
            }
            View::Range(_) | View::Instance(_) | View::Match(_) | View::Error(_) => {
                let fields = Unmetered::new(|| fields_of(value))?;
                self.keys(&fields, allowance)?;
                let collection = fields.as_value().clone();
                return Ok(Some(Open { collection, next: 0, original: Some((value.clone(), fields)) }));
            }
            _ => fail!("only data can leave the script, not this {}", value.kind().name()),
        }
        Ok(None)
    }

    #[inline]
    fn pay(&mut self, bytes: usize, allowance: &mut Allowance) -> Result<(), Halt> {
        allowance.spend(bytes)?;
        if self.has_room_for(bytes) { Ok(()) } else { Err(Halt::Memory) }
    }

    pub fn string(&mut self, text: &[u8], allowance: &mut Allowance) -> Result<(), Halt> {
        if text.len() >= VALUE_BYTES {
            self.pay(text.len(), allowance)?;
        }
        self.tag(Tag::String);
        self.text(text);
        Ok(())
    }

    fn int(&mut self, int: i64) {
        const LARGEST_SAFE: u64 = (1 << 53) - 1;
        if let Ok(small) = i32::try_from(int) {
            let [a, b, c, d] = small.to_le_bytes();
            self.fixed([Tag::Int as u8, a, b, c, d]);
        } else if int.unsigned_abs() <= LARGEST_SAFE {
            self.tag(Tag::Whole);
            self.number(int as f64);
        } else {
            self.big_int(&int.into());
        }
    }

    fn big_int(&mut self, int: &BigInt) {
        self.tag(Tag::Big);
        self.byte((int.sign() == Sign::Minus).into());
        let start = self.open_text();
        let mut digits = String::new();
        for word in int.iter_u32_digits().rev() {
            digits.clear();
            let _ = write!(digits, "{word:08x}");
            self.extend_text(start, digits.as_bytes());
        }
    }

    /// Starts a hash. Layouts are matched by their text, so equal values give equal bytes however they were built.
    fn keys(&mut self, hash: &Hash, allowance: &mut Allowance) -> Result<()> {
        /// Records share short keys on both sides. A long one counts each time, as comparing it is work.
        const LONGEST_FREE_KEY: usize = 32;
        allowance.spend(
            COLLECTION_BYTES + hash.keys().map(|key| key.len().saturating_sub(LONGEST_FREE_KEY)).sum::<usize>(),
        )?;
        let known = self.layouts.len();
        if let Some(number) =
            (self.recent.min(known)..known).chain(0..self.recent.min(known)).find(|number| self.fits(*number, hash))
        {
            self.recent = number;
            self.tag(Tag::Record);
            self.byte(number as u8);
            return Ok(());
        }
        self.start_layout(hash.len());
        for key in hash.keys() {
            if !self.has_room_for(key.len()) {
                return Err(Halt::Memory.into());
            }
            self.text(key);
        }
        Ok(())
    }

    #[inline]
    fn fits(&self, layout: usize, hash: &Hash) -> bool {
        let mut written = Reader::new(&self.bytes[self.layouts[layout]..]);
        written.size() == Ok(hash.len()) && hash.keys().all(|key| written.bytes() == Ok(key))
    }
}

fn check_nesting(inner: &Open, around: &[Open]) -> Result<()> {
    if let Some((original, _)) = &inner.original
        && let Some(instance) = original.cast::<Instance>()
        && around.iter().filter_map(|outer| outer.original.as_ref()).any(|(outer, _)| outer.is(original))
    {
        fail!("an instance of {} refers to itself, and a cycle cannot leave the script", instance.class().name);
    }
    if around.len() >= DEEPEST { Err(Halt::Result.into()) } else { Ok(()) }
}

/// The hash that a value of another kind crosses as.
fn fields_of(value: &Value) -> Result<Hash> {
    let endpoint = |end: Option<i64>| end.map_or(Ok(Value::NIL), Value::int);
    match value.view() {
        View::Instance(instance) => instance.variables(),
        View::Range(range) => Hash::of([
            ("start", endpoint(range.start)?),
            ("end", endpoint(range.end)?),
            ("exclusive", range.exclusive.into()),
        ]),
        _ => record::fields(value)?.map_or_else(Hash::new, Ok),
    }
}
