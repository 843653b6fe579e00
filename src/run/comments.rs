//! What becomes of a file's comments when the file is replaced by its formatted text.

use std::fs::File;

use super::inputs::Inputs;
use super::outputs::{self, fate_of_file};
use crate::diagnostic::{Code, Diagnostic};
use crate::io::read::slot::ChunkSlot;
use crate::io::read::source::{OpenedFile, ReadOptions, ReadStatus, Source};
use crate::options::{InputOptions, Machine, OutputOptions};
use crate::record::Plan;
use crate::scan::jsonc::JsoncBlanker;
use crate::syntax::fault::Framing;

/// How a plan treats the comments of its input.
#[derive(Clone, Copy)]
pub enum CommentPolicy<'a> {
    Kept,
    /// It drops them, so a file that has any is laid out by this plan instead.
    KeptBy(&'a dyn Plan),
    /// It drops them, so a file that has any is refused.
    Lost,
    /// It takes values out of the input, so nobody expects the comments to stay.
    Ignored,
}

impl CommentPolicy<'_> {
    /// Whether the comments of JSONC reach the output, which then gets no colour.
    pub fn are_kept(self) -> bool {
        matches!(self, Self::Kept)
    }
}

/// The refusal to replace a file under [`CommentPolicy::Lost`]. It does not name the file.
pub fn refusal(force: bool) -> Diagnostic {
    let message = format!("{} this formatting removes its comments", fate_of_file(force));
    Diagnostic::refusal(Code::HasComments, message)
        .hint("write to another file with -o; a plain `jsaw pretty` keeps them")
}

/// Whether `-o` names an input that has comments. A file that cannot be read has none, and the run
/// itself reports it.
pub fn are_in_replaced_input(
    inputs: &Inputs,
    options: &InputOptions,
    output: &OutputOptions,
    machine: &Machine,
) -> bool {
    let Some((input, path)) = outputs::replaced_input(inputs, output).zip(output.file.as_ref())
    else {
        return false;
    };
    if !options.is_jsonc(input.path()) {
        return false;
    }
    let setup = options.setup(machine, input.path(), Framing::Stream);
    let reading = ReadOptions { map: false, ..options.reading(input.path(), &setup) };
    // The input may be standard input, which must stay unread, so the file is opened by its name.
    let source = OpenedFile::new(File::open(path)).and_then(|file| Source::open(file, reading));
    let Ok(mut source) = source else { return false };
    let is_lines = setup.rules.framing == Framing::Lines;
    let mut blanker = JsoncBlanker::new(machine.kernel, is_lines, machine.sizes.visible.jsonc_gap);
    let mut slot = ChunkSlot::default();
    loop {
        slot.release();
        let is_last = !matches!(source.next(&mut slot), ReadStatus::More);
        slot.blank(&mut blanker, None, is_last);
        if is_last || blanker.saw_comment() {
            return blanker.saw_comment();
        }
    }
}
