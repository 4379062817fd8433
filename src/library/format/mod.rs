//! `format`, `sprintf` and `String#%`.

#![allow(unused_variables)]

use super::Cx;
use crate::value::*;

pub fn percent(cx: &Cx, template: &Str, operand: &Value) -> Result<Value> {
    todo!()
}
