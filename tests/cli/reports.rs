use serde_json::json;

use crate::harness::{Folder, Run};

/// An error, an unreadable file and a warning.
fn report(flags: &str) -> Run {
    let folder = Folder::with(&[("a,b.json", "[\"é\",\n1,]"), ("bom.json", "\u{feff}1")]);
    let run = folder.run(&format!("validate {flags} a,b.json gone bom.json"));
    assert_eq!(run.status, Some(2));
    run
}

#[test]
fn short_is_first_lines_and_quiet_is_nothing() {
    assert_eq!(report("--report short").places(), ["a,b.json:2:2", "jsaw", "bom.json:1:1"]);
    report("-q").gives(2, "", "");
    report("-q --report sarif").gives(2, "", "");
}

#[test]
fn json_is_an_object_a_line() {
    let found = report("--report json").mentions("gone: cannot open").json_lines();
    let error = json!({
        "path": "a,b.json", "line": 2, "column": 2, "offset": 8, "severity": "error",
        "code": "trailing-comma", "message": "trailing comma before `]`",
    });
    assert_eq!((found.len(), &found[0], &found[1]["severity"]), (2, &error, &json!("warning")));
}

#[test]
fn github_commands_are_escaped() {
    let run = report("--report github");
    let starts: Vec<_> =
        run.out.lines().map(|line| line.split(",title=").next().unwrap()).collect();
    assert_eq!(
        starts,
        ["::error file=a%2Cb.json,line=2,col=2", "::warning file=bom.json,line=1,col=1"]
    );
}

#[test]
fn sarif_is_one_log_even_with_no_results() {
    let parse = |run: Run| serde_json::from_str::<serde_json::Value>(&run.out).unwrap();
    let log = parse(report("--report sarif"));
    let (run, first) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(
        (&log["version"], &run["columnKind"]),
        (&json!("2.1.0"), &json!("unicodeCodePoints"))
    );
    assert_eq!(
        (&first["ruleId"], &run["results"][1]["level"]),
        (&json!("trailing-comma"), &json!("warning"))
    );
    assert_eq!(
        first["locations"][0]["physicalLocation"]["region"],
        json!({ "startLine": 2, "startColumn": 2 })
    );
    let empty = parse(Folder::new().pipe("validate --report sarif", "1"));
    assert_eq!(empty["runs"][0]["results"], json!([]));
}
