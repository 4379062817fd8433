//! The members that divide.

use super::arithmetic::{self, divide_ints, float_modulo, float_remainder, nonzero};
use super::{Number, whole};
use crate::library::{Promised, promise};
use crate::value::*;

members! { DIVISION;
    /// Divides, and rounds down to an int.
    ///
    ///     7.div(2) # => 3
    ///     -7.5.div(2) # => -4
    "div" fn(number: Number, divisor: Number) -> Promised<i64> {
        let quotient = arithmetic::divide(number, nonzero(divisor)?)?;
        promise(quotient.as_f64().map_or(Ok(quotient), |float| whole(float.floor()))?)
    }

    /// What is left after `div`. It has the sign of the divisor, and is the same as `%`.
    ///
    ///     -7.modulo(3) # => 2
    "modulo" fn(number: Number, divisor: Number) -> Promised<Number<'static>> {
        promise(arithmetic::modulo(number, divisor)?)
    }

    /// The quotient, rounded down, and what is left.
    ///
    ///     135.divmod(60) # => [2, 15]
    "divmod" fn(number: Number, divisor: Number) -> Array {
        if number.is_float() || divisor.is_float() {
            return float_divmod(number.to_f64(), nonzero(divisor)?.to_f64());
        }
        Array::of(divide_ints(number, divisor)?.into())
    }

    /// What is left after dividing toward zero. It has the sign of the receiver.
    ///
    ///     -7.remainder(3) # => -1
    "remainder" fn(number: Number, divisor: Number) -> Promised<Number<'static>> {
        if number.is_float() || divisor.is_float() {
            return promise(Value::float(float_remainder(number.to_f64(), nonzero(divisor)?.to_f64())?)?);
        }
        let modulus = arithmetic::modulo(number, divisor)?;
        let left = Number::computed(&modulus);
        if left.is_zero() || number.is_negative() == divisor.is_negative() {
            return promise(modulus);
        }
        promise(arithmetic::subtract(left, divisor)?)
    }

    /// Divides as floats, so that nothing is rounded down and a zero divisor is no error.
    ///
    ///     7.fdiv(2) # => 3.5
    "fdiv" fn(number: Number, divisor: Number) -> f64 {
        Ok(number.to_f64() / divisor.to_f64())
    }
}

fn float_divmod(dividend: f64, divisor: f64) -> Result<Array> {
    let modulus = float_modulo(dividend, divisor)?;
    let quotient = if divisor.is_infinite() && dividend.is_finite() {
        if modulus.is_infinite() { -1.0 } else { 0.0 }
    } else {
        libm::round((dividend - modulus) / divisor)
    };
    Array::of([whole(quotient)?, Value::float(modulus)?])
}
