//! Output, messages and counts are the same for every kernel, thread count and way of reading.

use fastrand::Rng;
use jsaw::fault::Framing;
use jsaw::jobs::cells::RowFormat;
use jsaw::jobs::check::{Check, Lints};
use jsaw::jobs::condition::Condition;
use jsaw::jobs::each::Each;
use jsaw::jobs::extract::{Extract, Missing, Query};
use jsaw::jobs::format::{Format, Order};
use jsaw::jobs::{Indent, Plan};
use jsaw::kernel::AnyKernel;
use jsaw::pipeline::{BadLines, Setup};
use jsaw::pointer::Pointer;

use crate::generate::{self, damage, pick};
use crate::harness::{agreed, seeds};

pub fn pointer(random: &mut Rng) -> Pointer {
    let tokens =
        ["/a", "/b", "/id", "/", "/0", "/1", "/2", "/é", "/a~1b", "/q\"", "/a_long_key_name"];
    let text: String =
        (0..pick(random, &[0, 1, 1, 1, 2, 2, 3])).map(|_| pick(random, &tokens)).collect();
    Pointer::parse(&text).unwrap()
}

fn limit(random: &mut Rng) -> u64 {
    if random.u8(..6) == 0 { random.u64(..400) } else { u64::MAX }
}

/// Tries `plan` on good and damaged inputs, with every option that changes the engine's path.
fn check(count: u64, prints: bool, plan: impl Fn(&mut Rng) -> Option<Box<dyn Plan>>) {
    let (mut failed, mut passed) = (0, 0);
    for (seed, mut random) in seeds(count) {
        let random = &mut random;
        let framing = pick(random, &[Framing::Document, Framing::Stream, Framing::Lines]);
        let mut input = generate::input(random, framing);
        let (plan, each) =
            (plan(random), (random.u8(..3) == 0).then(|| Each::new(&pointer(random))));
        let mut setup = Setup {
            plan: plan.as_deref(),
            each: each.as_ref(),
            ..Setup::new(AnyKernel::SWAR, framing)
        };
        setup.rules.max_depth = pick(random, &[3, 6, 100, 100, 100, 100]);
        setup.max_value = limit(random);
        if framing == Framing::Lines {
            let choices: &[_] = if prints {
                &[BadLines::Fail, BadLines::Skip, BadLines::Pass]
            } else {
                &[BadLines::Report(0), BadLines::Report(2)]
            };
            setup.bad_lines = pick(random, choices);
            setup.skip_prefix = random.u8(..4) == 0;
        }
        if setup.skip_prefix {
            let prefixed = |line| {
                [pick(random, &[&b""[..], b"web | ", b"{x} {} \"", b"\0\0\0\0\0"]), line].concat()
            };
            input = input.split_inclusive(|&byte| byte == b'\n').flat_map(prefixed).collect();
        }
        for _ in 0..pick(random, &[0, 0, 1, 1, 1, 4]) {
            damage(random, &mut input);
        }
        match agreed(&setup, &input, seed, random).1.len() {
            0 => passed += 1,
            _ => failed += 1,
        }
    }
    assert!(passed > count / 10 && failed > count / 10, "{passed} passed and {failed} failed");
}

#[test]
fn validate() {
    check(3000, false, |_| None);
}

#[test]
fn lints() {
    check(1000, false, |random| {
        let lints = Lints {
            duplicate_keys: random.bool(),
            lone_surrogates: true,
            unsafe_numbers: random.bool(),
            noncharacters: true,
        };
        Some(Box::new(Check { lints, schema: None, max_value: limit(random) }))
    });
}

#[test]
fn minify_and_pretty() {
    check(2000, true, |random| {
        let indent = pick(
            random,
            &[None, Some(Indent::TAB), Some(Indent::spaces(0)), Some(Indent::spaces(7))],
        );
        let order = pick(
            random,
            &[
                Order::AsWritten,
                Order::AsWritten,
                Order::AsWritten,
                Order::SortKeys,
                Order::Canonical,
            ],
        );
        Some(Box::new(Format { indent, order, max_value: limit(random) }))
    });
}

#[test]
fn extract() {
    check(3000, true, |random| {
        let condition =
            format!("{}{}", pointer(random).as_str(), pick(random, &["!=true", ">1", "*=a"]));
        Some(Box::new(Extract::new(Query {
            pointers: (0..random.usize(1..5)).map(|_| pointer(random)).collect(),
            conditions: (random.u8(..4) == 0)
                .then(|| Condition::parse(&condition).unwrap())
                .into_iter()
                .collect(),
            format: pick(
                random,
                &[
                    RowFormat::Json,
                    RowFormat::Object,
                    RowFormat::Tsv,
                    RowFormat::Csv { formula_guard: true },
                ],
            ),
            missing: if random.u8(..9) == 0 { Missing::Error } else { Missing::Blank },
            length: random.u8(..5) == 0,
            first: random.u8(..6) == 0,
            max_value: limit(random),
        })))
    });
}
