//! `jsaw extract`.

use std::collections::HashSet;
use std::sync::Arc;

use super::console::Console;
use super::transform::Transform;
use super::{Context, usage};
use crate::cli::{ExtractArgs, RowFormatName};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::io::source::{Reading, Source};
use crate::jobs::cells::RowFormat;
use crate::jobs::condition::Condition;
use crate::jobs::extract::{Extract, Missing, Query};
use crate::pipeline;
use crate::pointer::Pointer;
use crate::style::Style;

pub fn run(
    mut args: ExtractArgs,
    context: &Context,
    console: &mut Console,
) -> Result<(), Diagnostic> {
    let format = row_format(&args)?;
    let plan = Extract::new(Query {
        pointers: take_pointers(&mut args)?,
        conditions: args
            .conditions
            .iter()
            .map(|text| Condition::parse(text))
            .collect::<Result<_, _>>()?,
        format,
        missing: match &args.default {
            Some(text) => Missing::Default(stand_in(text, context)?),
            None if args.require => Missing::Error,
            None => Missing::Blank,
        },
        length: args.length,
        first: args.first,
        max_value: args.input.max_value,
    });
    let is_json = matches!(format, RowFormat::Json | RowFormat::Object);
    let style = Style { color: is_json, keep_nul: args.nul, ..Style::default() };
    let header = if args.header { plan.header() } else { Vec::new() };
    let transform =
        Transform { input: &args.input, output: &args.output, plan: &plan, style, header: &header };
    let outcome = transform.run(context, console)?;

    if matches!(plan.query.missing, Missing::Blank) && !console.is_closed() {
        let mut warned = HashSet::new();
        for (index, (pointer, matched)) in
            plan.query.all_pointers().zip(outcome.matched).enumerate()
        {
            if !matched && warned.insert(pointer.as_str()) {
                let is_measured = args.length && index < plan.query.pointers.len();
                console.complain(None, &never_matched(pointer, is_measured));
            }
        }
    }
    Ok(())
}

/// With `-p`, the first positional argument is a path too.
fn take_pointers(args: &mut ExtractArgs) -> Result<Vec<Pointer>, Diagnostic> {
    match args.pointers.take() {
        Some(list) if args.pointer.is_empty() => {
            Pointer::parse_list(list.to_str().ok_or_else(|| usage("the pointers are not UTF-8"))?)
        }
        path => {
            args.input.paths.splice(..0, path.map(Into::into));
            args.pointer.iter().map(|text| Pointer::parse(text)).collect()
        }
    }
}

fn row_format(args: &ExtractArgs) -> Result<RowFormat, Diagnostic> {
    let format = match args.format {
        None | Some(RowFormatName::Raw) if args.nul => RowFormat::Nul,
        None if args.raw => RowFormat::Raw,
        Some(RowFormatName::Raw) => RowFormat::Raw,
        Some(_) if args.raw || args.nul => {
            return Err(usage("-r and -0 mean the raw format, but --format names another"));
        }
        None | Some(RowFormatName::Json) => RowFormat::Json,
        Some(RowFormatName::Object) => RowFormat::Object,
        Some(RowFormatName::Tsv) => RowFormat::Tsv,
        Some(RowFormatName::Csv) => RowFormat::Csv { formula_guard: !args.no_formula_guard },
    };
    if args.header && !matches!(format, RowFormat::Tsv | RowFormat::Csv { .. }) {
        return Err(usage("--header needs `--format tsv` or `--format csv`"));
    }
    Ok(format)
}

fn stand_in(text: &str, context: &Context) -> Result<Vec<u8>, Diagnostic> {
    let source = Source::of_memory(Arc::new(text.into()), Reading::default());
    pipeline::minified(context.kernel, source).map_err(|fault| {
        usage(format!("--default is not JSON: {}", fault.message))
            .hint(format!("a string needs quotes that get past the shell: --default '\"{text}\"'"))
    })
}

fn never_matched(pointer: &Pointer, length: bool) -> Diagnostic {
    let what = if length { "no array or object" } else { "nothing" };
    let warning = Diagnostic::warning(
        Code::MissingPointer,
        format!("`{}` matched {what} in any record", pointer.as_str()),
    );
    match pointer.as_str().split_once(',') {
        Some((first, rest)) => warning.hint(format!(
            "in a list, each pointer starts with a slash: `{first},/{}`",
            rest.trim_start_matches([' ', '/'])
        )),
        None => warning,
    }
}
