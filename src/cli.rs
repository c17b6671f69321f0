//! The command line. It reads files, calls the library and reports; it decides nothing else.

mod attest;
mod batch;
mod bench;
mod bound;
mod class;
mod columns;
mod convert;
mod data;
mod eval;
mod evolve;
mod files;
mod hints;
mod inspect;
mod issuer;
mod key;
mod output;
mod predict;
mod progress;
mod prove;
mod quality;
mod report;
mod train;
mod verify;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use output::{Output, note};
use std::{env, ffi::OsString, io, num::NonZeroUsize, path::Path, thread};

const MAX_THREADS_PER_CORE: usize = 4;

const EXAMPLES: &str = "\
Examples:
  zkwnn predict seven.png
  zkwnn prove seven.png -o seven.proof --message 'Ada, contest 12'
  zkwnn verify seven.proof --class 7
  zkwnn train mnist/ -o digits.wnn --recipe digits
  zkwnn prove-batch pictures/ -o proofs/ && zkwnn verify proofs/

Exit status: 0 for success, 1 for a rejected proof or a failed sample, 2 for any other error.";

/// Prove in zero knowledge what a weightless neural network says about a private input.
#[derive(Parser)]
#[command(name = "zkwnn", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output.
    #[arg(long, global = true)]
    json: bool,
    /// How many threads to use. The default is one for each core, and the most is four for each.
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    Predict(predict::Predict),
    Eval(eval::Eval),
    Train(Box<train::Train>),
    Evolve(evolve::Evolve),
    Prove(prove::Prove),
    ProveBatch(batch::ProveBatch),
    Verify(verify::Verify),
    /// Work with the keys of those who vouch for inputs.
    #[command(subcommand)]
    Issuer(issuer::Issuers),
    Attest(attest::Attest),
    Key(key::MakeKey),
    Inspect(inspect::Inspect),
    Convert(convert::Convert),
    Bench(bench::Bench),
    /// Work with public data sets.
    #[command(subcommand)]
    Data(data::Data),
    /// Print a shell's completion script.
    #[command(after_help = "Example:\n  source <(zkwnn completions bash)")]
    Completions {
        /// The shell.
        shell: clap_complete::Shell,
    },
    /// Print the manual page.
    #[command(after_help = "Example:\n  zkwnn man | man -l -")]
    Man {
        /// The command whose page to print.
        command: Option<String>,
    },
}

/// Runs the command line, and gives its exit status. It must be the first thing that a program does.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, json, threads } = Arguments::parse_from(arguments);
    let output = Output { json };
    silence_mesa();
    progress::show_derivations();
    match start_threads(threads).and_then(|()| command.run(output)) {
        Ok(true) => 0,
        Ok(false) => 1,
        Err(error) => {
            output.error(&error);
            2
        }
    }
}

/// Mesa asks the desktop which GPU it is on, and where there is no desktop, prints an error.
fn silence_mesa() {
    let has_desktop =
        env::var_os("XDG_RUNTIME_DIR").is_some_and(|path| Path::new(&path).is_absolute());
    if cfg!(target_os = "linux") && !has_desktop {
        #[expect(unsafe_code, reason = "the driver reads this switch only from the environment")]
        // SAFETY: `main` has started no other thread yet.
        unsafe {
            env::set_var("NODEVICE_SELECT", "1");
        }
    }
}

fn start_threads(asked: Option<NonZeroUsize>) -> Result<()> {
    let most = MAX_THREADS_PER_CORE * thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let asked = asked.map_or(0, NonZeroUsize::get);
    if asked > most {
        note(format!("Using {most} threads, since more would only slow this machine down."));
    }
    // Joining the pool saves handing every parallel loop to another thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(asked.min(most)).use_current_thread();
    Ok(pool.build_global()?)
}

impl Command {
    /// Whether everything was accepted, proved or answered.
    fn run(self, output: Output) -> Result<bool> {
        match self {
            Self::Prove(command) => return command.run(output),
            Self::ProveBatch(command) => return command.run(output),
            Self::Verify(command) => return command.run(output),
            Self::Key(command) => return command.run(output),
            Self::Predict(command) => return command.run(output),
            Self::Attest(command) => return command.run(output),
            Self::Issuer(command) => command.run(output)?,
            Self::Eval(command) => command.run(output)?,
            Self::Train(command) => command.run(output)?,
            Self::Evolve(command) => command.run(output)?,
            Self::Inspect(command) => command.run(output)?,
            Self::Convert(command) => command.run(output)?,
            Self::Bench(command) => command.run(output)?,
            Self::Data(command) => command.run(output)?,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "zkwnn", &mut script);
                io::copy(&mut script.as_slice(), &mut io::stdout())?;
            }
            Self::Man { command } => {
                let mut page = Arguments::command();
                page.build();
                if let Some(name) = command {
                    let found = page.find_subcommand(&name).cloned();
                    page = found.ok_or_else(|| anyhow::anyhow!("there is no command `{name}`"))?;
                }
                clap_mangen::Man::new(page).render(&mut io::stdout())?;
            }
        }
        Ok(true)
    }
}
