//! What a scanner gives the jobs: for each block of valid text, bit masks of what its bytes are.

use std::ops::Range;

use super::state::Token;
use crate::kernel::{BLOCK, Block, Classes, Kernel};

/// ```text
/// text         {"a b": [1]}
/// string       011110000000
/// space        000000010000
/// punctuation  100000101011
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    /// From each opening quote up to, but not including, its closing one.
    pub string: u64,
    /// White space outside strings.
    pub space: u64,
    /// `{}[],:` outside strings.
    pub punctuation: u64,
}

impl Mark {
    /// Takes the bits of `other` that are set in `within`.
    #[inline(always)]
    pub fn merge(&mut self, other: Self, within: u64) {
        self.string ^= (self.string ^ other.string) & within;
        self.space ^= (self.space ^ other.space) & within;
        self.punctuation ^= (self.punctuation ^ other.punctuation) & within;
    }
}

/// The bits of block `index` that lie in `range`, which must reach that block.
#[inline(always)]
pub fn within(index: usize, range: &Range<usize>) -> u64 {
    let from =
        |at: usize| u64::MAX.unbounded_shl(at.saturating_sub(index * BLOCK).min(BLOCK) as u32);
    from(range.start) & !from(range.end)
}

/// The blocks that `range` reaches.
#[inline(always)]
pub fn blocks(range: &Range<usize>) -> Range<usize> {
    range.start / BLOCK..range.end.div_ceil(BLOCK)
}

/// Block `index` of `text`, with spaces in place of the bytes outside `range`.
#[inline(always)]
pub fn padded(text: &[u8], index: usize, range: &Range<usize>) -> Block {
    let base = index * BLOCK;
    let (start, end) = (range.start.max(base), range.end.min(base + BLOCK));
    let mut block = [b' '; BLOCK];
    block[start - base..end - base].copy_from_slice(&text[start..end]);
    block
}

/// Follows strings from block to block.
#[derive(Clone, Copy)]
pub struct Strings {
    /// All ones while a string is open.
    open: u64,
    /// One if the next block's first byte is escaped.
    escaped: u64,
}

impl Strings {
    pub fn new(in_string: bool) -> Self {
        Self { open: u64::from(in_string).wrapping_neg(), escaped: 0 }
    }

    pub fn is_open(&self) -> bool {
        self.open != 0
    }

    #[inline(always)]
    pub fn has_escapes(&self, backslash: u64) -> bool {
        backslash | self.escaped != 0
    }

    /// The bytes that a backslash escapes. Subtracting a run of backslashes from a pattern of
    /// odd bits flips the pattern along the run if it starts on an even bit, so that every
    /// other byte is picked from the start of each run.
    ///
    /// ```text
    /// text     a\\\"b\\"
    /// result   001010010
    /// ```
    #[inline(always)]
    pub fn escapes(&mut self, backslash: u64) -> u64 {
        const ODD: u64 = 0xAAAA_AAAA_AAAA_AAAA;
        let runs = backslash & !self.escaped;
        let escapers_and_ends = (runs << 1 | ODD).wrapping_sub(runs) ^ ODD;
        let escaped = escapers_and_ends ^ (backslash | self.escaped);
        self.escaped = (escapers_and_ends & backslash) >> 63;
        escaped
    }

    /// `classes.quote` must hold only the quotes that are not escaped.
    #[inline(always)]
    pub fn mark(&mut self, kernel: impl Kernel, classes: Classes) -> Mark {
        let string = kernel.prefix_xor(classes.quote) ^ self.open;
        self.open = (string >> 63).wrapping_neg();
        Mark { string, space: classes.space & !string, punctuation: classes.punctuation & !string }
    }
}

/// Marks `range` of `text`, which is valid and starts within `token`. Other bits are kept.
#[inline(always)]
pub fn mark(
    kernel: impl Kernel,
    text: &[u8],
    range: Range<usize>,
    token: Token,
    marks: &mut [Mark],
) {
    let mut strings = Strings::new(token.is_string());
    let after_backslash = matches!(token, Token::StringStub(stub) if stub.bytes() == b"\\");
    let mut first_escaped = u64::from(after_backslash) << (range.start % BLOCK);
    for index in blocks(&range) {
        let within = within(index, &range);
        let mut classes = match text[index * BLOCK..].first_chunk() {
            Some(block) => kernel.classify(block),
            None => kernel.classify(&padded(text, index, &range)),
        };
        let live = within & !std::mem::take(&mut first_escaped);
        classes.quote &= live & !strings.escapes(classes.backslash & live);
        marks[index].merge(strings.mark(kernel, classes), within);
    }
}
