//! Signs, bounds and conversions.

use std::cmp::Ordering;

use super::Number::{self, Float, Int};
use super::{arithmetic, whole};
use crate::fail;
use crate::library::{Described, FromValue, NoBlock, OrNil, Promised, promise};
use crate::value::*;

members! { NUMBER;
    /// The distance from zero.
    ///
    ///     -5.abs # => 5
    "abs" fn(number: Number) -> Promised<Number<'static>> {
        promise(match number {
            Float(float) => Value::float(float.abs())?,
            _ if number.is_negative() => arithmetic::negate(number)?,
            _ => number.to_value()?,
        })
    }

    /// Whether the number is zero.
    ///
    ///     0.0.zero? # => true
    "zero?" fn(number: Number) -> bool {
        Ok(number.is_zero())
    }

    /// Whether the number is above zero.
    ///
    ///     0.positive? # => false
    "positive?" fn(number: Number) -> bool {
        Ok(number.sign() == Some(Ordering::Greater))
    }

    /// Whether the number is below zero.
    ///
    ///     -0.5.negative? # => true
    "negative?" fn(number: Number) -> bool {
        Ok(number.is_negative())
    }

    /// The number, or nil if it is zero.
    ///
    ///     0.nonzero? || 10 # => 10
    "nonzero?" fn(number: &Value) -> Promised<Option<Number<'static>>> {
        promise(if Number::computed(number).is_zero() { Value::NIL } else { number.clone() })
    }

    /// The number, or the bound that it crosses. The bounds are two numbers or a range; nil is no bound.
    ///
    ///     120.clamp(0, 100) # => 100
    ///     -3.clamp(0..) # => 0
    "clamp" fn(number: Number, low: &Value, high: Option<OrNil<Number>>, _block: NoBlock) -> Promised<Number<'static>> {
        promise(match (low.get::<Range>(), high) {
            (Some(range), None) if range.exclusive => fail!("clamp needs a range that includes its end: write `..`"),
            (Some(range), None) => clamp(number, range.start.map(Int), range.end.map(Int))?,
            (_, Some(high)) => clamp(number, OrNil::expect(low, "the lower bound")?.0, high.0)?,
            (None, None) => fail!("clamp expects a range or two bounds, but found only {}", Described(low)),
        })
    }

    /// The number as an int, cut toward zero.
    ///
    ///     -2.9.to_i # => -2
    "to_i" fn(number: &Value, _block: NoBlock) -> Promised<i64> {
        promise(number.as_f64().map_or_else(|| Ok(number.clone()), whole)?)
    }

    /// The number as a float.
    ///
    ///     7.to_f / 2 # => 3.5
    "to_f" fn(number: Number, _block: NoBlock) -> f64 {
        Ok(number.to_f64())
    }
}

members! { INT;
    /// Whether two divides the int.
    ///
    ///     4.even? # => true
    "even?" fn(int: Number) -> bool {
        Ok(!int.is_odd())
    }

    /// Whether two does not divide the int.
    ///
    ///     -3.odd? # => true
    "odd?" fn(int: Number) -> bool {
        Ok(int.is_odd())
    }

    /// One more.
    ///
    ///     9.succ # => 10
    "succ" | "next" fn(int: Number) -> Promised<i64> {
        promise(arithmetic::add(int, Int(1))?)
    }

    /// One less.
    ///
    ///     0.pred # => -1
    "pred" fn(int: Number) -> Promised<i64> {
        promise(arithmetic::subtract(int, Int(1))?)
    }
}

members! { FLOAT;
    /// Whether the float is "not a number".
    ///
    ///     (0.0 / 0).nan? # => true
    "nan?" fn(float: f64) -> bool {
        Ok(float.is_nan())
    }

    /// Whether the float is neither infinite nor NaN.
    ///
    ///     (1.0 / 0).finite? # => false
    "finite?" fn(float: f64) -> bool {
        Ok(float.is_finite())
    }

    /// The sign of an infinite float, as 1 or -1, and otherwise nil.
    ///
    ///     (-1.0 / 0).infinite? # => -1
    "infinite?" fn(float: f64) -> Option<i64> {
        Ok(float.is_infinite().then(|| float.signum() as i64))
    }
}

fn clamp(number: Number, low: Option<Number>, high: Option<Number>) -> Result<Value> {
    let is_above = |left: Option<Number>, right: Option<Number>| {
        let Some((left, right)) = left.zip(right) else { return Ok(false) };
        match left.order(right)? {
            Some(order) => Ok(order.is_gt()),
            None => fail!("clamp cannot compare NaN"),
        }
    };
    if is_above(low, high)? {
        fail!("clamp expects the lower bound first, but it is above the upper one");
    }
    let crossed = if is_above(low, Some(number))? {
        low
    } else if is_above(Some(number), high)? {
        high
    } else {
        None
    };
    crossed.unwrap_or(number).to_value()
}
