//! `--schema`: JSON Schema by the jsonschema crate, with positions and a bounded stack.

mod chain;
mod files;
mod locate;
#[cfg(test)]
mod tests;
mod tree;
mod view;
mod violation;

use std::cell::Cell;
use std::fmt::Display;
use std::path::Path;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, ReferencingError, Registry, Validator};

use self::chain::MAX_CHAIN;
use self::files::LocalFiles;
use self::tree::Node;
use self::view::{Metered, View};
use self::violation::Violation;
use super::stack;
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Finding};

/// How deep a record may nest.
pub const MAX_DEPTH: usize = 1000;
/// How many subschemas may be under way at once. A schema with long chains allows less depth.
const MAX_STEPS: usize = 16_384;
const STACK_PER_STEP: usize = if cfg!(debug_assertions) { 8 << 10 } else { 4 << 10 };
const STACK_TO_COMPILE: usize = 64 << 20;
/// How many errors the validator may make to explain one record, in failed alternatives too.
const BASE_ERRORS: usize = 100_000;
const ERRORS_PER_BYTE: usize = 8;

pub struct Schema {
    validator: Validator<Metered>,
    files: LocalFiles,
    /// The most subschemas that can be under way for each level of a record.
    steps_per_level: usize,
}

impl Schema {
    /// `text` is the valid JSON that `path` holds. The message of an error leaves the path out.
    pub fn compile(path: &Path, text: &[u8]) -> Result<Self, Diagnostic> {
        stack::with_room(STACK_TO_COMPILE, || Self::compile_on_this_stack(path, text))?
    }

    fn compile_on_this_stack(path: &Path, text: &[u8]) -> Result<Self, Diagnostic> {
        let schema = files::parse(text).map_err(invalid)?;
        let uri = files::file_uri(path).map_err(invalid)?;
        let files = LocalFiles::beside(&uri, &schema);
        let unresolved = |error: &ReferencingError| match error {
            ReferencingError::Unretrievable { uri, source } => {
                invalid(format!("cannot read `{}`: {source}", files.shorten(uri)))
            }
            ReferencingError::UnknownSpecification { specification } => {
                invalid(format!("unknown `$schema`: {specification}"))
                    .hint("drafts 4, 6, 7, 2019-09 and 2020-12 are known")
            }
            other => invalid(other),
        };

        let registry = Registry::new()
            .retriever(files.clone())
            .draft(Draft::default().detect(&schema))
            .skip_ignored_conditionals()
            .add(&uri, &schema)
            .and_then(|builder| builder.prepare())
            .map_err(|error| unresolved(&error))?;
        let root = jsonschema::uri::from_str(&uri).map_err(invalid)?;
        let steps_per_level = chain::longest(&registry, root).ok_or_else(|| {
            invalid(format!(
                "it chains more than {MAX_CHAIN} subschemas on one value, the limit of --schema"
            ))
        })?;
        let validator = jsonschema::options_for::<Metered>()
            .with_base_uri(uri)
            .with_registry(&registry)
            .with_retriever(files.clone())
            .build(&schema)
            .map_err(|error| match error.kind() {
                ValidationErrorKind::Referencing(error) => unresolved(error),
                _ => invalid(violation::describe(&error, error.instance())),
            })?;
        Ok(Self { validator, files, steps_per_level })
    }

    /// Every violation in `record`, by offset.
    pub fn check(&self, record: &[u8]) -> Vec<Finding> {
        let max_depth = MAX_DEPTH.min(MAX_STEPS / self.steps_per_level);
        let (value, depth) = match tree::build(record, max_depth) {
            Ok(built) => built,
            Err(offset) => {
                let message =
                    format!("nesting is deeper than {max_depth} levels, the limit of --schema");
                return vec![Finding {
                    offset,
                    diagnostic: Diagnostic::error(Code::MaxDepth, message),
                }];
            }
        };
        stack::with_room((depth + 1) * self.steps_per_level * STACK_PER_STEP, move || {
            let is_valid = self.validator.is_valid(View::new(&value, &Cell::new(usize::MAX)));
            if is_valid { Vec::new() } else { self.explain(record, &value) }
        })
        .unwrap_or_else(|diagnostic| vec![Finding { offset: 0, diagnostic }])
    }

    #[cold]
    fn explain(&self, record: &[u8], value: &Node) -> Vec<Finding> {
        let errors_left = Cell::new(BASE_ERRORS + ERRORS_PER_BYTE * record.len());
        let errors = self.validator.iter_errors(View::new(value, &errors_left)).into_errors();
        // No findings would pass the record as valid.
        if errors_left.get() == 0 || errors.is_empty() {
            return vec![Finding { offset: 0, diagnostic: violation::unexplained() }];
        }
        let mut violations = Vec::new();
        for error in errors {
            let keyword = match error.absolute_keyword_location() {
                Some(uri) => self.files.shorten(uri.as_str()),
                None => format!("#{}", error.schema_path()),
            };
            let note = format!("the rule is at {keyword}");
            violations
                .extend(Violation::split(&error, value).into_iter().map(|one| (one, note.clone())));
        }
        let offsets =
            locate::locate(record, violations.iter().map(|(one, _)| one.pointer.as_str()));
        let mut findings = Vec::with_capacity(violations.len());
        for ((Violation { pointer, blames_key, message }, note), at) in
            violations.into_iter().zip(offsets)
        {
            findings.push(Finding {
                offset: if blames_key { at.key } else { at.value },
                diagnostic: Diagnostic::error(Code::Schema, message).pointer(pointer).note(note),
            });
        }
        findings.sort_by(|a, b| sort_key(a).cmp(&sort_key(b)));
        // Two routes through the schema can lead to one rule.
        findings.dedup();
        findings
    }
}

fn sort_key(finding: &Finding) -> impl Ord {
    (finding.offset, &finding.diagnostic.note, &finding.diagnostic.message)
}

fn invalid(reason: impl Display) -> Diagnostic {
    Diagnostic::error(Code::Usage, format!("invalid schema: {reason}"))
}
