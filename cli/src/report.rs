//! Everything that the command says. Unlike `println!`, none of it panics when a stream is closed.

use std::fmt::{self, Display};
use std::io::{self, StdoutLock, Write};

use anyhow::Context;

/// A wrong use of the command that shows only after its arguments are parsed.
#[derive(Debug)]
pub struct Usage(pub String);

impl Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Writes each item on a line of standard error.
pub fn lines(items: impl IntoIterator<Item = impl Display>) {
    let text: String = items.into_iter().map(|item| format!("{item}\n")).collect();
    io::stderr().write_all(text.as_bytes()).ok();
}

pub fn warning(message: impl Display) {
    lines([format_args!("warning: {message}")]);
}

/// Prints an error, and gives the exit status for it.
pub fn failure(error: &anyhow::Error) -> u8 {
    match error.chain().next().and_then(|outermost| outermost.downcast_ref::<lanepipe::Error>()) {
        Some(error) => lines(error.to_diagnostics()),
        None => lines([format_args!("error: {error:#}")]),
    }
    if error.is::<Usage>() { 2 } else { 1 }
}

/// Lets `write` have standard output.
pub fn to_stdout(write: impl FnOnce(&mut StdoutLock) -> io::Result<()>) -> anyhow::Result<()> {
    write(&mut io::stdout().lock()).context("cannot write to standard output")
}
