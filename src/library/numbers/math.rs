//! `Math`. Everything comes from `libm`, so that every runtime gives the same digits.

use std::f64::consts;

use super::Number;
use crate::library::NoBlock;
use crate::value::*;
use crate::{fail, quota};

members! { MATH;
    /// The ratio of a circle's circumference to its diameter.
    ///
    ///     Math::PI.round(4) # => 3.1416
    "PI" fn(_: ()) -> f64 {
        Ok(consts::PI)
    }

    /// The base of natural logarithms.
    ///
    ///     Math::E.round(4) # => 2.7183
    "E" fn(_: ()) -> f64 {
        Ok(consts::E)
    }

    /// The square root of a number that is not negative.
    ///
    ///     Math.sqrt(9) # => 3.0
    "sqrt" fn(_: (), x: Number, _block: NoBlock) -> f64 {
        Ok(not_negative("sqrt", x)?.sqrt())
    }

    /// The cube root.
    ///
    ///     Math.cbrt(-8) # => -2.0
    "cbrt" fn(_: (), x: Number, _block: NoBlock) -> f64 {
        apply(libm::cbrt, x.to_f64())
    }

    /// `E` to the power `x`.
    ///
    ///     Math.exp(0) # => 1.0
    "exp" fn(_: (), x: Number, _block: NoBlock) -> f64 {
        apply(libm::exp, x.to_f64())
    }

    /// The natural logarithm, or the one to `base`.
    ///
    ///     Math.log(8, 2) # => 3.0
    "log" fn(_: (), x: Number, base: Option<Number>, _block: NoBlock) -> f64 {
        let log = |x| apply(libm::log, not_negative("log", x)?);
        Ok(log(x)? / base.map_or(Ok(1.0), log)?)
    }

    /// The logarithm to base 2.
    ///
    ///     Math.log2(1024) # => 10.0
    "log2" fn(_: (), x: Number, _block: NoBlock) -> f64 {
        apply(libm::log2, not_negative("log2", x)?)
    }

    /// The logarithm to base 10.
    ///
    ///     Math.log10(1000) # => 3.0
    "log10" fn(_: (), x: Number, _block: NoBlock) -> f64 {
        apply(libm::log10, not_negative("log10", x)?)
    }

    /// The sine of an angle in radians.
    ///
    ///     Math.sin(Math::PI / 2) # => 1.0
    "sin" fn(_: (), angle: Number, _block: NoBlock) -> f64 {
        apply(libm::sin, reducible(angle)?)
    }

    /// The cosine of an angle in radians.
    ///
    ///     Math.cos(0) # => 1.0
    "cos" fn(_: (), angle: Number, _block: NoBlock) -> f64 {
        apply(libm::cos, reducible(angle)?)
    }

    /// The tangent of an angle in radians.
    ///
    ///     Math.tan(0) # => 0.0
    "tan" fn(_: (), angle: Number, _block: NoBlock) -> f64 {
        apply(libm::tan, reducible(angle)?)
    }

    /// The angle whose sine is `x`, which lies from -1 to 1.
    ///
    ///     Math.asin(1) == Math::PI / 2 # => true
    "asin" fn(_: (), x: Number, _block: NoBlock) -> f64 {
        apply(libm::asin, within_one("asin", x)?)
    }

    /// The angle whose cosine is `x`, which lies from -1 to 1.
    ///
    ///     Math.acos(1) # => 0.0
    "acos" fn(_: (), x: Number, _block: NoBlock) -> f64 {
        apply(libm::acos, within_one("acos", x)?)
    }

    /// The angle whose tangent is `x`.
    ///
    ///     Math.atan(1) == Math::PI / 4 # => true
    "atan" fn(_: (), x: Number, _block: NoBlock) -> f64 {
        apply(libm::atan, x.to_f64())
    }

    /// The angle of the point (`x`, `y`), from -`PI` to `PI`.
    ///
    ///     Math.atan2(0, -1) == Math::PI # => true
    "atan2" fn(_: (), y: Number, x: Number, _block: NoBlock) -> f64 {
        quota::charge(1)?;
        Ok(libm::atan2(y.to_f64(), x.to_f64()))
    }

    /// The distance of the point (`x`, `y`) from the origin.
    ///
    ///     Math.hypot(3, 4) # => 5.0
    "hypot" fn(_: (), x: Number, y: Number, _block: NoBlock) -> f64 {
        Ok(libm::hypot(x.to_f64(), y.to_f64()))
    }
}

fn apply(function: fn(f64) -> f64, x: f64) -> Result<f64> {
    quota::charge(1)?;
    Ok(function(x))
}

/// Pays for bringing a large angle back into one turn, which takes many digits of π.
fn reducible(angle: Number) -> Result<f64> {
    let angle = angle.to_f64();
    quota::charge(if angle.abs() > 1e6 { 8 } else { 0 })?;
    Ok(angle)
}

fn not_negative(function: &str, x: Number) -> Result<f64> {
    if x.is_negative() {
        fail!("Math.{function} expects 0 or more, but found a negative number");
    }
    Ok(x.to_f64())
}

fn within_one(function: &str, x: Number) -> Result<f64> {
    if x.to_f64().abs() > 1.0 {
        fail!("Math.{function} expects a number from -1 to 1, but found one outside");
    }
    Ok(x.to_f64())
}
