//! Words what a filter has met: names that nothing had, and tests that are valid but mislead.

use crate::diagnostic::{Code, Diagnostic};
use crate::record::summary::Summaries;
use crate::record::{Findings, IfAbsent, Miss, NameUse, PathFacts, PathNotes, Purpose};
use crate::syntax::jsonpath::{Expression, Path, PathRole, PathUse, Selector};
use crate::syntax::name::{Name, NameStep};

/// What depends on a filter's answer. The more that is, the less doubt is allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FilterUse {
    /// It is in the selector of a column, `--each` or the like, and has the answer of RFC 9535.
    Selects,
    /// As `Selects`, but the `--each` says what is checked, so the names that it compares must exist.
    SelectsToCheck,
    /// It is in a condition of `--where`.
    Picks,
    /// It says what `edit` changes.
    Edits,
    /// It is in a condition of `--expect`.
    Gates,
}

/// Adds the findings about filters to those of a run.
pub struct FilterReview<'a> {
    usage: FilterUse,
    notes: Option<&'a PathNotes>,
    findings: &'a mut Findings,
}

impl<'a> FilterReview<'a> {
    pub fn new(usage: FilterUse, summaries: &'a Summaries, findings: &'a mut Findings) -> Self {
        Self { usage, notes: summaries.find(), findings }
    }

    /// Reviews a filter on the record itself.
    pub fn of_condition(&mut self, filter: &Expression) {
        self.filter(filter, &[]);
    }

    /// Reviews the filters in a selector.
    pub fn of_selector(&mut self, path: &Path) {
        self.filters_in(path, &[]);
    }

    /// `start` leads from the record to where `path` starts.
    fn filters_in(&mut self, path: &Path, start: &[NameStep]) {
        for (index, segment) in path.segments.iter().enumerate() {
            for selector in &segment.selectors {
                let Selector::Filter(filter) = selector else { continue };
                // Of the ways through any unions, the first stands for all.
                let mut candidate = Name::steps_of(start, &path.segments[..index]).swap_remove(0);
                candidate.extend(segment.descends.then_some(NameStep::Descent));
                candidate.push(NameStep::Child);
                self.filter(filter, &candidate);
            }
        }
    }

    /// `candidate` leads from the record to the values that `filter` tests.
    fn filter(&mut self, filter: &Expression, candidate: &[NameStep]) {
        let uses = filter.uses();
        for used in &uses {
            let start = if used.path.is_absolute { &[] } else { candidate };
            let facts = self.notes.and_then(|notes| notes.of(used.path.id));
            // The selection has a field for each name of its own, and tells of it.
            let is_selections = candidate.is_empty() && self.usage == FilterUse::Picks;
            if !(is_selections && used.path.is_singular()) {
                self.add_names(used, start, facts);
            }
            if let Some(facts) = facts
                && !matches!(self.usage, FilterUse::Selects | FilterUse::SelectsToCheck)
            {
                // `@.a && @.a == false` knows what it does.
                let is_compared =
                    |it: &PathUse| it.role != PathRole::Exists && it.path.text == used.path.text;
                self.refuse_misleading_tests(&used.path.text, facts, uses.iter().any(is_compared));
            }
            self.filters_in(used.path, start);
        }
    }

    fn add_names(&mut self, used: &PathUse, start: &[NameStep], facts: Option<&PathFacts>) {
        let is_missed = facts.is_some_and(|facts| !facts.has_matched);
        let (if_absent, hint) = match (self.usage, used.role) {
            (
                FilterUse::Gates | FilterUse::SelectsToCheck,
                PathRole::Compared | PathRole::Unequal,
            ) => (IfAbsent::Refuse, Some("a check of a name that is not there proves nothing")),
            (FilterUse::Edits, PathRole::Unequal) => {
                (IfAbsent::Refuse, Some("`!=` holds for a missing value, so it picked everything"))
            }
            _ => (IfAbsent::Ignore, None),
        };
        self.add_name(used.path, start, is_missed.then_some(if_absent), hint);
        if let Some(lead) = used.lead()
            && self.usage == FilterUse::Gates
        {
            let is_missed = is_missed && facts.is_some_and(|facts| !facts.has_lead);
            let if_absent =
                if lead.is_singular() { IfAbsent::Refuse } else { IfAbsent::RefuseIfNowhere };
            let hint = "the check had nothing to look in; is this the report that was expected?";
            self.add_name(&lead, start, is_missed.then_some(if_absent), Some(hint));
        }
    }

    /// `if_missed` is `None` for a name that was found, or never looked for.
    fn add_name(
        &mut self,
        path: &Path,
        start: &[NameStep],
        if_missed: Option<IfAbsent>,
        hint: Option<&str>,
    ) {
        let message = format!("`{}` matched nothing in any record", path.text);
        let diagnostic = Diagnostic::warning(Code::MissingPointer, message).hint_if(hint);
        let miss = if_missed.map(|if_absent| Miss { diagnostic, if_absent });
        for name in Name::of_path(start, path) {
            let (purpose, miss) = (Purpose::Read, miss.clone());
            self.findings.add_name(NameUse { name, purpose, outwards: 0, miss });
        }
    }

    fn refuse_misleading_tests(&mut self, text: &str, facts: &PathFacts, is_compared: bool) {
        if facts.has_met_false && !is_compared {
            let message = format!("`{text}` tests only that a value exists, and one is `false`");
            let hint = format!(
                "to test for true, write `{text} == true`; for anything else, `{text} != true`"
            );
            self.findings.add(Diagnostic::refusal(Code::Refused, message).hint(hint));
        }
        if let Some(value) = &facts.mismatch {
            let (other, cure) = match value.starts_with('"') {
                true => ("a number", "put the number in quotes"),
                false => ("a string", "leave the quotes off the number"),
            };
            let message =
                format!("`{text}` is {value}, which a filter cannot compare with {other}");
            let hint = format!("{cure}, or use a simple condition, which reads both as numbers");
            self.findings.add(Diagnostic::refusal(Code::Refused, message).hint(hint));
        }
    }
}
