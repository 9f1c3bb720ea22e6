//! The benchmark, run small. It needs Mesa.

use std::fs;
use std::process::{Command, Output};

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

#[test]
fn both_renderers_draw_the_same_scenes() {
    let output = versus(&["scenes", "--size", "640x360"]);
    assert!(output.status.success(), "{output:?}");
    for name in ["small-triangles", "trilinear", "overdraw", "small-draws"] {
        let [matching, _, _, _] = row(&output, name)[..] else { panic!("{output:?}") };
        assert!(matching >= 99.5, "{name}: {matching}%");
    }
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

    assert!(!output.status.success());
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(errors.contains("broken: ") && errors.contains("1 of 2 failed"), "{errors}");
}
