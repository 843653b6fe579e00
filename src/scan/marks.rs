//! What a scanner gives the jobs: for each block of valid text, bit masks of what its bytes are.

use std::ops::Range;

use super::state::TokenState;
use crate::kernel::{AnyKernel, BLOCK, Block, Kernel, Vector, with_kernel};

/// Masks that say what each byte is. They cover one block or, in the SIMD scanner, one plane.
///
/// ```text
/// text         {"a b": [1]}
/// string       011110000000
/// space        000000010000
/// punctuation  100000101011
/// ```
#[derive(Clone, Copy)]
pub struct Mark<Bits = u64> {
    /// From each opening quote up to, but not including, its closing one.
    pub string: Bits,
    /// White space outside strings.
    pub space: Bits,
    /// `{}[],:` outside strings.
    pub punctuation: Bits,
    /// Bit 6 of each byte, which among the punctuation marks the brackets.
    pub bracket: Bits,
    /// Bit 1 of each byte, which among the punctuation marks `[`, `{` and `:`.
    pub leading: Bits,
}

impl<Bits> Mark<Bits> {
    #[inline(always)]
    fn masks(self) -> [Bits; MASKS] {
        [self.string, self.space, self.punctuation, self.bracket, self.leading]
    }
}

const MASKS: usize = 5;
/// Blocks are stored in groups as large as the widest plane, so that one store takes a plane.
pub const GROUP: usize = 8;

/// The marks of [`GROUP`] consecutive blocks. The masks of one kind are stored side by side.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct MarkGroup([[u64; GROUP]; MASKS]);

impl MarkGroup {
    /// Returns the marks of the group's block number `lane`.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Mark {
        let Self(masks) = self;
        Mark {
            string: masks[0][lane],
            space: masks[1][lane],
            punctuation: masks[2][lane],
            bracket: masks[3][lane],
            leading: masks[4][lane],
        }
    }
}

/// The marks of each block of a text.
#[derive(Default)]
pub struct Marks(Vec<MarkGroup>);

impl Marks {
    /// Computes the marks of a whole, valid text.
    pub fn of(kernel: AnyKernel, text: &[u8]) -> Self {
        let mut marks = Self::default();
        marks.renew(kernel, text);
        marks
    }

    /// Like [`Marks::of`], but reuses this allocation.
    pub fn renew(&mut self, kernel: AnyKernel, text: &[u8]) {
        self.cover(text.len());
        with_kernel!(kernel, kernel => mark(kernel, text, 0..text.len(), TokenState::None, self));
    }

    /// Makes room for a text of `length` bytes, and for one block after it.
    pub fn cover(&mut self, length: usize) {
        let groups = (length + BLOCK) / (GROUP * BLOCK) + 1;
        self.0.resize(groups.max(self.0.len()), MarkGroup([[0; _]; _]));
    }

    /// Returns the marks of block number `index`.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Mark {
        self.group(index / GROUP).get(index % GROUP)
    }

    #[inline(always)]
    pub fn group(&self, index: usize) -> &MarkGroup {
        &self.0[index]
    }

    /// Stores one plane of marks, which starts at block `index`.
    #[inline(always)]
    pub fn set_plane<V: Vector>(&mut self, index: usize, mark: Mark<V>) {
        let first = index % GROUP / V::LANES * V::LANES;
        let (stored, planes) = (&mut self.0[index / GROUP].0, mark.masks());
        for kind in 0..MASKS {
            stored[kind][first..first + V::LANES]
                .copy_from_slice(&planes[kind].to_lanes()[..V::LANES]);
        }
    }

    /// Like [`Self::set_plane`], but changes only the bits in `range`.
    #[inline(always)]
    pub fn set_plane_within<V: Vector>(
        &mut self,
        index: usize,
        mark: Mark<V>,
        range: &Range<usize>,
    ) {
        let first = index % GROUP / V::LANES * V::LANES;
        for (stored, plane) in self.0[index / GROUP].0.iter_mut().zip(mark.masks()) {
            merge(&mut stored[first..first + V::LANES], &plane.to_lanes(), index, range);
        }
    }

    /// Stores the marks of block `index`, but only the bits that lie in `range`.
    #[inline(always)]
    fn set_within(&mut self, index: usize, mark: Mark, range: &Range<usize>) {
        for (stored, mask) in self.0[index / GROUP].0.iter_mut().zip(mark.masks()) {
            merge(&mut stored[index % GROUP..], &[mask], index, range);
        }
    }
}

