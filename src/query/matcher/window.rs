//! Prepares a stretch of text for the bulk loop: finds the colons that may follow a wanted key, and
//! counts the brackets, so that none of those need be visited.
//!
//! ```text
//! text        {"id":1,"tags":[{"id":2}],"user":{"id":3}}      wanted: id, user
//! opens       1              11                1
//! closes                             11               11
//! colons           1               1          1     1
//! depth            1               3          1     2         the opens before it, less the closes
//! delimiters  1    1 1      111    1 111      11    1 11
//! ```
//!
//! Each step is a short loop of its own, with no branch that depends on the text. One long loop would
//! run out of registers.

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::Range;

use crate::kernel::{BLOCK, Kernel, Sieve};
use crate::record::Text;
use crate::scan::marks::GROUP;

/// The most blocks in a window. An index is taken modulo this, which spares a check of its bounds.
const BLOCKS: usize = 512;
const GROUPS: usize = BLOCKS / GROUP;
const GROUP_BYTES: usize = GROUP * BLOCK;

/// The length of the longest text that fits in a window, wherever in a group it starts. A group is kept
/// spare.
pub const LONGEST: usize = (GROUPS - 3) * GROUP_BYTES;

/// How many brackets have opened and closed before some place in a window.
#[derive(Clone, Copy, Default)]
pub struct BracketCounts {
    pub opens: u32,
    pub closes: u32,
}

/// What is known of one stretch of a chunk. A *place* is an index from [`Window::base`].
///
/// The spare elements also keep the arrays from lying a whole number of pages apart, which would make
/// them compete for the same lines of the cache.
pub struct Window {
    /// The index in the chunk at which the window's first group of blocks starts.
    pub base: usize,
    opens: [[u64; GROUP]; GROUPS + 2],
    closes: [[u64; GROUP]; GROUPS + 2],
    counts_before: [BracketCounts; BLOCKS + 2 * GROUP],
    /// A bit for each place, set for white space and punctuation. Unlike in the marks these bits are
    /// contiguous, so that one load finds the end of a value.
    delimiters: [[[u8; 8]; GROUP]; GROUPS + 2],
    /// The colons that may follow a wanted key. In the end, the blocks that have none are taken out.
    colons: [[u64; GROUP]; GROUPS + 2],
    /// The number of the block that each of those masks is for.
    colon_blocks: [u16; BLOCKS],
}

/// A position among the colons of a [`Window`].
pub struct ColonCursor {
    /// The index in [`Window::colons`] of the mask in hand, and what is left of that.
    index: usize,
    bits: u64,
}

