//! The text after the operator of a condition, and how a value compares with it.

use std::cmp::Ordering;

use super::doubt::{BoundNotes, Doubt, Ruling};
use super::level::Level;
use super::meaning::Meaning;
use super::period::Period;
use super::size::Size;
use super::time::{Nanos, Stamp, Zone, duration, is_ambiguous_date, unix};
use super::version::{Version, VersionKey};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::decimal::{self, Decimal};
use crate::syntax::jsonpath::Relation;
use crate::syntax::string::raw_text;

/// The text after an operator, parsed once to be compared with many values.
#[derive(Clone, Debug)]
pub struct Bound {
    text: String,
    kind: BoundKind,
    zone: Zone,
}

/// What the text of a [`Bound`] means.
#[derive(Clone, Debug)]
enum BoundKind {
    /// A number with no unit, which takes on the kind of the value beside it.
    Number(Decimal, Box<Conversions>),
    /// A percentage, or a size in bytes.
    Amount(Decimal),
    Duration(Nanos),
    Time(Period),
    Version(VersionKey),
    Level(Level),
    Text,
    /// Text that is a slip for the name of a level, and so is not ordered against one.
    LikeLevel,
    /// Text such as `v18`, which is too short to be a version, and so is not ordered against one.
    LikeVersion,
}

/// What a number is beside values of other kinds, if anything.
#[derive(Clone, Debug)]
struct Conversions {
    duration: Option<Nanos>,
    time: Option<Period>,
    version: Option<VersionKey>,
}

/// How the values that equal a [`Bound`] are written, but for escapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As its text is.
    Exact,
    /// As its text is, in any case of ASCII.
    AnyCase,
    /// In many ways, as numbers and times are.
    Many,
}

const MISSING: Ruling = Ruling::sure(false);
const UNLIKE: Ruling = Ruling::unusable(Doubt::Unlike);

impl Bound {
    /// For `<`, `<=`, `>` and `>=`. Fails on an invalid offset from `now`.
    pub fn for_order(text: &str, zone: &Zone) -> Result<Self, Diagnostic> {
        Period::from_now(text, zone)?;
        let mut bound = Self::for_equality(text, zone);
        if matches!(bound.kind, BoundKind::Text) {
            if Level::name_like(text).is_some() {
                bound.kind = BoundKind::LikeLevel;
            } else if Version::is_short(text) {
                bound.kind = BoundKind::LikeVersion;
            }
        }
        Ok(bound)
    }

    /// For `=` and `!=`, which take any text.
    pub fn for_equality(text: &str, zone: &Zone) -> Self {
        let (bytes, mut room) = (text.as_bytes(), Size::ROOM);
        let decimal = |number: &[u8]| Decimal::parse(number).expect("it is a number");
        let kind = match Meaning::of(bytes) {
            Meaning::Number(number) if number == bytes => {
                let conversions = Conversions {
                    duration: duration::of_number(number),
                    time: Period::of_number(number, zone),
                    version: Version::of_number(number).map(VersionKey::new),
                };
                BoundKind::Number(decimal(number), conversions.into())
            }
            Meaning::Number(percentage) => BoundKind::Amount(decimal(percentage)),
            Meaning::Size(size) => BoundKind::Amount(decimal(size.as_number(&mut room))),
            Meaning::Duration(length) => BoundKind::Duration(length),
            Meaning::Time(stamp) => BoundKind::Time(Period::of_stamp(bytes, stamp, zone)),
            Meaning::Version(version) => BoundKind::Version(VersionKey::new(version)),
            Meaning::Level(level) => BoundKind::Level(level),
            Meaning::Placeholder | Meaning::Text => match Period::from_now(text, zone) {
                Ok(Some(period)) => BoundKind::Time(period),
                _ => BoundKind::Text,
            },
        };
        Self { text: text.into(), kind, zone: zone.clone() }
    }

