//! The brackets and colons of a fragment, listed a batch at a time. Reading a list keeps block
//! edges out of the walk's branches, which then repeat from record to record and are predicted.

use crate::jobs::Text;
use crate::kernel::{BLOCK, Kernel};

/// Blocks a batch.
const BATCH: usize = 32;

pub type List = [u16; (BATCH + 1) * BLOCK];

pub struct Stops<'a> {
    list: &'a mut List,
    next: usize,
    count: usize,
    /// What the listed indices are relative to.
    base: usize,
    /// The text that is not yet listed.
    from: usize,
    end: usize,
    /// All ones to list commas too.
    commas: u64,
}

impl<'a> Stops<'a> {
    #[inline(always)]
    pub fn new(list: &'a mut List, from: usize, end: usize, commas: bool) -> Self {
        Self {
            list,
            next: 0,
            count: 0,
            base: 0,
            from,
            end,
            commas: u64::from(commas).wrapping_neg(),
        }
    }

    #[inline(always)]
    fn listed(&mut self) -> Option<usize> {
        (self.next < self.count).then(|| {
            self.next += 1;
            self.base + usize::from(self.list[self.next - 1])
        })
    }

    #[inline(always)]
    pub fn next(&mut self, kernel: impl Kernel, text: &Text) -> Option<usize> {
        while self.next == self.count && self.from < self.end {
            self.refill(kernel, text);
        }
        self.listed()
    }

    #[inline(always)]
    fn refill(&mut self, kernel: impl Kernel, text: &Text) {
        let first = self.from / BLOCK;
        let blocks = first..self.end.div_ceil(BLOCK).min(first + BATCH);
        let mut within = u64::MAX << (self.from % BLOCK);
        let mut count = 0;
        for (index, mark) in blocks.clone().zip(&text.marks[blocks.clone()]) {
            // Of the punctuation, only a comma has neither of these bits.
            let wanted = kernel.having(text.block(index), 0x42) | self.commas;
            let bits = mark.punctuation & wanted & std::mem::replace(&mut within, u64::MAX);
            let room = self.list[count..].first_chunk_mut().expect("room for a batch");
            kernel.offsets(bits, ((index - first) * BLOCK) as u16, room);
            count += bits.count_ones() as usize;
        }
        (self.base, self.from) = (first * BLOCK, blocks.end * BLOCK);
        if self.from > self.end {
            let last = text.marks[blocks.end - 1].punctuation;
            let wanted = kernel.having(text.block(blocks.end - 1), 0x42) | self.commas;
            count =
                count.saturating_sub(((last & wanted) >> (self.end % BLOCK)).count_ones() as usize);
        }
        (self.next, self.count) = (0, count);
    }

    /// Passes the opener at `at`, which is the next stop.
    #[inline(always)]
    pub fn enter(&mut self, at: usize) {
        if self.listed().is_none() {
            self.from = at + 1;
        }
    }

    /// Passes the bracket that takes `depth` to 0, and gives the index just past it.
    #[inline(always)]
    pub fn leave(&mut self, kernel: impl Kernel, text: &Text, depth: &mut usize) -> Option<usize> {
        while let Some(at) = self.listed() {
            let byte = text.bytes[at] | 0x20;
            *depth = *depth + usize::from(byte == b'{') - usize::from(byte == b'}');
            if *depth == 0 {
                return Some(at + 1);
            }
        }
        let found = text.container_end(kernel, self.from.min(self.end)..self.end, depth);
        self.from = found.unwrap_or(self.end);
        found
    }
}
