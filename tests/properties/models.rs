//! jsaw against the naive models, on good and damaged input.

use fastrand::Rng;
use jsaw::pipeline::BadLines;
use jsaw::syntax::fault::Framing;

use crate::checks::jobs::{self, Division};
use crate::checks::{is_plain, options, verdict};
use crate::generate::{self, pick};
use crate::harness::{assert_mixed, seeds};

fn for_inputs(count: u64, property: impl Fn(&[u8], Framing, &mut Rng)) {
    for mut random in seeds(count) {
        let framing = generate::framing(&mut random);
        let input = generate::doubtful_input(&mut random, framing);
        if is_plain(&input) {
            property(&input, framing, &mut random);
        }
    }
}

#[test]
fn verdict_line_and_column() {
    assert_mixed(600, |random| {
        let framing = generate::framing(random);
        let input = generate::doubtful_input(random, framing);
        is_plain(&input) && verdict::faults(&input, framing, random)
    });
}

#[test]
fn minify_pretty_and_sort_keys() {
    for_inputs(900, |input, framing, random| {
        jobs::format(input, &Division::random(random, framing), random);
    });
}

#[test]
fn extract() {
    for_inputs(1500, |input, framing, random| {
        jobs::extract(input, &Division::random(random, framing), &jobs::selection(random), random);
    });
}

#[test]
fn duplicate_keys() {
    for_inputs(200, jobs::duplicate_keys);
}

#[test]
fn skip_prefix() {
    for_inputs(500, |input, _, random| {
        options::skip_prefix(&generate::with_prefixes(random, input), random);
    });
}

#[test]
fn a_bad_line_with_a_quote_in_its_prefix() {
    let division = Division {
        framing: Framing::Lines,
        bad_lines: BadLines::Fail,
        skip_prefix: true,
        each: Some(String::new()),
    };
    for seed in 0..20 {
        jobs::format(b"{} \" {\"a\":1,\"b\":[2\n", &division, &mut Rng::with_seed(seed));
    }
}

#[test]
fn jsonc() {
    assert_mixed(700, |random| {
        let input = generate::doubtful_input(random, Framing::Document);
        is_plain(&input) && options::jsonc(&generate::with_comments(random, &input), random)
    });
}

#[test]
fn jsonc_of_comments_alone() {
    for seed in 0..20 {
        let random = &mut Rng::with_seed(seed);
        assert!(options::jsonc(b"// }\"[,\n", random));
        assert!(options::jsonc(b" /**/\r\n//", random));
        assert!(!options::jsonc(b"/**/,", random));
        assert!(!options::jsonc(b"/* ", random));
    }
}

#[test]
fn pointers_and_conditions_as_typed() {
    let pieces = ["/", "/", "/a", ",/", ",", "~", "~0", "~1", "0", "=", "!", "<", "*", "é"];
    for_inputs(500, |input, _, random| {
        let [list, condition] =
            [(); 2].map(|()| String::from_iter((0..random.u8(..5)).map(|_| pick(random, &pieces))));
        options::typed_query(&list, &condition, input, random);
    });
}
