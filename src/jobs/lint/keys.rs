//! The open containers and their keys: enough to spell a pointer, and to find a repeat.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use hashbrown::HashTable;

use crate::diagnostic::Position;
use crate::locate::Locator;
use crate::pointer::push_token;
use crate::string::decode_key;

/// An object with more keys than this gets a hash table.
const FEW: usize = 48;

struct Key {
    /// Its decoded text, in `Path::names`.
    name: Range<usize>,
    /// Its length and some bytes, which settle most comparisons.
    sketch: u32,
    /// Only the offset is right, until `Path::located` has passed it.
    position: Position,
}

struct Level {
    is_object: bool,
    /// The element's index, or the member's index in `Path::keys`.
    current: usize,
    first_key: usize,
    /// `Path::key_bytes` when it opened.
    key_bytes: u64,
    table: Option<Box<HashTable<usize>>>,
}

pub struct Path {
    /// If not, only each object's latest key is kept.
    keep_all: bool,
    levels: Vec<Level>,
    keys: Vec<Key>,
    names: Vec<u8>,
    located: usize,
    key_bytes: u64,
    /// Keyed at random, so that no file can be crafted to collide.
    hasher: RandomState,
    decoded: Vec<u8>,
}

impl Path {
    pub fn new(keep_all: bool) -> Self {
        Self {
            keep_all,
            // Enough for a typical small file, of which there may be thousands.
            levels: Vec::with_capacity(8),
            keys: Vec::with_capacity(24),
            names: Vec::with_capacity(256),
            located: 0,
            key_bytes: 0,
            hasher: RandomState::new(),
            decoded: Vec::new(),
        }
    }

    /// The input bytes of the keys that are held.
    pub fn key_bytes(&self) -> u64 {
        self.key_bytes
    }

    pub fn clear(&mut self) {
        self.levels.clear();
        self.forget(0, 0);
    }

    pub fn open(&mut self, is_object: bool) {
        let (first_key, key_bytes) = (self.keys.len(), self.key_bytes);
        self.levels.push(Level { is_object, current: 0, first_key, key_bytes, table: None });
    }

    pub fn close(&mut self) {
        if let Some(level) = self.levels.pop() {
            self.forget(level.first_key, level.key_bytes);
        }
    }

    /// Passes a comma, and gives whether a key follows.
    pub fn next(&mut self) -> bool {
        let Some(level) = self.levels.last_mut() else { return false };
        level.current += 1;
        let Level { is_object, first_key, key_bytes, .. } = *level;
        if !self.keep_all {
            self.forget(first_key, key_bytes);
        }
        is_object
    }

    fn forget(&mut self, first_key: usize, key_bytes: u64) {
        if let Some(key) = self.keys.get(first_key) {
            self.names.truncate(key.name.start);
        }
        self.keys.truncate(first_key);
        self.located = self.located.min(first_key);
        self.key_bytes = key_bytes;
    }

    /// Takes a key in its quotes, and gives the position of its twin if the object has one.
    pub fn key(
        &mut self,
        quoted: &[u8],
        offset: u64,
        known: Option<Position>,
        locator: &Locator,
    ) -> Option<Position> {
        let Self { levels, keys, names, hasher, .. } = self;
        let level = levels.last_mut()?;
        let name = decode_key(quoted.get(1..quoted.len() - 1)?, &mut self.decoded);
        let byte = |index: usize| name.get(index).copied().unwrap_or(0);
        let sketch = u32::from_le_bytes([
            name.len() as u8,
            byte(0),
            byte(name.len() / 2),
            byte(name.len().wrapping_sub(1)),
        ]);
        let is_twin = |&index: &usize| {
            keys[index].sketch == sketch && names[keys[index].name.clone()] == *name
        };
        let twin = if keys.len() - level.first_key < FEW {
            (level.first_key..keys.len()).find(is_twin)
        } else {
            let hash = |&index: &usize| hasher.hash_one(&names[keys[index].name.clone()]);
            let table = level.table.get_or_insert_default();
            for index in level.first_key + table.len()..keys.len() {
                table.insert_unique(hash(&index), index, hash);
            }
            table.find(hasher.hash_one(name), is_twin).copied()
        };
        level.current = twin.unwrap_or(keys.len());
        if let Some(twin) = twin {
            self.locate_keys(locator);
            return Some(self.keys[twin].position);
        }
        let position = known.unwrap_or(Position { offset, line: 0, column: 0 });
        keys.push(Key { name: names.len()..names.len() + name.len(), sketch, position });
        names.extend_from_slice(name);
        self.key_bytes += quoted.len() as u64;
        if known.is_some() {
            self.located = self.keys.len();
        }
        None
    }

    /// Gives lines and columns to the keys that lack them, in one pass. It must be done before
    /// their chunk is gone.
    pub fn locate_keys(&mut self, locator: &Locator) {
        if self.keep_all {
            for key in &mut self.keys[self.located..] {
                key.position = locator.position(key.position.offset);
            }
        }
        self.located = self.keys.len();
    }

    /// Of the current value, or of its `container`.
    pub fn pointer(&self, container: bool) -> String {
        let mut pointer = String::new();
        for level in &self.levels[..self.levels.len().saturating_sub(usize::from(container))] {
            let token = match self.keys.get(level.current).filter(|_| level.is_object) {
                Some(key) => String::from_utf8_lossy(&self.names[key.name.clone()]),
                None => level.current.to_string().into(),
            };
            push_token(&mut pointer, &token);
        }
        pointer
    }
}
