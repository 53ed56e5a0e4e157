//! Parses times as people, spreadsheets and learning platforms write them.

use jiff::{
    Span, ZonedDateTime,
    civil::{Date, Time},
    tz::{Offset, TimeZone},
};

const MONTHS: &str =
    "january february march april may june july august september october november december";
const IGNORED_WORDS: &str = "at monday tuesday wednesday thursday friday saturday sunday";
const LAST_SECOND: i8 = 59;

/// What a time is used for. This decides how its missing parts are filled in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It lasts to the end of the minute, or of the day, that is written.
    Deadline,
    /// It needs a time of day.
    Moment,
}

/// The conventions of whoever wrote a time.
#[derive(Clone, Copy, Default)]
pub(crate) struct Locale<'a> {
    /// The zone of a time that names none.
    pub(crate) zone: Option<&'a TimeZone>,
    /// Whether 3/4/2026 is in April.
    pub(crate) day_first: Option<bool>,
}

/// Whether the day comes before the month, judging by unambiguous dates such as 14/3/2026.
/// `None` if there are none, or if they disagree.
pub(crate) fn day_first<'a>(times: impl Iterator<Item = &'a str>) -> Option<bool> {
    let mut evidence = times.filter_map(|text| {
        let mut numbers = text.split(['/', '-']).map(str::parse::<u8>);
        let (first, second) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
        (first.max(second) > 12).then_some(first > 12)
    });
    evidence.next().filter(|&first| evidence.all(|other| other == first))
}

/// A zone by its name in the tz database, or a fixed offset.
pub(crate) fn zone(text: &str) -> Result<TimeZone, String> {
    let upper = text.to_uppercase();
    let offset = ["UTC", "GMT", "Z"].iter().find_map(|name| upper.strip_prefix(name));
    let found = match offset.unwrap_or(&upper) {
        "" => Some(TimeZone::UTC),
        offset if offset.starts_with(['+', '-']) => fixed_offset(offset).map(TimeZone::fixed),
        // An abbreviation is refused: CST and IST each name three zones.
        _ if text.contains('/') => TimeZone::get(text).ok(),
        _ => None,
    };
    found.ok_or(format!(
        "{text:?} is not a known time zone: write an offset such as -05:00, \
         or a name such as America/Chicago, which needs the package tzdata"
    ))
}

fn fixed_offset(text: &str) -> Option<Offset> {
    let (sign, digits) = text.split_at(1);
    let (hours, minutes) = match digits.split_once(':') {
        Some(parts) => parts,
        None if digits.len() == 4 => digits.split_at_checked(2)?,
        None => (digits, "0"),
    };
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    let seconds = i32::from(hours) * 3600 + i32::from(minutes) * 60;
    Offset::from_seconds(if sign == "-" { -seconds } else { seconds }).ok().filter(|_| minutes < 60)
}

pub(crate) fn parse(text: &str, role: Role, locale: Locale) -> Result<ZonedDateTime, String> {
    let unreadable = || format!("{text:?} is not a valid time: write it as 2026-03-01 23:59");
    let (day, clock) = match text.find(':') {
        Some(colon) => text.split_at(text[..colon].trim_end_matches(char::is_numeric).len()),
        None => (text, ""),
    };
    let before_t = day.strip_suffix(['T', 't']).filter(|rest| rest.ends_with(char::is_numeric));
    let date = date(before_t.unwrap_or(day)).ok_or_else(unreadable)?.or_else(|[one, other]| {
        locale.day_first.map(|day_first| if day_first { other } else { one }).ok_or(format!(
            "{text:?} may be {one} or {other}: write the one you mean, or format the column as yyyy-mm-dd hh:mm"
        ))
    })?;
    let (time, zone_name) = match (clock, role) {
        ("", Role::Deadline) => (Time::constant(23, 59, LAST_SECOND, 0), ""),
        ("", Role::Moment) => {
            return Err(format!("{text:?} has no time of day: add one, as in {date} 23:59"));
        }
        _ => time_of_day(clock, role).ok_or_else(unreadable)?,
    };
    let zone = match (zone_name, locale.zone) {
        ("", Some(home)) => home.clone(),
        ("", None) => {
            return Err(format!(
                "{text:?} has no time zone: add an offset such as -05:00, \
                 or set zone = \"America/Chicago\" under [late] in the assignment file"
            ));
        }
        _ => zone(zone_name)?,
    };
    zone.to_ambiguous_zoned_datetime(date.to_datetime(time)).unambiguous().map_err(|_| {
        format!(
            "{text:?} is skipped or comes twice as the clocks change: add an offset such as -05:00"
        )
    })
}

