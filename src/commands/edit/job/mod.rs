//! `edit`: changes values, and copies every other byte.
//!
//! A record goes through these files in turn:
//!
//! 1. `records.rs` decides whether it is edited at all, by `--where`.
//! 2. `stage.rs` passes it through the chain of edits.
//! 3. Each edit finds the places to change. That is `place.rs` for a pointer, `matches.rs` for any
//!    other JSONPath, `merge.rs` or `patch/`. It tells the writer of `writer.rs`.
//! 4. The writer copies the text to `output.rs`, and has `splicer/` mend the commas and the layout
//!    at each change.
//!
//! `siblings.rs` shares one large record among the threads, where the edits allow that. `notes.rs`
//! has what each edit has done, and `findings.rs` what follows from that. `redaction.rs` watches the
//! text that no edit reaches.

mod findings;
mod matches;
mod merge;
mod nested_value;
mod notes;
mod output;
mod parents;
mod patch;
mod place;
mod records;
mod redaction;
mod sibling_style;
mod siblings;
mod splicer;
mod stage;
mod writer;

pub use merge::Merge;
pub use patch::Patch;
pub use place::NewValue;

use self::matches::MatchesEdit;
use self::place::PlaceEdit;
use self::records::EditJob;
use self::redaction::Redaction;
use self::siblings::Siblings;
use self::stage::EditUnits;
use crate::diagnostic::{Diagnostic, usage};
use crate::query::{Query, Target};
use crate::record::summary::Summaries;
use crate::record::{Coverage, Findings, Job, Needs, Plan, StateScope};
use crate::sizes::Sizes;
use crate::stages::field_pass::FieldPass;
use crate::syntax::pointer::Pointer;

/// One edit, as the command line gives it.
pub enum Edit {
    /// Sets what the query selects to the value, or deletes it if the value is `None`.
    SetOrDelete(Query, Option<NewValue>),
    /// Sets what the query selects, and adds the member that a JSONPath ends in where it is missing.
    Upsert(Query, NewValue),
    /// Moves the value at the first pointer to the second.
    Move(Pointer, Pointer),
    Merge(Merge),
    Patch(Patch),
}

impl Edit {
    /// Whether this is an [`Edit::Upsert`] whose selector says what to add.
    pub fn can_upsert(&self) -> bool {
        let Self::Upsert(query, _) = self else { return false };
        matches!(&query.target, Target::Path(path) if path.split_last_name().is_some())
    }
}

/// An [`Edit`] that is ready to run.
struct CompiledEdit {
    kind: EditKind,
    /// The selector of a `--set` or `--delete`, or the first pointer of a `--move`.
    query: Option<Query>,
    /// The second pointer of a `--move`.
    destination: Option<Pointer>,
}

impl CompiledEdit {
    fn new(edit: Edit, is_forced: bool, max_value: u64) -> Result<Self, Diagnostic> {
        let of_patch = |kind| Ok(Self { kind, query: None, destination: None });
        let (query, value, upserts) = match edit {
            Edit::Merge(merge) => return of_patch(EditKind::Merge(merge)),
            Edit::Patch(patch) => return of_patch(EditKind::Patch(patch)),
            Edit::Move(from, to) => {
                let kind = EditKind::Patch(Patch::of_move(from.clone(), to.clone())?);
                return Ok(Self { kind, query: Some(from.into()), destination: Some(to) });
            }
            Edit::SetOrDelete(query, value) => (query, value, false),
            Edit::Upsert(query, value) => (query, Some(value), true),
        };
        let kind = match (query.fixed_steps(), &query.target) {
            (Some(steps), _) if steps.is_empty() && value.is_none() => {
                return Err(usage("--delete cannot remove the whole record")
                    .hint("`jsaw minify --where COND` leaves records out"));
            }
            (Some(steps), _) => EditKind::Place(PlaceEdit::new(&query, steps, value, is_forced)),
            (_, Target::Path(path)) => {
                EditKind::Matches(MatchesEdit::new(path, value, upserts, max_value))
            }
            _ => {
                return Err(usage(format!(
                    "an edit takes a pointer or a JSONPath, not `{}`",
                    query.text
                )));
            }
        };
        Ok(Self { kind, query: Some(query), destination: None })
    }

