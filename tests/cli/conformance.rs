use serde_json::{Value, json};

use crate::harness::{Folder, Run, kernels, pipe, public_data};

fn scores(run: Run) -> Value {
    serde_json::from_str(&run.success()).unwrap()
}

#[test]
fn the_built_in_suite_passes_on_every_kernel() {
    let scores = scores(pipe("conformance --json", ""));
    assert_eq!(scores["kernels"].as_array().unwrap().len(), kernels().len());
    let passed = ["y", "n"].map(|kind| scores[kind]["passed"].as_u64().unwrap());
    assert_eq!([&scores["y"]["total"], &scores["n"]["total"]], passed);
    assert!(passed[0] + passed[1] >= 300);
}

#[test]
fn a_folder_is_scored_by_its_files_names() {
    let folder = Folder::with(&[
        ("y_a.json", "[]"),
        ("pass1.json", "{}"),
        ("roundtrip1.json", "[1.0]"),
        ("n_a.json", "["),
        ("fail1_EXCLUDE.json", "1"),
    ]);
    let scores = scores(folder.run("conformance --json ."));
    assert_eq!(scores["y"], json!({ "passed": 3, "total": 3 }));
    assert_eq!(scores["n"], json!({ "passed": 1, "total": 1 }));
    assert_eq!(scores["i"], json!({ "accepted": 1, "rejected": 0 }));
    folder.write("n_wrong.json", "1");
    assert_eq!(folder.run("conformance .").mentions("n_wrong.json").status, Some(1));
}

#[test]
fn a_folder_with_no_cases_is_an_error() {
    Folder::with(&[("d/a.txt", "")]).run("conformance d").gives(
        2,
        "",
        "jsaw: error: d: no test cases",
    );
}

#[test]
#[ignore = "needs JSAW_DATA"]
fn the_public_suites_pass_on_every_kernel() {
    for (suite, y, n) in [
        ("JSONTestSuite", 95, 188),
        ("nativejson/jsonchecker", 3, 31),
        ("nativejson/roundtrip", 27, 0),
    ] {
        let scores =
            scores(Run::of(Folder::new().command("conformance --json").arg(public_data(suite))));
        assert_eq!(scores["y"], json!({ "passed": y, "total": y }), "{suite}");
        assert_eq!(scores["n"], json!({ "passed": n, "total": n }), "{suite}");
    }
}
