//! `validate --expect`: reports each record that does not meet a condition.

use crate::diagnostic::{Code, Diagnostic, Place};
use crate::kernel::Kernel;
use crate::query::condition::{Condition, ConditionKind};
use crate::query::each_notes::EachNotes;
use crate::query::fields::Want;
use crate::query::filter::FilterEvaluator;
use crate::query::value::{Value, Values, abbreviated, raw_text};
use crate::query::{FilterUse, Query};
use crate::record::summary::{Summaries, Summary};
use crate::record::{
    Chunk, Findings, Fragment, Halt, IfAbsent, Job, Needs, Output, Plan, StateScope,
};
use crate::stages::conditions::{ConditionNotes, Conditions, FilterNotes, Question, TestRole};
use crate::stages::expected::{Expectation, ExpectedField};
use crate::stages::field_pass::{FieldPass, RecordFilter};
use crate::stages::sink::{KeptRecord, RowSink};
use crate::syntax::jsonpath::{Expression, Operand, Path};

/// The plan that tests each record against every expectation. It counts the records.
pub struct Expectations<'a> {
    /// Reads the fields of the assertions, and keeps every record.
    field_pass: FieldPass,
    assertions: Vec<Assertion>,
    /// The lints and schemas, which see the same records.
    other_checks: Option<&'a dyn Plan>,
}

/// One `--expect`. Unlike those of `--where`, each is tested whatever the others say.
struct Assertion {
    source: String,
    conditions: Conditions,
    /// The comparisons that an earlier test of presence guards, as in `not /error or /error/code=0`.
    guarded: Vec<GuardedName>,
    /// For a filter: the fields with the first match of each query that should have none.
    unwanted_matches: Vec<usize>,
    /// For a filter that compares just one value: the field of that value, and its query.
    compared: Option<(usize, Query)>,
}

/// A name that need be found only if its test is reached.
struct GuardedName {
    step: usize,
    /// Its index in [`FieldPass::expected`].
    expected: usize,
}

impl<'a> Expectations<'a> {
    /// Adds the `guarded` name to the findings. `notes` are those of its assertion.
    fn conclude_guarded(
        &self,
        guarded: &GuardedName,
        notes: &ConditionNotes,
        summaries: &Summaries,
        findings: &mut Findings,
    ) {
        let is_needed = notes.tests.get(guarded.step).is_some_and(|it| it.has_lacked_value);
        let if_absent = if is_needed { IfAbsent::Refuse } else { IfAbsent::Ignore };
        let ExpectedField { field, query, .. } = &self.field_pass.expected[guarded.expected];
        let name = ExpectedField {
            expectation: Expectation::Name(if_absent),
            ..ExpectedField::new(*field, query.clone())
        };
        let matched = summaries.find::<FilterNotes>().map_or(&[][..], |notes| &notes.matched);
        name.conclude(matched.get(guarded.expected).copied(), false, findings);
    }

    pub fn new(
        conditions: &[Condition],
        other_checks: Option<&'a dyn Plan>,
        max_value: u64,
    ) -> Self {
        let mut field_pass = FieldPass::of_conditions(&[], max_value);
        field_pass.fields.locates_unwanted_matches = true;
        let assertions = conditions.iter().map(|it| Assertion::new(it, &mut field_pass)).collect();
        Self { field_pass, assertions, other_checks }
    }
}

