//! The schema that a file's `"$schema"` names, or else a catalog; and what is said if it cannot be
//! used.

use std::path::Path;
use std::sync::Arc;

use super::counts::FileCounts;
use super::settings::{CatalogMatch, Catalogs};
use super::tasks::FileTask;
use crate::cli::Lint;
use crate::diagnostic::{Code, Diagnostic, Finding, Severity};
use crate::io::find::{gitignore, paths};
use crate::options::formats;
use crate::options::schemas::{SchemaCache, SchemaName, UnfollowedSchema};
use crate::record::cursor::TokenKind;
use crate::run::inputs::Input;
use crate::schema::{Formats, Schema, SchemaProblem};
use crate::tree::Node;

/// Finds the schemas for each file.
pub struct SchemaFinder<'a> {
    pub cache: &'a SchemaCache,
    /// A catalog's schemas may refer to files that those of `"$schema"` may not. In one cache, the
    /// result would depend on which thread asked first.
    pub catalog_cache: SchemaCache,
    pub catalogs: &'a Catalogs,
    /// The canonical path of the working directory.
    pub working_dir: &'a Path,
    /// The canonical path of the repository's root.
    pub root: &'a Path,
}

/// Why a file is not checked against a schema that it has.
enum Unchecked {
    /// Usual where schemas are not downloaded, so the last line only counts it.
    Expected(Diagnostic),
    /// Somebody's mistake, which gets a warning or an error.
    Mistake(Diagnostic),
}

impl SchemaFinder<'_> {
    /// Returns all the schemas for a file, and what to report if one cannot be used. `root` is the
    /// file's value, or `None` for JSON Lines.
    pub fn for_file(
        &self,
        input: &Input,
        task: &FileTask,
        root: Option<Node>,
        counts: &mut FileCounts,
    ) -> (Vec<Arc<Schema>>, Option<Finding>) {
        let named = root
            .filter(|root| root.kind() == TokenKind::Object)
            .and_then(|root| root.member(b"$schema"))
            .filter(|named| named.kind() == TokenKind::String);
        let formats = formats(&task.denied);
        let found = match (named, input.path()) {
            (Some(named), path) => {
                let reference = String::from_utf8_lossy(&named.decoded()).into_owned();
                let real = &task.settings.real;
                let spelt = self.working_dir.join(path.unwrap_or(real));
                let found = self.cache.follow(&[&spelt, real], &reference, formats);
                Some(found.map_err(|why| {
                    let is_own = self.is_kept_in_repository(&reference, &why);
                    match self.explain(&reference, why, counts) {
                        Unchecked::Mistake(why) if is_own => Unchecked::Mistake(as_error(why)),
                        other => other,
                    }
                }))
            }
            (None, Some(_)) if task.settings.choices.schema.is_none() => {
                self.in_catalogs(&task.settings.real, formats, counts)
            }
            (None, _) => None,
        };
        let mut schemas = task.schemas.clone();
        let is_denied = task.denied.contains(&Lint::MissingSchema);
        let diagnostic = match found {
            Some(Ok(schema)) if !schemas.iter().any(|given| Arc::ptr_eq(given, &schema)) => {
                schemas.push(schema);
                None
            }
            Some(Err(Unchecked::Expected(why) | Unchecked::Mistake(why))) if is_denied => {
                Some(as_error(why))
            }
            Some(Err(Unchecked::Mistake(why))) => Some(why),
            _ => None,
        };
        let finding = diagnostic.map(|diagnostic| match named {
            Some(named) => {
                Finding { offset: named.start(), diagnostic: diagnostic.pointer("/$schema") }
            }
            None => Finding { offset: 0, diagnostic },
        });
        (schemas, finding)
    }

    /// Whether `reference` is the path of a schema that every clone of the repository should have.
    /// One that is installed or generated can be missing through nobody's fault.
    fn is_kept_in_repository(&self, reference: &str, why: &UnfollowedSchema) -> bool {
        let (UnfollowedSchema::NoFile(path) | UnfollowedSchema::Unusable(path, _)) = why else {
            return false;
        };
        let Ok(within) = path.strip_prefix(self.root) else { return false };
        let is_path = reference.starts_with("file:")
            || !(reference.is_empty() || paths::is_address(reference));
        // A package in `node_modules` can be a link to another place.
        let is_installed = within.iter().chain(Path::new(reference)).any(|it| it == "node_modules");
        is_path && !is_installed && !gitignore::is_ignored_within(self.root, within)
    }

    /// Returns the schema that the catalogs have for the file at `real`, or `None` if there is none.
    fn in_catalogs(
        &self,
        real: &Path,
        formats: Formats,
        counts: &mut FileCounts,
    ) -> Option<Result<Arc<Schema>, Unchecked>> {
        Some(match self.catalogs.find(real) {
            CatalogMatch::None => return None,
            CatalogMatch::One(name) => {
                let reference = match name {
                    SchemaName::Address(address) => address,
                    SchemaName::Path(_) => "",
                };
                let found = self.catalog_cache.of_catalog(name, formats);
                found.map_err(|why| self.explain(reference, why, counts))
            }
            CatalogMatch::Several => {
                counts.ambiguous = 1;
                let why = warning("several catalog entries fit this file, so none is used".into())
                    .hint("name the right schema in `$schema`, or as `schema` in jsaw.jsonc");
                Err(Unchecked::Expected(why))
            }
        })
    }

    /// Counts the schema that `reference` names as not checked, and words the reason.
    fn explain(
        &self,
        reference: &str,
        why: UnfollowedSchema,
        counts: &mut FileCounts,
    ) -> Unchecked {
        match why {
            UnfollowedSchema::NoLocalCopy => {
                let address = reference.split('#').next().unwrap_or(reference);
                counts.absent_schemas.insert(address.into());
                let why = warning(format!("there is no local copy of the schema `{reference}`"));
                Unchecked::Expected(
                    why.hint("put a copy of it in a folder, and name that with --schema-dir"),
                )
            }
            UnfollowedSchema::NoFile(_) => {
                counts.broken_schemas.insert(reference.into());
                let why = warning(format!("there is no schema `{reference}` in this repository"));
                Unchecked::Mistake(why.hint("the path is relative to this file"))
            }
            UnfollowedSchema::Unusable(path, problem) => {
                let SchemaProblem { diagnostic, is_unfound_ref, absent_addresses } = *problem;
                let Diagnostic { message, hints, place, .. } = diagnostic;
                counts.absent_schemas.extend(absent_addresses);
                let name = paths::relative(self.working_dir, &path).display().to_string();
                let line =
                    place.map(|it| format!(" on line {}", it.position.line)).unwrap_or_default();
                let why = warning(format!("`{name}` is not used as a schema: {message}{line}"));
                counts.broken_schemas.insert(name);
                let why = Diagnostic { hints, ..why };
                Unchecked::Mistake(if is_unfound_ref { as_error(why) } else { why })
            }
        }
    }
}

fn warning(message: String) -> Diagnostic {
    Diagnostic::warning(Code::MissingSchema, message)
}

fn as_error(diagnostic: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Error, ..diagnostic }
}
