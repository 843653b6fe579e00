//! Layouts that need a tree: Prettier's, and the plain one with its comments kept.

mod comments;
mod items;
mod job;
mod page;
mod rules;
mod width;

use std::borrow::Cow;
use std::path::Path;

pub use job::LayoutPlan;

use self::comments::Comments;
use self::page::{GroupSizes, MeasurePass, Page, PrintPass, Printed};
use self::rules::TreeFormatter;
use crate::diagnostic::{Code, Diagnostic, Finding};
use crate::io::find::names;
use crate::kernel::{AnyKernel, with_kernel};
use crate::record::buffer::Buffer;
use crate::record::cursor::TokenKind;
use crate::record::{Text, too_large};
use crate::scan::Marks;
use crate::scan::jsonc::JsoncBlanker;
use crate::tree::{Tree, deep};

/// Limits the nesting of a record, because the formatter recurses.
const MAX_DEPTH: usize = 1000;
/// The stack that the formatter needs for each level of nesting, with a margin.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 8 << 10 } else { 4 << 10 };
/// How often any text may be formatted again. A comment that has moved can attach to another token
/// in the next pass, and move again.
const USUAL_PASSES: usize = 8;
/// A run of comments can take two more passes for each. Those go over at most this many bytes in all.
const MOST_EXTRA_WORK: usize = 16 << 20;

fn too_deep() -> Diagnostic {
    let message = format!("nesting is deeper than {MAX_DEPTH} levels, the limit of this layout");
    Diagnostic::error(Code::MaxDepth, message)
}

/// The set of rules that decides where lines break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// A container stays on one line if it fits the width.
    Plain,
    /// Prettier's rules.
    Prettier,
    /// Every non-empty container is broken, as by `JSON.stringify`. Package managers write this.
    Stringify,
}

/// The settings of a layout.
#[derive(Clone, Copy, Debug)]
pub struct LayoutOptions {
    pub flavour: Flavour,
    /// The columns for each level of indentation, which is also the width of a tab.
    pub indent: usize,
    pub tabs: bool,
    /// The number of columns that a line should fit.
    pub width: usize,
    pub sort_keys: bool,
    pub line_end: &'static str,
    /// Whether an object on one line has spaces inside its braces. Prettier's flavour only.
    pub bracket_spacing: bool,
    /// Whether an object may go on one line even if the input has a line break before its first
    /// key. Prettier's flavour only.
    pub collapse: bool,
    /// Whether a broken container has a comma after its last child. Prettier's flavour only.
    pub trailing_commas: bool,
}

impl LayoutOptions {
    pub const PRETTIER: Self = Self {
        flavour: Flavour::Prettier,
        indent: 2,
        tabs: false,
        width: 80,
        sort_keys: false,
        line_end: "\n",
        bracket_spacing: true,
        collapse: false,
        trailing_commas: true,
    };

    /// Adjusts the options for a file's name, as Prettier does.
    pub fn for_name(mut self, path: &Path) -> Self {
        if self.flavour == Flavour::Prettier && names::is_written_by_npm(path) {
            self.flavour = Flavour::Stringify;
        }
        self.trailing_commas &= names::takes_trailing_commas(path);
        self
    }

    /// Returns the formatted text of `tree`, which formatting again would not change. Fails if the
    /// text is longer than `limit` bytes.
    pub fn apply(&self, kernel: AnyKernel, tree: &Tree, limit: u64) -> Result<Printed, Finding> {
        let refuse = |offset, diagnostic| Err(Finding { offset, diagnostic });
        if let Some(offset) = tree.first_deeper_than(MAX_DEPTH) {
            return refuse(offset, too_deep());
        }
        deep::with_room(tree.depth() * STACK_PER_LEVEL, || {
            self.format_until_stable(kernel, tree, limit)
        })
        .unwrap_or_else(|diagnostic| refuse(0, diagnostic))
    }

    /// Formats the text repeatedly, until it stays the same.
    fn format_until_stable(
        &self,
        kernel: AnyKernel,
        tree: &Tree,
        limit: u64,
    ) -> Result<Printed, Finding> {
        let refuse = |offset, diagnostic| Err(Finding { offset, diagnostic });
        let comments = Comments::of(tree);
        let mut text = self.format_once(tree, &comments, limit);
        let affordable = MOST_EXTRA_WORK / text.size().max(1);
        for _ in 0..USUAL_PASSES + affordable.min(2 * comments.within(0..usize::MAX).len()) {
            if text.size() as u64 > limit {
                return refuse(0, too_large("the text once it is laid out", limit));
            } else if comments.is_empty() || text.around.bytes() == tree.written() {
                return Ok(text);
            }
            // A text with comments has no islands.
            let Some(json) = self.confirm(kernel, tree, text.around.bytes()) else { break };
            let again = Tree::of_jsonc(kernel, &json, text.around.bytes());
            let next = self.format_once(&again, &Comments::of(&again), limit).around;
            if std::mem::replace(&mut text.around, next).bytes() == text.around.bytes() {
                return Ok(text);
            }
        }
        refuse(0, Self::content_changed_error())
    }

