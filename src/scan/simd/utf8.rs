//! Checks UTF-8, on planes.

use super::planes::{Next, Planes};
use crate::kernel::Vector;

pub struct Utf8<V> {
    next: [Next<V>; 7],
}

impl<V: Vector> Utf8<V> {
    #[inline(always)]
    pub fn new(zero: V) -> Self {
        Self { next: [Next(zero); 7] }
    }

    /// Gives the continuation bytes, and the bytes that are wrong.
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
        let two_to_come = three_or_more | next[0].of(four);
        let one_to_come = lead | next[1].of(two_to_come);
        let owed = next[2].of(one_to_come);

        let c0_or_c1 = lead & !(b5 | b4 | b3 | b2 | b1);
        let past_f4 = four & (b3 | (b2 & (b1 | b0)));
        // After these four leads, part of the second byte's range is barred.
        let (from_a0, from_90) = (b5, b5 | b4);
        let overlong = (next[3].of(planes.equal(0xE0)) & !from_a0)
            | (next[4].of(planes.equal(0xF0)) & !from_90);
        let surrogate = next[5].of(planes.equal(0xED)) & from_a0;
        let too_large = next[6].of(planes.equal(0xF4)) & from_90;
        (
            continuation,
            (owed ^ continuation) | c0_or_c1 | past_f4 | overlong | surrogate | too_large,
        )
    }
}
