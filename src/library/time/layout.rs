//! Layouts, which describe a format by writing the reference time in it: `Mon Jan 2 15:04:05 MST 2006`.

use super::text::{OffsetStyle, write_number, write_year};
use crate::quota;
use crate::value::*;

#[derive(Clone, Copy)]
pub enum Token {
    Literal(u8),
    Year,
    ShortYear,
    MonthName { short: bool },
    WeekdayName { short: bool },
    Number(Field, Padding),
    Meridiem { upper: bool },
    ZoneName,
    Offset { style: OffsetStyle, z_for_zero: bool },
    Fraction { point: u8, digits: usize, trimmed: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Month,
    Day,
    DayOfYear,
    Hour,
    HourOfTwelve,
    Minute,
    Second,
}

impl Field {
    pub fn width(self) -> usize {
        if self == Self::DayOfYear { 3 } else { 2 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Padding {
    None,
    Spaces,
    Zeros,
}

#[derive(Clone)]
pub struct Tokens<'a>(&'a [u8]);

/// Pays for going through `layout` once.
pub fn tokens(layout: &[u8]) -> Result<Tokens<'_>> {
    quota::charge(1 + layout.len() as u64 / 2)?;
    Ok(Tokens(layout))
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline(never)]
    fn next(&mut self) -> Option<Token> {
        let (token, length) = match *self.0 {
            [] => return None,
            [b'0', digit @ b'1'..=b'5', ..] => (Token::Number(field_numbered(digit), Padding::Zeros), 2),
            [b'0', b'6', ..] => (Token::ShortYear, 2),
            [b'0', b'0', b'2', ..] => (Token::Number(Field::DayOfYear, Padding::Zeros), 3),
            [b'1', b'5', ..] => (Token::Number(Field::Hour, Padding::Zeros), 2),
            [b'2', b'0', b'0', b'6', ..] => (Token::Year, 4),
            [digit @ b'1'..=b'5', ..] => (Token::Number(field_numbered(digit), Padding::None), 1),
            [b'_', b'2', ref rest @ ..] if !rest.starts_with(b"006") => (Token::Number(Field::Day, Padding::Spaces), 2),
            [b'_', b'_', b'2', ..] => (Token::Number(Field::DayOfYear, Padding::Spaces), 3),
            [b'J', b'a', b'n', b'u', b'a', b'r', b'y', ..] => (Token::MonthName { short: false }, 7),
            [b'J', b'a', b'n', ref rest @ ..] if ends_word(rest) => (Token::MonthName { short: true }, 3),
            [b'M', b'o', b'n', b'd', b'a', b'y', ..] => (Token::WeekdayName { short: false }, 6),
            [b'M', b'o', b'n', ref rest @ ..] if ends_word(rest) => (Token::WeekdayName { short: true }, 3),
            [b'M', b'S', b'T', ..] => (Token::ZoneName, 3),
            [b'P', b'M', ..] => (Token::Meridiem { upper: true }, 2),
            [b'p', b'm', ..] => (Token::Meridiem { upper: false }, 2),
            [sign @ (b'-' | b'Z'), b'0', b'7', ref rest @ ..] => {
                let colons = rest.starts_with(b":00");
                let part: &[u8] = if colons { b":00" } else { b"00" };
                let more = rest.chunks(part.len()).take(2).take_while(|chunk| *chunk == part).count();
                let style = OffsetStyle { parts: 1 + more as u8, colons };
                (Token::Offset { style, z_for_zero: sign == b'Z' }, 3 + more * part.len())
            }
            [point @ (b'.' | b','), digit @ (b'0' | b'9'), ref rest @ ..] => {
                let more = rest.iter().take_while(|next| **next == digit).count();
                match rest.get(more) {
                    Some(b'0'..=b'9') => (Token::Literal(point), 1),
                    _ => (Token::Fraction { point, digits: 1 + more, trimmed: digit == b'9' }, 2 + more),
                }
            }
            [byte, ..] => (Token::Literal(byte), 1),
        };
        self.0 = &self.0[length..];
        Some(token)
    }
}

/// The field that is 1, 2, 3, 4 or 5 in the reference time.
fn field_numbered(digit: u8) -> Field {
    [Field::Month, Field::Day, Field::HourOfTwelve, Field::Minute, Field::Second][usize::from(digit - b'1')]
}

fn ends_word(rest: &[u8]) -> bool {
    !rest.first().is_some_and(u8::is_ascii_lowercase)
}

pub fn shortened(name: &str, short: bool) -> &str {
    if short { &name[..3] } else { name }
}

/// The words for before noon and after.
pub fn meridiems(upper: bool) -> [&'static str; 2] {
    if upper { ["AM", "PM"] } else { ["am", "pm"] }
}

pub fn write(out: &mut TextBuf, time: &Time, layout: &[u8]) -> Result<()> {
    let reading = time.reading();
    for token in tokens(layout)? {
        match token {
            Token::Literal(byte) => out.push_byte(byte),
            Token::Year => write_year(out, reading.date.year),
            Token::ShortYear => write_number(out, reading.date.year.rem_euclid(100), 2, b'0'),
            Token::MonthName { short } => out.push(shortened(reading.month_name(), short)),
            Token::WeekdayName { short } => out.push(shortened(reading.weekday_name(), short)),
            Token::Number(field, padding) => {
                let number = match field {
                    Field::Month => reading.date.month.into(),
                    Field::Day => reading.date.day.into(),
                    Field::DayOfYear => reading.date.day_of_year(),
                    Field::Hour => reading.hour.into(),
                    Field::HourOfTwelve => reading.hour_of_twelve().into(),
                    Field::Minute => reading.minute.into(),
                    Field::Second => reading.second.into(),
                };
                let width = if padding == Padding::None { 0 } else { field.width() as u64 };
                write_number(out, number, width, if padding == Padding::Zeros { b'0' } else { b' ' })
            }
            Token::Meridiem { upper } => out.push(meridiems(upper)[usize::from(reading.hour >= 12)]),
            Token::ZoneName => time.write_zone(out),
            Token::Offset { z_for_zero: true, .. } if time.offset == 0 => out.push_byte(b'Z'),
            Token::Offset { style, .. } => time.write_offset(out, style, 0),
            Token::Fraction { point, digits, trimmed } => {
                time.write_decimals(out, point, digits.min(9) as u64, trimmed)
            }
        }?;
    }
    Ok(())
}
