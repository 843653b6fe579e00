//! `--set` and `--delete` at one place, which `--set` makes if it is missing.

use std::ops::Range;

use super::nested_value::{NestedValue, NewContainer};
use super::splicer::EditValue;
use super::writer::{EditStep, EditWriter};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::kernel::Kernel;
use crate::query::matcher::{
    Automaton, MatchListener, MatchPath, Matcher, OffsetRows, ROOT, StateId, opens_container,
};
use crate::query::{PathStep, Query, Target};
use crate::record::{Chunk, Fragment, Halt};
use crate::syntax::pointer::{array_index, push_token};
use crate::syntax::string::encode_into;

/// The value that `--set` or `--set-json` writes.
#[derive(Clone)]
pub struct NewValue {
    pub minified: Vec<u8>,
    /// The JSON as it was typed, if that is one line, which suits any place.
    pub as_given: Option<Vec<u8>>,
    /// The text of `--set` as a number or a boolean, if it spells one.
    pub unquoted: Option<Vec<u8>>,
}

impl NewValue {
    /// The value to write in place of one that starts with `first_byte`. A number stays a number and
    /// a boolean stays a boolean, if the text allows that.
    #[inline(always)]
    pub fn replacing(&self, first_byte: u8) -> EditValue<'_> {
        match &self.unquoted {
            Some(text) if kind_of(text[0]) == kind_of(first_byte) => EditValue::AsGiven(text),
            _ => self.value(),
        }
    }

    /// The value to write where there was none.
    #[inline(always)]
    pub fn value(&self) -> EditValue<'_> {
        self.as_given.as_deref().map_or(EditValue::Minified(&self.minified), EditValue::AsGiven)
    }
}

/// An edit of the one place that a pointer names, or a JSONPath of names and indexes.
pub struct PlaceEdit {
    /// The selector as it was typed.
    selector: String,
    /// The steps of the path, each of which names one child.
    steps: Vec<PathStep>,
    automaton: Automaton,
    /// The new value, or `None` to delete.
    value: Option<NewValue>,
    /// Each step as a key, in its quotes.
    keys: Vec<Vec<u8>>,
    /// What to add where the path breaks off, or `None` to delete.
    nested: Option<NestedValue>,
    /// The keys that the pointer would name if some of its slashes were escaped. Their states follow
    /// those of the steps, in this order.
    joined_keys: Vec<JoinedKey>,
}

/// Several tokens of a pointer as one key, as `@types/node` is for `/d/@types/node`.
struct JoinedKey {
    /// The indices of those tokens.
    steps: Range<usize>,
}

/// The key or index that `step` names, as text.
fn token_of(step: &PathStep) -> String {
    String::from_utf8_lossy(&step.token().unwrap_or_default()).into_owned()
}

/// Limits the tokens from which keys are joined, as the number of such keys is quadratic.
const MOST_JOINED: usize = 16;

impl JoinedKey {
    fn text(&self, steps: &[PathStep]) -> String {
        Vec::from_iter(steps[self.steps.clone()].iter().map(token_of)).join("/")
    }
}

impl PlaceEdit {
    /// `steps` are the [fixed steps](Query::fixed_steps) of `query`. Unless the edit `is_forced`,
    /// it stops at an object that has several of those steps as one key.
    pub fn new(
        query: &Query,
        steps: Vec<PathStep>,
        value: Option<NewValue>,
        is_forced: bool,
    ) -> Self {
        // A `0` from `--arg` may be an id, in an object of ids.
        let is_literal =
            |index| !matches!(&query.target, Target::Pointer(it) if it.is_from_argument(index));
        let keys = Vec::from_iter(steps.iter().map(|step| {
            let mut key = Vec::new();
            encode_into(token_of(step), &mut key);
            key
        }));
        let containers = Vec::from_iter(steps.iter().enumerate().map(|(index, step)| match step {
            PathStep::Token(token) if matches!(&token[..], b"-" | b"0") && is_literal(index) => {
                NewContainer::Array
            }
            PathStep::Index(0) => NewContainer::Array,
            PathStep::Index(_) => NewContainer::Impossible,
            _ => NewContainer::Object(&keys[index]),
        }));
        let nested = value.as_ref().map(|value| NestedValue::new(&containers, &value.minified));
        let mut automaton = Automaton::of_steps(&steps, false);
        for (state, step) in (ROOT..).zip(&steps) {
            // An index just past the end appends, so the array's length must be known.
            if value.is_some() && array_index(token_of(step)).is_some() {
                automaton.count_children(state);
            }
        }
        let is_pointer = steps.iter().all(|it| matches!(it, PathStep::Token(_)));
        let is_checked = value.is_some() && is_pointer && !is_forced;
        let starts = 0..if is_checked { steps.len().min(MOST_JOINED) } else { 0 };
        let ranges = starts.flat_map(|start| {
            (start + 2..=steps.len()).take(MOST_JOINED).map(move |end| start..end)
        });
        let joined_keys = Vec::from_iter(ranges.map(|steps| JoinedKey { steps }));
        for key in &joined_keys {
            let state = automaton.add_state();
            automaton.add_member(ROOT + key.steps.start as StateId, key.text(&steps), state);
        }
        Self { selector: query.text.clone(), steps, automaton, value, keys, nested, joined_keys }
    }

