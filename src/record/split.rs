//! Divides a chunk into the fragments of its records.

use std::ops::{ControlFlow, Range};

use super::{Chunk, Ending, Fragment, Text};
use crate::kernel::with_kernel;
use crate::scan::{InputSlice, TokenState};
use crate::syntax::fault::{Container, Expect, Fault, FaultKind, Framing};

/// The scanner's results for a chunk, and the options that decide how it is split.
pub struct Scanned<'a> {
    pub framing: Framing,
    pub faults: &'a [Fault],
    /// Under `--skip-prefix`, the ranges of the chunk that stand between two records of one line.
    pub inner_prefixes: &'a [Range<usize>],
    /// Whether the valid start of a bad line becomes a fragment.
    pub keep_broken: bool,
    /// Whether splitting goes on after a bad line.
    pub recover: bool,
    /// Whether the input ends with this chunk.
    pub last: bool,
    /// Whether the input starts with this chunk.
    pub first: bool,
    /// Whether the job gets the whole input as one record.
    pub as_one_record: bool,
}

/// Puts the fragments of the records at depth 0 in `out`, which must be empty. Returns how many
/// records end in the chunk, whether complete or broken.
pub fn split(chunk: &Chunk, scanned: &Scanned, out: &mut Vec<Fragment>) -> u64 {
    let slice = InputSlice { bytes: chunk.text.bytes, offset: chunk.offset };
    let unfinished = if scanned.last { Ending::Complete } else { Ending::Continued };
    let (end, ending) = match scanned.faults.first() {
        Some(fault) => (slice.valid_end(fault, scanned.framing), Ending::Broken),
        None => (slice.bytes.len(), unfinished),
    };
    let all = Fragment { start: 0, end, begins: false, ending };
    let between_records =
        chunk.start.expect == Expect::Record && chunk.start.token == TokenState::None;
    match scanned.framing {
        Framing::Document => push_trimmed(chunk, Fragment { begins: between_records, ..all }, out),
        Framing::Stream => values(chunk, all, Container::Top, out),
        Framing::Lines if scanned.faults.is_empty() && chunk.start.token != TokenState::BadLine => {
            with_kernel!(chunk.kernel, _kernel => {
                good_lines(chunk, between_records, unfinished, out)
            });
        }
        Framing::Lines => lines(chunk, scanned, between_records, unfinished, out),
    }
    if !scanned.inner_prefixes.is_empty() {
        *out = cut_lines(out, scanned.inner_prefixes);
    }
    let goes_on = out.last().is_some_and(|last| last.ending == Ending::Continued);
    let ended = out.len() - usize::from(goes_on);
    if scanned.as_one_record {
        *out = vec![Fragment { begins: scanned.first, ..all }];
    }
    ended as u64
}

/// Cuts each of `lines` into its records, at the `prefixes` within it.
fn cut_lines(lines: &[Fragment], prefixes: &[Range<usize>]) -> Vec<Fragment> {
    let mut records = Vec::with_capacity(lines.len() + prefixes.len());
    let mut prefixes = prefixes.iter().peekable();
    for &(mut rest) in lines {
        while let Some(prefix) = prefixes.next_if(|prefix| prefix.end < rest.end) {
            records.push(Fragment::whole(rest.start..prefix.start));
            rest.start = prefix.end;
        }
        records.push(rest);
    }
    records
}

/// Pushes `fragment` without the white space before its record. A fragment that would begin a
/// record but is all white space is dropped.
#[inline(always)]
fn push_trimmed(chunk: &Chunk, fragment: Fragment, out: &mut Vec<Fragment>) {
    if !fragment.begins || matches!(chunk.text.bytes.get(fragment.range()), Some([b'!'..=b'~', ..]))
    {
        out.push(fragment);
    } else if let Some(start) = chunk.text.next_token(fragment.range()) {
        out.push(Fragment { start, ..fragment });
    }
}

