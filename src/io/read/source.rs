//! An input as a run of chunks of UTF-8, however it is stored or arrives.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::ahead::ReadAhead;
use super::decode::{self, Encoding, Stream};
use super::decompress::decompress;
use super::shrinking::WatchedFile;
use super::slot::ChunkSlot;
use super::text_lines::TextLines;
use crate::diagnostic::{Diagnostic, Place};
use crate::io::failure;
use crate::io::find::names::Compression;
use crate::io::sys::mapping::Mapping;
pub use crate::io::sys::pipe::ReaderState;
use crate::io::sys::{pipe, stop};
use crate::scan::is_space;
use crate::sizes::Sizes;

const LONGEST_WAIT_FOR_HEAD: Duration = Duration::from_secs(2);

/// The options that say how a [`Source`] reads its input and cuts it into chunks.
#[derive(Clone, Copy)]
pub struct ReadOptions {
    pub sizes: Sizes,
    /// How many times larger the chunks of a large mapped file may be: a power of two.
    pub growth: usize,
    /// Whether a file may be memory-mapped.
    pub map: bool,
    /// If set, chunks end only at line ends, and a line longer than this is refused.
    pub whole_lines: Option<u64>,
    /// `Some` to blank comments and trailing commas: `Some(true)` if each line stands alone, and
    /// `Some(false)` if not. `None` for plain JSON.
    pub jsonc: Option<bool>,
    /// Whether the input is plain text, each line of which is to become a JSON string.
    pub is_text: bool,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            sizes: Sizes::USUAL,
            growth: 1,
            map: true,
            whole_lines: None,
            jsonc: None,
            is_text: false,
        }
    }
}

/// An open input file, with its metadata.
pub struct OpenedFile {
    pub file: File,
    /// May be `None` on Windows, for a pipe or a console.
    pub metadata: Option<Metadata>,
}

impl OpenedFile {
    pub fn new(file: io::Result<File>) -> Result<Self, Diagnostic> {
        let file = file.map_err(|error| failure("open", &error))?;
        Ok(Self { metadata: file.metadata().ok(), file })
    }
}

/// What follows a chunk: more input, the end, or a reason to stop reading.
pub enum ReadStatus {
    More,
    End,
    /// The input ends within a `/*` comment.
    OpenComment,
    /// The next line is too long to hold whole.
    LongLine,
    Failure(Diagnostic),
    /// Ctrl-C was pressed, which may have cut a record short.
    Interrupted,
}

/// Where a source gets its bytes.
enum ByteSource {
    Mapped(Mapping),
    Read {
        stream: Stream,
        /// The start of a line, left over from the last chunk.
        rest: Vec<u8>,
    },
}

/// One input, which hands out its text as chunks of UTF-8, decompressed and decoded as needed.
pub struct Source {
    bytes: ByteSource,
    reading: ReadOptions,
    pub reader_state: Arc<ReaderState>,
    pub compression: Compression,
    pub encoding: Encoding,
    /// The input's size as stored, before any decompression or decoding, or `None` if it is
    /// unknown.
    pub size: Option<u64>,
    /// Whether a read can wait indefinitely.
    pub may_block: bool,
    /// A copy of the text that has been handed out, up to `head_limit` bytes of it.
    head: Vec<u8>,
    head_limit: usize,
}

