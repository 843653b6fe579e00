//! The first half of the work on a chunk: scanning it, and joining the result to that of the
//! previous chunk.

use super::Setup;
use crate::io::read::slot::ChunkSlot;
use crate::io::read::source::ReadStatus;
use crate::record::ordered::OrderedMutex;
use crate::scan::locate::{Extent, Locator, Lookbehind, ScanCounts};
use crate::scan::{
    BoundaryState, InputEnding, InputSlice, ScanSettings, ScanState, Scanner, Unprefixed,
};

/// The scanning state that each chunk passes to the next.
pub struct ScanCarry {
    state: ScanState,
    lookbehind: Lookbehind,
    /// Whether a fault has ended the input. Later chunks serve only to complete its excerpt.
    broken: bool,
}

impl ScanCarry {
    pub fn new(start: u64) -> Self {
        Self { state: ScanState::default(), lookbehind: Lookbehind::new(start), broken: false }
    }
}

/// A chunk that has been read, but not yet scanned.
pub struct RawChunk<'a> {
    /// The chunk's number in the input, from 0.
    pub number: u64,
    pub offset: u64,
    pub slot: &'a ChunkSlot,
    /// Whether more input follows the chunk and, if not, why.
    pub status: &'a ReadStatus,
    /// The offset at which the input's text starts, after any byte order mark.
    pub input_start: u64,
    /// Whether chunks end only at the ends of lines.
    pub cuts_at_lines: bool,
}

/// How a scanned chunk fits into the input. The marks and faults stay in the [`Scanner`].
pub struct ChunkContext {
    /// The scanner's state at the start of the chunk.
    pub start: BoundaryState,
    /// The scanner's state at the end of the chunk.
    pub end: BoundaryState,
    /// What a [`Locator`] needs to know of the text before the chunk.
    pub lookbehind: Lookbehind,
    /// The chunk's size in bytes, lines and columns.
    pub extent: Extent,
    /// Whether a fault in an earlier chunk has ended the input.
    pub overtaken: bool,
    /// The index of the first line that is longer than `--max-value`. The scan stopped there.
    pub long_line: Option<usize>,
}

/// One thread's scanner, with its buffers.
pub struct ChunkScanner<'a> {
    setup: &'a Setup<'a>,
    pub scanner: Scanner,
    /// Under `--skip-prefix`, the chunk's text with the prefixes blanked.
    pub unprefixed: Unprefixed,
}

impl<'a> ChunkScanner<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        // A job and `--skip-prefix` need every fault, to tell where the good lines are.
        let only_counts = setup.plan.is_none() && !setup.skip_prefix;
        let most = if only_counts { setup.bad_lines.most_reported() } else { u64::MAX };
        let settings = ScanSettings {
            kernel: setup.kernel,
            rules: setup.rules,
            sizes: setup.sizes,
            recover: !setup.bad_lines.end_the_input() || setup.skip_prefix,
            max_faults: usize::try_from(most).unwrap_or(usize::MAX),
            mark: setup.plan.is_some(),
        };
        Self { setup, scanner: Scanner::new(settings), unprefixed: Unprefixed::default() }
    }

    /// Returns the text that the scanner's marks and faults refer to.
    pub fn text<'b>(&'b self, slot: &'b ChunkSlot) -> &'b [u8] {
        if self.setup.skip_prefix { &self.unprefixed.text } else { slot.json() }
    }

    /// Scans a chunk. It does as much as it can at once, and then waits for `carry` from the
    /// previous chunk.
    pub fn scan(&mut self, raw: &RawChunk, carry: &OrderedMutex<ScanCarry>) -> ChunkContext {
        let RawChunk { offset, slot, .. } = *raw;
        let mut text = InputSlice { bytes: slot.json(), offset };
        let long_line =
            raw.cuts_at_lines.then(|| long_line(text.bytes, self.setup.max_value)).flatten();
        text.bytes = &text.bytes[..long_line.unwrap_or(text.bytes.len())];
        let mut ahead = None;
        match (raw.cuts_at_lines, self.setup.skip_prefix) {
            (true, true) => self.scanner.prefixed_lines(text, &mut self.unprefixed),
            (true, false) => self.scanner.whole_lines(text),
            (false, _) => ahead = Some(self.scanner.ahead(text, raw.number == 0)),
        }
        // The scanner's counts are of no use if a comment was blanked, as that can change the
        // number of characters.
        let is_as_written = std::ptr::eq(slot.json(), slot.written());
        let counts =
            if is_as_written { self.scanner.scan().counts } else { &ScanCounts::default() };
        let extent = Extent::with_counts(self.setup.kernel, slot.written(), counts);

        // The rest depends on the previous chunk, and so is done in input order.
        let mut carry = carry.take(raw.number);
        let (start, overtaken) = (carry.state.edge(), carry.broken);
        if let Some(ahead) = ahead
            && !overtaken
        {
            self.scanner.link(ahead, &mut carry.state, text);
            let ending = match raw.status {
                ReadStatus::End if slot.after_comment || self.setup.may_be_empty => {
                    Some(InputEnding::MayBeEmpty)
                }
                ReadStatus::End => Some(InputEnding::Plain),
                ReadStatus::OpenComment => Some(InputEnding::InComment),
                _ => None,
            };
            let input = raw.input_start..offset + text.bytes.len() as u64;
            if let Some(ending) = ending {
                self.scanner.finish(&carry.state, input, ending);
            }
        }
        carry.broken |=
            self.setup.bad_lines.end_the_input() && !self.scanner.scan().faults.is_empty();
        let content_end = if carry.broken { None } else { carry.state.content_end };
        let lookbehind = if matches!(raw.status, ReadStatus::More) {
            let locator =
                Locator::new(self.setup.kernel, &carry.lookbehind, slot.written(), Some(extent));
            let next = locator.next_lookbehind(content_end);
            std::mem::replace(&mut carry.lookbehind, next)
        } else {
            std::mem::take(&mut carry.lookbehind)
        };
        ChunkContext { start, end: carry.state.edge(), lookbehind, extent, overtaken, long_line }
    }
}

/// Returns the start of the first line that has more than `limit` bytes. The source itself refuses
/// only a line that outgrows its chunk.
fn long_line(bytes: &[u8], limit: u64) -> Option<usize> {
    if bytes.len() as u64 <= limit {
        return None;
    }
    let mut start = 0;
    let mut ends = memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]);
    ends.find_map(|end| {
        let start = std::mem::replace(&mut start, end + 1);
        ((end - start) as u64 > limit).then_some(start)
    })
}
