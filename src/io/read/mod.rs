//! An input as chunks of UTF-8, however it is stored or arrives.

mod ahead;
pub mod decode;
pub mod decompress;
pub mod plain_text;
mod shrinking;
pub mod slot;
pub mod source;
mod text_lines;
mod utf16;
