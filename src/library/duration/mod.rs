//! Durations: whole seconds.

mod parse;

use super::numbers::Number;
use super::time::{DAY, HOUR, MINUTE, WEEK, parse_rfc3339, written};
use super::{Cx, Keyword};
use crate::value::*;
use crate::{error, fail, quota};

impl Duration {
    /// `None` is a sum that overflowed.
    #[inline]
    pub(super) fn checked(seconds: Option<i64>) -> Result<Self> {
        seconds.map(|seconds| Self { seconds }).ok_or_else(|| error!("the duration is out of range"))
    }

    fn counted_in(&self, unit: i64) -> f64 {
        self.seconds as f64 / unit as f64
    }

    /// Days, hours, minutes and seconds, each with the duration's sign.
    fn parts(&self) -> [i64; 4] {
        [self.seconds / DAY, self.seconds % DAY / HOUR, self.seconds % HOUR / MINUTE, self.seconds % MINUTE]
    }

    pub(super) fn write(&self, out: &mut TextBuf) -> Result<()> {
        out.push_int(self.seconds)?;
        out.push_byte(b's')
    }

    fn write_iso8601(&self, out: &mut TextBuf) -> Result<()> {
        if self.seconds == 0 {
            return out.push("PT0S");
        }
        quota::charge(2)?;
        out.push(if self.seconds < 0 { "-P" } else { "P" })?;
        for (count, letter) in self.parts().into_iter().zip(*b"DHMS") {
            if letter == b'H' && self.seconds % DAY != 0 {
                out.push_byte(b'T')?;
            }
            if count != 0 {
                out.push_int(count.abs())?;
                out.push_byte(letter)?;
            }
        }
        Ok(())
    }
}

/// A float cut toward zero, if that fits 64 bits.
pub(super) fn truncated(float: f64) -> Option<i64> {
    num_traits::ToPrimitive::to_i64(&float)
}

members! { UNITS;
    /// A duration of this many seconds.
    ///
    ///     2.seconds # => 2s
    "seconds" | "second" fn(count: i64) -> Duration {
        Ok(Duration { seconds: count })
    }

    /// A duration of this many minutes.
    ///
    ///     2.minutes # => 120s
    "minutes" | "minute" fn(count: i64) -> Duration {
        Duration::checked(count.checked_mul(MINUTE))
    }

    /// A duration of this many hours.
    ///
    ///     2.hours # => 7200s
    "hours" | "hour" fn(count: i64) -> Duration {
        Duration::checked(count.checked_mul(HOUR))
    }

    /// A duration of this many days, each of 24 hours.
    ///
    ///     2.days # => 172800s
    "days" | "day" fn(count: i64) -> Duration {
        Duration::checked(count.checked_mul(DAY))
    }

    /// A duration of this many weeks.
    ///
    ///     2.weeks # => 1209600s
    "weeks" | "week" fn(count: i64) -> Duration {
        Duration::checked(count.checked_mul(WEEK))
    }
}

members! { CONSTRUCTORS;
    /// A duration from a number of seconds, or from keywords. Any fraction of a second in the total is dropped.
    ///
    ///     Duration.build(90)                  # => 90s
    ///     Duration.build(days: 1, hours: 1.5) # => 91800s
    "build" fn(
        _: (), total: Option<Number>,
        weeks: Keyword<Number>, days: Keyword<Number>, hours: Keyword<Number>, minutes: Keyword<Number>,
        seconds: Keyword<Number>,
    ) -> Duration {
        let parts = [(weeks.0, WEEK), (days.0, DAY), (hours.0, HOUR), (minutes.0, MINUTE), (seconds.0, 1), (total, 1)];
        if total.is_some() == parts[..5].iter().any(|(count, _)| count.is_some()) {
            fail!("Duration.build takes either seconds or keywords: Duration.build(90), Duration.build(hours: 1)");
        }
        quota::charge(4)?;
        Duration::checked(sum_of(&parts))
    }

    /// Reads numbers with the units `h`, `m`, `s`, `ms`, `us` and `ns`, or an ISO 8601 duration without months or years.
    /// The total must be whole seconds.
    ///
    ///     Duration.parse("1h30m")  # => 5400s
    ///     Duration.parse("P1DT2H") # => 93600s
    "parse" fn(_: (), text: &Str) -> Duration {
        parse::parse(text)
    }
}

fn sum_of(parts: &[(Option<Number>, i64)]) -> Option<i64> {
    let (mut whole, mut fractional) = (0_i64, 0.0);
    for &(count, unit) in parts {
        match count {
            None => {}
            Some(Number::Int(count)) => whole = whole.checked_add(count.checked_mul(unit)?)?,
            Some(Number::Big(_)) => return None,
            Some(Number::Float(count)) => {
                // As floats, 4.1 minutes come to a hair under the 246 seconds that were meant.
                let (seconds, nearest) = (count * unit as f64, libm::round(count * unit as f64));
                fractional += if nearest / unit as f64 == count { nearest } else { seconds };
            }
        }
    }
    let toward_zero = if whole as f64 + fractional < 0.0 { libm::ceil } else { libm::floor };
    whole.checked_add(truncated(toward_zero(fractional))?)
}

