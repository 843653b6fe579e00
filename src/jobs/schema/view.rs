//! The tree as the validator sees it. To explain a failed `anyOf` or `oneOf`, it keeps every error
//! of every branch with a copy of the value, which is quadratic or exponential in the depth. This
//! view leaves containers out of the copies, and runs dry after a given number of errors.

use std::borrow::Cow;
use std::cell::Cell;
use std::{ptr, slice};

use jsonschema::JsonType;
use jsonschema::json::{self, Json, NodeIdentity, SerdeJson};
use serde_json::{Map, Number, Value};

use super::tree::{self, Member, Node};

pub struct Metered;

/// A part of the tree, or an iterator over some.
#[derive(Clone)]
pub struct View<'a, T> {
    part: T,
    /// At zero, containers seem to have nothing in them, and the errors are worthless.
    errors_left: &'a Cell<usize>,
}

impl<'a, T> View<'a, T> {
    pub fn new(part: T, errors_left: &'a Cell<usize>) -> Self {
        Self { part, errors_left }
    }

    fn of<U>(&self, part: U) -> View<'a, U> {
        View::new(part, self.errors_left)
    }

    fn child(&self, value: &'a Node<'a>) -> Option<View<'a, &'a Node<'a>>> {
        (self.errors_left.get() > 0).then(|| self.of(value))
    }
}

impl Json for Metered {
    type Node<'a> = View<'a, &'a Node<'a>>;
    type PreparedKey = String;
    type StringBuffer = ();

    const KEYS_PER_LOOKUP: usize = SerdeJson::KEYS_PER_LOOKUP;
    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.to_owned()
    }

    fn with_string_node<T>((): &mut (), text: &str, f: impl FnOnce(Self::Node<'_>) -> T) -> T {
        f(View::new(&Node::String(text.into()), &Cell::new(usize::MAX)))
    }
}

impl<'a> json::Node<'a, Metered> for View<'a, &'a Node<'a>> {
    type Object = View<'a, &'a [Member<'a>]>;
    type Array = View<'a, &'a [Node<'a>]>;
    type Number = &'a Number;

    fn as_object(&self) -> Option<Self::Object> {
        match self.part {
            Node::Object(members) => Some(self.of(&**members)),
            _ => None,
        }
    }

    fn as_array(&self) -> Option<Self::Array> {
        match self.part {
            Node::Array(elements) => Some(self.of(&**elements)),
            _ => None,
        }
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        match self.part {
            Node::String(text) => Some(Cow::Borrowed(text)),
            _ => None,
        }
    }

    fn as_number(&self) -> Option<&'a Number> {
        match self.part {
            Node::Number(number) => Some(number),
            _ => None,
        }
    }

    fn as_boolean(&self) -> Option<bool> {
        match self.part {
            Node::Bool(truth) => Some(*truth),
            _ => None,
        }
    }

    fn is_null(&self) -> bool {
        matches!(self.part, Node::Null)
    }

    fn json_type(&self) -> JsonType {
        match self.part {
            Node::Null => JsonType::Null,
            Node::Bool(_) => JsonType::Boolean,
            Node::Number(_) => JsonType::Number,
            Node::String(_) => JsonType::String,
            Node::Array(_) => JsonType::Array,
            Node::Object(_) => JsonType::Object,
        }
    }

    fn equals_value(&self, expected: &Value) -> bool {
        equal(self.part, expected)
    }

    /// With `equals_value` and `is_unique` overridden, only errors ask for this.
    fn to_value(&self) -> Cow<'a, Value> {
        self.errors_left.set(self.errors_left.get().saturating_sub(1));
        match self.part {
            Node::Array(_) => Cow::Owned(Value::Array(Vec::new())),
            Node::Object(_) => Cow::Owned(Value::Object(Map::new())),
            scalar => Cow::Owned(scalar.to_value()),
        }
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::new(ptr::from_ref(self.part).addr()))
    }
}

impl<'a> json::Object<'a, Metered> for View<'a, &'a [Member<'a>]> {
    type Node = View<'a, &'a Node<'a>>;
    type MemberName = &'a str;
    type MembersIter = View<'a, slice::Iter<'a, Member<'a>>>;

    fn len(&self) -> usize {
        self.part.len()
    }

    fn get(&self, key: &String) -> Option<Self::Node> {
        self.child(tree::find(self.part, key)?)
    }

    fn members(&self) -> Self::MembersIter {
        self.of(self.part.iter())
    }
}

impl<'a> json::Array<'a, Metered> for View<'a, &'a [Node<'a>]> {
    type Node = View<'a, &'a Node<'a>>;
    type ElementsIter = View<'a, slice::Iter<'a, Node<'a>>>;

    fn len(&self) -> usize {
        self.part.len()
    }

    fn elements(&self) -> Self::ElementsIter {
        self.of(self.part.iter())
    }

    fn is_unique(&self) -> bool {
        self.part.len() < 2
            || json::unique::is_unique(&self.part.iter().map(Node::to_value).collect::<Vec<_>>())
    }
}

impl<'a> Iterator for View<'a, slice::Iter<'a, Member<'a>>> {
    type Item = (&'a str, View<'a, &'a Node<'a>>);

    fn next(&mut self) -> Option<Self::Item> {
        let (key, value) = self.part.next()?;
        Some((key, self.child(value)?))
    }
}

impl<'a> Iterator for View<'a, slice::Iter<'a, Node<'a>>> {
    type Item = View<'a, &'a Node<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let element = self.part.next()?;
        self.child(element)
    }
}

/// As JSON Schema compares, without copying a container.
fn equal(node: &Node, expected: &Value) -> bool {
    match (node, expected) {
        (Node::String(text), Value::String(other)) => text == other,
        (Node::Array(elements), Value::Array(others)) => {
            elements.len() == others.len() && elements.iter().zip(others).all(|(a, b)| equal(a, b))
        }
        (Node::Object(members), Value::Object(others)) => {
            let has_equal =
                |(key, value): &Member| others.get(&**key).is_some_and(|other| equal(value, other));
            members.len() == others.len() && members.iter().all(has_equal)
        }
        (Node::String(_) | Node::Array(_) | Node::Object(_), _) => false,
        (scalar, _) => json::cmp::equal(&scalar.to_value(), expected),
    }
}
