//! Turns queries into fields and stages.

use super::fields::{Fields, Hop, Source, Want};
use super::filter::Filter;
use super::follow::Stride;
use super::stage::{Program, Stage};
use super::stages::{Chain, Children, Descendants, Guard, Link, Pick, Rooted};
use crate::record::Needs;
use crate::syntax::jsonpath::{Expression, Operand, Path, Segment, Selector, Slice};
use crate::syntax::pointer::Pointer;

/// The children of the container at `pointer`, for a job with these `needs`.
pub fn children_at(pointer: &Pointer, needs: Needs, limit: u64) -> Program {
    let links =
        Vec::from_iter(pointer.tokens().iter().cloned().map(Link::Token).chain([Link::All]));
    Program {
        stages: vec![Box::new(Chain::new(&links, needs.path, limit))],
        needs,
        ..Program::default()
    }
}

/// The matches of `path`, with the record as `$`.
pub fn program(path: &Path, needs: Needs, limit: u64) -> Program {
    let mut root = Fields::new(false, limit);
    let mut program = stages(&path.segments, needs, &mut root);
    program.is_rooted = root.count() > 0;
    if program.is_rooted {
        program.stages.insert(0, Box::new(Rooted(root)));
        program.needs.place = true;
    }
    program
}

/// Adds the field that is the value at a singular `path`, or else the list of its matches.
pub fn field(path: &Path, want: Want, fields: &mut Fields) -> usize {
    let usage = if want == Want::Presence { Usage::Exists } else { Usage::Want(want) };
    Scope { fields, root: None, found: Vec::new() }.query(path, usage)
}

/// A filter on the record. Also gives the field of each singular query in it.
pub fn filter(expression: &Expression, fields: &mut Fields) -> (Filter, Vec<(usize, Path)>) {
    let mut scope = Scope { fields, root: None, found: Vec::new() };
    (scope.expression(expression), scope.found)
}

/// Works from the last segment back, since what a stage must keep depends on those after it.
fn stages(segments: &[Segment], mut needs: Needs, root: &mut Fields) -> Program {
    let (limit, mut is_metered) = (root.limit, false);
    let (mut stages, mut links) = (Vec::<Box<dyn Stage>>::new(), Vec::new());
    let end_chain = |links: &mut Vec<Link>, stages: &mut Vec<Box<dyn Stage>>, needs: &Needs| {
        if !links.is_empty() {
            links.reverse();
            stages.push(Box::new(Chain::new(&std::mem::take(links), needs.path, limit)));
        }
    };
    for segment in segments.iter().rev() {
        if let Some(link) = segment.sole_child().and_then(link) {
            // What follows the last wildcard is a stage of its own, which all threads can share.
            if matches!(link, Link::All) && !links.iter().any(|link| matches!(link, Link::All)) {
                end_chain(&mut links, &mut stages, &needs);
            }
            links.push(link);
            continue;
        }
        end_chain(&mut links, &mut stages, &needs);
        let mut fields = Fields::new(false, limit);
        let mut scope = Scope { fields: &mut fields, root: Some(root), found: Vec::new() };
        is_metered |= segment.sole_child().is_none();
        stages.push(match (&segment.selectors[..], segment.descends) {
            ([Selector::Name(name)], true) if needs.only_spans && stages.is_empty() => {
                Box::new(Chain::outermost(name, limit))
            }
            ([Selector::Name(name)], true) => {
                Box::new(Descendants::new(name, needs.clone(), limit))
            }
            ([Selector::Filter(expression)], false) => {
                links.push(Link::All);
                Box::new(Guard { filter: scope.expression(expression), fields })
            }
            (selectors, descends) => {
                let picks = selectors.iter().map(|selector| scope.pick(selector)).collect();
                Box::new(Children::new(picks, fields, descends, needs.clone()))
            }
        });
        // It can refuse a record.
        needs.place = true;
    }
    end_chain(&mut links, &mut stages, &needs);
    stages.reverse();
    Program { stages, is_metered, is_rooted: false, needs }
}

