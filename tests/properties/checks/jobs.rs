//! Each job prints what the model prints.

use fastrand::Rng;
use jsaw::commands::extract::job::{Extract, ExtractSpec, RowOptions};
use jsaw::format::{FormatPlan, Indent, KeyOrder};
use jsaw::lint::checks::{Checks, Lints};
use jsaw::pipeline::{BadLines, Setup};
use jsaw::query::condition::Condition;
use jsaw::record::Plan;
use jsaw::rows::cells::CsvDialect;
use jsaw::rows::format::RowFormat;
use jsaw::stages::limit::Quota;
use jsaw::stages::{RecordStage, stack};
use jsaw::syntax::fault::Framing;
use jsaw::syntax::pointer::Pointer;
use jsaw::value::Meaning;

use super::verdict::{assert_blames, setup};
use crate::generate::{self, pick};
use crate::harness::{Way, run};
use crate::model::layout::Layout;
use crate::model::query::{Selection, tokens, typed_number};
use crate::model::records::records;
use crate::model::tree::{Node, Wins};

/// How an input is divided into records.
#[derive(Debug)]
pub struct Division {
    pub framing: Framing,
    pub bad_lines: BadLines,
    pub skip_prefix: bool,
    pub each: Option<String>,
}

impl Division {
    pub fn random(random: &mut Rng, framing: Framing) -> Self {
        let modes = [BadLines::Fail, BadLines::Skip, BadLines::Pass];
        Self {
            framing,
            bad_lines: if framing == Framing::Lines { pick(random, &modes) } else { modes[0] },
            skip_prefix: false,
            each: (random.u8(..3) == 0).then(|| generate::pointer(random)),
        }
    }
}

pub fn format(input: &[u8], division: &Division, random: &mut Rng) {
    let spaces = Indent::spaces(pick(random, &[0, 2, 2, 16]));
    let indent = pick(random, &[None, None, Some(Indent::TAB), Some(spaces), Some(spaces)]);
    let order = pick(random, &[KeyOrder::AsWritten, KeyOrder::AsWritten, KeyOrder::SortKeys]);
    let level = indent.map(|indent| char::from(indent.byte).to_string().repeat(indent.per_level));
    let layout = Layout { indent: level.as_deref(), sort_keys: order == KeyOrder::SortKeys };
    let plan = FormatPlan { indent, order, max_value: u64::MAX };
    let job = Modelled { plan: &plan, row: &|node| Some(layout.print(node, 0)), first: false };
    job.compare(input, division, random, &format!("{indent:?} {order:?}"));
}

pub fn selection(random: &mut Rng) -> Selection {
    let formula_guard = random.bool();
    let formats =
        [RowFormat::Json, RowFormat::Object, RowFormat::Raw, RowFormat::Tsv, RowFormat::Csv];
    Selection {
        pointers: (0..random.usize(1..5)).map(|_| generate::pointer(random)).collect(),
        conditions: (0..pick(random, &[0, 0, 0, 1, 1, 2]))
            .map(|_| generate::condition(random))
            .collect(),
        format: pick(random, &formats),
        formula_guard,
        length: random.u8(..5) == 0,
        first: random.u8(..6) == 0,
    }
}

pub fn query(selection: &Selection) -> ExtractSpec {
    ExtractSpec {
        conditions: selection.conditions.iter().map(|it| Condition::parse(it).unwrap()).collect(),
        rows: RowOptions {
            format: selection.format,
            csv: CsvDialect { delimiter: b',', formula_guard: selection.formula_guard },
            counts: selection.length,
            ..Default::default()
        },
        first: selection.first,
        ..ExtractSpec::of(selection.pointers.iter().map(|it| Pointer::parse(it).unwrap()))
    }
}

/// `plan` under `--each`, and under a limit.
pub fn wrapped<'a>(
    plan: &'a dyn Plan,
    pointer: Option<&str>,
    quota: Option<&'a Quota>,
) -> Box<dyn Plan + 'a> {
    let each = pointer.map(|it| {
        RecordStage::Each(Pointer::parse(it).unwrap().into(), jsaw::record::IfAbsent::Warn)
    });
    let stages = Vec::from_iter(each.into_iter().chain(quota.map(RecordStage::Limit)));
    stack(&stages, Box::new(plan), u64::MAX)
}

pub fn is_number_or_text(text: &str) -> bool {
    let meaning = Meaning::of(text.as_bytes());
    !text.ends_with('%')
        && matches!(meaning, Meaning::Number(_) | Meaning::Text | Meaning::Placeholder)
}

/// A number whose exponent does not fit a word counts as another kind too.
fn has_other_kind(node: &Node) -> bool {
    let text = if node.is_string() { node.decoded() } else { node.text.into() };
    let is_number = matches!(Meaning::of(text.as_bytes()), Meaning::Number(_));
    node.is_string() && !is_number_or_text(&text)
        || is_number && typed_number(&text).is_none()
        || node.children.iter().any(has_other_kind)
}