impl Assertion {
    /// Compiles `condition`, and adds its fields and names to `field_pass`.
    fn new(condition: &Condition, field_pass: &mut FieldPass) -> Self {
        let fields = &mut field_pass.fields;
        let first_field = fields.count();
        let (conditions, mut expected) =
            Conditions::compile(std::slice::from_ref(condition), fields);
        let mut guarded = Vec::new();
        // A simple condition has one name for each test.
        for ((index, _, test), name) in conditions.tests().zip(&mut expected) {
            // Where a name is absent, a comparison can hold although it has compared nothing.
            let compares = test.predicate.compares();
            name.expectation =
                Expectation::Name(if compares { IfAbsent::Refuse } else { IfAbsent::Ignore });
            if compares && conditions.asks_for_parent_before(index, &test.subject) {
                name.expectation = Expectation::None;
                guarded
                    .push(GuardedName { step: index, expected: field_pass.expected.len() + index });
            }
            // A value that should be absent is held, so that the finding can show it.
            if conditions.steps[index].is_negated && !compares && !test.subject.text.is_empty() {
                test.subject.add_to(fields, Want::Value);
            }
        }
        // The review of a filter tells of its names.
        if matches!(condition.kind, ConditionKind::Simple(_)) {
            field_pass.expected.append(&mut expected);
        }
        let unwanted_matches =
            (first_field..fields.count()).filter(|&it| fields.is_pointer_to_match(it)).collect();
        let mut compared = None;
        if let ConditionKind::Filter(expression) = &condition.kind
            && let Some(path) = only_compared(expression)
        {
            let query = Query::from(path.clone());
            compared = Some((query.add_to(fields, Want::Value), query));
        }
        Self { source: condition.source.clone(), conditions, guarded, unwanted_matches, compared }
    }

    /// The finding for a record with these `values`, which fails the assertion. It has only the
    /// values that were at fault, since any other may be a secret.
    #[cold]
    fn finding(
        &self,
        evaluator: &mut FilterEvaluator,
        values: &impl Values,
    ) -> Result<Diagnostic, Halt> {
        let Self { source, conditions, .. } = self;
        let (mut notes, mut at_fault) = (conditions.new_notes(), Vec::new());
        conditions.follow(evaluator, values, &mut notes, |index, is_true| {
            if is_true == conditions.steps[index].is_negated {
                at_fault.push(index);
            }
        })?;
        let (mut facts, mut pointer, mut hints) = (Vec::new(), None, Vec::new());
        for index in at_fault {
            let Question::Test { field, test, .. } = &conditions.steps[index].question else {
                continue;
            };
            let fact = describe(&test.subject, values.get(*field).map(Value::text));
            if let Some(fact) = fact.filter(|fact| !facts.contains(fact)) {
                facts.push(fact);
            }
            pointer = pointer.or_else(|| test.subject.as_pointer());
            let findings = notes.tests[index].findings(test, TestRole::default());
            hints.extend(findings.into_iter().flat_map(|finding| finding.hints));
        }
        if let Some(found) = self.unwanted_matches.iter().find_map(|&field| values.get(field)) {
            let path =
                String::from_utf8_lossy(raw_text(found.text(), &mut Vec::new())).into_owned();
            facts.push(format!("`{path}` matches"));
            pointer = Some(path);
        } else if let Some((field, query)) = &self.compared {
            facts.extend(describe(query, values.get(*field).map(Value::text)));
            pointer = query.as_pointer();
        }
        let message = if facts.is_empty() {
            format!("expected `{source}`, which does not hold for this record")
        } else {
            format!("expected `{source}`, but {}", facts.join(" and "))
        };
        Ok(Diagnostic { pointer, hints, ..Diagnostic::error(Code::Expectation, message) })
    }
}

/// The query of the value that a filter compares, if it is the filter's only test. Of several
/// values, some may not be at fault.
fn only_compared(expression: &Expression) -> Option<&Path> {
    match expression {
        Expression::Not(test) => only_compared(test),
        Expression::Compare(Operand::Singular(path), ..)
        | Expression::Compare(_, _, Operand::Singular(path))
        | Expression::Matches { subject: Operand::Singular(path), .. } => Some(path),
        _ => None,
    }
}

/// Says what a record has at `subject`. Returns `None` rather than show a whole record with many
/// values in it.
fn describe(subject: &Query, value: Option<&[u8]>) -> Option<String> {
    let is_record = subject.as_pointer().is_some_and(|pointer| pointer.is_empty());
    match value {
        None => Some(format!("`{}` is missing", subject.text)),
        Some([] | [b'{' | b'[', ..]) if is_record => None,
        Some(value) if is_record => Some(format!("the record is {}", abbreviated(value))),
        Some(value) => Some(format!("`{}` is {}", subject.text, abbreviated(value))),
    }
}

/// What the tests of each assertion have met.
#[derive(Default)]
struct AssertionNotes(Vec<ConditionNotes>);

impl AssertionNotes {
    fn drain_from(&mut self, later: &mut Self) {
        self.0.resize(self.0.len().max(later.0.len()), ConditionNotes::default());
        for (ever, now) in self.0.iter_mut().zip(&mut later.0) {
            ever.drain_from(now);
        }
    }
}

