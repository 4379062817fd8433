//! What money, durations and times have in common: arithmetic, order and text.

use std::cmp::Ordering;

use super::NoBlock;
use super::duration::truncated;
use super::time::written;
use crate::syntax::ast::BinaryOp::{self, Add, Divide, Modulo, Multiply, Subtract};
use crate::value::*;
use crate::{error, fail};

/// `+ - * / %` with money, a duration or a time on either side. `None` if the operator means nothing for the pair and
/// there is no advice to give.
pub fn binary(op: BinaryOp, left: &Value, right: &Value) -> Result<Option<Value>> {
    match (op, left.view(), right.view()) {
        (_, View::Money(money), _) => on_money(op, money, right),
        (Add | Multiply, _, View::Money(money)) => on_money(op, money, left),
        (_, View::Time(time), other) | (Add, other, View::Time(time)) => on_time(op, time, other),
        (_, View::Duration(duration), other) | (Add | Multiply, other, View::Duration(duration)) => {
            on_duration(op, duration.seconds, other)
        }
        _ => Ok(None),
    }
}

/// `money op other`, where that is an amount of the same currency. `None` in `Some` is an overflow.
#[inline(always)]
pub fn cents_of(money: &Money, op: BinaryOp, other: &Value) -> Option<Option<i64>> {
    Some(match (op, other.get::<Money>()) {
        (Add, Some(other)) if other.currency == money.currency => money.cents.checked_add(other.cents),
        (Subtract, Some(other)) if other.currency == money.currency => money.cents.checked_sub(other.cents),
        (Multiply | Divide, _) if other.kind() == Kind::Int => match other.as_i64() {
            Some(0) if op == Divide => return None,
            Some(divisor) if op == Divide => money.cents.checked_div(divisor),
            // A checked 64-bit product is a call in WebAssembly.
            Some(factor) if (money.cents | factor) >> 31 == 0 => Some(money.cents * factor),
            Some(factor) => money.cents.checked_mul(factor),
            None => None,
        },
        _ => return None,
    })
}

fn on_money(op: BinaryOp, money: &Money, other: &Value) -> Result<Option<Value>> {
    match cents_of(money, op, other) {
        Some(cents) => Value::new(money.with_cents(cents)?).map(Some),
        None => money_advice(op, money, other.view()).map_or(Ok(None), Err),
    }
}

#[cold]
fn money_advice(op: BinaryOp, money: &Money, other: View) -> Option<Error> {
    let code = money.code();
    Some(match (op, other) {
        (Divide, View::Int(0)) => divided_by_zero(),
        (Add | Subtract, View::Money(other)) => {
            error!("cannot mix {code} and {}; convert one amount first, with money_cents", other.code())
        }
        (Add | Subtract, View::Int(_) | View::Float(_)) => error!(
            "cannot mix money and a plain number; write the amount as money(\"5.00 {code}\"), \
             and start a total from money(\"0 {code}\"), as in `prices.sum(money(\"0 {code}\"))`"
        ),
        (Multiply | Divide, View::Float(_)) => error!(
            "money is exact, so it is multiplied and divided only by ints; for 90%, write `price * 90 / 100`, \
             or to round to the nearest cent, `money_cents((price.cents * 0.9).round, price.currency)`"
        ),
        (Divide, View::Money(_)) => error!("cannot divide money by money; for a ratio, write `a.cents.to_f / b.cents`"),
        (Modulo, View::Int(_)) => error!("money has no %; what is left after sharing by n is `total - total / n * n`"),
        _ => return None,
    })
}

