//! The place where a thread keeps the chunk that it works on.

use std::ops::Range;
use std::sync::Arc;

use super::shrinking::cut_short;
use crate::diagnostic::Diagnostic;
use crate::io::sys::mapping::Backing;
use crate::scan::jsonc::{BlankedAhead, JsoncBlanker};

/// Holds one thread's current chunk, either in shared memory or in a buffer of its own.
#[derive(Default)]
pub struct ChunkSlot {
    /// The chunk's place in a mapped or in-memory input. Its text is used only if `length` is 0.
    pub(super) shared: Option<(Arc<dyn Backing>, Range<usize>)>,
    /// The chunk, if it was read or copied. It stays initialised past `length`, so that it can be
    /// read into again.
    pub(super) buffer: Vec<u8>,
    /// How many bytes of `buffer` are the chunk.
    pub(super) length: usize,
    /// For JSONC, the chunk with comments and trailing commas blanked. Empty if nothing was
    /// blanked.
    blanked: Vec<u8>,
    /// Whether the input has had a comment by the end of this chunk.
    pub after_comment: bool,
}

impl ChunkSlot {
    /// Returns the chunk as it is in the input, with any comments.
    pub fn written(&self) -> &[u8] {
        match &self.shared {
            Some((shared, range)) if self.length == 0 => &shared.bytes()[range.clone()],
            _ => &self.buffer[..self.length],
        }
    }

    /// Returns the chunk with any comments and trailing commas blanked.
    pub fn json(&self) -> &[u8] {
        if self.blanked.is_empty() { self.written() } else { &self.blanked }
    }

    /// Does the part of JSONC blanking that needs no earlier chunk, and so can run on any thread.
    /// `fresh` is a blanker in its initial state, and `last` is true for the input's last chunk.
    pub fn blank_ahead(&mut self, fresh: JsoncBlanker, last: bool) -> Option<BlankedAhead> {
        let mut blanked = std::mem::take(&mut self.blanked);
        let ahead = fresh.ahead(self.written(), &mut blanked, last);
        self.blanked = blanked;
        ahead
    }

    /// Finishes the blanking, in input order. Text that the previous chunk left undecided is put in
    /// front of this chunk, and text that this one leaves undecided is cut off its end.
    pub fn blank(&mut self, jsonc: &mut JsoncBlanker, ahead: Option<BlankedAhead>, last: bool) {
        if !jsonc.held().is_empty() {
            self.buffer = [jsonc.held(), self.written()].concat();
            self.length = self.buffer.len();
        }
        let mut blanked = std::mem::take(&mut self.blanked);
        let decided = jsonc.link(ahead, self.written(), &mut blanked, last);
        self.blanked = blanked;
        self.after_comment = jsonc.saw_comment();
        self.length = self.length.min(decided);
        if self.length == 0
            && let Some((_, range)) = &mut self.shared
        {
            range.end = range.start + decided;
        }
    }

    /// Replaces the chunk, with and without its comments, by what `write` makes of it. `spare` is
    /// exchanged for the slot's own buffers.
    pub fn rewrite(&mut self, spare: &mut Vec<u8>, write: impl Fn(&[u8], &mut Vec<u8>)) {
        if !self.blanked.is_empty() {
            write(&self.blanked, spare);
            std::mem::swap(&mut self.blanked, spare);
        }
        write(self.written(), spare);
        std::mem::swap(&mut self.buffer, spare);
        self.length = self.buffer.len();
        if self.length == 0
            && let Some((_, range)) = &mut self.shared
        {
            range.start = range.end;
        }
    }

    /// Fails if the chunk is mapped, and its file was truncated to before the chunk's end.
    pub fn check_intact(&self) -> Result<(), Diagnostic> {
        match &self.shared {
            Some((shared, range)) if !shared.is_intact(range.end) => Err(cut_short()),
            _ => Ok(()),
        }
    }

    /// Empties the slot, and drops its share of a mapped segment. The buffer is kept for reuse.
    pub fn release(&mut self) {
        self.shared = None;
        self.length = 0;
    }
}
