//! The settings that `check` finds for each file. From the weakest: `.editorconfig`, Prettier's
//! configuration, `jsaw.jsonc`, and the flags.

mod catalog;
mod choices;
mod editorconfig;
mod folders;
mod formatters;
mod glob;
mod obstacle;
mod own;
mod pragma;
mod prettier;
mod values;
mod yaml;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub use catalog::{CatalogMatch, Catalogs};
pub use choices::{Choices, StyleChoice};
use ignore::gitignore::Gitignore;
pub use obstacle::LeftAlone;
pub use own::{NAME, schema};
pub use values::FileProblem;

use self::choices::PrettierParser;
use self::folders::{FolderCache, SettingsFolder, ToolSettings};
use self::obstacle::Obstacle;
use self::own::JsawConfig;
use crate::diagnostic::{Code, Diagnostic};
use crate::io::failure;
use crate::io::find::gitignore::{LetterCase, covers, read_ignore_file, repository_of};
use crate::io::find::names::{self, Compression};
use crate::io::find::paths;
use crate::io::find::walk::{DirectoryWalk, EntryFilter};

/// Which `jsaw.jsonc` to read.
#[derive(Clone, PartialEq, Eq)]
pub enum ConfigChoice {
    /// The one nearest to the working directory, if there is any.
    Nearest,
    Named(PathBuf),
    None,
}

/// How a file came to be checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FoundBy {
    CommandLine,
    Walk,
}

/// The strongest source that has said how a file is to be laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LayoutSource {
    /// Prettier's defaults apply, as adjusted by any `.editorconfig`.
    Default,
    /// The settings of Prettier or of another formatter, or any that cannot be read.
    Formatter,
    /// `jsaw.jsonc` or a flag.
    Jsaw,
}

/// The merged settings for one file.
#[derive(Clone)]
pub struct FileSettings {
    pub choices: Choices,
    /// The canonical path by which the settings were found. For a named link, it is the target's.
    pub real: PathBuf,
    /// Whether the file is a symbolic link that a walk has found.
    pub is_walked_link: bool,
    pub layout_source: LayoutSource,
}

/// Finds the settings for each file, and notes what the run should say about them at its end.
pub struct Settings {
    /// The canonical path of the working directory.
    pub working_dir: PathBuf,
    /// The root of the working directory's repository, or else the working directory.
    pub root: PathBuf,
    /// The path of the `jsaw.jsonc` in use.
    pub config_path: Option<PathBuf>,
    config: Arc<JsawConfig>,
    flags: Choices,
    /// The patterns of the files that Prettier would not format, relative to the working directory.
    ignore_files: Vec<Gitignore>,
    folders: FolderCache,
    /// The indices of the overrides in `jsaw.jsonc` that have matched a file.
    used_overrides: BTreeSet<usize>,
    /// Each other `jsaw.jsonc` that is the nearest to a file.
    other_configs: BTreeSet<PathBuf>,
    /// The settings that have kept a file from getting a layout.
    pub left_alone: BTreeSet<LeftAlone>,
}

impl Settings {
    /// `flags` override every file. Without `obeys_gitignore`, a file that git ignores gets a layout
    /// too.
    pub fn new(
        config: &ConfigChoice,
        flags: &Choices,
        obeys_gitignore: bool,
    ) -> Result<Self, FileProblem> {
        let working_dir = canonical(".".as_ref())?;
        let config_path = match config {
            ConfigChoice::Named(path) => Some(path.clone()),
            ConfigChoice::Nearest => {
                working_dir.ancestors().map(|folder| folder.join(NAME)).find(|path| path.is_file())
            }
            ConfigChoice::None => None,
        };
        let mut config = None;
        if let Some(path) = &config_path {
            let folder = folder_of(path)?;
            config = values::read(path, |root| JsawConfig::new(&folder, root))?;
        }
        let ignore_files =
            [".prettierignore"].into_iter().chain(obeys_gitignore.then_some(".gitignore"));
        Ok(Self {
            root: repository_of(&working_dir).unwrap_or(&working_dir).to_owned(),
            working_dir,
            config_path,
            config: Arc::new(config.unwrap_or_default()),
            flags: flags.clone(),
            ignore_files: Vec::from_iter(
                ignore_files
                    .filter_map(|name| read_ignore_file(name.as_ref(), LetterCase::Ignored)),
            ),
            folders: FolderCache::default(),
            used_overrides: BTreeSet::new(),
            other_configs: BTreeSet::new(),
            left_alone: BTreeSet::new(),
        })
    }

