//! Floats, in the fewest digits that read back as the same float.

use crate::quota;
use crate::value::{Result, TextBuf};

/// When a float is written with an exponent, and how.
pub struct FloatLayout {
    /// The magnitudes that need no exponent, besides zero.
    pub plain: std::ops::Range<f64>,
    /// Whether a one-digit exponent gets a leading zero.
    pub pads_exponent: bool,
}

impl FloatLayout {
    pub const TEXT: Self = Self { plain: 1e-4..1e6, pads_exponent: true };

    /// Writes a finite float.
    pub fn write(&self, out: &mut TextBuf, float: f64) -> Result<()> {
        /// Where `zmij` writes no exponent either, so that its text serves as it is.
        const EVERYDAY: std::ops::Range<f64> = 1e-4..1e15;
        quota::charge(2)?;
        let magnitude = float.abs();
        let plain = self.plain.contains(&magnitude);
        if magnitude == 0.0 || (plain && EVERYDAY.contains(&magnitude)) {
            let mut buffer = zmij::Buffer::new();
            let text = buffer.format_finite(float).as_bytes();
            return out.push(text.strip_suffix(b".0").unwrap_or(text));
        }
        quota::charge(2)?;
        out.push(if float < 0.0 { "-" } else { "" })?;
        let decimal = Decimal::shortest(magnitude);
        if plain {
            return write_digits(out, decimal.digits(), decimal.point);
        }
        write_digits(out, decimal.digits(), 1)?;
        write_exponent(out, b'e', decimal.point - 1, self.pads_exponent)
    }
}

pub fn write_float(out: &mut TextBuf, float: f64) -> Result<()> {
    match float {
        f64::INFINITY => out.push("Infinity"),
        f64::NEG_INFINITY => out.push("-Infinity"),
        _ if float.is_nan() => out.push("NaN"),
        _ => FloatLayout::TEXT.write(out, float),
    }
}

/// As `write_float`, but never so that it reads as an int.
pub fn write_with_point(out: &mut TextBuf, float: f64) -> Result<()> {
    let start = out.len();
    write_float(out, float)?;
    let reads_as_int = out[start..].iter().all(|byte| matches!(byte, b'-' | b'0'..=b'9'));
    out.push(if reads_as_int { ".0" } else { "" })
}

pub fn write_exponent(out: &mut TextBuf, letter: u8, exponent: i32, padded: bool) -> Result<()> {
    out.push([letter, if exponent < 0 { b'-' } else { b'+' }])?;
    out.push(if padded && exponent.abs() < 10 { "0" } else { "" })?;
    out.push_int(exponent.abs().into())
}

/// Writes `digits` with the decimal point after the first `point` of them, adding zeros to reach it.
fn write_digits(out: &mut TextBuf, digits: &[u8], point: i32) -> Result<()> {
    let (whole, fraction) = digits.split_at(point.clamp(0, digits.len() as i32) as usize);
    out.push(whole)?;
    out.push_repeated(b"0", (point.max(1) as usize - whole.len()) as u64)?;
    out.push(if fraction.is_empty() { "" } else { "." })?;
    out.push_repeated(b"0", (-point).max(0) as u64)?;
    out.push(fraction)
}

/// A magnitude as 0.`digits` × 10^`point`.
pub struct Decimal {
    digits: [u8; 24],
    length: usize,
    pub point: i32,
}

impl Decimal {
    /// The fewest digits that read back as the magnitude of a finite float. Zero has none.
    pub fn shortest(float: f64) -> Self {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(float.abs());
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let whole_digits = mantissa.bytes().take_while(u8::is_ascii_digit).count() as i32;
        let mut decimal = Self { digits: [0; 24], length: 0, point: whole_digits + exponent.parse().unwrap_or(0) };
        for digit in mantissa.bytes().filter(u8::is_ascii_digit) {
            if digit == b'0' && decimal.length == 0 {
                decimal.point -= 1;
            } else {
                decimal.digits[decimal.length] = digit;
                decimal.length += 1;
            }
        }
        while decimal.digits().ends_with(b"0") {
            decimal.length -= 1;
        }
        decimal
    }

    /// In ASCII, with no zero at either end.
    pub fn digits(&self) -> &[u8] {
        &self.digits[..self.length]
    }
}
