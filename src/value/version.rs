//! Versions, ordered as in SemVer.
//!
//! The `semver` crate is what the tests hold this to. It cannot stand in for it, as it reads
//! neither `v1.2.3.4` nor `22.04.1`, and has no sort key.

use std::cell::RefCell;
use std::cmp::Ordering;

use super::time::is_ambiguous_date;

/// A version, without its `v` and its build metadata, neither of which bears on its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version<'a> {
    /// Numbers with a dot between them.
    numbers: &'a [u8],
    /// Empty for a release.
    pre_release: &'a [u8],
}

/// The bytes that lead the parts of a sort key, in order.
#[derive(Clone, Copy)]
enum Lead {
    End,
    Number,
    Word,
    Release,
}

impl<'a> Version<'a> {
    /// Parses three or more numbers, and what SemVer allows after them.
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let bare = match text {
            [b'v' | b'V', rest @ ..] => rest,
            _ => text,
        };
        let (numbers, pre_release) = split_labels(split_labels(bare, b'+')?.0, b'-')?;
        let is_version = count_numbers(numbers)? >= 3 && !is_ambiguous_date(text);
        is_version.then_some(Self { numbers, pre_release })
    }

    /// The version that a number such as `2.9` is, beside other versions.
    pub fn of_number(text: &'a [u8]) -> Option<Self> {
        count_numbers(text).map(|_| Self { numbers: text, pre_release: b"" })
    }

    /// Whether `text` is a `v` and one or two numbers, which is text unless the `v` is left off.
    pub fn is_short(text: &str) -> bool {
        let numbers = text.strip_prefix(['v', 'V']).and_then(|it| count_numbers(it.as_bytes()));
        numbers.is_some_and(|count| count < 3)
    }

    /// Appends bytes that sort as this version does, and that start no other version's bytes.
    pub fn push_sort_key(self, key: &mut Vec<u8>) {
        // Zeros at the end are left out, so that 2.0 is 2.0.0.
        let mut significant = key.len();
        for number in parts(self.numbers) {
            push_number(number, key);
            if number.iter().any(|&digit| digit != b'0') {
                significant = key.len();
            }
        }
        key.truncate(significant);
        key.push(Lead::End as u8);
        if self.pre_release.is_empty() {
            return key.push(Lead::Release as u8);
        }
        for label in parts(self.pre_release) {
            if label.iter().all(u8::is_ascii_digit) {
                push_number(label, key);
            } else {
                key.push(Lead::Word as u8);
                key.extend_from_slice(label);
                key.push(Lead::End as u8);
            }
        }
        key.push(Lead::End as u8);
    }
}

/// The sort key of a version, to be compared with many versions.
#[derive(Clone, Debug)]
pub struct VersionKey(Vec<u8>);

impl VersionKey {
    pub fn new(version: Version) -> Self {
        let mut key = Vec::new();
        version.push_sort_key(&mut key);
        Self(key)
    }

    /// How `version`, on the left, compares with this one.
    pub fn place(&self, version: Version) -> Ordering {
        thread_local! {
            /// Kept, so that nothing is allocated for each value.
            static KEY: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
        }
        KEY.with_borrow_mut(|key| {
            key.clear();
            version.push_sort_key(key);
            key[..].cmp(&self.0)
        })
    }
}

fn parts(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'.')
}

/// Returns `None` unless `text` is only numbers with a dot between them.
fn count_numbers(text: &[u8]) -> Option<usize> {
    let is_number = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    parts(text).try_fold(0, |count, part| is_number(part).then_some(count + 1))
}

/// Cuts `text` at its first `sign`, if it has one. Returns `None` unless labels follow that.
fn split_labels(text: &[u8], sign: u8) -> Option<(&[u8], &[u8])> {
    let Some(at) = text.iter().position(|&byte| byte == sign) else { return Some((text, b"")) };
    let is_label = |part: &[u8]| {
        !part.is_empty() && part.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let labels = &text[at + 1..];
    parts(labels).all(is_label).then_some((&text[..at], labels))
}

/// A longer number is larger, so the length comes first, with one byte for each 255 of it.
fn push_number(digits: &[u8], key: &mut Vec<u8>) {
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    key.push(Lead::Number as u8);
    key.extend(std::iter::repeat_n(u8::MAX, digits.len() / 255));
    key.push((digits.len() % 255) as u8);
    key.extend_from_slice(digits);
}
