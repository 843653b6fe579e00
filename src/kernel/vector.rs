//! What the SIMD scanner needs of a CPU, and what follows from it on every CPU alike.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Block, Classes, Classify, Kernel};

/// A register, seen as bytes or as a plane: one long string of bits in 64-bit lanes.
/// Only a kernel makes one, so it too proves that its instructions exist.
pub trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const LANES: usize;
    const BYTES: usize = Self::LANES * 8;

    /// The result of comparing bytes.
    type Matches;

    fn equal(self, other: Self) -> Self::Matches;
    /// `self[index & 15]` for each byte, or zero where `index` has its top bit set.
    fn lookup(self, index: Self) -> Self;
    fn saturating_sub(self, other: Self) -> Self;
    fn any(self) -> bool;

    fn shift_lanes_right(self, bits: u32) -> Self;
    /// Moves the plane on by one bit, taking in the last bit of the plane before.
    fn shift_in(self, previous: Self) -> Self;
    fn add_lanes(self, other: Self) -> Self;
    /// Adds one to each lane that has its bit set in `lanes`.
    fn increment_lanes(self, lanes: u32) -> Self;
    /// A bit for each lane: its top bit.
    fn lane_tops(self) -> u32;
    /// A bit for each lane: whether it is all ones.
    fn full_lanes(self) -> u32;
    /// The lanes past `LANES` are zero.
    fn to_lanes(self) -> [u64; 8];

    /// Adds two planes as long numbers. The lanes' carries are settled by a second, scalar
    /// addition, in which a lane of all ones passes a carry on.
    #[inline(always)]
    fn add(self, other: Self, carry: &mut u32) -> Self {
        let sum = self.add_lanes(other);
        let overflowed = ((self & other) | ((self | other) & !sum)).lane_tops();
        let full = sum.full_lanes();
        let carried = (overflowed << 1 | *carry) + full;
        *carry = carried >> Self::LANES;
        sum.increment_lanes(carried ^ full)
    }
}

pub trait Simd: Kernel {
    type Vector: Vector;

    /// The first `Vector::BYTES` of `bytes`.
    fn load(self, bytes: &[u8]) -> Self::Vector;
    fn load_lanes(self, lanes: &[u64; 8]) -> Self::Vector;
    fn splat(self, byte: u8) -> Self::Vector;
    /// A table for [`Vector::lookup`].
    fn table(self, entries: &[u8; 16]) -> Self::Vector;
    /// The bytes of `block` that pass `test`.
    fn mask(
        self,
        block: &Block,
        test: impl Fn(Self::Vector) -> <Self::Vector as Vector>::Matches,
    ) -> u64;
    /// Turns `8 * Vector::BYTES` bytes into planes: bit `i` of plane `b` is bit `b` of byte `i`.
    fn transpose(self, bytes: &[u8]) -> [Self::Vector; 8];

    #[inline(always)]
    fn equal_to(self, block: &Block, byte: u8) -> u64 {
        self.mask(
            block,
            #[inline(always)]
            |bytes| bytes.equal(self.splat(byte)),
        )
    }

    #[inline(always)]
    fn high_nibbles(self, bytes: Self::Vector) -> Self::Vector {
        bytes.shift_lanes_right(4) & self.splat(0x0F)
    }
}

/// A table in which each of `members`, and no other byte, finds itself by its low nibble.
const fn by_low_nibble(members: &[u8]) -> [u8; 16] {
    let mut table = [0x80; 16];
    let mut index = 0;
    while index < members.len() {
        table[(members[index] & 15) as usize] = members[index];
        index += 1;
    }
    table
}

