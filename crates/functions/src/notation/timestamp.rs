//! RFC 3339 timestamps, durations such as `1h30m`, and the layouts of `formatdate`.

use std::fmt;

const NANOS_PER_SECOND: i128 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
];
/// From the first day of 1970.
#[rustfmt::skip]
const WEEKDAYS: [&str; 7] = ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"];

/// How closely a timestamp must keep to RFC 3339.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Strict,
    /// Also an hour of one digit, a comma before the fraction, and an offset of 24 hours.
    Lenient,
    /// Any field of one digit; a date alone; a space before a time that has no offset.
    Yaml,
}

#[derive(Clone, Copy)]
pub struct Timestamp {
    /// Since 1970 began in UTC.
    pub nanos: i128,
    offset_minutes: i64,
}

struct TimeScanner<'a>(&'a str);

impl<'a> TimeScanner<'a> {
    fn digits(&mut self, most: usize) -> &'a str {
        let count = self
            .0
            .bytes()
            .take(most)
            .take_while(u8::is_ascii_digit)
            .count();
        let digits;
        (digits, self.0) = self.0.split_at(count);
        digits
    }

    fn field(&mut self, fewest_digits: usize, most_digits: usize, greatest: i64) -> Option<i64> {
        let digits = self.digits(most_digits);
        digits
            .parse()
            .ok()
            .filter(|&value| digits.len() >= fewest_digits && value <= greatest)
    }

    fn eat(&mut self, c: char) -> bool {
        self.0.strip_prefix(c).map(|rest| self.0 = rest).is_some()
    }

    fn after(&mut self, c: char) -> Option<&mut Self> {
        self.eat(c).then_some(self)
    }

    fn time_of_day(&mut self, syntax: Syntax) -> Option<i128> {
        let fewest = if syntax == Syntax::Yaml { 1 } else { 2 };
        let hour = self.field(if syntax == Syntax::Strict { 2 } else { 1 }, 2, 23)?;
        let minute = self.after(':')?.field(fewest, 2, 59)?;
        let second = self.after(':')?.field(fewest, 2, 59)?;
        let mut fraction = 0;
        if self.eat('.') || (syntax != Syntax::Strict && self.eat(',')) {
            let digits = Some(self.digits(usize::MAX)).filter(|digits| !digits.is_empty())?;
            fraction = format!("{digits:0<9.9}").parse().ok()?;
        }
        Some(i128::from(hour * 3600 + minute * 60 + second) * NANOS_PER_SECOND + fraction)
    }

    fn offset_minutes(&mut self, syntax: Syntax) -> Option<i64> {
        if self.eat('Z') {
            return Some(0);
        }
        let sign = if self.eat('-') {
            -1
        } else {
            self.after('+').map(|_| 1)?
        };
        let slack = i64::from(syntax != Syntax::Strict);
        Some(
            sign * (self.field(2, 2, 23 + slack)? * 60
                + self.after(':')?.field(2, 2, 59 + slack)?),
        )
    }
}

impl Timestamp {
    pub fn parse(text: &str, syntax: Syntax) -> Option<Timestamp> {
        let is_yaml = syntax == Syntax::Yaml;
        let fewest = if is_yaml { 1 } else { 2 };
        let mut reader = TimeScanner(text);
        let year = reader.field(4, 4, 9999)?;
        let month = reader.after('-')?.field(fewest, 2, 12)?;
        let day = reader.after('-')?.field(fewest, 2, 31)?;
        let days = days_since_1970(year, month, day);
        if date_of(days) != (year, month, day) {
            return None;
        }
        let (time, offset_minutes) = if reader.eat('T') || (is_yaml && reader.eat('t')) {
            (reader.time_of_day(syntax)?, reader.offset_minutes(syntax)?)
        } else if is_yaml && reader.eat(' ') {
            (reader.time_of_day(syntax)?, 0)
        } else {
            is_yaml.then_some((0, 0))?
        };
        let seconds = days * SECONDS_PER_DAY - offset_minutes * 60;
        let nanos = i128::from(seconds) * NANOS_PER_SECOND + time;
        reader.0.is_empty().then_some(Timestamp {
            nanos,
            offset_minutes,
        })
    }

    /// Fails with the part of the layout that is wrong.
    pub fn format(self, mut layout: &str) -> Result<String, &str> {
        let mut out = String::new();
        while let Some(first) = layout.chars().next() {
            if first.is_ascii_alphabetic() {
                let verb;
                (verb, layout) =
                    layout.split_at(layout.len() - layout.trim_start_matches(first).len());
                out += &self.verb(verb).ok_or(verb)?;
            } else if first == '\'' && !layout.starts_with("''") {
                layout = copy_quoted(layout, &mut out).ok_or(layout)?;
            } else {
                out.push(first);
                layout = &layout[if first == '\'' { 2 } else { first.len_utf8() }..];
            }
        }
        Ok(out)
    }

