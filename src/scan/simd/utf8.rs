//! Checks UTF-8 by Keiser and Lemire's method: three nibbles of each pair of neighbouring bytes
//! are looked up, and a fault is a bit that all three entries share.

use std::ops::Range;

use crate::kernel::{BLOCK, Simd, Vector};

/// How far back a character can start.
const BEHIND: usize = 3;

const ANY: u16 = 0xFFFF;
const ASCII: u16 = 0x00FF;
const CONTINUATION: u16 = 0x0F00;
const LEAD: u16 = 0xF000;

/// For each bit, the pairs that it marks, as sets of nibbles: the first byte's high and low
/// ones, and the second byte's high one.
const PAIRS: [[u16; 3]; 8] = [
    [LEAD, ANY, ASCII | LEAD],         // a lead with no continuation
    [ASCII, ANY, CONTINUATION],        // a continuation with no lead
    [1 << 0xC, 0b11, CONTINUATION],    // C0, C1: overlong
    [1 << 0xE, 1, 0x0300],             // E0 80..9F: overlong
    [1 << 0xE, 1 << 0xD, 0x0C00],      // ED A0..BF: a surrogate
    [1 << 0xF, 0xFFE1, 0x0100],        // F0 80..8F: overlong; F5.. 80..8F: past U+10FFFF
    [1 << 0xF, 0xFFF0, 0x0E00],        // F4.. 90..BF: past U+10FFFF
    [CONTINUATION, ANY, CONTINUATION], // right for a third or fourth byte, and only there
];

const fn table(nibble: usize) -> [u8; 16] {
    let mut table = [0; 16];
    let mut cell = 0;
    while cell < 16 * PAIRS.len() {
        let (bit, value) = (cell / 16, cell % 16);
        table[value] |= ((PAIRS[bit][nibble] >> value & 1) as u8) << bit;
        cell += 1;
    }
    table
}

/// Checks the blocks named in `blocks`, whose bit 0 is block `last`. Bytes outside `range` count
/// as spaces.
#[inline(always)]
pub fn check<S: Simd>(
    simd: S,
    text: &[u8],
    range: &Range<usize>,
    last: usize,
    mut blocks: u64,
) -> bool {
    let mut faults = simd.splat(0);
    while blocks != 0 {
        let start = (last - blocks.trailing_zeros() as usize) * BLOCK;
        blocks &= blocks - 1;
        let padded;
        let bytes =
            match text[..range.end].get(start.wrapping_sub(BEHIND)..).and_then(<[u8]>::first_chunk)
            {
                Some(bytes) if start - BEHIND >= range.start => bytes,
                _ => {
                    padded = pad(text, range, start);
                    &padded
                }
            };
        for at in (0..BLOCK).step_by(S::Vector::BYTES) {
            faults = faults | vector_faults(simd, bytes, at);
        }
    }
    !faults.any()
}

fn pad(text: &[u8], range: &Range<usize>, start: usize) -> [u8; BEHIND + BLOCK] {
    let (from, to) =
        (start.saturating_sub(BEHIND).max(range.start), (start + BLOCK).min(range.end));
    let mut bytes = [b' '; BEHIND + BLOCK];
    bytes[from + BEHIND - start..to + BEHIND - start].copy_from_slice(&text[from..to]);
    bytes
}

#[inline(always)]
fn vector_faults<S: Simd>(simd: S, bytes: &[u8; BEHIND + BLOCK], at: usize) -> S::Vector {
    let (first, second) = (simd.load(&bytes[at + 2..]), simd.load(&bytes[at + 3..]));
    let pairs = simd.table(&const { table(0) }).lookup(simd.high_nibbles(first))
        & simd.table(&const { table(1) }).lookup(first & simd.splat(0x0F))
        & simd.table(&const { table(2) }).lookup(simd.high_nibbles(second));
    // The top bit survives where a lead of E0 or more is two back, or one of F0 or more is three.
    let third = simd.load(&bytes[at + 1..]).saturating_sub(simd.splat(0xE0 - 0x80));
    let fourth = simd.load(&bytes[at..]).saturating_sub(simd.splat(0xF0 - 0x80));
    pairs ^ ((third | fourth) & simd.splat(0x80))
}
