//! `--on-error`.

use crate::harness::{Folder, all_give, log, pipe};

#[test]
fn bad_lines_fail_or_are_skipped_or_passed() {
    let lines = "[ 1 ]\npanic: é\n[2,\n[ 3 ]";
    all_give(&[
        ("minify -l --on-error fail", lines, 1, "[1]\n", "<stdin>:2:1: error:"),
        ("minify --on-error skip", lines, 0, "[1]\n[3]\n", "jsaw: warning: 2 bad lines skipped\n"),
        (
            "minify --ascii --on-error pass",
            lines,
            0,
            "[1]\npanic: é\n[2,\n[3]\n",
            "jsaw: warning: 2 bad lines passed through unchanged\n",
        ),
        ("minify --on-error skip", "x\n", 1, "", "jsaw: error: 1 bad line skipped: no line"),
        ("minify --on-error pass", "x", 0, "x\n", "jsaw: warning: 1 bad line passed"),
        ("minify --on-error skip", "", 0, "", ""),
        ("minify --on-error skip --stream", "1", 2, "", "jsaw: error:"),
        ("validate --on-error skip", "1", 2, "", "jsaw: error:"),
    ]);
}

#[test]
fn a_large_dirty_log_loses_only_its_bad_lines() {
    let (mut input, mut rows) = (String::new(), String::from("/id\n"));
    for (id, line) in log(30_000).lines().enumerate() {
        let is_cut = id % 100 == 7;
        input += &format!("web-{id} | {}\n", &line[..line.len() - usize::from(is_cut)]);
        if !is_cut && id >= 50 {
            rows += &format!("{id}\n");
        }
    }
    pipe("extract --skip-prefix --on-error skip --where /id>=50 -f csv --header /id", input).gives(
        0,
        &rows,
        "jsaw: warning: 300 bad lines skipped\n",
    );
}

#[test]
fn a_passed_line_is_never_the_header_of_a_summary() {
    let (text, warning) = ("o\tps\n{\"a\":1}\n", "jsaw: warning: 1 bad line");
    all_give(&[
        ("stats --on-error pass --by /a", text, 0, "o\tps\n/a  count\n1   1\n", warning),
        (
            "stats --on-error pass -f csv --header --bom",
            text,
            0,
            "\u{feff}count\no\tps\n1\n",
            warning,
        ),
    ]);
    let table = pipe("paths --on-error pass", text).out;
    assert!(table.starts_with("o\tps\npath  types   count  example\n$ "), "{table}");
}

#[test]
fn a_document_with_a_member_on_its_first_line_is_not_replaced_by_its_scraps() {
    let document = "{\"a\": 1,\n \"b\": [\n  2\n ]}\n";
    let folder = Folder::with(&[("a.json", document)]);
    folder.run("minify --on-error skip a.json -o a.json").mentions("one indented document");
    assert_eq!(folder.text("a.json"), document);
}

#[test]
fn force_does_not_excuse_an_indented_document_of_which_no_line_is_left() {
    let run = pipe("minify --on-error skip --force", "{\n  \"a\": 1\n}\n");
    run.mentions("one indented document").gives(1, "", "jsaw: error");
}
