//! The recipes that the manual gives without their input, run as they are written there.

use std::fs;

use crate::shell::{Shell, root};

/// The first command on a page of the manual that has `part` in it.
fn recipe(page: &str, part: &str) -> String {
    let text = fs::read_to_string(root().join("docs").join(page)).unwrap();
    let line = text.lines().find(|line| line.contains("jsaw ") && line.contains(part));
    line.unwrap_or_else(|| panic!("{page} has no `{part}`")).trim_start_matches("$ ").into()
}

/// A folder with these files, each given as its name and its text.
fn shell_with(files: &[(&str, &str)]) -> Shell {
    let shell = Shell::new();
    for (name, text) in files {
        assert_eq!(shell.run(&format!("echo '{text}' > {name}")).1, 0);
    }
    shell
}

#[test]
fn each_gate_passes_only_a_clean_report() {
    let error_body = r#"{"error":{"code":"ENOAUDIT","summary":"no audit endpoint"}}"#;
    for (file, clean, finding, name, typo) in [
        (
            "audit.json",
            r#"{"auditReportVersion":2,"vulnerabilities":{}}"#,
            r#"{"auditReportVersion":2,"vulnerabilities":{"qs":{"severity":"critical"}}}"#,
            "/severity",
            "/severty",
        ),
        (
            "trivy.json",
            r#"{"SchemaVersion":2,"Results":[{"Target":"app"}]}"#,
            r#"{"SchemaVersion":2,"Results":[{"Vulnerabilities":[{"VulnerabilityID":"CVE-1"}]}]}"#,
            "/Vulnerabilities",
            "/Vulnerabilites",
        ),
        (
            "plan.json",
            r#"{"errored":false,"resource_changes":[{"change":{"actions":["no-op"]}}]}"#,
            r#"{"errored":false,"resource_changes":[{"change":{"actions":["delete","create"]}}]}"#,
            "/actions",
            "/action",
        ),
    ] {
        let gate = recipe("ci.md", &format!("' {file}"));
        let status = |command: &str, report| shell_with(&[(file, report)]).run(command).1;
        assert!(gate.contains(name), "{gate}");
        assert_eq!(status(&gate, clean), 0, "{gate}");
        assert_eq!(status(&gate, finding), 1, "{gate}");
        assert_eq!(status(&gate, error_body), 1, "{gate}");
        assert_eq!(status(&gate.replace(name, typo), finding), 1, "{gate}");
    }
}

#[test]
fn the_release_script_edits_and_builds_what_it_says() {
    let shell = shell_with(&[
        ("package-lock.json", r#"{"version": "1.0.0", "packages": {"": {"version": "1.0.0"}}}"#),
        ("NOTES.md", r#"Fixed "it"."#),
    ]);
    for (script, expected) in [
        (
            format!("{} && cat package-lock.json", recipe("recipes.md", "package-lock.json")),
            r#"{"version":"1.1.0","packages":{"":{"version":"1.1.0"}}}"#,
        ),
        (
            format!("TOKEN=secret; {}", recipe("recipes.md", "NOTES.md")),
            r#"{"tag":"v1.1.0","body":"Fixed \"it\".\n","token":"secret"}"#,
        ),
        (
            format!("mkdir -p services/{{api,web}}; {}", recipe("recipes.md", "ls services")),
            r#"{"service":["api","web"]}"#,
        ),
    ] {
        let printed = shell.run(&format!("{script} | jsaw minify"));
        assert_eq!(printed, (format!("{expected}\n"), 0), "{script}");
    }
}

#[test]
fn a_patch_turns_one_file_into_the_other() {
    let shell = shell_with(&[("old.json", r#"{"a":[1,2]}"#), ("new.json", r#"{"a":[2],"b":3}"#)]);
    let [make, apply] = ["> change.json", "--patch change.json"].map(|it| recipe("diff.md", it));
    assert_eq!(shell.run(&format!("{make}; {apply}")), ("{\"a\":[2],\"b\":3}\n".into(), 0));
}

#[test]
fn the_keys_that_a_translation_lacks_are_listed() {
    let english = r#"{"save":"Save","menu":{"open":"Open","quit":"Quit"}}"#;
    let shell =
        shell_with(&[("en.json", english), ("de.json", r#"{"save":"S","menu":{"open":"O"}}"#)]);
    let script = format!("{} -f json | jsaw extract /1", recipe("diff.md", "en.json de.json"));
    assert_eq!(shell.run(&script), ("\"/menu/quit\"\n".into(), 0));
}

#[test]
fn rows_that_fail_a_schema_go_to_the_rejects() {
    let schema = r#"{"properties":{"ms":{"type":"number"}}}"#;
    let shell =
        shell_with(&[("row.schema.json", schema), ("raw.jsonl", "{\"ms\":1}\n{\"ms\":\"2\"}")]);
    let script =
        format!("{} && cat clean.jsonl rejected.jsonl", recipe("records.md", "rejected.jsonl"));
    assert_eq!(shell.run(&script), ("{\"ms\":1}\n{\"ms\":\"2\"}\n".into(), 0));
}
