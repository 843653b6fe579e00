//! The lists, names and findings of `--where`. The properties test what it keeps.

use crate::harness::{Folder, Run, all_print, utf16};

const USERS: &str =
    "{\"id\":1,\"name\":\"ann\"}\n{\"id\":2,\"name\":\"José\"}\n{\"id\":3,\"name\":\"bob\"}\n";

/// Runs `args`, and then `condition` as one more argument.
fn run(folder: &Folder, args: &str, condition: &str) -> Run {
    Run::of(folder.command(args).arg(condition))
}

fn expect(json: &str, args: &str, condition: &str) -> Run {
    let folder = Folder::with(&[("a.json", json)]);
    run(&folder, &format!("validate a.json {args} --expect"), condition)
}

#[test]
fn a_list_is_read_however_it_was_saved() {
    let folder = Folder::with(&[("a.jsonl", USERS)]);
    for list in [
        "ann\nJosé".into(),
        "\u{FEFF}ann\r\n\r\nJosé \r\n".into(),
        "\"ann\"\n\"Jos\\u00e9\"\n".into(),
        utf16("\u{FEFF}ann\r\nJosé\r\n", u16::to_le_bytes),
    ] {
        folder.write("list", &list);
        run(&folder, "extract /id a.jsonl --where", "/name in @list").prints("1\n2\n");
        run(&folder, "extract /id a.jsonl --where", "/name not in @list").prints("3\n");
    }
}

#[test]
fn a_list_that_cannot_be_used_is_a_usage_error() {
    let folder = Folder::with(&[("a.jsonl", USERS), ("long", &"ann\n".repeat(999))]);
    folder.write("latin1", b"Jos\xE9\n");
    for (name, cause) in [("none", "cannot read"), ("latin1", "not UTF-8"), ("long", "--max-value")]
    {
        run(&folder, "minify a.jsonl --max-value 1000 --where", &format!("/name in @{name}"))
            .mentions(cause)
            .gives(2, "", "jsaw: error");
    }
}

#[test]
fn the_output_does_not_replace_a_list() {
    let folder = Folder::with(&[("a.jsonl", USERS), ("list", "ann\n")]);
    for flags in ["-o list", "--on-error skip --rejects list"] {
        run(&folder, &format!("minify a.jsonl {flags} --where"), "/name in @list").gives(
            2,
            "",
            "jsaw: error",
        );
        assert_eq!(folder.text("list"), "ann\n");
    }
}

#[test]
fn every_selector_of_a_condition_is_checked() {
    let folder = Folder::with(&[("a.jsonl", USERS)]);
    run(&folder, "minify a.jsonl --where", "/id=1 or ../id=2")
        .mentions("--each")
        .gives(2, "", "jsaw");
    run(&folder, "extract /id a.jsonl --where", "/id>0 or /nmae=ann").mentions("`/name`").gives(
        1,
        "1\n2\n3\n",
        "jsaw: error",
    );
}

#[test]
fn a_text_that_may_be_meant_otherwise_is_taken_as_it_is_with_a_hint() {
    let folder = Folder::with(&[("a.jsonl", USERS)]);
    for (condition, cure) in [
        ("/name=ann|bob", "`/name in ann,bob`"),
        ("/name*=ann|bob", "`/name~=ann|bob`"),
        ("/name=*nn*", "`/name*=nn`"),
        ("/name=an*", "`/name~=^an`"),
        ("/name=ann and /name=bob", "`/name=ann or /name=bob`"),
    ] {
        run(&folder, "minify a.jsonl --where", condition).mentions(cure).gives(
            0,
            "",
            "jsaw: warning",
        );
    }
    for condition in ["/name='ann|bob'", "/name=cy|di"] {
        run(&folder, "minify a.jsonl --where", condition).prints("");
    }
}

#[test]
fn a_text_that_no_data_would_have_is_refused() {
    let log = "{\"l\":\"error\",\"ms\":900}\n{\"l\":\"info\"}\n";
    let folder = Folder::with(&[("a.jsonl", log), ("out.jsonl", "1\n")]);
    for (condition, cure) in [
        ("/l=error|warn", "`/l in error,warn`"),
        ("/l=error,warn", "`/l in error,warn`"),
        ("/l=error or warn", "`/l in error,warn`"),
        ("/l*=error|warn", "`/l~=error|warn`"),
        ("/l in error|warn", "`error,warn`"),
        ("/ms=>500", "`/ms>=500`"),
        ("/l=eror", "`error`"),
        ("/l=~^err", "`/l~=^err`"),
        ("/l=error and id=1", "starts with `/`"),
    ] {
        let refused = run(&folder, "minify a.jsonl -o out.jsonl --where", condition);
        refused.mentions(cure).mentions("--force").gives(1, "", "jsaw: error");
        assert_eq!(folder.text("out.jsonl"), "1\n");
    }
    for condition in ["/l='error|warn'", "/l=warn|fatal"] {
        run(&folder, "minify a.jsonl --where", condition).prints("");
    }
}

#[test]
fn an_edit_is_refused_if_the_text_that_was_to_spare_a_record_does_not() {
    let folder = Folder::with(&[("a.jsonl", USERS)]);
    let refused = run(&folder, "edit -w a.jsonl --delete /name --where", "/name!=ann|bob");
    refused.mentions("`/name not in ann,bob`").gives(1, "", "jsaw: error: a.jsonl:");
    assert_eq!(folder.text("a.jsonl"), USERS);
}

