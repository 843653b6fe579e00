//! Checks UTF-8, on planes.

use super::planes::{NearbyBits, Planes, ShiftCarry};
use crate::kernel::Vector;

/// Validates the UTF-8 in consecutive planes.
#[derive(Clone, Copy)]
pub struct Utf8Checker<V> {
    /// The carries between planes, one for each shift in `check`.
    next: [ShiftCarry<V>; 5],
    /// Lets most of the check be skipped where no lead is E0, ED, or F0 and up.
    rare_leads: NearbyBits,
}

impl<V: Vector> Utf8Checker<V> {
    #[inline(always)]
    pub fn new(zero: V) -> Self {
        Self { next: [ShiftCarry(zero); 5], rare_leads: NearbyBits::default() }
    }

    /// Returns the continuation bytes, and the bytes that are invalid.
    ///
    /// ```text
    /// bytes          C3 A9 E6 97 A5 61
    /// leads           1  0  1  0  0  0
    /// of 3 or more    0  0  1  0  0  0
    /// owed            0  1  0  1  1  0    equal to the continuations
    /// ```
    #[inline(always)]
    pub fn check(&mut self, planes: &Planes<V>) -> (V, V) {
        let next = &mut self.next;
        let [b0, b1, b2, b3, b4, b5, b6, b7] = planes.0;
        let (continuation, lead) = (b7 & !b6, b7 & b6);
        let (three_or_more, four) = (lead & b5, lead & b5 & b4);
        let c0_or_c1 = lead & !(b5 | b4 | b3 | b2 | b1);
        if !self.rare_leads.any(four | planes.equal(0xE0) | planes.equal(0xED)) {
            let one_to_come = lead | next[1].of(three_or_more);
            return (continuation, (next[2].of(one_to_come) ^ continuation) | c0_or_c1);
        }

        let after_four = next[0].of(four);
        let two_to_come = three_or_more | after_four;
        let one_to_come = lead | next[1].of(two_to_come);
        let owed = next[2].of(one_to_come);
        let past_f4 = four & (b3 | (b2 & (b1 | b0)));
        // After E0, F0, ED and F4, part of the second byte's range is invalid. The upper part
        // starts at A0, or in a character of four bytes at 90.
        let upper = b5 | (b4 & after_four);
        let overlong = next[3].of(planes.equal(0xE0) | planes.equal(0xF0)) & !upper;
        let no_character = next[4].of(planes.equal(0xED) | planes.equal(0xF4)) & upper;
        (continuation, (owed ^ continuation) | c0_or_c1 | past_f4 | overlong | no_character)
    }
}
