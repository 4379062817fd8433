//! Randomness. All of it comes from the host's seed, through a cipher, so that one id says nothing about the next.

use std::cell::RefCell;

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};

use super::time::written;
use super::{Count, Cx, Described, NoBlock, OrNil};
use crate::value::*;
use crate::{fail, quota};

const LONGEST_ID: i64 = 1024;

/// Steps for starting a generator, which computes its first blocks at once.
const SEEDING_PRICE: u64 = 8;

struct Generator(ChaCha8Rng);

#[derive(Default)]
struct Generators {
    from_host: RefCell<Option<Generator>>,
    /// The seed given to `srand`, and the sequence that only `rand` draws from.
    from_script: RefCell<Option<(i64, Generator)>>,
}

impl Generator {
    fn new(seed: [u8; 32]) -> Result<Self> {
        quota::charge(SEEDING_PRICE)?;
        Ok(Self(ChaCha8Rng::from_seed(seed)))
    }

    #[inline(never)]
    fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Any number from 0 to `most`, each as likely as the others.
    fn up_to(&mut self, most: u64) -> u64 {
        let mask = u64::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
        loop {
            let drawn = self.bits() & mask;
            if drawn <= most {
                return drawn;
            }
        }
    }

    fn position_below(&mut self, length: usize) -> usize {
        self.up_to(length as u64 - 1) as usize
    }

    /// `count` items from different positions, in a random order.
    fn sample(&mut self, items: &[Value], count: usize) -> Result<Array> {
        quota::charge_items(count)?;
        // A few of many are drawn until they differ, which spares copying the rest.
        if count <= 32 && count * 4 <= items.len() {
            let mut positions = Vec::with_capacity(count);
            while positions.len() < count {
                let position = self.position_below(items.len());
                if !positions.contains(&position) {
                    positions.push(position);
                }
            }
            return Array::from_exact(positions.iter().map(|position| items[*position].clone()));
        }
        let mut pool = Array::from_slice(items)?;
        let slots = pool.as_mut_slice()?;
        for next in 0..count {
            slots.swap(next, next + self.position_below(items.len() - next));
        }
        if count == items.len() { Ok(pool) } else { Array::from_slice(&slots[..count]) }
    }
}

fn draw<T>(cx: &Cx, work: impl FnOnce(&mut Generator) -> Result<T>) -> Result<T> {
    let generators = cx.state::<Generators>();
    let mut slot = generators.from_host.borrow_mut();
    match &mut *slot {
        Some(generator) => work(generator),
        None => work(slot.insert(Generator::new(cx.host().seed()?)?)),
    }
}

/// A number from 0 to `most`, from the script's own sequence if it has started one.
fn repeatable(cx: &Cx, most: u64) -> Result<u64> {
    match &mut *cx.state::<Generators>().from_script.borrow_mut() {
        Some((_, generator)) => Ok(generator.up_to(most)),
        None => draw(cx, |generator| Ok(generator.up_to(most))),
    }
}

/// The least and greatest ints that `rand(limit)` may give.
fn bounds(limit: &Value) -> Option<(i64, i64)> {
    match limit.view() {
        View::Int(count @ 1..) => Some((0, count - 1)),
        View::Range(&Range { start: Some(start), end: Some(end), exclusive }) if !(exclusive && start == end) => {
            let last = if exclusive { end - end.cmp(&start) as i64 } else { end };
            Some((start.min(last), start.max(last)))
        }
        _ => None,
    }
}

struct Drawn(Value);

returned!(Drawn: Kinds::NUMBER, |drawn| Ok(drawn.0));

