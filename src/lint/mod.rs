//! `--deny`: things that the grammar allows but other programs get wrong. It streams, and holds
//! only the keys of the objects that are open.

pub mod checks;
mod keys;
mod quick_check;
mod scalars;

use std::ops::Range;

use self::keys::OpenKeys;
use self::quick_check::QuickLint;
use self::scalars::{StreamedNumber, StreamedString};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::record::cursor::{Cursor, Token, TokenKind, TokenPath};
use crate::record::{Chunk, Ending, Fragment, Halt, too_large};

/// Which of the checks of `--deny` are turned on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lints {
    pub duplicate_keys: bool,
    pub lone_surrogates: bool,
    pub unsafe_numbers: bool,
    pub noncharacters: bool,
}

/// A callback that receives each finding, and may stop the run.
type Report<'a> = dyn FnMut(Diagnostic) -> Result<(), Halt> + 'a;

/// Checks a stream of records for the enabled [`Lints`].
pub struct Linter {
    cursor: Cursor,
    token_linter: TokenLinter,
    quick_check: QuickLint,
}

/// Checks one token at a time, and keeps what it needs of a token that spans chunks.
#[derive(Default)]
struct TokenLinter {
    lints: Lints,
    /// The limit, in bytes, on the text of the keys that are held.
    limit: u64,
    keys: OpenKeys,
    /// Where the current key or scalar starts, if it began in an earlier chunk.
    token_start: Option<Place>,
    /// The text so far of a key that spans chunks.
    key_buffer: Vec<u8>,
    number: StreamedNumber,
    string: StreamedString,
}

impl Linter {
    /// With `with_pointers`, findings carry a JSON Pointer. `limit` bounds the bytes of held keys.
    pub fn new(lints: Lints, with_pointers: bool, limit: u64) -> Self {
        let cursor = if with_pointers { Cursor::with_path() } else { Cursor::default() };
        Self {
            cursor,
            token_linter: TokenLinter { lints, limit, ..TokenLinter::default() },
            quick_check: QuickLint::default(),
        }
    }

    /// Returns `true` if a whole value certainly has nothing to report, and `false` if it may have.
    /// This is much quicker than [`Linter::feed`].
    pub fn is_clean(&mut self, chunk: &Chunk, value: Range<usize>) -> bool {
        self.quick_check.is_clean(self.token_linter.lints, chunk, value)
    }

    /// Checks the next fragment of a record, and passes each finding to `report`.
    pub fn feed(
        &mut self,
        chunk: &Chunk,
        fragment: &Fragment,
        report: &mut Report,
    ) -> Result<(), Halt> {
        let is_whole = fragment.begins && fragment.ending == Ending::Complete;
        if is_whole
            && fragment.range().len() as u64 <= self.token_linter.limit
            && self.is_clean(chunk, fragment.range())
        {
            return Ok(());
        }
        let Self { cursor, token_linter, .. } = self;
        if fragment.begins {
            token_linter.keys.clear();
            token_linter.token_start = None;
            token_linter.string = StreamedString::default();
        }
        if let Some(place) = &mut token_linter.token_start {
            chunk.locator.complete(place);
        }
        // Islands are skipped, except near the limit, where their keys must be counted too.
        let may_skip = token_linter.keys.input_bytes
            + (token_linter.key_buffer.len() + fragment.range().len()) as u64
            <= token_linter.limit;
        let islands = if may_skip { chunk.islands } else { None };
        for (part, _) in (Chunk { islands, ..*chunk }).parts_around_islands(fragment) {
            cursor.read(&chunk.text, &part, |token, path| {
                match token.kind {
                    TokenKind::Object | TokenKind::Array => token_linter.keys.open(),
                    TokenKind::Close => token_linter.keys.close(),
                    _ => token_linter.check_token(chunk, fragment, token, path, report)?,
                }
                Ok::<_, Halt>(())
            })?;
        }
        if fragment.ending == Ending::Continued {
            token_linter.keys.locate(chunk.locator);
        }
        Ok(())
    }
}

impl TokenLinter {
    /// Checks a key or scalar, or the part of one that lies in this chunk.
    #[inline(always)]
    fn check_token(
        &mut self,
        chunk: &Chunk,
        fragment: &Fragment,
        token: Token,
        path: Option<&TokenPath>,
        report: &mut Report,
    ) -> Result<(), Halt> {
        let Self { lints, limit, keys, token_start, key_buffer, .. } = self;
        let (mut bytes, offset) =
            (&chunk.text.bytes[token.range.clone()], chunk.offset + token.range.start as u64);
        let start = token_start.as_ref().map_or(offset, |place| place.position.offset);
        let place = || token_start.clone().unwrap_or_else(|| chunk.locator.place(start));
        let mut report = |finding, container, place| {
            let pointer = path.and_then(|path| path.pointer(container));
            report(Diagnostic { pointer, ..finding }.at(place))
        };
        let is_held = token.kind == TokenKind::Key && lints.duplicate_keys;
        let end = if token.ends { offset + bytes.len() as u64 } else { chunk.sure_end(fragment) };
        let last_allowed = start.saturating_add(limit.saturating_sub(keys.input_bytes));
        let fits = !is_held || end <= last_allowed;

        if token.kind != TokenKind::Atom && (lints.lone_surrogates || lints.noncharacters) {
            let within_limit =
                if fits { bytes.len() } else { last_allowed.saturating_sub(offset) as usize };
            self.string.check(*lints, &bytes[..within_limit], offset, end, |offset, finding| {
                report(finding, token.kind == TokenKind::Key, chunk.locator.place(offset))
            })?;
        }
        if !fits {
            return Err(too_large("the text of the keys held for --deny", *limit)
                .at(place())
                .into());
        }
        let finding = if is_held {
            if !(token.begins && token.ends) {
                if token.begins {
                    key_buffer.clear();
                }
                key_buffer.extend_from_slice(bytes);
                bytes = key_buffer;
            }
            let position = token_start.as_ref().map(|place| place.position);
            token.ends.then(|| keys.add(bytes, start, position, chunk.locator)).flatten().map(
                |first| {
                    Diagnostic::error(
                        Code::DuplicateKey,
                        format!("duplicate key {}", scalars::quote_token(bytes)),
                    )
                    .note(format!("it is first given at {}:{}", first.line, first.column))
                    .hint("most programs keep only the last value; remove or rename one")
                },
            )
        } else if token.kind == TokenKind::Atom && lints.unsafe_numbers {
            self.number.check(bytes, &token)
        } else {
            None
        };
        if let Some(finding) = finding {
            report(finding, false, place())?;
        }
        if token.begins != token.ends {
            *token_start = token.begins.then(place);
        }
        Ok(())
    }
}
