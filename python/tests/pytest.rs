//! Runs the Python tests beside this file, on the libraries that Cargo has just built.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

/// Debian's, for which `make test` installs NumPy and pytest.
const PYTHON: &str = "/usr/bin/python3";

/// Lays the package out as the wheel does.
fn install(site: &Path) {
    for folder in ["lanepipe", "lanepipe.libs"] {
        fs::create_dir(site.join(folder)).unwrap();
    }
    for source in fs::read_dir("lanepipe").unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        fs::copy(&source, site.join(&source)).unwrap();
    }
    let libraries = [
        ("liblanepipe_python.so", "lanepipe/_native.abi3.so"),
        ("liblanepipe_gl_abi.so", "lanepipe.libs/liblanepipe_gl_abi.so"),
    ];
    for (built, installed) in libraries {
        fs::hard_link(env::current_exe().unwrap().with_file_name(built), site.join(installed)).unwrap();
    }
}

#[test]
fn the_python_tests_pass() {
    // The libraries are large, so they are linked from a folder on the same file system.
    let site = TempDir::with_prefix_in("python", env!("CARGO_TARGET_TMPDIR")).unwrap();
    install(site.path());
    let mut pytest = Command::new("timeout");
    pytest.args(["--signal=KILL", "900"]).arg(env::var_os("PYTHON").unwrap_or(PYTHON.into()));
    pytest.args(["-m", "pytest", "-p", "no:cacheprovider"]).arg(fs::canonicalize("tests").unwrap());
    pytest.current_dir(site.path()).env("PYTHONPATH", site.path()).env("PYTHONDONTWRITEBYTECODE", "1");
    assert!(pytest.env("PYTEST_PLUGINS", "lanepipe._plugin").status().unwrap().success());
}
