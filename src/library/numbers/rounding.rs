//! `round`, `floor` and `ceil`.

use std::cmp::Ordering;

use super::Number::{self, Int};
use super::arithmetic::{add, divide_ints, multiply, power};
use super::{big, whole};
use crate::library::{Promised, promise, render};
use crate::value::*;

/// Places after the decimal point; before it, if negative.
#[derive(Clone, Copy)]
struct Digits(i32);

from_value!(Digits: Kinds::of(Kind::Int), "an int of up to 32 bits", |value| {
    value.as_i64()?.try_into().ok().map(Digits)
});

#[derive(Clone, Copy, PartialEq)]
enum Toward {
    /// Halves go away from zero.
    Nearest,
    Floor,
    Ceiling,
}

members! { INT_ROUNDING;
    /// With negative `digits`, the nearest multiple of that power of ten. Halves go away from zero.
    ///
    ///     1250.round(-2) # => 1300
    "round" fn(int: &Value, digits: Option<Digits>) -> Promised<i64> {
        promise(round_int(int, digits, Toward::Nearest)?)
    }

    /// With negative `digits`, rounds down to a multiple of that power of ten.
    ///
    ///     1299.floor(-2) # => 1200
    "floor" fn(int: &Value, digits: Option<Digits>) -> Promised<i64> {
        promise(round_int(int, digits, Toward::Floor)?)
    }

    /// With negative `digits`, rounds up to a multiple of that power of ten.
    ///
    ///     1201.ceil(-2) # => 1300
    "ceil" fn(int: &Value, digits: Option<Digits>) -> Promised<i64> {
        promise(round_int(int, digits, Toward::Ceiling)?)
    }
}

members! { FLOAT_ROUNDING;
    /// The nearest int or, with positive `digits`, a float with that many decimals. Halves go away from zero.
    ///
    ///     2.5.round # => 3
    ///     2.675.round(2) # => 2.68
    "round" fn(float: f64, digits: Option<Digits>) -> Promised<Number<'static>> {
        promise(round_float(float, digits, Toward::Nearest)?)
    }

    /// Rounds down to an int or, with positive `digits`, to a float with that many decimals.
    ///
    ///     -2.1.floor # => -3
    ///     2.679.floor(2) # => 2.67
    "floor" fn(float: f64, digits: Option<Digits>) -> Promised<Number<'static>> {
        promise(round_float(float, digits, Toward::Floor)?)
    }

    /// Rounds up to an int or, with positive `digits`, to a float with that many decimals.
    ///
    ///     2.1.ceil # => 3
    ///     2.671.ceil(2) # => 2.68
    "ceil" fn(float: f64, digits: Option<Digits>) -> Promised<Number<'static>> {
        promise(round_float(float, digits, Toward::Ceiling)?)
    }
}

impl Toward {
    /// Whether a number that is much smaller than the last place becomes zero.
    fn vanishes(self, number: Number) -> bool {
        self == Self::Nearest || number.is_zero() || (self == Self::Ceiling) == number.is_negative()
    }

    /// Divides two ints, of which the divisor is positive.
    fn divide(self, dividend: Number, divisor: Number) -> Result<Value> {
        let (quotient, modulus) = divide_ints(dividend, divisor)?;
        let left = Number::computed(&modulus);
        let up = match self {
            Self::Floor => false,
            Self::Ceiling => !left.is_zero(),
            Self::Nearest => match Number::computed(&add(left, left)?).order(divisor)? {
                Some(Ordering::Equal) => !dividend.is_negative(),
                order => order == Some(Ordering::Greater),
            },
        };
        add(Number::computed(&quotient), Int(up.into()))
    }
}

fn round_int(int: &Value, digits: Option<Digits>, toward: Toward) -> Result<Value> {
    let Some(Digits(digits @ ..0)) = digits else { return Ok(int.clone()) };
    let (int, zeros) = (Number::computed(int), digits.unsigned_abs());
    if u64::from(zeros) * 3 > big::bits(int) && toward.vanishes(int) {
        return Value::int(0);
    }
    let unit = power(Int(10), Int(zeros.into()))?;
    let units = toward.divide(int, Number::computed(&unit))?;
    multiply(Number::computed(&units), Number::computed(&unit))
}

fn round_float(float: f64, digits: Option<Digits>, toward: Toward) -> Result<Value> {
    let int = match (digits.map_or(0, |digits| digits.0), toward) {
        (decimals @ 1.., _) => return Value::float(round_to_decimals(float, decimals, toward)?),
        (0, Toward::Nearest) => libm::round(float),
        (_, Toward::Nearest) => float,
        (_, Toward::Floor) => float.floor(),
        (_, Toward::Ceiling) => float.ceil(),
    };
    round_int(&whole(int)?, digits, toward)
}

/// Rounds as the float reads, not as it is stored: 2.675 is a little less in binary, but still goes up.
fn round_to_decimals(float: f64, decimals: i32, toward: Toward) -> Result<f64> {
    let exponent = libm::frexp(float).1;
    let decimals_held = 17 - if exponent > 0 { exponent / 4 } else { exponent / 3 - 1 };
    if float == 0.0 || !float.is_finite() || decimals >= decimals_held {
        return Ok(float);
    }
    if exponent <= 0 && decimals < -(exponent / 4) && toward.vanishes(Number::Float(float)) {
        return Ok(0.0);
    }
    let scale = 10i64.checked_pow(decimals as u32).map_or_else(|| libm::pow(10.0, decimals.into()), |int| int as f64);
    if scale.is_infinite() || (toward == Toward::Nearest && decimals >= 15) {
        return round_exactly(float, decimals, toward);
    }
    // Scaling rounds too, so the neighbour of the obvious answer may be the right one.
    let scaled = float * scale;
    let units = match toward {
        Toward::Nearest => {
            let units = libm::round(scaled.abs());
            (units + f64::from((units + 0.5) / scale <= float.abs())).copysign(float)
        }
        Toward::Floor if (scaled.floor() + 1.0) / scale <= float => scaled.floor() + 1.0,
        Toward::Floor => scaled.floor(),
        Toward::Ceiling if (scaled.ceil() - 1.0) / scale >= float => scaled.ceil() - 1.0,
        Toward::Ceiling => scaled.ceil(),
    };
    Ok(units / scale)
}

/// Rounds the exact binary value of a float that has a fraction.
fn round_exactly(float: f64, decimals: i32, toward: Toward) -> Result<f64> {
    const PRECISION: i32 = f64::MANTISSA_DIGITS as i32;
    let (fraction, exponent) = libm::frexp(float);
    let mantissa = Int(libm::scalbn(fraction, PRECISION) as i64);
    let numerator = multiply(mantissa, Number::computed(&power(Int(10), Int(decimals.into()))?))?;
    let denominator = power(Int(2), Int((PRECISION - exponent).into()))?;
    let mut text = TextBuf::new();
    render::write_text(&mut text, &toward.divide(Number::computed(&numerator), Number::computed(&denominator))?)?;
    write!(text, "e-{decimals}")?;
    Ok(crate::syntax::parse_float(&text).unwrap_or(float))
}
