//! The log view without colour, and the members of a record that it and the selectors find.

use jsaw::value::time::Stamp;

use super::calendar::{iso, offset_text};
use super::layout::minified;
use super::query::{raw, tokens, typed_number};
use super::time::SECOND;
use super::tree::{Node, Wins};

/// For each part of a line, its pointers in order of preference.
pub const TIME_KEYS: &str = "/@t /@timestamp /ts /time /timestamp /Timestamp /asctime /datetime \
    /__REALTIME_TIMESTAMP /timeUnixNano /observedTimeUnixNano /timeMillis /record/time/repr";
pub const LEVEL_KEYS: &str = "/@l /@level /level /log.level /LogLevel /Level /levelname /level_name \
    /lvl /log/level /severity /severityText /severity_text /SeverityText /PRIORITY \
    /record/level/name /severityNumber /severity_number";
pub const MESSAGE_KEYS: &str = "/@m /@mt /@message /msg /RenderedMessage /message /Message /MESSAGE \
    /short_message /fields/message /event /MessageTemplate /body/stringValue /Body/Value /body \
    /record/message";
/// Each level as the view shows it, and its names. The first is that of `@level`.
pub const LEVELS: [(&str, &str); 13] = [
    ("TRACE", "trace verbose silly finer finest trc vrb"),
    ("DEBUG", "debug http fine config dbg dbug"),
    ("INFO", "info information informational success inf"),
    ("NOTICE", "notice"),
    ("LOW", "low"),
    ("MEDIUM", "medium moderate"),
    ("WARN", "warn warning wrn"),
    ("HIGH", "high"),
    ("ERROR", "error err severe exception eror"),
    ("CRIT", "critical crit crt"),
    ("ALERT", "alert"),
    ("FATAL", "fatal panic dpanic ftl"),
    ("EMERG", "emergency emerg"),
];
const SYSLOG: [&str; 8] = ["EMERG", "ALERT", "CRIT", "ERROR", "WARN", "NOTICE", "INFO", "DEBUG"];
const PINO: [&str; 6] = ["TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"];

/// Gives the clock and the offset of a text that is a time.
pub type TimeReader = fn(&str) -> Option<(i128, Option<i64>)>;

/// The members that lead a line.
pub struct Leading<'a> {
    pub time: Option<(&'a Node<'a>, (i128, Option<i64>))>,
    /// The member unless the level is implied, and the level as it is shown if it is a known one.
    pub level: Option<(Option<&'a Node<'a>>, Option<&'static str>)>,
    pub message: Option<&'a Node<'a>>,
}

/// `decoded` has the pointers of `--decode`.
pub fn leading<'a>(record: &'a Node<'a>, decoded: &[&str], read_time: TimeReader) -> Leading<'a> {
    let scopes = decoded.iter().rev().chain(&[""]).filter_map(|pointer| at(record, pointer));
    Leading {
        time: scopes.clone().find_map(|scope| {
            members(scope, TIME_KEYS).find_map(|(_, it)| Some((it, read_time(&raw(it))?)))
        }),
        level: scopes.clone().find_map(level),
        message: scopes.clone().find_map(|scope| {
            members(scope, MESSAGE_KEYS).map(|it| it.1).find(|it| it.is_string())
        }),
    }
}

fn at<'a>(node: &'a Node<'a>, pointer: &str) -> Option<&'a Node<'a>> {
    node.lookup(&tokens(pointer).unwrap(), Wins::Last)
}

fn members<'a>(
    scope: &'a Node<'a>,
    pointers: &'static str,
) -> impl Iterator<Item = (&'static str, &'a Node<'a>)> {
    let is_serilog = at(scope, "/@t").is_some();
    let counting = pointers.split(' ').filter(move |it| !is_serilog || it.starts_with("/@"));
    counting.filter_map(|pointer| Some((pointer, at(scope, pointer)?)))
}

