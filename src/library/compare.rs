//! Equality and order.
#![allow(unused_variables)]

use super::Cx;
use crate::value::*;

pub fn equal(left: &Value, right: &Value) -> Result<bool> {
    todo!()
}

pub fn case_equal(cx: &Cx, pattern: &Value, value: &Value) -> Result<bool> {
    todo!()
}
