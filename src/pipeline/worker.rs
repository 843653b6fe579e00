//! One thread's loop: a chunk at a time, from the source to the sink.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use super::chunk_scanner::{ChunkScanner, RawChunk, ScanCarry};
use super::delivery::Delivery;
use super::job_feeder::{JobFeeder, JobProgress, SharedJob};
use super::nan_replacing::{NanBuffers, NanReplacing};
use super::styling::StyledAhead;
use super::{Outcome, Setup, Sink};
use crate::diagnostic::{Diagnostic, Place};
use crate::io::read::slot::ChunkSlot;
use crate::io::read::source::{ReadStatus, ReaderState, Source};
use crate::record::ordered::{OrderedGuard, OrderedMutex, lock};
use crate::record::split::Scanned;
use crate::record::{
    Batch, Chunk, Coverage, Division, Halt, Notice, Origin, Output, PathLog, StateScope, Text,
    too_large,
};
use crate::scan::jsonc::JsoncBlanker;
use crate::scan::locate::Locator;
use crate::syntax::fault::{Fault, Framing};

/// The source, with the number and offset of its next chunk.
struct ChunkReader<'a> {
    source: &'a mut Source,
    number: u64,
    offset: u64,
    exhausted: bool,
}

/// The state for blanking the comments of JSONC.
struct Blanking {
    /// Whether each line stands alone.
    by_line: bool,
    carry: OrderedMutex<BlankingCarry>,
}

/// The blanking state that each chunk passes to the next.
struct BlankingCarry {
    /// The offset of the next chunk, which differs from the reader's if text was held back.
    next_offset: u64,
    blanker: JsoncBlanker,
}

/// The state that all the threads share while they run one input.
pub struct SharedState<'a> {
    setup: &'a Setup<'a>,
    /// The offset at which the input's text starts, after any byte order mark.
    start: u64,
    reader_state: Arc<ReaderState>,
    cuts_at_lines: bool,
    /// Whether the job gets the whole input as one record.
    as_one_record: bool,
    reader: Mutex<ChunkReader<'a>>,
    /// `None` unless the input is JSONC.
    blanking: Option<Blanking>,
    /// `None` without `--nan-as-null`.
    nan_replacing: Option<NanReplacing<'a>>,
    scan_carry: OrderedMutex<ScanCarry>,
    division: Option<Box<dyn Division + 'a>>,
    /// `None` if each thread's own job can take every fragment.
    shared_job: Option<SharedJob<'a>>,
    delivery: OrderedMutex<Delivery<'a>>,
}

impl<'a> SharedState<'a> {
    pub fn new(setup: &'a Setup, source: &'a mut Source, sink: &'a mut dyn Sink) -> Self {
        let start = source.encoding.mark_length() as u64;
        let needs_shared_job = |scope| {
            scope == StateScope::Input || (scope == StateScope::Record && !source.is_one_chunk())
        };
        let shared_job = setup.plan.filter(|plan| needs_shared_job(plan.state_scope()));
        Self {
            setup,
            start,
            reader_state: source.reader_state.clone(),
            as_one_record: (setup.rules.framing == Framing::Document || source.jsonc().is_some())
                && setup.bad_lines.end_the_input()
                && setup.plan.is_some_and(|plan| plan.needs().coverage == Coverage::WholeInput),
            cuts_at_lines: source.cuts_at_lines(),
            blanking: source.jsonc().map(|by_line| {
                let carry = BlankingCarry { next_offset: start, blanker: setup.jsonc(by_line) };
                Blanking { by_line, carry: OrderedMutex::new(carry) }
            }),
            nan_replacing: setup
                .nan_as_null
                .then(|| NanReplacing::new(setup, start, source.cuts_at_lines())),
            scan_carry: OrderedMutex::new(ScanCarry::new(start)),
            division: setup.plan.and_then(|plan| plan.division()),
            shared_job: shared_job.map(|plan| OrderedMutex::new(Some(plan.job()))),
            delivery: OrderedMutex::new(Delivery::new(setup, source, sink)),
            reader: Mutex::new(ChunkReader { source, number: 0, offset: start, exhausted: false }),
        }
    }

    /// Gives the rest of the decompression a thread of its own.
    pub fn decompress_ahead(&self) {
        lock(&self.reader).source.decompress_ahead();
    }

    /// Ends the run, and returns its outcome. `error`, if any, is what kept the run from starting.
    pub fn finish(self, error: Option<Diagnostic>) -> Outcome {
        let saw_comment =
            self.blanking.is_some_and(|blanking| blanking.carry.into_inner().blanker.saw_comment());
        let mut delivery = self.delivery.into_inner();
        if let Some(error) = error {
            delivery.refuse(error);
        }
        Outcome { saw_comment, ..delivery.finish() }
    }
}

/// One thread's stages and buffers, which it reuses for each chunk.
pub struct Worker<'a, 'b> {
    shared: &'b SharedState<'a>,
    slot: ChunkSlot,
    nan_buffers: NanBuffers,
    chunk_scanner: ChunkScanner<'a>,
    job_feeder: Option<JobFeeder<'b>>,
    batch: Batch,
    styled: StyledAhead,
}

