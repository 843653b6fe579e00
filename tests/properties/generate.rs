//! Random JSON, as text in every spelling that the grammar allows, and damage to it.

use fastrand::Rng;

use super::Framing;

pub const KEYS: &[&str] = &[
    "a",
    "b",
    "id",
    "",
    "0",
    "1",
    "é",
    r"\u0061",
    r"a\/b",
    r#"q\""#,
    "a_long_key_name",
    r"\u0061_long_key_name",
];

const PIECES: &[&str] = &[
    "a",
    "word ",
    " ",
    "é",
    "日本",
    "🚀",
    "\u{7f}",
    r"\n",
    r"\\",
    r#"\""#,
    r"\/",
    r"\u00e9",
    r"\uD83D\ude80",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "true",
    "12",
    ";",
    "-",
    "＝",
    "0123456789abcdefghijklmnopqrstuvwxyz",
];

const DAMAGE: &[&[u8]] = &[
    b"{",
    b"}",
    b"[",
    b"]",
    b",",
    b":",
    b"\"",
    b"\\",
    b" ",
    b"\n",
    b"\r",
    b"\t",
    b"0",
    b"1",
    b"-",
    b"+",
    b".",
    b"e",
    b"E",
    b"t",
    b"f",
    b"n",
    b"u",
    b"l",
    b"r",
    b"a",
    b"s",
    b"x",
    b"/",
    b"true",
    b"null",
    b"\\u",
    b"\x00",
    b"\x0C",
    b"\x1A",
    b"\x1F",
    b"\x7F",
    b"\x80",
    b"\xBF",
    b"\xC0",
    b"\xC2",
    b"\xE0\x80",
    b"\xE0",
    b"\xED\xA0\x80",
    b"\xF0\x8F",
    b"\xF4\x90\x80\x80",
    b"\xF5",
    b"\xFF",
    b"\"\":",
    b"[]",
    b"{}",
];

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

pub struct Generator<'a> {
    pub random: &'a mut Rng,
    /// What may stand between tokens.
    spaces: &'static [&'static str],
    /// Roughly how many more values to make.
    budget: usize,
    pub text: String,
}

impl<'a> Generator<'a> {
    pub fn new(random: &'a mut Rng, one_line: bool) -> Self {
        let spaces: &[&str] = match random.u8(..3) {
            0 => &[""],
            _ if one_line => &["", "", "", " ", "\t ", "\r"],
            _ => &[
                "",
                "",
                "",
                " ",
                "\n",
                "\r\n\t",
                "\n                                                                      ",
            ],
        };
        let budget = pick(random, &[1, 8, 30, 30, 100, 600]);
        Self { random, spaces, budget, text: String::new() }
    }

    fn space(&mut self) {
        self.text += pick(self.random, self.spaces);
    }

    fn digits(&mut self) {
        for _ in 0..pick(self.random, &[1, 1, 1, 2, 2, 2]) {
            self.text.push(self.random.digit(10));
        }
    }

    fn number(&mut self) {
        self.text += pick(self.random, &["", "", "-"]);
        self.text +=
            pick(self.random, &["0", "1", "7", "42", "900719925474099312", &"9".repeat(70)]);
        if self.random.bool() {
            self.text.push('.');
            self.digits();
        }
        if self.random.u8(..4) == 0 {
            self.text += pick(self.random, &["e", "E", "e+", "E-"]);
            self.digits();
        }
    }

    fn string(&mut self) {
        self.text.push('"');
        for _ in 0..pick(self.random, &[0, 1, 1, 2, 3, 5, 40]) {
            self.text += pick(self.random, PIECES);
        }
        self.text.push('"');
    }

    pub fn value(&mut self, depth: usize) {
        self.space();
        self.budget = self.budget.saturating_sub(1);
        let kinds = if self.budget == 0 || depth > 12 {
            0..3
        } else if depth == 0 {
            2..9
        } else {
            0..5
        };
        match self.random.u8(kinds) {
            0 => self.number(),
            1 => self.text += pick(self.random, &["true", "false", "null"]),
            2 => self.string(),
            kind => self.container(kind % 2 == 0, depth),
        }
        self.space();
    }

    fn container(&mut self, is_object: bool, depth: usize) {
        self.text.push(if is_object { '{' } else { '[' });
        self.space();
        for index in 0..pick(self.random, &[0, 1, 2, 3, 4, 9]) {
            if index > 0 {
                self.text.push(',');
            }
            if is_object {
                self.space();
                self.text += &format!("\"{}\"", pick(self.random, KEYS));
                self.space();
                self.text.push(':');
            }
            self.value(depth + 1);
        }
        self.text.push(if is_object { '}' } else { ']' });
    }
}

pub fn document(random: &mut Rng, one_line: bool) -> String {
    let mut generator = Generator::new(random, one_line);
    generator.value(0);
    generator.text
}

pub fn scalar(random: &mut Rng) -> String {
    let mut generator = Generator { budget: 0, ..Generator::new(random, true) };
    generator.value(0);
    generator.text
}

