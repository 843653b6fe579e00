use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: jsaw::allocator::Allocator = jsaw::allocator::Allocator::new();

fn main() -> ExitCode {
    ExitCode::from(jsaw::commands::run(jsaw::cli::parse()) as u8)
}
