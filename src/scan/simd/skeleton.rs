//! The first stage: goes through the text a window at a time, and squeezes out its skeleton.

use std::ops::Range;

use super::strings::StringFinder;
use super::window::{EscapeUtf8Checker, PlaneWindow, WINDOW};
use crate::kernel::{BLOCK, Simd, Vector, unroll_eight};
use crate::scan::locate::ScanCounts;
use crate::scan::marks::{self, Mark, Marks};

/// The first stage's buffers for one window of text.
pub struct Scratch {
    window: PlaneWindow,
    /// For each block, a mask of the bytes that go into the skeleton; then a few spare lanes.
    keeps: [u64; WINDOW + 8],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { window: PlaneWindow::default(), keeps: [0; _] }
    }
}

/// The first stage of a scan. It checks the strings of a text, and produces its skeleton.
pub struct SkeletonBuilder<'a, V> {
    text: &'a [u8],
    range: Range<usize>,
    /// The index of the next plane's first byte. The last plane has at least one byte of padding,
    /// which exposes an escape or a character that is cut short.
    at: usize,
    strings: StringFinder<V>,
    escapes_and_utf8: EscapeUtf8Checker<V>,
    scratch: &'a mut Scratch,
}

impl<'a, V: Vector> SkeletonBuilder<'a, V> {
    const PLANE: usize = V::LANES * BLOCK;

    #[inline(always)]
    pub fn new<S: Simd<Vector = V>>(
        simd: S,
        text: &'a [u8],
        range: Range<usize>,
        in_string: bool,
        lines: bool,
        scratch: &'a mut Scratch,
    ) -> Self {
        let at = range.start / Self::PLANE * Self::PLANE;
        Self {
            text,
            range,
            at,
            strings: StringFinder::new(simd, in_string, lines),
            escapes_and_utf8: EscapeUtf8Checker::new(simd.splat(0)),
            scratch,
        }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.at > self.range.end
    }

    #[inline(always)]
    pub fn in_string(&self) -> bool {
        self.strings.open
    }

    #[inline(always)]
    pub fn counts(&self) -> ScanCounts {
        ScanCounts {
            range: self.range.clone(),
            line_feeds: self.strings.line_feeds.to_lanes().iter().sum(),
            continuations: self.escapes_and_utf8.continuations.to_lanes().iter().sum(),
        }
    }

    /// Appends to `skeleton[..length]` until it has `enough` bytes, or the text is done. Returns
    /// whether the strings were valid.
    #[inline(always)]
    pub fn fill<S: Simd<Vector = V>>(
        &mut self,
        simd: S,
        skeleton: &mut [u8],
        length: &mut usize,
        enough: usize,
        mut marks: Option<&mut Marks>,
    ) -> bool {
        let Scratch { window, keeps } = &mut *self.scratch;
        while *length < enough && self.at <= self.range.end {
            let (start, first_block) = (self.at, self.at / BLOCK);
            let whole = (self.range.end - start).min(WINDOW * BLOCK) / Self::PLANE * Self::PLANE;
            let is_edge = start < self.range.start || whole == 0;
            let padded: [u8; super::WIDEST_PLANE];
            let text = if is_edge {
                padded = marks::padded(self.text, start, &self.range);
                &padded[..Self::PLANE]
            } else {
                &self.text[start..start + whole]
            };
            self.at += text.len();
            if !self.escapes_and_utf8.read(simd, text, window) {
                return false;
            }
            let (strings, range) = (&mut self.strings, &self.range);
            // Each case is a loop of its own, as a test within the loop costs a tenth of the scan.
            match marks.as_deref_mut() {
                None => find_strings(simd, strings, text, window, keeps, |_, _| ()),
                Some(marks) if is_edge => find_strings(
                    simd,
                    strings,
                    text,
                    window,
                    keeps,
                    #[inline(always)]
                    move |block, mark| marks.set_plane_within(first_block + block, mark, range),
                ),
                Some(marks) => find_strings(
                    simd,
                    strings,
                    text,
                    window,
                    keeps,
                    #[inline(always)]
                    move |block, mark| marks.set_plane(first_block + block, mark),
                ),
            }
            *length += simd.enter(
                #[inline(always)]
                || squeeze(simd, text, keeps, &mut skeleton[*length..]),
            );
        }
        !self.strings.faults.any()
    }
}

/// Finds the strings in `window`, and fills `keeps`. Calls `set_mark` with each plane's first block
/// and its marks.
#[inline(always)]
fn find_strings<S: Simd>(
    simd: S,
    state: &mut StringFinder<S::Vector>,
    text: &[u8],
    window: &PlaneWindow,
    keeps: &mut [u64; WINDOW + 8],
    mut set_mark: impl FnMut(usize, Mark<S::Vector>),
) {
    simd.enter(
        #[inline(always)]
        move || {
            let (lanes, mut strings) = (S::Vector::LANES, *state);
            for (index, keeps) in keeps[..text.len() / BLOCK].chunks_exact_mut(lanes).enumerate() {
                let block = index * lanes;
                // This loop reads no text, so memory would stand idle until the next window.
                for ahead in block..block + lanes {
                    simd.prefetch(text.as_ptr_range().end.wrapping_add(ahead * BLOCK));
                }
                let (mark, keep) = strings.plane(simd, &window.planes(simd, block));
                keeps.copy_from_slice(&keep.to_lanes()[..lanes]);
                set_mark(block, mark);
            }
            *state = strings;
        },
    );
}

/// Copies the bytes of `text` that `keeps` marks to `out`, and returns their count.
#[inline(always)]
fn squeeze<S: Simd>(simd: S, text: &[u8], keeps: &[u64; WINDOW + 8], out: &mut [u8]) -> usize {
    let (lanes, mut length) = (S::Vector::LANES, 0);
    for (index, blocks) in text.as_chunks::<BLOCK>().0.chunks_exact(lanes).enumerate() {
        let keeps = keeps[index * lanes % WINDOW..].first_chunk().expect("spare lanes");
        let plane = simd.load_lanes(keeps);
        // Slicing once a plane lets the compiler drop the checks for each block.
        let room = &mut out[length..length + (lanes + 1) * BLOCK];
        if !(!plane).any() {
            room[..lanes * BLOCK].copy_from_slice(blocks.as_flattened());
            length += lanes * BLOCK;
        } else if plane.any() {
            let mut used = 0;
            // Unrolled, as a loop would not be.
            unroll_eight(
                #[inline(always)]
                |lane| {
                    if lane < lanes {
                        let room = room[used..].first_chunk_mut().expect("room for a plane");
                        used += simd.squeeze(&blocks[lane], &keeps[lane], room);
                    }
                },
            );
            length += used;
        }
    }
    length
}
