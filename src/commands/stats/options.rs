//! The options of `stats`.

use super::flags::StatsArgs;
use super::job::{GroupOrder, figure_names};
use super::siblings;
use crate::diagnostic::{Diagnostic, usage};
use crate::options::summaries::common_options;
use crate::options::{InputOptions, OutputOptions, RowStyle, columns};
use crate::query::condition::Condition;
use crate::rows::column::Column;
use crate::value::time::Zone;
use crate::value::time::bucket::{BucketSize, Buckets};

/// The checked options of `stats`.
pub struct StatsOptions {
    pub input: InputOptions,
    pub output: OutputOptions,
    pub conditions: Vec<Condition>,
    /// The columns to group by.
    pub by: Vec<Column>,
    /// The columns to compute statistics of.
    pub of: Vec<Column>,
    /// The columns to count the different values of.
    pub distinct: Vec<Column>,
    /// The condition of each `--rate`.
    pub rates: Vec<Condition>,
    /// The names of all the columns of the result.
    pub names: Vec<String>,
    /// The buckets for the times of the first `--by`.
    pub every: Option<Buckets>,
    pub rows: RowStyle,
    pub order: GroupOrder,
}

impl StatsOptions {
    pub fn new(args: StatsArgs) -> Result<Self, Diagnostic> {
        let (mut input, output, conditions, rows) =
            common_options(&args.rows, &args.flow, args.input)?;
        let mut parse_columns = |texts| -> Result<Vec<_>, Diagnostic> {
            let mut columns = columns::parse_named_or_lists(texts, input.arguments())?;
            for query in columns.iter_mut().flat_map(|column| &mut column.queries) {
                input.bind_selector(query)?;
            }
            Ok(columns)
        };
        let (by, of) = (parse_columns(&args.by)?, parse_columns(&args.of)?);
        let distinct = parse_columns(&args.distinct)?;
        siblings::check(&by, &of, &distinct, input.arguments())?;
        let mut rates = Vec::new();
        for text in &args.rate {
            rates.extend(parse_rate(text, &mut input)?);
        }
        let parse_span = |text: String| {
            let hint = "give a whole number and one of s, m, h, d and w, as in `--every 5m`; or day, week, month or year";
            BucketSize::parse(&text)
                .ok_or_else(|| usage(format!("`{text}` is no span of time")).hint(hint))
        };
        let every = args
            .every
            .map(parse_span)
            .transpose()?
            .map(|size| Buckets { size, zone: input.take_zone() });
        let names = column_names(&by, &distinct, &args.rate, &of);
        if let Some((_, name)) =
            names.iter().enumerate().find(|(at, name)| names[..*at].contains(name))
        {
            return Err(usage(format!("two columns are named `{name}`"))
                .hint("give each selector once, and each NAME= a name of its own"));
        }
        let find = |wanted: String| {
            let is_named = |(at, name): (usize, &String)| {
                let is_figure = at > by.len() + distinct.len() + rates.len();
                *name == wanted || (is_figure && wanted == format!("{}.{name}", of[0].name))
            };
            let unknown = || {
                usage(format!("--sort: no column is named `{wanted}`"))
                    .hint(format!("there are {}", names.join(", ")))
            };
            names.iter().enumerate().position(is_named).ok_or_else(unknown)
        };
        let column = args.sort.map(find).transpose()?;
        let zone =
            if column.is_some_and(|it| it < by.len()) { input.take_zone() } else { Zone::Assumed };
        Ok(Self {
            input,
            output,
            conditions,
            by,
            of,
            distinct,
            rates,
            names,
            every,
            rows,
            order: GroupOrder { column, top: args.top, zone },
        })
    }
}

/// Splits the `[NAME=]COND` of a `--rate`. The `==` of a condition such as `1==@.a` ends no NAME.
fn split_rate(text: &str) -> (Option<&str>, &str) {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    match text.split_once('=') {
        Some((name, rest)) if is_name(name) && !rest.starts_with('=') => (Some(name), rest),
        _ => (None, text),
    }
}

fn parse_rate(text: &str, input: &mut InputOptions) -> Result<Vec<Condition>, Diagnostic> {
    let (name, condition) = split_rate(text);
    input.conditions(&[condition.into()]).map_err(|fault| match name {
        Some(name) if !condition.contains(['/', '@', '$']) => {
            usage(format!("--rate: `{name}=` names the column, and `{condition}` is no condition"))
                .hint(format!("to test that field, write `/{text}`"))
        }
        _ => fault,
    })
}

/// The names of the result's columns. `rates` are as they were typed.
fn column_names(
    by: &[Column],
    distinct: &[Column],
    rates: &[String],
    of: &[Column],
) -> Vec<String> {
    let distinct = distinct.iter().map(|Column { name, queries }| {
        let selector = queries[0].text.as_str();
        ((name != selector).then_some(name.as_str()), selector)
    });
    let mut names = Vec::from_iter(by.iter().map(|column| column.name.clone()));
    names.push("count".into());
    names.extend(names_or("distinct", distinct));
    names.extend(names_or("rate", rates.iter().map(|text| split_rate(text))));
    names.extend(figure_names(of));
    names
}

/// Names the columns of a flag, given the NAME and the rest of each. One with no NAME gets the
/// `default`. If there are several such, the rest goes before it, as in `/user.distinct`.
fn names_or<'a>(
    default: &str,
    columns: impl Iterator<Item = (Option<&'a str>, &'a str)> + Clone,
) -> Vec<String> {
    let unnamed = columns.clone().filter(|(name, _)| name.is_none()).count();
    let name_of = |(name, rest): (Option<&str>, &str)| match name {
        Some(name) => name.into(),
        None if unnamed == 1 => default.into(),
        None => format!("{rest}.{default}"),
    };
    columns.map(name_of).collect()
}
