//! The command line.

fn main() -> std::process::ExitCode {
    zkwnn::cli::main(std::env::args_os()).into()
}