    fn replaces_record(&self) -> bool {
        match &self.kind {
            EditKind::Place(place) => place.replaces_record(),
            EditKind::Matches(_) => false,
            EditKind::Merge(merge) => merge.replaces_record(),
            EditKind::Patch(patch) => patch.replaces_record(),
        }
    }
}

enum EditKind {
    /// A `--set` or `--delete` whose selector names one place.
    Place(PlaceEdit),
    /// A `--set` or `--delete` with any other JSONPath.
    Matches(MatchesEdit),
    Merge(Merge),
    Patch(Patch),
}

/// The flags that apply to all the edits of a run.
#[derive(Clone, Copy, Default)]
pub struct EditSettings {
    /// Whether the lines have text before their JSON, as under `--skip-prefix`.
    pub has_prefixes: bool,
    /// Whether a selector that finds no value is an error, for `--require`.
    pub requires_values: bool,
    /// Whether the edits go on where they would be refused, for `--force`.
    pub is_forced: bool,
}

/// The plan of `edit`: the edits to make, in order, and the records to make them in.
pub struct Editor {
    edits: Vec<CompiledEdit>,
    /// The same edits in a form that shares a large record among the threads, if they allow that.
    siblings: Option<Siblings>,
    pub field_pass: FieldPass,
    /// Whether an edit can replace a whole record. The result may be a number or a word, which must
    /// not touch the next record.
    replaces_records: bool,
    redaction: Redaction,
    settings: EditSettings,
    units: EditUnits,
    sizes: Sizes,
}

impl Editor {
    pub fn new(
        edits: Vec<Edit>,
        field_pass: FieldPass,
        settings: EditSettings,
        sizes: Sizes,
    ) -> Result<Self, Diagnostic> {
        let EditSettings { has_prefixes, is_forced, .. } = settings;
        let max_value = field_pass.fields.limit;
        // Under `--where`, a record is held whole.
        let siblings = match field_pass.conditions.is_empty() {
            true => Siblings::of(&edits, sizes, max_value),
            false => None,
        };
        let redaction = Redaction::of(&edits, is_forced);
        let edits = edits.into_iter().map(|edit| CompiledEdit::new(edit, is_forced, max_value));
        let edits: Vec<_> = edits.collect::<Result<_, _>>()?;
        let replaces_records = edits.iter().any(CompiledEdit::replaces_record);
        let units = if has_prefixes { EditUnits::PrefixedRecords } else { EditUnits::Records };
        Ok(Self {
            edits,
            siblings,
            field_pass,
            replaces_records,
            redaction,
            settings,
            units,
            sizes,
        })
    }
}

impl Plan for Editor {
    fn state_scope(&self) -> StateScope {
        StateScope::Record
    }

    fn needs(&self) -> Needs {
        Needs { place: true, coverage: Coverage::EveryByte, ..Needs::default() }
    }

    fn call_depth(&self) -> usize {
        let depth = |edit: &CompiledEdit| match &edit.kind {
            EditKind::Matches(matches) => matches.call_depth(),
            _ => 1,
        };
        let deepest = self.edits.iter().map(depth).max().unwrap_or(0);
        self.field_pass.fields.call_depth() + self.edits.len() + deepest
    }

    fn conclude(&self, summaries: &Summaries, findings: &mut Findings) {
        self.field_pass.conclude(summaries, findings);
        self.conclude_edits(summaries, findings);
        self.redaction.conclude(summaries, findings);
    }

    fn job(&self) -> Box<dyn Job + '_> {
        Box::new(EditJob::new(self))
    }
}
