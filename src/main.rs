//! The `keygrid` command.

fn main() -> std::process::ExitCode {
    keygrid::cli::run(keygrid::Registry::builtin())
}
