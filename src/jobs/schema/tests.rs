use std::fs;

use super::files::MAX_SCHEMA_DEPTH;
use super::*;

fn compile(schema: &str) -> Result<Schema, Diagnostic> {
    Schema::compile(Path::new("s.json"), schema.as_bytes())
}

fn check(schema: &str, record: &str) -> Vec<Finding> {
    compile(schema).unwrap().check(record.as_bytes())
}

fn refusal(schema: &str) -> String {
    let error = compile(schema).err().unwrap();
    assert_eq!(error.code, Code::Usage);
    error.message
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

/// Definitions that each reach the next by `link`, in which `NEXT` stands for the reference.
fn linked_definitions(link: &str, count: usize) -> String {
    let links: String = (0..count)
        .map(|n| format!(r#""{n}":{},"#, link.replace("NEXT", &format!("#/$defs/{}", n + 1))))
        .collect();
    format!(
        r##"{{"$ref":"#/$defs/0","$defs":{{{links}"{count}":{{"type":"array","items":{{"$ref":"#"}}}}}}}}"##
    )
}

#[test]
fn violations_point_at_the_value_or_key() {
    let schema = r#"{"required":["id"],"additionalProperties":false,"propertyNames":{"maxLength":3},
        "properties":{"a/b":{"items":{"type":"string"}},"01":{"maximum":5}}}"#;
    let record = r#"{"01":9, "a\/b": ["x", 1], "long":0, "01":7}"#;
    let findings = check(schema, record);
    let summary: Vec<_> = findings.iter().map(|f| (f.offset, &*f.diagnostic.message)).collect();
    let expected = [
        (0, r#"top level: "id" is a required property"#),
        (23, r#"/a~1b/1: 1 is not of type "string""#),
        (27, "/long: property is not allowed by `additionalProperties`"),
        (27, r#"/long: property name "long" is longer than 3 characters"#),
        (42, "/01: 7 is greater than the maximum of 5"),
    ];
    assert_eq!(summary, expected);
    let last = &findings[4].diagnostic;
    assert_eq!(last.pointer.as_deref(), Some("/01"));
    assert_eq!(last.note.as_deref(), Some("the rule is at s.json#/properties/01/maximum"));
}

#[test]
fn many_violations_are_all_found_and_large_values_clipped() {
    let record = format!("[{}0]", "0,".repeat(20_000));
    let findings = check(r#"{"maxItems":1,"items":{"type":"null"}}"#, &record);
    assert!(findings[0].diagnostic.message.len() < 120);
    assert!(findings[1..].iter().map(|finding| finding.offset).eq((1..record.len()).step_by(2)));
}

#[test]
fn references_reach_files_beside_the_schema() {
    let root = tempfile::tempdir().unwrap();
    let directory = root.path().join("s p é#%41");
    fs::create_dir(&directory).unwrap();
    for (name, reference) in
        [("p.json", "p.json"), ("a é.json", "a%20%C3%A9.json"), ("b é.json", "b é.json")]
    {
        fs::write(directory.join(name), r#"{"maximum":5}"#).unwrap();
        for id in ["", r#""$id":"https://schemas.invalid/v1/main.json","#] {
            let text = format!(r#"{{{id}"$ref":"{reference}"}}"#);
            let schema = Schema::compile(&directory.join("main.json"), text.as_bytes()).unwrap();
            assert_eq!(schema.check(b"5"), []);
            let note = schema.check(b"6").remove(0).diagnostic.note;
            assert_eq!(note, Some(format!("the rule is at {name}#/maximum")));
        }
    }
}

#[test]
fn bad_schemas_are_explained() {
    assert!(refusal(r#"{"type":12}"#).contains("/type: 12"));
    assert!(refusal(r#"{"$ref":"gone.json"}"#).contains("cannot read `gone.json`"));
    assert!(refusal(r##"{"$ref":"#/gone"}"##).contains("/gone"));
    assert!(refusal(r#"{"$ref":"https://schemas.invalid/a"}"#).contains("never the network"));
}

#[test]
fn every_meta_schema_works_offline() {
    let uris = [
        "http://json-schema.org/draft-04/schema#",
        "http://json-schema.org/draft-06/schema#",
        "http://json-schema.org/draft-07/schema#",
        "https://json-schema.org/draft/2019-09/schema",
        "https://json-schema.org/draft/2020-12/schema",
    ];
    for dialect in uris {
        for target in uris {
            let schema =
                compile(&format!(r#"{{"$schema":"{dialect}","$ref":"{target}"}}"#)).unwrap();
            assert_eq!(schema.check(nest(r#"{"not":"#, "{}", "}", MAX_DEPTH - 1).as_bytes()), []);
            assert_eq!(schema.check(br#"{"type":12}"#)[0].offset, 8);
        }
    }
}

#[test]
fn unusual_values_are_judged_exactly() {
    let huge = "7".repeat(100_000);
    for (schema, valid, invalid) in [
        (r#"{"maximum":18446744073709551616}"#, "18446744073709551616", "18446744073709551617"),
        (r#"{"const":9007199254740993}"#, "9007199254740993.0", "9007199254740992"),
        (r#"{"maximum":5}"#, "-1e999", "1e999999999"),
        (r#"{"exclusiveMinimum":0}"#, "1e-999999999", "-0"),
        (r#"{"type":"integer"}"#, "1e999999999", "1e-999999999"),
        (r#"{"multipleOf":7}"#, &huge, "1e999999999"),
        (r#"{"multipleOf":0.01}"#, "1e99999999999999999999", "0.001"),
        (r#"{"uniqueItems":true}"#, &format!("[{huge},1e999999999]"), "[1e999,10e998]"),
        (r#"{"maxLength":1}"#, r#""\ud800""#, r#""\ud800a""#),
        (r#"{"type":"object"}"#, r#"{"$serde_json::private::Number":"1"}"#, "1"),
    ] {
        assert_eq!(check(schema, valid), [], "{schema}");
        assert_eq!(check(schema, invalid).len(), 1, "{schema}");
    }
}

#[test]
fn deep_records_get_an_answer_or_the_limit() {
    for schema in [
        r##"{"type":"array","items":{"$ref":"#"}}"##,
        r##"{"type":"array","unevaluatedItems":{"$ref":"#"}}"##,
        r##"{"anyOf":[{"type":"null"},{"type":"array","items":{"$ref":"#"}}]}"##,
    ] {
        let schema = compile(schema).unwrap();
        for depth in [20, 40, MAX_DEPTH] {
            assert_eq!(schema.check(nest("[", "", "]", depth).as_bytes()), []);
            assert_eq!(schema.check(nest("[", "1", "]", depth).as_bytes()).len(), 1);
        }
        let refused = schema.check(nest("[", "", "]", 100_000).as_bytes()).remove(0);
        assert_eq!((refused.offset, refused.diagnostic.code), (MAX_DEPTH, Code::MaxDepth));
    }
}

#[test]
fn branching_recursion_is_cut_short() {
    let schema = r##"{"type":"array","anyOf":[{"items":{"$ref":"#"}},{"items":{"$ref":"#"}}]}"##;
    assert_eq!(check(schema, &nest("[", "", "]", 60)), []);
    assert_eq!(check(schema, &nest("[", "1", "]", 60))[0].diagnostic, violation::unexplained());
}

#[test]
fn containers_are_compared_and_quoted_in_full() {
    for (schema, valid, invalid) in [
        (r#"{"not":{"const":[1]}}"#, "[2]", "[1.0]"),
        (r#"{"enum":[{},[],{"a":1},2]}"#, r#"{"a":1}"#, r#"{"a":2}"#),
        (r#"{"uniqueItems":true}"#, "[[1],[2]]", "[[1],[1]]"),
        (
            r#"{"$schema":"http://json-schema.org/draft-07/schema#","items":[{}],"additionalItems":false}"#,
            "[1]",
            "[1,2]",
        ),
    ] {
        assert_eq!(check(schema, valid), []);
        assert!(check(schema, invalid)[0].diagnostic.message.contains(invalid), "{schema}");
    }
}

#[test]
fn schemas_that_loop_get_an_answer() {
    for schema in [
        r##"{"type":"null","$ref":"#"}"##,
        r##"{"type":"null","allOf":[{"$ref":"#"}],"unevaluatedProperties":false}"##,
        r##"{"type":"null","$ref":"#/$defs/a","$defs":{"a":{"$ref":"#/$defs/b"},"b":{"$ref":"#/$defs/a"}}}"##,
    ] {
        assert_eq!(check(schema, "null"), []);
        assert_eq!(check(schema, "{}").len(), 1, "{schema}");
    }
}

#[test]
fn deep_schemas_get_an_answer_or_the_limit() {
    let items = |depth| nest(r#"{"items":"#, "false", "}", depth);
    let record = nest("[", "1", "]", MAX_SCHEMA_DEPTH);
    assert_eq!(check(&items(MAX_SCHEMA_DEPTH), &record).len(), 1);
    assert!(refusal(&items(100_000)).contains("256 levels"));

    let in_place = r#"{"minItems":0,"allOf":[{"$ref":"NEXT"}]}"#;
    assert_eq!(check(&linked_definitions(in_place, 60), &nest("[", "1", "]", 128))[0].offset, 128);
    assert!(refusal(&linked_definitions(in_place, 5000)).contains("128 subschemas"));
    let descending = linked_definitions(r#"{"type":"array","items":{"$ref":"NEXT"}}"#, 3000);
    assert_eq!(check(&descending, "[[1]]")[0].offset, 2);
}
