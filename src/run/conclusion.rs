//! The one place that decides what a run's findings mean. Every command comes here before it prints
//! a summary or puts a file in place.
//!
//! ```text
//! jobs count ──> Plan::conclude words ──> missed names get evidence ──> --force ──> Verdict
//! ```

use std::collections::BTreeSet;

use super::console::Console;
use super::evidence::EvidenceSeeker;
use super::inputs::Input;
use crate::diagnostic::{Code, Diagnostic, Flag, Hint, Severity};
use crate::io::read::source::Source;
use crate::io::sys::stop;
use crate::options::{InputOptions, Machine};
use crate::pipeline::{self, BadLines, Outcome, Setup, Sink, Threads};
use crate::record::summary::{Summaries, Summary};
use crate::record::{Findings, IfAbsent, Miss, NameUse, Plan, Purpose};
use crate::stages::RecordStage;
use crate::stages::names::{NameSearch, SearchStage, Sighting, Sightings};
use crate::syntax::fault::Framing;

/// Whether the inputs of a run stand or fall together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Judged {
    /// A name that any input has is found.
    Together,
    /// Each input has its own refusals. The warnings are still for the whole run.
    EachAlone,
}

/// Runs a plan on inputs, and judges the outcome.
pub struct Conclusion<'a> {
    options: &'a InputOptions,
    machine: &'a Machine,
    /// The stages within `plan`.
    stages: &'a [RecordStage<'a>],
    plan: Option<&'a dyn Plan>,
    /// How an input is read if neither a flag nor its name says.
    framing: Framing,
    judged: Judged,
    /// Whether the output is to take the place of an input.
    replaces_input: bool,
    /// Whether a passed line is hidden if the record before it is.
    ties_lines: bool,
    /// Whether the plan looks up any name, so that evidence may have to be sought.
    has_names: bool,
    /// The search for the names that an edit removes or replaces, if there are any.
    search_for_changes: Option<NameSearch>,
}

