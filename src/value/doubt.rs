//! Why a comparison may not give the answer that was meant, and how to say so.

use super::meaning::Meaning;
use super::time::{Zone, is_ambiguous_date};
use crate::diagnostic::{Code, Diagnostic};

/// The result of a test on one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub holds: bool,
    pub doubt: Option<Doubt>,
}

impl Ruling {
    #[inline(always)]
    pub const fn sure(holds: bool) -> Self {
        Self { holds, doubt: None }
    }

    /// The ruling on a value that could not be used, and so counts as missing.
    pub const fn unusable(doubt: Doubt) -> Self {
        Self { holds: false, doubt: Some(doubt) }
    }

    /// Whether either holds. One that surely does leaves no doubt.
    pub(super) fn or(self, other: Self) -> Self {
        if [self, other].contains(&Self::sure(true)) {
            return Self::sure(true);
        }
        Self { holds: self.holds || other.holds, doubt: self.doubt.or(other.doubt) }
    }
}

/// A reason to refuse the answer for a value. Some stand only if [`BoundNotes::confirms`] them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The two sides are of kinds that have no order between them.
    Unlike,
    /// A number beside a time is too small to have been meant as Unix time.
    EarlyUnixTime,
    /// The value went by its own clock, and would have had another answer in UTC.
    SeveralOffsets,
    /// The value has no zone, and would have had another answer in this machine's than in UTC.
    MachineZone,
    /// A number was to equal the name of a level.
    NumberForLevel,
}

/// What a refusal is about.
pub struct Doubted<'a> {
    /// The test as it was typed, such as `/ms>200ms`.
    pub test: &'a str,
    /// The text after its operator.
    pub text: &'a str,
    /// The values that raised the doubt, as in "3 values of `/ms`".
    pub values: &'a str,
    /// The raw text of the first of them.
    pub example: &'a str,
}

impl Doubt {
    pub const ALL: [Self; 5] = [
        Self::Unlike,
        Self::EarlyUnixTime,
        Self::SeveralOffsets,
        Self::MachineZone,
        Self::NumberForLevel,
    ];

    /// Words the doubt, with its cure.
    pub fn refusal(self, about: &Doubted) -> Diagnostic {
        let Doubted { test, text, values, example } = about;
        let refusal = |message: String| Diagnostic::refusal(Code::Refused, message);
        match self {
            Self::Unlike => {
                refusal(format!("`{test}` cannot order {values}, such as `{example}`"))
                    .hint(cure_for_unlike(about))
            }
            Self::EarlyUnixTime if matches!(Meaning::of(text.as_bytes()), Meaning::Number(_)) => {
                refusal(format!(
                    "in `{test}`, `{text}` is a Unix time before 1974, beside {values} such as `{example}`"
                ))
                .hint("write a date with its dashes, as in `2026-03-01`")
            }
            Self::EarlyUnixTime => refusal(format!(
                "`{test}` takes {values} for Unix time before 1974, such as `{example}`"
            ))
            .hint("if they are years, or dates without dashes, compare them with a number"),
            Self::SeveralOffsets => refusal(format!(
                "`{test}` names no zone, and the times have several: that decides {values}, such as `{example}`"
            ))
            .hint("say which you mean, as in `--tz UTC`, `--tz local` or `--tz Europe/Paris`"),
            Self::MachineZone => Zone::refusal_of_assumption(&format!("`{test}`"), example),
            Self::NumberForLevel => refusal(format!(
                "`{test}` names a level, but met only numbers, such as `{example}`"
            ))
            .hint("`@level` gives the names of pino's and syslog's levels; or compare with the number"),
        }
    }
}

