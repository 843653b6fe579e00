//! Finds and checks escapes, on planes.

use super::planes::{NearbyBits, Planes, ShiftCarry};
use crate::kernel::{Simd, Vector};

/// Finds and checks the escapes in consecutive planes.
#[derive(Clone, Copy)]
pub struct EscapeChecker<V> {
    /// The carries between planes, one for each shift in `check`.
    next: [ShiftCarry<V>; 6],
    /// The carry between planes for the addition in `check`.
    carry: u32,
    /// Lets the check of hex digits be skipped where there is no `\u`.
    unicode_escapes: NearbyBits,
}

impl<V: Vector> EscapeChecker<V> {
    #[inline(always)]
    pub fn new(zero: V) -> Self {
        Self { next: [ShiftCarry(zero); 6], carry: 0, unicode_escapes: NearbyBits::default() }
    }

    /// Returns the bytes that a backslash escapes, and the bytes that are invalid.
    ///
    /// In a run of backslashes, every other one starts an escape, from the first on. Adding the
    /// starts of the runs that begin on even bits carries through those runs, which tells them from
    /// the others.
    ///
    /// ```text
    /// text        \\\"a\\"
    /// even bits   10101010
    /// even runs   11100000
    /// escapers    10100100
    /// ```
    #[inline(always)]
    pub fn check<S: Simd<Vector = V>>(&mut self, simd: S, planes: &Planes<V>) -> (V, V) {
        let (backslash, even) = (planes.equal(b'\\'), simd.splat(0x55));
        let starts = backslash & !self.next[0].of(backslash);
        let odd_runs = backslash.add(starts & even, &mut self.carry);
        let escaped = self.next[1].of(backslash & (odd_runs ^ even));

        let u = planes.equal(b'u');
        let known = (planes.equal(b'"') | backslash | planes.equal(b'/'))
            | (planes.equal(b'b') | planes.equal(b'f') | planes.equal(b'n'))
            | (planes.equal(b'r') | planes.equal(b't') | u);
        let unknown = escaped & !known;
        if !self.unicode_escapes.any(escaped & u) {
            return (escaped, unknown);
        }
        let first = self.next[2].of(escaped & u);
        let second = self.next[3].of(first);
        let third = self.next[4].of(second);
        let digits = first | second | third | self.next[5].of(third);
        (escaped, unknown | (digits & !planes.hex_digits()))
    }
}
