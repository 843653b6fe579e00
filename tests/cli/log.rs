//! `jsaw log` and `pretty --style log`.

use std::io::{BufRead, BufReader, Write};

use crate::harness::{Folder, all_print, all_say, pipe};

#[test]
fn the_log_style_knows_the_usual_keys() {
    for (record, line) in [
        (
            r#"{"level":30,"time":1772360132120,"msg":"up","a":{ "b": [1, "c d"] }}"#,
            r#"INFO  up a.b=[1,"c d"]"#,
        ),
        (
            r#"{"level":"warn","ts":1772360132.12,"msg":"slow","q":"a=\"b\""}"#,
            r#"WARN  slow q="a=\"b\"""#,
        ),
        (
            r#"{"event":"up","level":"critical","timestamp":"2026-03-01 10:15:32,120","u":"Jos\u00e9"}"#,
            "CRIT  up u=José",
        ),
        (r#"{"@t":"2026-03-01T10:15:32.12Z","@mt":"up","Level":50}"#, "INFO  up Level=50"),
        (
            r#"{"@timestamp":"2026-03-01T10:15:32.120Z","log.level":"error","message":"a\nb","event":"x"}"#,
            r"ERROR a\nb event=x",
        ),
    ] {
        pipe("pretty --style log", record).prints(&format!("2026-03-01 10:15:32.120 {line}\n"));
    }
    pipe("pretty --style log --tz +01:00", r#"{"ts":1772360132,"time":5}"#)
        .prints("2026-03-01 11:15:32.000 time=5\n");
    pipe("pretty --style log", r#"{"@t":"soon"}"#).prints("@t=soon\n");
    pipe("pretty --style log", r#"{"took":"900µs"}"#).prints("took=900µs\n");
}

#[test]
fn the_log_style_lets_no_control_character_through() {
    let log = "{\"msg\":\"\\u001b[2J\",\"\u{9b}\":[\"\u{7f}\u{9b}\"],\"level\":\"\\r\"}\n\u{1b}]0;title\u{7}\n";
    let run = pipe("pretty --style log", log);
    assert_eq!(
        run.out,
        "\\r     \\u001b[2J \"\\u009b\"=[\"\\u007f\\u009b\"]\n\\u001b]0;title\\u0007\n"
    );
    assert!(
        pipe("pretty --style log --color always", r#"{"level":50}"#)
            .out
            .starts_with("\u{1b}[1;31mERROR")
    );
}

#[test]
fn a_line_of_the_log_style_leaves_a_pipe_at_once() {
    let folder = Folder::new();
    let mut child = folder.spawn("pretty --style log --unique /msg");
    let (mut input, mut line) = (child.stdin.take().unwrap(), String::new());
    input.write_all(b"{\"msg\":\"first\"}\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "first\n");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_line_has_its_prefix_its_own_clock_and_flat_members() {
    let paris = r#"{"ts":"2026-03-01T14:52:57.716+01:00"}"#;
    let long_key = format!(r#"{{"{}":{{"a":1}}}}"#, "k".repeat(101));
    all_print(&[
        ("log", paris, "2026-03-01 14:52:57.716+01:00\n"),
        ("log --tz UTC", paris, "2026-03-01 13:52:57.716\n"),
        ("log", r#"{"a":{"b c":{"d":1},"e":{}},"f":2}"#, "a.\"b c\".d=1 a.e={} f=2\n"),
        ("log", &long_key, &format!("{}={{\"a\":1}}\n", "k".repeat(101))),
        (
            "log",
            r#"{"l\u0065vel":20,"levelname":"INFO","msg":"a","msg":"b"}"#,
            "INFO  b level=20 msg=a\n",
        ),
        ("log", "\0\0web\t| {\"n\":1} db {\"n\":2}\n{\"n\":3}", "web\t| n=1\ndb n=2\nn=3\n"),
        ("log --each /a", r#"web {"a":[{"n":1},2]}"#, "web n=1\nweb 2\n"),
        ("log --decode /log", r#"web {"log":"{\"msg\":\"up\",\"n\":1}"}"#, "web up log.n=1\n"),
    ]);
    all_say(&[
        ("log --document", "{}", 2, "", "jsaw pretty --style log --document"),
        ("log", "{\n\"a\": 1\n}", 1, "{\n\"a\": 1\n}\n", "one indented document"),
        ("log --array", "{}", 2, "", "not JSON"),
    ]);
}

#[test]
fn no_character_can_reorder_a_line() {
    let log = "\u{202e} {\"msg\":\"\u{202e}—\",\"\u{2066}\":[\"\u{61c}\"]}\n\u{202e}\n";
    let shown = "\\u202e \\u202e— \"\\u2066\"=[\"\\u061c\"]\n\\u202e\n";
    assert_eq!(pipe("log", log).out, shown);
    assert_eq!(pipe("log --sort /msg", log).out, shown);
}

#[test]
fn a_line_of_text_goes_with_the_record_before_it() {
    let log = "start\n{\"n\":2}\n at b\n{\"n\":1}\n at a\n at a2\n{\"n\":2}\n at c";
    for (flags, shown) in [
        ("--where /n=1", "start\nn=1\n at a\n at a2\n"),
        ("--unique /n", "start\nn=2\n at b\nn=1\n at a\n at a2\n"),
        ("--sort /n", "start\nn=1\n at a\n at a2\nn=2\n at b\nn=2\n at c\n"),
        ("--sort /n --top 1", "start\nn=2\n at b\n"),
    ] {
        pipe(&format!("log {flags}"), log).gives(0, shown, "jsaw: warning: 5 bad lines");
    }
    pipe("log --where /n=1", log).mentions("or hidden");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_labels_and_line_breaks() {
    let record = r#"{"msg":"a\nb","err":{"stack":"E\r\n\tat \u001bx\n"},"n":"1\n"}"#;
    let folder = Folder::with(&[("web.log", record), ("db.log", "{\"n\":2}")]);
    folder
        .run_on_terminal("log --color never web.log db.log")
        .prints("web | a n=\"1\\n\"\n    b\n  err.stack=\n    E\n    \tat \\u001bx\ndb  | n=2\n");
    assert_eq!(folder.run("log web.log db.log").success().lines().count(), 2);
}

#[test]
fn the_view_does_not_replace_the_log_that_it_shows() {
    let record = "{\"level\":30,\"msg\":\"up\"}\n";
    let folder = Folder::with(&[("a.log", record)]);
    let error = "jsaw: error: a.log: left alone, as it is also an input";
    for command in ["log", "pretty --style log"] {
        folder.run(&format!("{command} a.log -o a.log")).gives(2, "", error);
        assert_eq!(folder.text("a.log"), record);
    }
    folder.run("log a.log -o a.log --force").gives(0, "", "jsaw: warning:");
    assert_eq!(folder.text("a.log"), "INFO  up\n");
}

#[test]
fn a_broken_record_is_not_hidden_with_the_record_before() {
    let broken = "web | {\"level\":\"error\",\"loss\":NaN}\n";
    let log = format!("{{\"level\":\"info\"}}\n  at f({{\"a\":1}}) in x\n{broken}");
    for args in ["log --where @level=error", "log --where @level=error --sort @level"] {
        pipe(args, &log).gives(0, broken, "jsaw: warning: 2 bad lines");
    }
}
