//! `receiver[…]`, read and written.
#![allow(unused_variables)]

use crate::value::*;

pub fn get(receiver: &Value, args: &[Value]) -> Result<Value> {
    todo!()
}

pub fn set(receiver: &mut Value, args: &[Value], value: Value) -> Result<()> {
    todo!()
}
