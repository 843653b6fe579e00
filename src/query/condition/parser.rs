//! Reads a simple condition. `words.rs` says where a bare key or text ends.
//!
//! ```text
//! any     = all { ("or" | "||") all }
//! all     = operand { ("and" | "&&") operand }
//! operand = ("not" | "!") operand | "(" any ")" | test
//! test    = SELECTOR [ "exists" | OPERATOR TEXT | ["not"] "in" LIST ]
//! ```
//!
//! A `{NAME}` is filled in only once the text around it has been cut out, so nothing in it can
//! break out.

use std::path::PathBuf;

use super::list::{ListFile, ListItems, TypedList};
use super::test::{Predicate, Test};
use super::words::{
    Joiner, Operator, Surroundings, TypedText, is_space, jsonpath_length, skip_space, split_name,
    starts_call, strip_negation, strip_quoted, strip_word,
};
use super::{Clause, advice};
use crate::diagnostic::{Diagnostic, Place, usage};
use crate::query::{Context, Query};
use crate::syntax::jsonpath::Relation;
use crate::value::Level;
use crate::value::log::{Role, level_of_text};

/// How deeply groups and negations may be nested.
const MAX_DEPTH: usize = 32;

const QUOTE_HINT: &str = "if this is a part of a text, put all of that text in quotes";

/// Parses all of `source`.
pub fn parse(source: &str, context: &Context) -> Result<Clause, Diagnostic> {
    let mut parser = ConditionParser {
        source,
        rest: source,
        context,
        depth: 0,
        open_groups: 0,
        last_selector: None,
    };
    let clause = parser.any()?;
    match skip_space(parser.rest) {
        "" => Ok(clause),
        rest if rest.starts_with(')') => Err(parser.fault(rest, "this `)` closes no group")),
        rest => Err(parser.unexpected(rest, "`and`, `or` or the end")),
    }
}

struct ConditionParser<'a> {
    source: &'a str,
    /// The end of `source` that has not been read.
    rest: &'a str,
    context: &'a Context,
    /// How many groups and negations are open.
    depth: usize,
    open_groups: usize,
    /// The selector of the test before, as it was typed.
    last_selector: Option<&'a str>,
}

impl<'a> ConditionParser<'a> {
    fn any(&mut self) -> Result<Clause, Diagnostic> {
        let mut clauses = vec![self.all()?];
        while self.eat_joiner(Joiner::Or) {
            clauses.push(self.all()?);
        }
        Ok(if clauses.len() == 1 { clauses.remove(0) } else { Clause::Any(clauses) })
    }

    fn all(&mut self) -> Result<Clause, Diagnostic> {
        let mut clauses = vec![self.operand()?];
        while self.eat_joiner(Joiner::And) {
            clauses.push(self.operand()?);
        }
        Ok(if clauses.len() == 1 { clauses.remove(0) } else { Clause::All(clauses) })
    }