members! { FUNCTIONS;
    /// A random float from 0 up to 1; with a positive int, an int from 0 up to it; with a range, one of its members.
    ///
    ///     rand < 1                  # => true
    ///     rand(1..6).between?(1, 6) # => true
    "rand" fn(_: (), cx: &Cx, limit: Option<&Value>, _block: NoBlock) -> Drawn {
        let Some(limit) = limit.filter(|limit| !limit.is_nil()) else {
            const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
            return Value::float(repeatable(cx, STEPS - 1)? as f64 / STEPS as f64).map(Drawn);
        };
        let Some((least, most)) = bounds(limit) else {
            fail!("rand expects a positive int, or a range with both ends and a member, but found {}", Described(limit));
        };
        Value::int(least.wrapping_add_unsigned(repeatable(cx, most.abs_diff(least))?)).map(Drawn)
    }

    /// Makes `rand` repeat one sequence for each seed until the run ends, and gives the previous seed, if any. Ids,
    /// `sample` and `shuffle` are not affected.
    ///
    ///     srand(7)
    ///     first = rand(1000)
    ///     srand(7)
    ///     rand(1000) == first # => true
    "srand" fn(_: (), cx: &Cx, seed: Option<OrNil<i64>>, _block: NoBlock) -> Option<i64> {
        let seed = seed.and_then(|seed| seed.0).map_or_else(|| draw(cx, |generator| Ok(generator.bits() as i64)), Ok)?;
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let previous = cx.state::<Generators>().from_script.replace(Some((seed, Generator::new(key)?)));
        Ok(previous.map(|(seed, _)| seed))
    }

    /// A version 7 UUID: the time in milliseconds, then random bits.
    ///
    ///     uuid.size # => 36
    "uuid" fn(_: (), cx: &Cx, _block: NoBlock) -> Str {
        quota::charge(3)?;
        let now = Time::now(cx)?;
        let millis = now.seconds.wrapping_mul(1000).wrapping_add((now.nanos / 1_000_000).into()) as u64;
        let (high, low) = draw(cx, |generator| Ok((generator.bits(), generator.bits())))?;
        let mut bits = u128::from(millis << 16 | 0x7000 | high & 0xfff) << 64 | u128::from(0b10 << 62 | low >> 2);
        let mut text = *b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
        for digit in text.iter_mut().rev().filter(|digit| **digit == b'x') {
            *digit = b"0123456789abcdef"[bits as usize & 0xf];
            bits >>= 4;
        }
        Str::new(text)
    }

    /// A string of random ASCII letters and digits: 16 unless `length` says otherwise, and at most 1,024.
    ///
    ///     random_id(8).size # => 8
    "random_id" fn(_: (), cx: &Cx, length: Option<i64>, _block: NoBlock) -> Str {
        const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
        let length = match length.unwrap_or(16) {
            ..1 => fail!("random_id expects a length of 1 or more"),
            length @ ..=LONGEST_ID => length as u64,
            _ => fail!(Limit: "random_id makes at most {LONGEST_ID} characters"),
        };
        quota::charge(length)?;
        draw(cx, |generator| {
            written(|out| (0..length).try_for_each(|_| out.push_byte(ALPHABET[generator.position_below(ALPHABET.len())])))
        })
    }
}

members! { SAMPLING;
    /// A random item, or nil if there is none. With `count`, an array of up to that many, from different positions.
    ///
    ///     [7, 7, 7].sample         # => 7
    ///     [1, 2, 3].sample(2).size # => 2
    "sample" fn(items: &Array, cx: &Cx, count: Option<Count>, _block: NoBlock) -> Value {
        draw(cx, |generator| match count {
            Some(count) => generator.sample(items, count.up_to(items.len())).map(Value::from),
            None if items.is_empty() => Ok(Value::NIL),
            None => Ok(items[generator.position_below(items.len())].clone()),
        })
    }

    /// The items in a random order.
    ///
    ///     [3, 1, 2].shuffle.sort # => [1, 2, 3]
    "shuffle" fn(items: &Array, cx: &Cx, _block: NoBlock) -> Array {
        draw(cx, |generator| generator.sample(items, items.len()))
    }
}
