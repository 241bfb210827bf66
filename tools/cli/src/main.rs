//! Cargo builds a library beside the crates that it needs, and a binary only after them.

fn main() -> std::process::ExitCode {
    cf_tools::main()
}