    pub fn schema_folders(&self) -> &[PathBuf] {
        &self.config.schema_folders
    }

    /// Reads the catalogs that are `named` by flags, and those of `jsaw.jsonc`.
    pub fn catalogs(&self, named: &[PathBuf]) -> Result<Catalogs, FileProblem> {
        let mut located = Vec::new();
        for path in named.iter().chain(&self.config.catalogs) {
            located.push((path.as_path(), folder_of(path)?));
        }
        Catalogs::read(located)
    }

    /// Returns a filter with which a directory walk obeys `include` and `exclude`, and takes the
    /// files that are JSON by convention.
    pub fn entry_filter(&self) -> EntryFilter {
        let config = Arc::clone(&self.config);
        Box::new(move |path, is_dir| {
            config.includes(path, is_dir).or(names::is_json_by_convention(path).then_some(true))
        })
    }

    /// Returns the merged settings for a file, or `None` if it is excluded. Standard input, which
    /// has no path, is taken to lie in the working directory.
    pub fn for_file(
        &mut self,
        path: Option<&Path>,
        found_by: FoundBy,
    ) -> Result<Option<FileSettings>, FileProblem> {
        let path = path.unwrap_or("-.json".as_ref());
        let spelt = self.working_dir.join(path);
        let (mut folder, mut real) = self.locate(&spelt);
        let is_link = real.file_name().is_some_and(|name| folder.links.contains(name));
        let is_walked_link = is_link && found_by == FoundBy::Walk;
        // A folder on the way can be a link too.
        let mut leads_outside = !real.starts_with(&self.root)
            && paths::followed_by(self.working_dir.clone(), path).starts_with(&self.root);
        let mut is_excluded = self.config.includes(&real, false) == Some(false);
        if is_link && !is_walked_link {
            let home = repository_of(&folder.path).unwrap_or(&self.root).to_owned();
            (folder, real) = self.locate(&paths::resolved(&real));
            leads_outside |= !real.starts_with(home);
            is_excluded |= self.config.includes(&real, false) == Some(false);
        }
        if is_excluded {
            return Ok(None);
        }

        if folder.nearest_config != self.config_path {
            self.other_configs.extend(folder.nearest_config.clone());
        }
        let mut own = Choices::default();
        self.config.apply(&real, &mut own, &mut self.used_overrides);
        own.override_with(&self.flags);
        let is_notebook = names::extension(&real) == "ipynb";
        own.deny = own.deny.or(is_notebook.then(Vec::new));
        let has_no_layout = is_notebook
            || names::is_generated(&real)
            || names::is_json_lines(&real)
            || Compression::by_suffix(&real) != Compression::None;
        if has_no_layout || is_walked_link || leads_outside || self.is_ignored_by_prettier(&real) {
            own.style = Some(StyleChoice::None);
        }
        let (choices, layout_source) = self.merge(folder.settings_for(&real), &own)?;
        Ok(Some(FileSettings { choices, real, is_walked_link, layout_source }))
    }

    /// Returns a finding for each `jsaw.jsonc` that is the nearest to some file, but is not in use.
    /// If the run `rewrites` files, one outside the folder of the settings in use is a refusal: the
    /// run was started in the wrong place, and would lay out files that those settings protect.
    pub fn unused_configs(&self, rewrites: bool) -> Vec<Diagnostic> {
        let finding = |path: &PathBuf| {
            let name = paths::relative(&self.working_dir, path);
            let message = format!(
                "{} is not read: only the {NAME} nearest to the working directory is",
                name.display()
            );
            let is_nested = self.config_path.is_some() && path.starts_with(&self.config.folder);
            let finding = if rewrites && !is_nested {
                Diagnostic::refusal(Code::Usage, message)
            } else {
                Diagnostic::warning(Code::Usage, message)
            };
            finding.hint("run jsaw in that file's folder, or name the settings with --config")
        };
        self.other_configs.iter().map(finding).collect()
    }

