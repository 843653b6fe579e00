//! `--each`: makes a record of each match, for any job.

use std::ops::Range;

use crate::query::each_notes::EachNotes;
use crate::query::fields::{FieldReader, Fields, RecordFields, Want};
use crate::query::stage::{Program, ProgramRunner};
use crate::query::value::Values;
use crate::query::{FilterUse, Lookup, PathStep, Query, Target, compile};
use crate::record::summary::Summaries;
use crate::record::{
    Chunk, Division, Ending, Findings, Fragment, Halt, IfAbsent, Islands, Job, KnownValue, Needs,
    Origin, OuterSelector, OuterValue, Output, Plan, Purpose, StateScope, too_large,
};

/// The selector of an [`EachStage`], and what it means if that matches nothing.
pub struct EachSelector {
    /// What stands before the selector in a message.
    pub flag: &'static str,
    pub query: Query,
    pub if_absent: IfAbsent,
}

/// Runs `inner` on the records that one pointer or JSONPath leads to.
pub struct EachStage<'a> {
    inner: Box<dyn Plan + 'a>,
    selector: EachSelector,
    level: usize,
    program: Program,
    /// Whether the first stage of `program` runs as the pipeline's division.
    divides: bool,
    /// Whether `inner` wants the prefix of the record in which its own were found.
    passes_prefix: bool,
    /// The fields that `../` selectors read from the records that this stage is given.
    context: Fields,
    limit: u64,
    /// For each `../` value that `inner` needs: its field in `context`, or `None` if it comes from
    /// a stage further out.
    outer_fields: Vec<Option<usize>>,
}

impl<'a> EachStage<'a> {
    /// Wraps `inner` in the stage for `selector`. `level` is the number of stages before this one.
    pub fn new(
        selector: EachSelector,
        level: usize,
        inner: Box<dyn Plan + 'a>,
        limit: u64,
    ) -> Self {
        let (mut needs, mut context) = (inner.needs(), Fields::new(true, u64::MAX));
        let passes_prefix = needs.prefix;
        let own = |selector: &OuterSelector| {
            let want = if selector.counts { Want::Length } else { Want::Value };
            (selector.levels == 1)
                .then(|| context.add_place(&PathStep::of_tokens(selector.pointer.tokens()), want))
        };
        let outer_fields = Vec::from_iter(needs.outer.iter().map(own));
        needs.outer.retain_mut(|selector| {
            selector.levels -= 1;
            selector.levels > 0
        });
        let program = match &selector.query.target {
            Target::Pointer(pointer) => compile::children_at(pointer, needs, limit),
            Target::Path(path) => compile::program(path, needs, limit),
            _ => unreachable!("the options admit no other"),
        };
        let can_divide =
            program.stages.first().is_some_and(|first| first.division(false).is_some());
        Self {
            inner,
            selector,
            level,
            divides: level == 0 && outer_fields.is_empty() && !passes_prefix && can_divide,
            passes_prefix,
            program,
            context,
            limit,
            outer_fields,
        }
    }

    /// Whether the pipeline's division does all of the query, so that this stage is fed the inner
    /// records themselves.
    fn is_done_by_division(&self) -> bool {
        self.divides && self.program.stages.len() == 1
    }
}

#[deny(clippy::missing_trait_methods)]
impl Plan for EachStage<'_> {
    fn state_scope(&self) -> StateScope {
        let is_done = self.is_done_by_division();
        self.inner.state_scope().max(if is_done { StateScope::None } else { StateScope::Record })
    }

    fn call_depth(&self) -> usize {
        self.program.call_depth() + self.inner.call_depth()
    }

    fn job(&self) -> Box<dyn Job + '_> {
        let runner = self.program.runner_from(self.divides.into());
        Box::new(EachJob {
            matches: MatchFeeder { level: self.level, runner, inner: self.inner.job() },
            plan: self,
            context: FieldReader::new(&self.context),
            outer: Vec::new(),
        })
    }

    fn needs(&self) -> Needs {
        Needs { prefix: self.passes_prefix, ..self.program.needs.clone() }
    }

    fn division(&self) -> Option<Box<dyn Division + '_>> {
        if !self.divides {
            return None;
        }
        let stages = &self.program.stages;
        stages.first()?.division(stages.len() == 1)
    }

    fn conclude(&self, summaries: &Summaries, findings: &mut Findings) {
        let EachSelector { flag, query, if_absent } = &self.selector;
        let is_pointer = matches!(query.target, Target::Pointer(_));
        let wanted = if is_pointer { "no array or object" } else { "nothing" };
        let message = format!("{flag}`{}` matched {wanted} in any record", query.text);
        let lookup = match summaries.find::<EachNotes>().and_then(|it| it.has_found(self.level)) {
            Some(true) => Lookup::Found,
            Some(false) => query.missed(message, *if_absent),
            None => Lookup::Excused,
        };
        query.conclude(Purpose::Read, lookup, findings);
        let usage = match if_absent {
            IfAbsent::RefuseIfNowhere => FilterUse::SelectsToCheck,
            _ => FilterUse::Selects,
        };
        query.conclude_filters(usage, summaries, findings);
        findings.enter_records();
        self.inner.conclude(summaries, findings);
    }
}

