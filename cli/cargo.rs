//! `cargo evmgate`: runs the `evmgate` that is installed beside it.

use std::env;
use std::process::{Command, ExitCode};

const INCOMPLETE: u8 = 2;

fn main() -> ExitCode {
    let mut args = env::args_os().skip(1).peekable();
    // cargo passes the subcommand's name again.
    args.next_if(|first| first == "evmgate");
    let program = env::current_exe().map(|own| own.with_file_name(format!("evmgate{}", env::consts::EXE_SUFFIX)));
    match program.and_then(|program| Command::new(program).args(args).status()) {
        Ok(status) => status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(INCOMPLETE).into(),
        Err(error) => {
            eprintln!("error: cannot run the `evmgate` beside `cargo-evmgate`: {error}");
            INCOMPLETE.into()
        }
    }
}