    /// The error for a text that could not be formatted without changing its tokens or comments.
    pub fn content_changed_error() -> Diagnostic {
        let message = "left alone, because no layout was found that keeps every token and comment";
        Diagnostic::error(Code::HasComments, message).hint("give each comment a line of its own")
    }

    fn format_once(&self, tree: &Tree, comments: &Comments, limit: u64) -> Printed {
        let sizes = if comments.is_empty() {
            GroupSizes::OnDemand(0)
        } else {
            let page =
                TreeFormatter::new(MeasurePass::new(self.flavour), self, tree, comments).document();
            GroupSizes::Measured(page.sizes.into_iter())
        };
        let page = PrintPass::new(*self, sizes, limit.try_into().unwrap_or(usize::MAX));
        TreeFormatter::new(page, self, tree, comments).document().out
    }

    /// Formats the container that `tree` holds, which has no comments and stands within `depth`
    /// others, and appends it to `out`. Returns false, and appends nothing, unless it is broken
    /// wherever it starts, as only then is its layout independent of the text around it; or if its
    /// text is longer than `limit`.
    fn format_island(&self, tree: &Tree, depth: usize, limit: usize, out: &mut Buffer) -> bool {
        let (comments, start) = (&Comments::of(tree), out.len());
        let mut measurer = TreeFormatter::new(MeasurePass::new(self.flavour), self, tree, comments);
        if measurer.size_of(tree.root()) as usize <= self.width {
            return false;
        }
        let mut page = PrintPass::new(*self, GroupSizes::OnDemand(0), start + limit);
        page.out.around = std::mem::take(out);
        page.indent(depth as isize);
        *out = TreeFormatter::new(page, self, tree, comments).root_value().out.around;
        let fits = out.len() <= start + limit;
        out.truncate(if fits { usize::MAX } else { start });
        fits
    }

    /// Checks that `text` has the same tokens and the same comments as `tree`: in the same order, or
    /// with `sort_keys` in any order. Returns `text` with its comments and trailing commas blanked,
    /// or `None` if the check fails.
    pub fn confirm(&self, kernel: AnyKernel, tree: &Tree, text: &[u8]) -> Option<Vec<u8>> {
        let mut json = Vec::new();
        JsoncBlanker::new(kernel, false, usize::MAX).link(None, text, &mut json, true);
        let json = if json.is_empty() { text.to_vec() } else { json };
        let is_same = if self.sort_keys {
            sorted_pieces(tree) == sorted_pieces(&Tree::of_jsonc(kernel, &json, text))
        } else {
            tokens_and_comments(kernel, tree.text(), tree.written())
                == tokens_and_comments(kernel, &json, text)
        };
        is_same.then_some(json)
    }
}

/// Returns a text's tokens, and its comments, each run together without white space.
fn tokens_and_comments(kernel: AnyKernel, json: &[u8], written: &[u8]) -> [Vec<u8>; 2] {
    let blanked = written.iter().zip(json).filter(|(written, json)| written != json);
    let comments = blanked
        .map(|(&written, _)| written)
        .filter(|&byte| byte != b',' && !byte.is_ascii_whitespace());
    let (marks, mut tokens) = (Marks::of(kernel, json), Buffer::default());
    let text = Text::new(json, &marks);
    with_kernel!(kernel, kernel => text.minify(kernel, 0..json.len(), &mut tokens));
    [tokens.bytes().to_vec(), comments.collect()]
}

/// Returns a tree's tokens, and its comments without their white space, in sorted order.
fn sorted_pieces(tree: &Tree) -> Vec<Cow<'_, [u8]>> {
    let tokens = tree.tokens().map(|token| match token.kind() {
        TokenKind::Key | TokenKind::String | TokenKind::Atom => token.text().into(),
        _ => tree.text()[token.start()..][..1].into(),
    });
    let comments = Comments::of(tree);
    let comments = comments.within(0..usize::MAX).iter();
    let comments = comments
        .map(|it| it.text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect());
    let mut pieces = Vec::from_iter(tokens.chain(comments));
    pieces.sort_unstable();
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorted_keys_are_confirmed_token_by_token() {
        let options = LayoutOptions { sort_keys: true, ..LayoutOptions::PRETTIER };
        let tree = Tree::of(AnyKernel::SWAR, br#"{"b":12,"a":3}"#);
        let confirm =
            |text: &str| options.confirm(AnyKernel::SWAR, &tree, text.as_bytes()).is_some();
        assert!(confirm(r#"{ "a": 3, "b": 12 }"#));
        assert!(!confirm(r#"{ "a": 3, "b": 21 }"#));
        assert!(!confirm(r#"{ "a": 3, "b": 12 } // new"#));
    }
}
