//! The operators on numbers. Ints grow as they need to, and a float operand makes the other one a float.

use super::Number::{self, Big, Float, Int};
use super::big;
use crate::value::*;
use crate::{error, fail, quota};

/// Gives `on_ints` of two 64-bit ints unless it overflows, `on_floats` if either is a float, and otherwise `on_big`.
#[inline(always)]
fn widening(
    (left, right): (Number, Number),
    on_ints: fn(i64, i64) -> Option<i64>,
    on_floats: fn(f64, f64) -> f64,
    on_big: fn(Number, Number) -> Result<Value>,
) -> Result<Value> {
    match (left, right) {
        (Int(first), Int(second)) if let Some(result) = on_ints(first, second) => Value::int(result),
        (Float(_), _) | (_, Float(_)) => Value::float(on_floats(left.to_f64(), right.to_f64())),
        _ => on_big(left, right),
    }
}

pub fn add(left: Number, right: Number) -> Result<Value> {
    widening((left, right), i64::checked_add, |left, right| left + right, big::add)
}

pub fn subtract(left: Number, right: Number) -> Result<Value> {
    widening((left, right), i64::checked_sub, |left, right| left - right, big::subtract)
}

pub fn multiply(left: Number, right: Number) -> Result<Value> {
    widening((left, right), i64::checked_mul, |left, right| left * right, big::multiply)
}

pub fn negate(number: Number) -> Result<Value> {
    if let Float(float) = number { Value::float(-float) } else { subtract(Int(0), number) }
}

/// Floored for ints, and IEEE with a float.
pub fn divide(dividend: Number, divisor: Number) -> Result<Value> {
    if dividend.is_float() || divisor.is_float() {
        return Value::float(dividend.to_f64() / divisor.to_f64());
    }
    Ok(divide_ints(dividend, divisor)?.0)
}

/// Has the sign of the divisor.
pub fn modulo(dividend: Number, divisor: Number) -> Result<Value> {
    if dividend.is_float() || divisor.is_float() {
        return Value::float(float_modulo(dividend.to_f64(), nonzero(divisor)?.to_f64())?);
    }
    Ok(divide_ints(dividend, divisor)?.1)
}

pub(super) fn nonzero(divisor: Number) -> Result<Number> {
    if divisor.is_zero() { Err(error!(ZeroDivision: "division by zero")) } else { Ok(divisor) }
}

/// The floored quotient and the modulus.
pub(super) fn divide_ints(dividend: Number, divisor: Number) -> Result<(Value, Value)> {
    match (dividend, nonzero(divisor)?) {
        (Int(dividend), Int(divisor)) if dividend != i64::MIN => {
            let (quotient, modulus) = num_integer::div_mod_floor(dividend, divisor);
            Ok((Value::int(quotient)?, Value::int(modulus)?))
        }
        _ => big::divide(dividend, divisor),
    }
}

/// Has the sign of the dividend.
pub(super) fn float_remainder(dividend: f64, divisor: f64) -> Result<f64> {
    // The work is long division, through every binary place that lies between the two.
    let exponent = |float: f64| float.abs().to_bits() >> (f64::MANTISSA_DIGITS - 1);
    quota::charge(exponent(dividend).saturating_sub(exponent(divisor)) / 32)?;
    Ok(libm::fmod(dividend, divisor))
}

pub(super) fn float_modulo(dividend: f64, divisor: f64) -> Result<f64> {
    let remainder = float_remainder(dividend, divisor)?;
    Ok(if remainder != 0.0 && (remainder < 0.0) != (divisor < 0.0) { remainder + divisor } else { remainder })
}

pub fn power(base: Number, exponent: Number) -> Result<Value> {
    if base.is_float() || exponent.is_float() || exponent.is_negative() {
        return float_power(base.to_f64(), exponent.to_f64());
    }
    match (base, exponent) {
        (_, Int(0)) => Value::int(1),
        (Int(-1), _) if !exponent.is_odd() => Value::int(1),
        (Int(unit @ -1..=1), _) => Value::int(unit),
        (Int(base), Int(exponent @ ..64)) if let Some(result) = base.checked_pow(exponent as u32) => Value::int(result),
        (_, Int(exponent)) => big::power(base, exponent as u64),
        (_, Big(_) | Float(_)) => fail!(Limit: "the exponent is too large: it must fit 64 bits"),
    }
}

fn float_power(base: f64, exponent: f64) -> Result<Value> {
    quota::charge(2)?;
    match libm::pow(base, exponent) {
        result if result.is_finite() => Value::float(result),
        result if result.is_nan() => fail!("the result of `**` is not a real number"),
        _ if base == 0.0 => fail!("zero cannot be raised to a negative power"),
        _ => fail!("the result of `**` is too large for a float"),
    }
}
