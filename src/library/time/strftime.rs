//! Patterns of `%[flags][width]x` directives.

use bstr::ByteSlice;

use super::calendar::Reading;
use super::layout::{meridiems, shortened};
use super::text::{OffsetStyle, write_number, write_year};
use crate::value::*;
use crate::{fail, quota};

enum Piece<'a> {
    /// Ordinary text, or a directive that means nothing.
    Literal(&'a [u8]),
    Directive(Directive),
    Unfinished,
}

#[derive(Default)]
struct Directive {
    /// `-`, `_` or `0`.
    padding: Option<u8>,
    upper: bool,
    other_case: bool,
    width: Option<u64>,
    colons: usize,
    letter: u8,
}

const LETTERS: &[u8] = b"YCymdHIMSjwuseklAaBbhpPZLNznt%FTXRDxrc";

struct Pieces<'a>(&'a [u8]);

/// Pays for going through `pattern` once.
fn pieces(pattern: &[u8]) -> Result<Pieces<'_>> {
    quota::charge(1 + pattern.len() as u64 / 8)?;
    Ok(Pieces(pattern))
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    #[inline(never)]
    fn next(&mut self) -> Option<Piece<'a>> {
        let start = self.0;
        if *start.first()? != b'%' {
            return self.0.split_off(..start.iter().take_while(|byte| **byte != b'%').count()).map(Piece::Literal);
        }
        self.0 = &start[1..];
        let mut directive = Directive::default();
        while let Some(&byte) = self.0.split_off_first() {
            let in_flags = directive.width.is_none() && directive.colons == 0;
            match byte {
                b'-' | b'_' | b'0' if in_flags => directive.padding = Some(byte),
                b'^' if in_flags => directive.upper = true,
                b'#' if in_flags => directive.other_case = true,
                b'0'..=b'9' if directive.colons == 0 => {
                    let tens = directive.width.unwrap_or(0).min(u32::MAX.into());
                    directive.width = Some(tens * 10 + u64::from(byte - b'0'));
                }
                b':' => directive.colons += 1,
                letter if LETTERS.contains(&letter) && directive.colons <= if letter == b'z' { 3 } else { 0 } => {
                    return Some(Piece::Directive(Directive { letter, ..directive }));
                }
                _ => return Some(Piece::Literal(&start[..start.len() - self.0.len()])),
            }
        }
        Some(Piece::Unfinished)
    }
}

/// Whether a layout was surely meant for `strftime`.
pub fn has_directives(layout: &[u8]) -> Result<bool> {
    Ok(pieces(layout)?.fold(false, |found, piece| match piece {
        Piece::Literal(_) => found,
        Piece::Directive(directive) => found || directive.letter != b'%',
        Piece::Unfinished => false,
    }))
}

/// Whether a pattern was surely meant for `format`.
pub fn is_really_a_layout(pattern: &[u8]) -> Result<bool> {
    quota::charge(pattern.len() as u64 / 8)?;
    let signs = ["2006", "15:04", "01/02", "02/01", "01-02", "02-01"];
    Ok(!pattern.contains(&b'%') && signs.iter().any(|sign| pattern.contains_str(sign)))
}

pub fn write(out: &mut TextBuf, time: &Time, pattern: &[u8]) -> Result<()> {
    let reading = time.reading();
    for piece in pieces(pattern)? {
        match piece {
            Piece::Literal(text) => out.push(text)?,
            Piece::Directive(directive) => directive.write(out, time, &reading)?,
            Piece::Unfinished => {
                fail!("the strftime pattern ends in an unfinished directive; write %% for a percent sign")
            }
        }
    }
    Ok(())
}

