//! Finds a key that an edit was to remove or mask, in the text that no edit can reach: a bad line
//! that is passed, a line's prefix, and JSON inside a string. Such a key is refused before its line
//! is printed, as its value may be a secret.

use std::collections::BTreeSet;
use std::fmt::Write;

use memchr::memmem::Finder;

use super::Edit;
use crate::diagnostic::{Code, Diagnostic};
use crate::query::{Query, Target};
use crate::record::summary::{Summaries, Summary};
use crate::record::{Findings, Output};
use crate::syntax::jsonpath::Selector;
use crate::syntax::pointer::Pointer;
use crate::syntax::string::escape_into;

/// The backslashes before a quote that is four strings deep.
const MOST_BACKSLASHES: usize = 15;
/// The most spaces between a key and its colon.
const MOST_SPACES: usize = 8;
/// What follows the backslash where a quote is escaped by its number, as .NET does.
const QUOTE_BY_NUMBER: &[u8] = b"u0022";

/// A kind of text that edits copy without looking into it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unedited {
    PassedLine,
    Prefix,
    String,
}

/// The keys that must not be left in unedited text.
pub struct Redaction {
    keys: Vec<RedactedKey>,
    /// Whether a key that is left is only noted, for `--force`.
    is_forced: bool,
}

/// One way to write a key that an edit names.
struct RedactedKey {
    name: String,
    /// Whether the edit's selector has `..`, and so means the key wherever it is.
    is_anywhere: bool,
    /// Finds the key's text.
    plain: Finder<'static>,
    /// Finds the key's text before a backslash. That is rare in records, which have the key itself.
    escaped: Finder<'static>,
}

/// A key that is left in unedited text.
pub struct LeftKey {
    /// The index of its colon.
    pub at: usize,
    pub refusal: Diagnostic,
}

/// The keys that `--force` has let through, each with where it was.
#[derive(Clone, Default)]
pub struct ForcedKeys(BTreeSet<(String, Unedited)>);

impl Summary for ForcedKeys {
    fn merge(&mut self, later: Self) {
        self.0.extend(later.0);
    }
}

impl Redaction {
    pub fn of(edits: &[Edit], is_forced: bool) -> Self {
        let mut keys = Vec::new();
        for edit in edits {
            let (names, is_anywhere) = match edit {
                Edit::SetOrDelete(query, None) => (final_names(query), descends(query)),
                Edit::SetOrDelete(query, _) | Edit::Upsert(query, _) if descends(query) => {
                    (final_names(query), true)
                }
                Edit::Merge(merge) => (merge.removals().filter_map(final_key).collect(), false),
                Edit::Patch(patch) => (patch.removals().filter_map(final_key).collect(), false),
                Edit::SetOrDelete(..) | Edit::Upsert(..) | Edit::Move(..) => continue,
            };
            for name in names {
                keys.extend(spellings(name).into_iter().map(|text| RedactedKey {
                    name: name.into(),
                    is_anywhere,
                    plain: Finder::new(&text).into_owned(),
                    escaped: Finder::new(&[&text, &b"\\"[..]].concat()).into_owned(),
                }));
            }
        }
        Self { keys, is_forced }
    }

    /// Returns the first key that is left in `text`, which is of this `kind` wherever `is_unedited`
    /// holds for an index. Under `--force`, notes every such key in `out` instead.
    pub fn find(
        &self,
        kind: Unedited,
        text: &[u8],
        is_unedited: impl Fn(usize) -> bool,
        out: &mut Output,
    ) -> Option<LeftKey> {
        // Elsewhere the quotes must be escaped: a prefix with a plain key makes its line bad.
        let has_plain_quotes = kind == Unedited::PassedLine;
        let mut keys = self.keys_for(kind).peekable();
        if keys.peek().is_none() || !has_plain_quotes && memchr::memchr(b'\\', text).is_none() {
            return None;
        }
        let found = keys.filter_map(|key| {
            let finder = if has_plain_quotes { &key.plain } else { &key.escaped };
            let length = key.plain.needle().len();
            let mut colons = finder.find_iter(text).filter_map(|at| colon_of_key(text, at, length));
            Some((colons.find(|&colon| is_unedited(colon))?, &key.name))
        });
        if self.is_forced {
            for (_, name) in found {
                out.batch.summaries.get::<ForcedKeys>().0.insert((name.clone(), kind));
            }
            return None;
        }
        found.min().map(|(at, name)| LeftKey { at, refusal: refusal(name, kind) })
    }

    fn keys_for(&self, kind: Unedited) -> impl Iterator<Item = &RedactedKey> {
        self.keys.iter().filter(move |key| key.is_anywhere || kind != Unedited::String)
    }

    /// Words the keys that `--force` has let through.
    pub fn conclude(&self, summaries: &Summaries, findings: &mut Findings) {
        if let Some(ForcedKeys(keys)) = summaries.find() {
            findings.extend(keys.iter().map(|(name, kind)| refusal(name, *kind)));
        }
    }
}

