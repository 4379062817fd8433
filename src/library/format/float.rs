//! The verbs `f`, `e` and `g`, and `x` of a float.

use num_traits::ToPrimitive;

use super::directive::{Directive, insert};
use crate::library::render::{self, write_exponent};
use crate::quota;
use crate::value::*;

/// No float has a digit other than zero beyond this many places.
const MOST_PLACES: u64 = 1074;
const DEFAULT_PRECISION: u64 = 6;

pub fn write(out: &mut TextBuf, directive: &Directive, value: &Value) -> Result<()> {
    let float = match value.view() {
        View::Float(float) => float,
        View::Int(int) => int as f64,
        View::BigInt(int) => int.to_f64().unwrap_or(f64::NAN),
        _ => return Err(directive.misfit("a number", value)),
    };
    let start = out.len();
    out.push(directive.sign(float.is_sign_negative() && !float.is_nan()))?;
    let (digits_at, magnitude) = (out.len(), float.abs());
    if !float.is_finite() {
        render::write_float(out, magnitude)?;
        return directive.pad(out, start, None);
    }
    let (verb, places) = (directive.verb.to_ascii_lowercase(), directive.precision.unwrap_or(DEFAULT_PRECISION));
    let exponent = match verb {
        b'f' => write_fixed(out, magnitude, places).map(|()| None),
        b'e' => write_mantissa(out, magnitude, places).map(Some),
        b'g' => write_general(out, magnitude, directive),
        _ => write_hex_mantissa(out, magnitude, directive.precision).map(Some),
    }?;
    if directive.alternate && !out[digits_at..].contains(&b'.') {
        out.push_byte(b'.')?;
    }
    if let Some(exponent) = exponent {
        write_exponent(out, if verb == b'x' { b'p' } else { b'e' }, exponent, true)?;
    }
    directive.pad(out, start, Some(digits_at))
}

/// Pays for working out the exact value's digits, each of which takes longer the further the float is from 1.
fn charge_digits(magnitude: f64, digits: u64) -> Result<()> {
    let scale = u64::from(libm::frexp(magnitude).1.unsigned_abs());
    Ok(quota::charge((8 + digits) * (1 + scale / 128))?)
}

fn write_fixed(out: &mut TextBuf, magnitude: f64, places: u64) -> Result<()> {
    let exact = places.min(MOST_PLACES);
    charge_digits(magnitude, exact + libm::frexp(magnitude).1.max(0) as u64 / 3)?;
    write!(out, "{magnitude:.*}", exact as usize)?;
    out.push_repeated(b"0", places - exact)
}

/// Writes one digit and `places` more, and gives the power of ten that goes with them.
fn write_mantissa(out: &mut TextBuf, magnitude: f64, places: u64) -> Result<i32> {
    let (start, exact) = (out.len(), places.min(MOST_PLACES));
    charge_digits(magnitude, exact)?;
    write!(out, "{magnitude:.*e}", exact as usize)?;
    let exponent = take_exponent(out, start).unwrap_or(0);
    out.push_repeated(b"0", places - exact)?;
    Ok(exponent)
}

/// Removes the exponent, if it has one, from the number that was written at `start`.
fn take_exponent(out: &mut TextBuf, start: usize) -> Option<i32> {
    let letter = start + out[start..].iter().rposition(|byte| *byte == b'e')?;
    let exponent = str::from_utf8(&out[letter + 1..]).ok()?.parse().ok();
    out.truncate(letter);
    exponent
}

/// Writes so many significant digits, and gives the exponent if the size calls for one.
fn write_general(out: &mut TextBuf, magnitude: f64, directive: &Directive) -> Result<Option<i32>> {
    let start = out.len();
    let significant = directive.precision.unwrap_or(DEFAULT_PRECISION).max(1);
    let mut exponent;
    if directive.precision.is_none() {
        render::write_float(out, magnitude)?;
        exponent = take_exponent(out, start);
    } else {
        let places = significant.min(MOST_PLACES) - 1;
        exponent = Some(write_mantissa(out, magnitude, places)?);
        if let Some(power) = exponent.take_if(|power| (-4..=places as i32).contains(power)) {
            out.truncate(start);
            write_fixed(out, magnitude, (places as i32 - power) as u64)?;
        }
    }
    let has_point = out[start..].contains(&b'.');
    if directive.alternate {
        let shown = out[start..].iter().filter(|byte| **byte != b'.').skip_while(|digit| **digit == b'0').count();
        out.push(if has_point { "" } else { "." })?;
        let end = out.len();
        insert(out, end, b'0', significant.saturating_sub(shown.max(1) as u64))?;
    } else if has_point {
        let zeros = out.iter().rev().take_while(|digit| **digit == b'0').count();
        let bare_point = out[out.len() - zeros - 1] == b'.';
        out.truncate(out.len() - zeros - usize::from(bare_point));
    }
    Ok(exponent)
}

/// Writes `0x1.8` for 3, and gives the power of two that goes with it.
fn write_hex_mantissa(out: &mut TextBuf, magnitude: f64, precision: Option<u64>) -> Result<i32> {
    const ALL_PLACES: u32 = 13;
    quota::charge(4)?;
    let (fraction, mut exponent) = if magnitude == 0.0 { (0.0, 1) } else { libm::frexp(magnitude) };
    let scaled = |places: u32| libm::rint(libm::ldexp(fraction, 4 * places as i32 + 1)) as u64;
    let needed = ALL_PLACES.saturating_sub(scaled(ALL_PLACES).trailing_zeros() / 4);
    let places = precision.map_or(needed, |precision| precision.min(ALL_PLACES.into()) as u32);
    let mut mantissa = scaled(places);
    if mantissa >> (4 * places) > 1 {
        (mantissa, exponent) = (mantissa / 2, exponent + 1);
    }
    out.push(if mantissa == 0 { "0x0" } else { "0x1" })?;
    out.push(if places > 0 { "." } else { "" })?;
    render::write_hex(out, mantissa, places)?;
    out.push_repeated(b"0", precision.map_or(0, |precision| precision - u64::from(places)))?;
    Ok(exponent - 1)
}
