//! Valid text with its marks, and the searches that all jobs share.

use std::ops::{ControlFlow, Range};

use super::buffer::Buffer;
use crate::kernel::{BLOCK, Block, Kernel};
use crate::scan::marks::{GROUP, Mark, Marks, blocks, masks, padded, within};

/// Valid JSON text, with the marks that say what each byte is.
///
/// A search that returns an `Option` returns `None` if it reaches the end of its range first.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub bytes: &'a [u8],
    pub marks: &'a Marks,
    /// A copy of the last, partial block, so that no load passes the end of `bytes`.
    last_block: Block,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8], marks: &'a Marks) -> Self {
        Self {
            bytes,
            marks,
            last_block: padded(bytes, bytes.len() / BLOCK * BLOCK, &(0..bytes.len())),
        }
    }

    /// Returns block number `index`. The last block is padded.
    #[inline(always)]
    pub fn block(&self, index: usize) -> &Block {
        self.bytes.as_chunks().0.get(index).unwrap_or(&self.last_block)
    }

    /// Returns the first index in `range` whose bit is set in the mask that `bits` takes from a
    /// mark.
    #[inline(always)]
    pub fn find(&self, range: Range<usize>, bits: impl Fn(&Mark) -> u64) -> Option<usize> {
        let mut at = range.start;
        while at < range.end {
            let found = bits(&self.marks.get(at / BLOCK)) >> (at % BLOCK);
            if found != 0 {
                return Some(at + found.trailing_zeros() as usize).filter(|&at| at < range.end);
            }
            at = at / BLOCK * BLOCK + BLOCK;
        }
        None
    }

    /// Like [`Text::find`], but calls `visit` with each such index, until that breaks off. They are
    /// listed many at a time, as a search for each would end on a mispredicted branch.
    #[inline(always)]
    pub fn find_each(
        &self,
        range: Range<usize>,
        bits: impl Fn(&Mark) -> u64,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) {
        const GROUP_BYTES: usize = GROUP * BLOCK;
        let (mut list, mut count) = ([0; 2 * GROUP_BYTES], 0);
        let groups = range.start / GROUP_BYTES..range.end.div_ceil(GROUP_BYTES);
        for group in groups.clone() {
            let marks = self.marks.group(group);
            let lanes: [u64; GROUP] = std::array::from_fn(|lane| bits(&marks.get(lane)));
            if lanes != [0; GROUP] {
                for (lane, mut bits) in lanes.into_iter().enumerate() {
                    loop {
                        list[count % list.len()] =
                            (group * GROUP + lane) * BLOCK + bits.trailing_zeros() as usize;
                        count += usize::from(bits != 0);
                        bits &= bits.wrapping_sub(1);
                        if bits == 0 {
                            break;
                        }
                    }
                }
            }
            if count >= GROUP_BYTES || group + 1 == groups.end {
                for &at in &list[..std::mem::take(&mut count)] {
                    if range.contains(&at) && visit(at).is_break() {
                        return;
                    }
                }
            }
        }
    }

    /// Like [`Text::find`], but returns the last such index.
    #[inline(always)]
    pub fn find_last(&self, range: Range<usize>, bits: impl Fn(&Mark) -> u64) -> Option<usize> {
        blocks(&range).rev().find_map(|index| {
            let found = bits(&self.marks.get(index)) & within(index, &range);
            found.checked_ilog2().map(|bit| index * BLOCK + bit as usize)
        })
    }

    /// Returns the first index in `range` that is not white space between tokens.
    #[inline(always)]
    pub fn next_token(&self, range: Range<usize>) -> Option<usize> {
        self.find(range, |mark| !mark.space)
    }

    /// Returns the index just past the closing quote of the string that `range` starts in.
    #[inline(always)]
    pub fn string_end(&self, range: Range<usize>) -> Option<usize> {
        self.find(range, |mark| !mark.string).map(|quote| quote + 1)
    }

    /// Returns the index just past the number or word that `range` starts in.
    #[inline(always)]
    pub fn atom_end(&self, range: Range<usize>) -> Option<usize> {
        self.find(range, |mark| mark.space | mark.punctuation | mark.string)
    }

    /// Returns the index just past the value at `start`, which is known to end by `end`.
    #[inline(always)]
    pub fn value_end(&self, start: usize, end: usize) -> usize {
        self.end_of(start, end).unwrap_or(end)
    }

    /// Returns the index just past the value at `start`, or `None` if it may go on past `end`.
    #[inline(always)]
    pub fn end_of(&self, start: usize, end: usize) -> Option<usize> {
        match self.bytes[start] {
            b'[' | b'{' => self.container_end(start + 1..end, &mut 1),
            b'"' => self.string_end(start + 1..end),
            _ => self.atom_end(start + 1..end),
        }
    }

    /// Returns the distance from `at` to the next white space or punctuation, up to a block's
    /// length. Two blocks are read, so that there is no branch on where a block ends.
    #[inline(always)]
    pub fn short_scalar_length(&self, at: usize) -> usize {
        let (near, far) = (self.marks.get(at / BLOCK), self.marks.get(at / BLOCK + 1));
        let ends = u128::from(far.space | far.punctuation) << BLOCK
            | u128::from(near.space | near.punctuation);
        ((ends >> (at % BLOCK)) as u64).trailing_zeros() as usize
    }

    /// Returns the index just past the bracket that takes `depth` to 0. If there is none, `depth`
    /// is left as it is at the end of `range`. A block with too few closing brackets is skipped by
    /// counting them.
    #[inline(always)]
    pub fn container_end(&self, range: Range<usize>, depth: &mut usize) -> Option<usize> {
        for (index, within) in masks(&range) {
            let mark = self.marks.get(index);
            let brackets = mark.punctuation & mark.bracket & within;
            let (open, mut close) = (brackets & mark.leading, brackets & !mark.leading);
            let closed = close.count_ones() as usize;
            if closed >= *depth {
                for nth in 1..=closed {
                    let opened_before =
                        (open & !close & close.wrapping_sub(1)).count_ones() as usize;
                    if *depth + opened_before == nth {
                        *depth = 0;
                        return Some(index * BLOCK + close.trailing_zeros() as usize + 1);
                    }
                    close &= close - 1;
                }
            }
            *depth = (*depth + open.count_ones() as usize).saturating_sub(closed);
        }
        None
    }

    /// Appends `range` without its white space.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn minify(&self, kernel: impl Kernel, range: Range<usize>, out: &mut Buffer) {
        let mut out = out.reserve(range.len());
        for (index, within) in masks(&range) {
            let keep = !self.marks.get(index).space & within;
            let block = self.block(index);
            // SAFETY: each byte that is kept is another byte of `range`, whose length is reserved.
            unsafe {
                out.add(
                    keep.count_ones() as usize,
                    #[inline(always)]
                    |room| kernel.squeeze_or_copy(block, keep, room),
                );
            }
        }
    }
}
