//! What the tests of conditions notice about the values that they meet, and the findings that come
//! of it.

use crate::diagnostic::{Code, Diagnostic};
use crate::query::condition::{OtherReading, Test};
use crate::query::tally::Tally;
use crate::value::{BoundNotes, Doubt, Doubted};

/// What each step of some conditions has met.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConditionNotes {
    pub tests: Vec<TestNotes>,
}

/// What one test has met.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestNotes {
    /// Whether it was reached in a record that has no value for it. This counts only if no record
    /// has the value: once every field has been found, the prefilter hides records from the test.
    pub has_lacked_value: bool,
    bound: BoundNotes,
    /// The values that raised each of [`Doubt::ALL`].
    doubts: [Tally; Doubt::ALL.len()],
    /// For a test that has another reading: whether any value met it as it is written, and the
    /// values that met only the other reading.
    has_held: bool,
    read_otherwise: Tally,
    /// What `Conditions::survey` has seen in its field, also where the test was not reached.
    pub(super) field: FieldSurvey,
}

/// What a test is there for, as far as that bears on its findings.
#[derive(Clone, Copy, Default)]
pub struct TestRole {
    /// Whether numbers in place of a level's name are no mistake.
    pub(super) allows_numbers: bool,
    /// Whether it names what a gate must not let through, or what an edit must not touch. A text
    /// that matches nothing then bars nothing.
    pub(super) bars_values: bool,
}

/// The sorts of value that a field has had.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct FieldSurvey {
    pub has_value: bool,
    pub has_array: bool,
    /// Whether it has had a value that is neither a number nor missing.
    pub has_name: bool,
}

impl ConditionNotes {
    /// Merges `later` into these notes, and zeroes its counts, so that it can be merged again.
    pub fn drain_from(&mut self, later: &mut Self) {
        self.tests.resize(self.tests.len().max(later.tests.len()), TestNotes::default());
        for (ever, now) in self.tests.iter_mut().zip(&mut later.tests) {
            ever.drain_from(now);
        }
    }
}

impl TestNotes {
    /// As [`ConditionNotes::drain_from`].
    pub fn drain_from(&mut self, later: &mut Self) {
        self.has_lacked_value |= later.has_lacked_value;
        self.bound.merge(later.bound);
        for (ever, now) in self.doubts.iter_mut().zip(&mut later.doubts) {
            ever.drain_from(now);
        }
        self.has_held |= later.has_held;
        self.read_otherwise.drain_from(&mut later.read_otherwise);
        self.field.has_value |= later.field.has_value;
        self.field.has_array |= later.field.has_array;
        self.field.has_name |= later.field.has_name;
    }

    /// Whether the predicate of `test` holds for the minified value `json`.
    #[inline(always)]
    pub fn judge(&mut self, test: &Test, json: &[u8], scratch: &mut Vec<u8>) -> bool {
        let on_doubt = &mut |doubt, value: &[u8]| self.doubts[doubt as usize].add(value);
        let holds = test.predicate.holds(json, &mut self.bound, scratch, on_doubt);
        if let Some(reading) = &test.other_reading {
            self.try_reading(reading, holds, json, scratch);
        }
        holds
    }

    #[cold]
    fn try_reading(
        &mut self,
        other: &OtherReading,
        holds: bool,
        json: &[u8],
        scratch: &mut Vec<u8>,
    ) {
        self.has_held |= holds;
        if !self.has_held
            && other.predicate.holds(json, &mut BoundNotes::default(), scratch, &mut |_, _| ())
        {
            self.read_otherwise.add(json);
        }
    }

    /// Whether any value has been counted since the notes were last drained.
    pub fn has_doubts(&self) -> bool {
        self.doubts.iter().chain([&self.read_otherwise]).any(|tally| tally.count > 0)
    }

    /// The findings about the values that `test` has met.
    pub fn findings(&self, test: &Test, role: TestRole) -> Vec<Diagnostic> {
        let Test { source, subject, predicate, other_reading, .. } = test;
        let values_of = |tally: &Tally| match subject.text.as_str() {
            "" => tally.values(),
            selector => format!("{} of `{selector}`", tally.values()),
        };
        let mut findings = Vec::new();
        for (doubt, tally) in Doubt::ALL.into_iter().zip(&self.doubts) {
            let is_excused =
                doubt == Doubt::NumberForLevel && (role.allows_numbers || self.field.has_name);
            if let Some(example) = tally.example()
                && self.bound.confirms(doubt)
                && !is_excused
            {
                let (text, values) = (predicate.text().unwrap_or_default(), &values_of(tally));
                findings.push(doubt.refusal(&Doubted { test: source, text, values, example }));
            }
        }
        if let Some((reading, example)) = other_reading.as_ref().zip(self.read_otherwise.example())
            && !self.has_held
        {
            let message = format!(
                "`{source}` takes its text literally, and no value has that text, but one is `{example}`"
            );
            // A gate or an edit cannot take the risk that the text is meant as it is.
            let mut finding = if reading.is_certain || role.bars_values {
                Diagnostic::refusal(Code::Refused, message).hint(reading.cure.clone())
            } else {
                Diagnostic::warning(Code::Usage, message).hint(reading.cure.clone())
            };
            if reading.needs_bare_text {
                finding = finding.hint_also("to mean the text as it is, put it in single quotes");
            }
            findings.push(finding);
        }
        findings
    }
}