    fn eat_joiner(&mut self, wanted: Joiner) -> bool {
        match Joiner::strip(skip_space(self.rest)) {
            Some((joiner, rest)) if joiner == wanted => {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }

    fn operand(&mut self) -> Result<Clause, Diagnostic> {
        let start = skip_space(self.rest);
        if self.depth > MAX_DEPTH {
            let cause = format!("it is nested past the limit of {MAX_DEPTH} levels");
            return Err(self.fault(start, &cause));
        }
        self.depth += 1;
        let clause = if let Some(rest) = strip_negation(start) {
            self.rest = rest;
            Clause::Not(Box::new(self.operand()?))
        } else if start.starts_with('(') {
            self.group(start)?
        } else {
            self.rest = start;
            let test = self.test()?;
            self.clause_of(test)?
        };
        self.depth -= 1;
        Ok(clause)
    }

    /// A search of the whole record also looks at its prefix.
    fn clause_of(&self, test: Test) -> Result<Clause, Diagnostic> {
        let is_of_record = test.subject.fixed_steps().is_some_and(|steps| steps.is_empty());
        if !(self.context.has_prefixes && test.predicate.is_search() && is_of_record) {
            return Ok(Clause::Test(test.into()));
        }
        let of_prefix =
            Test { subject: Query::parse("@prefix")?, other_reading: None, ..test.clone() };
        Ok(Clause::Any(vec![Clause::Test(test.into()), Clause::Test(of_prefix.into())]))
    }

    /// Reads the group whose `(` is at `start`.
    fn group(&mut self, start: &'a str) -> Result<Clause, Diagnostic> {
        self.rest = &start[1..];
        self.open_groups += 1;
        let clause = self.any()?;
        self.open_groups -= 1;
        let rest = skip_space(self.rest);
        self.rest = match rest.strip_prefix(')') {
            Some(rest) => rest,
            None if rest.is_empty() => {
                let hint = "add a `)`; a text with an unpaired `(` needs quotes";
                return Err(self.fault(start, "this `(` is not closed").hint(hint));
            }
            None => return Err(self.unexpected(rest, "`and`, `or` or `)`")),
        };
        Ok(clause)
    }

    fn test(&mut self) -> Result<Test, Diagnostic> {
        let start = self.rest;
        let mut subject = self.selector()?;
        subject.bind(self.context)?;
        let after = skip_space(self.rest);
        let mut test = if let Some((operator, rest)) = Operator::strip(after) {
            self.rest = rest;
            self.comparison(subject, operator, after)?
        } else if let Some(rest) = self.strip_exists(after) {
            self.rest = rest;
            Test::new(subject, Predicate::Exists)
        } else if let Some(list) = TypedList::strip(after, self.surroundings(None)) {
            self.rest = list.rest;
            let predicate =
                self.list(&subject, list.items).map_err(|error| self.placed(after, error))?;
            Test { is_negated: list.is_negated, ..Test::new(subject, predicate) }
        } else if self.is_not_exists(after) {
            let hint = format!("write `not {} exists`", subject.text);
            return Err(self.fault(after, "`not` goes before the selector").hint(hint));
        } else {
            Test::new(subject, Predicate::IsSet)
        };
        if test.other_reading.is_none() {
            test.other_reading = advice::list_reading(&test.predicate, self.context)
                .or_else(|| advice::level_reading(&test.predicate, self.context));
        }
        test.source = start[..start.len() - self.rest.len()].trim_end_matches(is_space).into();
        Ok(test)
    }

    fn selector(&mut self) -> Result<Query, Diagnostic> {
        let start = self.rest;
        let length = match start.split_at_checked(1) {
            Some(("@", rest)) if rest.starts_with(['.', '[']) => {
                return Err(self.part_of_filter(start, "a query that starts with `@`"));
            }
            Some(("@", rest)) => 1 + split_name(rest).0.len(),
            Some(("$", _)) => jsonpath_length(start),
            _ if starts_call(start) => return Err(self.part_of_filter(start, "a function")),
            _ => self.surroundings(None).bare_length(start, |rest| self.ends_pointer(rest)),
        };
        let text = start[..length].trim_end_matches(is_space);
        self.rest = &start[text.len()..];
        if text.is_empty() {
            self.check_whole_record_is_meant(start)?;
        }
        let query = Query::parse_with(text, &self.context.arguments).map_err(|error| {
            let follows_text = self.last_selector.is_some() && !text.starts_with(['/', '$']);
            self.placed(start, if follows_text { error.hint_also(QUOTE_HINT) } else { error })
        })?;
        if query.plural().is_some() {
            let fault =
                self.fault(start, "this query can match several values, where one is needed");
            return Err(fault.hint(advice::filter_for_several(text, self.rest)));
        }
        self.last_selector = Some(text);
        Ok(query)
    }

    /// Whether a pointer ends before `rest` although its test goes on.
    fn ends_pointer(&self, rest: &str) -> bool {
        let starts_word = |word: &str| {
            self.strip_exists(word).is_some()
                || self.is_not_exists(word)
                || TypedList::strip(word, self.surroundings(None)).is_some()
        };
        Operator::strip(rest).is_some() || rest.strip_prefix(is_space).is_some_and(starts_word)
    }

    fn strip_exists<'b>(&self, text: &'b str) -> Option<&'b str> {
        let rest = text.strip_prefix("exists")?;
        // The `and` of `existsand` is no word.
        let is_whole_word = !rest.starts_with(char::is_alphabetic);
        (is_whole_word && self.surroundings(None).ends_test(rest)).then_some(rest)
    }

    fn is_not_exists(&self, text: &str) -> bool {
        strip_word(text, "not").and_then(|rest| self.strip_exists(skip_space(rest))).is_some()
    }

    /// Fails if the test at `start` has no selector because that was forgotten.
    fn check_whole_record_is_meant(&self, start: &str) -> Result<(), Diagnostic> {
        match (Operator::strip(start), self.last_selector) {
            (Some((Operator::Compares(_), _)), Some(last)) if !last.is_empty() => {
                let hint = format!("each test names its value; write `{last}` again here");
                Err(self.fault(start, "this test has no selector").hint(hint))
            }
            (Some(_), _) => Ok(()),
            (None, _) if self.source.is_empty() => Ok(()),
            (None, None) => Err(self.unexpected(start, "a test")),
            (None, Some(_)) => Err(self.unexpected(start, "a test").hint(QUOTE_HINT)),
        }
    }

