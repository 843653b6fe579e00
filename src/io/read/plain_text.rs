//! Tells a log of plain text from one of JSON.

use std::fs::File;
use std::path::Path;

use super::decode::Encoding;
use super::slot::ChunkSlot;
use super::source::{OpenedFile, ReadOptions, ReadStatus, Source};
use crate::sizes::Sizes;

/// How much of a log's text is searched for a record.
pub const SEARCHED_LENGTH: usize = 64 << 10;

/// Whether `text` has `{"`, or `{ "` as json-c writes it.
fn has_start_of_object(text: &[u8]) -> bool {
    memchr::memchr_iter(b'{', text)
        .any(|at| matches!(text[at + 1..], [b'"', ..] | [b' ', b'"', ..]))
}

/// Whether the file has text, but no object near its start. NULs before the text do not count: they are
/// what a writer leaves whose file was truncated. A file that cannot be read is not plain text, so
/// that the run meets the failure and reports it.
pub fn is_plain_text(path: &Path) -> bool {
    // Most logs start with a record, so little is read at a time.
    let sizes = Sizes { chunk: 8 << 10, ..Sizes::USUAL };
    let reading = ReadOptions { map: false, sizes, ..ReadOptions::default() };
    let source = OpenedFile::new(File::open(path)).and_then(|file| Source::open(file, reading));
    let Ok(mut source) = source else { return false };
    if matches!(source.encoding, Encoding::Utf32 { .. }) {
        return false;
    }
    let (mut slot, mut text, mut is_empty) = (ChunkSlot::default(), Vec::new(), true);
    loop {
        slot.release();
        let status = source.next(&mut slot);
        let chunk = slot.written();
        is_empty &= chunk.is_empty();
        let nuls =
            if text.is_empty() { chunk.iter().take_while(|&&it| it == 0).count() } else { 0 };
        text.extend_from_slice(&chunk[nuls..]);
        text.truncate(SEARCHED_LENGTH);
        match status {
            _ if has_start_of_object(&text) => return false,
            _ if text.len() == SEARCHED_LENGTH => return true,
            ReadStatus::More => {}
            ReadStatus::End => return !is_empty,
            _ => return false,
        }
    }
}