    pub fn sets_value(&self) -> bool {
        self.value.is_some()
    }

    pub fn replaces_record(&self) -> bool {
        self.steps.is_empty()
    }

    /// The error for making objects beside `key`, which the pointer was surely meant to name.
    #[cold]
    fn refusal_beside(&self, key: &JoinedKey) -> Diagnostic {
        let tokens = |steps: &[PathStep]| Vec::from_iter(steps.iter().map(token_of));
        let (before, after) =
            (tokens(&self.steps[..key.steps.start]), tokens(&self.steps[key.steps.end..]));
        let name = key.text(&self.steps);
        let (_, meant) = subject(before.iter().chain([&name]).chain(&after));
        let why = format!("has the key `{name}`, beside which this would make new objects");
        Diagnostic { severity: Severity::Refusal, ..self.refusal(key.steps.start, &why) }.hint(
            format!("within a key, write `~1` for `/`: `{meant}`; --arg does that for a variable"),
        )
    }

    pub fn step(&self) -> Box<dyn EditStep + '_> {
        let matcher = Matcher::new(&self.automaton, 0);
        Box::new(PlaceStep { edit: self, matcher, progress: Progress::default() })
    }

    /// The error that the value `depth` steps along the path causes. `why` completes the sentence,
    /// as in "is a string".
    #[cold]
    fn refusal(&self, depth: usize, why: &str) -> Diagnostic {
        let (subject, reached) = subject(self.steps[..depth].iter().map(token_of));
        let verb = if self.value.is_some() { "set" } else { "delete" };
        let message = format!("cannot {verb} `{}`: {subject} {why}", self.selector);
        Diagnostic::error(Code::Edit, message).pointer(reached)
    }
}

/// Returns what a message calls the value that `tokens` lead to, and the pointer to that value.
pub fn subject(tokens: impl IntoIterator<Item = impl AsRef<str>>) -> (String, String) {
    let mut pointer = String::new();
    for token in tokens {
        push_token(&mut pointer, token.as_ref());
    }
    (if pointer.is_empty() { "the record".into() } else { format!("`{pointer}`") }, pointer)
}

/// Names, for a message, the type of the value that starts with `first_byte`.
pub fn kind_of(first_byte: u8) -> &'static str {
    match first_byte {
        b'{' => "an object",
        b'[' => "an array",
        b'"' => "a string",
        b't' | b'f' => "a boolean",
        b'n' => "null",
        _ => "a number",
    }
}

/// One thread's run of a [`PlaceEdit`].
struct PlaceStep<'a> {
    edit: &'a PlaceEdit,
    matcher: Matcher<'a>,
    progress: Progress,
}

/// What a [`PlaceListener`] must remember from one fragment to the next.
#[derive(Default)]
struct Progress {
    /// The first byte of the last value on the way to the place, until a child of that is found. If
    /// it is still set when the value ends, the path breaks off there.
    childless: Option<u8>,
    /// Whether the innermost open value is a scalar.
    in_scalar: bool,
    /// The index of a joined key that the last value on the way has.
    joined_key: Option<usize>,
}

impl EditStep for PlaceStep<'_> {
    fn feed(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        writer: &mut EditWriter,
    ) -> Result<(), Halt> {
        let Self { edit, matcher, progress } = self;
        let target = ROOT + edit.steps.len() as StateId;
        matcher.run(chunk, fragments, &mut PlaceListener { edit, target, progress, writer })
    }
}

/// Changes each value at the place, of which repeated keys can give several, and adds what is
/// missing where the path breaks off.
struct PlaceListener<'a, 'text, 'plan, 'out> {
    edit: &'a PlaceEdit,
    /// The state of a value at the place.
    target: StateId,
    progress: &'a mut Progress,
    writer: &'a mut EditWriter<'text, 'plan, 'out>,
}

impl MatchListener for PlaceListener<'_, '_, '_, '_> {
    #[inline(always)]
    fn on_value_start(
        &mut self,
        state: StateId,
        start: usize,
        first_byte: u8,
        _: &MatchPath,
    ) -> Result<bool, Halt> {
        if state > self.target {
            // Of several, the first counts, as in the bulk loop.
            let index = (state - self.target - 1) as usize;
            self.progress.joined_key =
                Some(self.progress.joined_key.map_or(index, |it| it.min(index)));
            return Ok(false);
        }
        let (is_target, is_container) = (state == self.target, opens_container(first_byte));
        *self.progress = Progress {
            childless: (!is_target).then_some(first_byte),
            in_scalar: !is_container,
            joined_key: None,
        };
        if is_target {
            let new = self.edit.value.as_ref().map(|value| value.replacing(first_byte));
            self.writer.begin_change(start, new)?;
        } else if is_container && self.edit.value.is_some() {
            self.writer.enter(start)?;
        }
        Ok(true)
    }

