//! The named zones, as `build/zones.rs` packs them. A zone is unpacked when first used and then kept, at no run's
//! expense: all of them together take a fixed amount of memory.
//!
//! Numbers are LEB128, zigzagged if signed. Names that share a history share its bytes. A history is:
//!
//! 1. Its observances. The first is in force before any transition.
//! 2. Its transitions, by the wall clock, so that zones which follow one law compress to one copy. Each is told as a
//!    difference from the one before last, which was usually the same change 52 weeks earlier. Most take one byte.
//! 3. If its clocks still change, the two changes of every later year.

use std::sync::{LazyLock, OnceLock};

use super::calendar::{DAY, Date, days_in_month, weekday};

/// A way of keeping time, such as EDT.
#[derive(Clone, Copy)]
pub struct Observance {
    /// Seconds east of UTC.
    pub offset: i32,
    pub is_dst: bool,
    pub abbreviation: &'static [u8],
}

pub struct History {
    pub observances: Vec<Observance>,
    /// Each instant at which an observance began, with its position.
    transitions: Vec<(i64, u8)>,
    /// The start of daylight saving time, then its end.
    yearly: Option<[YearlyChange; 2]>,
}

struct YearlyChange {
    to: Observance,
    month: u8,
    /// From 1. The fifth is the last.
    week: u8,
    weekday: u8,
    clock: i64,
}

struct Database {
    /// Sorted, each with the position of its history.
    names: Vec<(&'static str, u16)>,
    histories: Vec<(Packed, OnceLock<History>)>,
}

static DATABASE: LazyLock<Database> = LazyLock::new(|| {
    let mut index = Packed(include_bytes!(concat!(env!("OUT_DIR"), "/zone-index")));
    let mut packed = Packed(include_bytes!(concat!(env!("OUT_DIR"), "/zone-histories")));
    let (mut names, mut histories) = (Vec::new(), Vec::new());
    for name in include_str!(concat!(env!("OUT_DIR"), "/zone-names")).split('\n') {
        let position = index.unsigned().checked_sub(1).unwrap_or_else(|| {
            histories.push((Packed(packed.bytes()), OnceLock::new()));
            histories.len() as u64 - 1
        });
        names.push((name, position as u16));
    }
    Database { names, histories }
});

pub fn names() -> impl Iterator<Item = &'static str> {
    DATABASE.names.iter().map(|(name, _)| *name)
}

/// The position of a zone's history.
pub fn find(name: &[u8]) -> Option<u16> {
    let names = &DATABASE.names;
    names.binary_search_by(|(known, _)| known.as_bytes().cmp(name)).ok().map(|found| names[found].1)
}

pub fn history(position: u16) -> &'static History {
    let (packed, history) = &DATABASE.histories[usize::from(position)];
    history.get_or_init(|| packed.history())
}

impl History {
    /// What was in force at an instant.
    pub fn at(&self, seconds: i64) -> &Observance {
        match &self.yearly {
            Some([start, end]) if self.transitions.last().is_none_or(|last| last.0 <= seconds) => {
                let year = Date::from_days(seconds.div_euclid(DAY)).year;
                let (from, until) = (start.instant(year, &end.to), end.instant(year, &start.to));
                // South of the equator, the year begins and ends in summer.
                let is_dst = (seconds >= from) ^ (seconds >= until) ^ (from > until);
                if is_dst { &start.to } else { &end.to }
            }
            _ => {
                let passed = self.transitions.partition_point(|transition| transition.0 <= seconds);
                &self.observances[passed.checked_sub(1).map_or(0, |last| self.transitions[last].1.into())]
            }
        }
    }
}

impl YearlyChange {
    fn instant(&self, year: i64, from: &Observance) -> i64 {
        let first = Date { year, month: self.month, day: 1 }.days();
        let day = (self.weekday + 7 - weekday(first)) % 7 + 7 * (self.week - 1);
        let day = if day < days_in_month(year, self.month) { day } else { day - 7 };
        (first + i64::from(day)) * DAY + self.clock - i64::from(from.offset)
    }
}

#[derive(Clone, Copy)]
struct Packed(&'static [u8]);

impl Packed {
    #[inline(never)]
    fn unsigned(&mut self) -> u64 {
        let length = self.0.iter().take_while(|byte| **byte >= 0x80).count() + 1;
        self.take(length).iter().rfold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
    }

    fn take(&mut self, length: usize) -> &'static [u8] {
        self.0.split_off(..length).expect("the database is whole")
    }

    fn signed(&mut self) -> i64 {
        let zigzag = self.unsigned() as i64;
        zigzag >> 1 ^ -(zigzag & 1)
    }

    /// Seconds, which are counted in half hours where they can be.
    fn clock(&mut self) -> i64 {
        let number = self.signed();
        (number >> 1) * if number & 1 == 0 { 1800 } else { 1 }
    }

    fn bytes(&mut self) -> &'static [u8] {
        let length = self.unsigned();
        self.take(length as usize)
    }

    fn observance(&mut self) -> Observance {
        Observance { offset: self.clock() as i32, is_dst: self.unsigned() == 1, abbreviation: self.bytes() }
    }

    fn yearly_change(&mut self) -> YearlyChange {
        let (to, day) = (self.observance(), self.take(3));
        YearlyChange { to, month: day[0], week: day[1], weekday: day[2], clock: self.clock() }
    }

    fn history(mut self) -> History {
        let observances: Vec<_> = (0..self.unsigned()).map(|_| self.observance()).collect();
        let mut offset = observances[0].offset;
        let mut recent = [(0, 0, 0); 2];
        let transitions = (0..self.unsigned()).map(|_| {
            let (head, (last_day, last_clock, last_observance)) = (self.signed(), recent[0]);
            let day = last_day + 364 + (head >> 2);
            let clock = if head & 2 == 0 { last_clock } else { self.clock() };
            let observance = if head & 1 == 0 { last_observance } else { self.unsigned() as u8 };
            let instant = day * DAY + clock - i64::from(offset);
            offset = observances[usize::from(observance)].offset;
            recent = [recent[1], (day, clock, observance)];
            (instant, observance)
        });
        let transitions = transitions.collect();
        let yearly = (!self.0.is_empty()).then(|| [self.yearly_change(), self.yearly_change()]);
        History { observances, transitions, yearly }
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::{find, history, names};

    #[test]
    fn agrees_with_jiff_around_every_transition_of_every_zone() {
        let (start, end): (Timestamp, Timestamp) =
            ("1800-01-01T00Z".parse().unwrap(), "2110-01-01T00Z".parse().unwrap());
        assert_eq!(names().count(), jiff::tz::db().available().count());
        for name in names() {
            let (ours, theirs) = (history(find(name.as_bytes()).unwrap()), jiff::tz::db().get(name).unwrap());
            let changes = theirs.following(start).map(|change| change.timestamp()).take_while(|at| *at < end);
            for second in changes.chain([start, end]).flat_map(|at| [-1, 0, 40 * 86_400].map(|by| at.as_second() + by))
            {
                let (ours, theirs) = (ours.at(second), theirs.to_offset_info(Timestamp::from_second(second).unwrap()));
                assert_eq!(
                    (ours.offset, ours.is_dst, ours.abbreviation),
                    (theirs.offset().seconds(), theirs.dst().is_dst(), theirs.abbreviation().as_bytes()),
                    "{name} at {second}"
                );
            }
        }
    }
}
