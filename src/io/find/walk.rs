//! Finds the JSON files and logs under a directory.
//!
//! The `ignore` crate matches the patterns, but its walker is not used: that can either stop at a
//! repository's root or honour `.gitignore` outside a repository, and both are wanted.
#![allow(clippy::result_large_err, reason = "small beside the cost of opening a file")]

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git_index::{GitFolders, TrackedPaths};
use super::gitignore::{
    IgnoreRules, is_ignored, match_path, own_pattern, repository_of, rules_above,
};
use super::logs::{self, Generation};
use super::names;
use crate::diagnostic::{Code, Diagnostic};

/// A file that the walk found, or a path that could not be read, with the reason.
type Found = Result<PathBuf, (PathBuf, Box<Diagnostic>)>;

/// Lists the JSON files under directories, leaving out those that are excluded or ignored by git.
pub struct DirectoryWalk {
    /// The `--exclude` patterns. Each has its own matcher, so that the last to match wins, whether
    /// it matches relative to the walk's root or to the working directory.
    excludes: Vec<Gitignore>,
    pub honour_ignore: bool,
    /// Whether a file that git tracks is taken even if an ignore file matches it.
    pub takes_tracked_files: bool,
    /// Whether logs are taken too. Ignore files then hide neither them nor JSON Lines.
    pub takes_logs: bool,
    /// Whether a link that leads nowhere is passed over. If not, it is an error.
    pub skips_dangling_links: bool,
    /// Overrides the choice of files by name, if set.
    pub choice: Option<EntryFilter>,
}

/// A callback that overrides which entries a walk takes. Given a canonical path and whether it is a
/// directory, it returns `Some(true)` to take a file whatever its name, `Some(false)` to leave the
/// entry out, or `None` to go by the name. Excludes and ignore files still apply.
pub type EntryFilter = Box<dyn Fn(&Path, bool) -> Option<bool> + Sync>;

impl DirectoryWalk {
    pub fn new(excludes: &[String], honour_ignore: bool) -> Result<Self, Diagnostic> {
        let excludes = excludes.iter().map(|glob| compile_exclude(glob));
        let excludes = excludes.collect::<Result<_, _>>()?;
        Ok(Self {
            excludes,
            honour_ignore,
            takes_tracked_files: false,
            takes_logs: false,
            skips_dangling_links: false,
            choice: None,
        })
    }

    /// Returns the files under `directory` in sorted order, and those of one log from oldest to
    /// newest. An error takes the place of each path that could not be read. The list is never
    /// empty: finding no files is an error too.
    pub fn files(&self, directory: &Path) -> Vec<Found> {
        let canonical = match fs::canonicalize(directory) {
            Ok(canonical) => canonical,
            Err(error) => return vec![unreadable(directory, "read the directory", &error)],
        };
        let mut search = Search {
            walk: self,
            root: directory,
            relative_root: self.relative_to_working_directory(directory, &canonical),
            found: Vec::new(),
            left_out_any: false,
            logs: HashSet::new(),
            links: Vec::new(),
        };
        let rules = if self.honour_ignore { rules_above(&canonical) } else { Vec::new() };
        let repository = repository_of(&canonical).map(Repository::new);
        let rules = rules.iter().collect();
        let scope = GitScope { rules, repository: repository.as_ref(), is_ignored: false };
        search.visit(directory, &canonical, &scope);
        search.drop_links_to_found_logs();

        if search.found.is_empty() {
            let hint = if search.left_out_any {
                "--exclude or .gitignore left something out; --no-ignore turns .gitignore off"
            } else if self.takes_logs {
                "jsaw looks for .json, .jsonl, .ndjson, .jsonc, .geojson and .log; name other files"
            } else {
                "jsaw looks for .json, .jsonl, .ndjson, .jsonc and .geojson; name other files"
            };
            let nothing = Diagnostic::error(Code::Io, "no JSON files in this directory").hint(hint);
            search.found.push(Err((directory.to_owned(), Box::new(nothing))));
        }
        search.found
    }

