//! The folder of small libraries through which programs find the driver. Cargo cannot give a file such a name as
//! `libEGL.so.1`, so the command carries them, and writes them out when they are first needed.

use std::env;
use std::fs::{self, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

/// Each library's SONAME and bytes. They look for the driver one folder up.
const LIBRARIES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/libraries.rs"));
const DRIVER: &str = env!("DRIVER");
/// The one that depends on all the others.
pub const PRELOAD: &str = env!("PRELOAD");
const FOLDER: &str = "lanepipe-gl";
/// What names the driver to libglvnd's libEGL.
pub const VENDOR_FILE: &str = "lanepipe.json";

static DRIVER_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Names the driver's folder, for a command that is not a file of its own. The first call counts.
pub fn locate_driver(folder: PathBuf) {
    DRIVER_FOLDER.get_or_init(|| folder);
}

pub fn sonames() -> impl Iterator<Item = &'static str> {
    LIBRARIES.iter().map(|&(soname, _)| soname).filter(|&soname| soname != PRELOAD)
}

fn driver() -> Result<PathBuf> {
    if let Some(folder) = DRIVER_FOLDER.get() {
        return Ok(folder.join(DRIVER));
    }
    let command = env::current_exe().ok().or_else(as_a_shell_finds_it);
    Ok(command.context("cannot find this command's own folder")?.with_file_name(DRIVER))
}

/// This command's file, in a bare root that has no /proc to ask.
fn as_a_shell_finds_it() -> Option<PathBuf> {
    let name = PathBuf::from(env::args_os().next()?);
    if name.components().count() > 1 {
        return name.canonicalize().ok();
    }
    env::split_paths(&env::var_os("PATH")?).find_map(|folder| folder.join(&name).canonicalize().ok())
}

/// The folder, up to date: beside the driver, or in the user's cache if that cannot be written.
pub fn folder() -> Result<PathBuf> {
    let driver = driver()?;
    ensure!(
        driver.is_file(),
        "the OpenGL driver is missing: there is no {}\n\
        `cargo install` copies only the command. In lanepipe's source folder, `make install PREFIX=~/.local` or \
        `pip install .` installs it with the driver",
        driver.display()
    );
    write_beside(&driver).or_else(|_| {
        let cache = cache_for(&driver).context("neither HOME nor XDG_CACHE_HOME names a folder for the libraries")?;
        link_into(&cache, &driver)
            .and_then(|link| write_beside(&link))
            .with_context(|| format!("cannot write the OpenGL libraries in {}", cache.display()))
    })
}

fn cache_for(driver: &Path) -> Option<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let mut hasher = DefaultHasher::new();
    driver.hash(&mut hasher);
    Some(named.or_else(|| Some(env::home_dir()?.join(".cache")))?.join(format!("lanepipe/{:016x}", hasher.finish())))
}

fn link_into(folder: &Path, driver: &Path) -> io::Result<PathBuf> {
    let link = folder.join(DRIVER);
    fs::create_dir_all(folder)?;
    match symlink(driver, &link) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(link),
    }
}

fn write_beside(driver: &Path) -> io::Result<PathBuf> {
    let folder = driver.with_file_name(FOLDER);
    fs::create_dir_all(&folder)?;
    for (soname, bytes) in LIBRARIES {
        update(&folder, soname, bytes)?;
        update(&folder, soname.rsplit_once('.').map_or(soname, |(unnumbered, _)| unnumbered), bytes)?;
    }
    let vendor =
        serde_json::json!({ "file_format_version": "1.0.0", "ICD": { "library_path": driver.to_string_lossy() } });
    update(&folder, VENDOR_FILE, format!("{vendor:#}\n").as_bytes())?;
    Ok(folder)
}

/// Replaces a file in one step, since other processes may be loading it.
fn update(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let path = folder.join(name);
    if fs::read(&path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o644)).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
