//! Checks what follows each backslash, a block at a time.

use crate::kernel::{Block, Simd, Vector};

// A byte is in a class if the entries for its two nibbles share one of the class's bits.
// Each bit stands for one row of the ASCII table.
const ESCAPE: u8 = 0x0F;
const HEX: u8 = 0x70;
const ROWS: [&[u8]; 7] = [b"\"/", b"\\", b"bfn", b"rtu", b"0123456789", b"ABCDEF", b"abcdef"];

const fn by_nibble(shift: u32) -> [u8; 16] {
    let mut table = [0; 16];
    let mut row = 0;
    while row < ROWS.len() {
        let mut member = 0;
        while member < ROWS[row].len() {
            table[(ROWS[row][member] >> shift & 15) as usize] |= 1 << row;
            member += 1;
        }
        row += 1;
    }
    table
}

#[derive(Clone, Copy, Default)]
pub struct Escapes {
    /// The bytes of the next block that must be digits of a `\u` in this one.
    owed_digits: u64,
}

impl Escapes {
    #[inline(always)]
    pub fn owed_digits(self) -> u64 {
        self.owed_digits
    }

    /// Gives the bytes that are wrong.
    #[inline(always)]
    pub fn check<S: Simd>(&mut self, simd: S, block: &Block, escaped: u64) -> u64 {
        // Multiplying marks the four bytes behind each `u`. Two that overlap are a fault anyway,
        // as the second one's backslash is marked before any carry arises.
        let digits = u128::from(escaped & simd.equal_to(block, b'u')) * 0b11110;
        let owed = std::mem::replace(&mut self.owed_digits, (digits >> 64) as u64);
        escaped & outside(simd, block, ESCAPE) | (digits as u64 | owed) & outside(simd, block, HEX)
    }
}

#[inline(always)]
fn outside<S: Simd>(simd: S, block: &Block, class: u8) -> u64 {
    let (low, high) = (simd.table(&const { by_nibble(0) }), simd.table(&const { by_nibble(4) }));
    simd.mask(
        block,
        #[inline(always)]
        |bytes| {
            let rows = low.lookup(bytes) & high.lookup(simd.high_nibbles(bytes));
            (rows & simd.splat(class)).equal(simd.splat(0))
        },
    )
}