    /// Returns `directory` relative to the working directory. Returns `None` if there are no
    /// excludes to match it against, or if it is an absolute path outside the working directory.
    fn relative_to_working_directory(&self, directory: &Path, canonical: &Path) -> Option<PathBuf> {
        if self.excludes.is_empty() {
            None
        } else if directory.is_relative() {
            Some(directory.to_owned())
        } else {
            Some(canonical.strip_prefix(fs::canonicalize(".").ok()?).ok()?.to_owned())
        }
    }
}

fn compile_exclude(glob: &str) -> Result<Gitignore, Diagnostic> {
    GitignoreBuilder::new(".")
        .allow_unclosed_class(false)
        .add_line(None, &own_pattern(glob))
        .and_then(|builder| builder.build())
        .map_err(|error| Diagnostic::error(Code::Usage, format!("--exclude: {error}")))
}

/// The state of a walk of one directory.
struct Search<'a> {
    walk: &'a DirectoryWalk,
    root: &'a Path,
    /// `root` relative to the working directory, if excludes are to be matched from there too.
    relative_root: Option<PathBuf>,
    found: Vec<Found>,
    /// Whether any entry was excluded or ignored, which decides the hint if no file is found.
    left_out_any: bool,
    /// The canonical paths of the logs in `found` that are not links.
    logs: HashSet<PathBuf>,
    /// The indexes in `found` of the links.
    links: Vec<usize>,
}

/// What git's files say about the entries of one folder.
#[derive(Clone, Default)]
struct GitScope<'a> {
    /// The rules that apply, with the lowest precedence first.
    rules: Vec<&'a IgnoreRules>,
    repository: Option<&'a Repository>,
    /// Whether the folder itself is ignored, and so all that is in it.
    is_ignored: bool,
}

/// A working tree of git.
struct Repository {
    /// The canonical path of its root.
    root: PathBuf,
    /// Read only once the walk meets something that is ignored. `None` inside if that failed.
    tracked: OnceCell<Option<TrackedPaths>>,
}

impl Repository {
    fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), tracked: OnceCell::new() }
    }
}