impl<'a, 'b> Worker<'a, 'b> {
    pub fn new(shared: &'b SharedState<'a>) -> Self {
        let (setup, division) = (shared.setup, shared.division.as_deref());
        Self {
            shared,
            slot: ChunkSlot::default(),
            nan_buffers: NanBuffers::default(),
            chunk_scanner: ChunkScanner::new(setup),
            job_feeder: setup
                .plan
                .map(|plan| JobFeeder::new(setup, plan, division.map(|it| it as _))),
            batch: Batch::default(),
            styled: StyledAhead::new(setup),
        }
    }

    /// Processes chunks until the input has been read up to offset `limit`. Returns whether there
    /// is more to do.
    pub fn work_until(&mut self, limit: u64) -> bool {
        loop {
            let mut reader = lock(&self.shared.reader);
            let is_over = reader.exhausted || self.shared.reader_state.cancelled.load(Relaxed);
            if is_over || reader.offset >= limit {
                return !is_over;
            }
            let status = reader.source.next(&mut self.slot);
            let (number, offset) = (reader.number, reader.offset);
            reader.number += 1;
            reader.offset += self.slot.written().len() as u64;
            reader.exhausted = !matches!(status, ReadStatus::More);
            drop(reader);
            let (mut offset, status) = self.blank(number, offset, status);
            if let Some(replacing) = &self.shared.nan_replacing {
                let is_last = !matches!(status, ReadStatus::More);
                offset = replacing.replace(number, &mut self.slot, is_last, &mut self.nan_buffers);
            }
            self.process(number, offset, status);
            self.slot.release();
        }
    }

    /// Blanks the comments of JSONC. That can move the chunk's edges, so this returns its new
    /// offset and status.
    fn blank(&mut self, number: u64, offset: u64, status: ReadStatus) -> (u64, ReadStatus) {
        let Some(Blanking { by_line, carry }) = &self.shared.blanking else {
            return (offset, status);
        };
        let last = !matches!(status, ReadStatus::More);
        let ahead = self.slot.blank_ahead(self.shared.setup.jsonc(*by_line), last);
        let BlankingCarry { next_offset, blanker } = &mut *carry.take(number);
        self.slot.blank(blanker, ahead, last);
        let offset =
            std::mem::replace(next_offset, *next_offset + self.slot.written().len() as u64);
        match status {
            ReadStatus::End if blanker.in_block_comment() => (offset, ReadStatus::OpenComment),
            _ => (offset, status),
        }
    }

    /// Takes the chunk in `self.slot` through the rest of the pipeline: scans it, runs the job on
    /// it, delivers the output, and then reports whatever has ended the input.
    ///
    /// Even a chunk after the end of the input goes through every step, as later chunks wait for it
    /// at each [`OrderedMutex`].
    fn process(&mut self, number: u64, offset: u64, status: ReadStatus) {
        let Self { shared, slot, chunk_scanner, job_feeder, batch, styled, .. } = self;
        let SharedState { setup, start: input_start, cuts_at_lines, .. } = **shared;
        let raw = RawChunk { number, offset, slot, status: &status, input_start, cuts_at_lines };
        let context = chunk_scanner.scan(&raw, &shared.scan_carry);
        let locator =
            Locator::new(setup.kernel, &context.lookbehind, slot.written(), Some(context.extent));
        let mut sender = BatchSender {
            mutex: &shared.delivery,
            number,
            guard: None,
            slot,
            styled,
            locator: &locator,
        };
        let scan = chunk_scanner.scanner.scan();
        let faults = match scan.faults {
            _ if context.overtaken => &[],
            [first, ..] if setup.bad_lines.end_the_input() => std::slice::from_ref(first),
            all => all,
        };

        let mut halt = None;
        if let Some(job_feeder) = job_feeder {
            let bytes = chunk_scanner.text(slot);
            let bytes = &bytes
                [..if context.overtaken { 0 } else { context.long_line.unwrap_or(bytes.len()) }];
            let path_log = PathLog::default();
            let chunk = Chunk {
                kernel: setup.kernel,
                sizes: &setup.sizes,
                text: Text::new(bytes, scan.marks),
                written: slot.written(),
                offset,
                locator: &locator,
                start: context.start,
                end_depth: context.end.depth,
                partial_token_length: context.end.token.partial_length(),
                bad_token_offset: faults
                    .first()
                    .filter(|fault| fault.is_in_token() && fault.offset < offset)
                    .map(|fault| fault.offset),
                min_depth: if faults.is_empty() { scan.min_depth } else { 0 },
                record_depth: shared.division.as_ref().map_or(0, |division| division.depth()),
                origin: Origin {
                    file: setup.name,
                    is_jsonc: shared.blanking.is_some(),
                    path_log: Some(&path_log),
                    ..Origin::default()
                },
                islands: None,
            };
            let scanned = Scanned {
                framing: setup.rules.framing,
                faults,
                inner_prefixes: &chunk_scanner.unprefixed.inner_prefixes,
                // A bad line with a prefix may hold several records, none of which is to be used.
                keep_broken: !setup.bad_lines.are_dropped() && !setup.skip_prefix,
                recover: !setup.bad_lines.end_the_input(),
                last: matches!(status, ReadStatus::End),
                first: offset == input_start,
                as_one_record: shared.as_one_record,
            };
            let scanned = (!context.overtaken).then_some(&scanned);
            let drain = &mut |batch: &mut Batch| sender.deliver(batch);
            let mut out = Output::new(batch, setup.sizes.batch, drain);
            halt = job_feeder
                .work(shared.shared_job.as_ref(), number, &chunk, scanned, &mut out)
                .err();
            path_log.add_to(&mut batch.summaries);
        }
        // An error only says that the input has ended, which is checked below.
        let _ = sender.deliver(batch);
        let delivery = sender.delivery();
        if !delivery.has_ended() {
            let progress = job_feeder.as_ref().map(|job_feeder| job_feeder.progress);
            conclude_chunk(setup, delivery, halt, faults, progress, &locator);
            delivery.outcome.bad_lines += scan.unlisted;
            match (context.long_line, status) {
                (at @ Some(_), _) | (at, ReadStatus::LongLine) => {
                    let position = locator.position(offset + at.unwrap_or(0) as u64);
                    let what = "a line under --on-error or --skip-prefix";
                    // There is no excerpt, as the line may not have been read.
                    delivery.refuse(too_large(what, setup.max_value).at(Place::bare(position)));
                }
                (None, ReadStatus::Failure(failure)) => delivery.refuse(failure),
                _ => {}
            }
        }
        delivery.report_ready(&locator);
        delivery.end_chunk(shared.reader_state.consumed.load(Relaxed));
        if delivery.is_finished() {
            shared.reader_state.cancelled.store(true, Relaxed);
        }
    }
}