/// One thread's run of an [`EachStage`].
struct EachJob<'a> {
    plan: &'a EachStage<'a>,
    matches: MatchFeeder<'a>,
    /// Reads the values that `../` wants of the records that this stage is given.
    context: FieldReader<'a>,
    /// The `../` values of the record in hand. Those that lie further on are still empty.
    outer: Vec<OuterValue>,
}

#[deny(clippy::missing_trait_methods)]
impl Job for EachJob<'_> {
    fn feed(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        out: &mut Output,
    ) -> Result<(), Halt> {
        if self.plan.passes_prefix {
            chunk.by_prefix(fragments, |chunk, run| self.divide(chunk, run, out))
        } else {
            self.divide(chunk, fragments, out)
        }
    }

    /// Islands are a part of the inner job's own record. So that job can make them only if the
    /// division has found its records ahead of the turn.
    fn prepare(&mut self, chunk: &Chunk, fragment: &Fragment, islands: &mut Islands) {
        if self.plan.is_done_by_division() {
            self.matches.inner.prepare(chunk, fragment, islands);
        }
    }

    fn settle(&mut self, chunk: &Chunk, offset: u64, out: &mut Output) -> Result<(), Halt> {
        self.matches.inner.settle(chunk, offset, out)
    }

    fn check_passed_line(
        &mut self,
        chunk: &Chunk,
        line: Range<usize>,
        out: &mut Output,
    ) -> Result<(), Halt> {
        self.matches.inner.check_passed_line(chunk, line, out)
    }
}

impl EachJob<'_> {
    /// Feeds the matches in `fragments` to the inner job, with their `../` values.
    fn divide(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        out: &mut Output,
    ) -> Result<(), Halt> {
        let Self { plan, matches, context, outer } = self;
        if plan.context.count() == 0 {
            return matches.feed(chunk, fragments, out);
        }
        context.read_each(chunk, fragments, &mut |fragment, fields| {
            // The rows before a value passes its limit come first, wherever the chunks end.
            let overflow = fields.overflow(plan.limit, chunk.sure_end(fragment));
            let fragment = overflow.map_or(*fragment, |offset| fragment.broken_at(chunk, offset));
            plan.publish_outer_values(chunk, &fragment, fields, outer);
            let origin = Origin { outer, ..chunk.origin };
            matches.feed(&Chunk { origin, ..*chunk }, &[fragment], out)?;
            matches.inner.settle(chunk, chunk.offset + fragment.end as u64, out)?;
            match overflow {
                Some(_) => {
                    Err(too_large("a `../` value", plan.limit).at(fields.start.place(chunk)).into())
                }
                None => Ok(()),
            }
        })
    }
}

impl EachStage<'_> {
    /// Sets each of the `outer` values that `fields` now has. A new record starts with empty
    /// values, except for those that it inherits from a stage further out.
    fn publish_outer_values(
        &self,
        chunk: &Chunk,
        fragment: &Fragment,
        fields: &RecordFields,
        outer: &mut Vec<OuterValue>,
    ) {
        if fragment.begins {
            let mut inherited = chunk.origin.outer.iter().cloned();
            let value = |own: &Option<usize>| match own {
                Some(_) => OuterValue::default(),
                None => inherited.next().unwrap_or_default(),
            };
            *outer = self.outer_fields.iter().map(value).collect();
        }
        for (value, field) in outer.iter().zip(&self.outer_fields) {
            if let Some(field) = *field
                && let Some(offset) = fields.settled_at(field)
            {
                let text = || fields.values(chunk).get(field).map(|value| value.text().to_vec());
                value.get_or_init(|| KnownValue { value: text(), offset });
            }
        }
    }
}

/// Runs the query, and feeds its matches to the inner job.
struct MatchFeeder<'a> {
    level: usize,
    runner: ProgramRunner<'a>,
    inner: Box<dyn Job + 'a>,
}

impl MatchFeeder<'_> {
    fn feed(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        out: &mut Output,
    ) -> Result<(), Halt> {
        let mut found = false;
        let result = self.runner.feed(chunk, fragments, &mut |chunk, matches| {
            found = true;
            self.inner.feed(chunk, matches, out)
        });
        let had_record = fragments.iter().any(|fragment| fragment.ending == Ending::Complete);
        // After a refusal, a warning that nothing matched would mislead.
        found |= result.is_err() || self.runner.found_container();
        out.batch.summaries.get::<EachNotes>().note(self.level, had_record, found);
        result
    }
}
