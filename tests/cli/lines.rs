//! `--lines`, `--stream` and `--document`.

use crate::harness::{Folder, all_give, all_print, pipe};

#[test]
fn records_are_cut_as_the_framing_says() {
    all_print(&[
        ("minify", "1 2\"a\"[ ]{}true[\n3]", "1\n2\n\"a\"\n[]\n{}\ntrue\n[3]\n"),
        ("minify -l", "1\r\n\r\n \n[ 2 ]", "1\n[2]\n"),
        ("minify -l", "", ""),
        ("minify --document", " [\n1 ] ", "[1]\n"),
        ("validate --stream", "1 2", ""),
    ]);
    all_give(&[
        ("minify --stream", "", 1, "", "<stdin>:1:1: error: empty input"),
        ("minify", "1 truefalse", 1, "1\n", "<stdin>:1:"),
        ("minify -l", "1\n[2,\n3]\n", 1, "1\n", "<stdin>:2:4: error:"),
        ("minify -l", "1\n2 3\n", 1, "1\n", "<stdin>:2:3: error:"),
        ("minify --document", "1 2", 1, "", "<stdin>:1:3: error:"),
        ("minify -l --stream", "1", 2, "", "jsaw: error:"),
    ]);
}

#[test]
fn the_name_chooses_json_lines_unless_a_flag_does() {
    let folder = Folder::with(&[("a.jsonl", "1\n2\n"), ("b.NDJSON", ""), ("c.json", "1\n2\n")]);
    folder.run("validate a.jsonl b.NDJSON").prints("");
    folder.run("validate c.json").gives(1, "", "c.json:2:1: error:");
    folder.run("validate --document a.jsonl").gives(1, "", "a.jsonl:2:1: error:");
}

#[test]
fn records_of_a_stream_are_told_from_the_containers_within_them() {
    let records =
        [r#"{"a":[[1],{"b":"}"}]}"#, "[{},[]]", r#""]""#, "{}", "7", "[[]]", "null", "[]"];
    for gap in [" ", "\n", "\r\n", &" ".repeat(70)] {
        for count in [2, records.len()] {
            let stream = records[..count].repeat(40);
            let spaced =
                stream.join(gap).replace(',', &format!(",{gap}")).replace(':', &format!(":{gap}"));
            pipe("minify", spaced).prints(&(stream.join("\n") + "\n"));
        }
    }
}
