//! What a text means as a time, a duration or Unix time. All results are in nanoseconds.
//!
//! These patterns are more lenient than jsaw need be. They say what a text means if it is read at
//! all, and have no match for a text whose meaning is in doubt.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::calendar::{HOUR, MONTHS, midnight, month_length};
use super::query::typed_number;

pub const SECOND: i128 = 1_000_000_000;

const OFFSET: &str = r"(?<offset> (?<sign>[+-]) (?<oh>\d\d) (:? (?<om>\d\d) (:? (?<os>\d\d) ([.,] (?<of>\d) \d*)? )? )? )";
/// The zones that RFC 2822 names, with their hours from UTC.
const ZONES: [(&str, i64); 12] = [
    ("Z", 0),
    ("UT", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("EST", -5),
    ("EDT", -4),
    ("CST", -6),
    ("CDT", -5),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
];

static SPELLINGS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"(?<y>\d{4}) - (?<mo>\d\d)".into(),
        // ISO 8601, perhaps with RFC 9557's brackets, or with Go's name of the zone and its `m=`.
        format!(
            r"(?<y>\d{{4}}) [-/] (?<mo>\d\d) [-/] (?<d>\d\d)
            ( [T\ ] (?<h>\d\d) (:? (?<mi>\d\d) (:? (?<s>\d\d) ([.,] (?<f>\d+))? )? )?
              (\ ? ({OFFSET} | (?<zone>Z|UTC|GMT)))? )?
            (\[ [!-\\^-~]+ \])* (?<remarks> \ (?s:.*) )?"
        ),
        // ISO 8601 without dashes.
        format!(
            r"(?<y>\d{{4}}) (?<mo>\d\d) (?<d>\d\d)
            T (?<h>\d\d) (:? (?<mi>\d\d) (:? (?<s>\d\d) ([.,] (?<f>\d+))? )? )? ({OFFSET} | (?<zone>Z))?"
        ),
        // The Common Log Format.
        format!(
            r"(?<d>\d\d) / (?<mo>[a-z]{{3}}) / (?<y>\d{{4}})
            :\s* (?<h>\d\d?) :\s* (?<mi>\d\d?) :\s* (?<s>\d\d?) (\s* {OFFSET})?"
        ),
        // Mail and HTTP.
        format!(
            r"([a-z]{{3}},)? \s* (?<d>\d\d?) \s* (?<mo>[a-z]{{3}}) \s* (?<y>\d{{2,4}})
            \s+ (?<h>\d\d?) \s*:\s* (?<mi>\d\d?) (\s*:\s* (?<s>\d\d?))?
            \s* ({OFFSET} | (?<zone>[a-z]+)) \s* (\( [\x00-\x7F]*)?"
        ),
    ]
    .map(|pattern: String| Regex::new(&format!("(?ix)^{pattern}$")).unwrap())
});

/// What the clock showed, and the seconds that it is ahead of UTC if the text says so.
pub fn stamp(text: &str) -> Option<(i128, Option<i64>)> {
    static DOT_NET: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?x)^/Date\( (?<ms>[+-]?\d+) {OFFSET}? \)/$")).unwrap()
    });
    if let Some(parts) = DOT_NET.captures(text) {
        let (instant, offset) = (parts["ms"].parse::<i128>().ok()?, offset(&parts)?.unwrap_or(0));
        return Some((instant * 1_000_000 + i128::from(offset) * SECOND, Some(offset)));
    }
    // Only ASCII counts, but a remark may hold anything.
    let text = text.replace(|it: char| !it.is_ascii(), "?");
    let parts = SPELLINGS.iter().find_map(|spelling| spelling.captures(&text))?;
    let part = |name| parts.name(name).map(|it| it.as_str());
    let number = |name| part(name).and_then(|it| it.parse::<i64>().ok());
    let year = match (number("y")?, parts["y"].len()) {
        (year @ ..50, 2) => 2000 + year,
        (year, 2 | 3) => 1900 + year,
        (year, _) => year,
    };
    let named = (1..).zip(MONTHS).find(|(_, name)| name.eq_ignore_ascii_case(&parts["mo"]));
    let month = number("mo").or(named.map(|it| it.0)).filter(|it| (1..=12).contains(it))?;
    let day = number("d").unwrap_or(1);
    let [hour, minute, second] = ["h", "mi", "s"].map(|name| number(name).unwrap_or(0));
    if !(1..=month_length(year, month)).contains(&day) || hour > 23 || minute > 59 || second > 60 {
        return None;
    }
    // Unix time has no leap seconds.
    let seconds = midnight(year, month, day) + hour * HOUR + minute * 60 + second.min(59);
    let fraction: i128 = format!("{:0<9.9}", part("f").unwrap_or("")).parse().unwrap();
    Some((i128::from(seconds) * SECOND + fraction, offset(&parts)?))
}

