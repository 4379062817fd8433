//! Reading a time from text, by a layout.

use super::calendar::{DAY, Date, HOUR, MINUTE, MONTHS, WEEKDAYS, days_in_month};
use super::database;
use super::layout::{Field, Padding, Token, Tokens, meridiems, shortened, tokens};
use super::text::OffsetStyle;
use crate::value::*;
use crate::{error, quota};

const RFC_3339: &str = "2006-01-02T15:04:05Z07:00";

/// Why text is not a time.
enum Problem {
    Mismatch,
    OutOfRange(&'static str),
    UnknownAbbreviation,
}

/// Text without a zone of its own is read in `zone`.
pub fn parse(text: &Str, layout: Option<&Str>, zone: Zone) -> Result<Time> {
    let outcome = match layout {
        Some(layout) => attempt(text, layout, zone)?,
        None => {
            let [longer, shorter] = usual_layouts(text);
            match attempt(text, longer.as_bytes(), zone)? {
                Err(Problem::Mismatch) => attempt(text, shorter.as_bytes(), zone)?,
                outcome => outcome,
            }
        }
    };
    outcome.map_err(|problem| explain(problem, text, layout))
}

pub fn parse_rfc3339(text: &Str) -> Result<Time> {
    attempt(text, RFC_3339.as_bytes(), Zone::Utc)?
        .map_err(|_| error!("expected a time such as \"2024-05-06T14:30:00Z\", but found \"{text}\"; use Time.parse"))
}

/// The two layouts that text of this shape could have.
fn usual_layouts(text: &[u8]) -> [&'static str; 2] {
    match text {
        [_, _, _, _, b'-', _, _, _, _, _, b'T', ..] => [RFC_3339, "2006-01-02T15:04:05"],
        [_, _, _, _, b'-', _, _, _, _, _] => ["2006-01-02"; 2],
        [_, _, _, _, b'-', ..] => ["2006-01-02 15:04:05"; 2],
        [_, _, _, _, b'/', ..] => ["2006/01/02 15:04:05", "2006/01/02"],
        [_, _, b'/', ..] => ["01/02/2006 15:04:05", "01/02/2006"],
        _ => ["Mon, 02 Jan 2006 15:04:05 -0700", "Mon, 02 Jan 2006 15:04:05 MST"],
    }
}

#[cold]
fn explain(problem: Problem, text: &Str, layout: Option<&Str>) -> Error {
    let because = |reason: std::fmt::Arguments| error!("cannot read \"{text}\" as a time: {reason}");
    match (problem, layout) {
        (Problem::OutOfRange(part), _) => because(format_args!("the {part} is out of range")),
        (Problem::UnknownAbbreviation, _) => {
            because(format_args!("its zone needs the place that uses it, as in `in: \"America/New_York\"`"))
        }
        (Problem::Mismatch, Some(layout)) => because(format_args!(
            "it does not fit the layout \"{layout}\"; a layout shows how 2 January 2006 at 15:04:05 would be written, \
             as in \"02/01/2006 15:04\""
        )),
        (Problem::Mismatch, None) => because(format_args!(
            "expected a form such as \"2024-05-06\", \"2024-05-06 14:30:00\" or \"2024-05-06T14:30:00Z\"; \
             for another, pass a layout, as in Time.parse(text, \"2 Jan 2006 15:04\")"
        )),
    }
}

fn attempt(text: &[u8], layout: &[u8], zone: Zone) -> Result<Result<Time, Problem>> {
    quota::charge(text.len() as u64 / 16)?;
    let mut reader = Reader { text, ..Reader::default() };
    let wall = match reader.read(tokens(layout)?) {
        Ok(wall) => wall,
        Err(problem) => return Ok(Err(problem)),
    };
    let (seconds, zone) = match (reader.zone, reader.abbreviation) {
        (Some(zone), _) => (zone.instant_of(wall)?, zone),
        (None, None) => (zone.instant_of(wall)?, zone),
        (None, Some(b"UTC")) => (wall, Zone::Utc),
        (None, Some(name @ b"GMT")) => (wall, database::find(name).map_or(Zone::Utc, Zone::Named)),
        (None, Some(name)) => match zone.offset_called(name, wall) {
            Some(offset) => (wall - i64::from(offset), zone),
            None => return Ok(Err(Problem::UnknownAbbreviation)),
        },
    };
    Time::at(seconds, reader.nanos, zone).map(Ok)
}

/// Takes the digits at the front of `text`, but no more than `most`.
pub fn leading_digits<'a>(text: &mut &'a [u8], most: usize) -> &'a [u8] {
    let (digits, rest) = text.split_at(text.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count());
    *text = rest;
    digits
}