impl<'a> Conclusion<'a> {
    /// `plan` is a job's plan within all of its `stages`, or `None` if only the grammar is checked.
    pub fn new(
        options: &'a InputOptions,
        machine: &'a Machine,
        stages: &'a [RecordStage<'a>],
        plan: Option<&'a dyn Plan>,
        framing: Framing,
    ) -> Self {
        let names = findings_of(plan, &Summaries::default()).names;
        let names = names.iter().map(|(_, used)| (used, used.purpose == Purpose::Change));
        Self {
            options,
            machine,
            stages,
            plan,
            framing,
            judged: Judged::Together,
            replaces_input: false,
            ties_lines: false,
            has_names: names.len() > 0,
            search_for_changes: names.clone().any(|it| it.1).then(|| NameSearch::new(names)),
        }
    }

    pub fn judged(self, judged: Judged) -> Self {
        Self { judged, ..self }
    }

    pub fn replacing_input(self, replaces_input: bool) -> Self {
        Self { replaces_input, ..self }
    }

    /// Says whether passed lines go with their records.
    pub fn tying_lines(self, ties_lines: bool) -> Self {
        Self { ties_lines, ..self }
    }

    /// Says that [`Self::judge_with`] will be given names that the plan does not know.
    pub fn with_more_names(self) -> Self {
        Self { has_names: true, ..self }
    }

    /// Returns the pipeline's setup for running the plan on `input`.
    pub fn setup<'b>(&'b self, input: &Input) -> Setup<'b> {
        Setup { plan: self.plan, ..self.options.setup(self.machine, input.path(), self.framing) }
    }

    /// Runs `setup` on the `source` of `input`, and keeps what a later search for evidence needs of an input that
    /// cannot be read again. If each input is judged alone, this also reports its refusals.
    pub fn run(
        &self,
        input: &Input,
        mut source: Source,
        setup: &Setup,
        threads: &Threads,
        sink: &mut dyn Sink,
    ) -> Outcome {
        let is_fleeting = self.has_names && !input.can_be_read_again();
        if is_fleeting {
            source.keep_head(setup.sizes.visible.evidence);
        }
        let search = self.search_for_changes.as_ref().zip(setup.plan);
        let searching = search.map(|(search, inner)| SearchStage { search, inner });
        let plan = match &searching {
            Some(searching) if is_fleeting => Some(searching as &dyn Plan),
            _ => setup.plan,
        };
        let mut outcome =
            pipeline::run(&Setup { plan, ..setup.clone() }, &mut source, threads, sink);
        if is_fleeting {
            if outcome.satisfied && self.has_missed_name(&outcome) {
                source.fill_head();
            }
            input.keep_head(source.take_head());
        }
        self.judge_input(input, &mut outcome, threads, sink);
        outcome
    }

    /// If each input is judged alone, reports the refusals of this one. Its `outcome` has then
    /// failed, unless they are forced.
    pub fn judge_input(
        &self,
        input: &Input,
        outcome: &mut Outcome,
        threads: &Threads,
        sink: &mut dyn Sink,
    ) {
        if self.judged == Judged::Together || outcome.failed || outcome.write_error.is_some() {
            return;
        }
        let findings = self.findings(outcome);
        let sightings = self.seeker(&findings).search_input(input, threads);
        let mut diagnostics = self.weigh(findings, &sightings, outcome);
        diagnostics.retain(|diagnostic| diagnostic.severity.stops_the_run());
        let verdict = Verdict::new(diagnostics, self.options.force);
        outcome.failed = !verdict.is_success();
        for diagnostic in &verdict.diagnostics {
            outcome.summaries.get::<Reported>().0.insert(diagnostic.message.clone());
        }
        verdict.report_for_input(sink);
    }

    /// Judges the whole run, whose `inputs` have had this `outcome`. Nothing is printed yet.
    pub fn judge(&self, inputs: &[Input], outcome: &Outcome, console: &Console) -> Verdict {
        self.judge_with(Findings::default(), inputs, outcome, console)
    }

    /// Like [`Self::judge`], with `more` findings about the records that the plan has printed.
    pub fn judge_with(
        &self,
        more: Findings,
        inputs: &[Input],
        outcome: &Outcome,
        console: &Console,
    ) -> Verdict {
        // A name may have been missed only because the input was not read to its end.
        if console.is_closed() {
            return Verdict::default();
        } else if outcome.failed || stop::is_requested() {
            return Verdict::new(Vec::from_iter(self.count_of_bad_lines(outcome)), false);
        }
        let mut findings = self.findings(outcome);
        findings.append(more);
        let sightings = match self.judged {
            Judged::Together => self.seeker(&findings).search_inputs(inputs),
            Judged::EachAlone => Vec::new(),
        };
        let mut diagnostics = self.weigh(findings, &sightings, outcome);
        if self.judged == Judged::EachAlone {
            diagnostics.retain(|diagnostic| !diagnostic.severity.stops_the_run());
            // With no evidence at hand, a name that one input's refusal was about is a warning here.
            if let Some(Reported(messages)) = outcome.summaries.find() {
                diagnostics.retain(|diagnostic| !messages.contains(&diagnostic.message));
            }
        }
        Verdict::new(diagnostics, self.options.force)
    }

    fn has_missed_name(&self, outcome: &Outcome) -> bool {
        findings_of(self.plan, &outcome.summaries).names.iter().any(|(_, it)| it.miss.is_some())
    }

    fn seeker<'b>(&'b self, findings: &'b Findings) -> EvidenceSeeker<'b> {
        let Self { options, machine, stages, framing, .. } = *self;
        EvidenceSeeker { options, machine, stages, framing, names: &findings.names }
    }

    /// The findings of the reading itself, and then those of the plan.
    fn findings(&self, outcome: &Outcome) -> Findings {
        let mut findings = findings_of(self.plan, &outcome.summaries);
        let of_reading = [self.refusal_of_bad_lines(outcome), self.count_of_bad_lines(outcome)];
        findings.diagnostics.splice(..0, of_reading.into_iter().flatten());
        findings
    }

    /// Turns findings into diagnostics, the missed names first. `sightings` are by level.
    fn weigh(
        &self,
        findings: Findings,
        sightings: &[Sightings],
        outcome: &Outcome,
    ) -> Vec<Diagnostic> {
        let in_passing = outcome.summaries.find::<Sightings>();
        let mut diagnostics = Vec::new();
        for (level, used) in &findings.names {
            let mut seen = Sightings::default();
            for part in [sightings.get(*level), in_passing].into_iter().flatten() {
                seen.extend(part);
            }
            diagnostics.extend(weigh_miss(used, seen.of(used), outcome.satisfied));
        }
        diagnostics.extend(findings.diagnostics);
        if self.replaces_input {
            diagnostics.extend(findings.against_replacing);
        }
        diagnostics
    }

    /// How many lines `--on-error` has skipped or passed.
    fn count_of_bad_lines(&self, outcome: &Outcome) -> Option<Diagnostic> {
        let (policy, count) = (self.options.bad_lines, outcome.bad_lines);
        let lines = if count == 1 { "line" } else { "lines" };
        let action = match policy {
            BadLines::Skip => "skipped",
            _ if self.ties_lines => "passed through, or hidden with the record before",
            _ => "passed through unchanged",
        };
        let message = format!("{count} bad {lines} {action}");
        (count > 0 && policy.are_dropped()).then(|| Diagnostic::warning(Code::BadLines, message))
    }

    /// The finding that `--on-error` has hidden a mistake, and not just a few bad lines.
    fn refusal_of_bad_lines(&self, outcome: &Outcome) -> Option<Diagnostic> {
        let Diagnostic { message, .. } = self.count_of_bad_lines(outcome)?;
        let has_lost_all = self.options.bad_lines == BadLines::Skip && !outcome.any_good_line;
        if outcome.looks_indented {
            let message = format!("{message}, but the input looks like one indented document");
            let hint = if self.options.skip_prefix {
                "its single lines are only fragments; read it without --skip-prefix, which `log` implies"
            } else {
                "its single lines are only fragments; read it with `--on-error fail`"
            };
            let finding = if has_lost_all {
                Diagnostic::error(Code::BadLines, message)
            } else {
                Diagnostic::refusal(Code::BadLines, message)
            };
            Some(finding.hint(hint))
        } else if has_lost_all {
            let hint = "if text stands before each record, add --skip-prefix";
            let error = Diagnostic::error(Code::BadLines, format!("{message}: no line was JSON"));
            Some(error.hint(Hint::offering(&[Flag::SkipPrefix], hint)))
        } else {
            None
        }
    }
}