pub fn extract(input: &[u8], division: &Division, selection: &Selection, random: &mut Rng) {
    // The model of conditions compares only numbers and text.
    if selection.conditions.iter().any(|it| it.contains(['<', '>', '='])) {
        let records = records(input, division.framing, division.skip_prefix);
        if records.iter().flatten().any(has_other_kind) {
            return;
        }
    }
    let plan = Extract::new(query(selection));
    let job = Modelled { plan: &plan, row: &|node| selection.row(node), first: selection.first };
    job.compare(input, division, random, &format!("{selection:?}"));
}

pub fn duplicate_keys(input: &[u8], framing: Framing, random: &mut Rng) {
    let Ok(nodes) = records(input, framing, false).into_iter().collect::<Result<Vec<_>, _>>()
    else {
        return;
    };
    let lints = Lints { duplicate_keys: true, ..Lints::default() };
    let plan = Checks::lints(lints, u64::MAX);
    let (_, found) = run(&Setup { plan: Some(&plan), ..setup(framing) }, Way::any(random), input);
    assert_blames(&found, input, &Vec::from_iter(nodes.iter().flat_map(Node::repeated_keys)));
}

struct Modelled<'a> {
    plan: &'a dyn Plan,
    row: &'a dyn Fn(&Node) -> Option<String>,
    first: bool,
}

#[derive(Default)]
struct Expected {
    output: String,
    fault: Option<usize>,
    /// Where the record with the fault starts.
    start: usize,
    dropped_lines: u64,
}

impl Modelled<'_> {
    fn expected(&self, input: &[u8], division: &Division) -> Expected {
        let mut expected = Expected::default();
        for record in records(input, division.framing, division.skip_prefix) {
            let node = match record {
                Ok(node) => node,
                Err(bad) if division.bad_lines == BadLines::Fail => {
                    return Expected { fault: Some(bad.offset), start: bad.start, ..expected };
                }
                Err(bad) => {
                    if division.bad_lines == BadLines::Pass {
                        expected.output += &format!("{}\n", String::from_utf8_lossy(bad.line));
                    }
                    expected.dropped_lines += 1;
                    continue;
                }
            };
            let values = match &division.each {
                None => std::slice::from_ref(&node),
                Some(pointer) => node
                    .lookup(&tokens(pointer).unwrap(), Wins::First)
                    .map_or(&[][..], |found| &found.children),
            };
            for row in values.iter().filter_map(self.row) {
                expected.output += &(row + "\n");
                if self.first {
                    return expected;
                }
            }
        }
        expected
    }

    fn compare(&self, input: &[u8], division: &Division, random: &mut Rng, options: &str) {
        let quota = self.first.then(|| Quota::new(1));
        let plan = wrapped(self.plan, division.each.as_deref(), quota.as_ref());
        let setup = Setup {
            plan: Some(&*plan),
            bad_lines: division.bad_lines,
            skip_prefix: division.skip_prefix,
            ..setup(division.framing)
        };
        let way = Way::any(random);
        let (mut printed, diagnostics) = run(&setup, way, input);
        let mut expected = self.expected(input, division);
        // These two print from a bad record what comes before its fault: no more than a mended
        // record would give.
        if let Some(fault) = expected.fault.filter(|_| self.first || division.each.is_some())
            && printed.output.len() > expected.output.len()
        {
            let mut endings =
                mended(&input[..fault], expected.start).map(|text| self.expected(&text, division));
            let whole = endings.find(|ending| ending.fault.is_none()).unwrap();
            let is_right =
                whole.output.starts_with(&printed.output) && printed.output.ends_with('\n');
            assert!(
                is_right,
                "{options} {division:?} {way:?}\ninput {}\n{}",
                input.escape_ascii(),
                printed.output
            );
            printed.output.truncate(expected.output.len());
            expected.fault = expected.fault.filter(|_| !self.first);
        }
        assert_eq!(
            (printed.output, printed.bad_lines),
            (expected.output, expected.dropped_lines),
            "{options} {division:?} {way:?}\ninput {}",
            input.escape_ascii()
        );
        assert_blames(&diagnostics, input, expected.fault.as_slice());
    }
}

/// Ever shorter starts of `valid`, each with the brackets that would close what is open from `start` on.
fn mended(valid: &[u8], start: usize) -> impl Iterator<Item = Vec<u8>> {
    (0..=valid.len()).rev().map(move |cut| {
        let (mut closers, mut in_string, mut bytes) =
            (Vec::new(), false, valid[start.min(cut)..cut].iter());
        while let Some(byte) = bytes.next() {
            match (byte, in_string) {
                (b'\\', true) => _ = bytes.next(),
                (b'"', _) => in_string = !in_string,
                (b'[' | b'{', false) => closers.insert(0, byte + 2),
                (b']' | b'}', false) => _ = closers.remove(0),
                _ => {}
            }
        }
        [&valid[..cut], &closers].concat()
    })
}
