//! Everything that a run prints, and so the one place that decides its exit status.

use std::io::{self, BufWriter, IsTerminal, Write};

use super::final_layout::FinalLayout;
use super::held_output::HeldOutput;
use super::last_line_end::LastLineEnd;
use super::output_file::{OutputFile, commit};
use super::progress::Progress;
use crate::diagnostic::{Code, Diagnostic, Flag, Severity};
use crate::io::failure;
use crate::io::find::gitignore;
use crate::io::sys::{standard, stop};
use crate::options::Machine;
use crate::report::{self, Report, ReportRenderer};

/// The name that messages use for standard input.
pub const STANDARD_INPUT: &str = "<stdin>";
/// Limits the notifications in a SARIF log, which are kept in memory until the log ends.
const MAX_NOTIFICATIONS: usize = 1000;

/// The exit status of a run. Where several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// The data is invalid, or fails a check.
    BadData = 1,
    /// The command line is wrong, reading or writing failed, or there was an internal error.
    Trouble = 2,
}

/// Where the output goes: standard output, or the file of `-o`.
enum Destination {
    Standard(Box<dyn Write + Send>),
    File(Box<OutputFile>),
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Standard(out) => out.write(bytes),
            Self::File(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Standard(out) => out.flush(),
            Self::File(file) => file.flush(),
        }
    }
}

/// Writes a run's output and diagnostics, and keeps track of its exit status.
pub struct Console {
    out: BufWriter<Destination>,
    /// Replaces standard error. If this is set, neither stream counts as a terminal.
    captured_errors: Option<Box<dyn Write + Send>>,
    /// The file of `--rejects`.
    pub(super) rejects: Option<OutputFile>,
    /// The output so far, while it waits for the verdict.
    held: Option<HeldOutput>,
    /// The array or table that the output passes through, if any.
    pub(super) final_layout: Option<FinalLayout>,
    pub(super) last_line_end: LastLineEnd,
    /// Whether the output has failed or been closed, so that there is no point in going on.
    closed: bool,
    /// Whether colour is forced on or off, or `None` to colour only a terminal.
    pub color: Option<bool>,
    /// The format of diagnostics, or `None` for `--quiet`.
    format: Option<Report>,
    renderer: ReportRenderer,
    /// How many diagnostics a SARIF or GitLab report has so far. Commas go between them.
    report_elements: usize,
    sarif_notifications: Vec<String>,
    /// Whether something went unchecked.
    is_incomplete: bool,
    /// Text to print before any other output. It is emptied once printed.
    pub(super) header: Vec<u8>,
    /// The flags that no hint may offer, since they are given or would be refused.
    pub unavailable_flags: Vec<Flag>,
    status: Status,
    /// The status for invalid data and refusals. It is 2 where 1 would be taken for an answer.
    pub status_of_bad_data: Status,
    /// A status that the run ends with at least, but that does not keep `-o` from being written.
    pub status_after_output: Status,
    pub progress: Progress,
}

impl Default for Console {
    fn default() -> Self {
        Self::new()
    }
}

impl Console {
    pub fn new() -> Self {
        Self {
            out: BufWriter::with_capacity(32 * 1024, Destination::Standard(standard::output())),
            captured_errors: None,
            rejects: None,
            held: None,
            final_layout: None,
            last_line_end: LastLineEnd::Keep,
            closed: false,
            color: None,
            format: Some(Report::Human),
            renderer: ReportRenderer::default(),
            report_elements: 0,
            sarif_notifications: Vec::new(),
            is_incomplete: false,
            header: Vec::new(),
            unavailable_flags: Vec::new(),
            status: Status::Success,
            status_of_bad_data: Status::BadData,
            status_after_output: Status::Success,
            progress: Progress::default(),
        }
    }

    /// Returns a console that writes to `out` and `errors` in place of the standard streams.
    pub fn capturing(out: Box<dyn Write + Send>, errors: Box<dyn Write + Send>) -> Self {
        let out = BufWriter::with_capacity(0, Destination::Standard(out));
        Self { out, captured_errors: Some(errors), ..Self::new() }
    }

    /// Returns a console that prints nothing, for a preliminary pass over the input.
    pub fn silent() -> Self {
        Self::capturing(Box::new(io::sink()), Box::new(io::sink()))
    }

    /// Sends the output to `file`, which is put in place only if the run succeeds.
    pub(super) fn redirect(&mut self, file: OutputFile) {
        *self.out.get_mut() = Destination::File(Box::new(file));
    }

    /// The file of `-o`, if there is one.
    pub(super) fn output_file(&mut self) -> Option<&mut OutputFile> {
        match self.out.get_mut() {
            Destination::File(file) => Some(file),
            Destination::Standard(_) => None,
        }
    }

    /// Holds back the output and the messages until [`Self::release_output`]. At most `memory` bytes
    /// of output are kept in memory.
    pub(super) fn hold_output(&mut self, memory: usize) {
        self.held = Some(HeldOutput::new(memory));
    }