impl Source {
    /// Starts to read `file` from its current offset. A small plain file is read whole, a larger
    /// one is mapped if possible, and anything else is streamed.
    pub fn open(
        OpenedFile { file, metadata }: OpenedFile,
        reading: ReadOptions,
    ) -> Result<Self, Diagnostic> {
        let file = Arc::new(file);
        let reader_state = Arc::<ReaderState>::default();
        let length = metadata.filter(Metadata::is_file).map(|metadata| metadata.len());
        let may_block = length.is_none();
        if may_block {
            pipe::enlarge_buffer(&file);
        }
        // Files in /proc say that they are empty.
        let size = length.filter(|&size| size > 0);
        let small_size =
            size.filter(|&size| size <= reading.sizes.small_file).map(|size| size as usize);
        let reader = pipe::CancellableReader {
            file: Arc::clone(&file),
            may_block,
            reader_state: Arc::clone(&reader_state),
        };
        let mut reader: Stream = match size {
            Some(size) => Box::new(WatchedFile::new(reader, size)),
            None => Box::new(reader),
        };
        let head = match decode::read_head(&mut reader, small_size.map_or(0, |size| size + 1)) {
            Err(_) if stop::is_requested() => Vec::new(),
            head => head.map_err(|error| failure("read", &error))?,
        };

        let encoding = Encoding::of(&head);
        let is_plain = !reading.is_text
            && decode::compression_of(&head) == Compression::None
            && matches!(encoding, Encoding::Utf8 { .. })
            && decode::foreign_format(&head, Compression::None).is_none();
        // The read had room for one byte more than the file's size, so it got the whole file.
        if is_plain && small_size == Some(head.len()) {
            return Ok(Self::of_memory(Arc::new(head), reading));
        }
        let unread = (head.len() - encoding.mark_length()) as u64;
        let mapping = if reading.map && is_plain && small_size.is_none() {
            size.and_then(|size| map_rest(&file, unread, size, &reading.sizes))
        } else {
            None
        };
        let mut source = match mapping {
            Some(mapping) => Self::of_mapping(mapping, reading, encoding),
            None => {
                // A small file gets a buffer no larger than it needs.
                let chunk = match small_size {
                    Some(size) if is_plain => reading.sizes.chunk.min(size.max(512)),
                    _ => reading.sizes.chunk,
                };
                Self::of_head_and_stream(
                    head,
                    reader,
                    ReadOptions { sizes: Sizes { chunk, ..reading.sizes }, ..reading },
                )?
            }
        };
        source.reader_state = reader_state;
        source.size = size;
        source.may_block = may_block;
        Ok(source)
    }

    pub fn of_stream(mut stream: Stream, reading: ReadOptions) -> Result<Self, Diagnostic> {
        let head = decode::read_head(&mut stream, 0).map_err(|error| failure("read", &error))?;
        Self::of_head_and_stream(head, stream, reading)
    }

    /// Reads UTF-8 that is already in memory, as if it were a mapped file.
    pub fn of_memory(bytes: Arc<Vec<u8>>, reading: ReadOptions) -> Self {
        let encoding = Encoding::of(&bytes);
        let mapping = Mapping::of_memory(bytes, encoding.mark_length() as u64);
        Self::of_mapping(mapping, reading, encoding)
    }

    fn of_mapping(mapping: Mapping, mut reading: ReadOptions, encoding: Encoding) -> Self {
        let size = mapping.size;
        // Make chunks as large as allowed, while leaving enough of them to share out evenly.
        let growth = (size / reading.sizes.chunk as u64 / 32).next_power_of_two();
        reading.sizes.chunk *= growth.min(reading.growth as u64) as usize;
        Self {
            size: Some(size),
            ..Self::new(ByteSource::Mapped(mapping), reading, Compression::None, encoding)
        }
    }

    /// Makes a source of `stream`, whose first bytes have already been read into `head`.
    fn of_head_and_stream(
        mut head: Vec<u8>,
        mut stream: Stream,
        reading: ReadOptions,
    ) -> Result<Self, Diagnostic> {
        let compression = decode::compression_of(&head);
        if compression != Compression::None {
            stream = decompress(compression, decode::prepend_head(head, 0, stream));
            head = decode::read_head(&mut stream, 0).map_err(|error| failure("read", &error))?;
        }
        if let Some(refusal) = decode::foreign_format(&head, compression) {
            return Err(refusal.at(Place::START));
        }
        let encoding = Encoding::of(&head);
        let stream =
            decode::decode(encoding, decode::prepend_head(head, encoding.mark_length(), stream));
        let stream = if reading.is_text { Box::new(TextLines::new(stream)) } else { stream };
        Ok(Self::new(ByteSource::Read { stream, rest: Vec::new() }, reading, compression, encoding))
    }