/// Searches the strings of edited JSON, which may come in parts that end anywhere.
pub struct StringSearch<'a> {
    redaction: &'a Redaction,
    /// The length of the longest key with its quotes and colon, or 0 if no key is sought.
    reach: usize,
    /// The last `reach` bytes of the unfinished record.
    tail: Vec<u8>,
}

impl<'a> StringSearch<'a> {
    pub fn new(redaction: &'a Redaction) -> Self {
        let around = 2 * QUOTE_BY_NUMBER.len() + MOST_BACKSLASHES + MOST_SPACES + 1;
        let lengths = redaction.keys_for(Unedited::String).map(|key| key.plain.needle().len());
        Self { redaction, reach: lengths.max().map_or(0, |most| most + around), tail: Vec::new() }
    }

    /// Returns the first key that is left in a string, and whose colon is in `json`. If the record
    /// `goes_on`, the next call is given its next part.
    #[inline]
    pub fn find(&mut self, json: &[u8], goes_on: bool, out: &mut Output) -> Option<LeftKey> {
        let Self { redaction, reach, ref mut tail } = *self;
        if reach == 0 {
            return None;
        }
        let (earlier, mut across_edge) = (tail.len(), None);
        if earlier > 0 {
            tail.extend(&json[..json.len().min(reach)]);
            across_edge = redaction.find(Unedited::String, tail, |at| at >= earlier, out);
            tail.truncate(if goes_on { earlier } else { 0 });
        }
        if goes_on {
            tail.extend(&json[json.len().saturating_sub(reach)..]);
            tail.drain(..tail.len().saturating_sub(reach));
        }
        match across_edge {
            Some(left) => Some(LeftKey { at: left.at - earlier, ..left }),
            None => redaction.find(Unedited::String, json, |_| true, out),
        }
    }
}

/// Whether `query` has `..`.
fn descends(query: &Query) -> bool {
    matches!(&query.target, Target::Path(path) if path.segments.iter().any(|it| it.descends))
}

fn final_key(pointer: &Pointer) -> Option<&str> {
    pointer.tokens().last().map(String::as_str)
}

/// The keys of the members that `query` selects, or all of whose children it selects.
fn final_names(query: &Query) -> Vec<&str> {
    match &query.target {
        Target::Pointer(pointer) => Vec::from_iter(final_key(pointer)),
        Target::Path(path) => {
            let mut selectors = path.segments.iter().rev().map(|segment| &segment.selectors[..]);
            let last = selectors.find(|it| !matches!(it, [Selector::Wildcard])).unwrap_or_default();
            last.iter()
                .filter_map(|it| if let Selector::Name(name) = it { Some(&name[..]) } else { None })
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The ways in which programs write `name` between a key's quotes: in UTF-8 or in ASCII, and each of
/// those escaped once more.
fn spellings(name: &str) -> BTreeSet<Vec<u8>> {
    let escape = |text: &[u8]| {
        let mut escaped = Vec::new();
        escape_into(text, &mut escaped);
        escaped
    };
    let plain = escape(name.as_bytes());
    let (mut lower, mut upper) = (String::new(), String::new());
    for unit in String::from_utf8_lossy(&plain).encode_utf16() {
        if let Some(ascii) = u8::try_from(unit).ok().filter(u8::is_ascii) {
            lower.push(ascii.into());
            upper.push(ascii.into());
        } else {
            _ = write!(lower, "\\u{unit:04x}");
            _ = write!(upper, "\\u{unit:04X}");
        }
    }
    [plain, lower.into(), upper.into()].into_iter().flat_map(|it| [escape(&it), it]).collect()
}

/// If the `length` bytes at `start` are a key, with its quotes escaped or not, returns the index of
/// its colon.
fn colon_of_key(text: &[u8], start: usize, length: usize) -> Option<usize> {
    fn skip(text: &[u8], byte: u8, most: usize) -> &[u8] {
        &text[text.iter().take(most).take_while(|&&it| it == byte).count()..]
    }
    if !text[..start].ends_with(b"\"") && !text[..start].ends_with(QUOTE_BY_NUMBER) {
        return None;
    }
    let quote = skip(&text[start + length..], b'\\', MOST_BACKSLASHES);
    let after = quote.strip_prefix(b"\"").or_else(|| quote.strip_prefix(QUOTE_BY_NUMBER))?;
    let rest = skip(after, b' ', MOST_SPACES);
    rest.starts_with(b":").then_some(text.len() - rest.len())
}

fn refusal(name: &str, kind: Unedited) -> Diagnostic {
    let (place, cure) = match kind {
        Unedited::PassedLine => {
            ("a bad line, which is passed unedited", "`--on-error skip` leaves bad lines out")
        }
        Unedited::Prefix => (
            "a line's prefix, which is not edited",
            "`jsaw minify --skip-prefix` cuts prefixes off",
        ),
        Unedited::String => (
            "JSON inside a string, which is not edited",
            "delete that string too, or parse it first with `jsaw minify --decode SELECTOR`",
        ),
    };
    Diagnostic::refusal(Code::Refused, format!("the key `{name}` is left in {place}")).hint(cure)
}
