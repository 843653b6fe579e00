//! Maps a file a segment at a time. A segment is unmapped once its last chunk is done, which
//! keeps both resident memory and address space flat.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use memmap2::{Mmap, MmapOptions};

use super::sigbus::Guard;

const SEGMENT: u64 = 8 << 20;
/// Segments start at multiples of this, so that the system can map huge pages whole.
const ALIGNMENT: u64 = 2 << 20;

/// Bytes that several threads hold parts of.
pub trait Shared: Send + Sync {
    fn bytes(&self) -> &[u8];

    /// Whether the bytes up to `end` are still those of the input.
    fn is_intact(&self, _end: usize) -> bool {
        true
    }
}

impl Shared for Vec<u8> {
    fn bytes(&self) -> &[u8] {
        self
    }
}

struct Segment {
    // Dropped first: the addresses may be reused as soon as they are unmapped.
    guard: Guard,
    map: Mmap,
    file: Arc<File>,
    offset: u64,
}

impl Shared for Segment {
    fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// A cut within a page raises no signal: it shows only as zeros, and in the size.
    fn is_intact(&self, end: usize) -> bool {
        let is_short = |metadata: std::fs::Metadata| metadata.len() < self.offset + end as u64;
        !self.guard.was_hit() && !self.file.metadata().is_ok_and(is_short)
    }
}

/// A cursor over an input of known size that is in memory, or can be mapped there.
pub struct Mapping {
    file: Option<Arc<File>>,
    segment: Arc<dyn Shared>,
    /// The part of the input that `segment` holds.
    held: Range<u64>,
    pub position: u64,
    pub size: u64,
}

impl Mapping {
    pub fn of_memory(bytes: Arc<Vec<u8>>, position: u64) -> Self {
        let size = bytes.len() as u64;
        Self { file: None, segment: bytes, held: 0..size, position, size }
    }

    pub fn of_file(file: Arc<File>, position: u64, size: u64) -> io::Result<Self> {
        let mut mapping =
            Self { file: Some(file), segment: Arc::new(Vec::new()), held: 0..0, position, size };
        mapping.ahead(1)?;
        Ok(mapping)
    }

    /// The next `length` bytes, or all that are left.
    pub fn ahead(&mut self, length: usize) -> io::Result<(&Arc<dyn Shared>, Range<usize>)> {
        let end = self.size.min(self.position + length as u64);
        if let Some(file) = self.file.as_ref().filter(|_| end > self.held.end) {
            let offset = self.position / ALIGNMENT * ALIGNMENT;
            self.held = offset..self.size.min(end.max(offset + SEGMENT));
            self.segment = Arc::new(map(file, self.held.clone())?);
        }
        let start = self.held.start;
        Ok((&self.segment, (self.position - start) as usize..(end - start) as usize))
    }
}

fn map(file: &Arc<File>, range: Range<u64>) -> io::Result<Segment> {
    let length = usize::try_from(range.end - range.start).map_err(io::Error::other)?;
    // SAFETY: another process may change the file under us. No unsafe code relies on the input's
    // bytes, only on marks and copies made from them, and `Guard` deals with a file that shrinks.
    let map = unsafe { MmapOptions::new().offset(range.start).len(length).map(&**file)? };
    let start = map.as_ptr().addr();
    let guard =
        Guard::new(start..start + length).ok_or_else(|| io::Error::other("too many mappings"))?;
    Ok(Segment { guard, map, file: Arc::clone(file), offset: range.start })
}
