//! `--merge`: JSON Merge Patch, RFC 7386.

use hashbrown::HashMap;

use super::sibling_style::JsoncSlice;
use super::splicer::EditValue;
use super::writer::{EditStep, EditWriter};
use crate::diagnostic::{Code, Diagnostic};
use crate::kernel::AnyKernel;
use crate::record::cursor::TokenKind;
use crate::record::{Chunk, Ending, Fragment, Halt};
use crate::syntax::pointer::Pointer;
use crate::syntax::string::decode_key;
use crate::tree::{Node, Tree, TreeBuilder};

/// Limits the nesting of a patch, and so the depth of recursion.
const MAX_DEPTH: usize = 256;
/// Limits the keys of a patch that are compared with the data's, as each costs time at every key.
const MOST_LEAVES: usize = 256;

/// A compiled JSON Merge Patch.
pub struct Merge {
    root: ValuePatch,
    /// Its first leaves, in order.
    leaves: Vec<Leaf>,
}

/// A member of a patch that has no members of its own, and so sets or removes one key.
pub struct Leaf {
    pub pointer: Pointer,
    pub removes: bool,
}

/// A set of indices into [`Merge::leaves`].
#[derive(Clone, Default)]
pub struct LeafSet([u64; MOST_LEAVES / 64]);

impl LeafSet {
    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] & 1 << (index % 64) != 0
    }

    pub fn extend(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own |= other;
        }
    }
}

/// The part of a patch that applies to one value.
struct ValuePatch {
    /// The minified result of this patch for a value that is missing or is not an object.
    replacement: Vec<u8>,
    /// `None` if the patch is not an object, and so replaces any value.
    members: Option<Members>,
}

/// The members of a patch that is an object.
struct Members {
    list: Vec<MemberPatch>,
    /// The index in `list` of each decoded key.
    by_name: HashMap<Vec<u8>, usize>,
}

struct MemberPatch {
    /// The key as it is written, with its quotes.
    key: Vec<u8>,
    /// The patch for the member's value, or `None` for `null`, which deletes the member.
    patch: Option<ValuePatch>,
    /// Its index in [`Merge::leaves`], if it is there.
    leaf: Option<usize>,
}

impl Merge {
    pub fn new(minified: &[u8]) -> Result<Self, Diagnostic> {
        let tree = Tree::of(AnyKernel::SWAR, minified);
        if tree.depth() > MAX_DEPTH {
            let message =
                format!("the patch is nested deeper than the limit of {MAX_DEPTH} levels");
            return Err(Diagnostic::error(Code::Usage, message));
        }
        let (mut root, mut leaves) = (ValuePatch::of(tree.root()), Vec::new());
        root.list_leaves(&Pointer::default(), &mut leaves);
        Ok(Self { root, leaves })
    }

    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// The members that its leaves remove.
    pub fn removals(&self) -> impl Iterator<Item = &Pointer> {
        self.leaves.iter().filter(|leaf| leaf.removes).map(|leaf| &leaf.pointer)
    }

    /// Whether the patch replaces every record whole.
    pub fn replaces_record(&self) -> bool {
        self.root.members.is_none()
    }

    pub fn is_array(&self) -> bool {
        self.root.replacement.starts_with(b"[")
    }

    pub fn step(&self, limit: u64) -> Box<dyn EditStep + '_> {
        Box::new(MergeStep {
            merge: &self.root,
            held: TreeBuilder::new("a record under --merge", limit),
            seen: Vec::new(),
        })
    }
}

impl ValuePatch {
    fn of(patch: Node) -> Self {
        if patch.kind() != TokenKind::Object {
            return Self { replacement: patch.text().into(), members: None };
        }
        let (mut list, mut by_name) = (Vec::new(), HashMap::new());
        for (key, value) in patch.members() {
            let patch = (value.text() != b"null").then(|| Self::of(value));
            let member = MemberPatch { key: key.text().to_vec(), patch, leaf: None };
            // Of repeated keys the last counts.
            match *by_name.entry(key.decoded().into_owned()).or_insert(list.len()) {
                index if index < list.len() => list[index] = member,
                _ => list.push(member),
            }
        }
        let kept = list.iter().filter_map(|MemberPatch { key, patch, .. }| {
            Some([key, &patch.as_ref()?.replacement[..]].join(&b':'))
        });
        let replacement = [b"{", &Vec::from_iter(kept).join(&b',')[..], b"}"].concat();
        Self { replacement, members: Some(Members { list, by_name }) }
    }

    /// Adds the leaves of this patch, which applies at `pointer`, until there is no room for more.
    fn list_leaves(&mut self, pointer: &Pointer, leaves: &mut Vec<Leaf>) {
        let Some(members) = &mut self.members else { return };
        for MemberPatch { key, patch, leaf } in &mut members.list {
            if leaves.len() == MOST_LEAVES {
                return;
            }
            let scratch = &mut Vec::new();
            let name = decode_key(&key[1..key.len() - 1], scratch);
            let pointer = pointer.child(&String::from_utf8_lossy(name));
            match patch {
                Some(patch) if patch.members.as_ref().is_some_and(|it| !it.list.is_empty()) => {
                    patch.list_leaves(&pointer, leaves);
                }
                _ => {
                    *leaf = Some(leaves.len());
                    leaves.push(Leaf { pointer, removes: patch.is_none() });
                }
            }
        }
    }

    /// Applies this patch to `value`.
    ///
    /// `seen` is a stack that all levels of the recursion share. It has a flag for each member of
    /// each patch that is being applied, which says whether the record has that member.
    fn apply(
        &self,
        value: Node,
        seen: &mut Vec<bool>,
        writer: &mut EditWriter,
    ) -> Result<(), Halt> {
        let span = value.span();
        let (Some(members), TokenKind::Object) = (&self.members, value.kind()) else {
            return writer.replace(span, Some(EditValue::Minified(&self.replacement)));
        };
        writer.enter(span.start)?;
        let first = seen.len();
        seen.resize(first + members.list.len(), false);
        for (key, child) in value.members() {
            let Some(&index) = members.by_name.get(&*key.decoded()) else { continue };
            seen[first + index] = true;
            let member = &members.list[index];
            if let Some(leaf) = member.leaf {
                writer.notes().found_leaves.insert(leaf);
            }
            match &member.patch {
                Some(patch) => patch.apply(child, seen, writer)?,
                None => writer.replace(child.span(), None)?,
            }
        }
        for (MemberPatch { key, patch, .. }, seen) in members.list.iter().zip(seen.drain(first..)) {
            if let Some(patch) = patch
                && !seen
            {
                writer.append(span.end, Some(key), EditValue::Minified(&patch.replacement))?;
            }
        }
        writer.leave();
        Ok(())
    }
}

/// One thread's run of a [`Merge`].
struct MergeStep<'a> {
    merge: &'a ValuePatch,
    held: TreeBuilder,
    /// Scratch space for [`ValuePatch::apply`].
    seen: Vec<bool>,
}

impl EditStep for MergeStep<'_> {
    fn feed(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        writer: &mut EditWriter,
    ) -> Result<(), Halt> {
        let Self { merge, held, seen } = self;
        for fragment in fragments {
            let Some(tree) = held.gather(chunk, fragment)? else { continue };
            let writer = &mut writer.with_text(JsoncSlice::of_tree(tree), 0);
            writer.notes().met_array |= tree.root().kind() == TokenKind::Array;
            merge.apply(tree.root(), seen, writer)?;
            writer.end_fragment(tree.text().len(), Ending::Complete)?;
        }
        Ok(())
    }
}
