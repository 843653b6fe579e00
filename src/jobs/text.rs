//! Valid text with its marks, and the searches that all jobs share.

use std::ops::Range;

use super::buffer::Buffer;
use crate::kernel::{BLOCK, Block, Kernel};
use crate::scan::marks::{Mark, blocks, padded, within};

pub struct Text<'a> {
    pub bytes: &'a [u8],
    pub marks: &'a [Mark],
    /// A copy of the last, partial block, so that no load passes the end of `bytes`.
    last_block: Block,
}

/// A block's punctuation, by kind. Bit 6 is set in brackets, and bit 1 in `[`, `{` and `:`.
#[derive(Clone, Copy)]
pub struct Punctuation {
    pub open: u64,
    pub close: u64,
    pub colon: u64,
    pub comma: u64,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8], marks: &'a [Mark]) -> Self {
        Self { bytes, marks, last_block: padded(bytes, bytes.len() / BLOCK, &(0..bytes.len())) }
    }

    #[inline(always)]
    pub fn block(&self, index: usize) -> &Block {
        self.bytes.as_chunks().0.get(index).unwrap_or(&self.last_block)
    }

    #[inline(always)]
    pub fn punctuation(&self, kernel: impl Kernel, index: usize, within: u64) -> Punctuation {
        let (block, all) = (self.block(index), self.marks[index].punctuation & within);
        let (bracket, leading) = (kernel.having(block, 0x40), kernel.having(block, 0x02));
        Punctuation {
            open: all & bracket & leading,
            close: all & bracket & !leading,
            colon: all & !bracket & leading,
            comma: all & !bracket & !leading,
        }
    }

    /// The first index in `range` whose bit is set in `bits` of its mark.
    #[inline(always)]
    pub fn find(&self, range: Range<usize>, bits: impl Fn(&Mark) -> u64) -> Option<usize> {
        let mut at = range.start;
        while at < range.end {
            let found = bits(&self.marks[at / BLOCK]) >> (at % BLOCK);
            if found != 0 {
                return Some(at + found.trailing_zeros() as usize).filter(|&at| at < range.end);
            }
            at = at / BLOCK * BLOCK + BLOCK;
        }
        None
    }

    /// The last such index.
    #[inline(always)]
    pub fn find_last(&self, range: Range<usize>, bits: impl Fn(&Mark) -> u64) -> Option<usize> {
        blocks(&range).rev().find_map(|index| {
            let found = bits(&self.marks[index]) & within(index, &range);
            found.checked_ilog2().map(|bit| index * BLOCK + bit as usize)
        })
    }

    #[inline(always)]
    pub fn next_token(&self, range: Range<usize>) -> Option<usize> {
        self.find(range, |mark| !mark.space)
    }

    /// The index just past the closing quote of the string that `range` starts in.
    #[inline(always)]
    pub fn string_end(&self, range: Range<usize>) -> Option<usize> {
        self.find(range, |mark| !mark.string).map(|quote| quote + 1)
    }

    /// The index just past the number or word that `range` starts in.
    #[inline(always)]
    pub fn atom_end(&self, range: Range<usize>) -> Option<usize> {
        self.find(range, |mark| mark.space | mark.punctuation | mark.string)
    }

    /// The index just past the bracket that takes `depth` to 0. A block that cannot do that is
    /// passed over by counting its brackets.
    #[inline(always)]
    pub fn container_end(
        &self,
        kernel: impl Kernel,
        range: Range<usize>,
        depth: &mut usize,
    ) -> Option<usize> {
        for index in blocks(&range) {
            let Punctuation { open, mut close, .. } =
                self.punctuation(kernel, index, within(index, &range));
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
        let indices = blocks(&range);
        let mut from = u64::MAX << (range.start % BLOCK);
        for (index, mark) in indices.clone().zip(&self.marks[indices.clone()]) {
            let mut keep = !mark.space & std::mem::replace(&mut from, u64::MAX);
            if index + 1 == indices.end {
                keep &= within(index, &range);
            }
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
