//! Diagnostics as a SARIF 2.1.0 log, written in pieces so that results are never all held.

use serde_json::json;

use super::{escape_controls, message_with_remarks, repository_path, severity_name};
use crate::code::Code;
use crate::diagnostic::Diagnostic;

/// What follows the last result.
pub const SARIF_TAIL: &str = "]}]}\n";

/// What comes before the first result.
pub fn sarif_head() -> String {
    let rule =
        |code: &Code| json!({"id": code.name(), "shortDescription": {"text": code.summary()}});
    let rules: Vec<_> = Code::ALL.iter().map(rule).collect();
    let tool =
        json!({"driver": {"name": "jsaw", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let log = r#""$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0""#;
    format!(r#"{{{log},"runs":[{{"tool":{tool},"columnKind":"unicodeCodePoints","results":["#)
}

pub fn result(path: Option<&str>, diagnostic: &Diagnostic) -> String {
    let mut result = json!({
        "ruleId": diagnostic.code.name(),
        "level": severity_name(diagnostic.severity),
        "message": {"text": message_with_remarks(diagnostic)},
    });
    if let Some(path) = path {
        let mut location = json!({"artifactLocation": {"uri": uri(path)}});
        if let Some(place) = &diagnostic.place {
            location["region"] =
                json!({"startLine": place.position.line, "startColumn": place.position.column});
        }
        result["locations"] = json!([{"physicalLocation": location}]);
    }
    if let Some(pointer) = &diagnostic.pointer {
        result["properties"] = json!({"pointer": escape_controls(pointer)});
    }
    result.to_string()
}

fn uri(path: &str) -> String {
    let path = repository_path(path);
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::report::sample;

    #[test]
    fn the_pieces_make_a_log() {
        let results = [
            result(Some("a.json"), &sample()),
            result(None, &Diagnostic::warning(Code::Io, "gone")),
        ];
        let expected = [
            json!({
                "ruleId": "missing-comma",
                "level": "error",
                "message": {"text": "missing comma\nnote: 100% sure\nhint: add `,`"},
                "locations": [{"physicalLocation": {
                    "artifactLocation": {"uri": "a.json"},
                    "region": {"startLine": 12, "startColumn": 4},
                }}],
            }),
            json!({"ruleId": "io", "level": "warning", "message": {"text": "gone"}}),
        ];
        for count in 0..=results.len() {
            let text = sarif_head() + &results[..count].join(",") + SARIF_TAIL;
            let log: Value = serde_json::from_str(&text).unwrap();
            let run = &log["runs"][0];
            assert_eq!(log["version"], "2.1.0");
            assert_eq!(run["columnKind"], "unicodeCodePoints");
            assert_eq!(run["tool"]["driver"]["rules"][0]["id"], "trailing-comma");
            assert_eq!(run["results"], json!(expected[..count]));
        }
    }

    #[test]
    fn paths_become_uris() {
        for (path, expected) in [
            ("./a b/é#:.json", "a%20b/%C3%A9%23%3A.json"),
            ("../a.json", "../a.json"),
            ("/srv/a.json", "file:///srv/a.json"),
            ("<stdin>", "%3Cstdin%3E"),
        ] {
            assert_eq!(uri(path), expected);
        }
    }
}