impl Window {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            base: 0,
            opens: [[0; _]; _],
            closes: [[0; _]; _],
            counts_before: [BracketCounts::default(); _],
            delimiters: [[[0; _]; _]; _],
            colons: [[0; _]; _],
            colon_blocks: [0; _],
        })
    }

    /// Moves to `range` of `text`, which is at most [`LONGEST`]. It keeps the colons that pass `sieve`.
    /// Some of those may lie before the range, or behind it.
    #[inline(always)]
    pub fn fill(
        &mut self,
        kernel: impl Kernel,
        text: &Text,
        range: Range<usize>,
        sieve: Option<Sieve>,
    ) {
        self.base = range.start / GROUP_BYTES * GROUP_BYTES;
        let groups = ((range.end - self.base) / GROUP_BYTES + 1).min(GROUPS - 1);
        kernel.enter(
            #[inline(always)]
            || self.sift(kernel, text.bytes, groups, sieve),
        );
        kernel.enter(
            #[inline(always)]
            || self.mask(text, groups),
        );
        kernel.enter(
            #[inline(always)]
            || self.count(groups * GROUP),
        );
    }

    /// Sets `colons` to the places that may follow the last three bytes of a wanted name, and a quote.
    #[inline(always)]
    fn sift(&mut self, kernel: impl Kernel, bytes: &[u8], groups: usize, sieve: Option<Sieve>) {
        for (group, sifted) in self.colons[..groups].iter_mut().enumerate() {
            let start = (self.base + group * GROUP_BYTES).wrapping_sub(4);
            let ends = bytes.get(start..).and_then(<[u8]>::first_chunk::<{ GROUP_BYTES + 2 }>);
            let (Some(ends), Some(sieve)) = (ends, &sieve) else {
                *sifted = [u64::MAX; GROUP];
                continue;
            };
            for (lane, sifted) in sifted.iter_mut().enumerate() {
                *sifted =
                    kernel.sift(ends[lane * BLOCK..].first_chunk().expect("it is longer"), sieve);
            }
        }
    }

    /// Finds the brackets and delimiters, and keeps of `colons` those places that have one. Each line
    /// does the same to all the lanes of a group, which the compiler turns into vector instructions.
    #[inline(always)]
    fn mask(&mut self, text: &Text, groups: usize) {
        // What lies before the window does not matter, as no record starts with a colon.
        let (first_group, mut last_space) = (self.base / GROUP_BYTES, 0);
        for group in 0..groups {
            let marks = text.marks.group(first_group + group);
            let space: [u64; GROUP] = from_fn(|lane| marks.get(lane).space);
            let punctuation: [u64; GROUP] = from_fn(|lane| marks.get(lane).punctuation);
            let brackets: [u64; GROUP] =
                from_fn(|lane| punctuation[lane] & marks.get(lane).bracket);
            let leading: [u64; GROUP] = from_fn(|lane| punctuation[lane] & marks.get(lane).leading);
            let opens: [u64; GROUP] = from_fn(|lane| brackets[lane] & leading[lane]);
            // The sieve cannot have seen the key of a colon that has space before it.
            let space_before: [u64; GROUP] =
                from_fn(|lane| if lane == 0 { last_space } else { space[lane - 1] });
            last_space = space[GROUP - 1];
            let sifted = self.colons[group];
            let wanted: [u64; GROUP] =
                from_fn(|lane| sifted[lane] | space[lane] << 1 | space_before[lane] >> 63);
            self.colons[group] = from_fn(|lane| (leading[lane] ^ opens[lane]) & wanted[lane]);
            self.opens[group] = opens;
            self.closes[group] = from_fn(|lane| brackets[lane] ^ opens[lane]);
            self.delimiters[group] =
                from_fn(|lane| (space[lane] | punctuation[lane]).to_le_bytes());
        }
    }

    /// Counts the brackets before each block, and takes the blocks that have no colon out of `colons`.
    #[inline(always)]
    fn count(&mut self, blocks: usize) {
        let (opens, closes) = (self.opens.as_flattened(), self.closes.as_flattened());
        let colons = self.colons.as_flattened_mut();
        let (mut counts, mut kept) = (BracketCounts::default(), 0);
        for block in 0..blocks.min(BLOCKS - 1) {
            self.counts_before[block] = counts;
            counts.opens += opens[block].count_ones();
            counts.closes += closes[block].count_ones();
            // The next block overwrites one that has no colon.
            let bits = colons[block];
            (colons[kept % BLOCKS], self.colon_blocks[kept % BLOCKS]) = (bits, block as u16);
            kept += usize::from(bits != 0);
        }
        // A last colon, which is behind every record, ends each search.
        (colons[kept % BLOCKS], self.colon_blocks[kept % BLOCKS]) = (1, BLOCKS as u16);
    }

    #[inline(always)]
    pub fn first_colon(&self) -> ColonCursor {
        ColonCursor { index: 0, bits: self.colons[0][0] }
    }

    /// The place of the colon at `cursor`.
    #[inline(always)]
    pub fn place_of(&self, cursor: &ColonCursor) -> usize {
        usize::from(self.colon_blocks[cursor.index % BLOCKS]) * BLOCK
            + cursor.bits.trailing_zeros() as usize
    }

    /// Moves `cursor` to the next colon, with no branch on where a block ends.
    #[inline(always)]
    pub fn advance(&self, cursor: &mut ColonCursor) {
        let next_block = self.colons.as_flattened()[cursor.index % BLOCKS + 1];
        let rest = cursor.bits & cursor.bits.wrapping_sub(1);
        cursor.bits = select_unpredictable(rest == 0, next_block, rest);
        cursor.index += usize::from(rest == 0);
    }

    /// Counts the brackets before `place`.
    #[inline(always)]
    pub fn brackets_before(&self, place: usize) -> BracketCounts {
        let (block, below) = (place / BLOCK % BLOCKS, !(u64::MAX << (place % BLOCK)));
        let BracketCounts { opens, closes } = self.counts_before[block];
        BracketCounts {
            opens: opens + (self.opens.as_flattened()[block] & below).count_ones(),
            closes: closes + (self.closes.as_flattened()[block] & below).count_ones(),
        }
    }

    /// The distance from `place` to the next white space or punctuation. It is right if it is under
    /// [`Self::MEASURED`], and means nothing if `place` is outside the window.
    #[inline(always)]
    pub fn distance_to_delimiter(&self, place: usize) -> usize {
        let place = place % (BLOCKS * BLOCK);
        let bits = self.delimiters.as_flattened().as_flattened()[place / 8..].first_chunk();
        (u64::from_le_bytes(*bits.expect("there is a spare group")) >> (place % 8)).trailing_zeros()
            as usize
    }

    /// How many bits of `delimiters` one load is sure to yield: 64, less a byte for the shift.
    pub const MEASURED: usize = 56;
}
