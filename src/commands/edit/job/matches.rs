//! `--set` and `--delete` at each match of a JSONPath.
//!
//! The query runs first, and lists where its matches are. The text is then copied, with a change at
//! each of them. A match may become known only after later text has been read, as under a filter.
//! So in a record that spans chunks, text is held back from the first place that may yet match.

use super::parents::{ParentTracker, Parents};
use super::place::NewValue;
use super::sibling_style::JsoncSlice;
use super::writer::{EditStep, EditWriter};
use crate::query::compile;
use crate::query::spans::{MatchSpan, SpanList};
use crate::query::stage::{Program, ProgramRunner};
use crate::record::buffered::BufferedText;
use crate::record::{Chunk, Ending, Fragment, Halt, Needs};
use crate::syntax::jsonpath::{Path, Selector};
use crate::syntax::string::encode_into;

/// An edit of every value that a JSONPath matches.
pub struct MatchesEdit {
    program: Program,
    /// The new value, or `None` to delete the matches.
    value: Option<NewValue>,
    parents: Option<Parents>,
}

impl MatchesEdit {
    /// If `path` ends in a child's name, and a filter comes just before that or the edit `upserts`,
    /// it also adds that member.
    pub fn new(path: &Path, value: Option<NewValue>, upserts: bool, max_value: u64) -> Self {
        let needs = Needs { place: true, only_spans: true, ..Needs::default() };
        let parents =
            path.split_last_name().zip(value.as_ref()).and_then(|((parents, name), value)| {
                let mut key = Vec::new();
                encode_into(name, &mut key);
                let last = parents.segments.last().map_or(&[][..], |last| &last.selectors);
                let adds = upserts || last.iter().any(|it| matches!(it, Selector::Filter(_)));
                (adds || parents.filters().next().is_some()).then(|| Parents {
                    program: compile::program(&parents, needs.clone(), max_value),
                    addition: adds.then(|| (key, value.clone())),
                })
            });
        let program = compile::program(path, Needs { only_outermost: true, ..needs }, max_value);
        Self { program, value, parents }
    }

    /// Whether the edit does the same to a nested value as to a record with that text. It does not
    /// if a new value or member is laid out to suit its place, if the query refers to `$`, or if
    /// its matches can multiply.
    pub fn is_local(&self) -> bool {
        let is_fixed = self.value.as_ref().is_none_or(|value| value.value().fixed().is_some());
        is_fixed && !self.adds_members() && !self.program.reads_root && !self.program.can_multiply
    }

    /// Whether it adds the member that it sets to the objects that lack it.
    pub fn adds_members(&self) -> bool {
        self.parents.as_ref().is_some_and(|parents| parents.addition.is_some())
    }

    pub fn call_depth(&self) -> usize {
        self.program.call_depth()
    }

    pub fn step(&self) -> Box<dyn EditStep + '_> {
        Box::new(MatchesStep {
            plan: self,
            matches: MatchList::new(self),
            held: HeldText::default(),
        })
    }
}

/// One thread's run of a [`MatchesEdit`].
struct MatchesStep<'a> {
    plan: &'a MatchesEdit,
    matches: MatchList<'a>,
    held: HeldText,
}

/// The matches that have been found, in order. Where matches nest, only the outermost is changed.
struct MatchList<'a> {
    runner: ProgramRunner<'a>,
    found: SpanList,
    parents: Option<ParentTracker<'a>>,
    /// The end of the last match that was changed. A match that starts before this is nested in it.
    changed_until: u64,
    /// The end of the match whose change has begun and not ended, if there is one.
    change_end: Option<u64>,
}

/// The text of a record that spans chunks, held until it is known which parts of it match.
#[derive(Default)]
struct HeldText {
    buffer: BufferedText,
    /// The offset in the input at which `buffer` starts.
    offset: u64,
    /// How much of `buffer` has already gone to the writer.
    copied: usize,
}

impl<'a> MatchList<'a> {
    fn new(plan: &'a MatchesEdit) -> Self {
        Self {
            runner: plan.program.runner(),
            found: SpanList::default(),
            parents: plan.parents.as_ref().map(ParentTracker::new),
            changed_until: 0,
            change_end: None,
        }
    }

    fn restart(&mut self) {
        self.found.clear();
        if let Some(parents) = &mut self.parents {
            parents.restart();
        }
        (self.changed_until, self.change_end) = (0, None);
    }

    /// Runs the query on `input`, and adds its matches to the list.
    fn search(&mut self, chunk: &Chunk, input: &[Fragment]) -> Result<(), Halt> {
        self.found.search(&mut self.runner, chunk, input, |end| self.change_end = Some(end))?;
        self.parents.as_mut().map_or(Ok(()), |parents| parents.search(chunk, input))
    }

