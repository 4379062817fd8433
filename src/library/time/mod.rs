//! Times: instants to the nanosecond, each read in a zone.

mod calendar;
mod constructors;
mod database;
mod fields;
mod layout;
mod parse;
mod strftime;
mod text;
mod zone;

use num_traits::float::FloatCore;

use self::calendar::Reading;
pub(super) use self::calendar::{DAY, HOUR, MINUTE, WEEK};
pub(super) use self::constructors::{CLOCK, CONSTRUCTORS};
pub(super) use self::fields::{CONVERSIONS, FIELDS};
pub(super) use self::parse::{leading_digits, parse_rfc3339};
pub(super) use self::text::{FORMATS, written};
pub use self::zone::is_known_zone;
use super::Cx;
use crate::value::*;
use crate::{error, fail};

pub(super) const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// Times lie within this many seconds of 1970, some two billion years, so that calendar sums cannot overflow.
const FARTHEST: u64 = 1 << 56;

/// The most seconds that one sum may move a time: what 64 bits of nanoseconds hold, about 292 years.
const LONGEST_SHIFT: u64 = (i64::MAX / NANOS_PER_SECOND) as u64;

#[cold]
fn out_of_range() -> Error {
    error!("the time is out of range")
}

impl Time {
    #[inline]
    fn at(seconds: i64, nanos: u32, zone: Zone) -> Result<Self> {
        if seconds.unsigned_abs() > FARTHEST {
            return Err(out_of_range());
        }
        Ok(Self { seconds, nanos, offset: zone.offset_at(seconds)?, zone })
    }

    fn from_epoch_nanos(nanos: i128, zone: Zone) -> Result<Self> {
        let (seconds, nanos) = split_nanos(nanos).ok_or_else(out_of_range)?;
        Self::at(seconds, nanos, zone)
    }

    pub(super) fn now(cx: &Cx) -> Result<Self> {
        Self::from_epoch_nanos(cx.host().now()?, Zone::Utc)
    }

    pub(super) fn in_zone(&self, zone: Zone) -> Result<Self> {
        Self::at(self.seconds, self.nanos, zone)
    }

    /// Seconds since 1970 by the zone's own clock.
    #[inline]
    fn wall(&self) -> i64 {
        self.seconds + i64::from(self.offset)
    }

    fn reading(&self) -> Reading {
        Reading::of(self.wall())
    }

    /// What times are compared by.
    #[inline]
    pub fn instant(&self) -> (i64, u32) {
        (self.seconds, self.nanos)
    }

    #[inline]
    pub(super) fn shifted(&self, seconds: i64, nanos: u32) -> Result<Self> {
        if seconds.unsigned_abs() > LONGEST_SHIFT {
            fail!("a time can be moved by at most 292 years at once");
        }
        let nanos = self.nanos + nanos;
        let carry = nanos >= NANOS_PER_SECOND as u32;
        let nanos = if carry { nanos - NANOS_PER_SECOND as u32 } else { nanos };
        Self::at(self.seconds + seconds + i64::from(carry), nanos, self.zone)
    }

    pub(super) fn shifted_by_float(&self, seconds: f64) -> Result<Self> {
        let (seconds, nanos) = split_nanos(floored_product(seconds, NANOS_PER_SECOND)?).ok_or_else(out_of_range)?;
        self.shifted(seconds, nanos)
    }

    pub(super) fn seconds_since(&self, earlier: &Self) -> f64 {
        let nanos = i64::from(self.nanos) - i64::from(earlier.nanos);
        (self.seconds - earlier.seconds) as f64 + nanos as f64 / 1e9
    }
}

/// Whole seconds, floored, and the nanoseconds left over.
fn split_nanos(nanos: i128) -> Option<(i64, u32)> {
    let seconds = nanos.div_euclid(NANOS_PER_SECOND.into());
    Some((seconds.try_into().ok()?, (nanos - seconds * i128::from(NANOS_PER_SECOND)) as u32))
}

/// The floor of the exact product, which multiplying floats would round first.
fn floored_product(float: f64, scale: i64) -> Result<i128> {
    if !float.is_finite() || float.abs() >= u64::MAX as f64 {
        return Err(out_of_range());
    }
    let (mantissa, exponent, sign) = float.integer_decode();
    let product = i128::from(mantissa as i64 * i64::from(sign)) * i128::from(scale);
    Ok(if exponent >= 0 { product << exponent } else { product >> (-exponent).min(127) })
}
