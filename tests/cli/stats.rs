//! `jsaw stats`.

use crate::harness::{Folder, all_give, all_print, log, pipe};

const LOG: &str = r#"{"l":"b","ms":5,"t":["x","y"]} {"l":"a","ms":"+07","t":["x"]} {"ms":1.50} {"l":"b","ms":1,"t":[]}"#;

#[test]
fn groups_are_sorted_and_cut() {
    all_print(&[
        ("stats", LOG, "count\n4\n"),
        ("stats -l -f csv --of /ms", "", "0,,,,,,,\n"),
        ("stats --by /l", LOG, "/l  count\nb   2\n    1\na   1\n"),
        ("stats -f csv --by level=/l --sort level", LOG, "a,1\nb,2\n,1\n"),
        (
            "stats -f csv --by /l --of /ms --sort max --top 2",
            LOG,
            "a,1,7,7,7,7,7,7,7\nb,2,1,3,1,5,5,5,6\n",
        ),
        ("stats -f csv --by $.t[*] --by /l --where /l", LOG, ",b,1\nx,a,1\nx,b,1\ny,b,1\n"),
        (
            "stats -f object --each /t --by x=../l --by x=/none --where ../l=a",
            r#"{"t":[{"none":1}],"l":"a"}"#,
            "{\"x\":\"a\",\"count\":1}\n",
        ),
        ("stats -f csv --of $[*]", "[1.50,0.1,0.2]", "1,0.1,0.6,0.2,1.50,1.50,1.50,1.8\n"),
    ]);
    let header = pipe("stats --of a=/ms --of /ms -f tsv --header --sort a.p95", LOG).success();
    assert!(header.starts_with("count\ta.min\ta.mean") && header.contains("\t/ms.sum\n4\t"));
}

#[test]
fn objects_are_one_group_in_any_order_of_keys() {
    let records =
        r#"{"b":true,"a":[null]} {"a":[null],"b":true} {"a":0,"b":true,"a":[null]} {"a":[]}"#;
    pipe("stats -r --by $", records).prints("{\"b\":true,\"a\":[null]}\t3\n{\"a\":[]}\t1\n");
}

