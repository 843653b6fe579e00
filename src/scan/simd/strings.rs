//! The first stage's rules: finds and checks the strings in a plane of text.

use super::escapes::Escapes;
use super::planes::{Nearby, Next, Planes};
use super::utf8::Utf8;
use crate::kernel::{Simd, Vector};
use crate::scan::marks::Mark;

/// The state of rules that most planes have no use for.
pub struct RareRules<V> {
    escapes: Escapes<V>,
    utf8: Utf8<V>,
    /// By lane, as are the line feeds.
    pub continuations: V,
}

impl<V: Vector> RareRules<V> {
    #[inline(always)]
    pub fn new(zero: V) -> Self {
        Self { escapes: Escapes::new(zero), utf8: Utf8::new(zero), continuations: zero }
    }
}

#[derive(Clone, Copy)]
pub struct Strings<V> {
    /// All ones in JSON Lines, and else zero.
    lines: V,
    after_atom: Next<V>,
    /// Whether a string is open.
    pub open: bool,
    backslashes: Nearby,
    wide_bytes: Nearby,
    pub line_feeds: V,
    pub faults: V,
}

impl<V: Vector> Strings<V> {
    #[inline(always)]
    pub fn new<S: Simd<Vector = V>>(simd: S, open: bool, lines: bool) -> Self {
        let zero = simd.splat(0);
        Self {
            lines: simd.splat(u8::from(lines).wrapping_neg()),
            after_atom: Next(zero),
            open,
            backslashes: Nearby::default(),
            wide_bytes: Nearby::default(),
            line_feeds: zero,
            faults: zero,
        }
    }

    /// Gives the marks, and the bytes of the skeleton: punctuation, numbers and words, each
    /// string's opening quote, and a space behind a number or word, so that `1 2` does not become
    /// `12`. JSON Lines keeps its LFs too.
    ///
    /// ```text
    /// text  { "id": 12 , "a": true }
    /// keep  101000101111010010111111
    /// ```
    #[inline(always)]
    pub fn plane<S: Simd<Vector = V>>(
        &mut self,
        simd: S,
        rare: &mut RareRules<V>,
        planes: &Planes<V>,
    ) -> (Mark<V>, V) {
        let (mut quote, backslash) = (planes.equal(b'"'), planes.equal(b'\\'));
        if self.backslashes.any(backslash) {
            let (escaped, faults) = rare.escapes.check(simd, planes, backslash);
            quote = quote & !escaped;
            self.faults = self.faults | faults;
        }
        if self.wide_bytes.any(planes.0[7]) {
            let (continuations, faults) = rare.utf8.check(planes);
            rare.continuations = rare.continuations.add_lanes(simd.count_ones(continuations));
            self.faults = self.faults | faults;
        }
        let string = simd.prefix_xor_plane(quote, &mut self.open);
        self.faults = self.faults | (string & planes.controls());
        let line_feed = planes.equal(b'\n');
        self.line_feeds = self.line_feeds.add_lanes(simd.count_ones(line_feed));

        let (space, punctuation) = (planes.spaces() & !string, planes.punctuation() & !string);
        let atom = !(string | quote | space | punctuation);
        let kept_space = (self.after_atom.of(atom) & space) | (line_feed & self.lines);
        let keep = atom | punctuation | (string & quote) | kept_space;
        (Mark { string, space, punctuation, bracket: planes.0[6], leading: planes.0[1] }, keep)
    }
}
