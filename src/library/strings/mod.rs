//! Strings and symbols.

#![allow(unused_variables)]

use crate::value::*;

pub fn index(text: &Str, args: &[Value]) -> Result<Value> {
    todo!()
}

pub fn parse_int(text: &[u8]) -> Result<Value> {
    todo!()
}

pub fn parse_float(text: &[u8]) -> Result<f64> {
    todo!()
}
