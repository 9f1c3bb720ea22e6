//! Generates the GL entry points, from Khronos's registry and the methods of `lanepipe_gl::Context`.

#[allow(dead_code)]
#[path = "../../gl/src/api.rs"]
mod api;
mod classes;
mod entry;
#[path = "../../gl/src/extensions.rs"]
mod extensions;
mod methods;
mod registry;
mod window_systems;

use std::fs;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=../gl/src");
    println!("cargo::rerun-if-changed=src");
    // Our table of addresses must hold our own functions, even where libglvnd exports the same names.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-Bsymbolic");
    // libglvnd unloads its vendors, but our threads and handlers live on.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,liblanepipe_gl_abi.so");
    // See src/exit.rs.
    println!("cargo::rustc-cdylib-link-arg=-Wl,--wrap=__cxa_atexit");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let by_hand = window_systems::exports(Path::new("src"))?;
    let mut commands = registry::commands()?;
    commands.retain(|name, _| !by_hand.contains(name));
    let methods = methods::find(Path::new("../gl/src"))?;
    fs::write(out.join("entry_points.rs"), entry::write_all(&commands, &methods)?)?;
    fs::write(out.join("addresses.rs"), window_systems::addresses(&by_hand)?)?;
    fs::write(out.join("egl.rs"), window_systems::enums(khronos_api::EGL_XML, "EGL_")?)?;
    Ok(fs::write(out.join("glx.rs"), window_systems::enums(khronos_api::GLX_XML, "GLX_")?)?)
}