    /// Returns a problem for each override in `jsaw.jsonc` that has matched no file under `paths`.
    /// It is an error if the override has a schema and `paths` hold the whole tree: the files have
    /// then been moved, and nothing checks them any more. Any other is a warning.
    pub fn unused_overrides(&self, paths: &[PathBuf], obeys_gitignore: bool) -> Vec<FileProblem> {
        let Some(config_path) = &self.config_path else { return Vec::new() };
        let mut used = self.used_overrides.clone();
        let holds_tree =
            |path: &PathBuf| path.canonicalize().is_ok_and(|it| self.config.folder.starts_with(it));
        let may_fail = self.config.overrides_except(&used).any(|(_, has_schema)| has_schema)
            && paths.iter().any(holds_tree);
        if may_fail {
            // The files may be there, and only left out of this run by `--exclude`.
            let mut walk = DirectoryWalk::new(&[], obeys_gitignore).expect("there is no pattern");
            walk.takes_tracked_files = true;
            walk.choice = Some(self.entry_filter());
            for path in walk.files(&self.config.folder).into_iter().flatten() {
                self.config.apply(&path, &mut Choices::default(), &mut used);
            }
        }
        let problem = |(patterns, has_schema)| {
            let message = format!("the override for {patterns} matched no file");
            let diagnostic = if has_schema && may_fail {
                Diagnostic::error(Code::MissingSchema, message + ", so its schema checks nothing")
            } else {
                Diagnostic::warning(Code::Usage, message)
            };
            (
                config_path.clone(),
                diagnostic.hint("its patterns are relative to the folder of this file"),
            )
        };
        self.config.overrides_except(&used).map(problem).collect()
    }

    /// Puts jsaw's `own` settings over those of other tools, and decides what an obstacle means.
    fn merge(
        &mut self,
        ToolSettings { mut choices, has_formatter, obstacle }: ToolSettings,
        own: &Choices,
    ) -> Result<(Choices, LayoutSource), FileProblem> {
        let source = if own.gives_layout() {
            LayoutSource::Jsaw
        } else if has_formatter {
            LayoutSource::Formatter
        } else {
            LayoutSource::Default
        };
        choices.jsonc = (choices.parser == Some(PrettierParser::Jsonc)).then_some(true);
        choices.override_with(own);
        match obstacle {
            Some(Obstacle::Mistake(mistake)) if own.style != Some(StyleChoice::None) => {
                return Err(mistake);
            }
            Some(Obstacle::Unreadable(reason)) if source != LayoutSource::Jsaw => {
                choices.style = Some(StyleChoice::None);
                self.left_alone.insert(reason);
                return Ok((choices, LayoutSource::Formatter));
            }
            _ => {}
        }
        Ok((choices, source))
    }

    /// Returns the folder of the file at an absolute path, and the file's path from that folder's
    /// canonical one.
    fn locate(&mut self, path: &Path) -> (Rc<SettingsFolder>, PathBuf) {
        let folder = self.folders.get(path.parent().unwrap_or(path));
        let real = folder.path.join(path.file_name().unwrap_or_default());
        (folder, real)
    }

    /// Whether the way to the file leads through `node_modules`, or matches an ignore file.
    fn is_ignored_by_prettier(&self, real: &Path) -> bool {
        let path = paths::relative(&self.working_dir, real);
        // A pattern such as `.*` or `tmp` is not meant for the way to a file elsewhere.
        let is_inside = !path.starts_with("..");
        path.iter().any(|part| part.eq_ignore_ascii_case("node_modules"))
            || (is_inside && self.ignore_files.iter().any(|globs| covers(globs, &path, false)))
    }
}

fn canonical(path: &Path) -> Result<PathBuf, FileProblem> {
    path.canonicalize().map_err(|error| (path.to_owned(), failure("open", &error)))
}

/// Returns the canonical path of the folder that the file at `path` is in.
fn folder_of(path: &Path) -> Result<PathBuf, FileProblem> {
    canonical(path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".as_ref()))
}
