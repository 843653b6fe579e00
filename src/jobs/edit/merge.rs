//! `--merge`: JSON Merge Patch, RFC 7386.

use hashbrown::HashMap;

use super::look::View;
use super::sheet::{Pen, Step};
use super::splicer::Value;
use crate::diagnostic::{Code, Diagnostic};
use crate::kernel::AnyKernel;
use crate::record::cursor::Kind;
use crate::record::{Chunk, Ending, Fragment, Halt};
use crate::tree::{Held, Node, Tree};

/// Each is a level of calls.
const DEEPEST: usize = 256;

pub struct Merge {
    /// What takes the place of a value that is missing, or no object.
    fresh: Vec<u8>,
    members: Option<Members>,
}

struct Members {
    /// Each one's key as it is written, and its patch, which is nothing for `null`.
    list: Vec<(Vec<u8>, Option<Merge>)>,
    by_name: HashMap<Vec<u8>, usize>,
}

impl Merge {
    pub fn new(minified: &[u8]) -> Result<Self, Diagnostic> {
        let tree = Tree::of(AnyKernel::SWAR, minified);
        if tree.depth() > DEEPEST {
            let message = format!("the patch is nested deeper than the limit of {DEEPEST} levels");
            return Err(Diagnostic::error(Code::Usage, message));
        }
        Ok(Self::of(tree.root()))
    }

    fn of(patch: Node) -> Self {
        if patch.kind() != Kind::Object {
            return Self { fresh: patch.text().into(), members: None };
        }
        let (mut list, mut by_name) = (Vec::new(), HashMap::new());
        for (key, value) in patch.members() {
            let member = (key.text().to_vec(), (value.text() != b"null").then(|| Self::of(value)));
            // Of repeated keys the last counts.
            match *by_name.entry(key.decoded().into_owned()).or_insert(list.len()) {
                index if index < list.len() => list[index] = member,
                _ => list.push(member),
            }
        }
        let kept = list
            .iter()
            .filter_map(|(key, patch)| Some([key, &patch.as_ref()?.fresh[..]].join(&b':')));
        let fresh = [b"{", &Vec::from_iter(kept).join(&b',')[..], b"}"].concat();
        Self { fresh, members: Some(Members { list, by_name }) }
    }

    pub fn replaces_record(&self) -> bool {
        self.members.is_none()
    }

    pub fn step(&self, limit: u64) -> Box<dyn Step + '_> {
        Box::new((self, Held::new("a record under --merge", limit), Vec::new()))
    }

    /// `seen` has, for the members of each patch that is being applied, whether the record has them.
    fn apply(&self, value: Node, seen: &mut Vec<bool>, pen: &mut Pen) -> Result<(), Halt> {
        let span = value.span();
        let Some(members) = self.members.as_ref().filter(|_| value.kind() == Kind::Object) else {
            return pen.replace(span, Some(Value::Minified(&self.fresh)));
        };
        pen.enter(span.start)?;
        let first = seen.len();
        seen.resize(first + members.list.len(), false);
        for (key, child) in value.members() {
            let Some(&index) = members.by_name.get(&*key.decoded()) else { continue };
            seen[first + index] = true;
            match &members.list[index].1 {
                Some(patch) => patch.apply(child, seen, pen)?,
                None => pen.replace(child.span(), None)?,
            }
        }
        for ((key, patch), seen) in members.list.iter().zip(seen.drain(first..)) {
            if let Some(patch) = patch.as_ref().filter(|_| !seen) {
                pen.append(span.end, Some(key), Value::Minified(&patch.fresh))?;
            }
        }
        pen.leave();
        Ok(())
    }
}

impl Step for (&Merge, Held, Vec<bool>) {
    fn feed(&mut self, chunk: &Chunk, fragments: &[Fragment], pen: &mut Pen) -> Result<(), Halt> {
        let (merge, held, seen) = self;
        for fragment in fragments {
            let Some(tree) = held.gather(chunk, fragment)? else { continue };
            let pen = &mut pen.on(View::of_tree(tree), 0);
            merge.apply(tree.root(), seen, pen)?;
            pen.finish(tree.text().len(), Ending::Complete)?;
        }
        Ok(())
    }
}