members! { MEMBERS;
    /// The length in seconds.
    ///
    ///     2.minutes.to_i # => 120
    "seconds" | "second" | "to_i" fn(duration: &Duration) -> i64 {
        Ok(duration.seconds)
    }

    /// The length in whole minutes, cut toward zero.
    ///
    ///     150.seconds.minutes # => 2
    "minutes" | "minute" fn(duration: &Duration) -> i64 {
        Ok(duration.seconds / MINUTE)
    }

    /// The length in whole hours, cut toward zero.
    ///
    ///     90.minutes.hours # => 1
    "hours" | "hour" fn(duration: &Duration) -> i64 {
        Ok(duration.seconds / HOUR)
    }

    /// The length in whole days, cut toward zero.
    ///
    ///     36.hours.days # => 1
    "days" | "day" fn(duration: &Duration) -> i64 {
        Ok(duration.seconds / DAY)
    }

    /// The length in whole weeks, cut toward zero.
    ///
    ///     21.days.weeks # => 3
    "weeks" | "week" fn(duration: &Duration) -> i64 {
        Ok(duration.seconds / WEEK)
    }

    /// The length in seconds, as a float.
    ///
    ///     2.minutes.in_seconds # => 120.0
    "in_seconds" fn(duration: &Duration) -> f64 {
        Ok(duration.counted_in(1))
    }

    /// The length in minutes, as a float.
    ///
    ///     150.seconds.in_minutes # => 2.5
    "in_minutes" fn(duration: &Duration) -> f64 {
        Ok(duration.counted_in(MINUTE))
    }

    /// The length in hours, as a float.
    ///
    ///     90.minutes.in_hours # => 1.5
    "in_hours" fn(duration: &Duration) -> f64 {
        Ok(duration.counted_in(HOUR))
    }

    /// The length in days, as a float.
    ///
    ///     36.hours.in_days # => 1.5
    "in_days" fn(duration: &Duration) -> f64 {
        Ok(duration.counted_in(DAY))
    }

    /// The length in weeks, as a float.
    ///
    ///     21.days.in_weeks # => 3.0
    "in_weeks" fn(duration: &Duration) -> f64 {
        Ok(duration.counted_in(WEEK))
    }

    /// The length in months of 30 days, as a float.
    ///
    ///     45.days.in_months # => 1.5
    "in_months" fn(duration: &Duration) -> f64 {
        Ok(duration.counted_in(30 * DAY))
    }

    /// The length in years of 365 days, as a float.
    ///
    ///     730.days.in_years # => 2.0
    "in_years" fn(duration: &Duration) -> f64 {
        Ok(duration.counted_in(365 * DAY))
    }

    /// The length split into days, hours, minutes and seconds, each with the duration's sign.
    ///
    ///     1500.minutes.parts # => {days: 1, hours: 1, minutes: 0, seconds: 0}
    "parts" fn(duration: &Duration) -> Hash {
        quota::charge(4)?;
        Hash::of(["days", "hours", "minutes", "seconds"].into_iter().zip(duration.parts().map(Value::small)))
    }

    /// ISO 8601 text, without the parts that are zero.
    ///
    ///     1500.minutes.iso8601 # => "P1DT1H"
    "iso8601" fn(duration: &Duration) -> Str {
        written(|out| duration.write_iso8601(out))
    }

    /// The same as `to_s`.
    ///
    ///     90.minutes.format # => "5400s"
    "format" fn(duration: &Duration) -> Str {
        written(|out| duration.write(out))
    }

    /// The time this long after `start`, which is a time or RFC 3339 text, and by default now. The result is in UTC;
    /// `start + duration` keeps the zone.
    ///
    ///     2.days.after(Time.utc(2024, 2, 28)) # => 2024-03-01T00:00:00Z
    ///     1.hour.from_now > Time.now          # => true
    "after" | "since" | "from_now" fn(duration: &Duration, cx: &Cx, start: Option<Start>) -> Time {
        in_utc(cx, start)?.shifted(duration.seconds, 0)
    }

    /// The time this long before `start`; otherwise as `after`.
    ///
    ///     2.hours.before("2024-05-06T12:00:00Z") # => 2024-05-06T10:00:00Z
    ///     5.minutes.ago < Time.now               # => true
    "ago" | "before" | "until" fn(duration: &Duration, cx: &Cx, start: Option<Start>) -> Time {
        in_utc(cx, start)?.shifted(duration.seconds.saturating_neg(), 0)
    }
}

/// A time to count from.
enum Start<'a> {
    Time(&'a Time),
    Text(&'a Str),
}

from_value!(Start<'a>: Kinds::of(Kind::Time).or(Kind::String), |value| {
    value.get().map(Start::Time).or_else(|| value.cast().map(Start::Text))
});

fn in_utc(cx: &Cx, start: Option<Start>) -> Result<Time> {
    match start {
        None => Time::now(cx),
        Some(Start::Time(time)) => time.in_zone(Zone::Utc),
        Some(Start::Text(text)) => parse_rfc3339(text)?.in_zone(Zone::Utc),
    }
}
