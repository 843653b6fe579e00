//! The first stage's rules: finds the strings in a plane of text that has no escaped quote.

use super::planes::{Planes, ShiftCarry};
use crate::kernel::{Simd, Vector};
use crate::scan::marks::Mark;

/// Finds the strings in consecutive planes, and chooses the bytes for the skeleton.
#[derive(Clone, Copy)]
pub struct StringFinder<V> {
    /// All ones in JSON Lines, and otherwise zero.
    lines: V,
    after_atom: ShiftCarry<V>,
    /// Whether a string is open.
    pub open: bool,
    /// The number of LFs so far, counted in each lane separately.
    pub line_feeds: V,
    /// Not zero once a control byte has been seen in a string.
    pub faults: V,
}

impl<V: Vector> StringFinder<V> {
    #[inline(always)]
    pub fn new<S: Simd<Vector = V>>(simd: S, open: bool, lines: bool) -> Self {
        let zero = simd.splat(0);
        Self {
            lines: simd.splat(u8::from(lines).wrapping_neg()),
            after_atom: ShiftCarry(zero),
            open,
            line_feeds: zero,
            faults: zero,
        }
    }

    /// Returns the next plane's marks, and a mask of the bytes to keep for the skeleton:
    /// punctuation, numbers and words, each string's opening quote, and a space after a number or
    /// word, so that `1 2` does not become `12`. JSON Lines keeps its LFs too.
    ///
    /// The grammar needs only the first two of a run of digits, to find a leading zero. A run that
    /// crosses into the next lane keeps two more there, which does no harm.
    ///
    /// ```text
    /// text  { "id": 1234 , "a": true }
    /// keep  10100010110011010010111111
    /// ```
    #[inline(always)]
    pub fn plane<S: Simd<Vector = V>>(&mut self, simd: S, planes: &Planes<V>) -> (Mark<V>, V) {
        let quote = planes.equal(b'"');
        let string = simd.prefix_xor_plane(quote, &mut self.open);
        self.faults = self.faults | (string & planes.controls());
        let line_feed = planes.equal(b'\n');
        self.line_feeds = self.line_feeds.add_lanes(simd.count_ones(line_feed));

        let (space, punctuation) = (planes.spaces() & !string, planes.punctuation() & !string);
        let atom = !(string | quote | space | punctuation);
        let kept_space = (self.after_atom.of(atom) & space) | (line_feed & self.lines);
        let digit = planes.digits();
        let later_digit = digit & digit.shift_lanes_left(1) & digit.shift_lanes_left(2);
        let keep = (atom & !later_digit) | punctuation | (string & quote) | kept_space;
        (Mark { string, space, punctuation, bracket: planes.0[6], leading: planes.0[1] }, keep)
    }
}
