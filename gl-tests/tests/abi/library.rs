//! The shared library as the dynamic linker sees it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use crate::support::{COMPILERS, DRIVER, Installation, Route, succeed};

#[test]
fn only_the_api_is_exported() {
    let symbols =
        succeed(Installation::new().command("nm").args(["-D", "--defined-only", "--format=just-symbols", DRIVER]));
    let is_api = |name: &str| {
        let rests = ["gl", "egl", "OSMesa"].into_iter().filter_map(|prefix| name.strip_prefix(prefix));
        rests.into_iter().any(|rest| rest.starts_with(char::is_uppercase))
    };
    assert_eq!(Vec::from_iter(symbols.lines().filter(|name| !is_api(name))), ["__egl_Main", "__glx_Main"]);
}

/// LLVM's static objects must outlive any compile that an exit overtakes.
#[test]
fn it_registers_no_destructor_for_the_exit() {
    let imports = succeed(Installation::new().command("nm").args(["-D", "--undefined-only", DRIVER]));
    assert!(imports.contains(" malloc") && !imports.contains("__cxa_atexit"), "{imports}");
}

#[test]
fn it_stays_loaded_and_needs_no_graphics_library() {
    let dynamic = succeed(Installation::new().command("readelf").args(["--dynamic", DRIVER]));
    assert!(dynamic.contains("NODELETE"), "{dynamic}");
    for line in dynamic.lines().filter(|line| line.contains("NEEDED")) {
        assert!(!["GL", "libX", "xcb", "LLVM"].iter().any(|name| line.contains(name)), "{line}");
    }
}

/// The system has libglvnd with its development packages, which these names must all hide.
#[test]
fn each_library_opens_with_and_without_its_number() {
    let installation = Installation::new().compile("c/loader.c", "-ldl");
    for soname in ["libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libOpenGL.so.0", "libGLESv2.so.2", "libOSMesa.so.8"] {
        let unnumbered = soname.rsplit_once('.').unwrap().0;
        succeed(installation.program(Route::Direct, "").args([unnumbered, soname]));
        let dynamic =
            succeed(installation.command("readelf").args(["--dynamic", &format!("lanepipe-gl/{unnumbered}")]));
        assert!(dynamic.contains(&format!("soname: [{soname}]")), "{dynamic}");
    }
}

#[test]
fn every_function_of_the_registry_resolves() {
    let installation = Installation::new().compile("c/guest.c", "-lEGL -lGL -ldl");
    let prototypes = str::from_utf8(khronos_api::GL_XML).unwrap().split("</name></proto>");
    let names: Vec<_> = prototypes.filter_map(|text| text.rsplit_once("<name>")).map(|(_, name)| name).collect();
    assert!(names.len() > 3000);
    fs::write(installation.path("names"), names[..names.len() - 1].join("\n") + "\nglNoSuchFunction").unwrap();
    let mut run = installation.program(Route::Direct, "");
    run.arg("each_name_on_stdin_resolves").stdin(File::open(installation.path("names")).unwrap());
    assert_eq!(succeed(&mut run), "glNoSuchFunction\n");
}

/// Mesa's is among them.
#[test]
fn it_works_beside_each_llvm_of_the_system() {
    let installation = Installation::new().compile("c/guest.c", "-lEGL -lGL -ldl");
    let known = succeed(installation.command("/sbin/ldconfig").arg("-p"));
    let paths = known.lines().filter(|line| line.contains("libLLVM")).filter_map(|line| line.split(" => ").nth(1));
    let others: BTreeMap<_, _> = paths.map(|path| (Path::new(path).canonicalize().unwrap(), path)).collect();
    assert!(!others.is_empty(), "the system has no libLLVM");
    for other in others.values() {
        for preload in ["", other] {
            let mut run = installation.lanepipe(&format!("run --backend {} -- env", COMPILERS[COMPILERS.len() - 1]));
            succeed(
                run.args([&format!("LD_PRELOAD={preload}"), "./program", "another_llvm_is_loaded"])
                    .env("OTHER_LLVM", other),
            );
        }
    }
}
