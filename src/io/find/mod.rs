//! Which files are JSON, and of what kind.

mod git_index;
mod git_pattern;
pub mod gitignore;
pub mod logs;
pub mod names;
pub mod paths;
pub mod tool_file;
pub mod walk;
pub mod wildcards;