/// Splits a chunk of JSON Lines that has bad lines, or starts within one.
fn lines(
    chunk: &Chunk,
    scanned: &Scanned,
    between_records: bool,
    unfinished: Ending,
    out: &mut Vec<Fragment>,
) {
    let slice = InputSlice { bytes: chunk.text.bytes, offset: chunk.offset };
    let mut faults = scanned.faults.iter().peekable();
    let ends = memchr::memchr_iter(b'\n', slice.bytes).map(|end| (end, Ending::Complete));
    let mut start = 0;
    for (end, ending) in ends.chain([(slice.bytes.len(), unfinished)]) {
        let line = Fragment { start, end, begins: between_records || start > 0, ending };
        if let Some(fault) = faults.next_if(|fault| slice.index(fault.offset) <= end) {
            if scanned.keep_broken {
                let end = slice.valid_end(fault, Framing::Lines).max(start);
                push_trimmed(chunk, Fragment { end, ending: Ending::Broken, ..line }, out);
            }
            if !scanned.recover {
                return;
            }
        } else if start > 0 || chunk.start.token != TokenState::BadLine {
            push_trimmed(chunk, line, out);
        }
        start = end + 1;
    }
}

/// Splits a chunk of JSON Lines that has no fault. The marks show its line feeds, which are the
/// only white space with bit 1 set.
#[inline(always)]
fn good_lines(chunk: &Chunk, between_records: bool, unfinished: Ending, out: &mut Vec<Fragment>) {
    let (length, mut start) = (chunk.text.bytes.len(), 0);
    let line =
        |start, end, ending| Fragment { start, end, begins: between_records || start > 0, ending };
    chunk.text.find_each(
        0..length,
        #[inline(always)]
        |mark| mark.space & mark.leading,
        #[inline(always)]
        |end| {
            push_trimmed(chunk, line(start, end, Ending::Complete), out);
            start = end + 1;
            ControlFlow::Continue(())
        },
    );
    push_trimmed(chunk, line(start, length, unfinished), out);
}

/// Appends the records at the start of `range`, which begins between the records of a stream. It
/// stops before the last, or near one that is a scalar, and returns the index of what is left.
///
/// It counts no brackets. Within a record, an opening bracket always comes after `[`, `{`, `,` or
/// `:`, so only the others are looked at. An addition carries each of those four over white space,
/// as far as the end of its block:
///
/// ```text
/// text       {"a": [1]} [[2]]
/// behind     0100010100001100
/// space      0000010000100000
/// sum        0100001100101100
/// others     1000000000010000
/// ```
#[inline(always)]
fn stream_containers(text: &Text, range: Range<usize>, out: &mut Vec<Fragment>) -> usize {
    let first = text.next_token(range.clone());
    let Some(mut start) = first.filter(|&at| matches!(text.bytes[at], b'[' | b'{')) else {
        return range.start;
    };
    text.find_each(
        start + 1..range.end,
        #[inline(always)]
        |mark| {
            let brackets = mark.punctuation & mark.bracket;
            let opens = brackets & mark.leading;
            let behind = (mark.punctuation ^ brackets | opens) << 1;
            opens & !behind.wrapping_add(mark.space)
        },
        #[inline(always)]
        |next| {
            let last = match text.bytes[start..next] {
                [.., b']' | b'}', b'\n'] => next - 2,
                _ => text.find_last(start..next, |mark| !mark.space).unwrap_or(start),
            };
            match text.bytes[last] {
                b']' | b'}' => {
                    out.push(Fragment::whole(start..last + 1));
                    start = next;
                }
                b'[' | b'{' | b',' | b':' => {}
                _ => return ControlFlow::Break(()),
            }
            ControlFlow::Continue(())
        },
    );
    start
}

/// Appends a fragment for each value in `inside`, which is a part of the contents of a `container`.
/// Keys are skipped. If `inside.begins` is false, `inside` must start where the chunk does.
pub fn values(chunk: &Chunk, inside: Fragment, container: Container, out: &mut Vec<Fragment>) {
    // The kernel is entered only so that the CPU's bit-counting instructions are used.
    with_kernel!(chunk.kernel, _kernel => values_with(chunk, inside, container, out));
}

