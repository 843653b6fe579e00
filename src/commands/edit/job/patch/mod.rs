//! `--patch`: applies each operation of a JSON Patch to the record as the one before has left it.

mod changes;
mod document;
mod list;
mod operations;

use self::changes::Changer;
use self::document::{ChildId, ContainerId, Location};
use self::operations::{Action, Operation};
use super::place::{kind_of, subject};
use super::sibling_style::JsoncSlice;
use super::splicer::EditValue;
use super::writer::{EditStep, EditWriter};
use crate::diagnostic::{Code, Diagnostic, usage};
use crate::kernel::{AnyKernel, with_kernel};
use crate::query::value::abbreviated;
use crate::record::buffer::Buffer;
use crate::record::{Chunk, Ending, Fragment, Halt, JsoncText, Text, too_large};
use crate::scan::Marks;
use crate::syntax::pointer::{Pointer, array_index};
use crate::syntax::string::encode_into;
use crate::tree::{Tree, TreeBuilder};
use crate::value::equality::are_equal;

/// A patch may process this many bytes for one record, plus 64 times the size of the record and the
/// patch together.
const BASE_WORK_LIMIT: u64 = 256 << 20;

/// A parsed JSON Patch, RFC 6902.
pub struct Patch {
    operations: Vec<Operation>,
    /// The length of the patch's minified text.
    size: usize,
}

impl Patch {
    pub fn new(name: String, minified: &[u8]) -> Result<Self, Diagnostic> {
        Ok(Self { operations: operations::read(&name, minified)?, size: minified.len() })
    }

    /// The patch of `--move FROM TO`.
    pub fn of_move(from: Pointer, to: Pointer) -> Result<Self, Diagnostic> {
        let name = format!("`--move {} {}`", from.as_str(), to.as_str());
        if operations::is_within(&to, &from) {
            return Err(usage(format!("{name} moves a value into itself"))
                .hint("move it aside first, and make its new parent with --set-json"));
        }
        Ok(Self {
            operations: vec![Operation { action: Action::MoveIfPresent(from), path: to, name }],
            size: 0,
        })
    }

    /// The paths of its `remove` operations.
    pub fn removals(&self) -> impl Iterator<Item = &Pointer> {
        self.operations.iter().filter(|it| matches!(it.action, Action::Remove)).map(|it| &it.path)
    }

    /// Whether some operation replaces the whole record.
    pub fn replaces_record(&self) -> bool {
        let replaces = |it: &Operation| !matches!(it.action, Action::Test(_));
        self.operations.iter().any(|it| it.path.tokens().is_empty() && replaces(it))
    }

    pub fn step(&self, limit: u64) -> Box<dyn EditStep + '_> {
        let held = TreeBuilder::new("a record under --patch", limit);
        let (changer, text) = (Changer::new(), JsoncText::default());
        Box::new(Patcher { patch: self, limit, held, changer, text, has_moved: false })
    }
}

/// One thread's run of a patch.
struct Patcher<'a> {
    patch: &'a Patch,
    limit: u64,
    held: TreeBuilder,
    changer: Changer,
    /// Scratch space for the text of a value, or of the whole record.
    text: JsoncText,
    /// Whether `--move` has found its value since this was last cleared.
    has_moved: bool,
}

impl EditStep for Patcher<'_> {
    fn feed(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        writer: &mut EditWriter,
    ) -> Result<(), Halt> {
        // The space and comments after a record's value, which are copied as they are.
        let mut trailing = JsoncText::default();
        for fragment in fragments {
            let Some(tree) = self.held.gather(chunk, fragment)? else { continue };
            trailing.truncate(0);
            trailing.extend(tree.text(), tree.written(), tree.root().span().end..tree.text().len());
            self.apply_all(chunk)?;
            writer.notes().found |= std::mem::take(&mut self.has_moved);
            self.changer.read(Location::Root, &mut self.text);
            self.text.extend(trailing.json(), trailing.written(), 0..trailing.len());
            writer
                .with_text(JsoncSlice::of(&self.text, 0), 0)
                .end_fragment(self.text.len(), Ending::Complete)?;
        }
        Ok(())
    }
}

/// An error about the value at `path`. `why` completes the sentence, as in "is missing".
fn failure(path: &[String], why: &str) -> Diagnostic {
    let (subject, pointer) = subject(path);
    Diagnostic::error(Code::Edit, format!("{subject} {why}")).pointer(pointer)
}