/// Gives `None` if the offset is in doubt, and `Some(None)` if none is written.
fn offset(parts: &Captures) -> Option<Option<i64>> {
    let part = |name| parts.name(name).map_or("", |it| it.as_str());
    let [hours, minutes, seconds] = ["oh", "om", "os"].map(|it| part(it).parse().unwrap_or(0_i64));
    let size = hours * HOUR + minutes * 60 + seconds + i64::from(part("of") >= "5");
    let offset = match (part("sign"), part("zone").to_uppercase()) {
        ("+", _) => Some(size),
        ("-", _) => Some(-size),
        (_, zone) if zone.is_empty() => None,
        (_, zone) => Some(ZONES.iter().find(|it| it.0 == zone)?.1 * HOUR),
    };
    // Go repeats an offset in digits, or gives its name. Any other word could change the meaning.
    let is_idle = |word: &str| {
        let is_name = word.starts_with(|it: char| it.is_ascii_uppercase() || it == '(');
        let repeats = [word, &format!("{word}00")].contains(&part("offset"));
        word.starts_with("m=") || !part("offset").is_empty() && (is_name || repeats)
    };
    let mut remarks = part("remarks").split(' ').filter(|word| !word.is_empty());
    remarks.all(|word| offset.is_some() && is_idle(word)).then_some(offset)
}

/// ISO 8601's spelling, as the same terms with Go's units. Years and months have no fixed length.
pub fn iso_duration(text: &str) -> Option<i128> {
    static ISO: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?ix)^ (?<sign>[+-]?) P (0+Y)? (0+M)? ((?<w>\d+)W)? ((?<d>\d+)D)?
            (T ((?<h>[\d.]+)H)? ((?<m>[\d.]+)M)? ((?<s>[\d.]+)S)?)? $";
        Regex::new(pattern).unwrap()
    });
    let text = text.replace(',', ".");
    let parts = ISO.captures(&text)?;
    let term = |name, unit| {
        parts.name(name).map_or(Some(0), |it| duration(&format!("{}{unit}", it.as_str())))
    };
    let days = 7 * term("w", "d")? + term("d", "d")?;
    let length = days + term("h", "h")? + term("m", "m")? + term("s", "s")?;
    Some(if &parts["sign"] == "-" { -length } else { length })
}

/// Gives `None` for a text that is no duration, and for one that is too long to count.
pub fn duration(text: &str) -> Option<i128> {
    static STOPWATCH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([+-]?)(?:([0-9]+)\.)?([0-9]+):([0-5][0-9]):([0-5][0-9](?:\.[0-9]+)?)$")
            .unwrap()
    });
    if STOPWATCH.is_match(text) {
        return duration(&STOPWATCH.replace(text, "${1}0${2}d${3}h${4}m${5}s"));
    }
    static TERM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([0-9]*)(?:\.([0-9]*))? ?(ns|us|µs|μs|ms|s|m|h|d)").unwrap()
    });
    let (mut rest, mut total) = (text.strip_prefix(['+', '-']).unwrap_or(text), 0_i128);
    loop {
        let term = TERM.captures(rest)?;
        let (whole, fraction) = (&term[1], term.get(2).map_or("", |it| it.as_str()));
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let unit = match &term[3] {
            "ns" => 1,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => 60 * SECOND,
            "h" => 3600 * SECOND,
            "d" => 86_400 * SECOND,
            _ => 1000,
        };
        let part = whole_part(fraction, unit);
        let whole = format!("0{whole}").parse::<i128>().ok()?.checked_mul(unit)?;
        total = total.checked_add(whole)?.checked_add(part)?;
        rest = &rest[term[0].len()..];
        if rest.is_empty() {
            return Some(if text.starts_with('-') { -total } else { total });
        }
        rest = rest.strip_prefix(' ').unwrap_or(rest);
    }
}

/// The most whole nanoseconds that are no more than `0.FRACTION` of a `unit`. It is found by
/// bisection, and each guess is divided by the unit to compare their digits.
fn whole_part(fraction: &str, unit: i128) -> i128 {
    let fits = |guess: i128| {
        let mut rest = guess;
        for digit in fraction.bytes().map(|it| i128::from(it - b'0')) {
            if rest * 10 / unit != digit {
                return rest * 10 / unit < digit;
            }
            rest = rest * 10 % unit;
        }
        rest == 0
    };
    let (mut fitting, mut too_large) = (0, unit);
    while too_large - fitting > 1 {
        let middle = (fitting + too_large) / 2;
        if fits(middle) { fitting = middle } else { too_large = middle }
    }
    fitting
}

/// The instant of a Unix time, cut towards zero, and whether nothing was cut. Gives `None` for a
/// text that is no number, and for a number that is far beyond the calendar.
pub fn unix(text: &str) -> Option<(i128, bool)> {
    let (sign, power, digits) = typed_number(text)?;
    let length = match power {
        _ if sign == 0 => 0,
        ..=11 => power + 9,
        12..=14 => power + 6,
        15..=17 => power + 3,
        18..=28 => power,
        _ => return None,
    };
    let length = length.max(0) as usize;
    let size: i128 = format!("0{digits:0<length$.length$}").parse().unwrap();
    Some((i128::from(sign) * size, digits.len() <= length))
}
