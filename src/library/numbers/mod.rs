//! Ints of any size, and floats.

pub mod arithmetic;
mod big;
mod conversion;
mod division;
mod loops;
mod math;
mod members;
mod rounding;

use std::borrow::Cow;
use std::cmp::Ordering;

pub use big::{parse_big, write_big};
pub use conversion::CONVERSIONS;
pub use division::DIVISION;
pub use loops::LOOPS;
pub use math::MATH;
pub use members::{FLOAT, INT, NUMBER};
use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed};
pub use rounding::{FLOAT_ROUNDING, INT_ROUNDING};

use super::FromValue;
use crate::value::*;
use crate::{fail, quota};

/// Every int up to this size is also a float.
pub const EXACT_IN_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;

/// An int or a float.
#[derive(Clone, Copy)]
pub enum Number<'a> {
    Int(i64),
    /// An int beyond 64 bits.
    Big(&'a BigInt),
    Float(f64),
}

from_value!(Number<'a>: Kinds::NUMBER, "a number", |value| Number::of(value));
returned!(Number<'_>: Kinds::NUMBER, |number| number.to_value());

/// An int of any size.
#[derive(Clone, Copy)]
pub struct Integer<'a>(pub Number<'a>);

from_value!(Integer<'a>: Kinds::of(Kind::Int), "an int", |value| {
    Number::of(value).filter(|number| !number.is_float()).map(Integer)
});

impl<'a> Number<'a> {
    #[inline]
    pub fn of(value: &'a Value) -> Option<Self> {
        if value.is_small_int() {
            Some(Self::Int(value.small_int()))
        } else if value.is_small_float() {
            Some(Self::Float(value.small_float()))
        } else {
            Self::of_other(value)
        }
    }

    #[inline(never)]
    fn of_other(value: &'a Value) -> Option<Self> {
        match value.get::<LargeInt>() {
            Some(large) => Some(value.as_i64().map_or(Self::Big(&large.int), Self::Int)),
            None => value.as_f64().map(Self::Float),
        }
    }

    /// Reads back what arithmetic gave.
    fn computed(value: &'a Value) -> Self {
        Self::from_value(value).expect("arithmetic gives numbers")
    }

    pub fn to_value(self) -> Result<Value> {
        match self {
            Self::Int(int) => Value::int(int),
            Self::Big(_) => big::add(self, Self::Int(0)),
            Self::Float(float) => Value::float(float),
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// The nearest float, or an infinity.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(int) => int as f64,
            Self::Big(int) => big::to_f64(int),
            Self::Float(float) => float,
        }
    }

    /// A float must be finite, and is cut toward zero.
    fn to_big(self) -> Cow<'a, BigInt> {
        match self {
            Self::Int(int) => Cow::Owned(int.into()),
            Self::Big(int) => Cow::Borrowed(int),
            Self::Float(float) => Cow::Owned(BigInt::from_f64(float).unwrap_or_default()),
        }
    }

    /// How the number compares with zero; `None` for NaN.
    pub fn sign(self) -> Option<Ordering> {
        match self {
            Self::Int(int) => Some(int.cmp(&0)),
            Self::Big(int) => Some(if int.is_negative() { Ordering::Less } else { Ordering::Greater }),
            Self::Float(float) => float.partial_cmp(&0.0),
        }
    }

    fn is_zero(self) -> bool {
        self.sign() == Some(Ordering::Equal)
    }

    fn is_negative(self) -> bool {
        self.sign() == Some(Ordering::Less)
    }

    fn is_odd(self) -> bool {
        match self {
            Self::Int(int) => int & 1 == 1,
            Self::Big(int) => int.magnitude().bit(0),
            Self::Float(_) => false,
        }
    }

    /// Compares exact values, whatever the kinds; `None` if either is NaN.
    pub fn order(self, other: Number) -> Result<Option<Ordering>> {
        if let (Self::Int(left), Number::Int(right)) = (self, other) {
            return Ok(Some(left.cmp(&right)));
        }
        // Rounding never swaps two numbers, so only a tie between large ones needs a closer look.
        let (left, right) = (self.to_f64(), other.to_f64());
        if left != right || left.abs() < EXACT_IN_FLOAT as f64 {
            return Ok(left.partial_cmp(&right));
        }
        Ok(match (self, other) {
            (Self::Float(_), Number::Float(_)) => Some(Ordering::Equal),
            (Self::Float(float), _) if float.is_infinite() => self.sign(),
            (_, Number::Float(float)) if float.is_infinite() => other.sign().map(Ordering::reverse),
            _ => {
                quota::charge(4 + big::words(self).min(big::words(other)) / 8)?;
                Some(self.to_big().cmp(&other.to_big()))
            }
        })
    }
}

/// The int that is left when `float` is cut toward zero.
pub fn whole(float: f64) -> Result<Value> {
    if float.abs() < i64::MAX as f64 {
        Value::int(float as i64)
    } else if float.is_finite() {
        quota::charge(4)?;
        Value::big_int(Number::Float(float).to_big().into_owned())
    } else {
        fail!("{} cannot be made an int", if float.is_nan() { "NaN" } else { "Infinity" })
    }
}

/// An int that a loop can count to.
pub fn loop_bound(int: Integer, member: &str) -> Result<i64> {
    match int.0 {
        Number::Int(int) => Ok(int),
        _ => fail!(Limit: "{member} counts with ints of up to 64 bits, but found a larger one"),
    }
}