    fn new(
        bytes: ByteSource,
        reading: ReadOptions,
        compression: Compression,
        encoding: Encoding,
    ) -> Self {
        Self {
            bytes,
            reading,
            reader_state: Arc::default(),
            compression,
            encoding,
            size: None,
            may_block: false,
            head: Vec::new(),
            head_limit: 0,
        }
    }

    /// Has the first `length` bytes of the text kept, for [`Self::take_head`].
    pub fn keep_head(&mut self, length: usize) {
        self.head_limit = length;
    }

    pub fn take_head(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.head)
    }

    /// Returns the first `length` bytes of the text, or as many as can be read.
    pub fn read_head(mut self, length: usize) -> Vec<u8> {
        self.keep_head(length);
        self.fill_head();
        self.head
    }

    /// Reads on until as much is kept as [`Self::keep_head`] asked for. A pipe may be a live log, so
    /// it is given up on once it pauses, or has taken [`LONGEST_WAIT_FOR_HEAD`]. Only on Unix can a
    /// pause be noticed, so elsewhere a pipe is not read on.
    pub fn fill_head(&mut self) {
        if self.may_block {
            if !cfg!(unix) {
                return;
            }
            self.reader_state.cancelled.store(true, Relaxed);
        }
        let (start, mut slot) = (Instant::now(), ChunkSlot::default());
        while self.head.len() < self.head_limit
            && !(self.may_block && start.elapsed() > LONGEST_WAIT_FOR_HEAD)
            && matches!(self.next(&mut slot), ReadStatus::More)
        {
            slot.release();
        }
    }

    /// Has a compressed input decompressed on a thread of its own from now on.
    pub fn decompress_ahead(&mut self) {
        if let ByteSource::Read { stream, .. } = &mut self.bytes {
            let direct = std::mem::replace(stream, Box::new(io::empty()));
            *stream = ReadAhead::wrap(direct, self.reading.sizes.chunk);
        }
    }

    pub fn chunk_size(&self) -> usize {
        self.reading.sizes.chunk
    }

    /// Whether the input is uncompressed.
    pub fn is_plain(&self) -> bool {
        self.compression == Compression::None
    }

    /// Whether the input is mapped or in memory, and no larger than one chunk.
    pub fn is_one_chunk(&self) -> bool {
        let chunk = self.reading.sizes.chunk as u64;
        matches!(&self.bytes, ByteSource::Mapped(mapping) if mapping.size <= chunk)
    }

    pub fn cuts_at_lines(&self) -> bool {
        self.reading.whole_lines.is_some()
    }

    /// Returns [`ReadOptions::jsonc`].
    pub fn jsonc(&self) -> Option<bool> {
        self.reading.jsonc
    }

    /// Puts the next chunk, which may be empty, in a released slot, and returns what follows it. It
    /// never waits for more input once it has something to hand out.
    pub fn next(&mut self, slot: &mut ChunkSlot) -> ReadStatus {
        let filled = match &mut self.bytes {
            ByteSource::Mapped(mapping) => {
                let status = next_mapped(mapping, self.reading, slot);
                self.reader_state.consumed.store(mapping.position, Relaxed);
                status
            }
            ByteSource::Read { stream, rest } => next_read(stream, rest, self.reading, slot),
        };
        let (text, room) = (slot.written(), self.head_limit - self.head.len());
        self.head.extend_from_slice(&text[..text.len().min(room)]);
        if stop::is_requested() {
            return ReadStatus::Interrupted;
        }
        filled.unwrap_or_else(|error| ReadStatus::Failure(failure("read", &error)))
    }
}

