//! In the log view, a line of text goes with the record before it, as a stack trace does: it is
//! hidden if that record was, and moves with it under `--sort`.

use crate::diagnostic::Diagnostic;
use crate::record::{Batch, BatchPart, KeyedRows, too_large};
use crate::stages::row_order::RowOrder;
use crate::style::Styler;

/// What has become of the latest record.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Shown,
    Hidden,
    /// It is to be sorted, once no more lines can follow it.
    Waiting,
}

/// Takes the batches of one input in order. It does the work of [`RowOrder::pass`] too.
pub struct TiedLines<'a> {
    order: RowOrder<'a>,
    /// Whether the output is to take the place of this input.
    is_replaced: bool,
    max_value: u64,
    /// Escapes a line that joins a row, and so is no longer known for what it is.
    styler: Styler,
    fate: Fate,
    /// The row that waits, with its lines so far, and its keys.
    row: Vec<u8>,
    keys: KeyedRows,
}

impl<'a> TiedLines<'a> {
    pub fn new(order: RowOrder<'a>, is_replaced: bool, max_value: u64, styler: Styler) -> Self {
        let (row, keys) = Default::default();
        Self { order, is_replaced, max_value, styler, fate: Fate::Shown, row, keys }
    }

    /// Takes out of `batch` the rows and lines that are not printed now.
    pub fn pass(&mut self, batch: &mut Batch) -> Result<(), Diagnostic> {
        batch.retain_parts(|part| {
            match part {
                BatchPart::RecordStart => self.move_on(Fate::Hidden)?,
                BatchPart::Rows => self.move_on(Fate::Shown)?,
                BatchPart::KeyedRow(key, _) if !self.order.admits(&key)? => return Ok(false),
                BatchPart::KeyedRow(..) if self.order.sort.is_none() => {
                    self.move_on(Fate::Shown)?
                }
                BatchPart::KeyedRow(key, text) => {
                    self.move_on(Fate::Waiting)?;
                    self.row.extend_from_slice(text);
                    self.keys.push(0..text.len(), key);
                }
                BatchPart::Verbatim(line) if self.fate == Fate::Waiting => self.join(line)?,
                BatchPart::Verbatim(line) if is_broken_record(line) => return Ok(true),
                BatchPart::Verbatim(_) => {}
            }
            Ok(self.fate == Fate::Shown)
        })
    }

    /// Comes after the input's last batch.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        self.move_on(Fate::Shown)
    }

    fn join(&mut self, line: &[u8]) -> Result<(), Diagnostic> {
        self.row.extend_from_slice(self.styler.verbatim(line));
        if self.row.len() as u64 > self.max_value {
            return Err(too_large("the output that --sort holds", self.max_value));
        }
        Ok(())
    }

    /// Hands on the row that waits, if there is one, and notes the `fate` of the next record.
    fn move_on(&mut self, fate: Fate) -> Result<(), Diagnostic> {
        self.fate = fate;
        let result = match self.keys.iter().next() {
            Some((_, key)) => self.order.hold(&key, &self.row, self.is_replaced),
            None => Ok(()),
        };
        self.row.clear();
        self.keys.clear();
        result
    }
}

/// Whether a bad line is a record of its own, such as one with `NaN` in it. No condition could be
/// tested on it, so it is never hidden. An indented line is a part of a stack trace.
fn is_broken_record(line: &[u8]) -> bool {
    !matches!(line, [b' ' | b'\t', ..]) && memchr::memmem::find(line, b"{\"").is_some()
}