fn cure_for_unlike(Doubted { test, text, example, .. }: &Doubted) -> String {
    use Meaning::{Duration, Level, Number, Placeholder, Text, Time, Version};
    const TIMES: &str = "times are read as in `2026-03-01 10:15:32`, or as Unix time";
    let is_relative = text.starts_with("now") || ["today", "yesterday"].contains(text);
    let meant_level = super::Level::name_like(text);
    match (Meaning::of(text.as_bytes()), Meaning::of(example.as_bytes())) {
        _ if example.starts_with('{') => "point at a value within the object".into(),
        _ if text.is_empty() => {
            "nothing follows the operator; if that was a variable, check that it is set".into()
        }
        (Text, Level(_)) if meant_level.is_some() => {
            format!("`{text}` is no level; did you mean `{}`?", meant_level.unwrap_or_default())
        }
        (Text, Version(_)) if super::version::Version::is_short(text) => {
            format!("`{text}` is no version; did you mean `{}`?", &text[1..])
        }
        (Number(_), Duration(_)) => format!("add a unit to the number, as in `{text}ms`"),
        (Duration(_), Number(_)) => {
            let number = text.trim_end_matches(|it: char| !it.is_ascii_digit());
            let meant = test.strip_suffix(text).map_or(number.into(), |it| format!("{it}{number}"));
            format!("the values have no unit, so give a plain number in theirs, as in `{meant}`")
        }
        (Level(_), Number(_)) => {
            "`@level` gives the names of pino's and syslog's levels; or compare with a number"
                .into()
        }
        (Text, Time(_)) if !is_relative => format!("`{text}` is no time; {TIMES}, or `now-15m`"),
        (Text | Placeholder, value @ (Number(_) | Level(_))) if !is_relative => {
            format!("`{text}` is no {}", value.name())
        }
        _ if is_ambiguous_date(example.as_bytes()) => {
            format!("{TIMES}; `~=` can match another spelling")
        }
        (meaning, _) => {
            let kind = if is_relative { "time" } else { meaning.name() };
            format!(
                "only a {kind} is ordered against `{text}`; leave other values out with an earlier test"
            )
        }
    }
}

/// The offsets of the times that went by their own clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Offsets {
    #[default]
    None,
    One(i32),
    Several,
}

/// What one test has met, as far as that decides whether a [`Doubt`] stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BoundNotes {
    offsets: Offsets,
    has_met_name: bool,
}

impl BoundNotes {
    /// Adds what `other` has met. To do so twice changes nothing.
    pub fn merge(&mut self, other: Self) {
        match other.offsets {
            Offsets::None => {}
            Offsets::One(offset) => self.note_offset(offset),
            Offsets::Several => self.offsets = Offsets::Several,
        }
        self.has_met_name |= other.has_met_name;
    }

    /// Whether the values that raised `doubt` are refused, once all values have been met.
    pub fn confirms(&self, doubt: Doubt) -> bool {
        match doubt {
            Doubt::SeveralOffsets => self.offsets == Offsets::Several,
            Doubt::NumberForLevel => !self.has_met_name,
            Doubt::Unlike | Doubt::EarlyUnixTime | Doubt::MachineZone => true,
        }
    }

    /// Whether a test for a level's name has met a value that is neither a number nor missing.
    pub fn has_met_name(&self) -> bool {
        self.has_met_name
    }

    #[inline(always)]
    pub(super) fn note_offset(&mut self, offset: i32) {
        if self.offsets != Offsets::One(offset) {
            let is_first = self.offsets == Offsets::None;
            self.offsets = if is_first { Offsets::One(offset) } else { Offsets::Several };
        }
    }

    /// The ruling of a test for a level's name on a value with this raw `text`.
    #[inline(always)]
    pub(super) fn judge_level(&mut self, holds: bool, text: &[u8]) -> Ruling {
        if !self.has_met_name {
            match Meaning::of(text) {
                Meaning::Number(_) => return Ruling::unusable(Doubt::NumberForLevel),
                Meaning::Placeholder => {}
                _ => self.has_met_name = true,
            }
        }
        Ruling::sure(holds)
    }
}
