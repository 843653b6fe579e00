//! JSONPath, the other selectors, and conditions, as they are typed.

use std::process::Command;

use serde_json::Value;
#[cfg(target_os = "linux")]
use serde_json::json;

use crate::harness::{Folder, Run, all_give, all_print, kernels, pipe, public_data};

const PODS: &str = r#"{"pods":[{"c":[{"i":"a"},{"i":"b"}],"n":"p"},{"n":"q","c":[]}],
"kind":"List"}"#;

#[test]
fn a_lone_query_gives_rows_and_any_other_a_cell() {
    all_print(&[
        ("extract $..i", PODS, "\"a\"\n\"b\"\n"),
        ("extract -f object -p x=$..i", PODS, "{\"x\":\"a\"}\n{\"x\":\"b\"}\n"),
        ("extract --where /kind=List $..i", PODS, "\"a\"\n\"b\"\n"),
        ("extract --where /kind=Pod $..i", PODS, ""),
        ("extract --default 0 $..x", PODS, "0\n"),
        ("extract --length $.pods[*].c", PODS, "2\n0\n"),
        ("extract --length --where /kind $.pods[*].c", PODS, "2\n0\n"),
        ("extract --length -p $..i -p $.pods[-2].c", PODS, "[2,2]\n"),
        ("extract --join + $..i", PODS, "[\"a\",\"b\"]\n"),
        ("extract -f csv -p $..i -p $.pods[-1].n", PODS, "\"a,b\",q\n"),
        (
            "extract -r --join + $.*",
            r#"[1.10,null,{"a": "\t"},"x"]"#,
            "1.10+null+{\"a\":\"\\t\"}+x\n",
        ),
        ("extract --first $..i", PODS, "\"a\"\n"),
        ("extract -p $[0] -p $['0'] -p /0", r#"[1] {"0":2}"#, "[1,null,1]\n[null,2,2]\n"),
    ]);
}

#[test]
fn records_know_where_they_come_from() {
    all_print(&[
        (
            "extract --each $..i -f tsv -p @key -p @path -p ../kind -p @line -p @file",
            PODS,
            "i\t/pods/0/c/0/i\tList\t1\t<stdin>\ni\t/pods/0/c/1/i\tList\t1\t<stdin>\n",
        ),
        ("extract --each $[::-1] -p @key -p @line", "[0,\n1,\n2]", "[2,3]\n[1,2]\n[0,1]\n"),
        ("extract --each '' -p @key -p @path", r#"{"\u0061/~":0}"#, "[\"\\u0061/~\",\"/a~1~0\"]\n"),
        ("minify --each /pods --each /c --where ../n=p --where @key>0", PODS, "{\"i\":\"b\"}\n"),
        ("extract --each /pods --each /c --first ../../kind", PODS, "\"List\"\n"),
        ("extract --each /pods --length ../pods", PODS, "2\n2\n"),
    ]);
    pipe("extract --each $[-1] --require /a", "[{},\n  {\"b\":1}]").gives(
        1,
        "",
        "<stdin>:2:3: error:",
    );
    pipe("minify --canonical --where /a", "{}\n{\"a\": 1e999}").gives(1, "", "<stdin>:2:7: error:");
}

#[test]
fn mistakes_are_named() {
    for (args, status, part) in [
        ("extract .pods[].n", 2, "'$.pods[*].n'"),
        ("extract /pods/-1/n", 1, "'$.pods[-1].n'"),
        ("extract $.pods[0].*~", 2, "`--each POINTER @key`"),
        ("extract /kind /pods", 2, "`/kind,/pods`"),
        ("minify --where $..*~x", 2, "can match several values"),
        ("extract /pods/*/n -r", 1, "'$.pods[*].n'"),
        ("minify --each /pods/*/c", 1, "'$.pods[*].c"),
        ("extract $.pods[*].x", 0, "`$.pods[*].x` matched nothing"),
        ("extract $.knid", 1, "`/kind`?"),
        ("minify --where @.knid==1", 1, "`/kind`?"),
        ("minify --each /pods --each /x", 1, "--each `/x` matched no"),
        ("extract --each /pods ../knid", 1, "`../knid` matched nothing"),
        ("extract -p /kind,/pods", 1, "`/kind,/pods` matched nothing"),
        ("extract k=/kind", 2, "`-p k=/kind`"),
        ("extract --template {\"k\":{/kind}}", 2, "`{{`"),
        ("minify --where @.kind==False", 2, "`false`"),
        ("extract @key", 2, "needs --each"),
        ("extract --each /pods ../../kind", 2, "needs 2 --each"),
        ("extract --each /pods @key,$.n", 2, "no JSONPath"),
        ("extract ../a.json", 2, "pointers come first"),
        ("extract @timestamp", 2, "`/@timestamp`"),
        ("extract $schema", 2, "`/$schema`"),
        ("minify --each @key", 2, "a pointer or a JSONPath"),
        ("minify --where /a~=(", 2, "unclosed group"),
        ("minify --where /a>now-1y", 2, "`now-15m`"),
        ("minify --where /kind=~L", 1, "`/kind~=L`"),
    ] {
        assert_eq!(pipe(args, PODS).mentions(part).status, Some(status), "{args}");
    }
    pipe("minify --each $.a[*]", r#"{"a":[]}"#).prints("");
}

#[test]
fn only_what_is_undecided_counts_towards_the_limit() {
    let many = format!(r#"{{"a":[{}{{"i":7}}],"k":1}}"#, r#"{"i":1,"s":"words"},"#.repeat(200));
    for query in ["$.a[?@.i>1].i", "$.a[-1].i", "$.a[-1:].i", "$.a[200,999].i", "$.a..[?@==7]"] {
        pipe(&format!("extract --max-value 100 {query}"), &many).prints("7\n");
    }
    pipe("extract --max-value 100 $.a[:-1].i", &many).prints(&"1\n".repeat(200));
    let refused = |args| (args, &*many, 1, "", "<stdin>:1:");
    all_give(&[
        refused("extract --max-value 100 $..i"),
        refused("extract --max-value 100 $.a[::-1]"),
        refused("extract --max-value 100 $.a[?@.i==$.k]"),
        refused("extract --max-value 100 -p /k -p $.a[*].i"),
        refused("extract --max-value 100 --each /a -p /i -p ../k"),
        refused("minify --max-value 100 --where /k"),
    ]);
    let deep = "[".repeat(3000) + &"]".repeat(3000);
    pipe("extract $..*..*..*.a", &deep).gives(1, "", "jsaw: error:").mentions("explode");
}

#[test]
#[ignore = "needs JSAW_DATA"]
fn the_public_jsonpath_suite_passes() {
    let suite: Value =
        serde_json::from_slice(&std::fs::read(public_data("jsonpath/cts.json")).unwrap()).unwrap();
    let (folder, kernels, mut passed) = (Folder::new(), kernels(), 0);
    for (test, kernel) in suite["tests"].as_array().unwrap().iter().zip(kernels.iter().cycle()) {
        // No argument can hold a NUL.
        let Some(query) = test["selector"].as_str().filter(|query| !query.contains('\0')) else {
            continue;
        };
        folder.write("a.json", test["document"].to_string());
        let mut command: Command =
            folder.command(&format!("minify --kernel {kernel} --array a.json"));
        let run = Run::of(command.arg(format!("--each={query}")));
        if test["invalid_selector"] == true {
            assert_eq!(run.status, Some(2), "{test}");
        } else {
            let allowed =
                test["results"].as_array().cloned().unwrap_or(vec![test["result"].clone()]);
            assert!(
                run.status == Some(0) && allowed.contains(&run.json_lines()[0]),
                "{test}\n{}",
                run.out
            );
        }
        passed += 1;
    }
    assert!(passed > 700, "{passed}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_constant_in_a_filter_is_read_once() {
    let object = Value::from_iter((0..50_000).map(|n| (n.to_string(), n)));
    let (text, digits) = ("\n".repeat(1 << 20), "7".repeat(1 << 20));
    let candidates = r#"{"1":1},"\n",7,"#.repeat(40_000);
    let record =
        format!(r#"{{"l":[{candidates}{object}],"o":{object},"s":{},"n":{digits}}}"#, json!(text));
    let folder = Folder::with(&[("a.json", &record)]);
    for (filter, count) in [
        ("@==$.o", 1),
        ("value($..o)==@", 1),
        ("@<$.s", 40_000),
        ("$.n>@", 40_000),
        ("$.o==$.l[-1]", 120_001),
        ("length($.s)>@", 40_000),
        ("search($.s,'x')||@==7", 40_000),
    ] {
        let rows = folder.run_with_cpu_limit(&format!("extract $.l[?{filter}] a.json")).success();
        assert_eq!(rows.lines().count(), count, "{filter}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn patterns_that_alternate_are_compiled_once() {
    let pair = r#"{"p":"\\p{L}{20}","s":"x"},{"p":"\\p{L}{1,21}","s":"x"},"#;
    let folder = Folder::with(&[("a.json", &format!("[{}0]", pair.repeat(20_000)))]);
    folder
        .run_with_cpu_limit("extract $[?match(@.s,@.p)].s a.json")
        .prints(&"\"x\"\n".repeat(20_000));
}

#[test]
fn one_descent_through_deep_data_is_no_explosion() {
    let deep = format!("{}[\"{}\",7]{}", "[".repeat(300), "x".repeat(2 << 20), "]".repeat(300));
    pipe("extract $..[?@[1]==7][1]", deep).prints("7\n");
    pipe("extract $.x[?@<length($.a)]", r#"{"x":[1,2,3],"a":"éé"} {"x":[0,1],"a":[0]}"#)
        .prints("1\n0\n");
}
