//! `@time`, `@level`, `@message` and `@prefix`.

use crate::harness::{all_print, all_say, pipe};

/// A record of each logger, and the time of day, the level and the message that it has.
const RECORDS: [(&str, &str); 17] = [
    (r#"{"level":50,"time":1772360132120,"msg":"pino"}"#, "T10:15:32.120Z,error,pino"),
    (
        r#"{"level":60,"msg":"bunyan","time":"2026-03-01T10:15:32.488Z","v":0}"#,
        "T10:15:32.488Z,fatal,bunyan",
    ),
    (
        r#"{"level":"silly","message":"winston","timestamp":"2026-03-01T10:15:32.400Z"}"#,
        "T10:15:32.400Z,trace,winston",
    ),
    (
        r#"{"level":"dpanic","ts":1772360132.1234567,"msg":"zap","time":5}"#,
        "T10:15:32.1234567Z,fatal,zap",
    ),
    (
        r#"{"time":"2026-03-01T10:15:32-03:30","level":"INFO+2","msg":"slog"}"#,
        "T10:15:32-03:30,info,slog",
    ),
    (
        r#"{"event": "structlog", "level": "warning", "timestamp": "2026-03-01T10:15:32.248207Z"}"#,
        "T10:15:32.248207Z,warn,structlog",
    ),
    (
        r#"{"asctime": "2026-03-01 10:15:32,250", "level": 20, "levelname": "INFO", "message": "Python"}"#,
        "T10:15:32.250,info,Python",
    ),
    (
        r#"{"record": {"level": {"name": "SUCCESS", "no": 25}, "message": "loguru", "time": {"repr": "2026-03-01 10:15:32.264239+00:00"}}}"#,
        "T10:15:32.264239Z,info,loguru",
    ),
    (
        r#"{"@t":"2026-03-01T10:15:32.8532790Z","@mt":"Serilog","level":"error","msg":"x"}"#,
        "T10:15:32.8532790Z,info,Serilog",
    ),
    (
        r#"{"Timestamp":"2026-03-01T10:15:32\u002B01:00","LogLevel":"Critical","Message":".NET"}"#,
        "T10:15:32+01:00,critical,.NET",
    ),
    (
        r#"{"@timestamp":"2026-03-01T10:15:32Z","log":{"level":"debug"},"event":{},"message":"ECS"}"#,
        "T10:15:32Z,debug,ECS",
    ),
    (
        r#"{"__REALTIME_TIMESTAMP" : "1772360132000001", "PRIORITY" : "5", "MESSAGE" : "journald"}"#,
        "T10:15:32.000001Z,notice,journald",
    ),
    (
        r#"{"version":"1.1","short_message":"GELF","timestamp":1772360132.3072,"level":1}"#,
        "T10:15:32.3072Z,alert,GELF",
    ),
    (
        r#"{"timeUnixNano":"0","observedTimeUnixNano":"1772360132300000000","severityNumber":10,"severityText":"","body":{"stringValue":"OTLP"}}"#,
        "T10:15:32.300000000Z,info,OTLP",
    ),
    (
        r#"{"timestamp":"2026-03-01T10:15:32.5Z","level":"WARN","fields":{"message":"tracing"}}"#,
        "T10:15:32.5Z,warn,tracing",
    ),
    (
        r#"{"instant":{"epochSecond":1772360132,"nanoOfSecond":43000000},"level":"ERROR","message":"log4j2"}"#,
        "T10:15:32.043000000Z,error,log4j2",
    ),
    (
        r#"{"message":"Monolog","level":400,"level_name":"ERROR","datetime":"2026-03-01T10:15:32+00:00"}"#,
        "T10:15:32Z,error,Monolog",
    ),
];

#[test]
fn each_logger_is_known() {
    let log = RECORDS.map(|it| format!("{}\n", it.0)).concat();
    let rows = RECORDS.map(|it| format!("2026-03-01{}\n", it.1)).concat();
    pipe("extract -f csv @time,@level,@message", &log).prints(&rows);
    pipe("extract -r @message --where @level=error", &log).prints("pino\nlog4j2\nMonolog\n");
}

#[test]
fn a_time_that_the_view_shows_finds_its_record() {
    for (record, _) in RECORDS {
        for zone in ["", "--tz Asia/Tokyo"] {
            let line = pipe(&format!("log {zone}"), record).success();
            let time = Vec::from_iter(line.split(' ').take(2)).join(" ");
            pipe(&format!("log {zone} --where '@time={time}'"), record).prints(&line);
        }
    }
}

#[test]
fn they_work_wherever_a_selector_does() {
    let log = "{\"level\":50,\"time\":1772360132120,\"msg\":\"b\"}\n\
        {\"lvl\":\"Warning\",\"ts\":\"2026-03-01T11:15:31+01:00\",\"message\":\"a\"}\n";
    let docker = r#"{"log":"{\"ts\":1772360132,\"msg\":\"in\"}","time":"2027-01-01","level":3}"#;
    all_print(&[
        ("extract @message --sort @time", log, "\"a\"\n\"b\"\n"),
        ("extract @level --first", log, "\"error\"\n"),
        ("extract --template {@level}:{@message} --unique @level", log, "error:b\nwarn:a\n"),
        ("extract -r @time --tz Asia/Tokyo --limit 1", log, "2026-03-01T19:15:32.120+09:00\n"),
        ("extract -r @message --where @level=WARNING", log, "a\n"),
        ("extract -r @message --where '@level in err,crit'", log, "b\n"),
        ("stats -f csv --by @time --every 1h --tz UTC", log, "2026-03-01T10:00:00Z,2\n"),
        (
            "edit --where @level>warn --set-json /a 1",
            r#"{"level":3}{"level":4}"#,
            r#"{"level":3,"a":1}{"level":4}"#,
        ),
        ("validate --lines --expect @level>=warn", log, ""),
        (
            "extract -f csv --decode /log @time,@level,@message",
            docker,
            "2026-03-01T10:15:32Z,error,in\n",
        ),
        ("extract @level", r#"{"level":25,"levelname":"Audit"}"#, "\"Audit\"\n"),
    ]);
}

#[test]
fn a_prefix_stays_with_all_that_is_made_of_its_record() {
    let log =
        "web | {\"a\":[1],\"s\":\"2\"} \"db\" {\"a\":[3],\"s\":\"4\"}\n{\"a\":[5],\"s\":\"6\"}\n";
    all_print(&[
        ("extract --skip-prefix @prefix", log, "\"web |\"\n\"\\\"db\\\"\"\nnull\n"),
        ("extract --skip-prefix --each /a --where @prefix*=db ''", log, "3\n"),
        ("extract --skip-prefix --decode /s --where *=web /s", log, "2\n"),
        ("extract --skip-prefix --where 'not ~=^web' /a/0", log, "3\n5\n"),
        ("edit --skip-prefix --where *=db --set /s x", log, &log.replace('4', "x")),
    ]);
}

#[test]
fn a_mistake_is_refused() {
    all_say(&[
        ("extract @prefix", "{}", 2, "", "needs --skip-prefix"),
        ("minify --where @level=errro", "{}", 2, "", "did you mean `error`"),
        ("extract @level", r#"{"log":"{}"}"#, 1, "null\n", "--decode"),
        ("minify --where @level=error", "{}", 0, "", "`@level` matched nothing"),
        ("minify --where @level>=warn", r#"{"level":"info"}{"level":"audit"}"#, 1, "", "audit"),
    ]);
}

#[test]
fn a_time_that_cannot_be_read_is_not_taken_for_none() {
    for time in ["2026-03-01 10:00:00 CET", "03/01/2026", "Mar  1 10:15:32"] {
        let log = format!("{{\"time\":\"{time}\"}}\n{{\"time\":\"2026-03-01T10:00:00Z\"}}\n");
        for args in ["extract --count --where @time>2020", "stats --by @time --every 1h"] {
            pipe(args, &log).mentions(time).gives(1, "", "jsaw: error");
        }
    }
    let log = "{\"time\":\"12ms\"}\n{\"time\":\"03/01/2026\",\"timestamp\":1772360132}\n";
    pipe("extract @time", log).prints("null\n\"2026-03-01T10:15:32Z\"\n");
}

#[test]
fn serilog_implies_info_in_any_year() {
    pipe("extract @level", r#"{"@t":"0001-01-01T00:00:00Z"}"#).prints("\"info\"\n");
}

#[test]
fn a_decoded_member_comes_before_the_record_even_if_that_is_decoded_last() {
    let record = r#"{"level":"info","log":"{\"level\":\"error\"}"}"#;
    pipe("extract --decode /log --decode $ @level", record).prints("\"error\"\n");
}
