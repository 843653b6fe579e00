//! The mistake of grouping the items of a list without `--each`.
//!
//! With `--by '$.items[*].sku' --of '$.items[*].qty'` the record is still the whole order. Each of
//! its products would therefore get the quantities of all its items. A second `--by` would likewise
//! pair each product with the colour of every item.

use crate::diagnostic::{Diagnostic, usage};
use crate::query::Query;
use crate::rows::column::Column;
use crate::syntax::arguments::Arguments;
use crate::syntax::jsonpath::{self, Path, Segment, Selector};

/// Fails if one of the `by` columns passes through the same list as another column.
pub fn check(
    by: &[Column],
    of: &[Column],
    distinct: &[Column],
    arguments: &Arguments,
) -> Result<(), Diagnostic> {
    check_flag(by, "--of", of, arguments)?;
    check_flag(by, "--distinct", distinct, arguments)?;
    for (index, column) in by.iter().enumerate() {
        check_flag(&by[..index], "--by", std::slice::from_ref(column), arguments)?;
    }
    Ok(())
}

/// Fails if one of the `columns` of `flag` passes through the same list as one of `by`.
fn check_flag(
    by: &[Column],
    flag: &str,
    columns: &[Column],
    arguments: &Arguments,
) -> Result<(), Diagnostic> {
    for by in plural_paths(by) {
        for other in plural_paths(columns) {
            // To group by one path twice is the way to count the pairs that occur together.
            if flag == "--by" && other.segments == by.segments {
                continue;
            }
            let shared =
                by.segments.iter().zip(&other.segments).take_while(|(a, b)| a == b).count();
            let Some(last) = by.segments[..shared].iter().rposition(picks_several) else {
                continue;
            };
            let [(list, by), (_, other)] = [by, other].map(|it| split(it, last + 1, arguments));
            let message = format!(
                "--by and {flag} both pass through `{list}`, so each group would get the values of all its matches"
            );
            let [list, by, other] =
                [list.into(), format!("${by}"), format!("${other}")].map(quoted);
            let hint =
                format!("make each match a record: `--each {list} --by {by} {flag} {other}`");
            return Err(usage(message).hint(hint));
        }
    }
    Ok(())
}

fn plural_paths(columns: &[Column]) -> impl Iterator<Item = &Path> {
    columns.iter().flat_map(|column| &column.queries).filter_map(Query::plural)
}

/// Whether the segment can pick several children of one container. `..name` cannot, and is often
/// used for a member that occurs once.
fn picks_several(segment: &Segment) -> bool {
    !matches!(segment.selectors[..], [Selector::Name(_) | Selector::Index(_)])
}

/// Cuts the text of `path` after so many `segments`.
fn split<'a>(path: &'a Path, segments: usize, arguments: &Arguments) -> (&'a str, &'a str) {
    let text = path.text.as_str();
    let ends_them = |&at: &usize| {
        jsonpath::parse_with(text[..at].trim_end(), arguments)
            .is_ok_and(|(start, _)| start.segments.len() == segments)
    };
    let end = text.match_indices(['.', '[']).map(|(at, _)| at).find(ends_them);
    let (start, rest) = text.split_at(end.unwrap_or(text.len()));
    (start.trim_end(), rest)
}

/// Quotes `text` for a POSIX shell.
fn quoted(text: String) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
