//! What a condition may have been meant to say: the hints for one that is invalid, and the other
//! readings of one that is valid.

use super::test::{OtherReading, Predicate};
use super::words::{
    Joiner, Operator, TypedText, is_space, skip_space, split_at_operator, unquoted,
};
use crate::query::{Context, Query};
use crate::syntax::decimal;
use crate::syntax::jsonpath::{self, Relation};
use crate::syntax::string::encode_into;
use crate::value::Level;

/// The hint for a test whose `query` can match several values. `rest` is what follows the query.
pub fn filter_for_several(query: &str, rest: &str) -> String {
    let as_filter = || {
        let (array, member) = query[1..].rsplit_once("[*]")?;
        let Some((Operator::Compares(Relation::Equal), text)) = Operator::strip(skip_space(rest))
        else {
            return None;
        };
        let text = text.trim_matches(is_space);
        let literal = match unquoted(text) {
            Some(spelled) => quoted(&spelled),
            None if decimal::is_number(text.as_bytes()) => text.into(),
            None if !text.contains(is_space) => quoted(text),
            None => return None,
        };
        let filter = format!("@{array}[?@{member} == {literal}]");
        jsonpath::parse_filter(&filter, &Default::default()).is_ok().then_some(filter)
    };
    match as_filter() {
        Some(filter) => format!("did you mean `{filter}`?"),
        None => {
            "a filter, in a flag of its own, can test each match, as in `@.items[?@.price > 10]`"
                .into()
        }
    }
}

fn quoted(text: &str) -> String {
    let mut json = Vec::new();
    encode_into(text, &mut json);
    String::from_utf8_lossy(&json).into()
}

/// How else the bare `text` after `operator` can be read. It is a finding if no value meets the
/// test as it is written, and some value meets this.
pub fn other_reading(
    subject: &Query,
    operator: Operator,
    text: &str,
    context: &Context,
) -> Option<Box<OtherReading>> {
    if context.arguments.find(text).is_some() {
        return None;
    }
    let selector = &subject.text;
    let reading = |operator, text: &str, cure: String, is_certain| {
        let predicate =
            Predicate::parse(operator, &TypedText::Quoted(text.into()), context).ok()?;
        Some(Box::new(OtherReading { predicate, cure, needs_bare_text: true, is_certain }))
    };
    let is_equality = matches!(operator, Operator::Compares(Relation::Equal | Relation::Unequal));
    let not = if operator == Operator::Compares(Relation::Unequal) { "not " } else { "" };
    let write = |test: String| format!("did you mean `{not}{selector}{test}`?");

    if is_equality && let Some(first) = before_test_without_slash(text) {
        let cure = "after `and` or `or`, a selector starts with `/`".into();
        return reading(operator, &unquoted(first).unwrap_or_else(|| first.into()), cure, true);
    }
    // In a search of the whole record, quotes are likely to be those of the JSON.
    let inside = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    if let Some(inside) = inside.filter(|it| !selector.is_empty() && !it.contains('"')) {
        let cure = "double quotes take only the escapes of JSON; write single quotes".into();
        return reading(operator, inside, cure, false);
    }
    if operator == Operator::Contains {
        let words = alternatives(text, &["|"])?;
        let pattern = words.join("|");
        let cure = write(format!("~={pattern}"));
        return reading(Operator::Matches, &pattern, cure, are_levels(&words));
    }
    if !is_equality {
        return None;
    }
    if let Some(words) = alternatives(text, &["||", "|", " or ", " OR ", ","]) {
        let predicate = Predicate::any_of(|| words.iter().map(String::as_str), None, &context.zone);
        let cure = format!("did you mean `{selector} {not}in {}`?", words.join(","));
        let is_certain = are_levels(&words);
        return Some(Box::new(OtherReading { predicate, cure, needs_bare_text: true, is_certain }));
    }
    let swapped = swapped_sign(text);
    let is_certain = swapped.is_some();
    let (sign, meant) = swapped.or_else(|| wildcards(text)).or_else(|| stray_end(text))?;
    reading(Operator::strip(sign)?.0, &meant, write(format!("{sign}{meant}")), is_certain)
}

fn are_levels(words: &[String]) -> bool {
    words.iter().all(|word| Level::parse(word.as_bytes()).is_some())
}

