//! Finds a place near the start of a chunk from which to scan it, before anything is known of
//! the text in front. A wrong guess costs only time: it is checked, and the chunk redone.

use super::is_space;
use super::simd::Entry;

/// How many bytes are weighed.
const EVIDENCE: usize = 1024;

pub fn guess(text: &[u8]) -> Option<(usize, Entry<'static>)> {
    let near = &text[..text.len().min(EVIDENCE)];
    // A raw LF is never in a string. Otherwise start clear of any escape or character.
    let line_end = memchr::memchr(b'\n', &near[..near.len() / 2]);
    let start = line_end.map_or_else(|| character_start(near), Some)?;
    let outside = read(near, start, false);
    let inside = line_end.is_none().then(|| read(near, start, true));
    match inside {
        Some(inside) if inside.reach > outside.reach => Some((start, Entry::InString)),
        _ => outside.entry,
    }
}

/// An index that is within no escape or character, provided that the text is valid.
fn character_start(text: &[u8]) -> Option<usize> {
    (1..text.len()).find(|&at| match text[at] {
        b'\\' => text[at - 1] != b'\\',
        byte => at >= 5 && byte & 0xC0 != 0x80 && !text[at - 5..at].contains(&b'\\'),
    })
}

struct Reading {
    /// How far the text makes sense.
    reach: usize,
    /// The first place outside strings that tells what the grammar expects.
    entry: Option<(usize, Entry<'static>)>,
}

/// Reads on from `at` until a byte turns up that cannot be where it is.
fn read(text: &[u8], mut at: usize, mut in_string: bool) -> Reading {
    let mut entry = None;
    let mut last = b' ';
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\\' if in_string => at += 1,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b',' => entry = entry.or(Some((at + 1, Entry::AfterComma))),
            b'{' | b'[' if matches!(last, b'}' | b']') => {
                entry = entry.or(Some((at, Entry::AfterValue)))
            }
            b':' | b'}' | b']' => {}
            _ if is_space(byte) => {}
            _ if last == b'"' => break,
            b'{' | b'[' | b'0'..=b'9' | b'+' | b'-' | b'.' | b'E' => {}
            b'a' | b'e' | b'f' | b'l' | b'n' | b'r' | b's' | b't' | b'u' => {}
            _ => break,
        }
        if !is_space(byte) {
            last = byte;
        }
        at += 1;
    }
    // Values at depth 0, one a line, have no comma between them.
    let entry = entry.or_else(|| memchr::memchr(b'\n', text).map(|at| (at + 1, Entry::AfterValue)));
    Reading { reach: at, entry }
}