    #[inline(always)]
    fn on_value_end(
        &mut self,
        state: StateId,
        end: usize,
        children: u64,
        _: &MatchPath,
    ) -> Result<(), Halt> {
        let Progress { childless, in_scalar, joined_key } = std::mem::take(self.progress);
        if state == self.target {
            self.writer.end_change(end)?;
            return Ok(());
        }
        if let Some(first_byte) = childless {
            if let Some(key) = joined_key {
                self.writer.copy_to(end - 1)?;
                return Err(self.edit.refusal_beside(&self.edit.joined_keys[key]).into());
            }
            self.on_missing((state - ROOT) as usize, first_byte, end, children)?;
        }
        if !in_scalar {
            self.writer.leave();
        }
        Ok(())
    }

    #[inline(always)]
    fn on_fragment_end(
        &mut self,
        _: impl Kernel,
        _: &Chunk,
        fragment: &Fragment,
        _: &MatchPath,
    ) -> Result<(), Halt> {
        self.writer.end_fragment(fragment.end, fragment.ending)
    }

    /// As the default, but the joined keys are no part of the chain of steps.
    #[inline(always)]
    fn on_bulk_records(
        &mut self,
        _: impl Kernel,
        chunk: &Chunk,
        records: &[Fragment],
        offsets: OffsetRows,
    ) -> Result<(), Halt> {
        let path = &MatchPath::default();
        for (record, row) in records.iter().zip(offsets.iter()) {
            if let Some((state, start)) = row.furthest(self.target) {
                self.on_value_start(state, start, chunk.text.bytes[start], path)?;
                if state != self.target {
                    let mut keys = self.edit.joined_keys.iter().zip(self.target + 1..);
                    let is_there = |(key, own_state): (&JoinedKey, _)| {
                        ROOT + key.steps.start as StateId == state && row.get(own_state).is_some()
                    };
                    self.progress.joined_key = keys.position(is_there);
                }
                self.on_value_end(state, chunk.text.value_end(start, record.end), 0, path)?;
            }
            self.writer.end_fragment(record.end, record.ending)?;
        }
        Ok(())
    }
}

impl PlaceListener<'_, '_, '_, '_> {
    /// Handles a value, `depth` steps along the path, that has ended at `end` without the next
    /// child. `--set` appends that child if it can.
    fn on_missing(
        &mut self,
        depth: usize,
        first_byte: u8,
        end: usize,
        children: u64,
    ) -> Result<(), Halt> {
        let Self { edit: place, writer, .. } = self;
        let (step, key) = (&place.steps[depth], &place.keys[depth]);
        let is_container = matches!(first_byte, b'{' | b'[');
        // A later edit may fail within this value, which earlier chunks would have shown it.
        writer.copy_to(end - usize::from(is_container))?;
        let (Some(value), Some(nested)) = (&place.value, &place.nested) else {
            if is_container || !matches!(step, PathStep::Token(_)) {
                return Ok(());
            }
            let refusal = place.refusal(depth, &format!("is {}", kind_of(first_byte)));
            return Err(refusal.hint("a JSONPath, as in '$.a.b', passes over such records").into());
        };
        let is_next = |index: Option<u64>| index == Some(children);
        let key = match (first_byte, step) {
            (b'{', PathStep::Token(_) | PathStep::Name(_)) => Some(&key[..]),
            (b'[', PathStep::Token(token)) if token == b"-" || is_next(array_index(token)) => None,
            (b'[', PathStep::Index(index)) if is_next(Some(*index as u64)) => None,
            (b'[', _)
                if array_index(token_of(step)).is_some() && !matches!(step, PathStep::Name(_)) =>
            {
                let elements = if children == 1 { "element" } else { "elements" };
                let refusal = place.refusal(depth, &format!("has {children} {elements}"));
                return Err(refusal.hint("in a pointer, `-` appends to an array").into());
            }
            _ => {
                let hint = match first_byte {
                    b'[' => "a JSONPath reaches each element, as in '$.items[*].name'",
                    _ => {
                        "replace it first, as in `--set-json /a '{}'`, or pick records with --where"
                    }
                };
                let refusal = place.refusal(depth, &format!("is {}", kind_of(first_byte)));
                return Err(refusal.hint(hint).into());
            }
        };
        let notes = writer.notes();
        notes.steps_made = notes.steps_made.max(place.steps.len() - depth);
        match nested.child_of(depth) {
            _ if depth + 1 == place.steps.len() => writer.append(end, key, value.value()),
            Some(child) => writer.append(end, key, EditValue::Minified(child)),
            None => {
                let refusal = place.refusal(depth + 1, "is missing");
                Err(refusal.hint("only the index 0 makes an array").into())
            }
        }
    }
}
