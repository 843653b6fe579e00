//! `--patch`: applies each operation of a JSON Patch to the text that the one before has left.

use super::look::View;
use super::operations::{self, Action, Operation};
use super::place::{kind_of, subject};
use super::sheet::{Pen, Step};
use super::splicer::{Splicer, Value};
use crate::diagnostic::{Code, Diagnostic};
use crate::kernel::{AnyKernel, with_kernel};
use crate::query::filter::are_equal;
use crate::record::buffer::Buffer;
use crate::record::cursor::Kind;
use crate::record::{Chunk, Draft, Ending, Fragment, Halt, Text, too_large};
use crate::scan::Marks;
use crate::syntax::pointer::array_index;
use crate::syntax::string::encode_into;
use crate::tree::{Held, Node, Tree};

/// How much of a value a message shows.
const SHOWN: usize = 60;

pub struct Patch {
    /// Of its file.
    name: String,
    operations: Vec<Operation>,
}

impl Patch {
    pub fn new(name: String, minified: &[u8]) -> Result<Self, Diagnostic> {
        Ok(Self { name, operations: operations::read(minified)? })
    }

    pub fn replaces_record(&self) -> bool {
        let replaces = |it: &Operation| !matches!(it.action, Action::Test(_));
        self.operations.iter().any(|it| it.path.tokens().is_empty() && replaces(it))
    }

    pub fn step(&self, limit: u64) -> Box<dyn Step + '_> {
        let (splicer, moved, marks) = Default::default();
        let held = Held::new("a record under --patch", limit);
        Box::new(Patching { patch: self, limit, held, splicer, moved, marks })
    }
}

struct Patching<'a> {
    patch: &'a Patch,
    limit: u64,
    held: Held,
    /// Makes the next text. It is empty until an operation changes something.
    splicer: Splicer,
    /// The value of a `move` or `copy`.
    moved: Draft,
    marks: Marks,
}

impl Step for Patching<'_> {
    fn feed(&mut self, chunk: &Chunk, fragments: &[Fragment], pen: &mut Pen) -> Result<(), Halt> {
        for fragment in fragments {
            if self.held.gather(chunk, fragment)?.is_none() {
                continue;
            }
            self.splicer.clear();
            for operation in &self.patch.operations {
                self.apply(chunk.kernel, operation).map_err(|fault| {
                    let (name, file) = (&operation.name, &self.patch.name);
                    let message = format!("{name} of {file} failed: {}", fault.message);
                    Diagnostic { message, ..fault }
                })?;
            }
            let text = &self.splicer.text;
            let text =
                if text.is_empty() { View::of_tree(self.held.tree()) } else { View::of(text, 0) };
            pen.on(text, 0).finish(text.json.len(), Ending::Complete)?;
        }
        Ok(())
    }
}

fn failure(way: &[String], why: &str) -> Diagnostic {
    let (subject, pointer) = subject(way);
    Diagnostic::error(Code::Edit, format!("{subject} {why}")).pointer(pointer)
}

/// The children of `parent` that `token` names: several, if a key is repeated.
fn children<'a>(parent: Node<'a>, token: &str) -> Vec<Node<'a>> {
    match (parent.kind(), array_index(token)) {
        (Kind::Array, Some(index)) => {
            Vec::from_iter(parent.children().nth(index as usize).map(|it| it.1))
        }
        _ => parent.named(token.as_bytes()).collect(),
    }
}

/// There is at least one. On the way, the last of repeated keys counts.
fn find_all<'a>(tree: &'a Tree, path: &[String]) -> Result<Vec<Node<'a>>, Diagnostic> {
    let mut found = vec![tree.root()];
    for (depth, token) in path.iter().enumerate() {
        found = children(found[found.len() - 1], token);
        if found.is_empty() {
            return Err(failure(&path[..=depth], "is missing"));
        }
    }
    Ok(found)
}

fn find<'a>(tree: &'a Tree, path: &[String]) -> Result<Node<'a>, Diagnostic> {
    find_all(tree, path).map(|found| found[found.len() - 1])
}

