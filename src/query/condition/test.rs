//! One test of a simple condition: a selector, and what it asks of the value there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem::Finder;
use regex::bytes::Regex;

use super::elements::Elements;
use super::words::{Operator, TypedText};
use crate::diagnostic::{Code, Diagnostic, usage};
use crate::query::{Context, Query};
use crate::syntax::decimal;
use crate::syntax::jsonpath::Relation;
use crate::syntax::string::{decode_into, raw_text};
use crate::value::log::Role;
use crate::value::time::Zone;
use crate::value::{Bound, BoundNotes, BoundSet, Doubt, Level, Ruling, Spelling};

/// The most texts of a list that are kept beside its set.
const FEW_TEXTS: usize = 8;

/// A selector with a [`Predicate`].
#[derive(Clone, Debug)]
pub struct Test {
    /// The test as it was typed.
    pub source: String,
    pub subject: Query,
    pub predicate: Predicate,
    /// Whether it is `!=` or `not in`, which hold where the predicate does not.
    pub is_negated: bool,
    pub other_reading: Option<Box<OtherReading>>,
}

/// What a test asks of a value. None holds if there is no value.
#[derive(Clone, Debug)]
pub enum Predicate {
    /// No operator: the value is neither `false` nor `null`.
    IsSet,
    Exists,
    /// `*=`.
    Contains(Box<Finder<'static>>),
    /// `~=`.
    Matches(Regex),
    /// `=`.
    Equals(Box<Bound>),
    /// `<`, `<=`, `>` or `>=`.
    Orders(Relation, Box<Bound>),
    In(Arc<TextList>),
}

/// The list of `in`.
#[derive(Debug)]
pub struct TextList {
    set: BoundSet,
    /// All its texts if there are only a few, and otherwise none.
    pub few_texts: Vec<String>,
    /// Whether some text is in brackets, and so can equal an array.
    has_array: bool,
    /// Whether some text is the name of a level, and whether some is a number.
    has_level: bool,
    has_number: bool,
    file: Option<PathBuf>,
}

/// What a test would ask, had its text the meaning that it has in a shell, in grep or in speech; or
/// were it the name of a level, for which it is a slip.
#[derive(Clone, Debug)]
pub struct OtherReading {
    pub predicate: Predicate,
    /// How to ask for that.
    pub cure: String,
    /// Whether quotes around the text would rule this reading out.
    pub needs_bare_text: bool,
    /// Whether no data would have the text as it is written. `Comedy|Drama` may well be a value, and
    /// only be absent from today's input, but `error|warn` is not.
    pub is_certain: bool,
}

/// Bytes that stand in a record if a test holds for it, unless the record has a backslash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequiredText {
    pub bytes: Vec<u8>,
    /// Whether its ASCII letters may be in either case.
    pub in_any_case: bool,
}

impl RequiredText {
    /// Returns `None` for text that a record need not have as it is: a container is tested once it
    /// is minified, so white space may stand around its punctuation.
    pub fn new(bytes: &[u8], in_any_case: bool) -> Option<Self> {
        let is_plain = !bytes.is_empty() && !bytes.iter().any(|byte| b"{}[],:".contains(byte));
        is_plain.then(|| Self { bytes: bytes.into(), in_any_case })
    }

    fn of_equality(bound: &Bound) -> Option<Self> {
        match bound.spelling() {
            Spelling::Exact => Self::new(bound.text().as_bytes(), false),
            Spelling::AnyCase => Self::new(bound.text().as_bytes(), true),
            Spelling::Many => None,
        }
    }
}

impl Test {
    pub(super) fn new(subject: Query, predicate: Predicate) -> Self {
        Self { source: String::new(), subject, predicate, is_negated: false, other_reading: None }
    }

    /// The refusal that its text alone calls for.
    pub(super) fn refusal(&self) -> Option<Diagnostic> {
        let is_of_level = self.subject.role() == Some(Role::Level);
        match &self.predicate {
            Predicate::Orders(_, bound) => bound.refusal(),
            Predicate::Equals(bound) if is_of_level => refusal_of_slip(bound.text()),
            Predicate::In(list) if is_of_level => {
                list.few_texts.iter().find_map(|text| refusal_of_slip(text))
            }
            _ => None,
        }
    }
}

