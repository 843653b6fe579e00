//! The SIMD scanner: the whole grammar in bulk, with no branch per token.
//!
//! Both of its stages turn bytes into eight bit planes, so that each instruction works on
//! hundreds of bytes. `skeleton` checks the strings, and squeezes out those, white space and most
//! digits: `{"id": 1234, "a": ["x"]}` becomes `{":12,":["]}`. `grammar` checks what is left.
//!
//! The scanner needs no stack of open containers to start from. It leaves a [`ScanSummary`] of
//! what it assumed and what it did, so that chunks can be scanned side by side. It cannot say what
//! is wrong, only that something is.

mod atoms;
mod brackets;
mod escapes;
mod grammar;
mod planes;
mod skeleton;
mod strings;
mod summary;
mod utf8;
mod window;

use std::ops::Range;

pub use summary::{Entry, ScanSummary};

use self::brackets::BracketTracker;
use self::grammar::GrammarChecker;
use self::skeleton::{Scratch, SkeletonBuilder};
use self::window::WINDOW;
use super::locate::ScanCounts;
use super::marks::Marks;
use super::state::ScanRules;
use crate::kernel::{AnyKernel, BLOCK, Simd, Vector, with_kernel};
use crate::syntax::fault::{Container, Expect, Framing};

/// The most bytes in a plane.
const WIDEST_PLANE: usize = 512;
/// How far `brackets` may look past a plane.
const LOOKAHEAD: usize = 3;
/// The room at the start of the skeleton buffer for bytes that are already checked. The last two of
/// them are kept, since they may be needed to tell what the text ends in.
const HISTORY: usize = BLOCK;

/// A number longer than this at the end of a slice is left to the lexer, with the whole slice.
const LONGEST_NUMBER: usize = 1024;

/// The buffer between the two stages.
#[repr(align(64))]
struct Skeleton([u8; HISTORY + WINDOW * BLOCK + 3 * WIDEST_PLANE]);

/// One thread's SIMD scanner: the buffers that it reuses, and the results of its last scan.
pub struct SimdScanner {
    skeleton: Box<Skeleton>,
    scratch: Box<Scratch>,
    /// The storage for the stack of [`BracketTracker`].
    levels: Vec<u8>,
    /// What the last scan counted, if it succeeded.
    pub counts: ScanCounts,
    /// What the last scan assumed and did, if it succeeded.
    pub summary: ScanSummary,
}

impl Default for SimdScanner {
    fn default() -> Self {
        let skeleton = Box::new(Skeleton([0; _]));
        Self {
            skeleton,
            scratch: Box::default(),
            counts: ScanCounts::default(),
            levels: Vec::new(),
            summary: ScanSummary::default(),
        }
    }
}

/// One stretch of text to scan.
pub struct ScanTask<'a> {
    pub rules: ScanRules,
    pub text: &'a [u8],
    /// The part of `text` to scan. It starts between tokens or between a string's characters, and
    /// ends at a [`clean_end`].
    pub range: Range<usize>,
    pub entry: Entry<'a>,
    /// Where to store the marks, or `None` if they are not needed.
    pub marks: Option<&'a mut Marks>,
}

impl SimdScanner {
    /// Returns whether the text is valid, provided that the assumptions in `self.summary` hold.
    /// Also returns false if the scanner cannot tell, or the kernel has no SIMD.
    pub fn scan(&mut self, kernel: AnyKernel, task: ScanTask) -> bool {
        with_kernel!(kernel, simd => self.scan_with(simd, task), _ => false)
    }