    /// Reads the TEXT behind the `operator`, which stands at `sign`.
    fn comparison(
        &mut self,
        subject: Query,
        operator: Operator,
        sign: &str,
    ) -> Result<Test, Diagnostic> {
        for (typed, meant) in [("===", "="), ("!==", "!="), ("<>", "!=")] {
            if sign.starts_with(typed) {
                let hint = format!("write `{meant}`; a text that starts with a sign needs quotes");
                return Err(self.fault(sign, &format!("`{typed}` is no operator")).hint(hint));
            }
        }
        let start = skip_space(self.rest);
        let mut typed = self.text(operator);
        if !operator.is_search()
            && let Ok(text) = typed.filled(&self.context.arguments)
            && let Some(name) = name_of_level(&subject, &text)
        {
            typed = TypedText::Quoted(name.into());
        }
        let mut predicate = Predicate::parse(operator, &typed, self.context)
            .map_err(|error| self.placed(start, error))?;
        // The log view shows a time to the millisecond, and that must find its record.
        if let Predicate::Equals(bound) | Predicate::Orders(_, bound) = &mut predicate
            && subject.role() == Some(Role::Time)
        {
            bound.cover_millisecond();
        }
        let other_reading = match typed {
            TypedText::Bare(text) => advice::other_reading(&subject, operator, text, self.context),
            TypedText::Quoted(_) => None,
        };
        let is_negated = operator == Operator::Compares(Relation::Unequal);
        Ok(Test { is_negated, other_reading, ..Test::new(subject, predicate) })
    }

    fn text(&mut self, operator: Operator) -> TypedText<'a> {
        let surroundings = self.surroundings(Some(operator));
        if let Some((spelled, rest)) = strip_quoted(skip_space(self.rest))
            && surroundings.ends_test(rest)
        {
            self.rest = rest;
            return TypedText::Quoted(spelled);
        }
        let (text, rest) = self.rest.split_at(surroundings.bare_length(self.rest, |_| false));
        self.rest = rest;
        // In `*=GET ` the last space is looked for. In `/a = 1 ` it only sets off the words.
        let is_exact = operator.is_search()
            || matches!(operator, Operator::Compares(Relation::Equal | Relation::Unequal));
        if is_exact && rest.is_empty() && !text.starts_with(is_space) {
            TypedText::Bare(text.trim_end_matches(['\n', '\r']))
        } else {
            TypedText::Bare(text.trim_matches(is_space))
        }
    }

    fn list(&self, subject: &Query, items: ListItems) -> Result<Predicate, Diagnostic> {
        let Context { arguments, zone, max_value, .. } = self.context;
        match items {
            ListItems::Texts(texts) if texts.contains(&TypedText::Bare("")) => {
                Err(usage("invalid condition: this list has an empty item")
                    .hint("part the items with single commas; the empty string is \"\""))
            }
            ListItems::Texts(texts) => {
                let texts = texts.iter().map(|text| text.filled(arguments));
                let texts = texts.collect::<Result<Vec<_>, _>>()?;
                Ok(Predicate::any_of(
                    || texts.iter().map(|it| name_of_level(subject, it).unwrap_or(it)),
                    None,
                    zone,
                ))
            }
            ListItems::File(name) => {
                let path = PathBuf::from(name.filled(arguments)?);
                let file = ListFile::read(&path, *max_value)?;
                Ok(Predicate::any_of(
                    || file.texts().map(|it| name_of_level(subject, it).unwrap_or(it)),
                    Some(path),
                    zone,
                ))
            }
        }
    }

    fn surroundings(&self, operator: Option<Operator>) -> Surroundings {
        Surroundings { in_group: self.open_groups > 0, operator }
    }

    /// Places `error` where `rest` starts, unless it has a place within a JSONPath.
    fn placed(&self, rest: &str, error: Diagnostic) -> Diagnostic {
        let within = error.place.as_ref().map_or(0, |place| place.position.offset as usize);
        error.at(Place::in_text(self.source, self.source.len() - rest.len() + within))
    }

    /// A syntax error where `rest` starts.
    fn fault(&self, rest: &str, cause: &str) -> Diagnostic {
        self.placed(rest, usage(format!("invalid condition: {cause}")))
    }

    fn unexpected(&self, rest: &str, expected: &str) -> Diagnostic {
        let found = match rest.split(is_space).next() {
            None | Some("") => "the end".into(),
            Some(word) => format!("`{word}`"),
        };
        let fault = self.fault(rest, &format!("expected {expected}, found {found}"));
        fault.hint("`jsaw help conditions` has examples")
    }

    fn part_of_filter(&self, rest: &str, what: &str) -> Diagnostic {
        self.fault(rest, &format!("only a JSONPath filter can have {what}")).hint(
            "a filter takes a flag of its own, as in 'length(@.a) > 1'; here `@.a` is written `/a`",
        )
    }
}

/// If `subject` is `@level`, the name that it has for the level which `text` stands for. So
/// `@level=warning` finds `warn`.
fn name_of_level(subject: &Query, text: &str) -> Option<&'static str> {
    if subject.role() != Some(Role::Level) {
        return None;
    }
    level_of_text(text.as_bytes()).map(Level::name)
}
