//! Evaluates a filter expression, whose queries have been read as fields.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use regex::bytes::Regex;

use super::value::{Value, Values, length, raw_text};
use crate::diagnostic::{Code, Diagnostic};
use crate::kernel::AnyKernel;
use crate::record::Halt;
use crate::record::cursor::Kind;
use crate::syntax::decimal::compare_texts;
use crate::syntax::jsonpath::{Expression, Operand, Relation, iregexp};
use crate::syntax::string::decode_key;
use crate::tree::{Node, Tree};

pub type Filter = Expression<usize>;

#[derive(Default)]
pub struct Judge {
    pub scratch: Vec<u8>,
    /// The last pattern that came from the data, whether it must match whole, and what it became.
    pattern: Option<(Vec<u8>, bool, Option<Regex>)>,
}

impl Judge {
    #[inline(always)]
    pub fn holds(&mut self, filter: &Filter, values: &impl Values) -> Result<bool, Halt> {
        // The usual filter compares a few fields with literals, and takes no call.
        let parts =
            if let Expression::All(parts) = filter { parts } else { std::slice::from_ref(filter) };
        for part in parts {
            let holds = match part {
                Expression::Compare(Operand::Singular(field), relation, Operand::Literal(json)) => {
                    compare(values.get(*field).map(Value::text), *relation, Some(json))
                }
                _ => self.holds_in_general(part, values)?,
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn holds_in_general(&mut self, filter: &Filter, values: &impl Values) -> Result<bool, Halt> {
        Ok(match filter {
            Expression::Any(parts) | Expression::All(parts) => {
                let decisive = matches!(filter, Expression::Any(_));
                for part in parts {
                    if self.holds(part, values)? == decisive {
                        return Ok(decisive);
                    }
                }
                !decisive
            }
            Expression::Not(inner) => !self.holds(inner, values)?,
            Expression::Exists(field) => values.get(*field).is_some(),
            Expression::Compare(left, relation, right) => compare(
                evaluate(left, values).as_deref(),
                *relation,
                evaluate(right, values).as_deref(),
            ),
            Expression::Matches { subject, pattern, whole, regex } => {
                let Some(subject) =
                    evaluate(subject, values).filter(|json| json.starts_with(b"\""))
                else {
                    return Ok(false);
                };
                let regex = match pattern {
                    Operand::Literal(_) => regex.as_ref(),
                    _ => compiled(&mut self.pattern, evaluate(pattern, values).as_deref(), *whole)?,
                };
                regex.is_some_and(|regex| regex.is_match(raw_text(&subject, &mut self.scratch)))
            }
        })
    }
}

fn compiled<'a>(
    last: &'a mut Option<(Vec<u8>, bool, Option<Regex>)>,
    json: Option<&[u8]>,
    whole: bool,
) -> Result<Option<&'a Regex>, Halt> {
    let Some(json @ [b'"', ..]) = json else { return Ok(None) };
    if last.as_ref().is_none_or(|last| (&*last.0, last.1) != (json, whole)) {
        let regex = iregexp::compile(raw_text(json, &mut Vec::new()), whole).map_err(|_| {
            Diagnostic::error(Code::MaxValue, format!("in the data, {}", iregexp::TOO_LARGE))
        })?;
        *last = Some((json.to_vec(), whole, regex));
    }
    Ok(last.as_ref().and_then(|last| last.2.as_ref()))
}

#[inline(always)]
fn evaluate<'a>(operand: &'a Operand<usize>, values: &'a impl Values) -> Option<Cow<'a, [u8]>> {
    match operand {
        Operand::Literal(json) => Some(json.into()),
        Operand::Singular(field) => values.get(*field).map(|value| value.text().into()),
        _ => call(operand, values),
    }
}

fn call<'a>(function: &'a Operand<usize>, values: &'a impl Values) -> Option<Cow<'a, [u8]>> {
    match function {
        Operand::Count(field) => Some(values.get(*field).map_or(&b"0"[..], Value::text).into()),
        Operand::Value(field) => {
            let mut items = values.get(*field)?.items();
            items.next().filter(|_| items.next().is_none()).map(Cow::from)
        }
        Operand::Length(inner) => length(&evaluate(inner, values)?).map(Cow::from),
        _ => None,
    }
}

#[inline(always)]
fn compare(left: Option<&[u8]>, relation: Relation, right: Option<&[u8]>) -> bool {
    let is_equal = match (left, right) {
        (Some(left), Some(right)) => match order(left, right) {
            Some(order) => return relation.admits(order),
            None => left == right || are_equal_containers(left, right),
        },
        _ => left == right,
    };
    if is_equal { relation.admits(Ordering::Equal) } else { relation == Relation::Unequal }
}

/// Whether two minified values mean the same.
pub fn are_equal(left: &[u8], right: &[u8]) -> bool {
    compare(Some(left), Relation::Equal, Some(right))
}

/// Only two strings or two numbers have one.
#[inline(always)]
fn order(left: &[u8], right: &[u8]) -> Option<Ordering> {
    match (left, right) {
        ([b'"', left @ .., _], [b'"', right @ .., _]) => {
            // Up to the first escape, the text is what it means.
            let plain = left.iter().zip(right).take_while(|(a, b)| a == b && **a != b'\\').count();
            Some(match (left.get(plain), right.get(plain)) {
                (Some(b'\\'), _) | (_, Some(b'\\')) => {
                    decode_key(left, &mut Vec::new()).cmp(decode_key(right, &mut Vec::new()))
                }
                (left, right) => left.cmp(&right),
            })
        }
        _ => compare_texts(left, right),
    }
}

/// Members count in any order, and of repeated keys only the last.
fn are_equal_containers(left: &[u8], right: &[u8]) -> bool {
    if !matches!((left, right), ([b'[', ..], [b'[', ..]) | ([b'{', ..], [b'{', ..])) {
        return false;
    }
    fn members(object: Node<'_>) -> BTreeMap<Cow<'_, [u8]>, Node<'_>> {
        object.members().map(|(key, value)| (key.decoded(), value)).collect()
    }
    let trees = [left, right].map(|json| Tree::of(AnyKernel::SWAR, json));
    let mut pending = vec![(trees[0].root(), trees[1].root())];
    while let Some((left, right)) = pending.pop() {
        match (left.kind(), right.kind()) {
            (Kind::Array, Kind::Array) if left.count() == right.count() => {
                pending.extend(left.children().zip(right.children()).map(|(a, b)| (a.1, b.1)));
            }
            (Kind::Object, Kind::Object) => {
                let (left, right) = (members(left), members(right));
                if !left.keys().eq(right.keys()) {
                    return false;
                }
                pending.extend(left.into_values().zip(right.into_values()));
            }
            _ if left.text() == right.text()
                || order(left.text(), right.text()) == Some(Ordering::Equal) => {}
            _ => return false,
        }
    }
    true
}
