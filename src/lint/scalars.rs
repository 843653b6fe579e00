//! The lints on numbers, and on the characters of strings (RFC 7493, section 2).

use super::Lints;
use crate::diagnostic::{Code, Diagnostic};
use crate::record::Halt;
use crate::record::cursor::Token;
use crate::syntax::string;

/// 2^53 - 1, the largest integer that a double tells apart from its neighbours.
const LARGEST_SAFE: &[u8] = b"9007199254740991";

/// Formats a token for a message: in backticks, and cut short if it is long.
pub fn quote_token(token: &[u8]) -> String {
    const SHOWN: usize = 40;
    let copy = token[..token.len().min(4 * SHOWN + 4)].to_vec();
    let text = String::from_utf8_lossy(&copy);
    let ellipsis = if text.chars().count() > SHOWN { "…" } else { "" };
    format!("`{}{ellipsis}`", text.chars().take(SHOWN).collect::<String>())
}

/// Checks a number that may arrive in parts. It keeps only what decides whether a double can hold
/// the number.
#[derive(Default)]
pub struct StreamedNumber {
    /// The number's first bytes, for a message.
    start: Vec<u8>,
    /// The value is `0.digits × 10^(shift ± exponent)`. The first digit is not zero.
    digits: String,
    shift: i64,
    exponent: i64,
    /// The latest of `.`, `e` and the exponent's `-`, or `None` within the integer part.
    part: Option<u8>,
}

impl StreamedNumber {
    /// The smallest number that overflows a double has this many digits.
    const DECIDING_DIGITS: usize = 309;

    /// Takes the next bytes of a number, `true`, `false` or `null`. Returns a finding if they end
    /// an unsafe number.
    #[inline(always)]
    pub fn check(&mut self, bytes: &[u8], token: &Token) -> Option<Diagnostic> {
        let is_short = token.begins && token.ends && bytes.len() < 300;
        let is_safe = match bytes {
            [b't' | b'f' | b'n', ..] => true,
            _ if bytes.iter().any(|byte| byte | 0x20 == b'e') => false,
            _ => bytes.len() < LARGEST_SAFE.len() || bytes.contains(&b'.'),
        };
        if is_short && is_safe {
            return None;
        }
        if token.begins {
            self.start.clear();
            self.digits.clear();
            (self.shift, self.exponent, self.part) = (0, 0, None);
        }
        self.push(bytes);
        token.ends.then(|| self.finish()).flatten()
    }

    fn push(&mut self, bytes: &[u8]) {
        self.start.extend(bytes.iter().take(64 - self.start.len()));
        for &byte in bytes {
            match (byte, self.part) {
                (b'.' | b'e' | b'E', _) | (b'-', Some(_)) => self.part = Some(byte | 0x20),
                (b'0'..=b'9', Some(b'e' | b'-')) => {
                    self.exponent =
                        self.exponent.saturating_mul(10).saturating_add((byte & 15).into());
                }
                (b'0', part) if self.digits.is_empty() => self.shift -= i64::from(part.is_some()),
                (b'0'..=b'9', part) => {
                    self.shift += i64::from(part.is_none());
                    self.digits.extend(
                        (self.digits.len() < Self::DECIDING_DIGITS).then_some(byte as char),
                    );
                }
                _ => {}
            }
        }
    }

    /// Returns a finding if the number, which is now complete, is unsafe.
    fn finish(&self) -> Option<Diagnostic> {
        let Self { digits, shift, .. } = self;
        let problem = if self.part.is_none() {
            ((digits.len(), digits.as_bytes()) > (LARGEST_SAFE.len(), LARGEST_SAFE))
                .then_some("is beyond ±(2^53 - 1), so a double may round it")
        } else {
            let scale = shift.saturating_add(if self.part == Some(b'-') {
                -self.exponent
            } else {
                self.exponent
            });
            let overflows = || format!("0.{digits}0e{scale}").parse().is_ok_and(f64::is_infinite);
            (scale > 300 && overflows()).then_some("overflows a double")
        }?;
        let message = format!("unsafe number: {} {problem}", quote_token(&self.start));
        let hint = "put it in a string, so that every reader keeps it";
        Some(Diagnostic::error(Code::UnsafeNumber, message).hint(hint))
    }
}

/// Checks the characters of a string that may arrive in parts.
#[derive(Default)]
pub struct StreamedString {
    /// An escape or character that a chunk's end has cut short.
    incomplete: Vec<u8>,
}

impl StreamedString {
    /// Takes the next bytes of a string, quotes included, which start at `offset`. Those from the
    /// offset `sure_end` on may yet prove invalid, and so wait for the next call.
    pub fn check(
        &mut self,
        lints: Lints,
        bytes: &[u8],
        offset: u64,
        sure_end: u64,
        mut report: impl FnMut(u64, Diagnostic) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let offset = offset - self.incomplete.len() as u64;
        let joined = (!self.incomplete.is_empty()).then(|| [&self.incomplete, bytes].concat());
        let text = joined.as_deref().unwrap_or(bytes);
        let mut decided = sure_end.saturating_sub(offset).min(text.len() as u64) as usize;
        for (at, point) in string::rare_code_points(&text[..decided]) {
            match point.map(|point| finding(lints, point)) {
                Some(Some(finding)) => report(offset + at as u64, finding)?,
                Some(None) => {}
                None => decided = at,
            }
        }
        self.incomplete.clear();
        self.incomplete.extend_from_slice(&text[decided..]);
        Ok(())
    }
}

/// Returns a finding if one of the enabled lints forbids the code point.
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
