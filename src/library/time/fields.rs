//! Reading a time's parts, and making one time from another.

use super::NANOS_PER_SECOND;
use super::calendar::{DAY, Date, HOUR, MINUTE, weekday};
use super::zone::ZoneName;
use crate::fail;
use crate::library::{Cx, Keyword, domain};
use crate::value::*;

impl Time {
    #[inline]
    fn date(&self) -> Date {
        Date::from_days(self.wall().div_euclid(DAY))
    }

    #[inline]
    fn weekday(&self) -> u8 {
        weekday(self.wall().div_euclid(DAY))
    }

    /// The last multiple of `step` nanoseconds, once `bias` is added.
    fn rounded(&self, step: u32, bias: u32) -> Result<Self> {
        Self { nanos: 0, ..*self }.shifted(0, (self.nanos + bias) / step * step)
    }
}

members! { FIELDS;
    /// The year. Like the other parts, it is read in the time's own zone.
    ///
    ///     Time.utc(2024, 5, 6).year # => 2024
    "year" fn(time: &Time) -> i64 {
        Ok(time.date().year)
    }

    /// The month, from 1 to 12.
    ///
    ///     Time.utc(2024, 5, 6).month # => 5
    "month" | "mon" fn(time: &Time) -> usize {
        Ok(time.date().month.into())
    }

    /// The day of the month, from 1.
    ///
    ///     Time.utc(2024, 5, 6).day # => 6
    "day" | "mday" fn(time: &Time) -> usize {
        Ok(time.date().day.into())
    }

    /// The hour, from 0 to 23.
    ///
    ///     Time.utc(2024, 5, 6, 14, 30).hour # => 14
    "hour" fn(time: &Time) -> i64 {
        Ok(time.wall().rem_euclid(DAY) / HOUR)
    }

    /// The minute, from 0 to 59.
    ///
    ///     Time.utc(2024, 5, 6, 14, 30).min # => 30
    "min" fn(time: &Time) -> i64 {
        Ok(time.wall().rem_euclid(HOUR) / MINUTE)
    }

    /// The second, from 0 to 59.
    ///
    ///     Time.utc(2024, 5, 6, 14, 30, 15).sec # => 15
    "sec" fn(time: &Time) -> i64 {
        Ok(time.wall().rem_euclid(MINUTE))
    }

    /// The microseconds past the second.
    ///
    ///     Time.at(1.5).usec # => 500000
    "usec" | "tv_usec" fn(time: &Time) -> i64 {
        Ok((time.nanos / 1000).into())
    }

    /// The nanoseconds past the second.
    ///
    ///     Time.at(1.5).nsec # => 500000000
    "nsec" | "tv_nsec" fn(time: &Time) -> i64 {
        Ok(time.nanos.into())
    }

    /// The fraction of a second.
    ///
    ///     Time.at(1.5).subsec # => 0.5
    "subsec" fn(time: &Time) -> f64 {
        Ok(f64::from(time.nanos) / 1e9)
    }

    /// The day of the week, from 0 for Sunday to 6.
    ///
    ///     Time.utc(2024, 5, 6).wday # => 1
    "wday" fn(time: &Time) -> usize {
        Ok(time.weekday().into())
    }

    /// The day of the year, from 1.
    ///
    ///     Time.utc(2024, 2, 1).yday # => 32
    "yday" fn(time: &Time) -> i64 {
        Ok(time.date().day_of_year())
    }

    /// Whether it is a Sunday in the time's zone.
    ///
    ///     Time.utc(2024, 5, 5).sunday? # => true
    "sunday?" fn(time: &Time) -> bool {
        Ok(time.weekday() == 0)
    }

    /// Whether it is a Monday in the time's zone.
    ///
    ///     Time.utc(2024, 5, 6).monday? # => true
    "monday?" fn(time: &Time) -> bool {
        Ok(time.weekday() == 1)
    }

    /// Whether it is a Tuesday in the time's zone.
    ///
    ///     Time.utc(2024, 5, 7).tuesday? # => true
    "tuesday?" fn(time: &Time) -> bool {
        Ok(time.weekday() == 2)
    }

    /// Whether it is a Wednesday in the time's zone.
    ///
    ///     Time.utc(2024, 5, 8).wednesday? # => true
    "wednesday?" fn(time: &Time) -> bool {
        Ok(time.weekday() == 3)
    }

    /// Whether it is a Thursday in the time's zone.
    ///
    ///     Time.utc(2024, 5, 9).thursday? # => true
    "thursday?" fn(time: &Time) -> bool {
        Ok(time.weekday() == 4)
    }

    /// Whether it is a Friday in the time's zone.
    ///
    ///     Time.utc(2024, 5, 10).friday? # => true
    "friday?" fn(time: &Time) -> bool {
        Ok(time.weekday() == 5)
    }

    /// Whether it is a Saturday in the time's zone.
    ///
    ///     Time.utc(2024, 5, 11).saturday? # => true
    "saturday?" fn(time: &Time) -> bool {
        Ok(time.weekday() == 6)
    }

    /// The zone's abbreviation at this time, or its offset if it has no name.
    ///
    ///     Time.new(2024, 7, 4, in: "America/New_York").zone # => "EDT"
    "zone" fn(time: &Time) -> Str {
        time.zone_name()
    }

    /// How many seconds the zone is ahead of UTC at this time.
    ///
    ///     Time.new(2024, in: "Asia/Kolkata").utc_offset # => 19800
    "utc_offset" | "gmt_offset" | "gmtoff" fn(time: &Time) -> i64 {
        Ok(time.offset.into())
    }

    /// Whether the offset is zero.
    ///
    ///     Time.utc(2024).utc? # => true
    "utc?" | "gmt?" fn(time: &Time) -> bool {
        Ok(time.offset == 0)
    }

    /// Whether daylight saving time is in force.
    ///
    ///     Time.new(2024, 7, 4, in: "Europe/London").dst? # => true
    "dst?" | "isdst" fn(time: &Time) -> bool {
        Ok(time.is_dst())
    }
}