    /// Prints the output that is held, unless a refusal has been reported, and then the messages.
    pub(super) fn release_output(&mut self) {
        let Some(mut held) = self.held.take() else { return };
        self.print(|out| held.release(out).and_then(|()| out.flush()));
        if !held.messages.is_empty() {
            self.write_stderr(&held.messages, self.wants_color(self.reports_to_terminal()));
        }
    }

    /// Sets the format of diagnostics (`None` for `--quiet`), and prints the report's opening.
    pub fn begin_report(&mut self, format: Option<Report>) {
        self.format = format;
        if format == Some(Report::Sarif) {
            self.print(|out| out.write_all(report::sarif_head().as_bytes()));
        } else if format == Some(Report::Gitlab) {
            self.print(|out| out.write_all(b"["));
        }
    }

    /// Whether the output goes to a file that is also an input.
    pub fn replaces_an_input(&self) -> bool {
        matches!(self.out.get_ref(), Destination::File(file) if file.replaced.is_some())
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn prints_to_terminal(&self) -> bool {
        matches!(self.out.get_ref(), Destination::Standard(_))
            && self.captured_errors.is_none()
            && io::stdout().is_terminal()
    }

    /// Returns whether to colour a stream. `terminal` says whether that stream is a terminal.
    pub fn wants_color(&self, terminal: bool) -> bool {
        let is_set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let is_wanted = self.color.unwrap_or_else(|| {
            terminal
                && is_set("NO_COLOR").is_none()
                && is_set("TERM").is_none_or(|term| term != "dumb")
        });
        if is_wanted && terminal {
            // A Windows console would print the escapes as text.
            anstyle_query::windows::enable_ansi_colors();
        }
        is_wanted
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// Sets the exit status to `status`, unless it is already worse.
    pub fn raise_status(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Writes to the output, and deals with any failure.
    pub fn print(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) {
        if !self.closed
            && let Err(error) = write(self)
        {
            self.write_failed(&error);
        }
    }

    /// Prints the header, unless it was already printed ahead of other output.
    pub(super) fn print_header(&mut self) {
        let header = std::mem::take(&mut self.header);
        self.print(|out| out.write_all(&header));
    }

    /// Ends the array or table, if there is one.
    pub fn finish_layout(&mut self) {
        let Some(final_layout) = self.final_layout.take() else { return };
        let is_whole = self.status == Status::Success;
        self.print(|console| {
            final_layout
                .finish(is_whole, &mut |bytes| console.last_line_end.write(bytes, &mut console.out))
        });
    }

    /// Marks the output as closed. The first failure is reported, unless it is a broken pipe.
    pub fn write_failed(&mut self, error: &io::Error) {
        // Piping into `head` is normal use.
        if !std::mem::replace(&mut self.closed, true) && error.kind() != io::ErrorKind::BrokenPipe {
            let name = match self.out.get_ref() {
                Destination::Standard(_) => "<stdout>".to_owned(),
                Destination::File(file) => file.name(),
            };
            self.report_to_stderr(Some(&name), &failure("write", error));
        }
    }

    /// Reports a diagnostic in the chosen format, on the stream that the format uses. Diagnostics
    /// about the run, as opposed to the data, always go to standard error.
    pub fn report(&mut self, path: Option<&str>, diagnostic: &Diagnostic) {
        let is_about_the_run = diagnostic.code.is_trouble() || diagnostic.code == Code::BadLines;
        match self.format.filter(|format| format.goes_to_stdout() && !is_about_the_run) {
            None => self.report_to_stderr(path, diagnostic),
            Some(format) => {
                self.note_severity(diagnostic);
                // Code hosts know a file only by its path in the repository.
                let is_for_host = |path: &&str| format != Report::Json && *path != STANDARD_INPUT;
                let in_repository = path
                    .filter(is_for_host)
                    .and_then(|path| gitignore::within_repository(path.as_ref()));
                let path = in_repository.as_ref().and_then(|path| path.to_str()).or(path);
                let diagnostic = &self.with_fitting_hints(diagnostic);
                let comma = if self.report_elements > 0 { "," } else { "" };
                self.report_elements +=
                    usize::from(matches!(format, Report::Sarif | Report::Gitlab));
                let text = self.renderer.render(format, false, path, diagnostic);
                self.print(|out| write!(out, "{comma}{text}"));
            }
        }
    }

    /// Leaves out the hints that this command cannot follow, and offers `--force` for a refusal.
    fn with_fitting_hints(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let diagnostic = diagnostic.clone().without_offers_of(&self.unavailable_flags);
        match diagnostic.severity {
            Severity::Refusal => diagnostic.hint_also("--force goes on as written"),
            Severity::Warning | Severity::Error => diagnostic,
        }
    }

    /// Tells a person who is watching how many cells the CSV formula guard has changed.
    pub fn report_guarded_cells(&mut self, count: u64) {
        if count > 0 && self.reports_to_terminal() {
            let cells = if count == 1 { "cell" } else { "cells" };
            let message = format!(
                "put a ' before {count} {cells} that a spreadsheet would take for a formula"
            );
            let warning = Diagnostic::warning(Code::Usage, message)
                .hint("--no-formula-guard leaves them as they are");
            self.report_to_stderr(None, &warning);
        }
    }

    pub fn reports_to_terminal(&self) -> bool {
        self.captured_errors.is_none() && io::stderr().is_terminal()
    }

    /// Reports a diagnostic on standard error, whatever stream the chosen format uses.
    pub fn report_to_stderr(&mut self, path: Option<&str>, diagnostic: &Diagnostic) {
        self.note_severity(diagnostic);
        let Some(format) = self.format else { return };
        let diagnostic = &self.with_fitting_hints(diagnostic);
        if format == Report::Sarif && self.sarif_notifications.len() < MAX_NOTIFICATIONS {
            self.sarif_notifications.push(report::sarif_notification(path, diagnostic));
        }
        // The lines that `--max-errors` only counts were checked all the same.
        let is_failure = diagnostic.severity.stops_the_run() && diagnostic.code != Code::BadLines;
        self.is_incomplete |= is_failure;
        let format = if format.goes_to_stdout() { Report::Human } else { format };
        self.print(Self::flush);
        let color = self.wants_color(self.reports_to_terminal());
        let text = self.renderer.render(format, color, path, diagnostic);
        match &mut self.held {
            Some(held) => {
                held.is_refused |= diagnostic.severity == Severity::Refusal;
                held.messages.push_str(&text);
            }
            None => self.write_stderr(&text, color),
        }
    }

    /// Writes to standard error. A failure is ignored, as there is nowhere left to report it.
    fn write_stderr(&mut self, text: &str, has_color: bool) {
        _ = self.progress.suspend(|| match &mut self.captured_errors {
            Some(errors) => errors.write_all(text.as_bytes()),
            None if has_color => {
                anstream::AutoStream::always(io::stderr()).write_all(text.as_bytes())
            }
            None => io::stderr().write_all(text.as_bytes()),
        });
    }

    /// Prints a line that is not a diagnostic on standard error, unless `--quiet` is given.
    pub fn print_summary_line(&mut self, line: &str) {
        self.print(Self::flush);
        if self.format.is_some() {
            self.write_stderr(&format!("{line}\n"), false);
        }
    }

    /// Raises the exit status to the one that `diagnostic` calls for.
    fn note_severity(&mut self, diagnostic: &Diagnostic) {
        self.raise_status(match (diagnostic.severity, diagnostic.code) {
            (Severity::Warning, _) => Status::Success,
            (_, code) if code.is_trouble() => Status::Trouble,
            _ => self.status_of_bad_data,
        });
    }

    /// Ends the report, and puts the files of `-o` and `--rejects` in place if all has gone well.
    pub fn finish(mut self, machine: &Machine) -> Status {
        if self.format == Some(Report::Sarif) {
            let tail = report::sarif_tail(!self.is_incomplete, &self.sarif_notifications);
            self.print(|out| out.write_all(tail.as_bytes()));
        } else if self.format == Some(Report::Gitlab) {
            self.print(|out| out.write_all(b"]\n"));
        }
        self.print(Self::flush);
        let placeholder = BufWriter::with_capacity(0, Destination::Standard(Box::new(io::sink())));
        let output = match std::mem::replace(&mut self.out, placeholder).into_parts() {
            (Destination::File(file), _) => Some(*file),
            (Destination::Standard(_), _) => None,
        };
        self.commit(output, machine);
        self.status.max(self.status_after_output)
    }

    /// Puts the files of `-o` and `--rejects` in place if the run has succeeded and come to its end.
    fn commit(&mut self, output: Option<OutputFile>, machine: &Machine) {
        let rejects = self.rejects.take();
        if self.status() != Status::Success {
            return;
        }
        let reason = if stop::is_requested() {
            "the run was interrupted"
        } else if self.is_closed() {
            "the output was closed early"
        } else {
            for (name, message) in commit(output, rejects, machine) {
                self.report_to_stderr(Some(&name), &message);
            }
            return;
        };
        let error = Diagnostic::error(Code::Io, format!("not written, as {reason}"));
        for file in output.iter().chain(&rejects).filter(|file| !file.is_direct()) {
            self.report_to_stderr(Some(&file.name()), &error);
        }
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(held) = &mut self.held {
            return held.push(bytes).map(|()| bytes.len());
        } else if !bytes.is_empty() {
            self.progress.make_way_for_output();
        }
        if !self.header.is_empty() && !bytes.is_empty() {
            let header = std::mem::take(&mut self.header);
            self.write_all(&header)?;
        }
        let mut write = |bytes: &[u8]| self.last_line_end.write(bytes, &mut self.out);
        match &mut self.final_layout {
            Some(final_layout) => final_layout.write(bytes, &mut write)?,
            None => write(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
