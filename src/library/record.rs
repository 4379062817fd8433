//! The objects that read as a hash of their fields.
#![allow(unused_variables)]

use crate::value::*;

pub fn fields(value: &Value) -> Result<Option<Hash>> {
    todo!()
}