#[inline(always)]
fn values_with(chunk: &Chunk, inside: Fragment, container: Container, out: &mut Vec<Fragment>) {
    let (text, edge, end) = (&chunk.text, chunk.start, inside.end);
    let level = if container == Container::Top { 0 } else { chunk.record_depth };
    let push = |out: &mut Vec<Fragment>, range: Range<usize>, found: Option<usize>, begins| {
        let ending = if found.is_some() { Ending::Complete } else { inside.ending };
        out.push(Fragment { start: range.start, end: found.unwrap_or(end), begins, ending });
        found.unwrap_or(end)
    };
    let mut at = inside.start;
    let mut at_key = container == Container::Object;
    if !inside.begins {
        let mut depth = edge.depth.saturating_sub(level);
        at_key &=
            depth == 0 && matches!(edge.expect, Expect::FirstKey | Expect::Key | Expect::Colon);
        if depth > 0 {
            let found = if chunk.min_depth > level {
                None
            } else {
                text.container_end(at..end, &mut depth)
            };
            at = push(out, at..end, found, false);
        } else if edge.token != TokenState::None && !at_key {
            let found = if edge.token.is_string() {
                text.string_end(at..end)
            } else {
                text.atom_end(at..end)
            };
            at = push(out, at..end, found, false);
        }
    }
    if container == Container::Top {
        at = stream_containers(text, at..end, out);
    }
    loop {
        if std::mem::take(&mut at_key) {
            at = text.find(at..end, |mark| mark.punctuation).map_or(end, |colon| colon + 1);
        }
        let Some(start) = text.next_token(at..end) else { return };
        if text.bytes[start] == b',' {
            (at, at_key) = (start + 1, container == Container::Object);
        } else {
            at = push(out, start..end, text.end_of(start, end), true);
        }
    }
}

/// Extends each fragment up to the next, so that together they cover every byte of the chunk except
/// for bad lines. White space with no fragment before it becomes a fragment of its own, for which
/// [`is_gap`] is true.
pub fn widen(chunk: &Chunk, scanned: &Scanned, fragments: &mut Vec<Fragment>) {
    let slice = InputSlice { bytes: chunk.text.bytes, offset: chunk.offset };
    let (length, mut start, mut next) = (slice.bytes.len(), 0, 0);
    let mut gaps = Vec::new();
    for fault in scanned.faults.iter().map(Some).chain([None]) {
        let at = fault.map_or(length, |fault| slice.index(fault.offset).min(length));
        let end = match fault {
            None | Some(Fault { kind: FaultKind::Empty, .. }) => length,
            Some(fault) if scanned.keep_broken => {
                slice.valid_end(fault, scanned.framing).min(length)
            }
            Some(_) => memchr::memrchr(b'\n', &slice.bytes[..at]).map_or(0, |at| at + 1),
        };
        let count = fragments[next..].partition_point(|it| it.start < end || !it.begins);
        let mut until = end;
        for fragment in fragments[next..next + count].iter_mut().rev() {
            fragment.end = fragment.end.max(std::mem::replace(&mut until, fragment.start));
        }
        gaps.extend((start < until).then_some(Fragment::whole(start..until)));
        (start, next) = (slice.line_end(at, length), next + count);
        if !scanned.recover {
            break;
        }
    }
    if !gaps.is_empty() {
        fragments.append(&mut gaps);
        fragments.sort_by_key(|fragment| fragment.start);
    }
}

/// Returns whether `fragment` is white space that [`widen`] added, and not a part of a record.
pub fn is_gap(chunk: &Chunk, fragment: &Fragment) -> bool {
    let first_byte = fragment.start..fragment.end.min(fragment.start + 1);
    fragment.begins && chunk.text.next_token(first_byte).is_none()
}

/// Splits a chunk's fragments into `[head, middle, tail]`. The head continues a record from an
/// earlier chunk, and the tail begins one that continues in the next; each is at most one fragment.
/// The records in the middle begin and end in this chunk.
pub fn by_span(fragments: &[Fragment]) -> [&[Fragment]; 3] {
    let (head, rest) =
        fragments.split_at(usize::from(fragments.first().is_some_and(|first| !first.begins)));
    let unfinished = rest.last().is_some_and(|last| last.ending == Ending::Continued);
    let (middle, tail) = rest.split_at(rest.len() - usize::from(unfinished));
    [head, middle, tail]
}
