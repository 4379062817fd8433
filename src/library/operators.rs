//! The built-in operators.
#![allow(unused_variables)]

use super::Cx;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::*;

pub fn binary(cx: &Cx, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    todo!()
}

pub fn unary(op: UnaryOp, operand: &Value) -> Result<Value> {
    todo!()
}

pub fn range(start: Option<&Value>, end: Option<&Value>, exclusive: bool) -> Result<Value> {
    todo!()
}