/// Valid in the framing that it is made for.
pub fn input(random: &mut Rng, framing: Framing) -> Vec<u8> {
    use Framing::*;
    let count = if framing == Document { 1 } else { random.usize(1..12) };
    let mut text = String::new();
    for _ in 0..count {
        text += &document(random, framing == Lines);
        let may_touch = framing == Stream && text.ends_with(['}', ']', '"']);
        text += pick(random, if may_touch { &["", "\n"] } else { &["\n", "\n", "\r\n", "\n\n"] });
    }
    if random.bool() {
        text.truncate(text.trim_end().len());
    }
    text.into_bytes()
}

/// Usually makes the text invalid.
pub fn damage(random: &mut Rng, text: &mut Vec<u8>) {
    let at = random.usize(..=text.len());
    let removed = match random.u8(..12) {
        0 => text.len(),
        1..6 => 0,
        _ => 1,
    };
    let added = if removed > 0 && random.bool() { b"" } else { pick(random, DAMAGE) };
    text.splice(at..(at + removed).min(text.len()), added.iter().copied());
}

pub fn framing(random: &mut Rng) -> Framing {
    pick(random, &[Framing::Document, Framing::Stream, Framing::Lines])
}

/// Good about a third of the time.
pub fn doubtful_input(random: &mut Rng, framing: Framing) -> Vec<u8> {
    let mut text = input(random, framing);
    for _ in 0..pick(random, &[0, 0, 1, 1, 1, 4]) {
        damage(random, &mut text);
    }
    text
}

/// Puts what logs have, and what could pass for a record, before the lines of `text`.
pub fn with_prefixes(random: &mut Rng, text: &[u8]) -> Vec<u8> {
    let prefixes: &[&[u8]] = &[
        b"",
        b"web | ",
        b"{x} {} \"",
        br#"{"a":1} {"b" "#,
        b"    \0\0\0",
        br#"[INFO] [] [ {"a":[2]},3]{"b":{}}"#,
        br#"x="a" addr=":80" \"a\": "#,
        br#"1,"a": "#,
    ];
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.flat_map(|line| [pick(random, prefixes), line].concat()).collect()
}

/// Puts comments and trailing commas beside brackets, which in a string leaves them as text.
pub fn with_comments(random: &mut Rng, text: &[u8]) -> Vec<u8> {
    let extras = ["/**/", "/* é * / ] */", ",", ", /***/ ", "//\n", ",// \"x\r\n", "/*\n*/"];
    let rarity = pick(random, &[3, 10, 40]);
    let mut commented = Vec::new();
    for &byte in text {
        if b"]}".contains(&byte) && random.u8(..rarity) == 0 {
            commented.extend(pick(random, &extras).bytes());
        }
        commented.push(byte);
    }
    commented
}

/// One that generated documents often have.
pub fn pointer(random: &mut Rng) -> String {
    let tokens = [
        "/a",
        "/b",
        "/id",
        "/",
        "/0",
        "/1",
        "/2",
        "/01",
        "/é",
        "/a~1b",
        "/q\"",
        "/a_long_key_name",
    ];
    (0..pick(random, &[0, 1, 1, 1, 2, 2, 3])).map(|_| pick(random, &tokens)).collect()
}

pub fn condition(random: &mut Rng) -> String {
    let tests = ["", "!=true", ">1", "*=a", "<=4.2e1", "=-0", ">=word", "<[", "=null", "!=7.0"];
    pointer(random) + pick(random, &tests)
}

/// Values, good and bad, whose rules reach over several bytes.
const STRADDLERS: &[&[u8]] = &[
    b"false",
    b"falsy",
    b"nulll",
    b"-0.5e+10",
    b"-01",
    b"0123",
    b"10000.0001e001",
    b"1.2.3",
    b"1e5e5",
    b"1 2",
    b"{\"\":[]}",
    b"{\"\",1}",
    b"[[1,]]",
    b"[{]}",
    b"[[1}]",
    br#""\\\"\\""#,
    br#""\u00e9""#,
    br#""\u00eg""#,
    br#""\x""#,
    b"\"\xF4\x8F\xBF\xBF\"",
    b"\"\xF0\x9F\x9A\"",
    b"\"\xED\xA0\x80\"",
    b"\"\xE0\x9F\xBF\"",
    b"\"\xF0\x9F\x9A\x80\xE6\x97\xA5\xC3\xA9\"",
    b"\"\xE6\x97\"",
];

/// Arrays in which a value lies, in every way, across the edge of a block, a plane or a window:
/// of the text only, and of the skeleton too.
pub fn across_edges() -> impl Iterator<Item = Vec<u8>> {
    let placed = |value: &'static [u8], edge: usize| {
        (edge - value.len() - 1..=edge + 1).flat_map(move |at| {
            // The skeleton leaves out spaces, but keeps every byte of short numbers.
            let numbers = "1".repeat((at - 1) % 2) + &"1,".repeat((at - 1) / 2);
            [" ".repeat(at - 1), numbers]
                .map(|filler| [b"[", filler.as_bytes(), value, b",0]"].concat())
        })
    };
    let edges = [64, 128, 256, 512, 4096];
    STRADDLERS
        .iter()
        .flat_map(move |value| edges.into_iter().flat_map(move |edge| placed(value, edge)))
}
