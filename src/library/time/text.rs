//! Times as text: the standard formats, and the pieces that all formats are written with.

use super::{layout, strftime};
use crate::fail;
use crate::quota;
use crate::value::*;

const MOST_FRACTION_DIGITS: i64 = 100;

members! { FORMATS;
    /// RFC 3339 text, with `digits` decimals of a second.
    ///
    ///     Time.utc(2024, 5, 6, 14, 30).iso8601    # => "2024-05-06T14:30:00Z"
    ///     Time.utc(2024, 5, 6, 14, 30).iso8601(3) # => "2024-05-06T14:30:00.000Z"
    "iso8601" | "xmlschema" | "rfc3339" fn(time: &Time, digits: Option<i64>) -> Str {
        match digits.unwrap_or(0) {
            ..0 => fail!("iso8601 expects 0 or more digits"),
            digits @ ..=MOST_FRACTION_DIGITS => written(|out| time.write_rfc3339(out, Some(digits as u64))),
            _ => fail!(Limit: "iso8601 writes at most {MOST_FRACTION_DIGITS} digits"),
        }
    }

    /// The form that HTTP headers use, always in UTC.
    ///
    ///     Time.utc(2024, 5, 6, 14, 30).httpdate # => "Mon, 06 May 2024 14:30:00 GMT"
    "httpdate" fn(time: &Time) -> Str {
        written(|out| layout::write(out, &time.in_zone(Zone::Utc)?, b"Mon, 02 Jan 2006 15:04:05 GMT"))
    }

    /// The form that email uses. UTC is written `-0000`.
    ///
    ///     Time.new(2024, 5, 6, in: "+05:30").rfc2822 # => "Mon, 06 May 2024 00:00:00 +0530"
    "rfc2822" | "rfc822" fn(time: &Time) -> Str {
        written(|out| {
            layout::write(out, time, b"Mon, 02 Jan 2006 15:04:05 ")?;
            let negative = time.offset < 0 || matches!(time.zone, Zone::Utc | Zone::Fixed { negative: true, .. });
            write_offset(out, negative, time.offset.unsigned_abs(), OffsetStyle { parts: 2, colons: false }, 0)
        })
    }

    /// Fills in `%` directives, and copies everything else.
    ///
    /// | Directives | Give |
    /// |---|---|
    /// | `%Y` `%y` `%C` | `2024`, `24`, `20` |
    /// | `%m` `%B` `%b` | `05`, `May` in full and in three letters |
    /// | `%d` `%e` `%j` | `06`, `6` after a space, the day of the year |
    /// | `%A` `%a` `%w` `%u` | `Monday`, `Mon`, the weekday from Sunday as 0, and from Monday as 1 |
    /// | `%H` `%k`, `%I` `%l` | The hour of 24 and of 12, padded with a zero or a space |
    /// | `%M` `%S` `%L` `%N` `%s` | Minutes, seconds, milliseconds, nanoseconds, seconds since 1970 |
    /// | `%p` `%P` | `PM`, `pm` |
    /// | `%Z` `%z` `%:z` | `EDT`, `-0400`, `-04:00` |
    /// | `%F` `%T` `%R` `%D` `%r` `%c` | `%Y-%m-%d`, `%H:%M:%S`, `%H:%M`, `%m/%d/%y`, `%I:%M:%S %p`, `%a %b %e %T %Y` |
    /// | `%%` `%n` `%t` | `%`, a newline, a tab |
    ///
    /// After the `%` may come flags (`-` no padding, `_` spaces, `0` zeros, `^` upper case, `#` the other case) and a
    /// width.
    ///
    ///     Time.utc(2024, 5, 6, 14, 30).strftime("%b %-d, %Y at %-l:%M%P") # => "May 6, 2024 at 2:30pm"
    "strftime" fn(time: &Time, pattern: &Str) -> Str {
        if strftime::is_really_a_layout(pattern)? {
            fail!("strftime takes % directives, as in \"%Y-%m-%d\"; for the layout \"{pattern}\", use format");
        }
        written(|out| strftime::write(out, time, pattern))
    }

    /// Writes the time as `layout` writes the reference time, Monday 2 January 2006 at 15:04:05 MST (-07:00).
    ///
    /// | Tokens | Stand for |
    /// |---|---|
    /// | `2006` `06` | The year |
    /// | `January` `Jan` `1` `01` | The month |
    /// | `2` `_2` `02`, `__2` `002` | The day of the month, and of the year |
    /// | `Monday` `Mon` | The weekday |
    /// | `15`, `3` `03`, `PM` `pm` | The hour of 24, and of 12 |
    /// | `4` `04`, `5` `05` | Minutes, seconds |
    /// | `.000` `.999` | Decimals of a second: that many, or without trailing zeros |
    /// | `MST`, `-07` `-0700` `-07:00` | The zone, and its offset; with `Z` for `-`, a zero offset is `Z` |
    ///
    /// Tokens count even inside words, so keep other text out of the layout.
    ///
    ///     Time.utc(2024, 5, 6, 14, 30).format("Mon 2 Jan 2006, 15:04") # => "Mon 6 May 2024, 14:30"
    "format" fn(time: &Time, layout: &Str) -> Str {
        if strftime::has_directives(layout)? {
            fail!("format takes a layout, as in \"2006-01-02\"; for the % directives in \"{layout}\", use strftime");
        }
        written(|out| layout::write(out, time, layout))
    }
}