fn too_much_work() -> Diagnostic {
    let message = "the patch goes over too much text, past the limit of 256 MiB and 64 times the \
        size of the record and the patch";
    Diagnostic::error(Code::MaxValue, message)
        .hint("each move, copy and test goes over its whole value; split the patch")
}

impl Patcher<'_> {
    /// Patches the record that is held.
    fn apply_all(&mut self, chunk: &Chunk) -> Result<(), Diagnostic> {
        self.changer.start(self.held.tree());
        self.changer.work = 0;
        let work_limit = BASE_WORK_LIMIT + 64 * (self.changer.length + self.patch.size) as u64;
        for operation in &self.patch.operations {
            let applied = self.apply(chunk.kernel, operation).and_then(|()| {
                if self.changer.work > work_limit {
                    Err(too_much_work())
                } else {
                    self.check_size(0)
                }
            });
            applied.map_err(|fault| {
                let message = format!("{} failed: {}", operation.name, fault.message);
                Diagnostic { message, ..fault }
            })?;
            // Drops the text that is no longer a part of the record, once that is most of it.
            if self.changer.document.text.len() > 2 * self.changer.length + chunk.sizes.batch {
                self.changer.read(Location::Root, &mut self.text);
                let JsoncSlice { json, written } = JsoncSlice::of(&self.text, 0);
                self.changer.compact(&mut Tree::of_jsonc(chunk.kernel, json, written));
            }
        }
        Ok(())
    }

    /// Fails if the record would be too large with `more` bytes.
    fn check_size(&self, more: usize) -> Result<(), Diagnostic> {
        if (self.changer.length + more) as u64 > self.limit {
            return Err(too_large("the patched record", self.limit));
        }
        Ok(())
    }

    fn apply(&mut self, kernel: AnyKernel, operation: &Operation) -> Result<(), Diagnostic> {
        let path = operation.path.tokens();
        match &operation.action {
            Action::Add(value) => self.add(kernel, path, EditValue::Minified(value)),
            Action::Remove => self.remove(kernel, path),
            Action::Replace(value) => self.replace(kernel, path, EditValue::Minified(value)),
            Action::Move(from) if *from == operation.path => self.find(kernel, path).map(drop),
            Action::Move(from) => self.transfer(kernel, from.tokens(), path, true),
            Action::Copy(from) => self.transfer(kernel, from.tokens(), path, false),
            Action::MoveIfPresent(from) => {
                self.move_if_present(kernel, from.tokens(), &operation.path)
            }
            Action::Test(wanted) => {
                let location = self.find(kernel, path)?;
                self.changer.read(location, &mut self.text);
                let (json, mut found) = (self.text.json(), Buffer::default());
                let marks = Marks::of(kernel, json);
                let text = Text::new(json, &marks);
                with_kernel!(kernel, kernel => text.minify(kernel, 0..json.len(), &mut found));
                if are_equal(found.bytes(), wanted) {
                    return Ok(());
                }
                Err(failure(
                    path,
                    &format!("is {}, not {}", abbreviated(found.bytes()), abbreviated(wanted)),
                ))
            }
        }
    }

    /// Copies the value at `from` to `to`. If it `removes` the original, that is a move.
    fn transfer(
        &mut self,
        kernel: AnyKernel,
        from: &[String],
        to: &[String],
        removes: bool,
    ) -> Result<(), Diagnostic> {
        let source = self.find(kernel, from)?;
        let mut text = std::mem::take(&mut self.text);
        self.changer.read(source, &mut text);
        let indent = self.changer.indent_of(source);
        if removes {
            self.remove(kernel, from)?;
        }
        self.check_size(text.len())?;
        let result = self.add(
            kernel,
            to,
            EditValue::Moved { text: JsoncSlice::of(&text, 0), indent: &indent },
        );
        self.text = text;
        result
    }

    fn move_if_present(
        &mut self,
        kernel: AnyKernel,
        from: &[String],
        to: &Pointer,
    ) -> Result<(), Diagnostic> {
        let Ok(source) = self.find(kernel, from) else { return Ok(()) };
        self.has_moved = true;
        let (Location::Child(parent, id), Some((name, new_parent))) =
            (source, to.tokens().split_last())
        else {
            return if from.is_empty() { Ok(()) } else { self.transfer(kernel, from, &[], true) };
        };
        let (old_name, old_parent) = from.split_last().expect("a child has a name");
        if from == to.tokens() {
            return Ok(());
        } else if to.is_plain_dash(new_parent.len()) {
            let location = self.find(kernel, new_parent)?;
            if self.changer.document.first_byte(location) == b'[' {
                return Err(failure(new_parent, "is an array, and a `-` from --arg never appends"));
            }
        }
        if old_parent != new_parent || !self.changer.document.container(parent).is_object {
            return self.transfer(kernel, from, to.tokens(), true);
        }
        // Of a repeated key, only the last is renamed, as it is the one that counts.
        for name in [name, old_name] {
            for other in self
                .changer
                .document
                .children_named(parent, name)
                .into_iter()
                .filter(|&it| it != id)
            {
                self.changer.remove(
                    parent,
                    self.changer.document.position(parent, other, name),
                    other,
                )?;
            }
        }
        self.changer.rename(parent, id, name);
        Ok(())
    }

    /// Finds the value at `path`. Where a key is repeated, the last member counts.
    fn find(&mut self, kernel: AnyKernel, path: &[String]) -> Result<Location, Diagnostic> {
        (1..=path.len()).try_fold(Location::Root, |location, depth| {
            let (parent, children) = self.children(kernel, location, &path[..depth])?;
            Ok(Location::Child(parent, children[children.len() - 1]))
        })
    }

    /// Returns the container at `location`, and those of its children that the last token of `path`
    /// names. Fails if there is no such child.
    fn children(
        &mut self,
        kernel: AnyKernel,
        location: Location,
        path: &[String],
    ) -> Result<(ContainerId, Vec<ChildId>), Diagnostic> {
        let document = &mut self.changer.document;
        let found = document.open(kernel, location).zip(path.last());
        let found = found.map(|(parent, token)| (parent, document.children_named(parent, token)));
        self.changer.work += found.as_ref().map_or(0, |(_, children)| children.len() as u64);
        found
            .filter(|(_, children)| !children.is_empty())
            .ok_or_else(|| failure(path, "is missing"))
    }

    fn replace(
        &mut self,
        kernel: AnyKernel,
        path: &[String],
        new: EditValue,
    ) -> Result<(), Diagnostic> {
        let Some((_, parent_path)) = path.split_last() else {
            return self.changer.replace(Location::Root, new);
        };
        let location = self.find(kernel, parent_path)?;
        let (parent, children) = self.children(kernel, location, path)?;
        children.into_iter().try_for_each(|id| {
            self.changer.replace(Location::Child(parent, id), new)?;
            self.check_size(0)
        })
    }

    /// Removes the value at `path`, which is not empty. A repeated key loses all its members.
    fn remove(&mut self, kernel: AnyKernel, path: &[String]) -> Result<(), Diagnostic> {
        let Some((token, parent_path)) = path.split_last() else { return Ok(()) };
        let location = self.find(kernel, parent_path)?;
        let (parent, children) = self.children(kernel, location, path)?;
        children.into_iter().try_for_each(|id| {
            self.changer.remove(parent, self.changer.document.position(parent, id, token), id)
        })
    }

    fn add(
        &mut self,
        kernel: AnyKernel,
        path: &[String],
        new: EditValue,
    ) -> Result<(), Diagnostic> {
        let Some((token, parent_path)) = path.split_last() else {
            return self.replace(kernel, path, new);
        };
        let location = self.find(kernel, parent_path)?;
        let document = &mut self.changer.document;
        let Some(parent) = document.open(kernel, location) else {
            return Err(failure(
                parent_path,
                &format!("is {}", kind_of(document.first_byte(location))),
            ));
        };
        let present = document.children_named(parent, token).first().copied();
        let length = document.container(parent).order.len() as u64;
        match (document.container(parent).is_object, present) {
            (true, Some(_)) => self.replace(kernel, path, new),
            (true, None) => {
                let mut key = Vec::new();
                encode_into(token, &mut key);
                self.changer.append(parent, Some(&key), new)
            }
            (false, Some(next)) => {
                let position = document.position(parent, next, token);
                self.changer.insert(parent, position, next, new)
            }
            (false, None) if token == "-" || array_index(token) == Some(length) => {
                self.changer.append(parent, None, new)
            }
            (false, None) => {
                let why = format!("is an array of length {length}, with no place `{token}`");
                Err(failure(parent_path, &why))
            }
        }
    }
}
