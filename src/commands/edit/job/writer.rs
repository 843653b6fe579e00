//! How an edit writes its output: it has a writer copy the input, and make changes on the way.

use std::ops::Range;

use super::notes::EditNotes;
use super::output::{EditOutput, OpenChange};
use super::sibling_style::JsoncSlice;
use super::splicer::EditValue;
use crate::record::{Chunk, Ending, Fragment, Halt, Output};

/// One thread's run of one edit: it finds the places to change, and tells a writer.
pub trait EditStep: Send {
    /// Copies `fragments` to `writer`, with the changes.
    ///
    /// The fragments are adjacent, so each record comes with the white space after it. There is one
    /// exception: the step of a JSONPath may be given a container's children, with commas between.
    fn feed(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        writer: &mut EditWriter,
    ) -> Result<(), Halt>;
}

/// Copies an input text to an edit's output, with changes on the way.
///
/// Every position that its methods take is an index into the input, and the calls must come in the
/// order of those positions. Most methods first copy the input up to their position.
///
/// ```text
/// input    {"a": 1, "b": 2}
/// index    0     6        15
///
/// call                          output so far
/// enter(0)
/// replace(6..7, true)           {"a": true
/// append(16, "c", 3)            {"a": true, "b": 2, "c": 3
/// leave()
/// end_fragment(16, Complete)    {"a": true, "b": 2, "c": 3}
/// ```
pub struct EditWriter<'text, 'plan, 'out> {
    output: &'text mut EditOutput<'plan>,
    /// The run's output, which the last edit's sink writes to.
    out: &'text mut Output<'out>,
    /// The input.
    text: JsoncSlice<'text>,
    /// The input before this index has been copied or skipped.
    position: usize,
}

impl<'text, 'plan, 'out> EditWriter<'text, 'plan, 'out> {
    /// A writer that copies `text` from index `at` on.
    pub fn new(
        output: &'text mut EditOutput<'plan>,
        out: &'text mut Output<'out>,
        text: JsoncSlice<'text>,
        at: usize,
    ) -> Self {
        Self { output, out, text, position: at }
    }

    /// Returns a writer to the same output that copies another `text`, from index `at` on. An edit
    /// uses this for input that it has held back.
    pub fn with_text<'a>(
        &'a mut self,
        text: JsoncSlice<'a>,
        at: usize,
    ) -> EditWriter<'a, 'plan, 'out> {
        EditWriter { output: self.output, out: self.out, text, position: at }
    }

    /// The byte of the input at `index`, in which comments are blanked.
    #[inline(always)]
    pub fn byte_at(&self, index: usize) -> u8 {
        self.text.json[index]
    }

    /// What the edit has done so far. Changes and additions are noted without being asked.
    pub fn notes(&mut self) -> &mut EditNotes {
        &mut self.output.notes
    }

    /// Copies the input up to `end` unchanged, or skips it if a change has begun and not ended.
    #[inline(always)]
    pub fn copy_to(&mut self, end: usize) -> Result<(), Halt> {
        if self.output.open_change.is_some() {
            self.position = self.position.max(end);
        }
        while self.position < end {
            let range = self.position..end.min(self.position + self.output.piece);
            self.position = range.end;
            self.output.splicer.text.extend(self.text.json, self.text.written, range);
            self.output.spill(self.out)?;
        }
        Ok(())
    }

    /// Copies up to the value at `start`, and writes `value` in its place. If `value` is `None`,
    /// removes the old value, with its key and comma.
    ///
    /// The input is then skipped until [`Self::end_change`], which may come in a later chunk.
    #[inline(always)]
    pub fn begin_change(&mut self, start: usize, value: Option<EditValue>) -> Result<(), Halt> {
        self.copy_to(start)?;
        let new_length = match value {
            Some(value) => self.output.splicer.push_value(value),
            None => self.output.splicer.remove().map(|()| 0),
        };
        self.output.open_change = Some(match new_length {
            Ok(new_length) => OpenChange::Made { new_length },
            Err(failure) => OpenChange::Failed(failure.into()),
        });
        self.output.notes.found = true;
        Ok(())
    }

    /// Ends a change whose old value ends at `end`. Copying goes on from there.
    #[inline(always)]
    pub fn end_change(&mut self, end: usize) -> Result<(), Halt> {
        if let Some(OpenChange::Failed(failure)) = self.output.open_change.take() {
            return Err((*failure).into());
        }
        self.position = end + self.output.splicer.close_tight_hole(&self.text.json[end..]);
        Ok(())
    }

    /// Copies `gap`, the text between two children, so that the next edit sees it as white space.
    /// If there is no next edit, it is left for the next copy.
    #[inline(always)]
    pub fn copy_as_space(&mut self, gap: Range<usize>) -> Result<(), Halt> {
        if !gap.is_empty() && self.output.has_next_edit {
            self.copy_to(gap.start)?;
            self.position = gap.end;
            self.output.splicer.text.push_blanked(&self.text.written[gap]);
        }
        Ok(())
    }

    /// Replaces the value at `old` with `new`, or removes it if `new` is `None`.
    pub fn replace(&mut self, old: Range<usize>, new: Option<EditValue>) -> Result<(), Halt> {
        self.begin_change(old.start, new)?;
        self.end_change(old.end)
    }

    /// Copies up to the opening bracket at `start`, and notes that its container may be appended
    /// to.
    pub fn enter(&mut self, start: usize) -> Result<(), Halt> {
        self.copy_to(start)?;
        Ok(self.output.splicer.enter()?)
    }

    /// Forgets the container that was entered last. Copies nothing.
    pub fn leave(&mut self) {
        self.output.splicer.leave();
    }

    /// Copies up to the closing bracket just before `end`, and adds a last child to that container,
    /// which must be the one entered last. `key` has its quotes, and is `None` in an array.
    pub fn append(&mut self, end: usize, key: Option<&[u8]>, value: EditValue) -> Result<(), Halt> {
        self.copy_to(end - 1)?;
        self.output.notes.added = true;
        Ok(self.output.splicer.append(key, value)?)
    }

    /// Copies up to `end`, where a fragment ends. If its record ends too, sends the record on, or
    /// queues it until there is a piece of output to send.
    #[inline(always)]
    pub fn end_fragment(&mut self, end: usize, ending: Ending) -> Result<(), Halt> {
        self.copy_to(end)?;
        if ending == Ending::Broken {
            // A spill may or may not have met the hole, and that must not decide which error wins.
            self.output.splicer.close_hole_if_known()?;
        }
        if ending != Ending::Complete {
            return Ok(());
        }
        let (start, output) = (self.output.splicer.record_start, &mut *self.output);
        output.splicer.end_record()?;
        let end = output.splicer.record_start;
        if output.is_begun {
            return output.send_part(end, Ending::Complete, self.out);
        }
        output.records.push(Fragment::whole(start..end));
        if end > output.piece { output.send_records(self.out) } else { Ok(()) }
    }
}
