//! The inside of the `jsaw` binary, exposed for its tests, benchmarks and fuzz targets only.
//! Nothing here is stable: the command line is the interface.
#![doc(hidden)]

pub mod code;
pub mod diagnostic;
pub mod fault;
pub mod kernel;
pub mod scan;
