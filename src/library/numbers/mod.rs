//! Ints of any size, and floats.
#![allow(unused_variables)]

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::value::*;

/// A parameter that takes an int or a float.
#[derive(Clone, Copy)]
pub enum Number<'a> {
    Int(i64),
    /// An int beyond 64 bits.
    Big(&'a BigInt),
    Float(f64),
}

from_value!(Number<'a>: Kinds::NUMBER, "a number", |value| match value.view() {
    View::Int(int) => Some(Number::Int(int)),
    View::BigInt(int) => Some(Number::Big(int)),
    View::Float(float) => Some(Number::Float(float)),
    _ => None,
});

impl Number<'_> {
    /// The nearest float, or an infinity.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(int) => int as f64,
            Self::Big(int) => int.to_f64().unwrap_or(f64::NAN),
            Self::Float(float) => float,
        }
    }
}

/// Reads ASCII digits, all of them valid in `radix`.
pub fn parse_big(digits: &[u8], radix: u32, negative: bool) -> Result<Value> {
    todo!()
}

pub fn write_big(out: &mut TextBuf, int: &BigInt, radix: u32) -> Result<()> {
    todo!()
}
