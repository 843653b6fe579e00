//! `jsaw.jsonc`. Users store it, so no key may ever be dropped or change its meaning.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::{Map, Value, json};

use super::choices::{Choices, MAX_INDENT, StyleChoice};
use super::values::{boolean, count, elements, error_at, members, one_of, string, text};
use crate::cli::reference::CONFIG_KEYS;
use crate::cli::{Lint, name_of};
use crate::diagnostic::Finding;
use crate::io::find::gitignore::{covers, own_pattern};
use crate::io::find::paths::is_address;
use crate::options::schemas::SchemaName;
use crate::tree::Node;

/// The name of the file.
pub const NAME: &str = "jsaw.jsonc";

/// Where in `jsaw.jsonc` an object of settings stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Top,
    /// An element of `overrides`.
    Override,
}

/// Returns the keys that are allowed at `level`, each with its schema.
fn key_schemas(level: Level) -> Map<String, Value> {
    let of = |kind: &str| json!({"type": kind});
    let strings = || json!({"type": "array", "items": {"type": "string"}});
    let lints = Vec::from_iter(Lint::value_variants().iter().map(name_of));
    let shared = [
        ("style", json!({"enum": StyleChoice::ALL.map(StyleChoice::name)})),
        ("indent", json!({"type": "integer", "minimum": 0, "maximum": MAX_INDENT})),
        ("tab", of("boolean")),
        ("width", json!({"type": "integer", "minimum": 0})),
        ("sortKeys", of("boolean")),
        ("deny", json!({"type": "array", "items": {"enum": lints}})),
        ("schema", of("string")),
        ("jsonc", of("boolean")),
    ];
    let own = if level == Level::Top {
        let each = json!({"type": "object", "required": ["files"], "additionalProperties": false, "properties": key_schemas(Level::Override)});
        vec![
            (
                "$schema",
                json!({"description": "Where an editor finds this schema.", "type": "string"}),
            ),
            ("include", strings()),
            ("exclude", strings()),
            ("schemaDirs", strings()),
            ("catalogs", strings()),
            ("overrides", json!({"type": "array", "items": each})),
        ]
    } else {
        vec![("files", strings())]
    };
    let described = |(key, mut schema): (&str, Value)| {
        if let Some((_, description)) = CONFIG_KEYS.iter().find(|(known, _)| *known == key) {
            schema["description"] = (*description).into();
        }
        (key.to_owned(), schema)
    };
    shared.into_iter().chain(own).map(described).collect()
}

/// Returns the JSON Schema of `jsaw.jsonc`, as text.
pub fn schema() -> String {
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": NAME,
        "description": "The settings of `jsaw check`. Paths and patterns are relative to this file.",
        "type": "object",
        "additionalProperties": false,
        "properties": key_schemas(Level::Top),
    });
    format!("{schema:#}\n")
}

/// A parsed `jsaw.jsonc`.
#[derive(Default)]
pub struct JsawConfig {
    /// The canonical path of the file's folder, which its paths and patterns are relative to.
    pub folder: PathBuf,
    pub schema_folders: Vec<PathBuf>,
    pub catalogs: Vec<PathBuf>,
    choices: Choices,
    include: Option<Gitignore>,
    exclude: Option<Gitignore>,
    overrides: Vec<Override>,
}

struct Override {
    files: Gitignore,
    /// The patterns as they were written, for a message.
    files_text: String,
    choices: Choices,
}

impl JsawConfig {
    pub fn new(folder: &Path, root: Node) -> Result<Self, Finding> {
        let (folder, choices) = (folder.to_owned(), choices(folder, root, Level::Top)?);
        let list =
            |key: &[u8]| Ok(root.member(key).map(elements).transpose()?.into_iter().flatten());
        let schema_folder = |value| match folder.join(string(value)?) {
            path if path.is_dir() => Ok(path),
            _ => Err(error_at(value, "there is no such folder")),
        };
        let schema_folders = list(b"schemaDirs")?.map(schema_folder).collect::<Result<_, _>>()?;
        let catalogs = list(b"catalogs")?.map(|it| file(&folder, it)).collect::<Result<_, _>>()?;
        let read_override = |entry: Node| {
            let choices = self::choices(&folder, entry, Level::Override)?;
            let files = entry
                .member(b"files")
                .ok_or_else(|| error_at(entry, "an override needs `files`"))?;
            let patterns =
                Vec::from_iter(elements(files)?.map(|it| String::from_utf8_lossy(it.text())));
            Ok(Override {
                files: globs(files)?,
                files_text: format!("[{}]", patterns.join(", ")),
                choices,
            })
        };
        Ok(Self {
            overrides: list(b"overrides")?.map(read_override).collect::<Result<_, _>>()?,
            include: root.member(b"include").map(globs).transpose()?,
            exclude: root.member(b"exclude").map(globs).transpose()?,
            folder,
            schema_folders,
            catalogs,
            choices,
        })
    }

