//! The time of a log record, and its text in RFC 3339.

use super::keys::{KEYS, Reading, Role, SERILOG_TIME};
use crate::syntax::string::raw_text;
use crate::value::meaning::Meaning;
use crate::value::time::{Nanos, SECOND, Stamp, Zone, is_ambiguous_date, reading_at, unix};

const END_OF_9999: Nanos = 253_402_300_800 * SECOND;
const SECONDS_A_DAY: u64 = 86_400;
const DATE_LENGTH: usize = "2026-03-01".len();
const FRACTION_START: usize = "2026-03-01T10:15:32.".len();
const MOST_DIGITS: usize = 9;

/// The time of a record.
#[derive(Clone, Copy)]
pub struct FoundTime {
    /// The index in [`KEYS`] of the member that gives it.
    pub key: usize,
    /// In the run's zone if one was given, and otherwise as it was written. Its clock lies in the years
    /// from 1970 to 9999.
    pub stamp: Stamp,
}

/// Takes the first key whose value is a time.
#[inline(always)]
pub fn find_time<'a>(
    value_of: impl Fn(usize) -> Option<&'a [u8]>,
    zone: &Zone,
    scratch: &mut Vec<u8>,
) -> Option<FoundTime> {
    for key in Role::Time.keys(value_of(SERILOG_TIME).is_some()) {
        let Some(json) = value_of(key) else { continue };
        let text = raw_text(json, scratch);
        let stamp = match KEYS[key].reading {
            Reading::Nanoseconds => None,
            Reading::Seconds => of_two_counts(text, value_of(key + 1)),
            _ => Stamp::parse(text).or_else(|| of_count(text)),
        };
        if let Some(stamp) = stamp.and_then(|stamp| in_zone(stamp, zone)) {
            return Some(FoundTime { key, stamp });
        }
    }
    None
}

