//! The tree as the validator sees it. To explain a failed `anyOf` or `oneOf`, it keeps every error
//! of every branch with a copy of the value, which is quadratic or exponential in the depth. This
//! view leaves containers out of the copies, and runs dry after a given number of errors.

use std::borrow::Cow;
use std::cell::Cell;

use jsonschema::JsonType;
use jsonschema::json::{self, Json, NodeIdentity, SerdeJson};
use serde_json::{Map, Number, Value, map};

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

    fn child(&self, value: &'a Value) -> Option<View<'a, &'a Value>> {
        (self.errors_left.get() > 0).then(|| self.of(value))
    }
}

impl Json for Metered {
    type Node<'a> = View<'a, &'a Value>;
    type PreparedKey = String;
    type StringBuffer = ();

    const KEYS_PER_LOOKUP: usize = SerdeJson::KEYS_PER_LOOKUP;
    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.to_owned()
    }

    fn with_string_node<T>((): &mut (), text: &str, f: impl FnOnce(Self::Node<'_>) -> T) -> T {
        f(View::new(&Value::from(text), &Cell::new(usize::MAX)))
    }
}

impl<'a> json::Node<'a, Metered> for View<'a, &'a Value> {
    type Object = View<'a, &'a Map<String, Value>>;
    type Array = View<'a, &'a [Value]>;
    type Number = &'a Number;

    fn as_object(&self) -> Option<Self::Object> {
        self.part.as_object().map(|members| self.of(members))
    }

    fn as_array(&self) -> Option<Self::Array> {
        self.part.as_array().map(|elements| self.of(elements.as_slice()))
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.part.as_str().map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<&'a Number> {
        self.part.as_number()
    }

    fn as_boolean(&self) -> Option<bool> {
        self.part.as_bool()
    }

    fn is_null(&self) -> bool {
        self.part.is_null()
    }

    fn json_type(&self) -> JsonType {
        json::Node::<SerdeJson>::json_type(&self.part)
    }

    fn equals_value(&self, expected: &Value) -> bool {
        json::cmp::equal(self.part, expected)
    }

    /// With `equals_value` and `is_unique` overridden, only errors ask for this.
    fn to_value(&self) -> Cow<'a, Value> {
        self.errors_left.set(self.errors_left.get().saturating_sub(1));
        match self.part {
            Value::Array(_) => Cow::Owned(Value::Array(Vec::new())),
            Value::Object(_) => Cow::Owned(Value::Object(Map::new())),
            scalar => Cow::Borrowed(scalar),
        }
    }

    fn identity(&self) -> Option<NodeIdentity> {
        json::Node::<SerdeJson>::identity(&self.part)
    }
}

impl<'a> json::Object<'a, Metered> for View<'a, &'a Map<String, Value>> {
    type Node = View<'a, &'a Value>;
    type MemberName = &'a str;
    type MembersIter = View<'a, map::Iter<'a>>;

    fn len(&self) -> usize {
        self.part.len()
    }

    fn get(&self, key: &String) -> Option<Self::Node> {
        self.child(self.part.get(key)?)
    }

    fn members(&self) -> Self::MembersIter {
        self.of(self.part.iter())
    }
}

impl<'a> json::Array<'a, Metered> for View<'a, &'a [Value]> {
    type Node = View<'a, &'a Value>;
    type ElementsIter = View<'a, std::slice::Iter<'a, Value>>;

    fn len(&self) -> usize {
        self.part.len()
    }

    fn elements(&self) -> Self::ElementsIter {
        self.of(self.part.iter())
    }

    fn is_unique(&self) -> bool {
        json::unique::is_unique(self.part)
    }
}

impl<'a> Iterator for View<'a, map::Iter<'a>> {
    type Item = (&'a str, View<'a, &'a Value>);

    fn next(&mut self) -> Option<Self::Item> {
        let (key, value) = self.part.next()?;
        Some((key, self.child(value)?))
    }
}

impl<'a> Iterator for View<'a, std::slice::Iter<'a, Value>> {
    type Item = View<'a, &'a Value>;

    fn next(&mut self) -> Option<Self::Item> {
        let element = self.part.next()?;
        self.child(element)
    }
}