    /// Returns `Some(false)` if the canonical `path` matches `exclude`, `Some(true)` if it matches
    /// only `include`, and otherwise `None`.
    pub fn includes(&self, path: &Path, is_dir: bool) -> Option<bool> {
        let path = path.strip_prefix(&self.folder).ok()?;
        if self.exclude.as_ref().is_some_and(|globs| covers(globs, path, is_dir)) {
            return Some(false);
        }
        self.include.as_ref().filter(|globs| covers(globs, path, is_dir)).map(|_| true)
    }

    /// Overrides `choices` with this file's settings for the canonical `path`. Adds the indices of
    /// the overrides that match to `used`.
    pub fn apply(&self, path: &Path, choices: &mut Choices, used: &mut BTreeSet<usize>) {
        choices.override_with(&self.choices);
        let Ok(path) = path.strip_prefix(&self.folder) else { return };
        for (index, entry) in self.overrides.iter().enumerate() {
            if covers(&entry.files, path, false) {
                choices.override_with(&entry.choices);
                used.insert(index);
            }
        }
    }

    /// Returns the `files` of each override whose index is not in `used`, as text, and whether it has
    /// a schema.
    pub fn overrides_except(&self, used: &BTreeSet<usize>) -> impl Iterator<Item = (&str, bool)> {
        let unused = self.overrides.iter().enumerate().filter(|(index, _)| !used.contains(index));
        unused.map(|(_, entry)| (entry.files_text.as_str(), entry.choices.schema.is_some()))
    }
}

/// Reads the path of a file that must exist.
fn file(folder: &Path, value: Node) -> Result<PathBuf, Finding> {
    let path = Some(folder.join(string(value)?)).filter(|path| path.is_file());
    path.ok_or_else(|| error_at(value, "there is no such file"))
}

/// Reads the settings in `object`, and refuses unknown and repeated keys.
fn choices(folder: &Path, object: Node, level: Level) -> Result<Choices, Finding> {
    let mut choices = Choices::default();
    let known = key_schemas(level);
    let mut seen = Vec::new();
    let names = Vec::from_iter(Lint::value_variants().iter().map(name_of));
    let lints = Vec::from_iter(
        names.iter().map(String::as_str).zip(Lint::value_variants().iter().copied()),
    );
    for (key, value) in members(object)? {
        let name = text(key);
        match &*name {
            _ if seen.contains(&name) => {
                return Err(error_at(key, format!("`{name}` is given twice")));
            }
            _ if !known.contains_key(&name) => {
                let likeness = |known: &&String| {
                    strsim::jaro_winkler(&name.to_lowercase(), &known.to_lowercase())
                };
                let nearest = known.keys().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
                let Finding { offset, diagnostic } = error_at(key, format!("unknown key `{name}`"));
                let hint =
                    format!("the nearest known key is `{}`", nearest.expect("there are keys"));
                return Err(Finding { offset, diagnostic: diagnostic.hint(hint) });
            }
            "style" => {
                choices.style = Some(one_of(value, &StyleChoice::ALL.map(|it| (it.name(), it)))?)
            }
            "indent" => choices.indent = Some(count(value, MAX_INDENT)?),
            "tab" => choices.tabs = Some(boolean(value)?),
            "width" => choices.width = Some(count(value, usize::MAX)?),
            "sortKeys" => choices.sort_keys = Some(boolean(value)?),
            "jsonc" => choices.jsonc = Some(boolean(value)?),
            "deny" => {
                choices.deny =
                    Some(elements(value)?.map(|it| one_of(it, &lints)).collect::<Result<_, _>>()?)
            }
            "schema" => {
                choices.schema = Some(match file(folder, value) {
                    Err(_) if is_address(&string(value)?) => SchemaName::Address(text(value)),
                    path => SchemaName::Path(path?),
                });
            }
            _ => {}
        }
        seen.push(name);
    }
    choices.tabs = choices.tabs.or(choices.indent.map(|_| false));
    Ok(choices)
}

fn globs(list: Node) -> Result<Gitignore, Finding> {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for value in elements(list)? {
        builder
            .add_line(None, &own_pattern(&string(value)?))
            .map_err(|error| error_at(value, error.to_string()))?;
    }
    builder.build().map_err(|error| error_at(list, error.to_string()))
}
