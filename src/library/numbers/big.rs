//! Big-integer work, paid for before it starts.
//!
//! `num-bigint` can neither be interrupted nor run out of memory gracefully, so each operation is priced from the
//! sizes of its operands. Sizes are in 64-bit words whatever the machine, so that prices are the same everywhere.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer as _;
use num_traits::{Signed, ToPrimitive};

use super::Number;
use crate::value::*;
use crate::{error, fail, quota};

/// The price of any operation, for converting its operands and boxing its result.
const OVERHEAD: u64 = 4;

/// No deadline is polled during one operation, so even a run without a step quota may not start a longer one.
const MOST_STEPS_AT_ONCE: u64 = 100_000_000;

/// Up to this many words, multiplying takes the product of the sizes.
const SCHOOLBOOK_WORDS: u64 = 16;

pub(super) fn bits(int: Number) -> u64 {
    match int {
        Number::Int(int) => (u64::BITS - int.unsigned_abs().leading_zeros()).into(),
        Number::Big(int) => int.bits(),
        Number::Float(_) => f64::MAX_EXP as u64,
    }
}

pub(super) fn words(int: Number) -> u64 {
    bits(int) / 64 + 1
}

/// Pays `steps`, and holds `scratch_words` of memory while `work` runs.
fn paid<T>(steps: u64, scratch_words: u64, work: impl FnOnce() -> T) -> Result<T> {
    let _scratch = pay(steps, scratch_words)?;
    Ok(work())
}

fn pay(steps: u64, scratch_words: u64) -> Result<Reservation> {
    quota::charge(OVERHEAD.saturating_add(steps))?;
    if steps > MOST_STEPS_AT_ONCE {
        fail!(Limit: "these ints are too large to calculate with");
    }
    Reservation::probed(scratch_words.saturating_mul(8))
}

/// The steps that a multiplication takes. Karatsuba's method does three of half the size, instead of four.
fn product_price(left_words: u64, right_words: u64) -> u64 {
    let (mut short, mut long) = (left_words.min(right_words), left_words.max(right_words));
    while short > SCHOOLBOOK_WORDS {
        (short, long) = (short.div_ceil(2), long.saturating_add(long / 2));
    }
    long.saturating_mul(short) / 3
}

pub(super) fn add(left: Number, right: Number) -> Result<Value> {
    Value::big_int(paid(0, words(left).max(words(right)), || &*left.to_big() + &*right.to_big())?)
}

pub(super) fn subtract(left: Number, right: Number) -> Result<Value> {
    Value::big_int(paid(0, words(left).max(words(right)), || &*left.to_big() - &*right.to_big())?)
}

pub(super) fn multiply(left: Number, right: Number) -> Result<Value> {
    let (price, size) = (product_price(words(left), words(right)), words(left) + words(right));
    Value::big_int(paid(price, 4 * size, || &*left.to_big() * &*right.to_big())?)
}

/// The floored quotient and the modulus. The divisor is not zero.
pub(super) fn divide(dividend: Number, divisor: Number) -> Result<(Value, Value)> {
    let (long, short) = (words(dividend), words(divisor));
    // Beyond a few dozen words `num-bigint` pads the divisor to the dividend's size, and divides by halves.
    let price = if short < 32 || long < short {
        (long.saturating_sub(short) + 1) * (short + 3) / 3
    } else {
        2 * product_price(long, long)
    };
    let (quotient, modulus) = paid(price, 8 * long + short, || dividend.to_big().div_mod_floor(&divisor.to_big()))?;
    Ok((Value::big_int(quotient)?, Value::big_int(modulus)?))
}

/// `base` is not 0, 1 or -1, and `exponent` is not 0.
pub(super) fn power(base: Number, exponent: u64) -> Result<Value> {
    // A result that could never be held is refused at once.
    Reservation::new((bits(base) - 1).saturating_mul(exponent) / 8)?;
    let mut result = base.to_value()?;
    for bit in (0..exponent.ilog2()).rev() {
        result = multiply(Number::computed(&result), Number::computed(&result))?;
        if exponent >> bit & 1 == 1 {
            result = multiply(Number::computed(&result), base)?;
        }
    }
    Ok(result)
}

/// The nearest float, ties to even, in bounded time. The int is beyond 64 bits.
pub(super) fn to_f64(int: &BigInt) -> f64 {
    let magnitude = if int.bits() > f64::MAX_EXP as u64 {
        f64::INFINITY
    } else {
        let dropped = int.bits().saturating_sub(64);
        let top = (int.magnitude() >> dropped).to_u64().unwrap_or_default();
        // A last bit that stands for everything dropped makes the one rounding below correct.
        let inexact = int.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        libm::scalbn((top | u64::from(inexact)) as f64, dropped as i32)
    };
    if int.is_negative() { -magnitude } else { magnitude }
}

/// The steps that it takes to turn this many words into digits, or back.
fn conversion_price(words: u64) -> u64 {
    (2 * product_price(words, words)).saturating_add(16 * words)
}

/// Reads ASCII digits, all of them valid in `radix`.
pub fn parse_big(digits: &[u8], radix: u32, negative: bool) -> Result<Value> {
    quota::charge(digits.len() as u64 / 16)?;
    let digits = &digits[digits.iter().take_while(|digit| **digit == b'0').count()..];
    let small = digits.iter().try_fold(0i64, |int, digit| {
        int.checked_mul(radix.into())?.checked_add(char::from(*digit).to_digit(radix)?.into())
    });
    if let Some(small) = small {
        return Value::int(if negative { -small } else { small });
    }
    let words = (digits.len() as f64 * libm::log2(radix.into())) as u64 / 64 + 1;
    let magnitude = paid(conversion_price(words), 6 * words, || parse_by_halves(digits, radix))?;
    let magnitude = magnitude.ok_or_else(|| error!("expected digits in base {radix}"))?;
    Value::big_int(BigInt::from_biguint(if negative { Sign::Minus } else { Sign::Plus }, magnitude))
}

/// `num-bigint` alone would take quadratic time. The recursion is as deep as the logarithm of the length.
fn parse_by_halves(digits: &[u8], radix: u32) -> Option<BigUint> {
    if digits.len() <= 2000 {
        return BigUint::parse_bytes(digits, radix);
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let scale = BigUint::from(radix).pow(low.len() as u32);
    Some(&(&parse_by_halves(high, radix)? * &scale) + &parse_by_halves(low, radix)?)
}

pub fn write_big(out: &mut TextBuf, int: &BigInt, radix: u32) -> Result<()> {
    let words = words(Number::Big(int));
    let digit_words = int.bits() / u64::from(radix.ilog2()) / 8;
    let _scratch = pay(conversion_price(words), 8 * words + digit_words)?;
    out.push(int.to_str_radix(radix))
}
