//! Reading numbers from strings, and going between strings and symbols.

use super::{charge_scan, is_space};
use crate::library::{Described, Key, NoBlock, Promised, numbers, promise};
use crate::value::*;
use crate::{error, fail, quota};

members! { MEMBERS;
    /// The text as an int of any size. Anything but a sign, digits and surrounding space is an error.
    ///
    ///     " -42 ".to_i # => -42
    "to_i" fn(text: &Str, _block: NoBlock) -> Promised<i64> {
        promise(parse_int(text)?)
    }

    /// The text as a float. Anything but a finite decimal number and surrounding space is an error.
    ///
    ///     "2.5e3".to_f # => 2500.0
    "to_f" fn(text: &Str, _block: NoBlock) -> f64 {
        parse_float(text)
    }

    /// The hexadecimal number that the text starts with, or 0.
    ///
    ///     "0x1F".hex # => 31
    ///     "zz".hex # => 0
    "hex" fn(text: &Str) -> i64 {
        leading_int(text, 16)
    }

    /// The octal number that the text starts with, or 0. A prefix of `0x`, `0b` or `0d` picks another base.
    ///
    ///     "755".oct # => 493
    ///     "0b101".oct # => 5
    "oct" fn(text: &Str) -> i64 {
        leading_int(text, 8)
    }

    /// The symbol of this name.
    ///
    ///     "paid".to_sym # => :paid
    "to_sym" | "intern" fn(text: &Str, _block: NoBlock) -> Symbol {
        Ok(text.to_symbol())
    }
}

members! { SYMBOL_MEMBERS;
    /// The name, as a string.
    ///
    ///     :paid.to_s # => "paid"
    "to_s" | "id2name" | "string" fn(name: Key, _block: NoBlock) -> Str {
        Ok(name.0)
    }

    /// The symbol itself.
    ///
    ///     :paid.to_sym # => :paid
    "to_sym" fn(symbol: Symbol, _block: NoBlock) -> Symbol {
        Ok(symbol)
    }
}

/// Reads an int as `to_i` does.
pub fn parse_int(text: &[u8]) -> Result<Value> {
    const MOST_DIGITS: usize = 100_000;
    let (negative, digits) = split_sign(trimmed(text)?);
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        let is_float = decimal_float(digits)?.is_some();
        return Err(not_a_number(
            "a whole number",
            text,
            if is_float { "; to cut it short, use `.to_f.to_i`" } else { "" },
        ));
    }
    if digits.len() > MOST_DIGITS {
        fail!(Limit: "an int is read from {MOST_DIGITS} digits at most, but found {}", digits.len());
    }
    decimal_int(digits, negative)
}

/// Reads a float as `to_f` does.
pub fn parse_float(text: &[u8]) -> Result<f64> {
    decimal_float(trimmed(text)?)?.ok_or_else(|| not_a_number("a finite number, such as 1250.5,", text, ""))
}

/// The int that these ASCII digits spell.
pub fn decimal_int(digits: &[u8], negative: bool) -> Result<Value> {
    const ALWAYS_SMALL: usize = 18;
    if digits.len() > ALWAYS_SMALL {
        return numbers::parse_big(digits, 10, negative);
    }
    let magnitude = digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0'));
    Ok(Value::small(if negative { -magnitude } else { magnitude }))
}

/// The float nearest to a decimal number, if the text is one and the float is finite.
pub fn decimal_float(text: &[u8]) -> Result<Option<f64>> {
    /// With more significant digits than this, a near tie is settled by long arithmetic.
    const ALWAYS_QUICK: usize = 19;
    let mantissa = text.iter().take_while(|byte| !matches!(byte, b'e' | b'E')).filter(|byte| byte.is_ascii_digit());
    let significant = mantissa.skip_while(|digit| **digit == b'0').count();
    quota::charge_items(1 + text.len() / 8 + if significant > ALWAYS_QUICK { 256 } else { 0 })?;
    Ok(crate::syntax::parse_float(text).filter(|float| float.is_finite()))
}

fn trimmed(text: &[u8]) -> Result<&[u8]> {
    quota::charge_items(text.len() / 8)?;
    Ok(str::from_utf8(text).map_or(text, |text| text.trim().as_bytes()))
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

#[cold]
fn not_a_number(expected: &str, text: &[u8], advice: &str) -> Error {
    match Str::new(text) {
        Ok(text) => error!("expected {expected} in the text, but found {}{advice}", Described(text.as_value())),
        Err(halt) => halt,
    }
}

/// Reads as much of an int as there is.
fn leading_int(text: &[u8], usual_radix: u32) -> Result<i64> {
    let (negative, unsigned) = split_sign(&text[text.iter().take_while(|byte| is_space(**byte)).count()..]);
    let (radix, mut rest) = match (unsigned, usual_radix) {
        ([b'0', b'x' | b'X', rest @ ..], _) => (16, rest),
        ([b'0', b'b' | b'B', rest @ ..], 8) => (2, rest),
        ([b'0', b'o' | b'O', rest @ ..], 8) => (8, rest),
        ([b'0', b'd' | b'D', rest @ ..], 8) => (10, rest),
        _ => (usual_radix, unsigned),
    };
    let mut int = Some(0_i64);
    while let Some(digit) = rest.first().and_then(|byte| char::from(*byte).to_digit(radix)) {
        let signed = if negative { -i64::from(digit) } else { digit.into() };
        int = int.and_then(|int| int.checked_mul(radix.into())?.checked_add(signed));
        rest = &rest[if rest.get(1) == Some(&b'_') { 2 } else { 1 }..];
    }
    charge_scan(3 * (text.len() - rest.len()))?;
    int.ok_or_else(|| not_a_number("an int of up to 64 bits", text, ""))
}
