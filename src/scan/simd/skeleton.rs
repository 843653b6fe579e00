//! The first stage: checks strings, and squeezes them and white space out of the text.

use std::ops::Range;

use super::escapes::Escapes;
use super::utf8;
use crate::kernel::{BLOCK, Block, Simd};
use crate::scan::marks::{self, Mark, Strings};

/// Blocks a step: few enough to be in the first-level cache when UTF-8 is checked.
pub const WINDOW: usize = 64;

pub struct Squeezer<'a> {
    text: &'a [u8],
    range: Range<usize>,
    /// Those still to do. The last has at least one byte of padding, which shows up an escape
    /// or a character that is cut short.
    blocks: Range<usize>,
    lines: bool,
    carry: Carry,
}

#[derive(Clone, Copy)]
struct Carry {
    strings: Strings,
    escapes: Escapes,
    /// One if the block before ended in a number or word.
    atom: u64,
    /// One if the block before ended in a byte that is not ASCII.
    wide: u64,
}

/// What one window has found so far.
struct Found {
    length: usize,
    faults: u64,
    /// A bit for each block that needs its UTF-8 checked, the latest lowest.
    wide_blocks: u64,
}

impl<'a> Squeezer<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], range: Range<usize>, in_string: bool, lines: bool) -> Self {
        let blocks = range.start / BLOCK..range.end / BLOCK + 1;
        let carry = Carry {
            strings: Strings::new(in_string),
            escapes: Escapes::default(),
            atom: 0,
            wide: 0,
        };
        Self { text, range, blocks, lines, carry }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn in_string(&self) -> bool {
        self.carry.strings.is_open()
    }

    /// Appends the next window's skeleton to `skeleton[..length]`, and gives the new length, or
    /// nothing if a string is invalid.
    #[inline(always)]
    pub fn window<S: Simd>(
        &mut self,
        simd: S,
        skeleton: &mut [u8],
        length: usize,
        marks: Option<&mut [Mark]>,
    ) -> Option<usize> {
        let mut found = Found { length, faults: 0, wide_blocks: 0 };
        let mut carry = self.carry;
        let first = self.blocks.start;
        let whole = first..(first + WINDOW).min(self.range.end / BLOCK);
        if first * BLOCK < self.range.start || whole.is_empty() {
            let block = marks::padded(self.text, first, &self.range);
            let mark = carry.step(simd, &block, self.lines, skeleton, &mut found);
            if let Some(slot) = marks.and_then(|marks| marks.get_mut(first)) {
                slot.merge(mark, marks::within(first, &self.range));
            }
            self.blocks.start += 1;
        } else {
            let blocks = &self.text.as_chunks::<BLOCK>().0[whole.clone()];
            let marks = marks.map(|marks| &mut marks[whole.clone()]);
            // A copy of the loop for each case keeps these tests out of it.
            match (marks, self.lines) {
                (None, false) => carry.steps(simd, blocks, false, None, skeleton, &mut found),
                (None, true) => carry.steps(simd, blocks, true, None, skeleton, &mut found),
                (Some(marks), false) => {
                    carry.steps(simd, blocks, false, Some(marks), skeleton, &mut found)
                }
                (Some(marks), true) => {
                    carry.steps(simd, blocks, true, Some(marks), skeleton, &mut found)
                }
            }
            self.blocks.start = whole.end;
        }
        self.carry = carry;
        let is_utf8 = found.wide_blocks == 0
            || utf8::check(simd, self.text, &self.range, self.blocks.start - 1, found.wide_blocks);
        (found.faults == 0 && is_utf8).then_some(found.length)
    }
}

impl Carry {
    #[inline(always)]
    fn steps<S: Simd>(
        &mut self,
        simd: S,
        blocks: &[Block],
        lines: bool,
        mut marks: Option<&mut [Mark]>,
        skeleton: &mut [u8],
        found: &mut Found,
    ) {
        for (index, block) in blocks.iter().enumerate() {
            let mark = self.step(simd, block, lines, skeleton, found);
            if let Some(marks) = &mut marks {
                marks[index] = mark;
            }
        }
    }

    /// Keeps punctuation, numbers and words, each string's opening quote, and a space behind a
    /// number or word, so that `1 2` does not become `12`. JSON Lines keeps its LFs too.
    ///
    /// ```text
    /// block  { "id": 12 , "a": true }
    /// keep   101000101111010010111111
    /// ```
    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        block: &Block,
        lines: bool,
        skeleton: &mut [u8],
        found: &mut Found,
    ) -> Mark {
        let mut classes = simd.classify(block);
        if self.strings.has_escapes(classes.backslash | self.escapes.owed_digits()) {
            let escaped = self.strings.escapes(classes.backslash);
            classes.quote &= !escaped;
            found.faults |= self.escapes.check(simd, block, escaped);
        }
        let mark = self.strings.mark(simd, classes);
        found.faults |= mark.string & !simd.having(block, 0xE0);

        let bare = !(mark.string | classes.quote | classes.space);
        let atom = bare & !classes.punctuation;
        let after_atom = atom << 1 | self.atom;
        self.atom = atom >> 63;
        let mut keep = bare | (mark.string & classes.quote) | (after_atom & classes.space);
        if lines {
            keep |= simd.equal_to(block, b'\n');
        }
        let room = skeleton[found.length..].first_chunk_mut().expect("room for a window");
        simd.squeeze(block, keep, room);
        found.length += keep.count_ones() as usize;

        let wide = simd.having(block, 0x80);
        found.wide_blocks = found.wide_blocks << 1 | u64::from(wide | self.wide != 0);
        self.wide = wide >> 63;
        mark
    }
}
