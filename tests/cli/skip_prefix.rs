//! `--skip-prefix`.

use crate::harness::{all_give, all_print, pipe};

#[test]
fn prefixes_are_passed_over() {
    all_print(&[
        ("minify --skip-prefix", "12:00 [pod/web] {\"a\": 1}\n\0\0\0{}\n", "{\"a\":1}\n{}\n"),
        ("minify --skip-prefix", "{main} {\"x\"} {\"a\":1}\n", "{\"a\":1}\n"),
        ("minify --skip-prefix", "[INFO] [2026-03-01 10:00] [] {\"a\":1}\n", "{\"a\":1}\n"),
        ("minify --skip-prefix", "m=\"up\" addr=\":80\" {\"a\":1}\n", "{\"a\":1}\n"),
    ]);
    all_give(&[
        ("minify --skip-prefix", "é {\"a\":x,\"b\":{\"c\":1}}\n", 1, "", "<stdin>:1:8: error:"),
        ("validate --skip-prefix", "a {}\nplain\n", 1, "", "<stdin>:2:1: error: no JSON object"),
    ]);
}

#[test]
fn every_object_on_a_line_is_a_record() {
    let fused = "{\"a\":1} said {\"a\":2}{\"a\":3}\n{}{\"a\":4}";
    all_print(&[
        ("minify --skip-prefix", fused, "{\"a\":1}\n{\"a\":2}\n{\"a\":3}\n{}\n{\"a\":4}\n"),
        ("extract --skip-prefix --limit 2 /a", fused, "1\n2\n"),
        ("extract --skip-prefix --where /a>2 @line", fused, "1\n2\n"),
        ("edit --skip-prefix --delete /a", fused, "{} said {}{}\n{}{}"),
        ("minify --skip-prefix", "data: [ {\"a\":1}, {}] x {}\n", "[{\"a\":1},{}]\n{}\n"),
    ]);
}

#[test]
fn a_line_with_a_part_of_a_broken_record_is_bad() {
    for line in [r#"lue","ctx":{"n":1}"#, r#"{"n":1},"ctx":{"n":1}"#, r#"[{"n":1},{"n":2}"#] {
        let log = format!("{{\"n\":0}}\n{line}\n");
        pipe("extract --skip-prefix /n", &log).gives(1, "0\n", "<stdin>:2:");
        pipe("extract --skip-prefix --on-error skip /n", &log).gives(
            0,
            "0\n",
            "jsaw: warning: 1 bad line skipped\n",
        );
    }
    pipe("minify --skip-prefix --jsonc", "{}").gives(2, "", "jsaw: error:");
}

#[test]
fn a_long_first_line_of_braces_is_no_indented_document() {
    let log = "{".repeat(100_000) + "!\n{\"n\":1}\n";
    let run = pipe("extract --skip-prefix --on-error skip /n", log);
    run.gives(0, "1\n", "jsaw: warning: 1 bad line skipped\n");
}

#[test]
fn no_later_record_of_a_bad_line_passes_for_its_first() {
    for ending in ["true", r#"{"a":[3],"b":x}"#, r#"{"a":[3],}"#, r#"{"a":[3],"b":"open"#] {
        let line = format!("[INFO] {{\"a\":[1]}} {{\"a\":[2]}}{ending}\n");
        for args in ["extract --first /a", "minify --each /a", "edit --delete /a"] {
            pipe(&format!("{args} --skip-prefix"), &line).gives(1, "", "<stdin>:1:");
        }
    }
}