    fn verb(self, verb: &str) -> Option<String> {
        let local = self.nanos.div_euclid(NANOS_PER_SECOND) as i64 + self.offset_minutes * 60;
        let (days, seconds) = (
            local.div_euclid(SECONDS_PER_DAY),
            local.rem_euclid(SECONDS_PER_DAY),
        );
        let (year, month, day) = date_of(days);
        let (month_name, weekday) = (
            MONTHS[month as usize - 1],
            WEEKDAYS[days.rem_euclid(7) as usize],
        );
        let hour = seconds / 3600;
        let number = |value: i64| format!("{value:0width$}", width = verb.len());
        let offset = |separator: &str| {
            let sign = if self.offset_minutes < 0 { '-' } else { '+' };
            let minutes = self.offset_minutes.abs();
            format!("{sign}{:02}{separator}{:02}", minutes / 60, minutes % 60)
        };
        Some(match verb {
            "YYYY" => number(year),
            "YY" => number(year % 100),
            "M" | "MM" => number(month),
            "MMM" => month_name[..3].into(),
            "MMMM" => month_name.into(),
            "D" | "DD" => number(day),
            "EEE" => weekday[..3].into(),
            "EEEE" => weekday.into(),
            "h" | "hh" => number(hour),
            "H" | "HH" => number((hour + 11) % 12 + 1),
            "AA" => if hour < 12 { "AM" } else { "PM" }.into(),
            "aa" => if hour < 12 { "am" } else { "pm" }.into(),
            "m" | "mm" => number(seconds / 60 % 60),
            "s" | "ss" => number(seconds % 60),
            "Z" if self.offset_minutes == 0 => "Z".into(),
            "ZZZ" if self.offset_minutes == 0 => "UTC".into(),
            "Z" | "ZZZZZ" => offset(":"),
            "ZZZ" | "ZZZZ" => offset(""),
            _ => return None,
        })
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self
                .format("YYYY-MM-DD'T'hh:mm:ssZ")
                .map_err(|_| fmt::Error)?,
        )
    }
}

/// Copies the text between the first quote and its partner, and returns what follows.
fn copy_quoted<'a>(layout: &'a str, out: &mut String) -> Option<&'a str> {
    let mut rest = &layout[1..];
    loop {
        let (text, after) = rest.split_once('\'')?;
        out.push_str(text);
        let Some(after_doubled) = after.strip_prefix('\'') else {
            return Some(after);
        };
        out.push('\'');
        if after_doubled.is_empty() {
            return Some("");
        }
        rest = after_doubled;
    }
}

/// Years are counted from March, so that a leap day ends one.
fn days_since_1970(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month > 2 {
        (year, month - 3)
    } else {
        (year - 1, month + 9)
    };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 + day - 719_469
}

fn date_of(days: i64) -> (i64, i64, i64) {
    let mut year = 1971 + (days * 400).div_euclid(146_097);
    while days_since_1970(year, 1, 1) > days {
        year -= 1;
    }
    let month = (1..=12)
        .rfind(|&month| days_since_1970(year, month, 1) <= days)
        .unwrap_or(1);
    (year, month, days - days_since_1970(year, month, 1) + 1)
}

/// In nanoseconds, of which the engine holds 64 bits.
pub fn parse_duration(text: &str) -> Option<i64> {
    let mut reader = TimeScanner(text);
    let sign = if reader.eat('-') { -1 } else { 1 };
    if sign == 1 {
        reader.eat('+');
    }
    if reader.0 == "0" {
        return Some(0);
    }
    let mut total: i128 = 0;
    loop {
        let whole = reader.digits(usize::MAX);
        let fraction = if reader.eat('.') {
            reader.digits(usize::MAX)
        } else {
            ""
        };
        let unit;
        let unit_end = reader.0.find(|c: char| c == '.' || c.is_ascii_digit());
        (unit, reader.0) = reader.0.split_at(unit_end.unwrap_or(reader.0.len()));
        let nanos = match unit {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1000,
            "ms" => 1_000_000,
            "s" => NANOS_PER_SECOND,
            "m" => 60 * NANOS_PER_SECOND,
            "h" => 3600 * NANOS_PER_SECOND,
            _ => return None,
        };
        let whole: u64 = format!("0{whole}").parse().ok()?;
        let fraction: i128 = format!("{fraction:0<18.18}").parse().ok()?;
        total += sign * (i128::from(whole) * nanos + fraction * nanos / 10_i128.pow(18));
        let duration = total.try_into().ok()?;
        if reader.0.is_empty() {
            return Some(duration);
        }
    }
}
