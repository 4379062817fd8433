//! The built-in operators.

use std::cmp::Ordering;

use super::numbers::{Number, arithmetic};
use super::{Count, Cx, Described, FromValue, Index, advice, arrays, compare, domain, format, regex, render};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::*;
use crate::{error, fail};

/// `String#%` may give `Value::DEFERRED`.
pub fn binary(cx: &Cx, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    let ordered = |holds| match compare::is_ordered(left, right, holds)? {
        Some(truth) => Ok(truth.into()),
        None => Err(misapplied(ErrorClass::Argument, op, left, right)),
    };
    match op {
        BinaryOp::Equal => Ok(compare::equal(left, right)?.into()),
        BinaryOp::NotEqual => Ok((!compare::equal(left, right)?).into()),
        BinaryOp::CaseEqual => Ok(compare::case_equal(cx, left, right)?.into()),
        BinaryOp::Less => ordered(Ordering::is_lt),
        BinaryOp::LessOrEqual => ordered(Ordering::is_le),
        BinaryOp::Greater => ordered(Ordering::is_gt),
        BinaryOp::GreaterOrEqual => ordered(Ordering::is_ge),
        BinaryOp::Compare => Ok(compare::order(left, right)?.map_or(Value::NIL, |order| Value::small(order as i64))),
        BinaryOp::Match => Ok(match_position(cx, op, left, right)?.map_or(Value::NIL, Value::from)),
        BinaryOp::NotMatch => Ok(match_position(cx, op, left, right)?.is_none().into()),
        BinaryOp::Modulo if let Some(template) = left.cast::<Str>() => format::percent(cx, template, right),
        _ => calculate(op, left, right),
    }
}

/// `total op operand` for an arithmetic operator. A string or an array grows in place, so that a fold is linear.
pub fn accumulate(op: BinaryOp, total: &mut Value, operand: &Value) -> Result<()> {
    match (op, operand.view()) {
        (BinaryOp::Add, View::String(tail)) if let Some(text) = total.cast_mut::<Str>() => text.append(tail),
        (BinaryOp::Add, View::Array(tail)) if let Some(items) = total.cast_mut::<Array>() => {
            items.extend_from_slice(tail)
        }
        (BinaryOp::Append, _) if let Some(items) = total.cast_mut::<Array>() => items.push(operand.clone()),
        _ => calculate(op, total, operand).map(|result| *total = result),
    }
}

fn calculate(op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    if matches!(left.kind(), Kind::Money | Kind::Time | Kind::Duration) && right.kind() != Kind::String {
        return in_domain(op, left, right);
    }
    if let (Some(left), Some(right)) = (Number::of(left), Number::of(right)) {
        match op {
            BinaryOp::Add => return arithmetic::add(left, right),
            BinaryOp::Subtract => return arithmetic::subtract(left, right),
            BinaryOp::Multiply => return arithmetic::multiply(left, right),
            BinaryOp::Divide => return arithmetic::divide(left, right),
            BinaryOp::Modulo => return arithmetic::modulo(left, right),
            BinaryOp::Power => return arithmetic::power(left, right),
            _ => {}
        }
    }
    Ok(match (left.view(), op, right.view()) {
        (View::String(head), BinaryOp::Add, View::String(tail)) => Str::joined(head, tail)?.into(),
        (View::String(_), BinaryOp::Add, _) if JOINS_TEXT.contains(right.kind()) => join_texts(left, right)?,
        (_, BinaryOp::Add, View::String(_)) if JOINS_TEXT.contains(left.kind()) => join_texts(left, right)?,
        (View::String(text), BinaryOp::Multiply, _) if Kinds::NUMBER.contains(right.kind()) => {
            let mut repeated = TextBuf::new();
            repeated.push_repeated(text, Count::expect(right, "repeating a string")?.0)?;
            repeated.finish()?.into()
        }
        (View::Array(head), BinaryOp::Add, View::Array(tail)) => arrays::joined(head, tail)?.into(),
        (View::Array(items), BinaryOp::Append, _) => arrays::joined(items, std::slice::from_ref(right))?.into(),
        (View::Array(items), BinaryOp::Subtract, View::Array(_)) => {
            arrays::difference(items, std::slice::from_ref(right))?.into()
        }
        (View::Array(items), BinaryOp::Intersect, View::Array(others)) => arrays::intersection(items, others)?.into(),
        _ => in_domain(op, left, right)?,
    })
}

fn in_domain(op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    domain::binary(op, left, right)?.ok_or_else(|| misapplied(ErrorClass::Runtime, op, left, right))
}

/// What `+` joins to a string.
const JOINS_TEXT: Kinds = {
    use Kind::*;
    Kinds::NUMBER.or(Bool).or(Symbol).or(Range).or(Regex).or(EnumMember).or(Money).or(Duration).or(Time)
};

fn join_texts(left: &Value, right: &Value) -> Result<Value> {
    let mut text = TextBuf::new();
    render::write_text(&mut text, left)?;
    render::write_text(&mut text, right)?;
    Ok(text.finish()?.into())
}

fn match_position(cx: &Cx, op: BinaryOp, left: &Value, right: &Value) -> Result<Option<usize>> {
    match (left.cast().or(right.cast()), left.cast().or(right.cast())) {
        (Some(pattern), Some(text)) => regex::position(cx, pattern, text),
        _ => Err(misapplied(ErrorClass::Runtime, op, left, right)),
    }
}

#[cold]
fn misapplied(class: ErrorClass, op: BinaryOp, left: &Value, right: &Value) -> Error {
    let advice = advice::for_operands(op, left.kind(), right.kind());
    let (left, right, separator) = (Described(left), Described(right), if advice.is_empty() { "" } else { ": " });
    Error::new(class, format_args!("cannot use `{}` on {left} and {right}{separator}{advice}", op.spelling()))
}

pub fn unary(op: UnaryOp, operand: &Value) -> Result<Value> {
    match (op, Number::of(operand)) {
        (UnaryOp::Not, _) => Ok((!operand.is_truthy()).into()),
        (UnaryOp::Minus, Some(number)) => arithmetic::negate(number),
        (UnaryOp::Plus, number) if number.is_some() || operand.kind() == Kind::String => Ok(operand.clone()),
        (UnaryOp::Minus, _) if operand.kind() == Kind::Money => fail!("money has no `-` in front; write `amount * -1`"),
        (UnaryOp::Minus, _) => Err(error!("expected a number after `-`, but found {}", Described(operand))),
        (UnaryOp::Plus, _) => Err(error!("expected a number after `+`, but found {}", Described(operand))),
    }
}

pub fn range(start: Option<&Value>, end: Option<&Value>, exclusive: bool) -> Result<Value> {
    let bound = |end: Option<&Value>, what| end.map(|end| Index::expect(end, what).map(|index| index.0)).transpose();
    Value::new(Range {
        start: bound(start, "the start of a range")?,
        end: bound(end, "the end of a range")?,
        exclusive,
    })
}
