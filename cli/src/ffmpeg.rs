//! What reading and writing video have in common.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

pub const MISSING: &str = "video needs ffmpeg on PATH, and it cannot be started";

/// An ffmpeg that asks nothing and tells only of errors.
pub fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-nostdin", "-loglevel", "error", "-y"]);
    command
}

/// With a protocol before it, no name can be taken for an option or for another protocol.
pub fn file(path: &Path) -> OsString {
    let mut url = OsString::from("file:");
    url.push(path);
    url
}
