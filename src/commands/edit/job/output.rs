//! The output of one edit, while it is still near enough to be changed.

use super::notes::EditNotes;
use super::sibling_style::JsoncSlice;
use super::splicer::{SpliceLimits, Splicer};
use crate::diagnostic::Diagnostic;
use crate::kernel::AnyKernel;
use crate::record::{Ending, Fragment, Halt, Output};

/// Takes the text that an edit has finished with: it is the next edit, or the run's output.
pub trait EditSink: Send {
    /// Takes `text`, which is all of `fragments`: whole records, or a part of one.
    fn take(
        &mut self,
        kernel: AnyKernel,
        text: JsoncSlice,
        fragments: &[Fragment],
        out: &mut Output,
    ) -> Result<(), Halt>;

    /// How many records have come out of the last edit.
    fn records_produced(&self) -> usize;
}

/// A change whose old value has not ended yet.
pub enum OpenChange {
    /// The text ends with the new value, which has this length. It is 0 for a removal.
    Made { new_length: usize },
    /// It could not be made. That is reported only once the old value proves valid, as an invalid
    /// word is begun only if a chunk ends within it.
    Failed(Box<Diagnostic>),
}

/// The text that one edit has written, but not yet sent to its sink.
pub struct EditOutput<'a> {
    /// Holds the text, and makes each change at its end.
    pub splicer: Splicer,
    /// The whole records at the start of the text.
    pub records: Vec<Fragment>,
    /// Whether a part of the record in hand has been sent already.
    pub is_begun: bool,
    /// Set while the input is within a value that is replaced or deleted, and so is not copied.
    pub open_change: Option<OpenChange>,
    /// What the edit has done since this was last taken.
    pub notes: EditNotes,
    /// Whether the sink has halted, and so must be sent nothing more.
    pub sink_has_halted: bool,
    pub kernel: AnyKernel,
    /// Text is sent in pieces of about this size.
    pub piece: usize,
    /// How much text stays behind for the splicer to read.
    reach: usize,
    /// Whether the sink is another edit.
    pub has_next_edit: bool,
    pub sink: Box<dyn EditSink + 'a>,
}

impl<'a> EditOutput<'a> {
    pub fn new(
        sink: Box<dyn EditSink + 'a>,
        has_next_edit: bool,
        limits: SpliceLimits,
        piece: usize,
    ) -> Self {
        Self {
            splicer: Splicer::new(limits),
            records: Vec::new(),
            is_begun: false,
            open_change: None,
            notes: EditNotes::default(),
            sink_has_halted: false,
            kernel: AnyKernel::SWAR,
            piece,
            reach: limits.reach,
            has_next_edit,
            sink,
        }
    }

    /// Sends the whole records that the text starts with.
    pub fn send_records(&mut self, out: &mut Output) -> Result<(), Halt> {
        let mut records = std::mem::take(&mut self.records);
        let result = self.send(&records, out);
        records.clear();
        self.records = records;
        result
    }

    /// Sends the text up to `end`, as a part of the record in hand.
    pub fn send_part(&mut self, end: usize, ending: Ending, out: &mut Output) -> Result<(), Halt> {
        let begins = !std::mem::replace(&mut self.is_begun, ending == Ending::Continued);
        if begins && end == 0 {
            return Ok(());
        }
        self.send(&[Fragment { start: 0, end, begins, ending }], out)
    }

    /// Sends what there is of a record that has failed, and forgets it.
    pub fn send_broken(&mut self, out: &mut Output) -> Result<(), Halt> {
        // An invalid word such as `fal4e` is replaced only if a chunk ends within it. So the next
        // edit must not see the new value, or the chunks would decide which error is reported.
        let unconfirmed = match self.open_change.take() {
            Some(OpenChange::Made { new_length }) => new_length,
            Some(OpenChange::Failed(_)) | None => 0,
        };
        let end = self.splicer.hole.unwrap_or(self.splicer.text.len() - unconfirmed);
        self.send_part(end, Ending::Broken, out)?;
        self.splicer.clear();
        Ok(())
    }

    fn send(&mut self, fragments: &[Fragment], out: &mut Output) -> Result<(), Halt> {
        let Some(last) = fragments.last() else { return Ok(()) };
        let text = &self.splicer.text;
        let text =
            JsoncSlice { json: &text.json()[..last.end], written: &text.written()[..last.end] };
        let result = self.sink.take(self.kernel, text, fragments, out);
        self.sink_has_halted = result.is_err();
        result?;
        self.splicer.forget(last.end);
        Ok(())
    }

    /// Sends what no later change can touch, once there is a piece of that. So a record of any size
    /// takes little memory.
    #[inline(always)]
    pub fn spill(&mut self, out: &mut Output) -> Result<(), Halt> {
        if self.splicer.text.len() > self.reach + self.piece { self.spill_now(out) } else { Ok(()) }
    }

    #[inline(never)]
    fn spill_now(&mut self, out: &mut Output) -> Result<(), Halt> {
        self.send_records(out)?;
        match self.splicer.settled_length()? {
            0 => Ok(()),
            end => self.send_part(end, Ending::Continued, out),
        }
    }
}
