//! The `ironform` command.

fn main() -> std::process::ExitCode {
    ironform_codegen::cli::run(std::env::args_os())
}
