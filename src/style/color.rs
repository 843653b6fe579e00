//! Colours tokens, with those of the basic ANSI colours that read on dark and light backgrounds.

use super::Filter;

const KEY: &[u8] = b"\x1b[1;34m";
const STRING: &[u8] = b"\x1b[32m";
const NUMBER: &[u8] = b"\x1b[36m";
const WORD: &[u8] = b"\x1b[35m";
const RESET: &[u8] = b"\x1b[0m";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Between,
    String,
    Escape,
    NumberOrWord,
}

#[derive(Default)]
pub struct Color {
    state: State,
    /// The opening bracket of each open container.
    open: Vec<u8>,
    key_is_next: bool,
}

impl Color {
    /// What turns the colour off, if a token is unfinished.
    pub fn reset(&self) -> &'static [u8] {
        if self.state == State::Between { b"" } else { RESET }
    }

    /// Takes a byte between tokens. Returns the colour, if it starts one.
    fn start(&mut self, byte: u8) -> Option<&'static [u8]> {
        match byte {
            b'"' => {
                self.state = State::String;
                return Some(if self.key_is_next { KEY } else { STRING });
            }
            b'-' | b'0'..=b'9' | b't' | b'f' | b'n' => {
                self.state = State::NumberOrWord;
                return Some(if byte.is_ascii_alphabetic() { WORD } else { NUMBER });
            }
            b'[' | b'{' => self.open.push(byte),
            b']' | b'}' => _ = self.open.pop(),
            b',' | b':' => {}
            _ => return None,
        }
        self.key_is_next = byte != b':' && self.open.last() == Some(&b'{');
        None
    }
}

impl Filter for Color {
    fn apply(&mut self, text: &[u8], out: &mut Vec<u8>) {
        let (mut at, mut copied) = (0, 0);
        let mut insert = |at: usize, sequence: &[u8]| {
            out.extend_from_slice(&text[copied..at]);
            out.extend_from_slice(sequence);
            copied = at;
        };
        while let Some(&byte) = text.get(at) {
            match (self.state, byte) {
                (State::Between, _) => {
                    if let Some(color) = self.start(byte) {
                        insert(at, color);
                    }
                }
                (State::String, b'"') => {
                    insert(at + 1, RESET);
                    self.state = State::Between;
                }
                (State::String, b'\\') => self.state = State::Escape,
                (State::String, _) => {
                    at = memchr::memchr2(b'"', b'\\', &text[at..]).map_or(text.len(), |n| at + n);
                    continue;
                }
                (State::Escape, _) => self.state = State::String,
                (State::NumberOrWord, b',' | b']' | b'}' | b'\n') => {
                    insert(at, RESET);
                    self.state = State::Between;
                    continue;
                }
                (State::NumberOrWord, _) => {}
            }
            at += 1;
        }
        insert(text.len(), b"");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::style::{Style, styled};

    #[test]
    fn each_kind_of_token_has_its_colour() {
        let text = "{\"a\": [\"b\\\"\",{},\"\\\\\",-1e+2],\"c\":\"{\",\"d\":null}\n\"e\"\ntrue\n";
        let mut marked = styled(&Style { color: true, ..Style::default() }, text);
        for (sequence, mark) in
            [(KEY, "K"), (STRING, "S"), (NUMBER, "N"), (WORD, "W"), (RESET, "|")]
        {
            marked = marked.replace(str::from_utf8(sequence).unwrap(), mark);
        }
        let first = r#"{K"a"|: [S"b\""|,{},S"\\"|,N-1e+2|],K"c"|:S"{"|,K"d"|:Wnull|}"#;
        assert_eq!(marked, format!("{first}\nS\"e\"|\nWtrue|\n"));
    }
}