/// Maps the file from `unread` bytes before its offset, or returns `None` if it cannot. Leaves the
/// offset at the end, as a read would, since the next command in a shell group shares it.
fn map_rest(file: &Arc<File>, unread: u64, size: u64, sizes: &Sizes) -> Option<Mapping> {
    let position = (&**file)
        .stream_position()
        .ok()?
        .checked_sub(unread)
        .filter(|&position| position < size)?;
    let mapping = Mapping::of_file(file, position, size, sizes).ok()?;
    (&**file).seek(SeekFrom::Start(size)).ok().map(|_| mapping)
}

/// Points `slot` at the next chunk of a mapping. If chunks must end at line ends, it looks twice as
/// far each time until it finds one, or passes the limit on a line's length.
fn next_mapped(
    mapping: &mut Mapping,
    reading: ReadOptions,
    slot: &mut ChunkSlot,
) -> io::Result<ReadStatus> {
    let mut wanted = reading.sizes.chunk;
    let left = mapping.size - mapping.position;
    if reading.whole_lines.is_none() {
        // Chunks that start at round offsets line up with cache lines and segments.
        let slack = if reading.jsonc.is_some() { wanted / 2 } else { 0 };
        wanted += slack;
        wanted -= ((mapping.position + slack as u64) % reading.sizes.chunk as u64) as usize;
    }
    loop {
        let (shared, mut range) = mapping.peek(wanted)?;
        if let Some(limit) = reading.whole_lines
            && (wanted as u64) < left
        {
            let bytes = &shared.bytes()[range.clone()];
            // Past a chunk's size, stop at the long line's end: the chunk is already large.
            let line_end = if wanted == reading.sizes.chunk {
                memchr::memrchr(b'\n', bytes)
            } else {
                memchr::memchr(b'\n', bytes)
            };
            match line_end {
                Some(at) => range.end = range.start + at + 1,
                None if wanted as u64 > limit && shared.is_intact(range.end) => {
                    return Ok(ReadStatus::LongLine);
                }
                None if wanted as u64 > limit => {}
                None => {
                    wanted = (2 * wanted as u64)
                        .min(limit.saturating_add(1))
                        .try_into()
                        .unwrap_or(usize::MAX);
                    continue;
                }
            }
        }
        if reading.jsonc.is_some() && reading.whole_lines.is_none() && (wanted as u64) < left {
            // Leave a final comma to the next chunk. It would be undecided here, and the next chunk
            // would have to be copied to join it.
            let end = shared.bytes()[range.clone()].iter().rev().take(reading.sizes.chunk / 4);
            range.end -= end.take_while(|&&byte| byte == b',' || is_space(byte)).count();
        }
        slot.shared = Some((shared, range.clone()));
        mapping.advance(range.len());
        return Ok(if mapping.position == mapping.size {
            ReadStatus::End
        } else {
            ReadStatus::More
        });
    }
}

/// Reads the next chunk into `slot`. If chunks must end at line ends, it reads until it finds one,
/// and leaves what follows the last one in `rest`.
fn next_read(
    stream: &mut Stream,
    rest: &mut Vec<u8>,
    reading: ReadOptions,
    slot: &mut ChunkSlot,
) -> io::Result<ReadStatus> {
    let mut length = rest.len();
    let grow_to = |buffer: &mut Vec<u8>, size: usize| buffer.resize(buffer.len().max(size), 0);
    grow_to(&mut slot.buffer, length);
    slot.buffer[..length].copy_from_slice(rest);
    rest.clear();
    loop {
        grow_to(&mut slot.buffer, length + reading.sizes.chunk);
        let more = stream.read(&mut slot.buffer[length..length + reading.sizes.chunk])?;
        let (start, end) = (length, length + more);
        length = end;
        if let Some(limit) = reading.whole_lines
            && more > 0
        {
            match memchr::memrchr(b'\n', &slot.buffer[start..end]) {
                Some(at) => length = start + at + 1,
                None if end as u64 > limit => return Ok(ReadStatus::LongLine),
                None => continue,
            }
            rest.extend_from_slice(&slot.buffer[length..end]);
        }
        slot.length = length;
        return Ok(if more == 0 { ReadStatus::End } else { ReadStatus::More });
    }
}
