//! The flags that the jobs share.

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};

use super::{Decodes, OrderArgs, heading};
use crate::scan::ScanRules;

// The flags that choose the inputs, and split them into records.
#[derive(Args)]
#[command(next_display_order = 60)]
pub struct InputArgs {
    /// Read one record a line (JSON Lines)
    ///
    /// The default for .jsonl and .ndjson files.
    #[arg(short, long, group = "framing", hide_short_help = true, help_heading = heading::INPUT)]
    pub lines: bool,
    /// Read exactly one value from each input
    ///
    /// The default for validate, --write and --check.
    #[arg(long, group = "framing", hide_short_help = true, help_heading = heading::INPUT)]
    pub document: bool,
    /// Read any number of values, in any layout
    ///
    /// The default otherwise, so logs need no flag.
    #[arg(long, group = "framing", hide_short_help = true, help_heading = heading::INPUT)]
    pub stream: bool,
    /// Split into records: /list, '$.list[*]', '' (top level)
    ///
    /// A pointer names an array or object, whose children are the records. A JSONPath names the
    /// records themselves. If repeated, each starts from the records of the one before.
    #[arg(long, value_name = "SELECTOR", display_order = 44, help_heading = heading::CHOOSING)]
    pub each: Vec<String>,
    /// Ignore the text before each line's JSON object
    #[arg(long, conflicts_with_all = ["document", "stream", "jsonc"], help_heading = heading::INPUT)]
    pub skip_prefix: bool,
    /// Read Python's NaN and Infinity as null
    ///
    /// NaN, Infinity and -Infinity become null in the output too, also under edit and --write.
    /// Strings, comments, prefixes and bad lines are not changed.
    #[arg(long, hide_short_help = true, help_heading = heading::INPUT)]
    pub nan_as_null: bool,
    /// Make {NAME} stand for TEXT in selectors
    ///
    /// Use it for shell variables, as in '/deps/{NAME}'.
    #[arg(long, num_args = 2, value_names = ["NAME", "TEXT"], allow_hyphen_values = true, hide_short_help = true, help_heading = heading::CHOOSING)]
    pub arg: Vec<String>,
    /// Time zone: Europe/Paris, +05:30, UTC or local
    ///
    /// It applies to times that name none, and in `stats` to buckets.
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true, hide_short_help = true, help_heading = heading::CHOOSING)]
    pub tz: Option<String>,

    #[command(flatten)]
    pub files: FileArgs,
}

// The flags that choose the files, and say how to read them.
#[derive(Args)]
#[command(next_display_order = 70)]
pub struct FileArgs {
    /// Files (also gzip, zstd) or folders; default stdin
    ///
    /// A folder is searched for .json, .jsonl, .ndjson, .jsonc and .geojson files. Unless they are to
    /// be checked or replaced, .log files and rotated logs such as app.log.2.gz are read too, oldest
    /// first.
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,

    /// Go on as written where jsaw would refuse
    ///
    /// jsaw refuses a run when it has evidence of a mistake, such as /levle in a log that has
    /// /level. With --force, that error is a warning.
    #[arg(long, hide_short_help = true, help_heading = heading::RARE)]
    pub force: bool,
    /// Allow comments and trailing commas
    ///
    /// The default for *.jsonc, tsconfig.json and the like.
    #[arg(long, overrides_with = "no_jsonc", hide_short_help = true, help_heading = heading::INPUT)]
    pub jsonc: bool,
    /// Refuse comments, whatever the file's name
    #[arg(long, hide_short_help = true, help_heading = heading::RARE)]
    pub no_jsonc: bool,
    /// In folders, leave out what matches
    ///
    /// The syntax is that of .gitignore. Repeatable.
    #[arg(long, value_name = "GLOB", hide_short_help = true, help_heading = heading::RARE)]
    pub exclude: Vec<String>,
    /// In folders, also read what .gitignore leaves out
    #[arg(long, hide_short_help = true, help_heading = heading::RARE)]
    pub no_ignore: bool,

    /// Refuse deeper nesting
    #[arg(long, value_name = "N", default_value_t = ScanRules::DEFAULT_DEPTH, hide_short_help = true, help_heading = heading::RARE)]
    pub max_depth: usize,
    /// Limit on data held in memory
    ///
    /// The units are K, M and G. It bounds a selected value, what a query cannot yet decide, the
    /// keys under --deny and --unique, the rows under --sort, and a record under a filter,
    /// --sort-keys, --canonical, --schema, --merge, --patch, --on-error or --skip-prefix.
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = parse_size, hide_short_help = true, help_heading = heading::RARE)]
    pub max_value: u64,
    /// Read files instead of mapping them
    #[arg(long, hide_short_help = true, help_heading = heading::RARE)]
    pub no_mmap: bool,
}

// The output flags of `minify`, `pretty` and `extract`.
#[derive(Args)]
#[command(next_display_order = 40)]
pub struct OutputArgs {
    /// Stop after N records or rows
    ///
    /// The rest of the input is not validated.
    #[arg(long, value_name = "N", display_order = 57, help_heading = heading::CHOOSING)]
    pub limit: Option<u64>,
    /// Print everything as one JSON array
    #[arg(long, help_heading = heading::OUTPUT)]
    pub array: bool,
    #[command(flatten)]
    pub flow: FlowArgs,
    #[command(flatten)]
    pub order: OrderArgs,
}

// The flags that decide which records and bad lines reach the output, and where it goes.
#[derive(Args)]
#[command(next_display_order = 45)]
pub struct FlowArgs {
    /// Keep matching records: /level=error, '/ms>500', '*=ID' (anywhere), '/msg~=(?i)text' (in any
    /// letter case)
    ///
    /// The operators are = != < <= > >= *= (contains), ~= (regular expression), in and exists.
    /// Join tests with and, or and not: '/ms>500 or not /user'. If
    /// repeated, all must hold.
    #[arg(long = "where", value_name = "COND", help_heading = heading::CHOOSING)]
    pub conditions: Vec<String>,
    #[command(flatten)]
    pub decodes: Decodes,
    /// Write to FILE, whole or not at all
    ///
    /// A name that ends in .gz or .zst is compressed. For rows, .csv or .tsv chooses that format,
    /// unless a flag chooses one.
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = heading::OUTPUT)]
    pub output: Option<PathBuf>,
    /// At a line that is not JSON: fail, skip or pass
    ///
    /// fail, the default, stops this input. pass copies the line to the output.
    #[arg(long, value_name = "ACTION", hide_possible_values = true, display_order = 65, help_heading = heading::INPUT)]
    pub on_error: Option<OnError>,
}

// The values of `--on-error`.
#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum OnError {
    Fail,
    Skip,
    Pass,
}

/// Parses a number of bytes, such as `512M`. The units are powers of 1024.
fn parse_size(text: &str) -> Result<u64, &'static str> {
    let (digits, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.to_ascii_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let bytes = shift.and_then(|shift| digits.parse::<u64>().ok()?.checked_mul(1 << shift));
    bytes.ok_or("expected a whole number of bytes, or of K, M or G, as in 512M")
}