#[test]
fn a_level_is_not_ordered_against_a_slip_for_one() {
    for (condition, meant) in [("/s < hihg", "`high`"), ("/s<=Warnng", "`warning`")] {
        expect(r#"{"s":"critical"}"#, "", condition).mentions(meant).gives(1, "", "a.json");
    }
    let folder = Folder::with(&[("a.json", r#""info" "error""#), ("b.json", r#""rock" "zouk""#)]);
    run(&folder, "minify a.json --where", ">=eror").mentions("`error`").gives(1, "", "jsaw: error");
    run(&folder, "minify a.json --force --where", ">=eror").gives(0, "", "jsaw: warning");
    run(&folder, "minify b.json --where", ">=trance").prints("\"zouk\"\n");
}

#[test]
fn a_value_that_cannot_be_ordered_is_refused_with_a_cure() {
    for (condition, json, cure) in [
        (">500", r#""90ms""#, "as in `500ms`"),
        (">200ms", "1200", "as in `>200`"),
        (">=2026-01-01", r#""31/01/2026""#, "such as `31/01/2026`"),
        (">abc", "5", "`abc` is no number"),
        (">", "5", "nothing follows the operator"),
        (">20260301", r#""2020-01-01""#, "with its dashes"),
        (">=2020-01-01", "2026", "if they are years"),
        ("=error", "50", "met only numbers"),
    ] {
        let folder = Folder::with(&[("a.json", json)]);
        run(&folder, "minify a.json --where", condition).mentions(cure).gives(1, "", "jsaw: error");
        run(&folder, "minify a.json --force --where", condition).gives(0, "", "jsaw: warning");
    }
}

#[test]
fn times_and_durations_are_ordered_as_such() {
    let clocks = "\"2026-03-01T09:15:00+01:00\" \"2026-03-01T10:15:00+01:00\"";
    all_print(&[
        ("minify --where <2020-01-01", "1772359200000 1500000000", "1500000000\n"),
        ("minify --where >100ms", r#""80ms" "1.2s" "1m30s""#, "\"1.2s\"\n\"1m30s\"\n"),
        ("minify --where >=2026-03-01T10:00", clocks, "\"2026-03-01T10:15:00+01:00\"\n"),
        ("minify --where >=2026-03-01T10:00 --tz UTC", clocks, ""),
        ("minify --where >=2026", r#""31/Dec/2025:10:00:00 +0000" "2026-01""#, "\"2026-01\"\n"),
        ("minify --where >m", r#""ann" "zoe""#, "\"zoe\"\n"),
        ("extract /0 --where *=José", r#"[1,"Jos\u00e9"] [2,"Jose"]"#, "1\n"),
        ("extract /0 --where ~=/api/x", r#"[1,"\/api\/x"]"#, "1\n"),
    ]);
}

#[test]
fn an_edit_is_refused_if_only_a_missing_name_picked_its_records() {
    let folder = Folder::with(&[("a.jsonl", USERS)]);
    for condition in ["/role!=admin", "/role not in admin,root", "not /role=admin"] {
        run(&folder, "edit a.jsonl --write --delete /name --where", condition)
            .mentions("`/role` matched nothing")
            .mentions("holds for a missing value")
            .gives(1, "", "jsaw: error");
        assert_eq!(folder.text("a.jsonl"), USERS);
    }
    let unreached = run(&folder, "edit a.jsonl --delete /name --where", "/id>0 or /role!=admin");
    assert_eq!(
        (unreached.status, &*unreached.out),
        (Some(0), "{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n")
    );
}

#[test]
fn a_field_that_an_edit_needs_is_missed_or_found_whatever_the_prefilter_hides() {
    let filler = "{\"a\":\"y\"}\n".repeat(60_000);
    let args = "edit --delete /a --where /b!=1 --where /a=x -o out.jsonl a.jsonl";
    for threads in [1, 3] {
        let folder = Folder::with(&[("a.jsonl", &format!("{filler}{{\"a\":\"x\"}}\n"))]);
        let edit = || folder.run(&format!("{args} -j{threads}"));
        edit().gives(1, "", "jsaw: error: `/b` matched nothing");

        folder.write("a.jsonl", format!("{filler}{{\"b\":1}}\n{{\"a\":\"x\"}}\n"));
        edit().prints("");
        assert!(folder.text("out.jsonl") == format!("{filler}{{\"b\":1}}\n{{}}\n"));
    }
}

#[test]
fn a_version_is_not_ordered_as_text_against_a_short_one() {
    let folder = Folder::with(&[("a.json", r#""v9.1.0" "v18.0.0""#), ("b.json", r#""v1" "v3""#)]);
    run(&folder, "minify a.json --where", ">=v18").mentions("`18`").gives(1, "", "jsaw: error");
    run(&folder, "minify a.json --where", ">=18").prints("\"v18.0.0\"\n");
    run(&folder, "minify b.json --where", ">=v2").prints("\"v3\"\n");
}

#[test]
fn a_number_is_ordered_however_long_its_exponent() {
    let (huge, tiny) = (format!("9E{}", "9".repeat(49)), format!("9E-{}", "9".repeat(49)));
    let folder = Folder::with(&[("a.json", &format!("{huge} -{huge} {tiny}"))]);
    run(&folder, "minify a.json --where", ">1").prints(&format!("{huge}\n"));
    run(&folder, "minify a.json --where", "<1").prints(&format!("-{huge}\n{tiny}\n"));
}