/// For a selector whose matches stream.
fn link(selector: &Selector) -> Option<Link> {
    let slice = match selector {
        Selector::Name(name) => return Some(Link::Name(name.clone())),
        Selector::Wildcard => return Some(Link::All),
        Selector::Index(index) => Slice::of_index(*index),
        Selector::Slice(slice) => *slice,
        Selector::Filter(_) => return None,
    };
    let (start, end) =
        (slice.start.unwrap_or(0) as u64, slice.end.map_or(u64::MAX, |end| end as u64));
    slice.counts_from_front().then_some(Link::Elements(Stride {
        start,
        end,
        step: slice.step as u64,
    }))
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    /// The place itself, if the query is singular.
    Want(Want),
    Exists,
    Count,
    List,
}

struct Scope<'a> {
    /// Of the value that is `@`.
    fields: &'a mut Fields,
    /// Of the value that is `$`, if that is another.
    root: Option<&'a mut Fields>,
    found: Vec<(usize, Path)>,
}

impl Scope<'_> {
    fn query(&mut self, path: &Path, usage: Usage) -> usize {
        if let Some(root) = self.root.as_deref_mut().filter(|_| path.is_absolute) {
            let index = Scope { fields: root, root: None, found: Vec::new() }.query(path, usage);
            return self.fields.add(Source::Root(index));
        }
        let want = match usage {
            Usage::Want(want) => Some(want),
            // Further down, an earlier value of a repeated key may have it, and the last not.
            Usage::Exists if path.segments.len() < 2 => Some(Want::Presence),
            _ => None,
        };
        let field = match want.filter(|_| path.is_singular()) {
            Some(want) => self.fields.add_place(&hops(path), want),
            None => {
                let program = match &mut self.root {
                    Some(root) => stages(&path.segments, Needs::default(), root),
                    None => program(path, Needs::default(), self.fields.limit),
                };
                let counts = !matches!(usage, Usage::List | Usage::Want(Want::Value));
                self.fields.add(Source::Matches { program, counts })
            }
        };
        self.found.extend(path.is_singular().then(|| (field, path.clone())));
        field
    }

    fn pick(&mut self, selector: &Selector) -> Pick {
        match selector {
            Selector::Name(name) => Pick::Name(name.clone()),
            Selector::Wildcard => Pick::All,
            Selector::Index(index) => Pick::Slice(Slice::of_index(*index)),
            Selector::Slice(slice) => Pick::Slice(*slice),
            Selector::Filter(expression) => Pick::Filter(self.expression(expression)),
        }
    }

    fn expression(&mut self, expression: &Expression) -> Filter {
        use Expression::*;
        match expression {
            Any(parts) => Any(parts.iter().map(|part| self.expression(part)).collect()),
            All(parts) => All(parts.iter().map(|part| self.expression(part)).collect()),
            Not(inner) => Not(Box::new(self.expression(inner))),
            Exists(path) => Exists(self.query(path, Usage::Exists)),
            Compare(left, relation, right) => {
                Compare(self.operand(left), *relation, self.operand(right))
            }
            Matches { subject, pattern, whole, regex } => {
                let (subject, pattern) = (self.operand(subject), self.operand(pattern));
                Matches { subject, pattern, whole: *whole, regex: regex.clone() }
            }
        }
    }

    fn operand(&mut self, operand: &Operand) -> Operand<usize> {
        use Operand::*;
        match operand {
            Literal(json) => Literal(json.clone()),
            Singular(path) => Singular(self.query(path, Usage::Want(Want::Value))),
            Length(inner) => match (&**inner, self.root.as_deref_mut()) {
                // It is the same for every candidate, and so is measured once.
                (Singular(path), Some(root)) if path.is_absolute => {
                    let value = field(path, Want::Value, root);
                    Singular(self.fields.add(Source::Root(root.add(Source::Measure(value)))))
                }
                _ => Length(Box::new(self.operand(inner))),
            },
            Count(path) => Count(self.query(path, Usage::Count)),
            Value(path) => Value(self.query(path, Usage::List)),
        }
    }
}

fn hops(singular: &Path) -> Vec<Hop> {
    let hop = |segment: &Segment| match segment.sole_child()? {
        Selector::Name(name) => Some(Hop::Name(name.clone())),
        Selector::Index(index) => Some(Hop::Index(*index)),
        _ => None,
    };
    singular.segments.iter().filter_map(hop).collect()
}