impl Search<'_> {
    /// Adds the files under `folder` to `found`. `folder` is spelt as the user would spell it, and
    /// `canonical` is its canonical path, to compare with the paths in the `outer` scope.
    fn visit(&mut self, folder: &Path, canonical: &Path, outer: &GitScope) {
        let entries = match sorted_entries(folder) {
            Ok(entries) => entries,
            // Such as the data of a container, which is entered only on the chance that it has logs.
            Err(_) if outer.is_ignored && self.walk.takes_logs => return,
            Err(error) => {
                return self.found.push(unreadable(folder, "read the directory", &error));
            }
        };
        let has = |wanted: &str| {
            self.walk.honour_ignore && entries.iter().any(|(name, _)| name.as_os_str() == wanted)
        };
        let is_repository = has(".git");
        let own = [
            is_repository.then(|| IgnoreRules::of_repository(canonical)).flatten(),
            has(".gitignore").then(|| IgnoreRules::of_folder(canonical)).flatten(),
        ];
        let repository = is_repository.then(|| Repository::new(canonical));
        let mut scope = match &repository {
            Some(repository) => GitScope {
                rules: Vec::new(),
                repository: Some(repository),
                is_ignored: outer.is_ignored && self.walk.takes_logs,
            },
            None => outer.clone(),
        };
        scope.rules.extend(own.iter().flatten());

        let rotated = if self.walk.takes_logs { rotated_names(&entries) } else { HashSet::new() };
        for (name, kind) in &entries {
            let is_dir = kind.is_dir();
            // `eve.json` is a log if `eve.json.1` lies beside it.
            let has_been_rotated = rotated.contains(name.as_os_str().as_encoded_bytes());
            let is_log = has_been_rotated || (self.walk.takes_logs && logs::is_taken(name));
            let chosen =
                self.walk.choice.as_ref().and_then(|choose| choose(&canonical.join(name), is_dir));
            if name.as_os_str() == ".git"
                || !(is_dir || is_log || names::is_json(name) || chosen == Some(true))
            {
                continue;
            }
            let (path, canonical) = (folder.join(name), canonical.join(name));
            let is_ignored = scope.is_ignored || is_ignored(&scope.rules, &canonical, is_dir);
            let is_never_hidden =
                self.walk.takes_logs && (is_dir || is_log || names::is_json_lines(name));
            if chosen == Some(false)
                || self.is_excluded(&path, is_dir)
                || (is_ignored && !is_never_hidden && !self.is_taken_as_tracked(&scope, &canonical))
            {
                self.left_out_any = true;
            } else if is_dir {
                self.visit(&path, &canonical, &GitScope { is_ignored, ..scope.clone() });
            } else if has_been_rotated && !logs::is_log(name) && is_empty(&path) {
                // Rotation has just made it, and by its name alone it would have to hold a value.
            } else if kind.is_file() {
                self.found.push(Ok(path));
                if is_log {
                    self.logs.insert(canonical);
                }
            } else if kind.is_symlink() {
                match fs::metadata(&path) {
                    Ok(target) if target.is_file() => {
                        self.links.push(self.found.len());
                        self.found.push(Ok(path));
                    }
                    Ok(_) => {}
                    Err(error)
                        if (self.walk.skips_dangling_links || (is_ignored && is_never_hidden))
                            && error.kind() != io::ErrorKind::PermissionDenied => {}
                    Err(error) => {
                        self.found.push(unreadable(&path, "follow the link", &error));
                    }
                }
            }
        }
    }

    /// Some loggers keep a link to their newest file, whose records must not be read twice.
    fn drop_links_to_found_logs(&mut self) {
        if self.logs.is_empty() {
            return;
        }
        for &index in self.links.iter().rev() {
            if let Ok(link) = &self.found[index]
                && fs::canonicalize(link).is_ok_and(|target| self.logs.contains(&target))
            {
                _ = self.found.remove(index);
            }
        }
    }

    /// Whether the walk takes tracked files, and git tracks this file or something in this folder.
    /// An index that cannot be read is added to `found` as an error, once.
    fn is_taken_as_tracked(&mut self, scope: &GitScope, canonical: &Path) -> bool {
        let (Some(Repository { root, tracked }), true) =
            (scope.repository, self.walk.takes_tracked_files)
        else {
            return false;
        };
        let tracked = tracked.get_or_init(|| {
            let git = GitFolders::of(root);
            let report = |error: io::Error| {
                let problem = crate::io::failure("read git's index", &error)
                    .hint("it says which ignored files are tracked; --no-ignore reads them all");
                self.found.push(Err((git.own.join("index"), Box::new(problem))));
            };
            TrackedPaths::read(&git).map_err(report).ok()
        });
        let path = canonical.strip_prefix(root).unwrap_or(canonical);
        tracked.as_ref().is_some_and(|tracked| tracked.contains(path))
    }

    fn is_excluded(&self, path: &Path, is_dir: bool) -> bool {
        if self.walk.excludes.is_empty() {
            return false;
        }
        let from_root = path.strip_prefix(self.root).unwrap_or(path);
        let from_working_directory = self.relative_root.as_ref().map(|root| root.join(from_root));
        let last_match = self.walk.excludes.iter().rev().find_map(|glob| {
            match_path(glob, from_root, is_dir)
                .or_else(|| match_path(glob, from_working_directory.as_ref()?, is_dir))
        });
        last_match == Some(true)
    }
}

/// Lists a folder, sorted by name, but with rotated files before the log that they came from. The
/// listing includes each entry's type, so no file needs a `stat`.
fn sorted_entries(folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push((PathBuf::from(entry.file_name()), entry.file_type()?));
    }
    entries.sort_by_cached_key(|(name, _)| {
        let (live_name, generation) = logs::generation_of(name);
        (live_name.to_vec(), generation, name.as_os_str().to_owned())
    });
    Ok(entries)
}

/// Returns the names that the rotated files among `entries` had while they were written.
fn rotated_names(entries: &[(PathBuf, FileType)]) -> HashSet<&[u8]> {
    let generations = entries.iter().map(|(name, _)| logs::generation_of(name));
    let rotated = generations.filter(|(_, generation)| *generation != Generation::Current);
    rotated.map(|(live_name, _)| live_name).filter(|name| !name.starts_with(b"._")).collect()
}

fn is_empty(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|metadata| metadata.len() == 0)
}

