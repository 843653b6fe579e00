//! The comments of a tree, and the line breaks around them.

use std::ops::Range;

use crate::scan::is_space;
use crate::scan::jsonc::comment_length;
use crate::tree::Tree;

#[derive(Clone, Copy)]
pub struct Comment<'a> {
    pub text: &'a [u8],
    pub start: usize,
    /// Whether a line break comes straight before it, and straight after.
    pub starts_line: bool,
    pub ends_line: bool,
    /// The same, past any comments beside it.
    pub among_first: bool,
    pub among_last: bool,
    pub blank_before: bool,
    pub blank_after: bool,
}

impl<'a> Comment<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_block(&self) -> bool {
        self.text.starts_with(b"/*")
    }

    pub fn ends_line_of_code(&self) -> bool {
        self.among_last && !self.among_first
    }

    /// Whether it has several lines, each of which starts with `*`.
    pub fn is_starred(&self) -> bool {
        let mut later = lines(self.text).skip(1).peekable();
        later.peek().is_some() && later.all(|line| line.trim_ascii_start().starts_with(b"*"))
    }

    pub fn freezes(&self) -> bool {
        let body = &self.text[2..];
        let body = body.strip_suffix(b"*/").filter(|_| self.is_block()).unwrap_or(body);
        body.trim_ascii() == b"prettier-ignore"
    }
}

/// Cut at LF, CRLF and CR.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let cut = text.split(|&byte| byte == b'\n');
    cut.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
}

/// How many line breaks there are among the spaces with which `bytes` starts, up to two.
fn breaks<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    let mut counts = [0; 2];
    for byte in bytes.take_while(|&&byte| is_space(byte)).filter(|byte| b"\r\n".contains(byte)) {
        counts[usize::from(*byte == b'\r')] += 1;
    }
    counts[0].max(counts[1]).min(2)
}

pub struct Comments<'a> {
    text: &'a [u8],
    list: Vec<Comment<'a>>,
}

impl<'a> Comments<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let (text, mut list, mut at) = (tree.written(), Vec::<Comment>::new(), 0);
        // A comment starts with a slash that was blanked.
        while let Some(found) = memchr::memchr(b'/', &text[at..]).filter(|_| tree.is_jsonc()) {
            let (start, rest) = (at + found, &text[at + found..]);
            at = start + 1;
            if tree.text()[start] == b'/' || rest.len() < 2 {
                continue;
            }
            at = start + comment_length(rest).max(2);
            let (before, after) = (breaks(text[..start].iter().rev()), breaks(text[at..].iter()));
            let joins = |last: &Comment| {
                last.among_first && text[last.end()..start].trim_ascii().is_empty()
            };
            list.push(Comment {
                text: &text[start..at],
                start,
                starts_line: before > 0,
                ends_line: after > 0,
                among_first: before > 0 || list.last().is_some_and(joins),
                among_last: after > 0 || at == text.len(),
                blank_before: before > 1,
                blank_after: after > 1,
            });
        }
        for index in (1..list.len()).rev() {
            let (later, earlier) = (list[index], &mut list[index - 1]);
            earlier.among_last |=
                later.among_last && text[earlier.end()..later.start].trim_ascii().is_empty();
        }
        Self { text, list }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline]
    pub fn within(&self, gap: Range<usize>) -> &[Comment<'a>] {
        let rest = &self.list[self.list.partition_point(|comment| comment.start < gap.start)..];
        &rest[..rest.iter().take_while(|comment| comment.start < gap.end).count()]
    }

    /// Divides the comments between two things: those that follow the one, and those that lead up to
    /// the other, which starts at `next`.
    pub fn divide<'b>(&self, comments: &'b [Comment<'a>], next: usize) -> [&'b [Comment<'a>]; 2] {
        let (mut first, mut start) = (comments.len(), next);
        for comment in comments.iter().rev() {
            if comment.among_last || !self.text[comment.end()..start].trim_ascii().is_empty() {
                break;
            }
            (first, start) = (first - 1, comment.start);
        }
        let own_line = comments.iter().position(|comment| comment.among_first);
        comments.split_at(own_line.map_or(first, |own_line| own_line.min(first))).into()
    }

    /// Whether a blank line follows the line on which `gap` starts, or else the line of its comma.
    #[inline]
    pub fn has_blank_line(&self, gap: Range<usize>, from_comma: bool) -> bool {
        let mut comments = self.within(gap.clone()).iter();
        let (mut at, mut waits) = (gap.start, from_comma);
        while at < gap.end {
            match self.text[at] {
                b'/' => at = comments.next().map_or(gap.end, Comment::end) - 1,
                b',' => waits = false,
                b'\r' | b'\n' if !waits => return breaks(self.text[at..].iter()) > 1,
                _ => {}
            }
            at += 1;
        }
        false
    }
}
