//! Which members of a log record are its time, its level and its message, and what they mean. The
//! log view and the selectors `@time`, `@level` and `@message` all ask here, so they cannot disagree.
//!
//! The functions that search take `value_of`, which gives the JSON of the member at an index of
//! [`KEYS`], if the record has one. A member whose value does not suit its role is passed over.

mod keys;
mod level;
mod time;

pub use keys::{KEYS, LogKey, Reading, Role, SERILOG_TIME};
pub use level::{FoundLevel, find_level, level_of_name, level_of_text};
pub use time::{ClockWriter, FoundTime, find_time, find_unreadable_time, offset_text};

use super::time::Zone;

/// What a run's flags add to the meaning of a log record.
#[derive(Clone, Debug, Default)]
pub struct LogContext {
    pub zone: Zone,
    /// The paths of the members that `--decode` has decoded, in the order of the flags.
    pub decoded: Vec<Vec<Vec<u8>>>,
}

impl LogContext {
    /// The paths of the objects in which the keys are sought. What a program wrote itself comes before
    /// the wrapping that a collector put around it.
    pub fn scopes(&self) -> impl Iterator<Item = &[Vec<u8>]> {
        let members = self.decoded.iter().rev().filter(|path| !path.is_empty());
        members.map(Vec::as_slice).chain([&[][..]])
    }
}

/// Returns the index of the key that holds the message.
#[inline(always)]
pub fn find_message<'a>(value_of: impl Fn(usize) -> Option<&'a [u8]>) -> Option<usize> {
    let is_serilog = value_of(SERILOG_TIME).is_some();
    Role::Message.keys(is_serilog).find(|&key| matches!(value_of(key), Some([b'"', ..])))
}
