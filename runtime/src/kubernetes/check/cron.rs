//! The schedules that a CronJob takes.

struct Field {
    name: &'static str,
    least: u64,
    most: u64,
    /// Names that can stand for the numbers, such as `jan`, starting with the smallest number.
    words: &'static [&'static str],
}

const fn field(name: &'static str, least: u64, most: u64, words: &'static [&'static str]) -> Field {
    Field {
        name,
        least,
        most,
        words,
    }
}

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
const WEEKDAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const FIELDS: [Field; 5] = [
    field("minute", 0, 59, &[]),
    field("hour", 0, 23, &[]),
    field("day of the month", 1, 31, &[]),
    field("month", 1, 12, &MONTHS),
    field("day of the week", 0, 6, &WEEKDAYS),
];
const SHORTHANDS: [&str; 7] = [
    "@yearly",
    "@annually",
    "@monthly",
    "@weekly",
    "@daily",
    "@midnight",
    "@hourly",
];

pub(super) fn check(schedule: &str) -> Result<(), String> {
    if schedule.contains("TZ") {
        return Err("give the time zone in `timeZone`".to_owned());
    }
    if let Some(duration) = schedule.strip_prefix("@every ") {
        return (is_duration(duration).then_some(()))
            .ok_or_else(|| "`@every` takes a duration such as `1h30m`".to_owned());
    }
    if schedule.starts_with('@') {
        return (SHORTHANDS.contains(&schedule).then_some(()))
            .ok_or_else(|| format!("the shorthands are `{}`", SHORTHANDS.join("`, `")));
    }
    let parts: Vec<&str> = schedule.split_whitespace().collect();
    if parts.len() != FIELDS.len() {
        return Err(format!(
            "it needs 5 fields (minute, hour, day of the month, month, day of the week), not {}",
            parts.len()
        ));
    }
    FIELDS.iter().zip(parts).try_for_each(|(field, part)| {
        let mut ranges = part.split(',').filter(|range| !range.is_empty());
        ranges.try_for_each(|range| field.check_range(range))
    })
}

impl Field {
    fn check_range(&self, text: &str) -> Result<(), String> {
        let (range, step) = text.split_once('/').unwrap_or((text, "1"));
        if !step.parse::<u64>().is_ok_and(|step| step > 0) {
            return Err(format!("the step in `{text}` must be a number above 0"));
        }
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        if !matches!(first, "*" | "?") && self.value(first)? > self.value(last)? {
            return Err(format!("the range `{range}` runs backwards"));
        }
        Ok(())
    }

    fn value(&self, text: &str) -> Result<u64, String> {
        let Self {
            name,
            least,
            most,
            words,
        } = *self;
        let named = (least..)
            .zip(words)
            .find(|(_, word)| word.eq_ignore_ascii_case(text));
        (named.map(|(value, _)| value).or(text.parse().ok()))
            .filter(|value| (least..=most).contains(value))
            .ok_or_else(|| format!("the {name} must be from {least} to {most}, not `{text}`"))
    }
}

/// A duration as Go spells it: numbers that each have a unit, as in `1h30m`.
fn is_duration(text: &str) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_unit = |unit| {
        matches!(
            unit,
            "" | "ns" | "us" | "µs" | "μs" | "ms" | "s" | "m" | "h"
        )
    };
    text == "0"
        || (text.starts_with(is_numeric)
            && !text.ends_with(is_numeric)
            && text.split(is_numeric).all(is_unit))
}
