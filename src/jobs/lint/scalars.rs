//! The lints on numbers, and on the characters of strings (RFC 7493, section 2).

use super::Lints;
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::jobs::Halt;

/// 2^53 - 1.
const LARGEST_SAFE: &[u8] = b"9007199254740991";

/// A token for a message.
pub fn clip(token: &[u8]) -> String {
    const SHOWN: usize = 40;
    let text = String::from_utf8_lossy(&token[..token.len().min(4 * SHOWN + 4)]);
    let ellipsis = if text.chars().count() > SHOWN { "…" } else { "" };
    format!("`{}{ellipsis}`", text.chars().take(SHOWN).collect::<String>())
}

pub fn check_number(atom: &[u8]) -> Option<Diagnostic> {
    let digits = atom.strip_prefix(b"-").unwrap_or(atom);
    let problem = if digits.iter().all(u8::is_ascii_digit) {
        ((digits.len(), digits) > (LARGEST_SAFE.len(), LARGEST_SAFE))
            .then_some("is beyond ±(2^53 - 1), so a double may round it")
    } else {
        let can_overflow = digits.len() > 300 || digits.iter().any(|byte| byte | 0x20 == b'e');
        let value = || std::str::from_utf8(digits).ok()?.parse::<f64>().ok();
        (can_overflow && value().is_some_and(f64::is_infinite)).then_some("overflows a double")
    }?;
    let message = format!("unsafe number: {} {problem}", clip(atom));
    Some(
        Diagnostic::error(Code::UnsafeNumber, message)
            .hint("put it in a string, so that every reader keeps it"),
    )
}

/// Decodes a string as it streams by.
#[derive(Default)]
pub struct Characters {
    /// The escape or character in progress, and its offset.
    sequence: Vec<u8>,
    offset: u64,
    /// A leading surrogate that waits for its other half, and its offset.
    leading: Option<(u32, u64)>,
}

impl Characters {
    /// Takes the next bytes of a string, quotes included, which start at `offset`.
    pub fn check(
        &mut self,
        lints: Lints,
        bytes: &[u8],
        offset: u64,
        mut report: impl FnMut(u64, Diagnostic) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut judge = |point: u32, offset: u64| match finding(lints, point) {
            Some(finding) => report(offset, finding),
            None => Ok(()),
        };
        let mut at = 0;
        loop {
            if self.sequence.is_empty() && self.leading.is_none() {
                // Every noncharacter starts with one of the bytes from 0xEF up.
                at += bytes[at..].iter().take_while(|&&byte| byte != b'\\' && byte < 0xEF).count();
            }
            let Some(&byte) = bytes.get(at) else { return Ok(()) };
            if self.sequence.is_empty() {
                self.offset = offset + at as u64;
            }
            self.sequence.push(byte);
            at += 1;
            let Some(point) = code_point(&self.sequence) else { continue };
            self.sequence.clear();
            match (self.leading.take(), point) {
                (Some((leading, offset)), 0xDC00..=0xDFFF) => {
                    judge(0x10000 + ((leading & 0x3FF) << 10 | point & 0x3FF), offset)?;
                    continue;
                }
                (Some((lone, offset)), _) => judge(lone, offset)?,
                (None, _) => {}
            }
            match point {
                0xD800..=0xDBFF => self.leading = Some((point, self.offset)),
                _ => judge(point, self.offset)?,
            }
        }
    }
}

/// Nothing while the sequence is unfinished, and 0 for any character that no lint is about.
fn code_point(sequence: &[u8]) -> Option<u32> {
    let text = || std::str::from_utf8(sequence).ok();
    match sequence {
        [b'\\', b'u', _, _, _, _] => {
            Some(text().and_then(|text| u32::from_str_radix(text.get(2..)?, 16).ok()).unwrap_or(0))
        }
        [b'\\'] | [b'\\', b'u', ..] => None,
        [0xEF, _, _] | [0xF0..=0xFF, _, _, _] => {
            Some(text().and_then(|text| text.chars().next()).map_or(0, u32::from))
        }
        [0xEF..=0xFF, ..] => None,
        _ => Some(0),
    }
}

fn finding(lints: Lints, point: u32) -> Option<Diagnostic> {
    if lints.lone_surrogates && (0xD800..=0xDFFF).contains(&point) {
        let error =
            Diagnostic::error(Code::LoneSurrogate, format!("lone surrogate `\\u{point:04x}`"));
        Some(
            error.hint(
                "it is half of a character; the text was probably cut in the middle of an emoji",
            ),
        )
    } else if lints.noncharacters
        && ((0xFDD0..=0xFDEF).contains(&point) || point & 0xFFFE == 0xFFFE)
    {
        let error = Diagnostic::error(Code::Noncharacter, format!("noncharacter U+{point:04X}"));
        Some(
            error.hint(
                "Unicode reserves it for use inside programs, and I-JSON forbids it; remove it",
            ),
        )
    } else {
        None
    }
}
