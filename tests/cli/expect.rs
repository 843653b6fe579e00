//! `validate --expect`.

use crate::harness::{Folder, Run, all_say, pipe};

/// Runs `args`, and then `condition` as one more argument.
fn run(folder: &Folder, args: &str, condition: &str) -> Run {
    Run::of(folder.command(args).arg(condition))
}

fn expect(json: &str, args: &str, condition: &str) -> Run {
    let folder = Folder::with(&[("a.json", json)]);
    run(&folder, &format!("validate a.json {args} --expect"), condition)
}

#[test]
fn a_name_that_is_compared_must_be_found_in_each_input() {
    for condition in
        ["/state!=failed", "/state!=failed or not /state", "not /state or /state!=failed"]
    {
        expect(r#"{"error":1}"#, "", condition)
            .mentions("`/state` matched nothing")
            .gives(1, "", "jsaw");
    }
    expect(r#"{"state":"ok"}"#, "", "/state!=failed and not /error").prints("");

    let folder =
        Folder::with(&[("a.json", r#"{"state":"ok"}"#), ("b.json", "{}"), ("c.jsonl", "")]);
    for other in ["b.json", "c.jsonl"] {
        let ran = run(&folder, &format!("validate a.json {other} --expect"), "/state!=failed");
        assert_eq!((ran.mentions(other).status, ran.err.contains("a.json")), (Some(1), false));
    }
}

#[test]
fn an_empty_container_passes_and_a_missing_one_fails() {
    for (json, status) in [(r#"{"v":[]}"#, 0), (r#"{"v":{}}"#, 0), (r#"{"v":null}"#, 1), ("{}", 1)]
    {
        assert_eq!(expect(json, "--each /v", "/severity<high").status, Some(status), "{json}");
    }
}

#[test]
fn a_finding_has_the_values_at_fault_and_no_others() {
    let json = r#"{"token":"s3cr3t","ok":false,"n":7,"v":{"a":{"x":1},"b/c":{"x":2,"key":"s3cr3t"},"d":{"x":2}}}"#;
    for (args, condition, found) in [
        ("", "/token exists and /ok", "but `/ok` is false"),
        ("", "/ok or /n<5", "but `/ok` is false and `/n` is 7"),
        ("", "not *=cr3", "does not hold"),
        ("", "@.n < 5", "but `@.n` is 7"),
        ("", "@.token != '' && @.n < 5", "does not hold"),
        ("", "!@.v[?@.x == 2]", "but `/v/b~1c` matches"),
        ("", "!@..key", "but `/v/b~1c/key` matches"),
        ("--each $.v", "@.a && !@[?@.x == 2]", "but `/b~1c` matches"),
    ] {
        let ran = expect(json, args, condition);
        ran.mentions(found).mentions("a.json:1:");
        assert_eq!((ran.status, ran.err.contains("s3cr3t")), (Some(1), false), "{}", ran.err);
    }
}

#[test]
fn an_expectation_says_what_it_found() {
    pipe("validate --expect /s=ok --expect @.n>1", r#"{"s":"ok","n":2}"#).prints("");
    all_say(&[
        ("validate --expect /s=ok", r#"{"s":"degraded"}"#, 1, "", "`/s` is \"degraded\""),
        ("validate --expect /s", "{}", 1, "", "`/s` is missing"),
        ("validate --expect /d<500", r#"{"d":"9ms"}"#, 1, "", "add a unit"),
        ("validate --expect /ok", r#"{"ok":false}"#, 1, "", "`/ok` is false"),
        ("validate --lines --expect /s=ok", "", 1, "", "no record"),
        ("validate --expect /a --deny duplicate-keys", r#"{"a":1,"a":2}"#, 1, "", "duplicate"),
        (r#"validate --schema {"type":"array"}"#, "{}", 1, "", "array"),
    ]);
    let run = pipe("validate --lines --report json --expect /n<2", "{\"n\":1}\n{\"n\":2}\n");
    let finding = &run.json_lines()[0];
    assert_eq!((&finding["code"], &finding["line"]), (&"expectation".into(), &2.into()));
}

#[test]
fn a_text_that_bars_nothing_as_it_is_written_is_refused() {
    let folder = Folder::with(&[("a.jsonl", "{\"s\":\"low\"}\n{\"s\":\"Critical\"}\n")]);
    for (condition, cure) in [
        ("/s!=low|high", "`/s not in low,high`"),
        ("/s!=lo*", "`not /s~=^lo`"),
        ("not /s*=low|high", "`/s~=low|high`"),
        ("/s != critcal", "`critical`"),
        ("/s != \"critcal\"", "`critical`"),
        ("/s not in high,critcal", "`critical`"),
    ] {
        run(&folder, "validate a.jsonl --expect", condition)
            .mentions(cure)
            .mentions("--force")
            .gives(1, "", "jsaw: error");
        let forced = run(&folder, "validate a.jsonl --force --expect", condition);
        assert_eq!(forced.mentions("warning: ").mentions(cure).status, Some(0), "{condition}");
    }
    for condition in ["/s!='low|high'", "/s!=high|medium", "/s!=hihg", "/s!=crit"] {
        run(&folder, "validate a.jsonl --expect", condition).prints("");
    }
    // Here the other reading would only let more through.
    run(&folder, "validate a.jsonl --expect", "/s=lo* or /s exists").gives(0, "", "jsaw: warning");
}

#[test]
fn a_name_by_which_each_picks_what_is_checked_must_exist() {
    let report = r#"{"v":[{"severity":"high","fixed":false}]}"#;
    let folder = Folder::with(&[("a.json", report), ("clean.json", r#"{"v":[]}"#)]);
    let gate = |name: &str, file: &str| {
        folder.run(&format!("validate --each $.v[?@.{name}==\"low\"] --expect /fixed=true {file}"))
    };
    gate("rank", "a.json").mentions("`@.rank` matched nothing").gives(1, "", "jsaw: error");
    assert_eq!(gate("severity", "a.json").status, Some(0));
    assert_eq!(gate("rank", "clean.json").status, Some(0));
    let compared = folder.run("diff --each $.v[?@.rank==1] a.json a.json");
    compared.mentions("`@.rank` matched nothing").gives(2, "", "jsaw: error");
}

#[test]
fn a_name_behind_a_test_for_its_parent_is_needed_only_where_that_is_there() {
    let folder = Folder::with(&[("clean.json", r#"{"ok":true}"#), ("a.json", r#"{"e":{"n":1}}"#)]);
    for condition in ["not /e or /e/code=0", "not /e or /e/code!=5", "not /e exists or /e/n<5"] {
        run(&folder, "validate clean.json --expect", condition).prints("");
    }
    for (file, condition) in
        [("a.json", "not /e or /e/code!=5"), ("clean.json", "not /e or /e/code=0 or /ex!=1")]
    {
        let refused = run(&folder, &format!("validate {file} --expect"), condition);
        refused.mentions("matched nothing").gives(1, "", "jsaw: error");
    }
}