#[test]
fn times_of_any_spelling_fall_into_buckets() {
    let times =
        r#"1767261960000 "2026-01-01 12:01:00+0200" 1767261600.5 "1767261899999999999" 0 "-" null"#;
    let rows = ",3\n2026-01-01T10:00:00Z,3\n2026-01-01T10:05:00Z,1\n";
    pipe("stats -f csv --by $ --every 5m", times).prints(rows);
    for span in ["week", "1w", "7d", "2w"] {
        pipe(&format!("stats -r --by $ --every {span}"), r#""2026-03-12 10:15""#)
            .prints("2026-03-09T00:00:00\t1\n");
    }
    pipe("stats --by $ --every year -r", r#""9999-12-31T23:59:59Z""#)
        .prints("9999-01-01T00:00:00Z\t1\n");
}

#[test]
fn every_refuses_what_is_no_time() {
    let refusal = "jsaw: error: --every cannot use 1 value of `$`";
    all_give(&[
        ("stats --by $ --every 1d", r#"1767261600 "soon""#, 1, "", refusal),
        ("stats --by $ --every 1d", "1767261600 20260101", 1, "", refusal),
        ("stats -f csv --by $ --every 1d --force", "-1 null", 0, ",2\n", "jsaw: warning"),
    ]);
    pipe("stats --by /0 --by /1 --every 1h", "[30,1772359200000]").mentions("the time goes first");
}

#[test]
fn figures_take_numbers_durations_and_sizes() {
    for (values, sum) in [
        (r#""900µs" "1.2s" "PT1M" "00:00:01.5" "2m" 0"#, "182700.9"),
        (r#""1Ki" "1.2 kB" 5"#, "2229"),
        (r#""9.5%" "n/a" "" "NaN" null 1"#, "10.5"),
    ] {
        let row = pipe("stats --of $ -f csv", values).success();
        assert_eq!(row.trim_end().rsplit(',').next(), Some(sum), "{values}");
    }
    for (values, part) in [
        (r#"1 "1,200""#, "such as `1,200`"),
        ("1 [2]", "[*]"),
        (r#""1s" 5"#, "to its durations"),
        (r#""1s" "5MB""#, "to its durations"),
        (r#""250m""#, "Kubernetes"),
    ] {
        pipe("stats --of $", values).gives(1, "", "jsaw: error: --of").mentions(part);
    }
}

#[test]
fn under_force_numbers_beside_durations_are_missing_in_every_group() {
    let records =
        r#"{"k":1,"v":5} {"k":2,"v":7000} {"k":1,"v":0} {"k":1,"v":"1s"} {"k":1,"v":"1k"}"#;
    pipe("stats --by /k --of /v --sort max -f csv --force", records).gives(
        0,
        "1,4,0,500,0,1000,1000,1000,1000\n2,1,,,,,,,\n",
        "jsaw: warning",
    );
    pipe("stats --of $ -f csv --force", "1 3").prints("2,1,2,1,3,3,3,4\n");
}

/// The three percentiles in the only row of a run that has `--of` and `-f csv`.
fn percentiles(row: &str) -> Vec<&str> {
    row.split(',').skip(3).take(3).collect()
}

#[test]
fn percentiles_are_exact_for_numbers_of_any_length() {
    // Each gives numbers in ascending order. Most differ by less than a double can tell.
    let spellings: [fn(u32) -> String; 6] = [
        |nth| (100_000 + nth).to_string(),
        |nth| format!("-{}.25", 2000 - nth),
        |nth| format!("1772360133000{nth:06}"),
        |nth| format!("0.1234567890123{nth:04}1"),
        |nth| format!("7.{nth:030}1"),
        |nth| format!("{nth}.{}5", "0".repeat(nth as usize % 3 * 12)),
    ];
    for spell in spellings {
        // 389 and 1,000 have no common factor, so this shuffles 1 to 1,000.
        let text = String::from_iter((0..1000).map(|at| spell(at * 389 % 1000 + 1) + "\n"));
        let row = pipe("stats --of $ -f csv", text).success();
        assert_eq!(percentiles(&row), [500, 950, 990].map(spell));
    }
}

#[test]
fn max_value_goes_by_the_distinct_values_alone() {
    let numbers = String::from_iter((0..200_000).map(|at| format!("{}\n", at * 389 % 1000)));
    let folder = Folder::with(&[("a.jsonl", &numbers), ("broken.jsonl", &(numbers.clone() + "}"))]);
    let refusal = "the table of groups, with their distinct values, is larger than --max-value";
    // 1,000 numbers count for 16,000 bytes in `--of`, and for 34,890 in `--distinct`.
    for (flag, enough, row) in [
        ("--of", 17_000, "200000,0,499.5,499,949,989,999,99900000\n"),
        ("--distinct", 35_000, "200000,1000\n"),
    ] {
        for way in ["-j 1", "-j 3 --no-mmap"] {
            let stats = format!("stats {flag} $ -f csv {way} --max-value");
            folder.run(&format!("{stats} {enough} a.jsonl")).prints(row);
            folder
                .run(&format!("{stats} {} --force broken.jsonl", enough - 1000))
                .gives(1, "", "jsaw: error: broken.jsonl")
                .mentions(refusal);
        }
    }
}

#[test]
fn distinct_counts_equal_values_once_and_no_null() {
    let values = r#"1 1.0 10e-1 "1" "a" "\u0061" "" null {"a":1,"b":2} {"b":2,"a":1} false"#;
    all_print(&[
        ("stats -f csv --distinct $", values, "11,6\n"),
        ("stats -f csv --by /l --distinct $.t[*]", LOG, "b,2,2\n,1,0\na,1,1\n"),
        ("stats -f csv --distinct x=/l --distinct x=/ms", LOG, "4,3\n"),
        ("stats -f csv --header --distinct /l,/ms", LOG, "count,/l.distinct,/ms.distinct\n4,2,4\n"),
        ("stats -f csv --by /l --distinct /t --sort distinct", LOG, "b,2,2\na,1,1\n,1,0\n"),
        ("stats -l -f csv --distinct /a --rate /b", "", "0,0,\n"),
    ]);
}

#[test]
fn a_rate_is_the_share_of_the_kept_records() {
    all_print(&[
        ("stats -f object --rate /l=b", LOG, "{\"count\":4,\"rate\":0.5}\n"),
        ("stats -f csv --rate /l=b --where /ms<2", LOG, "2,0.5\n"),
        ("stats -f csv --by /l --rate /ms>2 --sort rate", LOG, "a,1,1\nb,2,0.5\n,1,0\n"),
        ("stats -f csv --by $.t[*] --rate /l=a", LOG, ",2,0\nx,2,0.5\ny,1,0\n"),
        (
            "stats -f csv --header --rate 5xx=/ms>=5 --rate 1==length(@.t) --distinct /l",
            LOG,
            "count,distinct,5xx,rate\n4,2,0.5,0.25\n",
        ),
        ("stats -f csv --header --rate /l --rate /t", LOG, "count,/l.rate,/t.rate\n4,0.75,0.75\n"),
        ("stats -f csv --each /t --rate ../l=a", r#"{"t":[1],"l":"a"} {"t":[1,2,3]}"#, "4,0.25\n"),
    ]);
    pipe("stats --rate level=error", "").gives(2, "", "jsaw: error:").mentions("`/level=error`");
}

#[test]
fn a_rate_is_refused_as_a_where_is() {
    let records = r#"{"level":50,"ms":"timeout"} {"level":30,"ms":7}"#;
    for condition in ["/levle=50", "/level=error", "/ms>5", "@.levle==50", "/ms>01/02/2026"] {
        let [rate, filter] =
            ["--rate", "--where"].map(|flag| pipe(&format!("stats {flag} {condition}"), records));
        assert_ne!(rate.status, Some(0), "{condition}");
        assert_eq!((rate.status, rate.out, rate.err), (filter.status, filter.out, filter.err));
    }
    pipe("stats -f csv --where /level=30 --rate /ms>5", records).prints("1,1\n");
}

#[test]
fn the_top_buckets_come_in_order_of_time() {
    let times = String::from_iter(
        [3, 1, 3, 2, 0, 3, 1]
            .map(|hour| format!("{{\"t\":\"2026-03-01T0{hour}:00Z\",\"n\":{}}}", 9 - hour % 2)),
    );
    for (flags, expected) in [
        ("--top 2", ["01", "03"]),
        ("--top 2 --of /n --sort max", ["00", "02"]),
        ("--top 2 --sort /t", ["00", "01"]),
    ] {
        let rows = pipe(&format!("stats -f csv --by /t --every 1h {flags}"), &times).success();
        assert_eq!(Vec::from_iter(rows.lines().map(|row| &row[11..13])), expected, "{flags}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_rows_for_empty_buckets() {
    let folder = Folder::with(&[("a.jsonl", "[\"2026-10-24T12:00Z\"]\n[\"2026-10-27T12:00Z\"]\n")]);
    let rows = |flags: &str| {
        let out =
            folder.run_on_terminal(&format!("stats --by /0 {flags} --color never a.jsonl")).out;
        let row = |line: &str| Vec::from_iter(line.split_whitespace().take(2)).join(" ");
        Vec::from_iter(out.lines().filter(|line| line.starts_with("2026")).map(row))
    };
    // In Berlin, the 25th has 25 hours.
    let days = [
        "2026-10-24T00:00:00+02:00 1",
        "2026-10-25T00:00:00+02:00 0",
        "2026-10-26T00:00:00+01:00 0",
        "2026-10-27T00:00:00+01:00 1",
    ];
    assert_eq!(rows("--every day --tz Europe/Berlin"), days);
    assert_eq!(rows("--every 1s").len(), 102);
    for flags in ["--every day --sort count", "--every day -f csv"] {
        assert_eq!(rows(flags).len(), 2, "{flags}");
    }
    assert_eq!(folder.run("stats --by /0 --every day a.jsonl").success().lines().count(), 3);
}

#[test]
fn items_of_one_list_need_each() {
    let order = r#"{"items":[{"sku":"a","qty":1},{"sku":"b","qty":9}],"tags":["x"]}"#;
    for (flags, cure) in [
        ("--by $.items[*].sku --of $.items.*.qty", "--each '$.items[*]' --by '$.sku' --of '$.qty'"),
        (
            "--by $.items[*].sku --by $.items[*].qty",
            "--each '$.items[*]' --by '$.sku' --by '$.qty'",
        ),
        (
            "--by $..items[1:] --distinct $..items[1:].qty",
            "--each '$..items[1:]' --by '$' --distinct",
        ),
        (
            "--by $.items[?@.qty>1].sku --of $.items[?(@['qty']>1)].qty",
            "--each '$.items[?@.qty>1]'",
        ),
    ] {
        pipe(&format!("stats {flags}"), order).gives(2, "", "jsaw: error: --by and").mentions(cure);
    }
    all_print(&[
        ("stats -f csv --by a=$[*] --by b=$[*]", "[1,2]", "1,1,1\n1,2,1\n2,1,1\n2,2,1\n"),
        ("stats -f csv --by $.tags[*] --of $.items[*].qty", order, "x,1,1,5,1,9,9,9,10\n"),
        ("stats -f csv --by $.items[?@.qty>1].sku --distinct $.items[?@.qty>0]", order, "b,1,2\n"),
    ]);
}

#[test]
fn what_is_left_out_or_wrong_is_said() {
    all_give(&[
        (
            "stats -f csv --of $ --force",
            "1 true \"x\" 1e999 null",
            0,
            "5,1,1,1,1,1,1,1\n",
            "jsaw: warning: --of cannot add 3 values of `$`",
        ),
        (
            "stats -f csv --by /lvel",
            r#"{"level":1}"#,
            1,
            "",
            "jsaw: error: `/lvel` matched nothing",
        ),
        ("stats --by /l", "{} {", 1, "", "<stdin>:1:5: error"),
        ("stats -f csv --on-error skip", "{}\n{\n", 0, "1\n", "jsaw: warning: 1 bad line skipped"),
        (
            "stats --by /id --max-value 1K",
            &log(100),
            1,
            "",
            "jsaw: error: <stdin>: the table of groups is larger than --max-value",
        ),
        ("stats --sort p95", "", 2, "", "jsaw: error: --sort: no column is named `p95`"),
        ("stats --by /t --every 0s", "", 2, "", "jsaw: error: `0s` is no span"),
        ("stats --by count=/a", "", 2, "", "jsaw: error: two columns are named `count`"),
    ]);
    let folder = Folder::new();
    (0..40).for_each(|nth| folder.write(&format!("{nth}.json"), nth.to_string()));
    assert_eq!(
        folder
            .run("stats --by $ --max-value 1K .")
            .gives(1, "", "jsaw: error:")
            .err
            .matches("error")
            .count(),
        1
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_bars_and_short_figures() {
    let folder =
        Folder::with(&[("a.jsonl", "{\"n\":1}\n{\"n\":0}\n{\"n\":0}\n{\"k\":\"\\u001b\"}")]);
    let out = folder.run_on_terminal("stats --by /k --of /n --color never a.jsonl").out;
    assert!(
        out.contains("(none)") && out.contains(" 0.33333 ") && out.contains("\\u001b"),
        "{out}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_what_is_counted_so_far() {
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::new();
    let mut command =
        folder.command_under("env --default-signal=INT", "stats -f csv --on-error pass");
    let piped = std::process::Stdio::piped;
    let mut child = command.stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"{}\n{}\nso far\n{").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "so far");
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(Vec::from_iter(lines), ["2"]);
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.signal(), Some(2));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("partial"));
}
