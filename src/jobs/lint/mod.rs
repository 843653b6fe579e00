//! `--deny`: things that the grammar allows but other programs get wrong. It streams, and holds
//! only the keys of the objects that are open.

mod keys;
mod scalars;

use std::ops::Range;

use super::held::too_large;
use super::{Chunk, Ending, Fragment, Halt, Output};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Place};
use keys::Path;
use scalars::Characters;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lints {
    pub duplicate_keys: bool,
    pub lone_surrogates: bool,
    pub unsafe_numbers: bool,
    pub noncharacters: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Key,
    String,
    Atom,
}

/// The scalar in hand.
struct Scalar {
    kind: Kind,
    offset: u64,
    /// Known only if it began in an earlier chunk.
    place: Option<Place>,
}

impl Scalar {
    fn place(&self, chunk: &Chunk) -> Place {
        self.place.clone().unwrap_or_else(|| chunk.locator.place(self.offset))
    }
}

pub struct Linter {
    lints: Lints,
    limit: u64,
    path: Path,
    wants_key: bool,
    unfinished: Option<Scalar>,
    /// What earlier chunks had of an unfinished key or number.
    head: Vec<u8>,
    characters: Characters,
}

impl Linter {
    pub fn new(lints: Lints, limit: u64) -> Self {
        Self {
            lints,
            limit,
            path: Path::new(lints.duplicate_keys),
            wants_key: false,
            unfinished: None,
            head: Vec::new(),
            characters: Characters::default(),
        }
    }

    pub fn feed(
        &mut self,
        chunk: &Chunk,
        fragment: &Fragment,
        out: &mut Output,
    ) -> Result<(), Halt> {
        let (text, end) = (&chunk.text, fragment.end);
        let mut at = fragment.start;
        let unfinished = self.unfinished.take();
        if fragment.begins {
            self.path.clear();
            self.characters = Characters::default();
            self.wants_key = false;
        } else if let Some(mut scalar) = unfinished {
            scalar.place.iter_mut().for_each(|place| chunk.locator.complete(place));
            at = self.scalar(chunk, fragment, scalar, at..at, out)?;
        }
        while let Some(start) = text.next_token(at..end) {
            at = start + 1;
            let kind = match text.bytes[start] {
                byte @ (b'[' | b'{') => {
                    self.wants_key = byte == b'{';
                    self.path.open(self.wants_key);
                    continue;
                }
                b']' | b'}' => {
                    self.path.close();
                    continue;
                }
                b',' => {
                    self.wants_key = self.path.next();
                    continue;
                }
                b':' => {
                    self.wants_key = false;
                    continue;
                }
                b'"' if self.wants_key => Kind::Key,
                b'"' => Kind::String,
                _ => Kind::Atom,
            };
            self.head.clear();
            let scalar = Scalar { kind, offset: chunk.offset + start as u64, place: None };
            at = self.scalar(chunk, fragment, scalar, start..at, out)?;
        }
        if fragment.ending == Ending::Continued {
            self.path.locate_keys(chunk.locator);
        }
        Ok(())
    }

    /// Takes as much of a scalar as the fragment has, of which `seen` is known to belong to it.
    /// Gives the index past that.
    fn scalar(
        &mut self,
        chunk: &Chunk,
        fragment: &Fragment,
        mut scalar: Scalar,
        seen: Range<usize>,
        out: &mut Output,
    ) -> Result<usize, Halt> {
        let rest = seen.end..fragment.end;
        let found = if scalar.kind == Kind::Atom {
            chunk.text.atom_end(rest)
        } else {
            chunk.text.string_end(rest)
        };
        let end = found.unwrap_or(fragment.end);
        let complete = found.is_some() || fragment.ending == Ending::Complete;
        let mut bytes = &chunk.text.bytes[seen.start..end];
        let needed =
            scalar.kind == Kind::Key || (scalar.kind == Kind::Atom && self.lints.unsafe_numbers);
        let room = self.limit.saturating_sub(self.path.key_bytes() + self.head.len() as u64);
        let sure_end = if complete { chunk.offset + end as u64 } else { chunk.sure_end(fragment) };
        let fits =
            !needed || self.path.key_bytes() + sure_end.saturating_sub(scalar.offset) <= self.limit;

        if scalar.kind != Kind::Atom && (self.lints.lone_surrogates || self.lints.noncharacters) {
            let admitted = if fits { bytes } else { &bytes[..bytes.len().min(room as usize)] };
            self.characters.check(
                self.lints,
                admitted,
                chunk.offset + seen.start as u64,
                |offset, finding| {
                    let pointer = self.path.pointer(scalar.kind == Kind::Key);
                    out.report(finding.pointer(pointer).at(chunk.locator.place(offset)))
                },
            )?;
        }
        if !fits {
            let what = if scalar.kind == Kind::Key { "the text of the keys" } else { "a number" };
            return Err(too_large(&format!("{what} held for --deny"), self.limit)
                .at(scalar.place(chunk))
                .into());
        }
        if needed && (!complete || scalar.place.is_some()) {
            self.head.extend_from_slice(bytes);
            bytes = &self.head;
        }
        if !complete {
            scalar.place = Some(scalar.place(chunk));
            self.unfinished = Some(scalar);
            return Ok(end);
        }
        let finding = match scalar.kind {
            Kind::Key => {
                let position = scalar.place.as_ref().map(|place| place.position);
                self.path.key(bytes, scalar.offset, position, chunk.locator).map(|first| {
                    Diagnostic::error(
                        Code::DuplicateKey,
                        format!("duplicate key {}", scalars::clip(bytes)),
                    )
                    .note(format!("it is first given at {}:{}", first.line, first.column))
                    .hint("most programs keep only the last value; remove or rename one")
                })
            }
            Kind::Atom if needed => scalars::check_number(bytes),
            _ => None,
        };
        if let Some(finding) = finding {
            out.report(finding.pointer(self.path.pointer(false)).at(scalar.place(chunk)))?;
        }
        Ok(end)
    }
}
