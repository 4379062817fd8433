//! Values as text.

#![allow(unused_variables)]

use crate::value::*;

pub fn write_text(out: &mut TextBuf, value: &Value) -> Result<()> {
    todo!()
}

pub fn write_inspect(out: &mut TextBuf, value: &Value) -> Result<()> {
    todo!()
}

pub fn write_display(out: &mut TextBuf, value: &Value) -> Result<()> {
    todo!()
}

pub fn write_float(out: &mut TextBuf, float: f64) -> Result<()> {
    todo!()
}

pub fn text(value: &Value) -> Result<Str> {
    todo!()
}

pub fn inspect(value: &Value) -> Result<Str> {
    todo!()
}

members! { TO_S;
    /// The text form, as interpolation and `puts` show it.
    ///
    ///     [1, "a", :b].to_s # => "[1, a, b]"
    "to_s" | "string" fn(value: &Value, _block: super::NoBlock) -> Str {
        text(value)
    }
}

members! { INSPECT;
    /// The value as it would be written in a script, which is what `p` shows.
    ///
    ///     [1, :b, nil].inspect # => "[1, :b, nil]"
    "inspect" fn(value: &Value, _block: super::NoBlock) -> Str {
        inspect(value)
    }
}