/// The string that `write` makes.
pub fn written(write: impl FnOnce(&mut TextBuf) -> Result<()>) -> Result<Str> {
    let mut out = TextBuf::new();
    write(&mut out)?;
    out.finish()
}

impl Time {
    /// Without `digits`, the fraction has as many as it needs.
    pub(in crate::library) fn write_rfc3339(&self, out: &mut TextBuf, digits: Option<u64>) -> Result<()> {
        quota::charge(2)?;
        let reading = self.reading();
        write_year(out, reading.date.year)?;
        let mut rest = *b"-00-00T00:00:00";
        let parts = [reading.date.month, reading.date.day, reading.hour, reading.minute, reading.second];
        for (place, part) in rest.as_chunks_mut::<3>().0.iter_mut().zip(parts) {
            (place[1], place[2]) = (b'0' + part / 10, b'0' + part % 10);
        }
        out.push(rest)?;
        self.write_decimals(out, b'.', digits.unwrap_or(9), digits.is_none())?;
        if self.offset == 0 { out.push_byte(b'Z') } else { self.write_offset(out, OffsetStyle::RFC_3339, 0) }
    }

    /// The point and the fraction, or nothing if that leaves no digits.
    pub(super) fn write_decimals(&self, out: &mut TextBuf, point: u8, digits: u64, trim: bool) -> Result<()> {
        let mut digits = digits;
        while trim && digits > 0 && (self.nanos / 10_u32.pow(9 - digits as u32)).is_multiple_of(10) {
            digits -= 1;
        }
        if digits == 0 {
            return Ok(());
        }
        out.push_byte(point)?;
        self.write_fraction(out, digits)
    }

    pub(super) fn write_fraction(&self, out: &mut TextBuf, digits: u64) -> Result<()> {
        let known = digits.min(9);
        write_number(out, (self.nanos / 10_u32.pow(9 - known as u32)).into(), known, b'0')?;
        out.push_repeated(b"0", digits - known)
    }

    pub(super) fn write_offset(&self, out: &mut TextBuf, style: OffsetStyle, width: u64) -> Result<()> {
        write_offset(out, self.offset < 0, self.offset.unsigned_abs(), style, width)
    }
}

#[derive(Clone, Copy)]
pub struct OffsetStyle {
    /// How many of the hours, minutes and seconds are written.
    pub parts: u8,
    pub colons: bool,
}

impl OffsetStyle {
    const RFC_3339: Self = Self { parts: 2, colons: true };
}

/// Zeros after the sign fill `width`.
pub fn write_offset(out: &mut TextBuf, negative: bool, seconds: u32, style: OffsetStyle, width: u64) -> Result<()> {
    let after_hours = u64::from(style.parts - 1) * (2 + u64::from(style.colons));
    out.push_byte(if negative { b'-' } else { b'+' })?;
    write_number(out, (seconds / 3600).into(), width.saturating_sub(1 + after_hours).max(2), b'0')?;
    for part in [seconds / 60 % 60, seconds % 60].into_iter().take(usize::from(style.parts - 1)) {
        out.push(if style.colons { ":" } else { "" })?;
        write_number(out, part.into(), 2, b'0')?;
    }
    Ok(())
}

/// At least four digits, after any sign.
pub fn write_year(out: &mut TextBuf, year: i64) -> Result<()> {
    write_number(out, year, 4 + u64::from(year < 0), b'0')
}

/// `width` counts the sign, which goes before zeros and after spaces.
#[inline(never)]
pub fn write_number(out: &mut TextBuf, number: i64, width: u64, pad: u8) -> Result<()> {
    if let (0..100, 2, b'0') = (number, width, pad) {
        return out.push([b'0' + number as u8 / 10, b'0' + number as u8 % 10]);
    }
    let mut buffer = itoa::Buffer::new();
    let text = buffer.format(number);
    let (sign, rest) = text.split_at(usize::from(number < 0 && pad == b'0'));
    if width > text.len() as u64 {
        out.push(sign)?;
        out.push_repeated(&[pad], width - text.len() as u64)?;
        return out.push(rest);
    }
    out.push(text)
}
