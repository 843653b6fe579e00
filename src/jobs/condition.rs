//! One `--where` condition.

use std::cmp::Ordering;

use memchr::memmem::Finder;

use crate::decimal::{self, Decimal};
use crate::diagnostic::Diagnostic;
use crate::pointer::Pointer;
use crate::string;

#[derive(Clone, Debug)]
pub struct Condition {
    pub pointer: Pointer,
    test: Test,
}

#[derive(Clone, Debug)]
enum Test {
    Present,
    Contains(Box<Finder<'static>>),
    Compare { relation: Relation, text: Vec<u8>, number: Option<Decimal> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Condition {
    /// Cuts `source` at its first operator, so the text after it may hold others.
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        let operator =
            source.char_indices().find_map(|(at, _)| Some((at, Test::parse(&source[at..])?)));
        let (pointer_end, test) = operator.unwrap_or((source.len(), Test::Present));
        Ok(Self { pointer: Pointer::parse(&source[..pointer_end])?, test })
    }

    /// If not, [`Self::holds`] looks only at whether the value is `Some`.
    pub fn needs_value(&self) -> bool {
        !matches!(self.test, Test::Present)
    }

    /// `value` is the minified JSON at the pointer, or `None` if the record has nothing there.
    pub fn holds(&self, value: Option<&[u8]>, scratch: &mut Vec<u8>) -> bool {
        let Some(value) = value else {
            return matches!(self.test, Test::Compare { relation: Relation::Unequal, .. });
        };
        match &self.test {
            Test::Present => true,
            Test::Contains(finder) => finder.find(raw_text(value, scratch)).is_some(),
            Test::Compare { relation, text, number } => {
                let as_numbers = number.as_ref().and_then(|number| decimal::compare(value, number));
                relation.admits(as_numbers.unwrap_or_else(|| raw_text(value, scratch).cmp(text)))
            }
        }
    }
}

impl Test {
    /// The test that `source` spells, if it starts with an operator.
    fn parse(source: &str) -> Option<Self> {
        let (relation, text) = match source.as_bytes() {
            [b'*', b'=', text @ ..] => {
                return Some(Self::Contains(Box::new(Finder::new(text).into_owned())));
            }
            [b'!', b'=', text @ ..] => (Relation::Unequal, text),
            [b'<', b'=', text @ ..] => (Relation::AtMost, text),
            [b'>', b'=', text @ ..] => (Relation::AtLeast, text),
            [b'=', text @ ..] => (Relation::Equal, text),
            [b'<', text @ ..] => (Relation::Less, text),
            [b'>', text @ ..] => (Relation::Greater, text),
            _ => return None,
        };
        Some(Self::Compare { relation, text: text.to_vec(), number: Decimal::parse(text) })
    }
}

impl Relation {
    fn admits(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

/// What `--format raw` prints for `value`.
fn raw_text<'a>(value: &'a [u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    let [b'"', body @ .., b'"'] = value else { return value };
    if !body.contains(&b'\\') {
        return body;
    }
    scratch.clear();
    string::decode_into(body, scratch);
    scratch
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(source: &str, value: Option<&str>) -> bool {
        Condition::parse(source).unwrap().holds(value.map(str::as_bytes), &mut b"stale".to_vec())
    }

    #[test]
    fn numbers_compare_as_decimals_and_the_rest_as_raw_text() {
        for (source, passes, fails) in [
            ("/a>=500", "5e2", "99"),
            ("/a>500", r#""99""#, "500.0"),
            ("/a<=0", "-0", "1e-999"),
            ("/a<1x", "100", "2"),
            ("/a=9007199254740993", "9007199254740993", "9007199254740992"),
            ("/a!=1", r#""1.0""#, "1.0"),
            ("/a=error", r#""err\u006fr""#, r#""errors""#),
            ("/a=", r#""""#, "null"),
            ("/a=null", "null", "false"),
            ("/a=[1,2]", "[1,2]", "[1,2.0]"),
            ("/a=\u{FFFD}", r#""\ud800""#, r#""?""#),
            ("/a>\u{FF21}", r#""\ud83d\ude80""#, r#""z""#),
            ("/a*=00", "500", "5e2"),
            ("/a*=x<=y", r#""(x\u003c=y)""#, r#""x""#),
        ] {
            assert!(holds(source, Some(passes)), "{source} {passes}");
            assert!(!holds(source, Some(fails)), "{source} {fails}");
        }
    }

    #[test]
    fn missing_satisfies_only_unequal() {
        assert!(holds("/a!=1", None));
        for source in ["/a", "/a=", "/a<1", "/a<=1", "/a>1", "/a>=1", "/a*="] {
            assert!(!holds(source, None), "{source}");
        }
    }

    #[test]
    fn the_first_operator_ends_the_pointer() {
        for (source, pointer, needs_value) in
            [("/é!*", "/é!*", false), ("/a!b!=c=d", "/a!b", true), (">1", "", true)]
        {
            let condition = Condition::parse(source).unwrap();
            assert_eq!(
                (condition.pointer.as_str(), condition.needs_value()),
                (pointer, needs_value)
            );
        }
        assert!(Condition::parse("level=error").unwrap_err().hint.unwrap().contains("`/level`"));
    }
}
