//! `edit --delete`, which stops before a key that it was to remove but cannot reach. So does a
//! `--set` that masks one.

use crate::harness::{Folder, all_print, log, pipe};

const IN_BAD_LINE: &str = r#"{"pw":"s3cret","v":NaN}"#;

const IN_PREFIX: &str = r#"got \"pw\":\"s3cret\" {"n":1}"#;

const IN_STRING: &str = r#"{"body":"{\"pw\":\"s3cret\"}"}"#;

#[test]
fn a_key_that_is_left_is_never_printed() {
    let before = log(30_000);
    for (edit, line, place) in [
        ("--delete /pw", IN_BAD_LINE, "a bad line"),
        ("--set $..pw x", r#""pw" : "s3cret","ctx":{"n":1}"#, "a bad line"),
        ("--delete /id,/u/pw", IN_PREFIX, "prefix"),
        ("--set-json $..pw null", IN_STRING, "inside a string"),
        ("--delete $..pw", r#"{"a":"{\u0022pw\u0022:\u0022s3cret\u0022}"}"#, "inside a string"),
    ] {
        let input = format!("{before}{line}\n{{}}\n");
        let folder = Folder::with(&[("a.log", &input)]);
        let args = format!("edit --skip-prefix --on-error pass {edit}");

        let run = folder.pipe(&args, &input);
        run.mentions("<stdin>:30001:").mentions(place).mentions("--force");
        assert_eq!((run.status, run.out.lines().count()), (Some(1), 30_000), "{edit}");
        assert!(!run.out.contains("s3cret") && !run.err.contains("s3cret"), "{edit}");

        assert_eq!(folder.run(&format!("{args} a.log -o public.log")).status, Some(1));
        assert_eq!(folder.names(), ["a.log"]);

        let forced = folder.run(&format!("{args} --force a.log"));
        assert_eq!(forced.mentions(place).status, Some(0));
        assert!(forced.out.ends_with(&format!("{line}\n{{}}\n")), "{edit}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_a_run_of_deleted_children_leaves_is_kept() {
    for (gap, left) in [("\n", "\n"), ("  // note\n", "  // note\n")] {
        let run = format!("  1,\n{gap}").repeat(120_000);
        let folder = Folder::with(&[("a.jsonc", &format!("[\n  0,\n{run}  1\n]"))]);
        let wanted = format!("[\n  0\n{}]", left.repeat(120_000));
        folder.run_with_cpu_limit("edit --delete $[?@==1] a.jsonc").prints(&wanted);
    }
}

#[test]
fn a_comma_before_a_very_long_comment_is_not_cut_from_the_wrong_place() {
    let text = format!("[1,{} 2]", "/**/".repeat(20_000));
    pipe("edit --jsonc --delete /1", text).gives(1, "", "<stdin>:1:1: error: cannot edit here");
}

#[test]
fn text_that_holds_no_such_key_is_copied() {
    let mention = r#"{"pw":1,"msg":"bad \"pw\", or \"old_pw\":1"}"#;
    let beside = r#"{"pw":1,"body":"{\"pw\":2}"}"#;
    all_print(&[
        ("edit --delete $..pw", mention, &mention.replace("\"pw\":1,", "")),
        // A pointer names one place, which is not in the string.
        ("edit --delete /pw", beside, &beside.replace("\"pw\":1,", "")),
        ("edit --delete $..pw --delete /body", beside, "{}"),
    ]);
    let log = format!("{{\"pw\":1}}\n{IN_BAD_LINE}\n");
    pipe("edit --on-error skip --delete /pw", log).gives(0, "{}\n", "jsaw: warning: 1 bad line");
}

#[test]
fn a_key_that_a_patch_removes_is_not_passed_in_a_bad_line() {
    for edit in [r#"--merge {"u":{"pw":null}}"#, r#"--patch [{"op":"remove","path":"/u/pw"}]"#] {
        let log = "{\"u\":{\"pw\":1}}\n{\"u\":{\"pw\":\"s3cret\n";
        let run = Folder::new().pipe(&format!("edit --on-error pass {edit}"), log);
        run.gives(1, "{\"u\":{}}\n", "<stdin>:2:11: error: the key `pw` is left in a bad line");
    }
}
