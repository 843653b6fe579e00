//! What the notes of all the tests of some conditions show, taken together.

use super::doubts::{ConditionNotes, TestNotes, TestRole};
use super::steps::{Conditions, NextStep, Question};
use crate::diagnostic::{Code, Diagnostic};
use crate::query::condition::{Predicate, Test};
use crate::query::{FilterUse, Query};
use crate::record::Findings;
use crate::syntax::decimal;
use crate::syntax::string::encode_into;
use crate::value::BoundNotes;

/// Something that a finding waits to see in a step's field, whether or not the step is reached.
#[derive(Clone, Copy)]
pub enum Lookout {
    /// A value that may be the name of a level. A field with only numbers can never equal one.
    Name { step: usize },
    /// An array. No other value can equal two different texts.
    Array { step: usize },
}

impl Conditions {
    /// What [`Self::survey`] must look for.
    pub fn lookouts(&self) -> Vec<Lookout> {
        let mut lookouts = Vec::new();
        for (step, _, test) in self.tests() {
            if test.predicate.names_level() {
                lookouts.push(Lookout::Name { step });
            }
        }
        lookouts.extend(self.contradiction().map(|(step, ..)| Lookout::Array { step }));
        lookouts
    }

    /// Looks at the `value` of a field for each of `lookouts`, and drops those that are met.
    pub fn survey<'a>(
        &self,
        lookouts: &mut Vec<Lookout>,
        value: impl Fn(usize) -> Option<&'a [u8]>,
        notes: &mut ConditionNotes,
    ) {
        lookouts.retain(|&lookout| {
            let (Lookout::Name { step } | Lookout::Array { step }) = lookout;
            let Question::Test { field, test, .. } = &self.steps[step].question else {
                return false;
            };
            let Some(json) = value(*field) else { return true };
            let seen = &mut notes.tests[step].field;
            seen.has_value = true;
            match lookout {
                Lookout::Name { .. } => {
                    let mut met = BoundNotes::default();
                    test.predicate.holds(json, &mut met, &mut Vec::new(), &mut |_, _| ());
                    seen.has_name = met.has_met_name();
                    !seen.has_name
                }
                Lookout::Array { .. } => {
                    seen.has_array = json.starts_with(b"[");
                    !seen.has_array
                }
            }
        });
    }

    /// Adds the findings about the values that the tests have met.
    pub fn conclude(&self, usage: FilterUse, notes: &ConditionNotes, findings: &mut Findings) {
        for (step, _, test) in self.tests() {
            // `/level=error or /level=50` provides for both sorts of log.
            let allows_numbers = self.tests().any(|(_, _, other)| {
                other.subject.text == test.subject.text && other.predicate.names_number()
            });
            let bars_values =
                matches!(usage, FilterUse::Gates | FilterUse::Edits) && self.steps[step].is_negated;
            if let Some(notes) = notes.tests.get(step) {
                findings.extend(notes.findings(test, TestRole { allows_numbers, bars_values }));
            }
        }
    }

    /// Whether a comparison of `field` under `!=` or `not` has held for want of a value.
    pub fn held_by_absence(&self, field: usize, notes: &ConditionNotes) -> bool {
        self.tests().any(|(index, tested, test)| {
            tested == field
                && test.predicate.compares()
                && (test.is_negated || self.steps[index].is_negated)
                && notes.tests.get(index).is_some_and(|notes| notes.has_lacked_value)
        })
    }

    /// Whether a step before the one with `index` asks if a parent of `subject` is there.
    pub fn asks_for_parent_before(&self, index: usize, subject: &Query) -> bool {
        let Some(pointer) = subject.as_pointer() else { return false };
        let earlier = self.tests().take_while(|&(step, ..)| step < index);
        earlier
            .filter(|(_, _, test)| !test.predicate.compares())
            .filter_map(|(_, _, test)| test.subject.as_pointer())
            .any(|parent| pointer.starts_with(&format!("{parent}/")))
    }

    /// For a run that kept no record: a warning, if two tests ruled that out between them. It is no
    /// refusal, as the field may be an array in tomorrow's input.
    pub fn warning_of_contradiction(&self, notes: &ConditionNotes) -> Option<Diagnostic> {
        let (step, first, second) = self.contradiction()?;
        let seen = notes.tests.get(step)?.field;
        if !seen.has_value || seen.has_array {
            return None;
        }
        let (first, second) = (&first.source, &second.source);
        let message = format!("`{first}` and `{second}` can never both hold");
        let hint = format!("for either one, write `{first} or {second}`");
        Some(Diagnostic::warning(Code::Usage, message).hint(hint))
    }

    /// Two tests that must both hold, and ask one value to equal different texts; with the index of
    /// the first.
    fn contradiction(&self) -> Option<(usize, &Test, &Test)> {
        let mut required = Vec::<(usize, &Test)>::new();
        for (index, _, test) in self.tests() {
            if !matches!(test.predicate, Predicate::Equals(_)) || !self.is_required(index) {
                continue;
            }
            let conflicts = |earlier: &Test| {
                earlier.subject.text == test.subject.text
                    && !admits_text_of(earlier, test)
                    && !admits_text_of(test, earlier)
            };
            if let Some(&(first, earlier)) = required.iter().find(|it| conflicts(it.1)) {
                return Some((first, earlier, test));
            }
            required.push((index, test));
        }
        None
    }

    /// Whether every record that meets the conditions has answered yes at the step with `index`.
    fn is_required(&self, index: usize) -> bool {
        let passes_over = |next| match next {
            NextStep::Step(next) => next > index,
            NextStep::Answer(answer) => answer,
        };
        self.steps[index].if_false == NextStep::Answer(false)
            && !self.steps[..index]
                .iter()
                .any(|it| passes_over(it.if_true) || passes_over(it.if_false))
    }
}

/// Whether `test` holds for the text of `other`, as a string or as a number.
fn admits_text_of(test: &Test, other: &Test) -> bool {
    let text = other.predicate.text().unwrap_or_default();
    let mut string = Vec::new();
    encode_into(text, &mut string);
    let holds = |json| TestNotes::default().judge(test, json, &mut Vec::new());
    holds(&string) || (decimal::is_number(text.as_bytes()) && holds(text.as_bytes()))
}
