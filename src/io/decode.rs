//! Recognises compression and encoding by an input's first bytes, and undoes them.

use std::io::{self, BufReader, Read};

use super::names::Compression;
use super::utf16::Utf16Reader;
use crate::code::Code;
use crate::diagnostic::Diagnostic;

pub type Stream = Box<dyn Read + Send>;

const BOM: &[u8] = b"\xEF\xBB\xBF";
/// Bytes that are enough to tell any encoding.
pub const TELLING: usize = 8;
const COMPRESSED_BUFFER: usize = 128 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 { mark: bool },
    Utf16 { big_endian: bool, mark: bool },
    Utf32 { big_endian: bool, mark: bool },
}

impl Encoding {
    /// JSON starts with ASCII, so with no mark the NULs among its first bytes tell. A run of NULs
    /// before a log's first line fits none of the patterns.
    pub fn of(head: &[u8]) -> Self {
        match head {
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8 { mark: true },
            [0xFF, 0xFE, 0, 0, ..] => Self::Utf32 { big_endian: false, mark: true },
            [0, 0, 0xFE, 0xFF, ..] => Self::Utf32 { big_endian: true, mark: true },
            [0xFF, 0xFE, ..] => Self::Utf16 { big_endian: false, mark: true },
            [0xFE, 0xFF, ..] => Self::Utf16 { big_endian: true, mark: true },
            [1..0x80, 0, 0, 0] | [1..0x80, 0, 0, 0, _, _, _, 0, ..] => {
                Self::Utf32 { big_endian: false, mark: false }
            }
            [0, 0, 0, 1..0x80] | [0, 0, 0, 1..0x80, 0, ..] => {
                Self::Utf32 { big_endian: true, mark: false }
            }
            [1..0x80, 0] | [1..0x80, 0, 1..=0xFF, 0, ..] | [b'"', 0, _, _, ..] => {
                Self::Utf16 { big_endian: false, mark: false }
            }
            [0, 1..0x80] | [0, 1..0x80, 0, 1..=0xFF, ..] | [0, b'"', _, _, ..] => {
                Self::Utf16 { big_endian: true, mark: false }
            }
            _ => Self::Utf8 { mark: false },
        }
    }

    /// The bytes to pass over.
    pub fn mark_length(self) -> usize {
        match self {
            Self::Utf8 { mark: true } => BOM.len(),
            Self::Utf16 { mark: true, .. } => 2,
            _ => 0,
        }
    }

    /// Names the encoding, and the command that converts it. Nothing for UTF-8.
    pub fn refusal(self) -> Option<Diagnostic> {
        let (bits, big_endian, mark) = match self {
            Self::Utf8 { .. } => return None,
            Self::Utf16 { big_endian, mark } => (16, big_endian, mark),
            Self::Utf32 { big_endian, mark } => (32, big_endian, mark),
        };
        let name = format!("UTF-{bits}{}", if big_endian { "BE" } else { "LE" });
        let (detail, hint) = match (bits, mark) {
            (16, true) => (
                "",
                "convert it with `jsaw pretty --write FILE` (JSON Lines: `jsaw minify --lines --write \
                 FILE`), or `iconv -f UTF-16 -t UTF-8`".into(),
            ),
            (_, true) => ("", "convert it with `iconv -f UTF-32 -t UTF-8`".into()),
            _ => {
                (" with no byte order mark", format!("convert it with `iconv -f {name} -t UTF-8`"))
            }
        };
        Some(
            Diagnostic::error(
                Code::Encoding,
                format!("the input is {name}{detail}, but JSON must be UTF-8"),
            )
            .hint(hint),
        )
    }
}

pub fn compression_of(head: &[u8]) -> Compression {
    match head {
        [0x1F, 0x8B, ..] => Compression::Gzip,
        // The second is a frame to skip, with which pzstd starts.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Compression::Zstd,
        _ => Compression::None,
    }
}

/// Reads up to `most` bytes, but waits only while what it has could be the start of a mark: a
/// short first record must not be held up.
pub fn read_head(stream: &mut dyn Read, most: usize) -> io::Result<Vec<u8>> {
    let mut head = vec![0; most.max(TELLING)];
    let mut length = 0;
    let is_unclear = |head: &[u8]| match head {
        [] | [_] | [_, b'*', ..] => true,
        [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, _, _, ..] | [0xFE, 0xFF, ..] => false,
        [first, second, ..] => {
            !matches!(first, b'\t'..=b'~') || matches!(first, b'(') || *second == 0
        }
    };
    while length < TELLING && is_unclear(&head[..length]) && !head[..length].ends_with(b"}\n") {
        match stream.read(&mut head[length..])? {
            0 => break,
            more => length += more,
        }
    }
    head.truncate(length);
    Ok(head)
}

/// Puts `head` back in front.
pub fn rejoin(head: Vec<u8>, skip: usize, rest: Stream) -> Stream {
    let mut head = io::Cursor::new(head);
    head.set_position(skip as u64);
    Box::new(head.chain(rest))
}

pub fn decompress(compression: Compression, stream: Stream) -> io::Result<Stream> {
    let buffered = |stream| BufReader::with_capacity(COMPRESSED_BUFFER, stream);
    Ok(match compression {
        Compression::None => stream,
        Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(buffered(stream))),
        Compression::Zstd => {
            let mut decoder = zstd::Decoder::with_buffer(buffered(stream))?;
            // As much as `zstd --long` can ask for.
            decoder.window_log_max(if usize::BITS == 64 { 31 } else { 30 })?;
            Box::new(decoder)
        }
    })
}

pub fn decode(encoding: Encoding, stream: Stream) -> Stream {
    match encoding {
        Encoding::Utf16 { big_endian, .. } => Box::new(Utf16Reader::new(stream, big_endian)),
        _ => stream,
    }
}

/// An error that did not come from the system came from a decoder, and is the data's fault.
pub fn read_failure(error: &io::Error, compression: Compression) -> Diagnostic {
    let format = match compression {
        _ if error.raw_os_error().is_some() => return super::failure("read", error),
        _ if error.to_string().contains("UTF-16") => {
            return Diagnostic::error(Code::Encoding, error.to_string());
        }
        Compression::None => return super::failure("read", error),
        Compression::Gzip => "gzip",
        Compression::Zstd => "zstd",
    };
    let cause = match error.kind() {
        io::ErrorKind::UnexpectedEof => "it ends early".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error(Code::Compression, format!("damaged {format} data: {cause}"))
        .hint("the file may be cut short, or still being written")
}
