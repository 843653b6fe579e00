//! Runs the pipeline on bytes, read in any way.

use std::fmt::{Debug, Display};
use std::io::{self, Cursor, Read};
use std::num::NonZero;
use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use jsaw::commands::paths::job::PathTrie;
use jsaw::diagnostic::Diagnostic;
use jsaw::io::read::source::{ReadOptions, Source};
use jsaw::kernel::AnyKernel;
use jsaw::pipeline::{self, Collector, Setup, Threads};
use jsaw::record::summary::Summaries;
use jsaw::report::{Report, ReportRenderer};
use jsaw::sizes::{Sizes, VisibleSizes};
use jsaw::stages::conditions::{FilterNotes, TestNotes};

use crate::generate::pick;

/// How many seeds each property tries. `JSAW_SEEDS` multiplies it, for a longer search.
pub fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let factor = std::env::var("JSAW_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(Rng::with_seed)
}

/// A way of reading and scanning, none of which may change the result.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub kernel: AnyKernel,
    pub chunk: usize,
    /// The seed for all the other sizes, or nothing for the usual ones.
    pub shrinks: Option<u64>,
    pub threads: usize,
    /// The seed for the sizes of reads, or nothing to take the bytes as a mapped file.
    pub reads: Option<u64>,
    /// If not, the general walk takes every record of a query.
    pub has_bulk_loop: bool,
}

impl Way {
    /// The lexer, on the whole input at once.
    pub const REFERENCE: Self = Self {
        kernel: AnyKernel::SWAR,
        chunk: 1 << 20,
        shrinks: None,
        threads: 1,
        reads: None,
        has_bulk_loop: true,
    };

    pub fn any(random: &mut Rng) -> Self {
        let kernel = pick(random, &Vec::from_iter(AnyKernel::available()));
        Self::random(random, kernel)
    }

    pub fn random(random: &mut Rng, kernel: AnyKernel) -> Self {
        let longest = pick(random, &[9, 100, 300, 300, 1500, 1500, 1 << 16]);
        Self {
            kernel,
            chunk: random.usize(1..longest),
            threads: pick(random, crate::THREAD_COUNTS),
            reads: random.bool().then(|| random.u64(..)),
            shrinks: Some(random.u64(..)),
            has_bulk_loop: true,
        }
    }

    /// Each size is a few bytes, a few hundred, or as usual.
    pub fn sizes(self, visible: VisibleSizes) -> Sizes {
        let offset_cells = if self.has_bulk_loop { Sizes::USUAL.offset_cells } else { 0 };
        let usual = Sizes { chunk: self.chunk, offset_cells, visible, ..Sizes::USUAL };
        let Some(mut random) = self.shrinks.map(Rng::with_seed) else { return usual };
        let mut shrunk = |usual: usize| match random.u8(..5) {
            0 | 1 => random.usize(1..10),
            2 | 3 => random.usize(1..300),
            _ => usual,
        };
        Sizes {
            chunk: self.chunk,
            min_parallel_chunks: shrunk(usual.min_parallel_chunks as usize).min(6) as u64,
            small_file: shrunk(usual.small_file as usize) as u64,
            map_window: shrunk(usual.map_window as usize) as u64,
            map_segment: shrunk(usual.map_segment as usize) as u64,
            near_fault: shrunk(usual.near_fault),
            dirty_piece: shrunk(usual.dirty_piece),
            near_line: shrunk(usual.near_line),
            batch: shrunk(usual.batch),
            held_record: shrunk(usual.held_record),
            styled_ahead: shrunk(usual.styled_ahead),
            style_piece: shrunk(usual.style_piece),
            smallest_island: shrunk(usual.smallest_island),
            replay_batch: shrunk(usual.replay_batch),
            window: shrunk(usual.window),
            offset_cells: shrunk(usual.offset_cells),
            edit_piece: shrunk(usual.edit_piece),
            unsorted_numbers: shrunk(usual.unsorted_numbers),
            large_file: shrunk(usual.large_file as usize) as u64,
            min_parallel_files: shrunk(usual.min_parallel_files).min(4),
            wave_files: shrunk(usual.wave_files),
            wave_bytes: shrunk(usual.wave_bytes),
            visible,
        }
    }
}

/// Sizes that change a result, and so must be the same in all the runs that are compared.
pub fn shrunk_visible_sizes(random: &mut Rng) -> VisibleSizes {
    let edit_reach = random.usize(4..200);
    VisibleSizes {
        edit_reach,
        jsonc_gap: random.usize(edit_reach..400),
        evidence: random.usize(1..300),
        table_rows: random.usize(1..6),
        table_bytes: random.usize(1..300),
        max_paths: random.usize(1..60),
    }
}

struct Trickle(Cursor<Vec<u8>>, Rng);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.1.usize(1..=buffer.len());
        self.0.read(&mut buffer[..length])
    }
}

#[derive(Debug, PartialEq)]
pub struct Printed {
    pub output: String,
    /// As the user sees them, excerpts and offsets included.
    pub messages: Vec<String>,
    pub any_good_line: bool,
    pub bad_lines: u64,
    /// These two are 0 where an early end leaves them of no use.
    pub records_read: u64,
    pub records_produced: u64,
    pub seen: FilterNotes,
    /// The rows of `paths`, if the run was clean.
    pub paths: Option<Vec<Vec<Option<Vec<u8>>>>>,
}

pub fn run(setup: &Setup, way: Way, input: &[u8]) -> (Printed, Vec<Diagnostic>) {
    run_reading(setup, setup.reading(), way, input)
}