impl Summary for AssertionNotes {
    fn merge(&mut self, mut later: Self) {
        self.drain_from(&mut later);
    }
}

impl Plan for Expectations<'_> {
    fn state_scope(&self) -> StateScope {
        StateScope::Record
    }

    fn needs(&self) -> Needs {
        Needs { place: true, ..self.field_pass.fields.needs.clone() }
    }

    fn call_depth(&self) -> usize {
        self.field_pass.fields.call_depth()
    }

    fn conclude(&self, summaries: &Summaries, findings: &mut Findings) {
        self.field_pass.conclude(summaries, findings);
        if let Some(AssertionNotes(notes)) = summaries.find() {
            for (assertion, notes) in self.assertions.iter().zip(notes) {
                assertion.conditions.conclude(FilterUse::Gates, notes, findings);
                for guarded in &assertion.guarded {
                    self.conclude_guarded(guarded, notes, summaries, findings);
                }
            }
        }
        for assertion in &self.assertions {
            assertion.conditions.conclude_filters(FilterUse::Gates, summaries, findings);
        }
        // Under `--each`, an empty array is a clean report. An empty input is no report at all.
        let has_tested = summaries.find::<FilterNotes>().is_some_and(|notes| notes.kept_any);
        let has_divided = summaries.find::<EachNotes>().and_then(|it| it.has_found(0)).is_some();
        if !has_tested && !has_divided {
            findings.add(no_record());
        }
    }

    fn job(&self) -> Box<dyn Job + '_> {
        let conditions = || self.assertions.iter().map(|it| &it.conditions);
        Box::new(ExpectJob {
            filter: RecordFilter::new(&self.field_pass),
            tester: AssertionTester {
                assertions: &self.assertions,
                evaluator: FilterEvaluator::default(),
                notes: AssertionNotes(conditions().map(Conditions::new_notes).collect()),
            },
            other_checks: self.other_checks.map(Plan::job),
        })
    }
}

/// The error for an input with nothing in it.
pub fn no_record() -> Diagnostic {
    Diagnostic::error(Code::Expectation, "there is no record to meet --expect")
}

/// One thread's run of [`Expectations`].
struct ExpectJob<'a> {
    filter: RecordFilter<'a>,
    tester: AssertionTester<'a>,
    other_checks: Option<Box<dyn Job + 'a>>,
}

impl Job for ExpectJob<'_> {
    fn feed(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        out: &mut Output,
    ) -> Result<(), Halt> {
        let Self { filter, tester, other_checks } = self;
        let result = match other_checks {
            None => filter.feed(chunk, fragments, tester, out),
            // Going a record at a time keeps the findings in order.
            Some(other) => fragments.chunks(1).try_for_each(|one| {
                other.feed(chunk, one, out)?;
                filter.feed(chunk, one, tester, out)
            }),
        };
        out.batch.summaries.get::<AssertionNotes>().drain_from(&mut tester.notes);
        result
    }

    fn settle(&mut self, chunk: &Chunk, offset: u64, out: &mut Output) -> Result<(), Halt> {
        let result = self.filter.settle(chunk, offset, &mut self.tester, out);
        out.batch.summaries.get::<AssertionNotes>().drain_from(&mut self.tester.notes);
        result
    }
}

struct AssertionTester<'a> {
    assertions: &'a [Assertion],
    evaluator: FilterEvaluator,
    notes: AssertionNotes,
}

impl RowSink for AssertionTester<'_> {
    const WANTS_TEXT: bool = false;

    fn take(
        &mut self,
        _: impl Kernel,
        chunk: &Chunk,
        record: KeptRecord,
        values: &impl Values,
        out: &mut Output,
    ) -> Result<(), Halt> {
        for (assertion, notes) in self.assertions.iter().zip(&mut self.notes.0) {
            if !assertion.conditions.hold(&mut self.evaluator, values, notes)? {
                let finding = assertion.finding(&mut self.evaluator, values)?;
                let place = record.place(chunk).map(|place| Place::bare(place.position));
                out.report(Diagnostic { place, ..finding })?;
            }
        }
        out.count_record()
    }
}
