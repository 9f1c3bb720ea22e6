//! Shaders as data. Every engine must give the interpreter's bits, and the folder says what those must be.

use lanepipe::{Backend, Source};
use lanepipe_jit_tests::expectations::{self, Numbers};
use lanepipe_jit_tests::shapes::{DOUBLING_CALLS, SHAPES};
use lanepipe_jit_tests::{COMPILERS, Engine, Picture, compare, shaders};

/// Odd on both sides, so that groups and quads hang over the edges.
const SIZE: [u32; 2] = [37, 19];

/// Reports all the shaders on which `engines` disagree, or in whose picture `flaw` finds one.
fn check(
    sources: impl IntoIterator<Item = Source>,
    engines: impl Fn(usize) -> Vec<Engine>,
    flaw: impl Fn(&Picture) -> Option<String>,
) {
    let failure = |(turn, source): (usize, Source)| {
        let failure = match compare(&source, SIZE, &engines(turn)) {
            Ok(pictures) => pictures.iter().find_map(&flaw)?,
            Err(disagreement) => disagreement.to_string(),
        };
        Some(format!("{}: {failure}", source.name()))
    };
    let failures: Vec<_> = sources.into_iter().enumerate().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// For shaders that take long to compile.
fn few_engines(turn: usize) -> Vec<Engine> {
    Engine::drawn_by_lot(turn as u64)
}

fn not_green(picture: &Picture) -> Option<String> {
    let (position, colour) = picture.pixels().find(|(_, colour)| *colour != [0.0, 1.0, 0.0, 1.0])?;
    Some(format!("pixel {position:?} is {colour:?}"))
}

/// Engines that agree on one flat colour have shown little.
fn flat(picture: &Picture) -> Option<String> {
    let (_, first) = picture.pixels().next()?;
    picture.pixels().all(|(_, colour)| colour == first).then(|| format!("every pixel is {first:?}"))
}

fn conditions_hold(numbers: Numbers, engines: fn(usize) -> Vec<Engine>) {
    let files = shaders("jit-tests/shaders/run");
    check(files.iter().map(|file| expectations::shader(file, numbers)), engines, expectations::failure);
}

#[test]
fn green_shaders_are_green() {
    check(shaders("jit-tests/shaders/green"), Engine::spread, not_green);
}

#[test]
fn conditions_hold_on_constants() {
    conditions_hold(Numbers::Constant, few_engines);
}

#[test]
fn conditions_hold_on_uniform_values() {
    conditions_hold(Numbers::Uniform, few_engines);
}

#[test]
fn conditions_hold_on_varying_values() {
    conditions_hold(Numbers::Varying, Engine::spread);
}

#[test]
fn a_false_condition_is_named() {
    let file = Source::new("false.glsl", "// run: 1e-3 < 0.5\n// run: x != 5 || y != 2\n");
    for numbers in [Numbers::Constant, Numbers::Uniform, Numbers::Varying] {
        let device = Engine::new(Backend::Cranelift).device();
        let picture = Picture::draw(&device, &expectations::shader(&file, numbers), SIZE).unwrap();
        assert_eq!(expectations::failure(&picture).unwrap(), "line 2 does not hold at [5, 2]");
    }
}

#[test]
fn examples_have_the_same_bits() {
    let engines = |turn| COMPILERS.iter().map(|&backend| Engine::new(backend)).chain(few_engines(turn)).collect();
    check(shaders("examples/shaders"), engines, flat);
}

#[test]
fn scenes_have_the_same_bits() {
    check(shaders("jit-tests/shaders/scenes"), few_engines, flat);
}

#[test]
fn long_sources_have_the_same_bits() {
    check([DOUBLING_CALLS.source(24)], few_engines, flat);
    // LLVM would take seconds for each, and the passes that meet the length are the same.
    check(SHAPES.iter().map(|shape| shape.source(300)), |_| vec![Engine::new(Backend::Cranelift)], flat);
}