pub fn run_reading(
    setup: &Setup,
    reading: ReadOptions,
    way: Way,
    input: &[u8],
) -> (Printed, Vec<Diagnostic>) {
    let (printed, diagnostics, _) = summarise(setup, reading, way, input);
    (printed, diagnostics)
}

pub fn summarise(
    setup: &Setup,
    reading: ReadOptions,
    way: Way,
    input: &[u8],
) -> (Printed, Vec<Diagnostic>, Summaries) {
    let sizes = way.sizes(setup.sizes.visible);
    let first = run_with(setup, reading, way, sizes, input);
    let held_record = Sizes::USUAL.held_record;
    if first.0.messages.is_empty() || sizes.held_record == held_record {
        return first;
    }
    // Of a record that proves bad and is too long to hold back, any start may have been printed.
    let held = run_with(setup, reading, way, Sizes { held_record, ..sizes }, input);
    assert!(first.0.output.starts_with(&held.0.output), "{way:?}\ninput {}", input.escape_ascii());
    assert_eq!(first.0.messages, held.0.messages);
    held
}

fn run_with(
    setup: &Setup,
    reading: ReadOptions,
    way: Way,
    sizes: Sizes,
    input: &[u8],
) -> (Printed, Vec<Diagnostic>, Summaries) {
    thread_local! {
        static POOLS: LazyLock<Vec<Threads>> = LazyLock::new(|| (0..6).map(|count| Threads::new(NonZero::new(count))).collect());
    }
    let reading = ReadOptions { sizes, ..reading };
    let mut source = match way.reads {
        None => Source::of_memory(Arc::new(input.to_vec()), reading),
        Some(seed) => Source::of_stream(
            Box::new(Trickle(Cursor::new(input.to_vec()), Rng::with_seed(seed))),
            reading,
        )
        .unwrap(),
    };
    let (setup, mut sink) =
        (Setup { kernel: way.kernel, sizes, ..setup.clone() }, Collector::default());
    let mut outcome =
        POOLS.with(|pools| pipeline::run(&setup, &mut source, &pools[way.threads], &mut sink));
    let show = |diagnostic| {
        [Report::Human, Report::Json]
            .map(|format| ReportRenderer::default().render(format, false, Some("-"), diagnostic))
            .concat()
    };
    let printed = Printed {
        output: String::from_utf8_lossy(&sink.output).into_owned(),
        messages: sink.diagnostics.iter().map(show).collect(),
        any_good_line: outcome.any_good_line && !outcome.failed,
        bad_lines: outcome.bad_lines,
        records_read: if outcome.failed || outcome.satisfied { 0 } else { outcome.records_read },
        records_produced: if outcome.failed { 0 } else { outcome.records_produced },
        seen: as_concluded(std::mem::take(outcome.summaries.get())),
        paths: outcome
            .summaries
            .get::<PathTrie>()
            .rows()
            .ok()
            .filter(|_| !outcome.failed)
            .map(Vec::from_iter),
    };
    (printed, sink.diagnostics, outcome.summaries)
}

/// Leaves out what no finding depends on: whether a record lacked a field, if every field was found,
/// and whether a test that has met nothing has blank notes or none.
fn as_concluded(mut notes: FilterNotes) -> FilterNotes {
    if !notes.matched.contains(&false) {
        for test in &mut notes.conditions.tests {
            test.has_lacked_value = false;
        }
    }
    while notes.conditions.tests.last() == Some(&TestNotes::default()) {
        notes.conditions.tests.pop();
    }
    notes
}

/// Checks that a random way on each kernel, or on some if there are too many, gives the reference's result, and returns that.
#[track_caller]
pub fn agreed(setup: &Setup, input: &[u8], random: &mut Rng) -> (Printed, Vec<Diagnostic>) {
    let reference = run(setup, Way::REFERENCE, input);
    let mut kernels = Vec::from_iter(AnyKernel::available());
    for _ in 0..kernels.len().saturating_sub(crate::MOST_WAYS) {
        kernels.swap_remove(random.usize(..kernels.len()));
    }
    for kernel in kernels {
        let way = Way::random(random, kernel);
        let (printed, _) = run(setup, way, input);
        assert!(
            printed == reference.0,
            "{way:?}\ninput {}\ngot {printed:#?}\nwanted {:#?}",
            input.escape_ascii(),
            reference.0
        );
    }
    reference
}

/// Runs a property that says whether its input was good, and checks that it saw both kinds.
pub fn assert_mixed(count: u64, property: impl Fn(&mut Rng) -> bool) {
    let verdicts: Vec<_> = seeds(count).map(|mut random| property(&mut random)).collect();
    let (good, all) = (verdicts.iter().filter(|&&good| good).count(), verdicts.len());
    assert!(good.min(all - good) > all / 10, "{good} of {all} inputs were good");
}

/// Asserts that two results are equal. They can be long, so only the place where they part is shown.
#[track_caller]
pub fn assert_same(found: &impl Debug, wanted: &impl Debug, label: impl Display) {
    let [found, wanted] = [format!("{found:?}"), format!("{wanted:?}")];
    let same = found.chars().zip(wanted.chars()).take_while(|(a, b)| a == b).count();
    let near =
        |text: &str| String::from_iter(text.chars().skip(same.saturating_sub(150)).take(500));
    assert!(found == wanted, "\n found: {}\nwanted: {}\n{label}", near(&found), near(&wanted));
}
