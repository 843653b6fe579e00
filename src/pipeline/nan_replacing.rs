//! The step of `--nan-as-null`. It comes between the blanking of comments and the scan.

use super::Setup;
use crate::io::read::slot::ChunkSlot;
use crate::record::ordered::OrderedMutex;
use crate::scan::nan::{LineRules, NanCarry, NanReplacer};

/// The state that the threads share.
pub struct NanReplacing<'a> {
    setup: &'a Setup<'a>,
    /// Whether chunks end only at the ends of lines.
    cuts_at_lines: bool,
    carry: OrderedMutex<ReplacingCarry>,
}

/// The state that each chunk passes to the next.
struct ReplacingCarry {
    /// The offset of the next chunk in the new text.
    next_offset: u64,
    words: NanCarry,
}

/// One thread's buffers.
#[derive(Default)]
pub struct NanBuffers {
    replacer: NanReplacer,
    spare: Vec<u8>,
}

impl<'a> NanReplacing<'a> {
    /// `start` is the offset at which the input's text starts.
    pub fn new(setup: &'a Setup, start: u64, cuts_at_lines: bool) -> Self {
        let carry = ReplacingCarry { next_offset: start, words: NanCarry::default() };
        Self { setup, cuts_at_lines, carry: OrderedMutex::new(carry) }
    }

    /// Replaces the words in chunk `number`, which is in `slot`, and returns its new offset.
    pub fn replace(
        &self,
        number: u64,
        slot: &mut ChunkSlot,
        is_last: bool,
        NanBuffers { replacer, spare }: &mut NanBuffers,
    ) -> u64 {
        let (setup, text) = (self.setup, slot.json());
        replacer.find(setup.kernel, text);
        if self.cuts_at_lines {
            let rules = LineRules {
                rules: setup.rules,
                skip_prefix: setup.skip_prefix,
                keeps_bad_lines: setup.bad_lines.are_dropped(),
                max_length: setup.max_value,
            };
            replacer.keep_in_records(text, rules);
        }

        let mut carry = self.carry.take(number);
        if !self.cuts_at_lines {
            replacer.link(&mut carry.words, text, is_last);
        }
        let offset = carry.next_offset;
        carry.next_offset += replacer.new_length() as u64;
        drop(carry);

        if replacer.changes(text) {
            slot.rewrite(spare, |old, new| replacer.write(old, new));
        }
        offset
    }
}