/// Parses a date. An ambiguous one gives `Err` with both readings: month first, then day first.
fn date(text: &str) -> Option<Result<Date, [Date; 2]>> {
    let lower = text.to_lowercase();
    let (mut numbers, mut month) = (Vec::new(), None);
    for word in lower.split([' ', ',', '-', '/', '.']).filter(|word| !word.is_empty()) {
        let abbreviates = |name: &str| word.len() >= name.len().min(3) && name.starts_with(word);
        if let Some(index) = MONTHS.split(' ').position(abbreviates) {
            month = Some(index as i16 + 1);
        } else if !IGNORED_WORDS.split(' ').any(abbreviates) {
            numbers.push(word.parse::<i16>().ok()?);
        }
    }
    let on = |year: i16, month: i16, day: i16| {
        let year = if year < 100 { year + 2000 } else { year };
        Date::new(year, month.try_into().ok()?, day.try_into().ok()?)
            .ok()
            .filter(|_| (1970..3000).contains(&year))
    };
    match (month, &numbers[..]) {
        (Some(month), &[year @ (100..), day] | &[day, year]) => on(year, month, day).map(Ok),
        (None, &[year @ (100..), month, day]) => on(year, month, day).map(Ok),
        (None, &[day, month, year]) if text.contains('.') => on(year, month, day).map(Ok),
        (None, &[first, second, year]) => {
            match (on(year, first, second), on(year, second, first)) {
                (Some(one), Some(other)) if one != other => Some(Err([one, other])),
                (one, other) => one.or(other).map(Ok),
            }
        }
        _ => None,
    }
}

/// The time that `text` starts with, and the zone that follows it.
fn time_of_day(text: &str, role: Role) -> Option<(Time, &str)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.');
    let (digits, rest) = text.split_at(end.unwrap_or(text.len()));
    let whole = digits.split('.').next()?.split(':');
    let parts: Vec<i8> = whole.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (hour, minute, second) = match parts[..] {
        [hour, minute] => (hour, minute, if role == Role::Deadline { LAST_SECOND } else { 0 }),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let rest = rest.trim();
    let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
    let (hour, zone_name) = match (word.to_lowercase().replace('.', "").as_str(), hour) {
        ("am", 1..=12) => (hour % 12, after),
        ("pm", 1..=12) => (hour % 12 + 12, after),
        ("am" | "pm", _) => return None,
        _ => (hour, rest),
    };
    Some((Time::new(hour, minute, second, 0).ok()?, zone_name.trim()))
}

/// A length of time that is not negative, such as `2 days` or `36h`.
pub(crate) fn length(text: &str) -> Option<Span> {
    // jiff would read 12:30 as twelve and a half hours.
    let span: Span = text.to_lowercase().parse().ok().filter(|_| !text.contains(':'))?;
    (!span.is_negative()).then_some(span)
}

/// Formats a time for the reports.
pub(crate) fn display(time: &ZonedDateTime) -> String {
    time.strftime("%Y-%m-%d %H:%M:%S %:z").to_string()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn in_chicago(text: &str, role: Role) -> Result<String, String> {
        parse(text, role, Locale { zone: Some(&zone("America/Chicago")?), day_first: None })
            .map(|time| time.timestamp().to_string())
    }

    #[test]
    fn spellings_of_one_moment_agree() {
        for text in [
            "2026-03-20 17:05",
            "2026-03-20T17:05:00.123456-05:00",
            "2026-03-20t22:05:00z",
            "2026-03-20 22:05 UTC",
            "2026-03-21 03:35:00 +0530",
            "2026-03-20 23:05 Europe/Berlin",
            "2026-03-20 5:05 pm America/Chicago",
            "2026-03-20 17:05 GMT-5",
            "2026/3/20 17:05",
            "3/20/26 5:05PM",
            "20/03/2026 17:05",
            "20.03.2026 17:05",
            "20-Mar-26 17:05",
            "Mar 20, 2026 at 5:05 p.m.",
            "Friday, 20 March 2026, 5:05 PM",
        ] {
            assert_eq!(in_chicago(text, Role::Moment).unwrap(), "2026-03-20T22:05:00Z", "{text}");
        }
        assert_eq!(
            in_chicago("2026-03-20 12:05 am", Role::Moment).unwrap(),
            "2026-03-20T05:05:00Z"
        );
    }

    #[test]
    fn a_deadline_lasts_to_the_end_of_what_is_written() {
        for text in ["2026-01-10", "2026-01-10 23:59", "2026-01-10 23:59:59"] {
            assert_eq!(in_chicago(text, Role::Deadline).unwrap(), "2026-01-11T05:59:59Z");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        for (text, cause) in [
            ("3/4/2026 10:00", "may be 2026-03-04 or 2026-04-03"),
            ("2026-03-04", "no time of day"),
            ("2026-03-04 10:00 CST", "not a known time zone"),
            ("2026-11-01 01:30", "clocks change"),
            ("2026-03-08 02:30", "clocks change"),
            ("2026-02-30 10:00", "is not a valid time"),
            ("2026-03-04 13:00 am", "is not a valid time"),
            ("46085.5", "is not a valid time"),
        ] {
            assert!(in_chicago(text, Role::Moment).unwrap_err().contains(cause), "{text}");
        }
        assert!(
            parse("2026-03-04 10:00", Role::Moment, Locale::default())
                .unwrap_err()
                .contains("has no time zone")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_shown_reads_back(second in 86_400..4_000_000_000_i64, quarters in -48..56_i32) {
            let zone = TimeZone::fixed(Offset::from_seconds(quarters * 900).unwrap());
            let time = jiff::Timestamp::from_second(second).unwrap().to_zoned_datetime(zone);
            prop_assert_eq!(parse(&display(&time), Role::Deadline, Locale::default()), Ok(time));
        }

        #[test]
        fn any_text_gives_a_time_or_is_quoted(text in "(2026-03-04 )?(1:30)?[0-9:/ .+TZé٣apm-]{0,12}") {
            if let Err(message) = in_chicago(&text, Role::Deadline) {
                prop_assert!(message.starts_with('"'));
            }
        }
    }
}
