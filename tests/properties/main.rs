//! Seeded properties of the engine, run in this process so that chunks can be tiny.

mod agreement;
mod generate;
mod harness;
