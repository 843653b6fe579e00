//! Files and pipes: finding, mapping, reading and decoding them; writing and replacing them.

pub mod decode;
mod interrupt;
pub mod jsonc;
mod mapping;
pub mod names;
mod permissions;
mod pipe;
pub mod replace;
mod sigbus;
pub mod source;
pub mod standard;
mod temporary;
pub mod utf16;
pub mod walk;

use crate::code::Code;
use crate::diagnostic::Diagnostic;

/// The system's words for `error`, without its number.
pub fn describe(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}

/// `action` is what could not be done, such as "read".
pub fn failure(action: &str, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(Code::Io, format!("cannot {action}: {}", describe(error)))
}
