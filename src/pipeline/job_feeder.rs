//! The second half of the work on a chunk: splitting it into records, and running the job on them.
//!
//! A record that spans chunks goes to the shared job, which the threads use in input order. Other
//! records usually go to the thread's own job. The plan's [`StateScope`] can change both rules.

use super::bad_lines::line_of;
use super::{BadLines, Setup};
use crate::record::ordered::OrderedMutex;
use crate::record::split::{self, Scanned};
use crate::record::{
    Batch, Chunk, Coverage, Divider, Division, Fragment, Halt, Islands, Job, Output, Plan,
    StateScope,
};
use crate::syntax::fault::Fault;
use crate::syntax::string;

/// The job that all threads use in input order. It is `None` once it has halted.
pub type SharedJob<'a> = OrderedMutex<Option<Box<dyn Job + 'a>>>;

/// One thread's own job, with the buffers for splitting a chunk into records.
pub struct JobFeeder<'a> {
    setup: &'a Setup<'a>,
    scope: StateScope,
    covers_every_byte: bool,
    job: Box<dyn Job + 'a>,
    divider: Option<Divider<'a>>,
    fragments: Vec<Fragment>,
    islands: Islands,
    /// The shared job's output for the chunk's last fragment, which it is fed out of order.
    tail_batch: Batch,
    pub progress: JobProgress,
}

/// How far the job got with the latest chunk.
#[derive(Clone, Copy, Default)]
pub struct JobProgress {
    /// Whether the chunk has any part of a record.
    pub any_record: bool,
    /// How many of the input's own records ended in the chunk.
    pub records: u64,
    /// How many bad lines were dealt with.
    pub bad_lines: u64,
    /// Whether a bad line at the start of the input looked like that of an indented document.
    pub looks_indented: bool,
}

impl<'a> JobFeeder<'a> {
    pub fn new(setup: &'a Setup, plan: &'a dyn Plan, division: Option<&'a dyn Division>) -> Self {
        Self {
            setup,
            scope: plan.state_scope(),
            covers_every_byte: plan.needs().coverage == Coverage::EveryByte,
            job: plan.job(),
            divider: division.map(Division::divider),
            fragments: Vec::new(),
            islands: Islands::default(),
            tail_batch: Batch::default(),
            progress: JobProgress::default(),
        }
    }

    /// Splits chunk `number` into fragments, and feeds them to the shared job or to this thread's
    /// own.
    ///
    /// `scanned` is `None` if an earlier chunk has ended the input. There are then no fragments,
    /// but the ordered locks must still be taken, as later chunks wait for them.
    pub fn work(
        &mut self,
        shared_job: Option<&SharedJob>,
        number: u64,
        chunk: &Chunk,
        scanned: Option<&Scanned>,
        out: &mut Output,
    ) -> Result<(), Halt> {
        self.fragments.clear();
        let records = scanned.map_or(0, |it| split::split(chunk, it, &mut self.fragments));
        let any_record = !self.fragments.is_empty();
        self.progress = JobProgress { any_record, records, ..JobProgress::default() };
        if let Some(scanned) = scanned
            && self.covers_every_byte
        {
            split::widen(chunk, scanned, &mut self.fragments);
        }
        if let Some(divide) = &mut self.divider {
            divide(number, chunk, &mut self.fragments, &mut out.batch.summaries);
        }

        let [head, middle, tail] = split::by_span(&self.fragments);
        self.islands.clear();
        if shared_job.is_some() {
            for fragment in head.iter().chain(tail) {
                self.job.prepare(chunk, fragment, &mut self.islands);
            }
        }
        let chunk =
            &Chunk { islands: Some(&self.islands).filter(|it| !it.list.is_empty()), ..*chunk };

        let faults = scanned.filter(|it| it.recover).map_or(&[][..], |it| it.faults);
        let mut driver = JobDriver {
            bad_lines: self.setup.bad_lines,
            keeps_bad_lines: self.setup.bad_lines == BadLines::Skip
                && self.setup.batch_filter.is_some_and(|filter| filter.wants_rejects()),
            notes_record_starts: self.setup.batch_filter.is_some_and(|it| it.wants_record_starts()),
            covers_every_byte: self.covers_every_byte,
            chunk,
            faults,
            progress: &mut self.progress,
        };
        let Some(mutex) = shared_job else {
            return driver.feed(&mut *self.job, &self.fragments, out);
        };
        let mut guard = mutex.take(number);
        // The shared job is gone if it has halted. Other threads may have read on by then, and it
        // must not see their chunks.
        let mut shared_job = guard.take().ok_or(Halt::Overtaken)?;
        let spans_chunks = !(head.is_empty() && tail.is_empty());
        if self.scope == StateScope::Input
            || (spans_chunks && (middle.is_empty() || !faults.is_empty()))
        {
            driver.feed(&mut *shared_job, &self.fragments, out)?;
            *guard = Some(shared_job);
            return Ok(());
        }
        shared_job.feed(chunk, head, out)?;
        // The tail is done before the middle, so that the next chunk gets the shared job early. Its
        // output waits in `tail_batch`. If that fills up, the middle is done there and then, to
        // keep the output in order.
        let (mut middle, mut middle_halt) = (Some(middle), None);
        let mut catch_up = |tail_batch: &mut Batch, out: &mut Output| {
            if let Some(middle) = middle.take() {
                middle_halt = driver.feed(&mut *self.job, middle, out).err();
            }
            if middle_halt.is_some() {
                tail_batch.clear();
                return Err(Halt::Overtaken);
            }
            out.batch.append(tail_batch);
            Ok(())
        };
        self.tail_batch.clear();
        let mut drain =
            |tail_batch: &mut Batch| catch_up(tail_batch, out).and_then(|()| out.drain());
        let tail_out = &mut Output::new(&mut self.tail_batch, self.setup.sizes.batch, &mut drain);
        let result = shared_job.feed(chunk, tail, tail_out);
        *guard = result.is_ok().then_some(shared_job);
        drop(guard);
        _ = catch_up(&mut self.tail_batch, out);
        middle_halt.map_or(result, Err)
    }
}