/// The text that is left, and what the rest has said.
#[derive(Default)]
struct Reader<'a> {
    text: &'a [u8],
    year: u32,
    month: Option<u32>,
    day: Option<u32>,
    day_of_year: Option<u32>,
    hour: u32,
    minute: u32,
    second: u32,
    nanos: u32,
    is_afternoon: Option<bool>,
    zone: Option<Zone>,
    abbreviation: Option<&'a [u8]>,
}

impl Reader<'_> {
    /// Gives the wall time, as seconds since 1970.
    fn read(&mut self, tokens: Tokens) -> Result<i64, Problem> {
        let mut tokens = tokens.peekable();
        while let Some(token) = tokens.next() {
            if let Token::Literal(b' ') = token {
                while tokens.next_if(|next| matches!(next, Token::Literal(b' '))).is_some() {}
            }
            self.token(token)?;
            // A fraction may follow the seconds even where the layout has none.
            if matches!(token, Token::Number(Field::Second, _))
                && !matches!(tokens.peek(), Some(Token::Fraction { .. }))
            {
                self.fraction(usize::MAX);
            }
        }
        require(self.text.is_empty())?;
        let hour = self.is_afternoon.map_or(self.hour, |is_afternoon| match self.hour {
            ..=12 => self.hour % 12 + 12 * u32::from(is_afternoon),
            later => later,
        });
        Ok(self.days()? * DAY + i64::from(hour) * HOUR + i64::from(self.minute) * MINUTE + i64::from(self.second))
    }

    fn days(&self) -> Result<i64, Problem> {
        let year = self.year.into();
        let Some(day_of_year) = self.day_of_year else {
            let date = Date { year, month: self.month.unwrap_or(1) as u8, day: self.day.unwrap_or(1) as u8 };
            return (date.day <= days_in_month(year, date.month))
                .then(|| date.days())
                .ok_or(Problem::OutOfRange("day"));
        };
        let days = Date { year, month: 1, day: 1 }.days() + i64::from(day_of_year) - 1;
        let date = Date::from_days(days);
        let agrees = |given: Option<u32>, part: u8| given.is_none_or(|given| given == part.into());
        let fits = date.year == year && agrees(self.month, date.month) && agrees(self.day, date.day);
        fits.then_some(days).ok_or(Problem::OutOfRange("day of the year"))
    }

    fn token(&mut self, token: Token) -> Result<(), Problem> {
        match token {
            Token::Literal(b' ') => require(self.spaces(usize::MAX) > 0 || self.text.is_empty())?,
            Token::Literal(byte) => require(self.eat(byte))?,
            Token::Year => self.year = self.number(4, 4)?,
            Token::ShortYear => {
                self.year = self.number(2, 2).map(|year| year + if year >= 69 { 1900 } else { 2000 })?
            }
            Token::MonthName { short } => self.month = Some(self.name(&MONTHS, short)? + 1),
            Token::WeekdayName { short } => _ = self.name(&WEEKDAYS, short)?,
            Token::Number(field, padding) => self.field(field, padding)?,
            Token::Meridiem { upper } => {
                let word = self.text.split_off(..2).ok_or(Problem::Mismatch)?;
                let position = meridiems(upper).iter().position(|known| known.as_bytes() == word);
                self.is_afternoon = Some(position.ok_or(Problem::Mismatch)? == 1);
            }
            Token::ZoneName => {
                let is_numeric = matches!(self.text, [b'+' | b'-', ..]);
                let belongs = |byte: &&u8| if is_numeric { byte.is_ascii_digit() } else { byte.is_ascii_alphabetic() };
                let sign = usize::from(is_numeric);
                let length = sign + self.text[sign..].iter().take_while(belongs).count();
                require(length >= 3)?;
                self.abbreviation = self.text.split_off(..length);
            }
            Token::Offset { z_for_zero: true, .. } if self.eat(b'Z') => self.zone = Some(Zone::Utc),
            Token::Offset { style, .. } => self.zone = Some(self.offset(style)?),
            Token::Fraction { trimmed: true, .. } => _ = self.fraction(usize::MAX),
            Token::Fraction { digits, .. } => require(self.fraction(digits) == digits)?,
        }
        Ok(())
    }

    fn field(&mut self, field: Field, padding: Padding) -> Result<(), Problem> {
        if padding == Padding::Spaces {
            self.spaces(field.width() - 1);
        }
        let is_fixed = padding == Padding::Zeros && field != Field::Hour;
        let number = self.number(if is_fixed { field.width() } else { 1 }, field.width())?;
        let (name, least, most, slot) = match field {
            Field::Month => ("month", 1, 12, self.month.insert(0)),
            Field::Day => ("day", 1, 31, self.day.insert(0)),
            Field::DayOfYear => ("day of the year", 1, 366, self.day_of_year.insert(0)),
            Field::Hour => ("hour", 0, 23, &mut self.hour),
            Field::HourOfTwelve => ("hour", 0, 12, &mut self.hour),
            Field::Minute => ("minute", 0, 59, &mut self.minute),
            Field::Second => ("second", 0, 59, &mut self.second),
        };
        *slot = number;
        (least..=most).contains(&number).then_some(()).ok_or(Problem::OutOfRange(name))
    }

    fn offset(&mut self, style: OffsetStyle) -> Result<Zone, Problem> {
        let negative = self.eat(b'-');
        require(negative || self.eat(b'+'))?;
        let mut parts = [0; 3];
        for (position, part) in parts.iter_mut().enumerate().take(style.parts.into()) {
            require(position == 0 || !style.colons || self.eat(b':'))?;
            *part = self.number(2, 2)?;
        }
        Zone::fixed(negative, parts[0], parts[1], parts[2]).ok_or(Problem::OutOfRange("offset"))
    }

    /// Reads a point and up to `most` digits, if they are there, and gives the number of digits.
    fn fraction(&mut self, most: usize) -> usize {
        let [b'.' | b',', b'0'..=b'9', ..] = self.text else { return 0 };
        self.text = &self.text[1..];
        let digits = leading_digits(&mut self.text, most);
        let kept = &digits[..digits.len().min(9)];
        self.nanos = value_of(kept) * 10_u32.pow(9 - kept.len() as u32);
        digits.len()
    }

    fn number(&mut self, fewest_digits: usize, most_digits: usize) -> Result<u32, Problem> {
        let digits = leading_digits(&mut self.text, most_digits);
        require(digits.len() >= fewest_digits).map(|()| value_of(digits))
    }

    /// Gives the position of the name that comes next.
    fn name(&mut self, names: &[&str], short: bool) -> Result<u32, Problem> {
        for (position, name) in (0..).zip(names) {
            let name = shortened(name, short).as_bytes();
            if self.text.get(..name.len()).is_some_and(|front| front.eq_ignore_ascii_case(name)) {
                self.text = &self.text[name.len()..];
                return Ok(position);
            }
        }
        Err(Problem::Mismatch)
    }

    fn spaces(&mut self, most: usize) -> usize {
        (0..most).take_while(|_| self.eat(b' ')).count()
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.text.first() == Some(&byte) && self.text.split_off_first().is_some()
    }
}

fn require(holds: bool) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::Mismatch) }
}

fn value_of(digits: &[u8]) -> u32 {
    digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))
}
