//! Shell sessions that are written down, and run again: the manual's, and those that pin a release.
#![cfg(unix)]

mod manual;
mod recipes;
mod released;
mod shell;
