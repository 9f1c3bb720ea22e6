//! Links the small libraries of `lanepipe run`. Each is empty but for a SONAME and a dependency on the driver.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const DRIVER: &str = "liblanepipe_gl_abi.so";
const PRELOAD: &str = "liblanepipe_preload.so.0";
/// The last is what libglvnd loads as the GLX vendor `lanepipe`.
const SONAMES: [&str; 7] = [
    "libEGL.so.1",
    "libGL.so.1",
    "libGLX.so.0",
    "libOpenGL.so.0",
    "libGLESv2.so.2",
    "libOSMesa.so.8",
    "libGLX_lanepipe.so.0",
];

fn link(folder: &Path, soname: &str, arguments: &[&str]) {
    let mut linker = Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()));
    linker.current_dir(folder).args(["-shared", "-nostdlib", "-s", "-Wl,-z,noexecstack", "-o", soname]);
    // An empty archive, since a linker wants some input.
    linker.arg(format!("-Wl,-soname,{soname}")).arg("empty.a").args(arguments);
    let status = linker.status().unwrap_or_else(|error| panic!("cannot run {linker:?}: {error}"));
    assert!(status.success(), "{linker:?} failed");
}

/// Links a library that needs each of the others by its name without a number. The loader then knows them under that
/// name as well as their SONAME, and prefers them to the system's for the rest of the process.
fn link_preload(folder: &Path) {
    let names = SONAMES.map(|soname| soname.rsplit_once('.').unwrap().0);
    for name in names {
        link(folder, name, &[]);
    }
    link(folder, PRELOAD, &[&["-Wl,--no-as-needed,--disable-new-dtags,-rpath,$ORIGIN"], &names[..]].concat());
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=DRIVER={DRIVER}");
    println!("cargo::rustc-env=PRELOAD={PRELOAD}");
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let mut table = String::new();
    if env::var("CARGO_CFG_TARGET_OS").unwrap() == "linux" {
        fs::write(folder.join("empty.a"), "!<arch>\n").unwrap();
        link(&folder, DRIVER, &[]);
        for soname in SONAMES {
            link(&folder, soname, &["-Wl,--no-as-needed,--disable-new-dtags,-rpath,$ORIGIN/..", DRIVER]);
        }
        link_preload(&folder);
        for soname in SONAMES.into_iter().chain([PRELOAD]) {
            table += &format!("({soname:?}, include_bytes!({:?})),", folder.join(soname));
        }
    }
    fs::write(folder.join("libraries.rs"), format!("&[{table}]")).unwrap();
}
