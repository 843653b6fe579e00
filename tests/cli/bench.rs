use crate::harness::Folder;

#[test]
fn json_has_a_row_for_each_job_and_engine() {
    let folder = Folder::with(&[("a.json", r#"{"a": [1, 2]}"#)]);
    let run = folder.run("bench --json --job minify --engine swar --engine serde_json a.json");
    let rows = run.json_lines();
    assert_eq!(rows.len(), 2, "{}", run.err);
    for (row, engine) in rows.iter().zip(["swar", "serde_json"]) {
        assert_eq!([&row["file"], &row["job"], &row["engine"]], ["a.json", "minify", engine]);
        assert_eq!([&row["threads"], &row["bytes"]], [1, 13]);
        let seconds = |key: &str| row[key].as_f64().unwrap();
        assert!(seconds("best_seconds") <= seconds("median_seconds"));
    }
}

#[test]
fn the_table_says_how_the_rivals_are_built() {
    let folder = Folder::with(&[("a.json", "[1]")]);
    let table = folder.run("bench --job error --engine sonic-rs a.json").success();
    assert!(table.contains('█') && table.contains("portable builds"), "{table}");
}

#[test]
fn invalid_input_is_not_timed() {
    Folder::with(&[("a.json", "[1,]")]).run("bench --json a.json").gives(
        1,
        "",
        "a.json:1:3: error:",
    );
}