#[inline]
fn on_time(op: BinaryOp, time: &Time, other: View) -> Result<Option<Value>> {
    let shifted = match (op, other) {
        (Add, View::Int(seconds) | View::Duration(&Duration { seconds })) => time.shifted(seconds, 0),
        (Subtract, View::Int(seconds) | View::Duration(&Duration { seconds })) => {
            time.shifted(seconds.saturating_neg(), 0)
        }
        (Add, View::Float(seconds)) => time.shifted_by_float(seconds),
        (Subtract, View::Float(seconds)) => time.shifted_by_float(-seconds),
        (Add | Subtract, View::BigInt(_)) => time.shifted(i64::MAX, 0),
        (Subtract, View::Time(earlier)) => return Value::float(time.seconds_since(earlier)).map(Some),
        (Add, View::Time(_)) => fail!("cannot add two times; add a duration, as in `time + 2.hours`"),
        _ => return Ok(None),
    };
    Value::new(shifted?).map(Some)
}

fn on_duration(op: BinaryOp, seconds: i64, other: View) -> Result<Option<Value>> {
    let seconds = match (op, other) {
        (Add, View::Int(more) | View::Duration(&Duration { seconds: more })) => seconds.checked_add(more),
        (Subtract, View::Int(less) | View::Duration(&Duration { seconds: less })) => seconds.checked_sub(less),
        (Add, View::Float(more)) => truncated(more).and_then(|more| seconds.checked_add(more)),
        (Subtract, View::Float(less)) => truncated(less).and_then(|less| seconds.checked_sub(less)),
        (Multiply, View::Int(factor)) => seconds.checked_mul(factor),
        (Multiply, View::Float(factor)) => truncated(libm::round(seconds as f64 * factor)),
        (Divide, View::Int(0) | View::Float(0.0)) | (Divide | Modulo, View::Duration(Duration { seconds: 0 })) => {
            return Err(divided_by_zero());
        }
        (Divide, View::Int(divisor)) => seconds.checked_div(divisor),
        (Divide, View::Float(divisor)) if divisor.is_finite() => truncated(libm::round(seconds as f64 / divisor)),
        (Divide, View::Duration(divisor)) => return Value::float(seconds as f64 / divisor.seconds as f64).map(Some),
        (Modulo, View::Duration(divisor)) => Some(seconds.wrapping_rem(divisor.seconds)),
        (Add | Subtract | Multiply | Divide, View::BigInt(_) | View::Float(_)) => None,
        _ => return Ok(None),
    };
    Value::new(Duration::checked(seconds)?).map(Some)
}

#[cold]
fn divided_by_zero() -> Error {
    error!(ZeroDivision: "division by zero")
}

/// The order of two times, two durations, or two amounts of one currency.
pub fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left.view(), right.view()) {
        (View::Money(left), View::Money(right)) if left.currency == right.currency => {
            Some(left.cents.cmp(&right.cents))
        }
        (View::Duration(left), View::Duration(right)) => Some(left.seconds.cmp(&right.seconds)),
        (View::Time(left), View::Time(right)) => Some(left.instant().cmp(&right.instant())),
        _ => None,
    }
}

/// Writes money, a duration or a time, and nothing for any other value.
pub fn write_text(out: &mut TextBuf, value: &Value) -> Result<()> {
    match value.view() {
        View::Money(money) => money.write(out),
        View::Duration(duration) => duration.write(out),
        View::Time(time) => time.write_rfc3339(out, None),
        _ => Ok(()),
    }
}

members! { COMMON;
    /// The text that interpolation and `puts` show.
    ///
    ///     money("5 EUR").to_s       # => "5.00 EUR"
    ///     90.minutes.to_s           # => "5400s"
    ///     Time.utc(2024, 5, 6).to_s # => "2024-05-06T00:00:00Z"
    "to_s" | "string" | "inspect" fn(value: &Value, _block: NoBlock) -> Str {
        written(|out| write_text(out, value))
    }
}

members! { EQUALITY;
    /// Whether `other` is of the same kind and equal. Times are equal if they are the same instant, in any zones.
    ///
    ///     60.minutes.eql?(1.hour)                                    # => true
    ///     Time.utc(2024).eql?(Time.new(2024, 1, 1, 2, in: "+02:00")) # => true
    "eql?" fn(value: &Value, other: &Value) -> bool {
        Ok(order(value, other) == Some(Ordering::Equal))
    }
}