fn level<'a>(scope: &'a Node<'a>) -> Option<(Option<&'a Node<'a>>, Option<&'static str>)> {
    let ranked = members(scope, LEVEL_KEYS).filter_map(|(pointer, node)| {
        let text = raw(node).to_ascii_lowercase();
        let is_short_number = text.len() <= 2 && text.bytes().all(|it| it.is_ascii_digit());
        let number = if is_short_number { text.parse::<usize>().ok() } else { None };
        let named = LEVELS.iter().find(|it| it.1.split(' ').any(|name| name == text));
        let (rank, shown) = match (named, number) {
            _ if !node.text.starts_with(|it| matches!(it, '"' | '0'..='9')) => return None,
            (Some(level), _) => (0, Some(level.0)),
            (_, Some(number @ 1..=24)) if pointer.ends_with("umber") => {
                (1, Some(PINO[(number - 1) / 4]))
            }
            _ if pointer.ends_with("umber") => return None,
            (_, Some(number @ ..=7)) => (3, Some(SYSLOG[number])),
            (_, Some(number @ 10..=69)) => (3, Some(PINO[number / 10 - 1])),
            _ if ["", "-", "n/a", "nan", "null", "none", "unknown"].contains(&&*text) => {
                return None;
            }
            _ if typed_number(&text).is_some() => (4, None),
            _ => (2, None),
        };
        Some((rank, (Some(node), shown)))
    });
    // Any time marks Serilog's format, also one of a year that the view does not show.
    let implied = at(scope, "/@t").filter(|it| it.is_string() && typed_number(&raw(it)).is_none());
    let implied =
        implied.and_then(|it| Stamp::parse(raw(it).as_bytes())).map(|_| (None, Some("INFO")));
    ranked.min_by_key(|it| it.0).map(|it| it.1).or(implied)
}

pub fn line(record: &Node, decoded: &[&str], read_time: TimeReader) -> String {
    if record.keys.is_empty() {
        return escaped(&minified(record));
    }
    let Leading { time, level, message } = leading(record, decoded, read_time);
    let mut words = Vec::from_iter(time.map(|(_, (clock, offset))| {
        let seconds = iso((clock / SECOND) as i64).replace('T', " ");
        let offset = offset.filter(|&it| it != 0).map_or(String::new(), |it| offset_text(it, ":"));
        format!("{seconds}.{:03}{offset}", clock % SECOND / 1_000_000)
    }));
    words.extend(level.map(|(node, shown)| {
        let written = node.map(raw).unwrap_or_default();
        let is_panic = shown.is_some() && written.to_ascii_lowercase().ends_with("panic");
        let name = if is_panic { "PANIC" } else { shown.unwrap_or(&written) };
        escaped(name) + &" ".repeat(5_usize.saturating_sub(name.len()))
    }));
    words.extend(message.map(|it| escaped(it.decoded().trim_ascii_end())));
    let used = [time.map(|it| it.0), level.and_then(|it| it.0), message];
    push_members(record, "", &used.map(|node| node.map(|it| it.offset)), &mut words);
    Vec::from_iter(words.into_iter().skip_while(String::is_empty)).join(" ")
}

fn push_members(object: &Node, path: &str, used: &[Option<usize>], words: &mut Vec<String>) {
    for (key, value) in object.keys.iter().zip(&object.children) {
        let name = format!("{path}{}", word(&key.decoded()));
        if !value.keys.is_empty() && path.len() + key.text.len() - 2 <= 100 {
            push_members(value, &format!("{name}."), used, words);
        } else if !used.contains(&Some(value.offset)) {
            let text =
                if value.is_string() { word(&value.decoded()) } else { escaped(&minified(value)) };
            words.push(format!("{name}={text}"));
        }
    }
}

fn is_control(character: char) -> bool {
    let reorders = "\u{61c}\u{200e}\u{200f}\u{202a}\u{202b}\u{202c}\u{202d}\u{202e}\u{2066}\u{2067}\u{2068}\u{2069}";
    character.is_control() || reorders.contains(character)
}

/// A line that is not JSON keeps its tabs, and the CR of a CRLF.
pub fn passed(line: &str) -> String {
    let (text, end) = line.strip_suffix('\r').map_or((line, ""), |text| (text, "\r"));
    let shown = |it: char| match is_control(it) && it != '\t' {
        true => format!("\\u{:04x}", u32::from(it)),
        false => it.into(),
    };
    String::from_iter(text.chars().map(shown)) + end
}

fn word(text: &str) -> String {
    if text.is_empty() || text.contains(|it: char| is_control(it) || " =\"\\".contains(it)) {
        format!("\"{}\"", escaped(&text.replace('\\', r"\\").replace('"', r#"\""#)))
    } else {
        text.into()
    }
}

fn escaped(text: &str) -> String {
    text.chars().fold(String::new(), |mut shown, character| {
        match character {
            '\n' | '\r' | '\t' => shown.extend(character.escape_default()),
            _ if is_control(character) => shown += &format!("\\u{:04x}", u32::from(character)),
            _ => shown.push(character),
        }
        shown
    })
}
