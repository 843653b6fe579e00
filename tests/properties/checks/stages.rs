//! `--decode`, `--schema`, `--unique`, `--sort`, `-f nested` and the log style, on any lines at all,
//! against a model that holds every record.
//!
//! The model asks jsaw which strings are times and durations. `times.rs` checks those answers.

use std::cmp::Ordering;

use fastrand::Rng;
use jsaw::syntax::fault::Framing;
use jsaw::value::Meaning as Kind;
use jsaw::value::time::{Stamp, Zone, unix};
use serde_json::json;

use super::{queries, times};
use crate::command::Files;
use crate::generate::{self, pick};
use crate::harness::Way;
use crate::model::layout::minified;
use crate::model::log;
use crate::model::meaning::Meaning;
use crate::model::parse::{MAX_DEPTH, is_space};
use crate::model::query::{compare, raw, tokens, typed_number};
use crate::model::records::records;
use crate::model::time::SECOND;
use crate::model::tree::{Node, Wins};

/// A schema, and whether a value meets it.
type Schema = (&'static str, fn(&Meaning) -> bool);

const SCHEMAS: [Schema; 4] = [
    (r#"{"type":"object","required":["a"]}"#, |value| member_a(value).is_some()),
    (r#"{"maxProperties":2}"#, |value| !matches!(value, Meaning::Object(it) if it.len() > 2)),
    (
        r#"{"properties":{"a":{"maxLength":2}}}"#,
        |value| !matches!(member_a(value), Some(Meaning::String(it)) if it.len() > 2),
    ),
    (r#"{"properties":{"a":{"uniqueItems":true}}}"#, |value| match member_a(value) {
        Some(Meaning::Array(all)) => (0..all.len()).all(|at| !all[..at].contains(&all[at])),
        _ => true,
    }),
];

fn member_a(value: &Meaning) -> Option<&Meaning> {
    let Meaning::Object(members) = value else { return None };
    members.get(&vec![u32::from('a')])
}

/// Lines of a log, with values that repeat, that sort in every way, and that hold JSON.
pub fn sample(random: &mut Rng) -> Vec<u8> {
    let value = |random: &mut Rng| match random.u8(..10) {
        0..3 => queries::document(random, 0, true),
        3 => queries::document(random, 1, true),
        4 => json!(queries::document(random, 1, true)).to_string(),
        5 | 6 => json!(String::from_utf8(times::sample(random)).unwrap()).to_string(),
        7 => pick(random, &["30", "\"Warning\"", r#""a\tb \u009b\n""#, r#"{"level":"x"}"#]).into(),
        _ => generate::scalar(random),
    };
    let member = |random: &mut Rng| {
        let common = "/a /a /a /a /a /b /b /log";
        let lists = [common, common, common, log::TIME_KEYS, log::LEVEL_KEYS, log::MESSAGE_KEYS];
        let keys = Vec::from_iter(pick(random, &lists).split(' ').map(|pointer| &pointer[1..]));
        format!("\"{}\":{}", pick(random, &keys), value(random).trim())
    };
    let line = |random: &mut Rng| match random.usize(..6) {
        0 => value(random) + "\n",
        count => format!("{{{}}}\n", Vec::from_iter((0..count).map(|_| member(random))).join(",")),
    };
    String::from_iter((0..random.usize(1..9)).map(|_| line(random))).into()
}

#[derive(Debug)]
enum Output {
    Minified,
    Nested(Vec<&'static str>),
    Log,
}

#[derive(Debug)]
struct Flags {
    output: Output,
    on_error: &'static str,
    decodes: Vec<&'static str>,
    schema: Option<Schema>,
    has_rejects: bool,
    unique: Vec<&'static str>,
    sort: Vec<&'static str>,
    is_reversed: bool,
    limit: Option<usize>,
}

/// What a run must give.
#[derive(Default)]
struct Wanted {
    status: u8,
    out: String,
    rejects: String,
    has_bad_line: bool,
}

impl Flags {
    fn random(random: &mut Rng) -> Self {
        let mut some = |choices: &[&'static str]| {
            Vec::from_iter((0..pick(random, &[0, 0, 1, 1, 2])).map(|_| pick(random, choices)))
        };
        let decodes = some(&["$", "$['a']", "$.*", "$..*"]);
        let [unique, sort] = [(); 2].map(|()| some(&["", "/a", "/a", "/b", "/a/0"]));
        let mut columns = vec!["/a/a", "/a/0", "/a/b/a", "/a/b/é", "/b", "/log/level", "/0"];
        random.shuffle(&mut columns);
        columns.truncate(random.usize(1..6));
        // Compiling a schema takes as long as several whole runs.
        let schema = (random.u8(..10) == 0).then(|| pick(random, &SCHEMAS));
        let on_error = pick(random, &["fail", "skip", "pass"]);
        Self {
            output: match random.u8(..3) {
                0 => Output::Minified,
                1 => Output::Nested(columns),
                _ => Output::Log,
            },
            has_rejects: (schema.is_some() || on_error == "skip") && random.u8(..3) == 0,
            is_reversed: !sort.is_empty() && random.bool(),
            limit: (random.u8(..3) == 0).then(|| random.usize(1..5)),
            on_error,
            decodes,
            schema,
            unique,
            sort,
        }
    }

    fn arguments(&self, files: &Files) -> Vec<String> {
        let command = match &self.output {
            Output::Minified => "minify".into(),
            Output::Nested(columns) => format!("extract -f nested {}", columns.join(",")),
            Output::Log => "pretty --style log".into(),
        };
        let mut args = Vec::from_iter(command.split(' ').map(String::from));
        args.extend([format!("--on-error={}", self.on_error), format!("--max-depth={MAX_DEPTH}")]);
        // Random lines often lack a name, or mix kinds.
        args.push("--force".into());
        for (flag, values) in
            [("decode", &self.decodes), ("unique", &self.unique), ("sort", &self.sort)]
        {
            args.extend(values.iter().map(|value| format!("--{flag}={value}")));
        }
        args.extend(self.schema.map(|it| format!("--schema={}", files.write("s.json", it.0))));
        let rejects = files.path("rejects");
        args.extend(self.has_rejects.then(|| format!("--rejects={}", rejects.display())));
        args.extend(match (self.is_reversed, self.limit) {
            (true, Some(limit)) => Some(format!("--top={limit}")),
            (true, None) => Some("--reverse".into()),
            (false, limit) => limit.map(|limit| format!("--limit={limit}")),
        });
        args
    }

    /// Gives `None` if a record has an exponent too large for the model, or is too deep once decoded;
    /// or if the values to sort would be converted.
    fn wanted(&self, input: &[u8]) -> Option<Wanted> {
        let (mut wanted, mut seen, mut held) = (Wanted::default(), Vec::new(), Vec::new());
        let (mut room, lines) =
            (self.limit.unwrap_or(usize::MAX), records(input, Framing::Lines, false));
        let mut all_ranks = Vec::new();
        // In the log view, a bad line goes where the record before it went, but a broken record is
        // never hidden.
        let (mut is_hidden, mut is_held) = (false, false);
        for line in &lines {
            wanted.has_bad_line |= line.is_err();
            let mut text = match (line, self.on_error) {
                (Ok(record), _) => minified(record),
                (Err(_), "fail") => return Some(Wanted { status: 1, ..wanted }),
                (Err(bad), policy) => {
                    let line = String::from_utf8_lossy(bad.line).into_owned();
                    let is_broken_record = line.contains("{\"") && !line.starts_with([' ', '\t']);
                    match (policy, &self.output) {
                        ("skip", _) => wanted.rejects += &(line + "\n"),
                        (_, Output::Log) if is_hidden && !is_broken_record => {}
                        (_, Output::Log) if is_held && !is_hidden => {
                            let (_, row): &mut (_, String) = held.last_mut()?;
                            *row += &(log::passed(&line) + "\n");
                        }
                        (_, Output::Log) => wanted.out += &(log::passed(&line) + "\n"),
                        _ => wanted.out += &(line + "\n"),
                    }
                    continue;
                }
            };
            is_hidden = true;
            for selector in &self.decodes {
                text = decoded(&parse(text.as_bytes())?, selector, &mut Vec::new());
            }
            let record = parse(text.as_bytes())?;
            let meaning = Meaning::of(&record)?;
            if self.schema.is_some_and(|(_, is_met)| !is_met(&meaning)) {
                wanted.rejects += &format!("{text}\n");
                continue;
            }
            let values = |pointers: &[&str]| {
                let found =
                    pointers.iter().map(|it| record.lookup(&tokens(it).unwrap(), Wins::Last));
                Vec::from_iter(found.map(|node| node.filter(|it| it.text != "null")))
            };
            let mut ranks = Vec::new();
            for value in values(&self.sort) {
                ranks.push(value.map_or(Some(Rank::Last), Rank::of)?);
            }
            all_ranks.push(ranks.clone());
            let key = Vec::from_iter(values(&self.unique).into_iter().map(|it| Meaning::of(it?)));
            let is_dropped = match &self.output {
                _ if key.iter().any(Option::is_some) => seen.contains(&key),
                Output::Nested(columns) if !key.is_empty() => {
                    values(columns).iter().all(Option::is_none)
                }
                _ => false,
            };
            if is_dropped {
                continue;
            }
            seen.push(key);
            (is_hidden, is_held) = (false, !self.sort.is_empty());
            let row = self.row(&record) + "\n";
            if !self.sort.is_empty() {
                held.push((ranks, row));
                continue;
            }
            wanted.out += &row;
            room -= 1;
            if room == 0 {
                break;
            }
        }
        let column = |index: usize| Vec::from_iter(all_ranks.iter().map(|ranks| &ranks[index]));
        if !(0..self.sort.len()).all(|index| Rank::suits(&column(index))) {
            return None;
        }
        held.sort_by(|(a, _), (b, _)| {
            let orders = a.iter().zip(b).map(|(a, b)| a.order(b, self.is_reversed));
            orders.fold(Ordering::Equal, Ordering::then)
        });
        wanted.out.extend(held.into_iter().take(room).map(|(_, row)| row));
        let is_all_skipped = self.on_error == "skip" && lines.iter().all(Result::is_err);
        Some(Wanted { status: u8::from(is_all_skipped && wanted.has_bad_line), ..wanted })
    }

    fn row(&self, record: &Node) -> String {
        match &self.output {
            Output::Minified => record.text.into(),
            Output::Nested(columns) => {
                let paths = Vec::from_iter(columns.iter().map(|it| tokens(it).unwrap()));
                nested(record, &paths, 0).unwrap_or("{}".into())
            }
            Output::Log => {
                let pointers = self.decodes.iter().filter(|&&it| it == "$['a']").map(|_| "/a");
                log::line(record, &Vec::from_iter(pointers), time_in_log)
            }
        }
    }
}

fn parse(text: &[u8]) -> Option<Node<'_>> {
    records(text, Framing::Document, false).pop()?.ok()
}

/// Minifies `node`, which lies at `path`, with the strings that `selector` matches decoded.
fn decoded(node: &Node, selector: &str, path: &mut Vec<String>) -> String {
    if node.is_container() {
        let children = Vec::from_iter(node.children.iter().enumerate().map(|(index, child)| {
            let key = node.keys.get(index);
            path.push(key.map_or(index.to_string(), Node::decoded));
            let child = decoded(child, selector, path);
            path.pop();
            key.map_or(String::new(), |key| format!("{}:", key.text)) + &child
        }));
        return [&node.text[..1], &children.join(","), &node.text[node.text.len() - 1..]].concat();
    }
    let is_match = match selector {
        "$" => path.is_empty(),
        "$['a']" => *path == ["a"],
        "$.*" => path.len() == 1,
        _ => !path.is_empty(),
    };
    // Text with half a surrogate pair is not UTF-8, and so not JSON.
    let inner: Option<String> = Some(node)
        .filter(|it| is_match && it.is_string())
        .and_then(|it| it.code_points().into_iter().map(char::from_u32).collect());
    inner.and_then(|text| Some(minified(&parse(text.as_bytes())?))).unwrap_or(node.text.into())
}

/// The object for `paths`, which share their first `depth` steps, or `None` if all are missing.
fn nested(record: &Node, paths: &[Vec<String>], depth: usize) -> Option<String> {
    if paths[0].len() == depth {
        return record.lookup(&paths[0], Wins::Last).map(minified);
    }
    let (mut members, mut rest) = (Vec::new(), paths.to_vec());
    while let Some(key) = rest.first().map(|path| path[depth].clone()) {
        let within = Vec::from_iter(rest.extract_if(.., |path| path[depth] == key));
        members.extend(nested(record, &within, depth + 1).map(|it| format!("\"{key}\":{it}")));
    }
    (!members.is_empty()).then(|| format!("{{{}}}", members.join(",")))
}

/// The log style shows times from 1970 to 9999, and takes a number for one only from 1974.
fn time_in_log(text: &str) -> Option<(i128, Option<i64>)> {
    let written = Stamp::parse(text.as_bytes()).map(|it| match it.offset {
        Some(offset) if offset % 60 != 0 => (it.instant(&Zone::Assumed), Some(0)),
        offset => (it.clock, offset.map(i64::from)),
    });
    let counted = unix::instant(text.as_bytes()).filter(|&it| it >= 126_230_400 * SECOND);
    let time = written.or(counted.map(|instant| (instant, Some(0))));
    time.filter(|it| (0..253_402_300_800 * SECOND).contains(&it.0))
}

/// A value as `--sort` sees it among text. The variants are in their order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Number((i8, i128, String)),
    Duration(i128),
    Time(i128),
    Text(String),
    Boolean(bool),
    Last,
}

impl Rank {
    /// Gives `None` for a number with an exponent that is too large for the model, and for the kinds
    /// that only `values.rs` has a model of.
    fn of(node: &Node) -> Option<Self> {
        let text = raw(node);
        Some(match Kind::of(text.as_bytes()) {
            _ if node.is_container() => Self::Last,
            Kind::Number(_) => Self::Number(typed_number(&text)?),
            Kind::Duration(length) => Self::Duration(length),
            Kind::Time(stamp) => Self::Time(stamp.instant(&Zone::Assumed)),
            Kind::Size(_) | Kind::Version(_) => return None,
            _ if node.is_string() => Self::Text(text),
            _ => Self::Boolean(text == "true"),
        })
    }

    /// Whether a column of these values keeps the order of their ranks, and is not refused.
    fn suits(column: &[&Self]) -> bool {
        let is_text =
            |it: &&Self| matches!(it, Self::Text(text) if Kind::of(text.as_bytes()) == Kind::Text);
        column.iter().any(is_text)
            || column.iter().all(|it| matches!(it, Self::Number(_) | Self::Last))
    }

    fn order(&self, other: &Self, is_reversed: bool) -> Ordering {
        let order = match (self, other) {
            (Self::Last, _) | (_, Self::Last) => return self.cmp(other),
            (Self::Number(a), Self::Number(b)) => compare(a.clone(), b.clone()),
            _ => self.cmp(other),
        };
        if is_reversed { order.reverse() } else { order }
    }
}

/// Runs random flags on `input`. Gives whether it was compared, and had records but no bad line.
pub fn match_the_model(input: &[u8], files: &Files, random: &mut Rng) -> bool {
    let (flags, way) = (Flags::random(random), Way::any(random));
    let mut args = flags.arguments(files);
    args.push(files.write("a.jsonl", input));
    let ran = files.run(&args, way);
    let Some(wanted) = flags.wanted(input) else { return false };
    let label = || format!("{args:?} {way:?}\ninput {}\n{}", input.escape_ascii(), ran.err);
    assert_eq!((ran.status, &ran.out), (wanted.status, &wanted.out), "{}", label());
    // How far a run reads beyond its limit is left open.
    if flags.has_rejects && ran.status == 0 && (flags.limit.is_none() || !flags.sort.is_empty()) {
        assert_eq!(files.text("rejects"), wanted.rejects, "{}", label());
    }
    !wanted.has_bad_line && !input.iter().all(is_space)
}
