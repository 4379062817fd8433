//! The verbs `d`, `b`, `o`, `O`, `x` and `X`.

use num_bigint::Sign;

use super::directive::{Directive, insert};
use crate::library::{FromValue, Index, numbers};
use crate::quota;
use crate::value::*;

pub fn write(out: &mut TextBuf, directive: &Directive, value: &Value) -> Result<()> {
    let (radix, prefix) = match (directive.verb, directive.alternate) {
        (b'd', _) => (10, ""),
        (b'b', shown) => (2, if shown { "0b" } else { "" }),
        (b'o', _) => (8, ""),
        (b'O', _) => (8, "0o"),
        (_, shown) => (16, if shown { "0x" } else { "" }),
    };
    let start = out.len();
    let negative = match (value.view(), Index::from_value(value)) {
        (View::BigInt(int), _) => numbers::write_big(out, int, radix).map(|()| int.sign() == Sign::Minus)?,
        (_, Some(Index(0))) if directive.precision == Some(0) => return directive.pad(out, start, None),
        (_, Some(Index(int))) => write_small(out, int, radix).map(|()| int < 0)?,
        (View::Float(_), _) => return Err(directive.misfit("an int, or a finite float within 64 bits", value)),
        _ => return Err(directive.misfit("a number", value)),
    };
    let sign = directive.sign(negative);
    let digits = (out.len() - start - usize::from(negative)) as u64;
    let zero_width = if directive.zeros { directive.width.saturating_sub(sign.len() as u64) } else { 0 };
    let marks_octal = directive.alternate && radix == 8 && out[out.len() - digits as usize] != b'0';
    let zeros = directive.precision.unwrap_or(zero_width).saturating_sub(digits).max(marks_octal.into());

    // One gap before the digits takes the zeros, and then the prefix and the sign. A minus sign is there already.
    let lead = sign.len() + prefix.len();
    insert(out, start + usize::from(negative), b'0', zeros + (lead - usize::from(negative)) as u64)?;
    out[start..].iter_mut().zip(sign.bytes().chain(prefix.bytes())).for_each(|(slot, byte)| *slot = byte);
    directive.pad(out, start, None)
}

fn write_small(out: &mut TextBuf, int: i64, radix: u32) -> Result<()> {
    if radix == 10 {
        return out.push_int(int);
    }
    let (magnitude, bits) = (int.unsigned_abs(), radix.ilog2());
    let digits = (magnitude | 1).ilog2() / bits + 1;
    quota::charge((digits / 8).into())?;
    out.push(if int < 0 { "-" } else { "" })?;
    let digit = |place| char::from_digit((magnitude >> (place * bits)) as u32 % radix, radix).unwrap_or('0');
    (0..digits).rev().try_for_each(|place| out.push_byte(digit(place) as u8))
}