members! { CONVERSIONS;
    /// Whole seconds since the start of 1970 in UTC.
    ///
    ///     Time.utc(1970, 1, 2).to_i # => 86400
    "to_i" | "tv_sec" fn(time: &Time) -> i64 {
        Ok(time.seconds)
    }

    /// Seconds since the start of 1970 in UTC, with their fraction.
    ///
    ///     Time.at(1.5).to_f # => 1.5
    "to_f" | "to_r" fn(time: &Time) -> f64 {
        Ok(time.seconds as f64 + f64::from(time.nanos) / 1e9)
    }

    /// Nanoseconds since the start of 1970 in UTC.
    ///
    ///     Time.at(2).hash # => 2000000000
    "hash" fn(time: &Time) -> EpochNanos {
        Ok(EpochNanos(i128::from(time.seconds) * i128::from(NANOS_PER_SECOND) + i128::from(time.nanos)))
    }

    /// `[sec, min, hour, day, month, year, wday, yday, dst?, zone]`.
    ///
    ///     Time.utc(2024, 5, 6, 14, 30).to_a # => [0, 30, 14, 6, 5, 2024, 1, 127, false, "UTC"]
    "to_a" fn(time: &Time) -> Array {
        crate::quota::charge(4)?;
        let reading = time.reading();
        let [second, minute, hour, day, month, weekday] =
            [reading.second, reading.minute, reading.hour, reading.date.day, reading.date.month, reading.weekday]
                .map(|part| Value::small(part.into()));
        let (year, day_of_year) = (Value::small(reading.date.year), Value::small(reading.date.day_of_year()));
        let (is_dst, zone) = (time.is_dst().into(), time.zone_name()?.into());
        Array::of([second, minute, hour, day, month, year, weekday, day_of_year, is_dst, zone])
    }

    /// The same instant in UTC.
    ///
    ///     Time.new(2024, 5, 6, 9, in: "+02:00").utc # => 2024-05-06T07:00:00Z
    "utc" | "gmtime" | "getutc" | "getgm" fn(time: &Time) -> Time {
        time.in_zone(Zone::Utc)
    }

    /// The same instant in another zone, by default the sandbox's local one.
    ///
    ///     Time.utc(2024, 5, 6, 12).localtime("Asia/Tokyo") # => 2024-05-06T21:00:00+09:00
    "localtime" | "getlocal" fn(time: &Time, cx: &Cx, zone: Option<ZoneName>) -> Time {
        time.in_zone(Zone::given_or_local(cx, Keyword(zone))?)
    }

    /// Rounds to the second, or to `digits` decimals of one. A half goes to the later time.
    ///
    ///     Time.at(1.5).round # => 1970-01-01T00:00:02Z
    "round" fn(time: &Time, digits: Option<i64>) -> Time {
        let step = match digits.unwrap_or(0) {
            ..0 => fail!("round expects 0 or more digits"),
            digits => 10_u32.pow(9 - digits.min(9) as u32),
        };
        time.rounded(step, step / 2)
    }

    /// Drops the fraction of a second.
    ///
    ///     Time.at(1.5).floor # => 1970-01-01T00:00:01Z
    "floor" fn(time: &Time) -> Time {
        Ok(Time { nanos: 0, ..*time })
    }

    /// Rounds up to the second.
    ///
    ///     Time.at(1.25).ceil # => 1970-01-01T00:00:02Z
    "ceil" fn(time: &Time) -> Time {
        time.rounded(NANOS_PER_SECOND as u32, NANOS_PER_SECOND as u32 - 1)
    }

    /// -1, 0 or 1 as this time is earlier, the same or later; nil if `other` is not a time.
    ///
    ///     Time.utc(2024) <=> Time.utc(2025) # => -1
    "<=>" fn(time: &Value, other: &Value) -> Option<i64> {
        Ok(domain::order(time, other).map(|order| order as i64))
    }
}

/// An int that may pass 64 bits.
struct EpochNanos(i128);

returned!(EpochNanos: Kinds::of(Kind::Int), |nanos| {
    i64::try_from(nanos.0).map_or_else(|_| Value::big_int(nanos.0.into()), Value::int)
});
