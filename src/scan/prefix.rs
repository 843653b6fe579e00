//! `--skip-prefix`: blanks what stands before each record of a line, so that offsets stay true and
//! the chunk can be scanned in bulk.

use std::ops::Range;

use super::{InputSlice, ScanState, Scanner, is_space};
use crate::syntax::fault::{Expect, Fault, FaultKind};
use crate::syntax::string;

/// A chunk of whole lines without their prefixes.
#[derive(Default)]
pub struct Unprefixed {
    /// The chunk, with spaces in place of the prefixes.
    pub text: Vec<u8>,
    /// The ranges of `text` that stand between two records of one line, in order.
    pub inner_prefixes: Vec<Range<usize>>,
}

impl Scanner {
    /// Like [`Scanner::whole_lines`], but checks only the records of each line.
    pub fn prefixed_lines(&mut self, lines: InputSlice, out: &mut Unprefixed) {
        let mut recordless = Vec::new();
        blank_prefixes(lines, &mut out.text, &mut recordless);
        self.whole_lines(InputSlice { bytes: &out.text, ..lines });
        out.inner_prefixes.clear();
        let mut faults = std::mem::take(&mut self.faults);
        faults.retain_mut(|fault| !self.finds_further_records(fault, out, lines.offset));
        faults.append(&mut recordless);
        faults.sort_by_key(|fault| fault.offset);
        self.faults = faults;
        // Blanking changes the count of characters.
        self.counts = Default::default();
    }

    /// If `fault` is text behind a whole record, checks the rest of its line for more records.
    /// Returns whether the line is good after all. If it is not, `fault` becomes that of the first
    /// bad record.
    ///
    /// Each byte is scanned at most once more.
    fn finds_further_records(
        &mut self,
        fault: &mut Fault,
        Unprefixed { text, inner_prefixes }: &mut Unprefixed,
        offset: u64,
    ) -> bool {
        let slice = InputSlice { bytes: text, offset };
        let line_end = slice.line_end(slice.index(fault.offset), text.len());
        let of_earlier_lines = inner_prefixes.len();
        while fault.kind == FaultKind::Unexpected(Expect::RecordEnd) {
            let start = (fault.offset - offset) as usize;
            let Ok(length) = prefix_length(&text[start..line_end]) else { break };
            text[start..start + length].fill(b' ');
            inner_prefixes.push(start..start + length);
            match self.check_alone(InputSlice { bytes: text, offset }, start..line_end) {
                Ok(()) => return true,
                Err(later) => *fault = later,
            }
        }
        inner_prefixes.truncate(of_earlier_lines);
        false
    }

    /// Checks the `rest` of a line as if it were a line of its own, with the lexer.
    fn check_alone(&mut self, text: InputSlice, rest: Range<usize>) -> Result<(), Fault> {
        let (mut state, end) = (ScanState::default(), text.offset + rest.end as u64);
        self.lex(&mut state, text, rest)?;
        super::lexer::finish(self.settings.rules, &state, text.offset, end)
    }
}

/// Copies `lines` to `out`, with the first prefix of each blanked. A line with no record is blanked
/// whole, and listed as a fault.
fn blank_prefixes(lines: InputSlice, out: &mut Vec<u8>, faults: &mut Vec<Fault>) {
    out.clear();
    out.extend_from_slice(lines.bytes);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', lines.bytes).chain([lines.bytes.len()]) {
        let line = &mut out[start..end];
        let length = prefix_length(line).unwrap_or_else(|kind| {
            if !line.iter().all(|&byte| is_space(byte) || byte == 0) {
                faults.push(ScanState::default().fault(kind, lines.offset + start as u64));
            }
            line.len()
        });
        line[..length].fill(b' ');
        start = end + 1;
    }
}

/// Returns the length of the text before the first record of `line`. That starts with the first `{`
/// that opens an object, or with a `[` just before it.
pub(super) fn prefix_length(line: &[u8]) -> Result<usize, FaultKind> {
    let (mut has_quote, mut has_key) = (false, false);
    for at in memchr::memchr2_iter(b'{', b'"', line) {
        let (before, after) = (&line[..at], line[at + 1..].trim_ascii_start());
        if line[at] == b'"' {
            // An escaped quote is within a string, and the others open one, as in `addr=":80"`.
            let may_close_key = has_quote && !matches!(before.last(), Some(b'\\' | b'=' | b' '));
            has_key |= may_close_key && after.starts_with(b":");
            has_quote = true;
        } else if continues_object(after) {
            if has_key {
                return Err(FaultKind::KeyInPrefix);
            }
            return Ok(before.trim_ascii_end().strip_suffix(b"[").map_or(at, <[u8]>::len));
        }
    }
    Err(FaultKind::NoRecord)
}

/// Returns whether `text`, which follows a `{`, starts with `}` or with a key and a colon. The next
/// candidate's own quote ends the search for a key's end, so a line takes linear time in all.
fn continues_object(text: &[u8]) -> bool {
    match text {
        [b'}', ..] => true,
        [b'"', ..] => text[string::end_of(text, 0)..].trim_ascii_start().starts_with(b":"),
        _ => false,
    }
}
