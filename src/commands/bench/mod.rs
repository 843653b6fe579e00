//! `jsaw bench`.

pub mod flags;
pub mod options;
pub mod rivals;
pub mod samples;
mod subjects;
mod trial;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use self::flags::BenchArgs;
use self::options::BenchOptions;
use self::rivals::Rival;
use self::samples::{SAMPLES, generate};
use self::subjects::Engine;
use self::trial::{Timing, Trial};
use crate::diagnostic::{Code, Diagnostic};
use crate::io::find::names;
use crate::io::read::slot::ChunkSlot;
use crate::io::read::source::{OpenedFile, ReadOptions, ReadStatus, Source};
use crate::kernel::AnyKernel;
use crate::options::Machine;
use crate::pipeline::{self, Setup, Threads};
use crate::report::escape_controls;
use crate::run::console::Console;
use crate::syntax::fault::Framing;

/// The length of the longest bar in a table, in characters.
const BAR_WIDTH: f64 = 36.0;
const CAVEAT: &str = "\nIn memory; answers are checked first. sonic-rs and serde_json are portable builds, on one \
    thread:\nsonic-rs is faster when built for one CPU, and serde_json without its exact numbers.";

pub fn run(args: BenchArgs, machine: &Machine, console: &mut Console) -> Result<(), Diagnostic> {
    let options = &BenchOptions::new(args, machine)?;
    for path in &options.files {
        let name = path.display().to_string();
        match load(path, machine.kernel) {
            Ok((text, framing)) => bench(options, &name, &text, framing, console),
            Err(problem) => console.report_to_stderr(Some(&name), &problem),
        }
    }
    if options.files.is_empty() {
        for (name, size, element) in SAMPLES {
            bench(options, name, &Arc::new(generate(size, element)), Framing::Document, console);
        }
    }
    if !options.json {
        console.print(|out| writeln!(out, "{CAVEAT}"));
    }
    Ok(())
}

/// Reads a file into memory, and checks it.
fn load(path: &Path, kernel: AnyKernel) -> Result<(Arc<Vec<u8>>, Framing), Diagnostic> {
    let mut source =
        Source::open(OpenedFile::new(std::fs::File::open(path))?, ReadOptions::default())?;
    let (mut text, mut slot) = (Vec::new(), ChunkSlot::default());
    loop {
        slot.release();
        let status = source.next(&mut slot);
        text.extend_from_slice(slot.written());
        match status {
            ReadStatus::More => {}
            ReadStatus::Failure(failure) => return Err(failure),
            _ => break,
        }
    }
    let text = Arc::new(text);
    let framing = if names::is_json_lines(path) { Framing::Lines } else { Framing::Document };
    let source = Source::of_memory(Arc::clone(&text), ReadOptions::default());
    pipeline::collect(&Setup::new(kernel, framing), source).map(|_| (text, framing))
}

/// Times each job on each engine for one input, and prints a table for each job.
fn bench(
    options: &BenchOptions,
    file: &str,
    text: &Arc<Vec<u8>>,
    framing: Framing,
    console: &mut Console,
) {
    let threads = Threads::new(Some(options.threads));
    for (job, name) in &options.jobs {
        if console.is_closed() {
            return;
        }
        let trial = Trial::new(*job, text, framing);
        let job = name.clone();
        let mut results = Vec::new();
        for &engine in &options.engines {
            // A wrong answer is an error in jsaw, but only a warning in another library.
            let (name, thread_count, make_diagnostic): (_, _, fn(_, String) -> _) = match engine {
                Engine::Jsaw(kernel) => (kernel.name(), options.threads.get(), Diagnostic::error),
                Engine::Sonic => (Rival::Sonic.name(), 1, Diagnostic::warning),
                Engine::Serde => (Rival::Serde.name(), 1, Diagnostic::warning),
            };
            match trial.measure(engine, &threads) {
                Some(timing) => {
                    results.push(EngineResult { engine: name, threads: thread_count, timing })
                }
                None => {
                    let message = format!("{name} is not timed on {job}: its answer differs");
                    console.report_to_stderr(Some(file), &make_diagnostic(Code::Usage, message));
                }
            }
        }
        let table = Table { file, job, bytes: text.len(), results };
        console.print(|out| if options.json { table.print_json(out) } else { table.print(out) });
        console.print(Write::flush);
    }
}

/// The timings of one job on one input.
struct Table<'a> {
    file: &'a str,
    job: String,
    bytes: usize,
    results: Vec<EngineResult>,
}

struct EngineResult {
    engine: &'static str,
    threads: usize,
    timing: Timing,
}

impl Table<'_> {
    fn print_json(&self, out: &mut Console) -> io::Result<()> {
        let Self { job, bytes, .. } = self;
        let file = serde_json::Value::from(self.file);
        self.results.iter().try_for_each(|EngineResult { engine, threads, timing }| {
            let (best, median) = (timing.best.as_secs_f64(), timing.median.as_secs_f64());
            writeln!(
                out,
                "{{\"file\":{file},\"job\":\"{job}\",\"engine\":\"{engine}\",\"threads\":{threads},\
                 \"bytes\":{bytes},\"best_seconds\":{best},\"median_seconds\":{median}}}"
            )
        })
    }

    fn print(&self, out: &mut Console) -> io::Result<()> {
        let speed = |time: std::time::Duration| self.bytes as f64 / time.as_secs_f64() / 1e9;
        let top = self.results.iter().map(|result| speed(result.timing.best)).fold(0.0, f64::max);
        writeln!(
            out,
            "{} {}, {} bytes: best and median GB/s",
            self.job,
            escape_controls(self.file),
            self.bytes
        )?;
        self.results.iter().try_for_each(|EngineResult { engine, timing, .. }| {
            let (best, median) = (speed(timing.best), speed(timing.median));
            let bar = "█".repeat((best / top * BAR_WIDTH).ceil() as usize);
            writeln!(out, "  {engine:10} {best:6.2} {median:6.2}  {bar}")
        })
    }
}