/// For a record in which [`find_time`] finds none, the first key whose value is a time in a spelling
/// that is not read, such as `03/01/2026 10:15` or `2026-03-01 10:15:32 CET`.
#[cold]
pub fn find_unreadable_time<'a>(
    value_of: impl Fn(usize) -> Option<&'a [u8]>,
    scratch: &mut Vec<u8>,
) -> Option<usize> {
    let is_clock = |part: &[u8]| matches!(part, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']);
    Role::Time.keys(value_of(SERILOG_TIME).is_some()).find(|&key| {
        let Some(json @ [b'"', ..]) = value_of(key) else { return false };
        let text = raw_text(json, scratch);
        Meaning::of(text) == Meaning::Text
            && (is_ambiguous_date(text) || text.windows(4).any(is_clock))
    })
}

#[inline]
fn of_count(text: &[u8]) -> Option<Stamp> {
    match unix::read(text)? {
        unix::Count::Likely(instant) => Some(Stamp::in_utc(instant)),
        unix::Count::Zero | unix::Count::Early => None,
    }
}

fn of_two_counts(seconds: &[u8], nanoseconds: Option<&[u8]>) -> Option<Stamp> {
    let rest = nanoseconds.and_then(|json| str::from_utf8(json).ok()?.parse::<u32>().ok());
    Some(Stamp::in_utc(of_count(seconds)?.clock + Nanos::from(rest.unwrap_or(0))))
}

#[inline]
fn in_zone(mut stamp: Stamp, zone: &Zone) -> Option<Stamp> {
    // RFC 3339 has no seconds in an offset.
    if !zone.is_assumed() || stamp.offset.is_some_and(|offset| offset % 60 != 0) {
        let instant = stamp.instant(zone);
        let offset = zone.offset_at(instant) as i64 / (60 * SECOND as i64) * 60;
        stamp =
            Stamp { clock: instant + Nanos::from(offset) * SECOND, offset: Some(offset as i32) };
    }
    (0..END_OF_9999).contains(&stamp.clock).then_some(stamp)
}

/// An offset of so many `seconds` from UTC, as in `+05:30`.
pub fn offset_text(seconds: i32) -> [u8; 6] {
    let minutes = seconds.unsigned_abs() / 60;
    let mut text = if seconds < 0 { *b"-00:00" } else { *b"+00:00" };
    write_digits(minutes / 60, &mut text[1..3]);
    write_digits(minutes % 60, &mut text[4..]);
    text
}

/// Writes the clocks of one record after another. It keeps the last date, which is nearly always
/// the next one too.
pub struct ClockWriter {
    /// The days since 1970 of the date in `text`.
    day: u64,
    text: [u8; FRACTION_START + MOST_DIGITS],
}

impl ClockWriter {
    /// `separator` stands between the date and the time of day.
    pub fn new(separator: u8) -> Self {
        let mut text = *b"1970-01-01T00:00:00.000000000";
        text[DATE_LENGTH] = separator;
        Self { day: 0, text }
    }

    /// The clock of `time`, with `digits` digits of its fraction, and no offset.
    #[inline(always)]
    pub fn clock(&mut self, time: FoundTime, digits: usize) -> &[u8] {
        let clock = time.stamp.clock;
        // 512 divides a second, and what is left of the clock then needs no 128-bit division.
        let seconds = (clock >> 9) as u64 / (SECOND >> 9) as u64;
        let fraction = (clock - Nanos::from(seconds) * SECOND) as u32;
        let (day, of_day) = (seconds / SECONDS_A_DAY, (seconds % SECONDS_A_DAY) as u32);
        if day != self.day {
            let date = reading_at(clock).expect("it lies in the calendar");
            self.day = day;
            write_digits(date.year() as u32, &mut self.text[..4]);
            write_digits(date.month() as u32, &mut self.text[5..7]);
            write_digits(date.day() as u32, &mut self.text[8..10]);
        }
        write_digits(of_day / 3600, &mut self.text[11..13]);
        write_digits(of_day / 60 % 60, &mut self.text[14..16]);
        write_digits(of_day % 60, &mut self.text[17..19]);
        let shown = fraction / 10_u32.pow((MOST_DIGITS - digits) as u32);
        write_digits(shown, &mut self.text[FRACTION_START..][..digits]);
        &self.text[..if digits == 0 { FRACTION_START - 1 } else { FRACTION_START + digits }]
    }

    /// Appends `time` as RFC 3339 has it, as precise as the `source` that it was read from.
    pub fn write_exact(&mut self, time: FoundTime, source: &[u8], out: &mut Vec<u8>) {
        let is_split = KEYS[time.key].reading == Reading::Seconds;
        let whole = self.clock(time, MOST_DIGITS);
        let needed = whole[FRACTION_START..].iter().rposition(|&digit| digit != b'0');
        let written = if is_split { MOST_DIGITS } else { digits_of_fraction(source) };
        let digits = written.clamp(needed.map_or(0, |last| last + 1), MOST_DIGITS);
        out.extend_from_slice(&whole[..FRACTION_START - usize::from(digits == 0) + digits]);
        match time.stamp.offset {
            None => {}
            Some(0) => out.push(b'Z'),
            Some(seconds) => out.extend_from_slice(&offset_text(seconds)),
        }
    }
}

#[inline(always)]
fn write_digits(mut number: u32, places: &mut [u8]) {
    for place in places.iter_mut().rev() {
        *place = b'0' + (number % 10) as u8;
        number /= 10;
    }
}

/// How many digits of a second the time in `text` spells out.
fn digits_of_fraction(text: &[u8]) -> usize {
    let count_digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let whole = count_digits(text);
    let of_unit = 3 * (whole.saturating_sub(9) / 3).min(3);
    match &text[whole..] {
        [] => of_unit,
        [b'.', fraction @ ..] if count_digits(fraction) == fraction.len() => {
            of_unit + fraction.len()
        }
        [b'.' | b'e' | b'E', ..] => 0,
        [b'/', b'D', b'a', ..] => 3,
        _ => {
            let is_point = |pair: &[u8]| matches!(pair, [b'0'..=b'9', b'.' | b',']);
            let clock = &text[..text.len().min(FRACTION_START)];
            clock.windows(2).position(is_point).map_or(0, |at| count_digits(&text[at + 2..]))
        }
    }
}
