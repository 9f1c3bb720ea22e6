//! The benchmark, run small. It needs Mesa.

use std::collections::HashSet;
use std::process::{Command, Output};
use std::{env, fs};

fn versus(args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lanepipe-versus"));
    command.args(args).args(["--frames", "1", "--backend", "cranelift"]).output().unwrap()
}

/// The numbers in the row of this name: the percentage of matching pixels, then times and ratios.
fn row(output: &Output, name: &str) -> Vec<f64> {
    let table = String::from_utf8_lossy(&output.stdout);
    let numbers = table.lines().find_map(|line| line.strip_prefix(name));
    let numbers = numbers.unwrap_or_else(|| panic!("no row for {name}: {output:?}"));
    numbers.split_whitespace().map(|number| number.trim_end_matches('%').parse().unwrap()).collect()
}

/// Runs on the driver that Cargo built for these tests.
fn with_driver(line: &str, more: &[&str]) -> Output {
    let driver = env::current_exe().unwrap().with_file_name("liblanepipe_gl_abi.so");
    let args: Vec<_> = line.split_whitespace().collect();
    versus(&[&args, more, &["--driver", driver.to_str().unwrap()]].concat())
}

fn errors(output: &Output) -> String {
    assert!(!output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stderr).into()
}

#[test]
fn both_drivers_draw_the_same_scenes() {
    let folder = tempfile::tempdir().unwrap();
    let output = with_driver("scenes --size 320x180 --load 0.05 --pictures", &[folder.path().to_str().unwrap()]);
    assert!(output.status.success(), "{output:?}");
    let names = "small-triangles trilinear overdraw small-draws state-changes streamed-buffers streamed-textures
        render-to-texture multisampling shadow-map lines points";
    for name in names.split_whitespace() {
        let [matching, _, _, _] = row(&output, name)[..] else { panic!("{output:?}") };
        assert!(matching >= 99.5, "{name}: {matching}%");
        // Two empty pictures would match too.
        let picture = image::open(folder.path().join(format!("{name}.lanepipe.png"))).unwrap().into_rgba8();
        let colors = picture.pixels().collect::<HashSet<_>>().len();
        assert!(colors > 200, "{name} has {colors} colours");
    }
}

#[test]
fn only_the_named_scenes_are_drawn() {
    let output = with_driver("scenes overdraw --size 64x36", &[]);
    assert_eq!(row(&output, "overdraw")[0], 100.0);
    assert!(!String::from_utf8_lossy(&output.stdout).contains("trilinear"));
}

#[test]
fn scaling_fails_past_its_limit() {
    let scaling = |limit| with_driver("scaling --size 64x36 --load 0.005 --limit", &[limit]);
    let output = scaling("inf");
    assert!(output.status.success(), "{output:?}");
    for name in ["triangles", "draws", "pixels"] {
        let [once, ten_times, ratio] = row(&output, name)[..] else { panic!("{output:?}") };
        assert!((ten_times / once / ratio - 1.0).abs() < 0.1, "{output:?}");
    }
    assert!(errors(&scaling("0")).contains("more than 0 times as long: triangles, draws, pixels"));
}

#[test]
fn a_driver_that_is_missing_is_named() {
    assert!(errors(&versus(&["scaling", "--driver", "absent.so"])).contains("absent.so"));
}

#[test]
fn a_folder_of_shaders_goes_on_past_a_broken_one_and_then_fails() {
    let folder = tempfile::tempdir().unwrap();
    let textured = "void mainImage(out vec4 color, vec2 at) {
        color = texture(iChannel1, at / iResolution.xy) * iTime / 4.0;
    }";
    fs::write(folder.path().join("broken.glsl"), "void mainImage(").unwrap();
    fs::write(folder.path().join("textured.glsl"), textured).unwrap();
    let ramps = image::RgbImage::from_fn(4, 4, |x, y| [80 * x as u8, 80 * y as u8, 255].into());
    ramps.save(folder.path().join("channel1.png")).unwrap();

    let path = folder.path().to_str().unwrap();
    let output = versus(&["shaders", path, "--size", "64x64", "--pictures", path]);
    let [matching, .., theirs, ours, ratio] = row(&output, "textured")[..] else { panic!("{output:?}") };
    assert_eq!(matching, 100.0);
    assert!((theirs / ours / ratio - 1.0).abs() < 0.1, "{output:?}");
    let picture = image::open(folder.path().join("textured.lanepipe.png")).unwrap().into_rgba8();
    assert_eq!(picture[(0, 0)][2], 191);

    let errors = errors(&output);
    assert!(errors.contains("broken: ") && errors.contains("1 of 2 failed"), "{errors}");
}
