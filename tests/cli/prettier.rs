//! `pretty --style prettier`, `--keep-comments` and `--diff`.

use crate::harness::{Folder, all_give, all_print, pipe};

const PRETTIER: &str = "pretty --style prettier --jsonc";

#[test]
fn a_container_is_open_if_it_is_too_wide_or_is_forced() {
    all_print(&[
        (PRETTIER, r#"{"a":[1.50,"x"],"b":{}}"#, "{ \"a\": [1.50, \"x\"], \"b\": {} }\n"),
        (PRETTIER, "[{\n\"a\":1}]", "[\n  {\n    \"a\": 1\n  }\n]\n"),
        (PRETTIER, "[[1,2],[3,4]] [[1,2],[3]]", "[\n  [1, 2],\n  [3, 4]\n]\n[[1, 2], [3]]\n"),
        (
            PRETTIER,
            "{\"a\":1,\n\n\n\"b\":[\"x\",\n\n\"y\"]}",
            "{\n  \"a\": 1,\n\n  \"b\": [\"x\", \"y\"]\n}\n",
        ),
        (PRETTIER, "\u{FEFF}[1,]", "\u{FEFF}[1]\n"),
        ("pretty --style prettier --width 9", "[10,20,30,4]", "[\n  10, 20,\n  30, 4\n]\n"),
        ("pretty --style prettier --width 9", "[10,20,null]", "[\n  10,\n  20,\n  null\n]\n"),
        (
            "pretty --style prettier --width 8",
            r#"["日本"] ["日本a"]"#,
            "[\"日本\"]\n[\n  \"日本a\"\n]\n",
        ),
        (
            "pretty --style prettier --each '' --where /a -S",
            r#"[{"b":1,"a":2},{}]"#,
            "{ \"a\": 2, \"b\": 1 }\n",
        ),
    ]);
}

#[test]
fn comments_move_as_in_prettier_or_stay_where_they_stand() {
    let text = "// top\n\n{ // open\n\"a\": // key\n1, /* end */\n\"b\": [/* none */]} // last";
    all_print(&[
        (
            PRETTIER,
            text,
            "// top\n\n{\n  // open\n  // key\n  \"a\": 1 /* end */,\n  \"b\": [/* none */]\n} // last\n",
        ),
        (
            "pretty --keep-comments",
            text,
            "// top\n\n{ // open\n  \"a\": // key\n    1, /* end */\n  \"b\": [\n    /* none */\n  ]\n} // last\n",
        ),
        (
            PRETTIER,
            "[\n// prettier-ignore\n[1,  2],[3,  4]]",
            "[\n  // prettier-ignore\n  [1,  2],\n  [3, 4]\n]\n",
        ),
        (PRETTIER, "1 // form feed \x0C\n", "1 // form feed\n"),
        ("pretty --keep-comments --color always", " /* \" */ ", "/* \" */\n"),
        (
            "pretty --keep-comments -S",
            "{\"b\":1, // b\n// a\n\"a\":2}",
            "{\n  // a\n  \"a\": 2,\n  \"b\": 1 // b\n}\n",
        ),
    ]);
}

#[test]
fn a_name_can_decide_the_layout() {
    let text = "{\n\"a\":[1]}";
    let folder =
        Folder::with(&[("package.json", text), ("a.jsonc", text), ("tsconfig.json", text)]);
    folder.run("pretty --style prettier -w .").prints("");
    assert_eq!(folder.text("package.json"), "{\n  \"a\": [\n    1\n  ]\n}\n");
    assert_eq!(folder.text("a.jsonc"), "{\n  \"a\": [1],\n}\n");
    assert_eq!(folder.text("tsconfig.json"), "{\n  \"a\": [1]\n}\n");
    folder.run("pretty --style prettier --no-jsonc tsconfig.json").prints("{\n  \"a\": [1]\n}\n");
    folder.run("pretty --style prettier --check .").prints("");
}

#[test]
fn comments_in_only_some_chunks_are_all_kept() {
    let elements = "  \"some words\",\n".repeat(40_000);
    let text = format!("[\n{elements}  // one\n{elements}  2 // two\n]\n");
    let folder = Folder::with(&[("a.json", &text)]);
    folder.run("pretty --keep-comments a.json").prints(&text);
    folder.pipe("pretty --keep-comments --where /0", &text).prints(&text);
}

#[test]
fn a_diff_shows_the_change_and_makes_none() {
    let folder = Folder::with(&[("a b.json", "[\n1\n]"), ("good.json", "[]\n")]);
    let diff = "--- a/a b.json\t\n+++ b/a b.json\t\n@@ -1,3 +1,3 @@\n [\n-1\n-]\n\\ No newline at end of file\n+  1\n+]\n";
    folder.run("pretty --diff .").gives(1, diff, "");
    assert_eq!(folder.text("a b.json"), "[\n1\n]");
    folder.run("pretty --diff good.json").prints("");
}

#[test]
fn limits_and_conflicts_are_named() {
    let nest = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(pipe(PRETTIER, nest(1000)).status, Some(0));
    pipe(PRETTIER, nest(1001)).gives(
        1,
        "",
        "<stdin>:1:1001: error: nesting is deeper than 1000 levels",
    );
    pipe("pretty --keep-comments --max-value 1K", nest(100)).gives(
        1,
        "",
        "<stdin>:1:1: error: the text once",
    );
    all_give(&[
        (
            "pretty --style prettier --ascii",
            "",
            2,
            "",
            "jsaw: error: --ascii cannot be used with --style",
        ),
        (
            "pretty --keep-comments --array",
            "",
            2,
            "",
            "jsaw: error: --array cannot be used with --keep",
        ),
        ("pretty --style prettier", "[] // no", 1, "[]\n", "<stdin>:1:4: error:"),
    ]);
}

#[test]
fn scalars_that_touch_are_each_a_record() {
    // With each amount of space, so that they also touch at the edge of a block.
    for space in 55..66 {
        let text = format!(r#"{}"a""b"1"c"true"#, " ".repeat(space));
        crate::harness::pipe("pretty --keep-comments", text)
            .prints("\"a\"\n\"b\"\n1\n\"c\"\ntrue\n");
    }
}

#[test]
fn a_run_of_comments_that_settles_one_at_a_time_is_laid_out() {
    let text = format!("[/**/\n{}/**/7]", "/**/\n\n".repeat(6));
    pipe("pretty --style prettier --jsonc", text).prints(&format!("[{}7]\n", "/**/ ".repeat(8)));
}