impl Predicate {
    /// For `!=`, this is the predicate of `=`.
    pub(super) fn parse(
        operator: Operator,
        typed: &TypedText,
        context: &Context,
    ) -> Result<Self, Diagnostic> {
        let Context { zone, arguments, .. } = context;
        let text = typed.filled(arguments);
        if operator.is_search() && text.as_ref().is_ok_and(String::is_empty) {
            return Err(usage("invalid condition: an empty search would find every value")
                .hint("to test that a value is there, write `exists` after its selector"));
        }
        Ok(match operator {
            Operator::Contains => Self::Contains(Box::new(Finder::new(&text?).into_owned())),
            Operator::Matches => {
                let pattern = match typed {
                    TypedText::Bare(pattern) => arguments.fill_regex(pattern),
                    TypedText::Quoted(pattern) => pattern.clone(),
                };
                Self::Matches(Regex::new(&pattern).map_err(|error| bad_regex(&pattern, &error))?)
            }
            Operator::Compares(Relation::Equal | Relation::Unequal) => {
                Self::Equals(Bound::for_equality(&text?, zone).into())
            }
            Operator::Compares(relation) => {
                Self::Orders(relation, Bound::for_order(&text?, zone)?.into())
            }
        })
    }

    /// The predicate of `in`. `texts` makes an iterator anew, so that a long list is not copied.
    pub(super) fn any_of<'a, I: Iterator<Item = &'a str>>(
        texts: impl Fn() -> I,
        file: Option<PathBuf>,
        zone: &Zone,
    ) -> Self {
        let is_long = texts().nth(FEW_TEXTS).is_some();
        Self::In(Arc::new(TextList {
            set: BoundSet::new(texts(), zone),
            few_texts: if is_long { Vec::new() } else { texts().map(String::from).collect() },
            has_array: texts().any(|text| text.starts_with('[')),
            has_level: texts().any(is_level),
            has_number: texts().any(is_number),
            file,
        }))
    }

    /// Whether it looks for a text within the value. A search raises no doubt, and a search of the
    /// whole record also looks at the record's prefix.
    pub fn is_search(&self) -> bool {
        match self {
            Self::Contains(_) | Self::Matches(_) => true,
            Self::IsSet | Self::Exists | Self::Equals(_) | Self::Orders(..) | Self::In(_) => false,
        }
    }

    /// Whether it has an operator or a list, and so looks at all of the value.
    pub fn compares(&self) -> bool {
        !matches!(self, Self::IsSet | Self::Exists)
    }

    /// Whether it asks for a value that equals the name of a level.
    pub fn names_level(&self) -> bool {
        match self {
            Self::Equals(bound) => is_level(bound.text()),
            Self::In(list) => list.has_level,
            Self::IsSet
            | Self::Exists
            | Self::Contains(_)
            | Self::Matches(_)
            | Self::Orders(..) => false,
        }
    }

    /// Whether it compares the value with a number.
    pub fn names_number(&self) -> bool {
        match self {
            Self::Equals(bound) | Self::Orders(_, bound) => is_number(bound.text()),
            Self::In(list) => list.has_number,
            Self::IsSet | Self::Exists | Self::Contains(_) | Self::Matches(_) => false,
        }
    }

    /// The text after the operator, if the value is compared with just one.
    pub fn text(&self) -> Option<&str> {
        if let Self::Equals(bound) | Self::Orders(_, bound) = self {
            Some(bound.text())
        } else {
            None
        }
    }

    pub(super) fn may_compare_times(&self) -> bool {
        match self {
            Self::Orders(..) => true,
            Self::Equals(bound) => bound.may_be_time(),
            Self::In(list) => list.set.may_be_time(),
            Self::IsSet | Self::Exists | Self::Contains(_) | Self::Matches(_) => false,
        }
    }

    pub(super) fn list_file(&self) -> Option<&Path> {
        if let Self::In(list) = self { list.file.as_deref() } else { None }
    }

    /// Texts of which a record must have one for this to hold, if such are known. The only doubt
    /// that such a predicate can raise is about a number in place of a level's name.
    pub fn required_texts(&self) -> Option<Vec<RequiredText>> {
        match self {
            Self::Contains(finder) => Some(vec![RequiredText::new(finder.needle(), false)?]),
            Self::Equals(bound) => Some(vec![RequiredText::of_equality(bound)?]),
            Self::In(list) if !list.few_texts.is_empty() => {
                // No zone changes how a text that is no time is spelled.
                let bounds =
                    list.few_texts.iter().map(|it| Bound::for_equality(it, &Zone::default()));
                bounds.map(|bound| RequiredText::of_equality(&bound)).collect()
            }
            Self::IsSet | Self::Exists | Self::Matches(_) | Self::Orders(..) | Self::In(_) => None,
        }
    }

