use crate::harness::{Folder, all_give, all_print};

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
fn each_makes_records_of_a_containers_values() {
    all_print(&[
        ("minify --each ''", "[1, {\"a\": 2}, []]", "1\n{\"a\":2}\n[]\n"),
        ("minify --each /a", r#"{"a":{"x":1,"y":2}} {} {"a":7} {"a":[3],"a":[4]}"#, "1\n2\n3\n"),
        ("pretty -S --each /0", r#"[[{"b":1,"a":2}]]"#, "{\n  \"a\": 2,\n  \"b\": 1\n}\n"),
        ("extract --each /a /n", r#"{"a":[{"n":1},{"n":2}]}"#, "1\n2\n"),
    ]);
    let lines = "[1]\n[2,x]\n[3]\n";
    all_give(&[
        ("minify --each ''", lines, 1, "1\n2\n", "<stdin>:2:4: error:"),
        ("minify --each '' --on-error skip", lines, 0, "1\n3\n", "jsaw: warning: 1 bad line"),
        (
            "minify --each '' --on-error pass",
            lines,
            0,
            "1\n[2,x]\n3\n",
            "jsaw: warning: 1 bad line",
        ),
    ]);
}
