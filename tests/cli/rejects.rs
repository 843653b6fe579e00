//! The file of `--rejects`, which appears together with that of `-o` or not at all.

use crate::harness::{Folder, Run};

const TEXT: &str = "[1]\nbad\n";

fn old_files() -> Folder {
    Folder::with(&[("in", TEXT), ("out", "old"), ("rejects", "old")])
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!([folder.text("out"), folder.text("rejects")], ["old", "old"]);
    assert_eq!(folder.names(), ["in", "out", "rejects"]);
}

#[test]
fn both_files_appear_or_neither() {
    let folder = old_files();
    for (args, status) in [
        ("minify in gone -o out", 2),
        ("minify in -o gone/out", 2),
        ("minify in -o ./rejects", 2),
        ("minify --each /typo in -o out", 1),
        ("minify --where /0=2 in -o in", 1),
    ] {
        let run = folder.run(&format!("{args} --on-error skip --rejects rejects"));
        assert_eq!(run.status, Some(status), "{args}");
        assert_untouched(&folder);
    }
    let run = folder.run("minify --on-error skip in -o out --rejects rejects");
    run.gives(0, "", "jsaw: warning: 1 bad line skipped");
    assert_eq!([folder.text("out"), folder.text("rejects")], ["[1]\n", "bad\n"]);
    assert_eq!(folder.names(), ["in", "out", "rejects"]);
}

#[test]
fn it_never_replaces_a_part_of_the_schema() {
    let folder = Folder::with(&[("s.json", r#"{"$ref":"t.json"}"#), ("t.json", "{}"), ("in", "1")]);
    let run = folder.run("minify --schema s.json --rejects t.json in --force");
    run.gives(2, "", "jsaw: error: t.json: the file of --rejects is also the schema");
    assert_eq!(folder.text("t.json"), "{}");
}

#[test]
fn rejects_are_written_even_if_nothing_else_is() {
    let folder = Folder::with(&[
        ("a.jsonl", "oops\r\n{ \"a\": 1 }\nlast"),
        ("s.json", r#"{"type":"array"}"#),
    ]);
    folder.run("extract '' --schema s.json --on-error skip --rejects r a.jsonl").gives(
        0,
        "",
        "jsaw: warning",
    );
    let rejects = "oops\r\n{\"a\":1}\nlast\n";
    assert_eq!(folder.text("r"), rejects);
    // A run that fails writes no file.
    folder.pipe("minify --on-error skip --rejects r", "x\n").gives(1, "", "jsaw: error");
    assert_eq!(folder.text("r"), rejects);
    assert_eq!(folder.run("minify --schema s.json --rejects r a.jsonl").status, Some(1));
    assert_eq!(folder.text("r"), rejects);
}

#[test]
fn rejects_never_replace_the_schema_nor_go_missing_in_silence() {
    let folder = Folder::with(&[("s.json", "{}"), ("a.jsonl", &"[1]\n".repeat(500_000))]);
    folder.run("minify --schema s.json --rejects ./s.json a.jsonl").mentions("also the schema");
    folder.run("minify --text --on-error skip --rejects r a.jsonl").mentions("--text cannot");
    let mut child = folder.spawn("minify --schema s.json --rejects r a.jsonl");
    drop(child.stdout.take());
    Run::wait_for(child).mentions("not written");
    assert_eq!(folder.names(), ["a.jsonl", "s.json"]);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io::Write;
    use std::os::unix::fs::symlink;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    use super::{TEXT, assert_untouched, old_files};
    use crate::harness::Run;

    #[test]
    fn a_link_does_not_hide_that_both_are_one_file() {
        let folder = old_files();
        symlink("new", folder.path("link")).unwrap();
        let run = folder.run("minify --on-error skip in --rejects link -o new");
        run.gives(2, "", "jsaw: error: link: the file of --rejects is also the output");
        assert!(!folder.path("new").exists());
    }

    #[test]
    fn a_full_disk_for_either_leaves_the_other() {
        let folder = old_files();
        for files in ["-o /dev/full --rejects rejects", "-o out --rejects /dev/full"] {
            let run = folder.run(&format!("minify --on-error skip in {files}"));
            assert_eq!(run.mentions("/dev/full").status, Some(2));
            assert_untouched(&folder);
        }
    }

    #[test]
    fn a_closed_pipe_is_an_error_if_it_keeps_a_file_from_being_written() {
        let folder = old_files();
        for (files, name) in [
            ("--rejects rejects", "rejects"),
            ("-o /dev/stdout --rejects rejects", "rejects"),
            ("-o out --rejects /dev/stdout", "/dev/stdout"),
        ] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let mut command = folder.command(&format!("minify --on-error skip in {files}"));
            assert_eq!(Run::of(command.stdout(writer)).mentions(name).status, Some(2));
            assert_untouched(&folder);
        }
    }

    #[test]
    fn ctrl_c_leaves_the_old_files() {
        const SIGINT: i32 = 2;
        for job in ["minify --rejects rejects", "minify --sort /0 --rejects rejects", "stats"] {
            let folder = old_files();
            // Tests that run as a shell's background job inherit that the signal is ignored.
            let args = format!("{job} --on-error skip -o out");
            let mut command = folder.command_under("env --default-signal=INT", &args);
            let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
            let mut input = child.stdin.take().unwrap();
            // This is more than a pipe holds, so the run is under way when the write returns.
            let line = format!("[\"{}\"]\n", "x".repeat(1000));
            input.write_all((TEXT.to_owned() + &line.repeat(3000)).as_bytes()).unwrap();
            let kill = format!("kill -INT {}", child.id());
            Run::of(Command::new("sh").args(["-c", &kill])).prints("");
            assert_eq!(child.wait().unwrap().signal(), Some(SIGINT), "{job}");
            assert_untouched(&folder);
        }
    }
}
