//! Links emitted objects to a small C driver, and runs them in processes of their own architecture.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use lanepipe::{Emit, EmitOptions, Source, emit};
use tempfile::TempDir;

/// A target, and how to link and run a program for it.
#[derive(Clone, Copy, Debug)]
pub struct Platform {
    /// For people.
    pub name: &'static str,
    triple: &'static str,
    cpu: &'static str,
    /// Whether the CPU has a fused multiply-add.
    pub fma: bool,
    compiler: &'static str,
    /// Without one, the program runs on this CPU.
    emulator: Option<&'static str>,
}

/// x86-64 with AVX2.
pub const X86_64: Platform =
    Platform { name: "x86-64-avx2", triple: "x86_64", cpu: "haswell", fma: true, compiler: "gcc", emulator: None };
/// i386 with AVX2.
pub const I386_AVX2: Platform = Platform { name: "i386-avx2", triple: "i386", compiler: "gcc -m32", ..X86_64 };
/// i386 with SSE2 alone.
pub const I386_SSE2: Platform = Platform { name: "i386-sse2", cpu: "pentium4", fma: false, ..I386_AVX2 };
/// aarch64, under QEMU.
pub const AARCH64: Platform = Platform {
    name: "aarch64",
    triple: "aarch64",
    cpu: "generic",
    fma: true,
    compiler: "clang-22 --target=aarch64-linux-gnu -nostdlib -static -fuse-ld=lld \
               -isystem /usr/aarch64-linux-gnu/include bare-aarch64.c",
    emulator: Some("qemu-aarch64"),
};

impl Platform {
    /// The options that emit for it.
    pub fn options(&self) -> EmitOptions {
        let mut options = EmitOptions::default();
        (options.target, options.cpu, options.fma) = (Some(self.triple.into()), Some(self.cpu.into()), self.fma);
        options
    }
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Runs a command to its end.
///
/// # Panics
/// If it is not installed, or fails.
pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}: {}\n{out}{err}", output.status);
    output
}

/// A shader's object file and header, in a folder with the driver's sources.
#[derive(Debug)]
pub struct Object {
    platform: Platform,
    folder: TempDir,
}

impl Object {
    /// Compiles `source`. The options are the platform's own, or those with changes.
    pub fn new(platform: Platform, source: &Source, options: &EmitOptions) -> Self {
        let folder = TempDir::new().unwrap();
        for (what, name) in [(Emit::Object, "shader.o"), (Emit::Header, "shader.h")] {
            let emitted = emit(source, what, options).unwrap_or_else(|error| panic!("{error}"));
            fs::write(folder.path().join(name), emitted.bytes).unwrap();
        }
        for name in ["driver.c", "bare-aarch64.c"] {
            fs::copy(repository("llvm-tests/c").join(name), folder.path().join(name)).unwrap();
        }
        Object { platform, folder }
    }

    /// Links the driver. `setup` is C that changes its `state`, `uniforms`, `job`, `depths`, `stop`, `cut_x` and `cut_y`.
    pub fn link(&self, setup: &str) -> &Self {
        fs::write(self.folder.path().join("setup.h"), setup).unwrap();
        let mut words = self.platform.compiler.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args(["-Wall", "-Wextra", "-Werror", "driver.c", "shader.o", "-o", "driver"]);
        succeed(command.current_dir(&self.folder));
        self
    }

    /// Draws this many frames, and gives the last one's words, or else the exit status.
    pub fn run(&self, frames: u32, texels: &[u32]) -> Result<Vec<u32>, Option<i32>> {
        let [driver, input] = ["driver", "input"].map(|name| self.folder.path().join(name));
        fs::write(&input, bytemuck::cast_slice(&[&[frames], texels].concat())).unwrap();
        let mut command = self.platform.emulator.map_or_else(|| Command::new(&driver), Command::new);
        command.args(self.platform.emulator.map(|_| &driver)).stdin(File::open(input).unwrap());
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        if output.status.success() {
            Ok(bytemuck::pod_collect_to_vec(&output.stdout))
        } else {
            Err(output.status.code())
        }
    }
}
