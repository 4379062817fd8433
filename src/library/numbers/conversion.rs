//! The strict conversions, which refuse what `to_i` and `to_f` would guess at.

use super::{Number, parse_big, whole};
use crate::library::{Described, NoBlock, Promised, promise};
use crate::value::*;
use crate::{fail, quota};

members! { CONVERSIONS;
    /// An int, from an int, a whole float or a string of decimal digits. Anything else is an error.
    ///
    ///     to_int(" -42 ") # => -42
    ///     to_int("4 kg") rescue "refused" # => "refused"
    "to_int" fn(_: (), value: &Value, _block: NoBlock) -> Promised<i64> {
        match value.view() {
            View::Int(_) | View::BigInt(_) => return promise(value.clone()),
            View::Float(float) if float.trunc() == float => return promise(whole(float)?),
            View::Float(_) => fail!("to_int expects a whole number; to drop a fraction, use `.to_i` or `.round`"),
            View::String(text) => {
                let text = trimmed(text)?;
                let digits = text.strip_prefix(['+', '-']).unwrap_or(text).as_bytes();
                if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) {
                    return promise(parse_big(digits, 10, text.starts_with('-'))?);
                }
            }
            _ => {}
        }
        fail!("to_int expects a whole number or a string of digits, but found {}", Described(value))
    }

    /// A float, from a number or a string that holds a finite decimal number. Anything else is an error.
    ///
    ///     to_float("1e3") # => 1000.0
    "to_float" fn(_: (), value: &Value, _block: NoBlock) -> f64 {
        let float = match value.cast::<Str>() {
            Some(text) => crate::library::strings::decimal_float(trimmed(text)?.as_bytes())?,
            None => Number::of(value).map(Number::to_f64),
        };
        match float {
            Some(float) => Ok(float),
            None => fail!("to_float expects a number or a string that holds one, but found {}", Described(value)),
        }
    }
}

/// Pays for reading the text, and gives it without the spaces around it. Invalid text reads as empty.
fn trimmed(text: &Str) -> Result<&str> {
    // A float with more digits than 64 bits hold may need long arithmetic to round.
    let long_arithmetic = if text.len() > 19 { 64 } else { 0 };
    quota::charge(text.len() as u64 / 8 + long_arithmetic)?;
    Ok(text.as_str().unwrap_or_default().trim())
}
