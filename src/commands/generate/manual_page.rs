//! The manual page, which is made from the same texts as the help.

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, italic, roman};

use crate::cli::reference::{CONFIG_KEYS, ENVIRONMENT, EXIT_STATUSES, FILES};
use crate::commands::command_line::Cli;
use crate::commands::help::{HelpEntry, TOPICS, Topic, entries};

/// The page's date, which is fixed so that the page can be reproduced.
const DATE: &str = "2026-12-31";

/// Renders one page for all subcommands.
pub fn render() -> std::io::Result<Vec<u8>> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let mut page = Vec::new();
    let source = concat!("jsaw ", env!("CARGO_PKG_VERSION"));
    let man =
        Man::new(root.clone()).title("JSAW").date(DATE).source(source).manual("User Commands");
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;

    let mut roff = Roff::new();
    synopsis(&mut roff, &root);
    commands_and_options(&mut roff, &root);
    for it in &TOPICS {
        topic(&mut roff, it);
    }
    definitions(roff.control("SH", ["EXIT STATUS"]), &EXIT_STATUSES);
    definitions(roff.control("SH", ["ENVIRONMENT"]), &ENVIRONMENT);
    let readers = "jsaw check reads these. Of them, the other commands read only .gitignore.";
    definitions(roff.control("SH", ["FILES"]).text([roman(readers)]), &FILES);
    definitions(roff.control("SS", ["Keys of jsaw.jsonc"]), &CONFIG_KEYS);
    examples(&mut roff, &root);
    roff.control("SH", ["SEE ALSO"]).text([bold("jq"), roman("(1)")]);
    roff.to_writer(&mut page)?;
    Ok(page)
}

/// Adds the sections SYNOPSIS and DESCRIPTION.
fn synopsis(roff: &mut Roff, root: &Command) {
    roff.control("SH", ["SYNOPSIS"]).control("nf", []);
    for command in root.get_subcommands() {
        let mut command = command.clone().bin_name(format!("jsaw {}", command.get_name()));
        roff.text([roman(command.render_usage().to_string().trim_start_matches("Usage: "))]);
    }
    let about = root.get_long_about().unwrap_or_default().to_string();
    roff.control("fi", []).control("SH", ["DESCRIPTION"]);
    roff.text([roman(about.replacen("\n\n", ". ", 1))]);
}

/// Adds each command with its own flags, and then the flags that several share, each once.
fn commands_and_options(roff: &mut Roff, root: &Command) {
    let commands_with = |entry: &HelpEntry| -> Vec<&str> {
        let is_same =
            |other: &HelpEntry| other.arg == entry.arg && other.summary() == entry.summary();
        let takes = |command: &&Command| entries(command).iter().any(is_same);
        root.get_subcommands().filter(takes).map(Command::get_name).collect()
    };
    // The flags that are shared, by the commands that share them.
    let mut shared: Vec<(Vec<&str>, Vec<HelpEntry>)> = Vec::new();
    roff.control("SH", ["COMMANDS"]);
    for command in root.get_subcommands() {
        let about = command.get_about().unwrap_or_default().to_string();
        roff.control("SS", [command.get_name()]).text([roman(with_full_stop(about))]);
        let is_general = |entry: &HelpEntry| root.get_arguments().any(|it| it == entry.arg);
        for entry in entries(command).into_iter().filter(|entry| !is_general(entry)) {
            let commands = commands_with(&entry);
            if commands.len() == 1 {
                option(roff, &entry);
            } else if commands[0] == command.get_name() {
                match shared.iter_mut().find(|(others, _)| *others == commands) {
                    Some((_, group)) => group.push(entry),
                    None => shared.push((commands, vec![entry])),
                }
            }
        }
    }
    roff.control("SH", ["OPTIONS"]);
    for (commands, group) in &shared {
        roff.control("SS", [format!("For {}", commands.join(", ")).as_str()]);
        for entry in group {
            option(roff, entry);
        }
    }
    roff.control("SS", ["General"]);
    for entry in &entries(root) {
        option(roff, entry);
    }
}

fn option(roff: &mut Roff, entry: &HelpEntry) {
    let (names, values) = (entry.names(), entry.values());
    let gap = if names.is_empty() || values.is_empty() { "" } else { " " };
    roff.control("TP", []).text([bold(names), roman(gap), italic(values)]);
    roff.text([roman(with_full_stop(entry.full_text()))]);
}

fn with_full_stop(sentence: String) -> String {
    if sentence.ends_with(['.', '?']) { sentence } else { sentence + "." }
}

fn topic(roff: &mut Roff, topic: &Topic) {
    roff.control("SH", [topic.name.to_uppercase().as_str()]);
    for (index, paragraph) in topic.text.trim_end().split("\n\n").enumerate() {
        if index > 0 {
            roff.control("PP", []);
        }
        if paragraph.starts_with(' ') {
            roff.control("nf", []).text([roman(paragraph)]).control("fi", []);
        } else {
            roff.text([roman(paragraph)]);
        }
    }
}

/// Adds a list of terms with their meanings.
fn definitions(roff: &mut Roff, entries: &[(&str, &str)]) {
    for &(term, meaning) in entries {
        roff.control("TP", []).text([bold(term)]).text([roman(meaning)]);
    }
}

fn examples(roff: &mut Roff, root: &Command) {
    roff.control("SH", ["EXAMPLES"]);
    for examples in root.get_subcommands().filter_map(Command::get_after_long_help) {
        for line in examples.to_string().lines().skip(1).map(str::trim) {
            match line.strip_prefix("# ") {
                Some(purpose) => roff.control("TP", []).text([roman(format!("{purpose}:"))]),
                None => roff.text([bold(line)]),
            };
        }
    }
}
