//! What `validate` checks beyond the grammar: `--deny` and `--schema`.

use super::held::Held;
use super::lint::Linter;
pub use super::lint::Lints;
use super::schema::Schema;
use super::{Chunk, Fragment, Halt, Job, Memory, Output, Plan};

pub struct Check {
    pub lints: Lints,
    pub schema: Option<Schema>,
    pub max_value: u64,
}

impl Check {
    pub fn is_needed(&self) -> bool {
        self.lints != Lints::default() || self.schema.is_some()
    }
}

impl Plan for Check {
    fn memory(&self) -> Memory {
        Memory::Record
    }

    fn job(&self) -> Box<dyn Job + '_> {
        Box::new(Checker {
            linter: (self.lints != Lints::default())
                .then(|| Linter::new(self.lints, self.max_value)),
            schema: self.schema.as_ref(),
            held: Held::new("a record under --schema", self.max_value),
        })
    }
}

struct Checker<'a> {
    linter: Option<Linter>,
    schema: Option<&'a Schema>,
    held: Held,
}

impl Job for Checker<'_> {
    fn feed(
        &mut self,
        chunk: &Chunk,
        fragments: &[Fragment],
        out: &mut Output,
    ) -> Result<(), Halt> {
        for fragment in fragments {
            // The lints see no more of a record than the schema's limit lets in, so that what they
            // report before a refusal does not depend on where the chunks end.
            let admitted =
                if self.schema.is_some() { self.held.clip(chunk, fragment) } else { *fragment };
            if let Some(linter) = &mut self.linter {
                linter.feed(chunk, &admitted, out)?;
            }
            if let Some(schema) = self.schema {
                let violations =
                    self.held.examine(chunk, fragment, |record| schema.check(record))?;
                violations.into_iter().try_for_each(|violation| out.report(violation))?;
            }
        }
        Ok(())
    }
}
