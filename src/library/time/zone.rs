//! Finding a zone by name, and its offset at an instant.

use super::database::{self, Observance};
use super::text::{OffsetStyle, write_offset};
use crate::library::{Cx, Keyword, OrNil};
use crate::syntax::nearest;
use crate::value::*;
use crate::{error, quota};

/// Steps for finding a name in the database, for going through all of them, and for reading an offset from a history.
const SEARCH_PRICE: u64 = 4;
const SUGGESTION_PRICE: u64 = 1000;
const LOOKUP_PRICE: u64 = 1;

/// A zone as scripts pass it, where nil and `""` ask for the default.
pub type ZoneName<'a> = OrNil<&'a Str>;

/// Whether `name` can be the sandbox's local zone.
pub fn is_known_zone(name: &str) -> bool {
    Zone::find(name.as_bytes()).is_some()
}

impl Zone {
    pub(super) fn find(name: &[u8]) -> Option<Self> {
        match *name {
            [sign @ (b'+' | b'-'), h0, h1, b':', m0, m1] => {
                let two_digits =
                    |tens: u8, units: u8| Some(char::from(tens).to_digit(10)? * 10 + char::from(units).to_digit(10)?);
                Self::fixed(sign == b'-', two_digits(h0, h1)?, two_digits(m0, m1)?, 0)
            }
            _ if ["UTC", "GMT", "Z"].iter().any(|utc| name.eq_ignore_ascii_case(utc.as_bytes())) => Some(Self::Utc),
            _ => database::find(name).map(Self::Named),
        }
    }

    pub(super) fn fixed(negative: bool, hours: u32, minutes: u32, seconds: u32) -> Option<Self> {
        let fits = hours < 24 && minutes < 60 && seconds < 60;
        fits.then_some(Self::Fixed { negative, seconds: hours * 3600 + minutes * 60 + seconds })
    }

    pub(super) fn local(cx: &Cx) -> Result<Self> {
        let zone = cx.host().time_zone().map(|name| Self::search(name.as_bytes())).transpose()?;
        Ok(zone.filter(|zone| *zone != Self::Utc).unwrap_or(Self::Local))
    }

    fn search(name: &[u8]) -> Result<Self> {
        quota::charge(SEARCH_PRICE)?;
        Self::find(name).ok_or_else(|| unknown_zone(name))
    }

    /// The zone that an argument names, if it names one.
    pub(super) fn given(cx: &Cx, argument: Option<ZoneName>) -> Result<Option<Self>> {
        match argument.and_then(|name| name.0).map(Str::as_bytes) {
            None | Some([]) => Ok(None),
            Some(name) if name.eq_ignore_ascii_case(b"LOCAL") => Self::local(cx).map(Some),
            Some(name) => Self::search(name).map(Some),
        }
    }

    pub(super) fn given_or_local(cx: &Cx, Keyword(argument): Keyword<ZoneName>) -> Result<Self> {
        Self::given(cx, argument)?.map_or_else(|| Self::local(cx), Ok)
    }

    #[inline]
    pub(super) fn offset_at(self, instant: i64) -> Result<i32> {
        Ok(match self {
            Self::Utc | Self::Local => 0,
            Self::Fixed { negative, seconds } => seconds as i32 * if negative { -1 } else { 1 },
            Self::Named(position) => {
                quota::charge(LOOKUP_PRICE)?;
                database::history(position).at(instant).offset
            }
        })
    }

    /// The instant at which the zone's clocks show `wall`. A skipped or repeated reading gets one of its two offsets.
    pub(super) fn instant_of(self, wall: i64) -> Result<i64> {
        let guess = wall - i64::from(self.offset_at(wall)?);
        Ok(wall - i64::from(self.offset_at(guess)?))
    }

    /// The offset that an abbreviation stands for here, preferring the one in force when the clocks show `wall`.
    pub(super) fn offset_called(self, abbreviation: &[u8], wall: i64) -> Option<i32> {
        let Self::Named(position) = self else { return None };
        let history = database::history(position);
        let mut candidates = history.observances.iter().filter(|known| known.abbreviation == abbreviation);
        let in_force = candidates.clone().map(|known| history.at(wall - i64::from(known.offset)));
        let mut in_force = in_force.filter(|found| found.abbreviation == abbreviation);
        in_force.next().or_else(|| candidates.next_back()).map(|found| found.offset)
    }
}

impl Time {
    fn observance(&self) -> Option<&'static Observance> {
        if let Zone::Named(position) = self.zone { Some(database::history(position).at(self.seconds)) } else { None }
    }

    pub(super) fn is_dst(&self) -> bool {
        self.observance().is_some_and(|observance| observance.is_dst)
    }

    pub(super) fn write_zone(&self, out: &mut TextBuf) -> Result<()> {
        if let Zone::Fixed { negative, seconds } = self.zone {
            let style = OffsetStyle { parts: if seconds % 60 == 0 { 2 } else { 3 }, colons: true };
            return write_offset(out, negative, seconds, style, 0);
        }
        out.push(self.observance().map_or(&b"UTC"[..], |observance| observance.abbreviation))
    }

    pub(super) fn zone_name(&self) -> Result<Str> {
        super::text::written(|out| self.write_zone(out))
    }
}

#[cold]
fn unknown_zone(name: &[u8]) -> Error {
    const LONGEST: usize = 40;
    if let Err(halt) = quota::charge(SUGGESTION_PRICE) {
        return halt.into();
    }
    let name = String::from_utf8_lossy(&name[..name.len().min(LONGEST)]);
    match suggestion(&name.replace(' ', "_")) {
        Some(known) => error!("unknown time zone \"{name}\"; did you mean \"{known}\"?"),
        None => error!(
            "unknown time zone \"{name}\"; use a name such as \"America/New_York\", \"UTC\", \
             or an offset from \"-23:59\" to \"+23:59\""
        ),
    }
}

/// The zone of the city that `name` ends in, or failing that one with a name very like it.
fn suggestion(name: &str) -> Option<&'static str> {
    let city_start = name.rfind('/').map_or(0, |slash| slash + 1);
    let city = Some(&name[city_start..]).filter(|city| city.len() > 3)?;
    let is_there = |known: &&str| known.rsplit('/').next().is_some_and(|last| last.eq_ignore_ascii_case(city));
    // Measuring the distance to every name would take too long.
    let alike = database::names().filter(|known| known.as_bytes().starts_with(&name.as_bytes()[..=city_start]));
    database::names().find(is_there).or_else(|| nearest(name, alike))
}
