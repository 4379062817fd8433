//! The `Time` namespace, and `now`.

use super::calendar::{DAY, Date, HOUR, MINUTE};
use super::zone::ZoneName;
use super::{FARTHEST, NANOS_PER_SECOND, floored_product, out_of_range, parse, written};
use crate::fail;
use crate::library::numbers::Number;
use crate::library::{Cx, Index, Keyword, OrNil};
use crate::value::*;

/// A part of a date or a clock reading, which has a default.
type Part = Option<OrNil<Index>>;

members! { CONSTRUCTORS;
    /// The current time, in UTC unless `in:` names a zone. The host may fix the clock.
    ///
    ///     Time.now(in: "+02:00").utc_offset # => 7200
    "now" fn(_: (), cx: &Cx, in_: Keyword<ZoneName>) -> Time {
        Time::now(cx)?.in_zone(Zone::given(cx, in_.0)?.unwrap_or(Zone::Utc))
    }

    /// The time at which clocks in UTC show these parts. Parts out of range roll over, so day 0 is the last day of the
    /// month before.
    ///
    ///     Time.utc(2024, 5, 6, 14, 30) # => 2024-05-06T14:30:00Z
    ///     Time.utc(2024, 3, 0)         # => 2024-02-29T00:00:00Z
    "utc" | "gm" fn(
        _: (), year: Index, month: Part, day: Part, hour: Part, min: Part, sec: Part, usec: Option<OrNil<Number>>,
    ) -> Time {
        from_parts(year, [month, day, hour, min, sec], usec, Zone::Utc)
    }

    /// As `Time.utc`, in the sandbox's local zone, which is UTC unless the host sets another.
    ///
    ///     Time.local(2024, 5, 6, 14).hour # => 14
    "local" | "mktime" fn(
        _: (), cx: &Cx,
        year: Index, month: Part, day: Part, hour: Part, min: Part, sec: Part, usec: Option<OrNil<Number>>,
    ) -> Time {
        from_parts(year, [month, day, hour, min, sec], usec, Zone::local(cx)?)
    }

    /// As `Time.local`, in any zone: `"UTC"`, `"LOCAL"`, an offset such as `"+05:30"`, or an IANA name. A reading
    /// that daylight saving time skips or repeats takes one of the two offsets around the change.
    ///
    ///     Time.new(2024, 7, 4, 9, in: "America/New_York") # => 2024-07-04T09:00:00-04:00
    "new" fn(
        _: (), cx: &Cx, year: Index, month: Part, day: Part, hour: Part, min: Part, sec: Part,
        zone: Option<ZoneName>, in_: Keyword<ZoneName>,
    ) -> Time {
        let fallback = Zone::given_or_local(cx, in_)?;
        from_parts(year, [month, day, hour, min, sec], None, Zone::given(cx, zone)?.unwrap_or(fallback))
    }

    /// The time `seconds` after the start of 1970 in UTC, read in the local zone unless `in:` names another. `extra`
    /// is added in `unit`: `:millisecond`, `:microsecond` (the default) or `:nanosecond`.
    ///
    ///     Time.at(1_700_000_000, in: "Asia/Tokyo")    # => 2023-11-15T07:13:20+09:00
    ///     Time.at(0, 1_700_000_000_250, :millisecond) # => 2023-11-14T22:13:20.25Z
    "at" fn(
        _: (), cx: &Cx, seconds: Number, extra: Option<Number>, unit: Option<&Symbol>, in_: Keyword<ZoneName>,
    ) -> Time {
        let zone = Zone::given_or_local(cx, in_)?;
        let nanos = match seconds {
            Number::Int(seconds) if extra.is_none() => return Time::at(seconds, 0, zone),
            Number::Float(float) => {
                let whole = libm::trunc(float);
                floored_product(whole, NANOS_PER_SECOND)? + i128::from(((float - whole) * 1e9) as i64)
            }
            int => to_nanos(int, NANOS_PER_SECOND)?,
        };
        let extra = extra.map_or(Ok(0), |extra| to_nanos(extra, unit.map_or(Ok(1000), nanos_in)?))?;
        Time::from_epoch_nanos(nanos + extra, zone)
    }

    /// Reads a time. Without a layout (see `format`), the text is RFC 3339, RFC 2822, or `2024-05-06`, `2024/05/06` or
    /// `05/06/2024` (month first), each with an optional ` 14:30:00`.
    ///
    /// Text without a zone is read in `in:`, or else UTC. The result is in `in:` if that is given.
    ///
    ///     Time.parse("2024-05-06T14:30:00+02:00")                    # => 2024-05-06T14:30:00+02:00
    ///     Time.parse("06.05.2024", "02.01.2006", in: "Europe/Paris") # => 2024-05-06T00:00:00+02:00
    "parse" fn(_: (), cx: &Cx, text: &Str, layout: Option<OrNil<&Str>>, in_: Keyword<ZoneName>) -> Time {
        let zone = Zone::given(cx, in_.0)?;
        let time = parse::parse(text, layout.and_then(|layout| layout.0), zone.unwrap_or(Zone::Utc))?;
        zone.map_or(Ok(time), |zone| time.in_zone(zone))
    }
}

members! { CLOCK;
    /// The current time as a string: RFC 3339, in UTC, to the second. For a time, use `Time.now`.
    ///
    ///     now.end_with?("Z") # => true
    "now" fn(_: (), cx: &Cx) -> Str {
        written(|out| Time::now(cx)?.write_rfc3339(out, Some(0)))
    }
}

fn from_parts(year: Index, parts: [Part; 5], usec: Option<OrNil<Number>>, zone: Zone) -> Result<Time> {
    crate::quota::charge(4)?;
    let [month, day, hour, minute, second] = parts.map(|part| part.and_then(|part| part.0).map(|part| part.0));
    let wall = || {
        let months = month.unwrap_or(1).checked_sub(1)?;
        let year = year.0.checked_add(months.div_euclid(12)).filter(|year| year.unsigned_abs() <= FARTHEST >> 16)?;
        let day_zero = Date { year, month: months.rem_euclid(12) as u8 + 1, day: 1 }.days() - 1;
        let parts =
            [(day_zero, DAY), (day.unwrap_or(1), DAY), (hour.unwrap_or(0), HOUR), (minute.unwrap_or(0), MINUTE)];
        parts.iter().try_fold(second.unwrap_or(0), |sum, (count, unit)| sum.checked_add(count.checked_mul(*unit)?))
    };
    let wall = wall().filter(|wall| wall.unsigned_abs() <= FARTHEST).ok_or_else(out_of_range)?;
    let nanos = usec.and_then(|usec| usec.0).map_or(Ok(0), |usec| to_nanos(usec, 1000))?;
    if !(0..NANOS_PER_SECOND.into()).contains(&nanos) {
        fail!("`usec` must be at least 0 and below 1000000");
    }
    Time::at(zone.instant_of(wall)?, nanos as u32, zone)
}

fn to_nanos(count: Number, nanos_each: i64) -> Result<i128> {
    match count {
        Number::Int(int) => Ok(i128::from(int) * i128::from(nanos_each)),
        Number::Float(float) => floored_product(float, nanos_each),
        Number::Big(_) => Err(out_of_range()),
    }
}

fn nanos_in(unit: &Symbol) -> Result<i64> {
    match unit.name().as_bytes() {
        b"millisecond" => Ok(1_000_000),
        b"microsecond" | b"usec" => Ok(1000),
        b"nanosecond" | b"nsec" => Ok(1),
        _ => fail!("unknown unit :{}; use :millisecond, :microsecond or :nanosecond", unit.name()),
    }
}
