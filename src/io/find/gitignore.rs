//! What git's ignore files, and patterns written like theirs, say about a path.

use std::fs;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git_index::GitFolders;
use super::git_pattern::{self, Braces};
use super::tool_file::read_text;

/// The patterns of one ignore file, and the folder that they are relative to.
pub(super) struct IgnoreRules {
    folder: PathBuf,
    globs: Gitignore,
}

impl IgnoreRules {
    /// Reads the folder's `.gitignore`.
    pub(super) fn of_folder(folder: &Path) -> Option<Self> {
        // git does not follow a `.gitignore` that is a symbolic link.
        Self::read(folder, &Some(folder.join(".gitignore")).filter(|file| !file.is_symlink())?)
    }

    /// Reads the repository's `info/exclude`.
    pub(super) fn of_repository(root: &Path) -> Option<Self> {
        Self::read(root, &GitFolders::of(root).common.join("info/exclude"))
    }

    fn read(folder: &Path, file: &Path) -> Option<Self> {
        Some(Self {
            folder: folder.to_owned(),
            globs: read_ignore_file(file, LetterCase::Matters)?,
        })
    }
}

/// Whether patterns tell capital letters from small ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LetterCase {
    Matters,
    Ignored,
}

/// Reads a file of gitignore patterns, or returns `None` if it cannot. Like git, it skips a line
/// that it cannot parse.
pub fn read_ignore_file(file: &Path, case: LetterCase) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false).case_insensitive(case == LetterCase::Ignored).ok()?;
    for line in read_text(file)?.lines() {
        _ = builder.add_line(None, &git_pattern::respelt(line, Braces::Plain));
    }
    builder.build().ok()
}

/// Returns the root of the git repository that a canonical path lies in, if any.
pub fn repository_of(canonical: &Path) -> Option<&Path> {
    canonical.ancestors().find(|folder| folder.join(".git").exists())
}

/// Returns `path` relative to the root of the working directory's repository if it lies in there,
/// or else to the root of its own. Returns `None` if it lies in no repository.
pub fn within_repository(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let canonical = fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?);
    let from =
        |folder: &Path| Some(canonical.strip_prefix(repository_of(folder)?).ok()?.to_owned());
    fs::canonicalize(".").ok().and_then(|here| from(&here)).or_else(|| from(&canonical))
}

/// Returns the ignore rules from the folders above this one, up to the root of its repository, with
/// the lowest precedence first. There are none outside a repository.
pub(super) fn rules_above(canonical: &Path) -> Vec<IgnoreRules> {
    let Some(root) = repository_of(canonical).filter(|&root| root != canonical) else {
        return Vec::new();
    };
    let folders = canonical.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let mut rules: Vec<_> = folders.filter_map(IgnoreRules::of_folder).collect();
    rules.extend(IgnoreRules::of_repository(root));
    rules.reverse();
    rules
}

/// Whether the ignore files from the canonical `root` down match the file at the relative `path`, or
/// a folder on the way to it. The file need not exist.
pub fn is_ignored_within(root: &Path, path: &Path) -> bool {
    let mut rules = Vec::from_iter(IgnoreRules::of_repository(root));
    let (mut reached, file) = (root.to_owned(), root.join(path));
    for name in path {
        rules.extend(IgnoreRules::of_folder(&reached));
        reached.push(name);
        if is_ignored(&Vec::from_iter(&rules), &reached, reached != file) {
            return true;
        }
    }
    false
}

pub(super) fn is_ignored(rules: &[&IgnoreRules], canonical: &Path, is_dir: bool) -> bool {
    let match_rules = |rules: &&IgnoreRules| {
        match_path(&rules.globs, canonical.strip_prefix(&rules.folder).ok()?, is_dir)
    };
    rules.iter().rev().find_map(match_rules) == Some(true)
}

/// Whether `globs` match a relative path, or any folder above it. As in git, a `!` pattern cannot
/// include again anything within a folder that matches.
pub fn covers(globs: &Gitignore, path: &Path, is_dir: bool) -> bool {
    let mut ancestors = path.ancestors().filter(|ancestor| !ancestor.as_os_str().is_empty());
    !globs.is_empty()
        && ancestors
            .any(|ancestor| match_path(globs, ancestor, is_dir || ancestor != path) == Some(true))
}

/// Returns `Some(true)` if `globs` leave the path out, `Some(false)` if a `!` pattern includes it
/// again, and `None` if no pattern matches.
pub(super) fn match_path(globs: &Gitignore, path: &Path, is_dir: bool) -> Option<bool> {
    let matched = globs.matched(path, is_dir);
    (!matched.is_none()).then(|| matched.is_ignore())
}

/// Prepares a pattern from a flag or a setting for the `ignore` crate. A leading `./` becomes `/`:
/// shells complete paths as `./src`, which git would never match.
pub fn own_pattern(glob: &str) -> String {
    let glob = git_pattern::respelt(glob, Braces::Alternatives);
    let (negation, pattern) = glob.split_at(usize::from(glob.starts_with('!')));
    format!("{negation}{}", if pattern.starts_with("./") { &pattern[1..] } else { pattern })
}