    /// Alternates the two stages: fills the skeleton buffer, checks its whole planes, and moves the
    /// unchecked rest to the front.
    #[inline(always)]
    fn scan_with<S: Simd>(&mut self, simd: S, task: ScanTask) -> bool {
        let ScanTask { rules, text, range, entry, mut marks } = task;
        let plane = S::Vector::BYTES * 8;
        let lines = rules.framing == Framing::Lines;
        let skeleton = &mut self.skeleton.0;
        let mut builder = SkeletonBuilder::new(
            simd,
            text,
            range.clone(),
            entry.in_string(),
            lines,
            &mut self.scratch,
        );
        let (mut length, enough) = (HISTORY, HISTORY + plane + LOOKAHEAD);
        if !builder.fill(simd, skeleton, &mut length, enough, marks.as_deref_mut()) {
            return false;
        }

        let (container, expect) = entry.resolve(rules, &skeleton[HISTORY..length]);
        self.summary.begin(entry.in_string(), (length > HISTORY).then_some(expect), container);
        let mut brackets = BracketTracker::new(&mut self.levels, &mut self.summary, entry.stack());
        let mut grammar = GrammarChecker::new(simd, rules.framing, expect);
        // A string that comes first is a key if one was expected.
        skeleton[HISTORY - 1] =
            if matches!(expect, Expect::Key | Expect::FirstKey) { b',' } else { 0 };
        loop {
            let done = builder.is_done();
            let ready = if done {
                length
            } else {
                length - LOOKAHEAD - (length - LOOKAHEAD - HISTORY) % plane
            };
            if done {
                skeleton[length..length + plane + LOOKAHEAD].fill(b' ');
            }
            let is_valid = simd.enter(
                #[inline(always)]
                || grammar.check(simd, &mut brackets, &skeleton[HISTORY..], ready - HISTORY),
            );
            if !is_valid || brackets.rise() > rules.max_depth {
                return false;
            }
            if done {
                break;
            }
            skeleton.copy_within(ready - 2..length, HISTORY - 2);
            length -= ready - HISTORY;
            if !builder.fill(simd, skeleton, &mut length, enough, marks.as_deref_mut()) {
                return false;
            }
        }
        let container = brackets.finish();
        self.counts = builder.counts();
        self.summary.ends_in_string = builder.in_string();
        self.summary.end =
            expect_after(rules, container, skeleton[length - 2], skeleton[length - 1]);
        builder.in_string() || range.is_empty() || !is_atom_byte(text[range.end - 1])
    }
}

/// Returns what may follow a skeleton whose last two bytes are `before` and `last`.
fn expect_after(rules: ScanRules, container: Container, before: u8, last: u8) -> Expect {
    match (last, container) {
        (b'{', _) => Expect::FirstKey,
        (b'[', _) => Expect::FirstElement,
        (b':', _) => Expect::Value,
        (b',', Container::Object) => Expect::Key,
        (b',', _) => Expect::Element,
        (b'"', Container::Object) if matches!(before, b'{' | b',') => Expect::Colon,
        (b'\n', _) if rules.framing == Framing::Lines => Expect::Record,
        _ => rules.after_value(container),
    }
}

/// Returns whether `byte` could be part of an atom: a number or a word.
pub fn is_atom_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
}

/// Returns where a scan of `range` should stop, so as not to end within a number, word, escape or
/// character. The lexer takes the rest.
pub fn clean_end(text: &[u8], range: Range<usize>) -> usize {
    let text = &text[range.clone()];
    let run = |end: usize, most: usize, test: fn(u8) -> bool| {
        text[..end].iter().rev().take(most).take_while(|&&byte| test(byte)).count()
    };
    let mut end = text.len();
    // A run that reaches the limit is not cut off. Outside a string, the scan then fails.
    end -= run(end, LONGEST_NUMBER, is_atom_byte) % LONGEST_NUMBER;
    if run(end, 1, |byte| !byte.is_ascii()) == 1 {
        end = (end - run(end, 3, |byte| byte & 0xC0 == 0x80)).saturating_sub(1);
    }
    let after_backslash = end - run(end, 5, is_atom_byte);
    // Of a run of backslashes, an odd one out starts an escape.
    if run(after_backslash, usize::MAX, |byte| byte == b'\\') % 2 == 1 {
        end = after_backslash - 1;
    }
    range.start + end
}