/// Feeds a job, and deals with each bad line at its place among the fragments.
struct JobDriver<'a> {
    bad_lines: BadLines,
    /// Whether the bad lines go to `--rejects`.
    keeps_bad_lines: bool,
    /// Whether [`Batch::record_starts`] is filled in.
    notes_record_starts: bool,
    covers_every_byte: bool,
    chunk: &'a Chunk<'a>,
    faults: &'a [Fault],
    progress: &'a mut JobProgress,
}

impl JobDriver<'_> {
    fn feed(
        &mut self,
        job: &mut dyn Job,
        mut rest: &[Fragment],
        out: &mut Output,
    ) -> Result<(), Halt> {
        for fault in self.faults.iter().map(Some).chain([None]) {
            let at = fault.map_or(u64::MAX, |fault| fault.offset.saturating_sub(self.chunk.offset));
            let before = rest.partition_point(|fragment| fragment.start as u64 <= at);
            let before = rest.split_off(..before).unwrap_or_default();
            if let [earlier @ .., last] = before
                && self.notes_record_starts
            {
                job.feed(self.chunk, earlier, out)?;
                out.batch.record_starts.push(out.batch.buffer.len());
                job.feed(self.chunk, &[*last], out)?;
            } else if !before.is_empty() {
                job.feed(self.chunk, before, out)?;
            }
            if let Some(fault) = fault {
                self.progress.bad_lines += 1;
                self.progress.looks_indented |= opens_document(self.chunk, fault.offset);
                if self.keeps_bad_lines {
                    let line = &self.chunk.written[line_of(fault, self.chunk)];
                    out.batch.rejects.extend(line.strip_suffix(b"\n").unwrap_or(line));
                    out.batch.rejects.push(b'\n');
                }
                self.bad_lines.handle(fault, self.chunk, self.covers_every_byte, job, out)?;
            }
        }
        Ok(())
    }
}

/// Whether the fault at `offset` is on a first line that has nothing but opening brackets, or on a
/// second line that is an indented member.
fn opens_document(chunk: &Chunk, offset: u64) -> bool {
    const LONGEST_OPENING: usize = 16;
    // Finding a place takes time, which most bad lines are spared.
    const FURTHEST_FAULT: u64 = 4096;
    if offset >= FURTHEST_FAULT {
        return false;
    }
    let place = chunk.locator.place(offset);
    // Under `--skip-prefix`, the fault is at the start of the line.
    let line = [&place.before[..], &place.after].concat();
    let text = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
    match (place.position.line, &line[..], text) {
        (1, ..) => {
            (1..=LONGEST_OPENING).contains(&text.len()) && text.iter().all(|it| b"[{ ".contains(it))
        }
        (2, [b' ' | b'\t', ..], [b'"', ..]) => {
            text[string::end_of(text, 0)..].trim_ascii_start().starts_with(b":")
        }
        _ => false,
    }
}