impl Patching<'_> {
    fn apply(&mut self, kernel: AnyKernel, operation: &Operation) -> Result<(), Diagnostic> {
        let path = operation.path.tokens();
        let (mut record, moved) = self.read(kernel);
        match &operation.action {
            Action::Add(value) => record.add(path, Value::Minified(value)),
            Action::Remove => record.change(path, None),
            Action::Replace(value) => record.change(path, Some(Value::Minified(value))),
            Action::Move(from) if *from == operation.path => find(record.tree, path).map(drop),
            Action::Move(from) | Action::Copy(from) => {
                let (value, view) = (find(record.tree, from.tokens())?.span(), record.view());
                let line = view.line_break(0, value.start);
                let indent = line.map_or(Vec::new(), |found| found.1.to_vec());
                moved.truncate(0);
                moved.extend(view.json, view.written, value);
                if matches!(operation.action, Action::Move(_)) {
                    record.change(from.tokens(), None)?;
                } else {
                    record.admit(view.json.len() + moved.len())?;
                }
                let (mut record, moved) = self.read(kernel);
                record.add(path, Value::Moved(View::of(moved, 0), &indent))
            }
            Action::Test(wanted) => {
                let (json, mut found) = (find(record.tree, path)?.text(), Buffer::default());
                let marks = Marks::of(kernel, json);
                let text = Text::new(json, &marks);
                with_kernel!(kernel, kernel => text.minify(kernel, 0..json.len(), &mut found));
                if are_equal(found.bytes(), wanted) {
                    return Ok(());
                }
                Err(failure(path, &format!("is {}, not {}", shown(found.bytes()), shown(wanted))))
            }
        }
    }

    /// The record as the last operation has left it.
    fn read(&mut self, kernel: AnyKernel) -> (Record<'_>, &mut Draft) {
        let (splicer, marks, tree) = (&mut self.splicer, &mut self.marks, self.held.tree());
        if !splicer.text.is_empty() {
            let View { json, written } = View::of(&splicer.text, 0);
            marks.renew(kernel, json);
            let (text, all) = (Text::new(json, marks), Fragment::whole(0..json.len()));
            with_kernel!(kernel, _kernel => tree.extend(&text, written, &all));
            splicer.clear();
        }
        (Record { tree, limit: self.limit, splicer, copied: 0 }, &mut self.moved)
    }
}

/// Copies a record to the splicer, with one change.
struct Record<'a> {
    tree: &'a Tree,
    limit: u64,
    splicer: &'a mut Splicer,
    copied: usize,
}

impl<'a> Record<'a> {
    fn view(&self) -> View<'a> {
        View::of_tree(self.tree)
    }

    fn admit(&self, length: usize) -> Result<(), Diagnostic> {
        if length as u64 > self.limit {
            return Err(too_large("the patched record", self.limit));
        }
        Ok(())
    }

    fn copy_to(&mut self, end: usize) {
        let range = std::mem::replace(&mut self.copied, end)..end;
        self.splicer.text.extend(self.tree.text(), self.tree.written(), range);
    }

    fn finish(&mut self) -> Result<(), Diagnostic> {
        self.copy_to(self.tree.text().len());
        self.splicer.end_record()
    }

    fn change(&mut self, path: &[String], new: Option<Value>) -> Result<(), Diagnostic> {
        for value in find_all(self.tree, path)? {
            self.copy_to(value.start());
            self.copied = value.span().end;
            match new {
                Some(new) => self.splicer.put(new)?,
                None => self.splicer.remove()?,
            }
            self.admit(self.splicer.text.len())?;
        }
        self.finish()
    }

    fn add(&mut self, path: &[String], new: Value) -> Result<(), Diagnostic> {
        let Some((token, way)) = path.split_last() else { return self.change(path, Some(new)) };
        let (parent, mut key) = (find(self.tree, way)?, Vec::new());
        let length = parent.count() as u64;
        let key = match (parent.kind(), children(parent, token).first()) {
            (Kind::Object, Some(_)) => return self.change(path, Some(new)),
            (Kind::Object, None) => {
                encode_into(token, &mut key);
                Some(&key[..])
            }
            (Kind::Array, Some(next)) => {
                self.copy_to(next.start());
                self.splicer.put_before(new)?;
                return self.finish();
            }
            (Kind::Array, None) if token == "-" || array_index(token) == Some(length) => None,
            (Kind::Array, None) => {
                let why = format!("is an array of length {length}, with no place `{token}`");
                return Err(failure(way, &why));
            }
            _ => return Err(failure(way, &format!("is {}", kind_of(parent.text()[0])))),
        };
        self.copy_to(parent.start());
        self.splicer.enter()?;
        self.copy_to(parent.last().start());
        self.splicer.append(key, new)?;
        self.finish()
    }
}

fn shown(json: &[u8]) -> String {
    let text = String::from_utf8_lossy(&json[..json.len().min(4 * SHOWN + 4)]);
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