    /// Tests the minified value `json`. Each doubt goes to `on_doubt`, with the value or element
    /// that raised it.
    #[inline(always)]
    pub fn holds(
        &self,
        json: &[u8],
        notes: &mut BoundNotes,
        scratch: &mut Vec<u8>,
        on_doubt: &mut impl FnMut(Doubt, &[u8]),
    ) -> bool {
        if json.first() == Some(&b'[') {
            return self.holds_for_array(json, notes, scratch, on_doubt);
        }
        let ruling = self.judge(json, notes, scratch);
        if let Some(doubt) = ruling.doubt {
            on_doubt(doubt, json);
        }
        ruling.holds
    }

    /// Tests the array as a whole where that has a meaning, and then its elements in turn.
    #[inline(never)]
    fn holds_for_array(
        &self,
        array: &[u8],
        notes: &mut BoundNotes,
        scratch: &mut Vec<u8>,
        on_doubt: &mut dyn FnMut(Doubt, &[u8]),
    ) -> bool {
        let holds_for_whole = match self {
            // What an element contains, the array contains too.
            Self::IsSet | Self::Exists | Self::Contains(_) => {
                return self.judge(array, notes, scratch).holds;
            }
            Self::Matches(_) => self.judge(array, notes, scratch).holds,
            Self::Equals(bound) if bound.text().starts_with('[') => {
                Elements::of(array).has_array(bound.text().as_bytes())
            }
            Self::In(list) if list.has_array => list.set.contains(array, notes, scratch).holds,
            Self::Equals(_) | Self::In(_) | Self::Orders(..) => false,
        };
        holds_for_whole
            || Elements::of(array).any(|element| {
                let ruling = self.judge(element, notes, scratch);
                if let Some(doubt) = ruling.doubt {
                    on_doubt(doubt, element);
                }
                ruling.holds
            })
    }

    /// Tests one value as a whole.
    #[inline(always)]
    fn judge(&self, json: &[u8], notes: &mut BoundNotes, scratch: &mut Vec<u8>) -> Ruling {
        match self {
            Self::IsSet => Ruling::sure(!matches!(json, [b'f' | b'n', ..])),
            Self::Exists => Ruling::sure(true),
            Self::Contains(finder) => search(json, scratch, |text| finder.find(text).is_some()),
            Self::Matches(regex) => search(json, scratch, |text| regex.is_match(text)),
            Self::Equals(bound) => bound.equals(json, notes, scratch),
            Self::Orders(relation, bound) => bound.orders(*relation, json, notes, scratch),
            Self::In(list) => list.set.contains(json, notes, scratch),
        }
    }
}

/// The refusal to look for a level called `text`, if that is a slip for the name of one.
fn refusal_of_slip(text: &str) -> Option<Diagnostic> {
    if is_level(text) {
        return None;
    }
    let hint = format!("did you mean `{}`?", Level::name_like(text)?);
    Some(Diagnostic::refusal(Code::Usage, format!("`{text}` is no level")).hint(hint))
}

fn is_level(text: &str) -> bool {
    Level::parse(text.as_bytes()).is_some()
}

fn is_number(text: &str) -> bool {
    decimal::is_number(text.as_bytes())
}

/// Whether `finds` holds for the raw text of `json`, or for a container with its escapes decoded.
#[inline(always)]
fn search(json: &[u8], scratch: &mut Vec<u8>, finds: impl Fn(&[u8]) -> bool) -> Ruling {
    if finds(raw_text(json, scratch)) {
        return Ruling::sure(true);
    }
    if !matches!(json, [b'[' | b'{', ..]) || memchr::memchr(b'\\', json).is_none() {
        return Ruling::sure(false);
    }
    scratch.clear();
    decode_into(json, scratch);
    Ruling::sure(finds(scratch))
}

fn bad_regex(pattern: &str, error: &regex::Error) -> Diagnostic {
    // The library's last line has the cause; the others draw the pattern.
    let drawing = error.to_string();
    let cause = drawing.lines().last().unwrap_or_default().trim_start_matches("error: ");
    usage(format!("invalid regular expression `{pattern}`: {cause}"))
        .hint("the syntax is that of Rust's regex crate; `*=` looks for plain text")
}