/// Sends one chunk's batches to the [`Delivery`]. It takes the lock for the first batch and keeps
/// it, so that no other chunk's output comes in between.
struct BatchSender<'a, 'b> {
    mutex: &'b OrderedMutex<Delivery<'a>>,
    number: u64,
    guard: Option<OrderedGuard<'b, Delivery<'a>>>,
    slot: &'b ChunkSlot,
    styled: &'b mut StyledAhead,
    locator: &'b Locator<'b>,
}

impl<'a> BatchSender<'a, '_> {
    /// Returns the delivery, after waiting for the earlier chunks if it is not locked yet.
    fn delivery(&mut self) -> &mut Delivery<'a> {
        self.guard.get_or_insert_with(|| self.mutex.take(self.number))
    }

    /// Delivers and empties `batch`. Fails with [`Halt::Overtaken`] if the input has ended.
    fn deliver(&mut self, batch: &mut Batch) -> Result<(), Halt> {
        self.styled.prepare(batch);
        let (intact, locator) = (self.slot.check_intact(), self.locator);
        let delivery = self.guard.get_or_insert_with(|| self.mutex.take(self.number));
        if let Err(loss) = intact {
            delivery.refuse(loss);
        }
        delivery.take(batch, self.styled, locator);
        if delivery.has_ended() { Err(Halt::Overtaken) } else { Ok(()) }
    }
}

/// Adds a chunk's counts to the outcome, and deals with the job's `halt` or else with the chunk's
/// faults. `progress` is `None` if there is no job.
fn conclude_chunk(
    setup: &Setup,
    delivery: &mut Delivery,
    halt: Option<Halt>,
    faults: &[Fault],
    progress: Option<JobProgress>,
    locator: &Locator,
) {
    delivery.outcome.records_read += progress.map_or(0, |progress| progress.records);
    if let Some(progress) = progress
        && setup.bad_lines.are_dropped()
    {
        delivery.outcome.looks_indented |= progress.looks_indented;
        delivery.outcome.any_good_line |= progress.any_record;
        delivery.outcome.bad_lines += progress.bad_lines;
    }
    match (halt, faults) {
        (Some(Halt::Refused(refusal)), _) => delivery.refuse(*refusal),
        // Neither should happen: the input has not ended, and `BatchFull` is only for `prepare`.
        (Some(Halt::Overtaken | Halt::BatchFull), _) => {
            delivery.refuse(Diagnostic::internal("the job stopped for no reason"));
        }
        (Some(Halt::Satisfied), _) => {
            delivery.outcome.satisfied = true;
            delivery.end(None);
        }
        (None, [fault]) if setup.bad_lines.end_the_input() => {
            delivery.end(Some(Notice::of(fault, locator)));
        }
        // The job stage has already dealt with the bad lines, in order with the job's output.
        (None, _) if progress.is_some() => {}
        (None, _) => {
            for fault in faults {
                delivery.bad_line(fault, locator);
            }
        }
    }
}
