//! A fast check that a whole value passes all lints. It computes no positions or messages.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::DefaultHashBuilder;

use super::Lints;
use super::scalars::{StreamedNumber, StreamedString};
use crate::kernel::{BLOCK, Kernel, with_kernel};
use crate::record::cursor::{Cursor, TokenKind};
use crate::record::{Chunk, Fragment, Text};
use crate::scan::marks::masks;
use crate::syntax::string::decode_key;

/// An object with more keys than this has their hashes sorted.
const MAX_UNSORTED_KEYS: usize = 128;
/// The length of `QuickLint::seen_in`.
const SLOTS: usize = 4096;

/// Decides whether a whole value is free of findings. It compares keys only by their hashes, so it
/// can raise a false alarm, but never misses a finding.
#[derive(Default)]
pub struct QuickLint {
    hasher: DefaultHashBuilder,
    /// The hashes of the keys of the open objects.
    hashes: Vec<u64>,
    /// For each open container, how many hashes came before it.
    open: Vec<usize>,
    /// Indexed by hash: the tag of the last object that had such a key. A stale entry only costs a
    /// search of the object's hashes.
    seen_in: Vec<u8>,
    /// The current object's tag in `seen_in`. It cycles from 1 to 255.
    object_tag: u8,
    decoded: Vec<u8>,
    cursor: Cursor,
    number: StreamedNumber,
}

impl QuickLint {
    pub fn is_clean(&mut self, lints: Lints, chunk: &Chunk, value: Range<usize>) -> bool {
        let has_unique_keys = !lints.duplicate_keys
            || with_kernel!(chunk.kernel, kernel => self.has_unique_keys(kernel, &chunk.text, &value));
        let others = Lints { duplicate_keys: false, ..lints };
        has_unique_keys
            && (others == Lints::default() || self.has_good_scalars(lints, &chunk.text, value))
    }

    /// Returns whether no object has two keys with the same hash. It finds each key as the last
    /// string before a colon.
    #[inline(always)]
    fn has_unique_keys(&mut self, kernel: impl Kernel, text: &Text, value: &Range<usize>) -> bool {
        // Indices into `earlier` and `places`.
        const OPENING_QUOTE: usize = 0;
        const CLOSING_QUOTE: usize = 1;
        const BACKSLASH: usize = 2;

        self.hashes.clear();
        self.open.clear();
        // `earlier` has the offset of the last byte of each of those kinds in earlier blocks.
        let (mut earlier, mut in_string) = ([0; 3], 0);
        for (index, within) in masks(value) {
            let mark = text.marks.get(index);
            let (string, base) = (mark.string & within, index * BLOCK);
            let after = string << 1 | std::mem::replace(&mut in_string, string >> 63);
            let places =
                [string & !after, after & !string, kernel.equal_to(text.block(index), b'\\')];
            // The offset of the last byte of one kind, up to the end of the mask `below`.
            let last = |which: usize, below: u64| {
                let bits = places[which] & below;
                std::hint::select_unpredictable(
                    bits == 0,
                    earlier[which],
                    base + (bits | 1).ilog2() as usize,
                )
            };
            // The brackets and colons.
            let mut stops = mark.punctuation & (mark.bracket | mark.leading) & within;
            while stops != 0 {
                let bit = stops & stops.wrapping_neg();
                stops ^= bit;
                if mark.bracket & bit == 0 {
                    let start = last(OPENING_QUOTE, bit - 1);
                    let mut key =
                        text.bytes.get(start + 1..last(CLOSING_QUOTE, bit - 1)).unwrap_or_default();
                    if last(BACKSLASH, bit - 1) > start {
                        key = decode_key(key, &mut self.decoded);
                    }
                    self.hashes.push(self.hasher.hash_one(key));
                } else if mark.leading & bit != 0 {
                    self.open.push(self.hashes.len());
                } else if !self.close() {
                    return false;
                }
            }
            earlier = [
                last(OPENING_QUOTE, u64::MAX),
                last(CLOSING_QUOTE, u64::MAX),
                last(BACKSLASH, u64::MAX),
            ];
        }
        true
    }

    /// Closes the innermost container, and returns whether the hashes of its keys all differ.
    #[inline(always)]
    fn close(&mut self) -> bool {
        let first = self.open.pop().unwrap_or(0);
        let own = &mut self.hashes[first..];
        let all_differ = if own.len() < 8 {
            (1..own.len()).all(|index| !own[..index].contains(&own[index]))
        } else if own.len() <= MAX_UNSORTED_KEYS {
            self.seen_in.resize(SLOTS, 0);
            self.object_tag = self.object_tag % u8::MAX + 1;
            own.iter().enumerate().all(|(index, hash)| {
                std::mem::replace(&mut self.seen_in[*hash as usize % SLOTS], self.object_tag)
                    != self.object_tag
                    || !own[..index].contains(hash)
            })
        } else {
            own.sort_unstable();
            own.is_sorted_by(|a, b| a < b)
        };
        self.hashes.truncate(first);
        all_differ
    }

    /// Returns whether every key, string and number passes the lints on scalars.
    fn has_good_scalars(&mut self, lints: Lints, text: &Text, value: Range<usize>) -> bool {
        let checks_text = lints.lone_surrogates || lints.noncharacters;
        let verdict = self.cursor.read(text, &Fragment::whole(value), |token, _| {
            let bytes = &text.bytes[token.range.clone()];
            let is_bad = match token.kind {
                TokenKind::Atom => {
                    lints.unsafe_numbers && self.number.check(bytes, &token).is_some()
                }
                TokenKind::Key | TokenKind::String if checks_text => StreamedString::default()
                    .check(lints, bytes, 0, bytes.len() as u64, |_, found| Err(found.into()))
                    .is_err(),
                _ => false,
            };
            if is_bad { Err(()) } else { Ok(()) }
        });
        verdict.is_ok()
    }
}