impl<S: Simd> Classify for S {
    #[inline(always)]
    fn classify(self, block: &Block) -> Classes {
        let spaces = self.table(&const { by_low_nibble(b" \t\n\r") });
        let punctuation = self.table(&const { by_low_nibble(b"{},:") });
        // Setting this bit turns square brackets into curly ones.
        let curly = self.splat(0x20);
        Classes {
            quote: self.equal_to(block, b'"'),
            backslash: self.equal_to(block, b'\\'),
            space: self.mask(
                block,
                #[inline(always)]
                |bytes| spaces.lookup(bytes).equal(bytes),
            ),
            punctuation: self.mask(
                block,
                #[inline(always)]
                |bytes| punctuation.lookup(bytes).equal(bytes | curly),
            ),
        }
    }

    #[inline(always)]
    fn having(self, block: &Block, bits: u8) -> u64 {
        !self.mask(
            block,
            #[inline(always)]
            |bytes| (bytes & self.splat(bits)).equal(self.splat(0)),
        )
    }
}

/// For each 8-bit mask, the indices of its set bits, a byte each: a shuffle that squeezes 8 bytes.
pub static SQUEEZE_SHUFFLES: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask = 0;
    while mask < 256 {
        let mut bit = 8;
        while bit > 0 {
            bit -= 1;
            if mask >> bit & 1 == 1 {
                table[mask] = table[mask] << 8 | bit;
            }
        }
        mask += 1;
    }
    table
};

/// [`Simd::transpose`] for a CPU with no bit-matrix instruction. Each 16-byte column of `rows`
/// holds 128 consecutive bytes. `zip` interleaves the bytes of two rows, column by column.
#[inline(always)]
pub fn transpose_by_swaps<S: Simd>(
    simd: S,
    mut rows: [S::Vector; 8],
    zip: impl Fn(S::Vector, S::Vector) -> (S::Vector, S::Vector),
    shift_left: impl Fn(S::Vector, u32) -> S::Vector,
) -> [S::Vector; 8] {
    // A round rotates each byte's 7-bit index by one; after four, row k has bytes k, k + 8, ...
    for _ in 0..4 {
        let before = rows;
        for row in 0..4 {
            (rows[2 * row], rows[2 * row + 1]) = zip(before[row], before[row + 4]);
        }
    }
    // The same byte of the eight rows is now an 8 by 8 matrix of bits. Swap its corners, at
    // three scales:   a b      a c
    //                 c d  ->  b d
    for (distance, mask) in [(1, 0x55), (2, 0x33), (4, 0x0F)] {
        for pair in 0..4 {
            let upper = pair / distance * 2 * distance + pair % distance;
            let lower = upper + distance;
            let differ =
                (rows[upper].shift_lanes_right(distance as u32) ^ rows[lower]) & simd.splat(mask);
            rows[lower] = rows[lower] ^ differ;
            rows[upper] = rows[upper] ^ shift_left(differ, distance as u32);
        }
    }
    rows
}

/// Defines methods of a kernel or vector from intrinsics that touch no memory.
macro_rules! intrinsics {
    ($(fn $name:ident($($arguments:tt)*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($arguments)*) -> $result {
            // SAFETY: `self` exists only once `detect` has found the instructions, and they work
            // on registers alone.
            unsafe { $body }
        }
    )*};
}
pub(super) use intrinsics;

/// Defines a vector's bit operators from its intrinsics for AND, OR, XOR and all ones.
macro_rules! bit_operators {
    ($vector:ident, $and:ident, $or:ident, $xor:ident, $ones:expr) => {
        impl std::ops::BitAnd for $vector {
            type Output = Self;
            intrinsics! { fn bitand(self, other: Self) -> Self { Self($and(self.0, other.0)) } }
        }
        impl std::ops::BitOr for $vector {
            type Output = Self;
            intrinsics! { fn bitor(self, other: Self) -> Self { Self($or(self.0, other.0)) } }
        }
        impl std::ops::BitXor for $vector {
            type Output = Self;
            intrinsics! { fn bitxor(self, other: Self) -> Self { Self($xor(self.0, other.0)) } }
        }
        impl std::ops::Not for $vector {
            type Output = Self;
            intrinsics! { fn not(self) -> Self { Self($xor(self.0, $ones)) } }
        }
    };
}
pub(super) use bit_operators;