/// The messages that have been given for single inputs.
#[derive(Default)]
struct Reported(BTreeSet<String>);

impl Summary for Reported {
    fn merge(&mut self, later: Self) {
        self.0.extend(later.0);
    }
}

fn findings_of(plan: Option<&dyn Plan>, summaries: &Summaries) -> Findings {
    let mut findings = Findings::default();
    if let Some(plan) = plan {
        plan.conclude(summaries, &mut findings);
    }
    findings
}

/// Returns what to say of a name, given what a search has `seen` of it. If the run `ended_early`, at
/// a limit on rows, the name may be in a record that was not read.
fn weigh_miss(used: &NameUse, seen: Option<&Sighting>, ended_early: bool) -> Option<Diagnostic> {
    let Miss { diagnostic, if_absent } = used.miss.as_ref()?;
    let evidence = seen.and_then(|seen| seen.evidence(&used.name));
    let has_place = seen.is_some_and(|seen| seen.has_place_for(&used.name));
    let severity = match if_absent {
        IfAbsent::Fail => Severity::Error,
        _ if evidence.as_ref().is_some_and(|it| it.is_conclusive(used.purpose)) => {
            Severity::Refusal
        }
        IfAbsent::Ignore => return None,
        IfAbsent::RefuseIfNowhere if has_place => return None,
        IfAbsent::Refuse if has_place && ended_early => Severity::Warning,
        IfAbsent::Refuse | IfAbsent::RefuseIfNowhere => Severity::Refusal,
        IfAbsent::Warn => Severity::Warning,
    };
    let diagnostic = Diagnostic { severity, ..diagnostic.clone() };
    Some(match evidence {
        Some(evidence) => diagnostic.hint(evidence.hint(&used.name, used.purpose)),
        None if severity == Severity::Refusal && diagnostic.hints.is_empty() => {
            diagnostic.hint("check the name against what `jsaw paths` lists for this input")
        }
        None => diagnostic,
    })
}

/// Judges what the command line alone shows, before any input is read. Prints the warnings, and
/// fails with a refusal.
pub fn judge_command_line(options: &InputOptions, console: &mut Console) -> Result<(), Diagnostic> {
    options.arguments().check_all_used()?;
    let mut verdict = Verdict::new(options.all_findings(), options.force);
    if !verdict.is_success() {
        return Err(verdict.diagnostics.swap_remove(0));
    }
    verdict.report(console);
    Ok(())
}

/// What is to be said of a run, or of one input, with `--force` applied.
#[derive(Default)]
#[must_use]
pub struct Verdict {
    diagnostics: Vec<Diagnostic>,
}

impl Verdict {
    /// If the run is `forced`, each refusal becomes a warning. If any stays, the first is the one
    /// message, and its note has the others: whoever adds `--force` then knows all that it allows.
    pub fn new(findings: Vec<Diagnostic>, forced: bool) -> Self {
        let mut diagnostics = Vec::<Diagnostic>::new();
        for mut finding in findings {
            if forced && finding.severity == Severity::Refusal {
                finding.severity = Severity::Warning;
            }
            match diagnostics.iter_mut().find(|it| it.message == finding.message) {
                Some(same) if finding.severity > same.severity => *same = finding,
                Some(_) => {}
                None => diagnostics.push(finding),
            }
        }
        let worst = diagnostics.iter().map(|it| it.severity).max().unwrap_or(Severity::Warning);
        diagnostics.retain(|diagnostic| diagnostic.severity == worst);
        if worst == Severity::Refusal && diagnostics.len() > 1 {
            let others = Vec::from_iter(diagnostics.drain(1..).map(|other| other.message));
            let also = format!("also, {}", others.join("; "));
            let note = &mut diagnostics[0].note;
            *note = Some(note.take().map_or(also.clone(), |note| format!("{note}; {also}")));
        }
        Self { diagnostics }
    }

    /// Whether the result may be printed and stored.
    pub fn is_success(&self) -> bool {
        !self.diagnostics.iter().any(|diagnostic| diagnostic.severity.stops_the_run())
    }

    /// Passes the messages to the `sink` of the one input that was judged.
    pub fn report_for_input(self, sink: &mut dyn Sink) {
        for diagnostic in self.diagnostics {
            sink.report(diagnostic);
        }
    }

    /// Prints the messages, which sets the exit status.
    pub fn report(self, console: &mut Console) {
        for diagnostic in &self.diagnostics {
            console.report_to_stderr(None, diagnostic);
        }
    }
}