    /// If the text is a time with three digits of a second, makes it name that whole millisecond.
    pub fn cover_millisecond(&mut self) {
        let fraction = self.text.split_once('.').map_or("", |(_, rest)| rest);
        if let BoundKind::Time(Period::Instants(range) | Period::Clock(range)) = &mut self.kind
            && fraction.bytes().take_while(u8::is_ascii_digit).count() == 3
            && !self.text.starts_with("now")
        {
            range.end = range.start + duration::MILLISECOND;
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The refusal to order anything against this text, if it is a date that can be read two ways.
    pub fn refusal(&self) -> Option<Diagnostic> {
        is_ambiguous_date(self.text.as_bytes()).then(|| {
            let message = format!("`{}` is not read as a date, and has no order", self.text);
            Diagnostic::refusal(Code::Usage, message).hint("write a date as in `2026-03-01`")
        })
    }

    pub fn spelling(&self) -> Spelling {
        match self.kind {
            BoundKind::Text | BoundKind::Version(_) => Spelling::Exact,
            BoundKind::Level(_) => Spelling::AnyCase,
            _ => Spelling::Many,
        }
    }

    /// Whether the run's zone can bear on an answer.
    pub fn may_be_time(&self) -> bool {
        matches!(self.kind, BoundKind::Time(_) | BoundKind::Number(..))
    }

    /// Whether the minified value `json`, on the left, stands in `relation` to this text.
    #[inline(always)]
    pub fn orders(
        &self,
        relation: Relation,
        json: &[u8],
        notes: &mut BoundNotes,
        scratch: &mut Vec<u8>,
    ) -> Ruling {
        if let BoundKind::Number(number, _) = &self.kind
            && let Some(order) = decimal::compare(json, number)
        {
            return Ruling::sure(relation.admits(order));
        }
        let is_text =
            matches!(self.kind, BoundKind::Text | BoundKind::LikeLevel | BoundKind::LikeVersion);
        let text = match json {
            [b'"', ..] => raw_text(json, scratch),
            [b'n', ..] => return MISSING,
            [b't' | b'f' | b'[' | b'{', ..] => return UNLIKE,
            _ if is_text => return UNLIKE,
            _ => json,
        };
        match &self.kind {
            BoundKind::LikeLevel if Level::parse(text).is_some() => UNLIKE,
            BoundKind::LikeVersion if Version::parse(text).is_some() => UNLIKE,
            _ if is_text && Stamp::parse(text).is_some() => UNLIKE,
            _ if is_text => Ruling::sure(relation.admits(text.cmp(self.text.as_bytes()))),
            BoundKind::Time(period) => {
                let value = match Stamp::parse(text) {
                    Some(stamp) => stamp,
                    None => match unix::read(text) {
                        Some(unix::Count::Likely(instant)) => Stamp::in_utc(instant),
                        Some(unix::Count::Zero) => return MISSING,
                        Some(unix::Count::Early) => return Ruling::unusable(Doubt::EarlyUnixTime),
                        None if Meaning::of(text) == Meaning::Placeholder => return MISSING,
                        None => return UNLIKE,
                    },
                };
                period.judge(value, &self.zone, notes, |order| relation.admits(order))
            }
            BoundKind::Number(number, _) => match decimal::compare(text, number) {
                Some(order) => Ruling::sure(relation.admits(order)),
                None => self.compare(relation, Meaning::of(text), notes),
            },
            _ => self.compare(relation, Meaning::of(text), notes),
        }
    }

    /// Whether the minified value `json` equals this text.
    #[inline(always)]
    pub fn equals(&self, json: &[u8], notes: &mut BoundNotes, scratch: &mut Vec<u8>) -> Ruling {
        if let BoundKind::Number(number, _) = &self.kind
            && let Some(order) = decimal::compare(json, number)
        {
            return Ruling::sure(order.is_eq());
        }
        let (text, own) = (raw_text(json, scratch), self.text.as_bytes());
        match &self.kind {
            BoundKind::Text | BoundKind::Version(_) => Ruling::sure(text == own),
            BoundKind::Level(_) => notes.judge_level(text.eq_ignore_ascii_case(own), text),
            _ if text == own => Ruling::sure(true),
            // Ids are often strings of digits, and `007` is another id than `7`.
            BoundKind::Number(..) if decimal::is_number(text) => Ruling::sure(false),
            _ => self.equals_by_meaning(text, notes),
        }
    }

    fn equals_by_meaning(&self, text: &[u8], notes: &mut BoundNotes) -> Ruling {
        let value = match (&self.kind, Meaning::of(text)) {
            (_, Meaning::Version(_)) => return Ruling::sure(false),
            (BoundKind::Time(_), Meaning::Number(_)) => match unix::read(text) {
                Some(unix::Count::Likely(instant)) => Meaning::Time(Stamp::in_utc(instant)),
                _ => return Ruling::sure(false),
            },
            (_, value) => value,
        };
        let ruling = self.compare(Relation::Equal, value, notes);
        match ruling.doubt {
            Some(Doubt::Unlike | Doubt::EarlyUnixTime) => Ruling::sure(false),
            _ => ruling,
        }
    }

    /// The rules for each pair of kinds, but for text, and for a number against a time.
    #[inline(never)]
    fn compare(&self, relation: Relation, value: Meaning, notes: &mut BoundNotes) -> Ruling {
        use BoundKind as Kind;
        let mut judge = |period: &Period, stamp| {
            period.judge(stamp, &self.zone, notes, |order| relation.admits(order))
        };
        let order: Option<Ordering> = match (&self.kind, value) {
            (_, Meaning::Placeholder) => return MISSING,
            (Kind::Number(own, _) | Kind::Amount(own), Meaning::Number(number)) => {
                decimal::compare(number, own)
            }
            (Kind::Number(own, _) | Kind::Amount(own), Meaning::Size(size)) => {
                decimal::compare(size.as_number(&mut { Size::ROOM }), own)
            }
            (Kind::Duration(own), Meaning::Duration(length)) => Some(length.cmp(own)),
            (Kind::Duration(own), Meaning::Number(number)) => {
                duration::of_number(number).map(|length| length.cmp(own))
            }
            (Kind::Number(_, own), Meaning::Duration(length)) => {
                own.duration.map(|own| length.cmp(&own))
            }
            (Kind::Time(period), Meaning::Time(stamp)) => return judge(period, stamp),
            (Kind::Number(_, own), Meaning::Time(stamp)) => match &own.time {
                Some(period) => return judge(period, stamp),
                None => return Ruling::unusable(Doubt::EarlyUnixTime),
            },
            (Kind::Version(own), Meaning::Version(version)) => Some(own.place(version)),
            (Kind::Version(own), Meaning::Number(number)) => {
                Version::of_number(number).map(|version| own.place(version))
            }
            (Kind::Number(_, own), Meaning::Version(version)) => {
                own.version.as_ref().map(|own| own.place(version))
            }
            (Kind::Level(own), Meaning::Level(level)) => Some(level.cmp(own)),
            _ => None,
        };
        order.map_or(UNLIKE, |order| Ruling::sure(relation.admits(order)))
    }
}