impl Directive {
    fn write(&self, out: &mut TextBuf, time: &Time, reading: &Reading) -> Result<()> {
        quota::charge(1)?;
        let date = reading.date;
        let (number, width, pad) = match self.letter {
            b'Y' if self.width.is_none() && self.padding.is_none() => return write_year(out, date.year),
            b'Y' => (date.year, 4, b'0'),
            b'C' => (date.year.div_euclid(100), 2, b'0'),
            b'y' => (date.year.rem_euclid(100), 2, b'0'),
            b'm' => (date.month.into(), 2, b'0'),
            b'd' => (date.day.into(), 2, b'0'),
            b'e' => (date.day.into(), 2, b' '),
            b'j' => (date.day_of_year(), 3, b'0'),
            b'H' => (reading.hour.into(), 2, b'0'),
            b'k' => (reading.hour.into(), 2, b' '),
            b'I' => (reading.hour_of_twelve().into(), 2, b'0'),
            b'l' => (reading.hour_of_twelve().into(), 2, b' '),
            b'M' => (reading.minute.into(), 2, b'0'),
            b'S' => (reading.second.into(), 2, b'0'),
            b'w' => (reading.weekday.into(), 1, b'0'),
            b'u' => (((reading.weekday + 6) % 7 + 1).into(), 1, b'0'),
            b's' => (time.seconds, 1, b'0'),
            b'L' => return time.write_fraction(out, self.width.unwrap_or(3)),
            b'N' => return time.write_fraction(out, self.width.unwrap_or(9)),
            b'z' => return time.write_offset(out, self.offset_style(time.offset), self.width.unwrap_or(0)),
            _ => return self.write_words(out, time, reading),
        };
        let width = if self.padding == Some(b'-') { 0 } else { self.width.unwrap_or(width) };
        write_number(out, number, width, self.pad_or(pad))
    }

    fn pad_or(&self, usual: u8) -> u8 {
        self.padding.map_or(usual, |flag| if flag == b'0' { b'0' } else { b' ' })
    }

    fn offset_style(&self, offset: i32) -> OffsetStyle {
        let parts = match self.colons {
            0 | 1 => 2,
            2 => 3,
            _ => 1 + u8::from(offset % 3600 != 0) + u8::from(offset % 60 != 0),
        };
        OffsetStyle { parts, colons: self.colons > 0 }
    }

    fn expansion(&self) -> Option<&'static str> {
        match self.letter {
            b'F' => Some("%Y-%m-%d"),
            b'T' | b'X' => Some("%H:%M:%S"),
            b'R' => Some("%H:%M"),
            b'D' | b'x' => Some("%m/%d/%y"),
            b'r' => Some("%I:%M:%S %p"),
            b'c' => Some("%a %b %e %T %Y"),
            _ => None,
        }
    }

    /// Writes a name or a compound, and then sees to its case and its width.
    fn write_words(&self, out: &mut TextBuf, time: &Time, reading: &Reading) -> Result<()> {
        let (start, expansion) = (out.len(), self.expansion());
        match (expansion, self.letter) {
            (Some(pattern), _) => write(out, time, pattern.as_bytes()),
            (_, b'A' | b'a') => out.push(shortened(reading.weekday_name(), self.letter == b'a')),
            (_, b'B' | b'b' | b'h') => out.push(shortened(reading.month_name(), self.letter != b'B')),
            (_, b'p' | b'P') => out.push(meridiems(self.letter == b'p')[usize::from(reading.hour >= 12)]),
            (_, b'Z') => time.write_zone(out),
            (_, b'n') => out.push_byte(b'\n'),
            (_, b't') => out.push_byte(b'\t'),
            _ => out.push_byte(b'%'),
        }?;

        let words = &mut out[start..];
        let other_case = self.other_case && expansion.is_none();
        if other_case && !words.iter().any(u8::is_ascii_lowercase) {
            words.make_ascii_lowercase();
        } else if other_case || self.upper {
            words.make_ascii_uppercase();
        }

        let length = words.len();
        let is_padded = expansion.is_some() || self.padding != Some(b'-');
        if let Some(width) = self.width.filter(|width| is_padded && *width > length as u64) {
            let pad = self.pad_or(b' ');
            out.push_repeated(&[pad], width - length as u64)?;
            let end = out.len() - length;
            out.copy_within(start..start + length, end);
            out[start..end.min(start + length)].fill(pad);
        }
        Ok(())
    }
}
