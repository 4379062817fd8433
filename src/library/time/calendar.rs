//! The proleptic Gregorian calendar, by Howard Hinnant's public-domain algorithms. Days count from 1970-01-01.

pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
pub const WEEK: i64 = 7 * DAY;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// The calendar repeats in eras of 400 years. Here their years begin in March, which puts the leap day last.
const DAYS_IN_ERA: i64 = 146_097;
const ERA_TO_EPOCH: i64 = 719_468;

#[derive(Clone, Copy)]
pub struct Date {
    pub year: i64,
    pub month: u8,
    pub day: u8,
}

impl Date {
    pub fn from_days(days: i64) -> Self {
        let era = (days + ERA_TO_EPOCH).div_euclid(DAYS_IN_ERA);
        let day_of_era = (days + ERA_TO_EPOCH - era * DAYS_IN_ERA) as u32;
        let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
        let day_of_year = day_of_era - days_before(year_of_era);
        let from_march = (5 * day_of_year + 2) / 153;
        let month = if from_march < 10 { from_march + 3 } else { from_march - 9 } as u8;
        let day = (day_of_year - (153 * from_march + 2) / 5 + 1) as u8;
        Self { year: era * 400 + i64::from(year_of_era) + i64::from(month <= 2), month, day }
    }

    pub fn days(self) -> i64 {
        let year = self.year - i64::from(self.month <= 2);
        let era = year.div_euclid(400);
        let from_march = (u32::from(self.month) + 9) % 12;
        let day_of_era = days_before((year - era * 400) as u32) + (153 * from_march + 2) / 5 + u32::from(self.day) - 1;
        era * DAYS_IN_ERA + i64::from(day_of_era) - ERA_TO_EPOCH
    }

    /// From 1.
    pub fn day_of_year(self) -> i64 {
        self.days() - Self { month: 1, day: 1, ..self }.days() + 1
    }
}

fn days_before(year_of_era: u32) -> u32 {
    year_of_era * 365 + year_of_era / 4 - year_of_era / 100
}

/// Sunday is 0.
pub fn weekday(days: i64) -> u8 {
    (days + 4).rem_euclid(7) as u8
}

pub fn days_in_month(year: i64, month: u8) -> u8 {
    match month {
        2 => 28 + u8::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// What a calendar and a clock show.
pub struct Reading {
    pub date: Date,
    pub weekday: u8,
    pub hour: u8,
    pub minute: u8,
    pub second: u8,
}

impl Reading {
    /// `wall` counts seconds as if the zone were UTC.
    pub fn of(wall: i64) -> Self {
        let days = wall.div_euclid(DAY);
        let clock = (wall - days * DAY) as u32;
        let (hour, minute, second) = ((clock / 3600) as u8, (clock / 60 % 60) as u8, (clock % 60) as u8);
        Self { date: Date::from_days(days), weekday: weekday(days), hour, minute, second }
    }

    pub fn month_name(&self) -> &'static str {
        MONTHS[usize::from(self.date.month - 1)]
    }

    pub fn weekday_name(&self) -> &'static str {
        WEEKDAYS[usize::from(self.weekday)]
    }

    pub fn hour_of_twelve(&self) -> u8 {
        (self.hour + 11) % 12 + 1
    }
}
