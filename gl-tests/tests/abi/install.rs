//! `scripts/install.sh`, which `make install` runs and `make dist` ships.

use std::fs;
use std::process::Command;

use crate::support::{Installation, complaint, succeed};

fn install(from: &Installation, arguments: &[&str]) -> Command {
    let mut command = from.command(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/install.sh"));
    command.args(arguments).env("FROM", from.folder());
    command
}

#[test]
fn an_installed_command_finds_its_driver() {
    let built = Installation::new().compile("c/loader.c", "-ldl");
    for _ in 0..2 {
        succeed(&mut install(&built, &["my prefix"]));
    }
    assert!(built.path("my prefix/lib/lanepipe/lanepipe-gl/libEGL.so.1").is_file());
    succeed(built.command(built.path("my prefix/bin/lanepipe")).args(["run", "./program", "libEGL.so", "libEGL.so.1"]));
    assert!(complaint(&mut install(&built, &["--register"]), 2).contains("Usage"));
}

#[test]
fn the_vendor_file_comes_after_mesas_and_names_the_driver() {
    let built = Installation::new();
    succeed(install(&built, &["--register", "/opt/a\"b"]).env("DESTDIR", built.path("stage")));
    assert!(built.path("stage/opt/a\"b/bin/lanepipe").is_file());
    let vendor = fs::read_to_string(built.path("stage/usr/share/glvnd/egl_vendor.d/90_lanepipe.json")).unwrap();
    assert!(vendor.contains(r#""library_path": "/opt/a\"b/lib/lanepipe/liblanepipe_gl_abi.so""#), "{vendor}");
}