    /// The offset of the earliest text that may yet prove to be a match, or a parent.
    fn undecided_from(&self) -> Option<u64> {
        let of_parents = self.parents.as_ref().and_then(|parents| parents.runner.buffered_from());
        self.runner.buffered_from().into_iter().chain(of_parents).min()
    }

    /// Changes the matches that start before the offset `until`. The change of a match that ends
    /// after `until` is left open. The writer's text starts at `offset` in the input.
    #[inline(always)]
    fn apply(
        &mut self,
        value: &Option<NewValue>,
        offset: u64,
        until: u64,
        writer: &mut EditWriter,
    ) -> Result<(), Halt> {
        loop {
            if let Some(end) = self.change_end {
                if end > until {
                    return Ok(());
                }
                writer.end_change((end - offset) as usize)?;
                (self.changed_until, self.change_end) = (end, None);
            }
            let next = self.found.take_before(until);
            if let Some(parents) = &mut self.parents {
                parents.advance(
                    offset,
                    self.changed_until,
                    next.map_or(until, |it| it.start),
                    writer,
                )?;
            }
            let Some(MatchSpan { start, end }) = next else { return Ok(()) };
            if start >= self.changed_until {
                if let Some(parents) = &mut self.parents {
                    parents.note_member();
                }
                let start = (start - offset) as usize;
                let new = value.as_ref().map(|value| value.replacing(writer.byte_at(start)));
                writer.begin_change(start, new)?;
                self.change_end = Some(end);
            }
        }
    }
}

impl EditStep for MatchesStep<'_> {
    fn feed(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        writer: &mut EditWriter,
    ) -> Result<(), Halt> {
        match fragments {
            [part] if !part.begins || part.ending != Ending::Complete => {
                self.feed_part(chunk, part, writer)
            }
            [.., last] => self.feed_whole(chunk, fragments, last.end, writer),
            [] => Ok(()),
        }
    }
}

impl MatchesStep<'_> {
    /// Edits whole `records`. The text after the last one is copied up to `end`.
    fn feed_whole(
        &mut self,
        chunk: &Chunk,
        records: &[Fragment],
        end: usize,
        writer: &mut EditWriter,
    ) -> Result<(), Halt> {
        let starts = records[1..].iter().map(|next| next.start);
        let mut pairs = records.iter().zip(starts.chain([end]));
        self.matches.restart();
        if let Err(refusal) = self.matches.search(chunk, records) {
            // The records before the one at fault are still to be edited.
            self.matches = MatchList::new(self.plan);
            if records.len() > 1 {
                pairs.try_for_each(|(record, next)| {
                    self.feed_whole(chunk, &[*record], next, writer)
                })?;
            }
            return Err(refusal);
        }
        for (record, next) in pairs {
            let until = chunk.offset + record.end as u64;
            self.matches.apply(&self.plan.value, chunk.offset, until, writer)?;
            writer.copy_as_space(record.end..next)?;
            writer.end_fragment(next, record.ending)?;
        }
        Ok(())
    }

    /// Edits one `part` of a record that spans chunks, as far as its matches are known.
    fn feed_part(
        &mut self,
        chunk: &Chunk,
        part: &Fragment,
        writer: &mut EditWriter,
    ) -> Result<(), Halt> {
        let Self { plan, matches, held } = self;
        if part.begins {
            matches.restart();
            held.buffer.text.truncate(0);
            (held.offset, held.copied) = (chunk.offset + part.start as u64, 0);
        }
        matches.search(chunk, &[*part])?;
        held.buffer.append(chunk, part.range());
        let end = chunk.offset + part.end as u64;
        let undecided =
            if part.ending == Ending::Complete { None } else { matches.undecided_from() };
        let until = undecided.map_or(end, |from| from.clamp(held.offset + held.copied as u64, end));
        let length = (until - held.offset) as usize;
        let JsoncSlice { json, written } = JsoncSlice::of(&held.buffer.text, 0);
        let text = JsoncSlice { json: &json[..length], written: &written[..length] };
        let mut writer = writer.with_text(text, held.copied);
        matches.apply(&plan.value, held.offset, until, &mut writer)?;
        writer.end_fragment(length, part.ending)?;
        held.copied = length;
        // Copied text is dropped only once it is half of the buffer, so that holding a long text
        // takes linear time.
        if 2 * length >= held.buffer.text.len() {
            held.buffer.text.remove(0..length);
            (held.offset, held.copied) = (until, 0);
        }
        Ok(())
    }
}