/// Copies the bits that lie in `range` from `new` to `stored`. Both start at block `first`.
#[inline(always)]
fn merge(stored: &mut [u64], new: &[u64], first: usize, range: &Range<usize>) {
    for (lane, (stored, new)) in stored.iter_mut().zip(new).enumerate() {
        *stored ^= (*stored ^ new) & within(first + lane, range);
    }
}

/// Returns the bits of block `index` that lie in `range`.
#[inline(always)]
pub fn within(index: usize, range: &Range<usize>) -> u64 {
    let from =
        |at: usize| u64::MAX.unbounded_shl(at.saturating_sub(index * BLOCK).min(BLOCK) as u32);
    from(range.start) & !from(range.end)
}

/// Returns the indices of the blocks that a range of bytes overlaps.
#[inline(always)]
pub fn blocks(range: &Range<usize>) -> Range<usize> {
    range.start / BLOCK..range.end.div_ceil(BLOCK)
}

/// Iterates over the blocks that `range` overlaps. Each item is a block's index and a mask of its
/// bytes that lie in `range`.
#[inline(always)]
pub fn masks(range: &Range<usize>) -> BlockMasks {
    let last = u64::MAX >> (range.end.wrapping_neg() % BLOCK);
    BlockMasks { blocks: blocks(range), first: u64::MAX << (range.start % BLOCK), last }
}

/// The iterator that [`masks`] returns.
pub struct BlockMasks {
    blocks: Range<usize>,
    /// The mask for the first block. It is all ones once that block has been returned.
    first: u64,
    /// The mask for the last block.
    last: u64,
}

impl Iterator for BlockMasks {
    type Item = (usize, u64);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let index = self.blocks.next()?;
        let end = std::hint::select_unpredictable(self.blocks.is_empty(), self.last, u64::MAX);
        Some((index, std::mem::replace(&mut self.first, u64::MAX) & end))
    }
}

/// Returns the `N` bytes of `text` from `base` on, with spaces in place of those outside `range`.
#[inline(always)]
pub fn padded<const N: usize>(text: &[u8], base: usize, range: &Range<usize>) -> [u8; N] {
    let (start, end) = (range.start.max(base), range.end.min(base + N));
    let mut bytes = [b' '; N];
    bytes[start - base..end - base].copy_from_slice(&text[start..end]);
    bytes
}

/// Finds the escaped bytes in consecutive blocks, given their backslashes.
#[derive(Default)]
pub struct BackslashRuns {
    /// One if the next block's first byte is escaped.
    escaped: u64,
}

impl BackslashRuns {
    /// Returns the bytes of the next block that a backslash escapes. Subtracting a run of
    /// backslashes from a pattern of odd bits flips the pattern along the run if it starts on an
    /// even bit, so that every other byte is picked from the start of each run.
    ///
    /// ```text
    /// text     a\\\"b\\"
    /// result   001010010
    /// ```
    #[inline(always)]
    pub fn next(&mut self, backslash: u64) -> u64 {
        const ODD: u64 = 0xAAAA_AAAA_AAAA_AAAA;
        let runs = backslash & !self.escaped;
        let escapers_and_ends = (runs << 1 | ODD).wrapping_sub(runs) ^ ODD;
        let escaped = escapers_and_ends ^ (backslash | self.escaped);
        self.escaped = (escapers_and_ends & backslash) >> 63;
        escaped
    }
}

/// Computes the marks for `range` of `text`, which is valid and starts within `token`. The bits
/// outside `range` are left as they are.
#[inline(always)]
pub fn mark(
    kernel: impl Kernel,
    text: &[u8],
    range: Range<usize>,
    token: TokenState,
    marks: &mut Marks,
) {
    let mut open_string = u64::from(token.is_string()).wrapping_neg();
    let mut escapes = BackslashRuns::default();
    let after_backslash =
        matches!(token, TokenState::StringSequence(partial) if partial.bytes() == b"\\");
    let mut first_escaped = u64::from(after_backslash) << (range.start % BLOCK);
    for index in blocks(&range) {
        let last: Block;
        let block = match text[index * BLOCK..].first_chunk() {
            Some(block) => block,
            None => {
                last = padded(text, index * BLOCK, &range);
                &last
            }
        };
        let classes = kernel.classify(block);
        let live = within(index, &range) & !std::mem::take(&mut first_escaped);
        let quotes = classes.quote & live & !escapes.next(classes.backslash & live);
        let string = kernel.prefix_xor(quotes) ^ open_string;
        open_string = (string >> 63).wrapping_neg();
        let mark = Mark {
            string,
            space: classes.space & !string,
            punctuation: classes.punctuation & !string,
            bracket: kernel.with_any_bit(block, 0x40),
            leading: kernel.with_any_bit(block, 0x02),
        };
        marks.set_within(index, mark, &range);
    }
}
