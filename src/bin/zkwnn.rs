//! The command line.

fn main() -> std::process::ExitCode {
    zkwnn::cli::main()
}
