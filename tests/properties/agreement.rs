//! jsaw against itself: no way of reading changes a result.

use jsaw::lint::checks::{Checks, Lints};
use jsaw::pipeline::Setup;

use crate::checks::agreement::{Command, any_way};
use crate::checks::verdict::setup;
use crate::harness::{Way, assert_mixed, run};
use crate::{Framing, generate};

fn check(count: u64, command: Command) {
    assert_mixed(count, |random| {
        let framing = generate::framing(random);
        any_way(command, &generate::doubtful_input(random, framing), framing, random)
    });
}

#[test]
fn validate() {
    check(200, Command::Validate);
}

#[test]
fn lints() {
    check(200, Command::Lint);
}

#[test]
fn half_a_pair_is_not_judged_by_a_character_that_proves_invalid() {
    let plan = Checks::lints(Lints { lone_surrogates: true, ..Lints::default() }, u64::MAX);
    let setup = Setup { plan: Some(&plan), ..setup(Framing::Document) };
    for (text, message) in
        [(&b"\"\\uD83D\xDCx\""[..], "invalid UTF-8"), (b"\"\\uD83D\xDC\x80\"", "lone surrogate")]
    {
        for chunk in 1..12 {
            let (printed, _) = run(&setup, Way { chunk, ..Way::REFERENCE }, text);
            assert_eq!(printed.messages.len(), 1, "{chunk} {:?}", printed.messages);
            assert!(printed.messages[0].contains(message), "{chunk} {:?}", printed.messages);
        }
    }
}

#[test]
fn minify_and_pretty() {
    check(400, Command::Format);
}

#[test]
fn extract() {
    check(600, Command::Extract);
}

#[test]
fn edit() {
    check(300, Command::Edit);
}

#[test]
fn layouts() {
    check(200, Command::Layout);
}

#[test]
fn paths() {
    check(200, Command::Paths);
}

#[test]
fn stats() {
    check(200, Command::Stats);
}
