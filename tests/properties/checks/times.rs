//! Whatever is read as a time or a duration means what the model says, and lies in its bucket.

use std::sync::LazyLock;

use fastrand::Rng;
use jsaw::value::Meaning;
use jsaw::value::time::bucket::{BucketSize, Buckets};
use jsaw::value::time::unix;
use jsaw::value::time::{Stamp, Zone};

use crate::generate::pick;
use crate::model::calendar::{self, DAY, HOUR};
use crate::model::query::typed_number;
use crate::model::time::{self, SECOND};

const SPANS: [&str; 7] = ["15m", "1h", "2h", "day", "week", "month", "year"];

/// Zones that have skipped a day, changed at midnight or by half an hour, or been odd seconds off.
static ODD_ZONES: LazyLock<[Zone; 7]> = LazyLock::new(|| {
    [
        "UTC",
        "Pacific/Apia",
        "America/Sao_Paulo",
        "America/St_Johns",
        "Australia/Lord_Howe",
        "Africa/Monrovia",
        "Europe/Paris",
    ]
    .map(|name| Zone::parse(name).unwrap())
});

/// A zone, and an instant near one of its changes.
fn near_a_change(random: &mut Rng) -> (calendar::Zone, i64) {
    let year = random.i64(2008..2060);
    let zone = calendar::Zone::random(random, year);
    let reach = pick(random, &[2 * HOUR, 3 * DAY, 40 * DAY]);
    (zone, pick(random, &zone.summer) + random.i64(-reach..reach))
}

/// A time, a duration or a number, without quotes.
pub fn sample(random: &mut Rng) -> Vec<u8> {
    let others = [
        "80 ms",
        "0.08s",
        "1h 1m30.5s",
        "-.5d",
        "0.01666666666666666666667m",
        "1.02:03:04.5",
        "900µs",
        "-P5d",
        "P1W2DT3H4M5,25S",
        "/Date(1772532000000-0330)/",
        "+1.50e9",
        "-99999999999.5",
        "2026-03",
        "0000-02-29T00:00:00+14:00",
        "2011-12-30 12:00",
        "2018-11-04 00:30",
        "2026-10-04T02:15",
        "2016-12-31T23:59:60Z",
        "2026-03-01T10:15:32.1234567891+01:00[Europe/Paris]",
        "2026-03-01 10:15:32.12 -0330 NST m=+0.01",
        "2026-03-01 10:15:32 +0545 +0545",
        "1 Mar 26 10:15 EST (Eastern)",
        "Fri, 31 Dec 9999 23:59:59 GMT",
    ];
    if random.bool() {
        return pick(random, &others).into();
    }
    let (zone, instant) = near_a_change(random);
    calendar::spell(instant, zone, random).0.trim_matches('"').into()
}

/// A random instant in one of the manual's spellings is read, and gets the model's bucket.
pub fn spellings_are_read(random: &mut Rng) {
    let (model_zone, instant) = near_a_change(random);
    let (json, instant) = calendar::spell(instant, model_zone, random);
    let (text, zone) = (json.trim_matches('"').as_bytes(), Zone::parse(model_zone.name).unwrap());
    let found = Stamp::parse(text).map(|it| it.instant(&zone)).or_else(|| unix::instant(text));
    assert_eq!(found, Some(i128::from(instant) * SECOND), "{json} in {}", model_zone.name);

    let span = pick(random, &SPANS);
    let start = Buckets { size: BucketSize::parse(span).unwrap(), zone }.start(found.unwrap());
    let wanted = calendar::bucket(instant, span, model_zone);
    assert_eq!(start, Some(wanted), "{span} of {json} in {}", model_zone.name);
}

/// Gives whether `text` is a time, a duration or a number.
pub fn is_read_as_by_the_model(text: &[u8], random: &mut Rng) -> bool {
    // The scanner lets only UTF-8 through.
    let Ok(text) = str::from_utf8(text) else { return false };
    let meaning = Meaning::of(text.as_bytes());
    match meaning {
        Meaning::Time(stamp) => {
            let found = (stamp.clock, stamp.offset.map(i64::from));
            assert_eq!(Some(found), time::stamp(text), "{text:?}");
            let zone = random.choice(&*ODD_ZONES).unwrap();
            lies_in_its_bucket(stamp.instant(zone), zone, random);
        }
        Meaning::Duration(length) => {
            let wanted = time::duration(text).or_else(|| time::iso_duration(text));
            assert_eq!(Some(length), wanted, "{text:?}")
        }
        Meaning::Number(_) => is_unix_time(text, random),
        _ => {
            assert_eq!((time::duration(text), typed_number(text)), (None, None), "{text:?}")
        }
    }
    meaning != Meaning::Text
}

fn is_unix_time(text: &str, random: &mut Rng) {
    let found = unix::instant(text.as_bytes());
    let Some((wanted, is_exact)) = time::unix(text) else { return };
    // Before 1970, a fraction of a nanosecond may be cut either way.
    let least = wanted - i128::from(!is_exact && text.starts_with('-'));
    assert!(found.is_some_and(|it| (least..=wanted).contains(&it)), "{text:?}: {found:?}");

    lies_in_its_bucket(wanted, random.choice(&*ODD_ZONES).unwrap(), random);
}

/// A bucket starts no later than its instant, holds its own start, and is labelled with that.
fn lies_in_its_bucket(instant: i128, zone: &Zone, random: &mut Rng) {
    let size = BucketSize::parse(pick(random, &SPANS)).unwrap();
    let buckets = Buckets { size, zone: zone.clone() };
    let Some(seconds) = buckets.start(instant) else { return };
    let start = i128::from(seconds) * SECOND;
    assert!(start <= instant, "{instant} {buckets:?}");
    assert_eq!(buckets.start(start), Some(seconds), "{instant} {buckets:?}");
    let label = buckets.label(seconds).unwrap();
    // The model has no years before 0.
    if !label.starts_with('-') {
        let (clock, offset) = time::stamp(&label).unwrap();
        assert_eq!(clock - i128::from(offset.unwrap()) * SECOND, start, "{label} {buckets:?}");
    }
}
