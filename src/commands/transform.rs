//! What `minify`, `pretty` and `extract` have in common: inputs in, one stream of records out.

use super::console::{Console, Status};
use super::inputs::Inputs;
use super::{Context, usage};
use crate::cli::{InputArgs, OnError, OutputArgs};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::fault::Framing;
use crate::jobs::{Memory, Plan};
use crate::pipeline::{self, BadLines, Outcome, Setup};
use crate::style::Style;

pub struct Transform<'a> {
    pub input: &'a InputArgs,
    pub output: &'a OutputArgs,
    pub plan: &'a dyn Plan,
    /// Its `color` says whether the output is JSON, and so can be coloured.
    pub style: Style,
    /// What to print first.
    pub header: &'a [u8],
}

impl Transform<'_> {
    pub fn run(self, context: &Context, console: &mut Console) -> Result<Outcome, Diagnostic> {
        let (bad_lines, usual) = match self.output.on_error {
            None | Some(OnError::Fail) => (BadLines::Fail, Framing::Stream),
            Some(_) if self.input.document || self.input.stream => {
                return Err(usage(
                    "--on-error skip and pass work line by line, so not with --document or --stream",
                ));
            }
            Some(OnError::Skip) => (BadLines::Skip, Framing::Lines),
            Some(OnError::Pass) => (BadLines::Pass, Framing::Lines),
        };
        let inputs = Inputs::new(self.input)?;
        if let Some(path) = self.output.output.as_ref().filter(|path| path.as_os_str() != "-") {
            console.redirect(path);
        }
        let terminal = console.prints_to_terminal();
        let style = Style {
            terminal,
            color: self.style.color && console.wants_color(terminal),
            ..self.style
        };
        if !terminal {
            console.progress.allow();
        }
        console.print(|out| std::io::Write::write_all(out, self.header));

        let side_by_side = self.plan.memory() != Memory::Input;
        let outcome = inputs.for_each(context, console, side_by_side, &|input, threads, sink| {
            let setup = inputs.setup(context, input, usual);
            let setup = Setup {
                bad_lines,
                plan: Some(self.plan),
                style: style.clone(),
                accept_utf16: true,
                ..setup
            };
            Ok(pipeline::run(
                &setup,
                &mut inputs.source(input, input.open()?, &setup)?,
                threads,
                sink,
            ))
        });
        console.print(std::io::Write::flush);
        if bad_lines != BadLines::Fail && outcome.bad_lines > 0 && !console.is_closed() {
            count_bad_lines(&outcome, bad_lines == BadLines::Skip, console);
        }
        Ok(outcome)
    }
}

fn count_bad_lines(outcome: &Outcome, skipped: bool, console: &mut Console) {
    let lines = if outcome.bad_lines == 1 { "line" } else { "lines" };
    let fate = if skipped { "skipped" } else { "passed through" };
    let mut warning =
        Diagnostic::warning(Code::BadLines, format!("{} bad {lines} {fate}", outcome.bad_lines));
    if skipped && !outcome.any_good_line {
        warning =
            warning.hint("no line was JSON; if text stands before each record, add --skip-prefix");
        console.raise(Status::BadData);
    }
    console.complain(None, &warning);
}
