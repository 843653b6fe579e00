//! The fields that are worked out from a whole record at little cost: `@time`, `@level`, `@message`
//! and `@prefix`. Each key that a logger may have used is a plain slot, so the bulk loop serves them.

use super::slots::Trie;
use crate::query::matcher::{NOWHERE, ROOT, StateId};
use crate::record::{Chunk, Fragment};
use crate::syntax::string::{encode_into, raw_text};
use crate::value::Level;
use crate::value::log::{
    ClockWriter, FoundLevel, KEYS, LogContext, Role, SERILOG_TIME, find_level, find_message,
    find_time, find_unreadable_time,
};
use crate::value::time::Zone;

/// Stands for any array or object. None is a time, a level or a message.
pub const CONTAINER: &[u8] = b"{}";

/// What a derived field is worked out from.
#[derive(Clone)]
pub enum DerivedSource {
    Log(LogSlots),
    Prefix,
}

/// The slots in which a record's time, level or message may be.
#[derive(Clone)]
pub struct LogSlots {
    role: Role,
    zone: Zone,
    /// For each of [`LogContext::scopes`], the slot of each of [`KEYS`] that the role needs.
    scopes: Vec<[StateId; KEYS.len()]>,
}

impl LogSlots {
    /// Adds the slots to `trie`.
    pub(super) fn new(role: Role, context: &LogContext, trie: &mut Trie) -> Self {
        let mut scopes = Vec::new();
        for scope in context.scopes() {
            let object = scope.iter().fold(ROOT, |slot, step| trie.child(slot, step));
            let mut slots = [NOWHERE; _];
            // Of the names that end alike, the matcher is quickest with the one that is added first.
            let (plain, with_sign) = (role.keys(true).end..role.keys(false).end, role.keys(true));
            for key in plain.chain(with_sign).chain([SERILOG_TIME]) {
                let steps = KEYS[key].path.iter();
                slots[key] = steps.fold(object, |slot, step| trie.child(slot, step.as_bytes()));
                // A scalar's text is there in any case, and no container's is ever looked at.
                trie.hold_if_selected(slots[key]);
            }
            scopes.push(slots);
        }
        Self { role, zone: context.zone.clone(), scopes }
    }

    /// Writes to `text` the JSON of the time, the level or the message, if one scope has it.
    #[inline(always)]
    fn write<'v>(
        &self,
        value_of: impl Fn(usize) -> Option<&'v [u8]> + Copy,
        clock: &mut ClockWriter,
        scratch: &mut Vec<u8>,
        text: &mut Vec<u8>,
    ) {
        let json_of = |key| value_of(key).unwrap_or_default();
        match self.role {
            Role::Time => {
                let Some(time) = find_time(value_of, &self.zone, scratch) else { return };
                text.push(b'"');
                clock.write_exact(time, raw_text(json_of(time.key), scratch), text);
                text.push(b'"');
            }
            Role::Level => match find_level(value_of, scratch) {
                Some(FoundLevel::Known(_, level)) => write_level(level, text),
                Some(FoundLevel::ImpliedInfo) => write_level(Level::Info, text),
                Some(FoundLevel::Unknown(key)) => text.extend_from_slice(json_of(key)),
                None => {}
            },
            Role::Message => text.extend_from_slice(find_message(value_of).map_or(b"", json_of)),
        }
    }

    /// The JSON of a time that cannot be read. It stands as it is written, so that a comparison
    /// refuses it, and does not take the record for one that has no time.
    fn unreadable_time<'v>(
        &self,
        value_in: impl Fn(StateId) -> Option<&'v [u8]>,
        scratch: &mut Vec<u8>,
    ) -> Option<&'v [u8]> {
        self.scopes.iter().find_map(|slots| {
            let value_of = |key: usize| value_in(slots[key]);
            value_of(find_unreadable_time(value_of, scratch)?)
        })
    }
}

/// One derived field of the record that is being read.
pub struct DerivedField {
    source: DerivedSource,
    /// Its JSON, which is empty if the value is missing.
    text: Vec<u8>,
    scratch: Vec<u8>,
    clock: ClockWriter,
}

impl DerivedField {
    pub fn new(source: &DerivedSource) -> Self {
        Self {
            source: source.clone(),
            text: Vec::new(),
            scratch: Vec::new(),
            clock: ClockWriter::new(b'T'),
        }
    }

    #[inline(always)]
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Moves to the record that ends with `fragment`. `value_in` gives the JSON of the scalar in a
    /// slot, or [`CONTAINER`].
    #[inline(never)]
    pub fn update<'v>(
        &mut self,
        chunk: &Chunk,
        fragment: &Fragment,
        value_in: impl Fn(StateId) -> Option<&'v [u8]>,
    ) {
        let Self { source, text, scratch, clock } = self;
        text.clear();
        match source {
            DerivedSource::Prefix => match chunk.prefix_of(fragment) {
                [] => {}
                prefix => encode_into(String::from_utf8_lossy(prefix).as_bytes(), text),
            },
            DerivedSource::Log(log) => {
                for slots in &log.scopes {
                    if text.is_empty() {
                        log.write(
                            #[inline(always)]
                            |key| value_in(slots[key]),
                            clock,
                            scratch,
                            text,
                        );
                    }
                }
                if text.is_empty() && log.role == Role::Time {
                    text.extend_from_slice(
                        log.unreadable_time(value_in, scratch).unwrap_or_default(),
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn write_level(level: Level, out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(level.name().as_bytes());
    out.push(b'"');
}