/// The test for the list `a|b`, if that was meant as `a,b`.
pub fn list_reading(predicate: &Predicate, context: &Context) -> Option<Box<OtherReading>> {
    let Predicate::In(list) = predicate else { return None };
    let [text] = &list.few_texts[..] else { return None };
    let words = alternatives(text, &["|"])?;
    Some(Box::new(OtherReading {
        predicate: Predicate::any_of(|| words.iter().map(String::as_str), None, &context.zone),
        cure: format!("a list has commas: `{}`", words.join(",")),
        needs_bare_text: false,
        is_certain: are_levels(&words),
    }))
}

/// The test for the levels whose names are mistyped in an equality or a short list, if any are.
pub fn level_reading(predicate: &Predicate, context: &Context) -> Option<Box<OtherReading>> {
    let texts = match predicate {
        Predicate::Equals(bound) => vec![bound.text()],
        Predicate::In(list) => list.few_texts.iter().map(String::as_str).collect(),
        _ => return None,
    };
    let others = texts.into_iter().filter(|text| Level::parse(text.as_bytes()).is_none());
    let names = Vec::from_iter(others.filter_map(Level::name_like));
    if names.is_empty() {
        return None;
    }
    Some(Box::new(OtherReading {
        predicate: Predicate::any_of(|| names.iter().copied(), None, &context.zone),
        cure: format!("did you mean `{}`?", names.join("` and `")),
        needs_bare_text: false,
        is_certain: true,
    }))
}

/// The `a` of `a and status=500`.
fn before_test_without_slash(text: &str) -> Option<&str> {
    text.match_indices(is_space).find_map(|(at, space)| {
        let (_, next) = Joiner::strip(&text[at + space.len()..])?;
        let (name, test) = split_at_operator(next);
        let is_name = !name.trim().is_empty() && !name.trim().contains(is_space);
        (is_name && test.is_some()).then(|| text[..at].trim_end())
    })
}

/// The words of `a|b`, where any one of the `separators` may part them.
fn alternatives(text: &str, separators: &[&str]) -> Option<Vec<String>> {
    let separator = separators.iter().find(|separator| text.contains(**separator))?;
    let word = |part: &str| {
        // `Paris, Texas` and `1,200` are single values.
        if *separator == "," && !part.starts_with(char::is_alphabetic) {
            return None;
        }
        let word = unquoted(part.trim()).unwrap_or_else(|| part.trim().into());
        is_word(&word).then_some(word)
    };
    text.split(separator).map(word).collect()
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "_- ".contains(it))
}

/// The operator and text of `=~x`, `=>5` or `=<5`, given what follows the `=`.
fn swapped_sign(text: &str) -> Option<(&'static str, String)> {
    let (first, rest) = text.split_at_checked(1)?;
    let rest = skip_space(rest);
    let sign = match (first, rest.starts_with(|it: char| it.is_ascii_digit())) {
        // `~1.2.3` is a range of versions, and `~/` starts a path.
        ("~", false) if !rest.starts_with('/') => "~=",
        (">", true) => ">=",
        ("<", true) => "<=",
        _ => return None,
    };
    Some((sign, unquoted(rest).unwrap_or_else(|| rest.into())))
}

/// The search for `*a*`, `*a` or `a*`.
fn wildcards(text: &str) -> Option<(&'static str, String)> {
    let word = text.trim_matches('*');
    match (text.starts_with('*'), text.ends_with('*')) {
        _ if !is_word(word) => None,
        (true, true) => Some(("*=", word.into())),
        (true, false) => Some(("~=", format!("{word}$"))),
        (false, true) => Some(("~=", format!("^{word}"))),
        (false, false) => None,
    }
}

/// The equality without a last space, a joining word that nothing follows, or an unpaired `)`.
fn stray_end(text: &str) -> Option<(&'static str, String)> {
    let mut meant = text.trim_end();
    for ending in [" and", " or", "&&", "||"] {
        meant = meant.strip_suffix(ending).unwrap_or(meant).trim_end();
    }
    if !meant.contains('(') {
        meant = meant.trim_end_matches(')');
    }
    (meant != text && !meant.is_empty()).then(|| ("=", unquoted(meant).unwrap_or(meant.into())))
}
