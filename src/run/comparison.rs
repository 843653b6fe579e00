//! Compares a file's new text with what is stored, and finds out how that is stored.

use std::io::{self, BufRead, BufReader, Write};

use crate::diagnostic::Diagnostic;
use crate::io::find::names::Compression;
use crate::io::read::decode::Stream;
use crate::io::read::decompress::decompress;
use crate::io::read::slot::ChunkSlot;
use crate::io::read::source::{OpenedFile, ReadOptions, ReadStatus, Source};
use crate::sizes::Sizes;

/// What a file keeps when it is formatted in place, apart from its content.
#[derive(Clone, Copy)]
pub struct StoredForm {
    pub compression: Compression,
    /// Whether the first line ends in CRLF.
    pub crlf: bool,
}

impl StoredForm {
    pub fn of(file: OpenedFile, sizes: &Sizes) -> Result<Self, Diagnostic> {
        let sizes = Sizes { chunk: sizes.chunk.min(4096), ..*sizes };
        let source =
            Source::open(file, ReadOptions { map: false, sizes, ..ReadOptions::default() })?;
        Ok(Self { compression: source.compression, crlf: ends_lines_in_crlf(source) })
    }
}

/// Returns whether the first line of `source` ends in CRLF.
fn ends_lines_in_crlf(mut source: Source) -> bool {
    let (mut slot, mut last) = (ChunkSlot::default(), 0);
    loop {
        slot.release();
        let status = source.next(&mut slot);
        let bytes = slot.written();
        let line_end = memchr::memchr(b'\n', bytes);
        last = bytes[..line_end.unwrap_or(bytes.len())].last().copied().unwrap_or(last);
        if line_end.is_some() || !matches!(status, ReadStatus::More) {
            return line_end.is_some() && last == b'\r';
        }
    }
}

/// Compares what is written to it with the stored text of a file.
pub struct ComparingWriter {
    /// The text that is still to be compared, or `None` once a difference has been found.
    stored: Option<BufReader<Stream>>,
}

impl ComparingWriter {
    pub fn new(file: OpenedFile, compression: Compression) -> Self {
        Self { stored: Some(BufReader::new(decompress(compression, Box::new(file.file)))) }
    }

    /// Returns whether everything written so far is equal to all of the stored text.
    pub fn is_equal(&mut self) -> bool {
        self.stored.as_mut().is_some_and(|stored| stored.fill_buf().is_ok_and(<[u8]>::is_empty))
    }
}

impl Write for ComparingWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(stored) = &mut self.stored else { return Ok(bytes.len()) };
        let next = stored.fill_buf().unwrap_or_default();
        let length = next.len().min(bytes.len());
        if next.is_empty() || next[..length] != bytes[..length] {
            self.stored = None;
            return Ok(bytes.len());
        }
        stored.consume(length);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
