//! Any chunks, reads and threads against none, for every command, framing and bad-line mode.
#![no_main]

use fastrand::Rng;
use jsaw_fuzz::checks::agreement::{Command, any_way};
use jsaw_fuzz::generate;

jsaw_fuzz::target!(check);

fn check(text: &[u8], random: &mut Rng) {
    let commands = [Command::Validate, Command::Lint, Command::Format, Command::Extract];
    any_way(generate::pick(random, &commands), text, generate::framing(random), random);
}