fn unreadable(path: &Path, action: &str, error: &io::Error) -> Found {
    Err((path.to_owned(), Box::new(crate::io::failure(action, error))))
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// Each word is `PATH` or `PATH=LINE,LINE`.
    fn tree(files: &str) -> TempDir {
        let root = TempDir::new().unwrap();
        for file in files.split_whitespace() {
            let (name, lines) = file.split_once('=').unwrap_or((file, ""));
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, lines.replace(',', "\n")).unwrap();
        }
        root
    }

    fn list(folder: &Path, excludes: &str, honour_ignore: bool) -> String {
        let excludes: Vec<_> = excludes.split_whitespace().map(String::from).collect();
        let short = |path: &Path| path.strip_prefix(folder).unwrap().display().to_string();
        let found = DirectoryWalk::new(&excludes, honour_ignore).unwrap().files(folder);
        let found = found.iter().map(|entry| match entry {
            Ok(path) => short(path),
            Err((path, _)) => format!("!{}", short(path)),
        });
        found.collect::<Vec<_>>().join(" ").replace('\\', "/")
    }

    #[test]
    fn hidden_files_are_found_in_order_but_not_git() {
        let root = tree("b.json a/z.jsonl.gz .c/d.JSON .git/e.json f.txt .ignore=b.json");
        assert_eq!(list(root.path(), "", true), ".c/d.JSON a/z.jsonl.gz b.json");
        assert_eq!(list(root.path(), "*", true), "!");
        assert_eq!(list(&root.path().join("absent"), "", true), "!");
    }

    #[test]
    fn ignore_files_apply_up_to_the_repository_root() {
        let root = tree(
            ".gitignore=a.json,/tar/b.json tar/a.json tar/b.json tar/c.json
             git/.git/info/exclude=b.json,d.json git/.gitignore=c.json,!d.json
             git/s/a.json git/s/b.json git/s/c.json git/s/d.json
             git/.git/worktrees/w/commondir=../.. w/.git=gitdir:../git/.git/worktrees/w
             w/a.json w/b.json",
        );
        let all = "git/s/a.json git/s/d.json tar/c.json w/a.json";
        assert_eq!(list(root.path(), "", true), all);
        assert_eq!(list(&root.path().join("git/s"), "", true), "a.json d.json");
        assert_eq!(list(&root.path().join("tar"), "", true), "a.json b.json c.json");
        assert_eq!(list(&root.path().join("w"), "", false), "a.json b.json");
    }

    #[test]
    fn braces_in_an_ignore_file_are_plain_characters() {
        let root = tree(r".gitignore={a}.json,\{b\}.json a.json {a}.json {b}.json");
        assert_eq!(list(root.path(), "", true), "a.json");
    }

    #[test]
    fn excludes_are_gitignore_patterns() {
        let root = tree("a.json s/a.json s/gen/b.json t.json/c.json");
        for (excludes, left) in [
            ("a.*", "s/gen/b.json t.json/c.json"),
            ("./a.json s/gen", "s/a.json t.json/c.json"),
            ("*.json/ gen/", "a.json s/a.json"),
            ("*.json !s/a.json", "s/a.json"),
        ] {
            assert_eq!(list(root.path(), excludes, true), left, "{excludes}");
        }
        assert_eq!(DirectoryWalk::new(&["[a".into()], true).err().unwrap().code, Code::Usage);
    }

    #[test]
    fn excludes_are_also_relative_to_the_working_directory() {
        let root = tree("a.json gen/b.json");
        let walk = DirectoryWalk::new(&["*.json".into(), "!src/gen/b.json".into()], true).unwrap();
        let search = Search {
            walk: &walk,
            root: root.path(),
            relative_root: walk.relative_to_working_directory("./src".as_ref(), root.path()),
            found: Vec::new(),
            left_out_any: false,
            logs: HashSet::new(),
            links: Vec::new(),
        };
        assert!(search.is_excluded(&root.path().join("a.json"), false));
        assert!(!search.is_excluded(&root.path().join("gen/b.json"), false));
    }

    #[cfg(unix)]
    #[test]
    fn only_links_to_files_are_followed() {
        let root = tree("d/a.json");
        for (link, target) in
            [("b.json", "d/a.json"), ("c.json", "d"), ("e.json", "gone"), ("f.json", "/dev/null")]
        {
            std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
        }
        assert_eq!(list(root.path(), "", true), "b.json d/a.json !e.json");
    }
}
