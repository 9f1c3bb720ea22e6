//! Every pixel is shaded, whatever the size, the threads and the code that is current.

use lanepipe::{Backend, Frame, Shader, Source};
use lanepipe_jit_tests::{COMPILERS, Engine, LANES, Picture, compare};

const POSITIONS: &str = "void mainImage(out vec4 colour, vec2 at) {
    colour = vec4(at, dFdx(at.x * at.y) + iResolution.y, 1);
}";

fn example(name: &str) -> Source {
    Source::read(format!("{}/../examples/shaders/{name}.glsl", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn each_pixel_of_any_size_knows_its_position() {
    let sizes = [[1, 1], [2, 1], [1, 9], [3, 3], [8, 8], [9, 17], [63, 65], [257, 130], [16384, 1], [1, 16384]];
    for engine in Engine::spread(0).into_iter().chain([Engine::new(Backend::Interpreter).with_threads(3)]) {
        let mut shader = Shader::compile(&engine.device(), &Source::new("positions.glsl", POSITIONS)).unwrap();
        for [width, height] in sizes {
            for (position, colour) in Picture::render(&mut shader, Frame::new(width, height)).unwrap().pixels() {
                let [x, y] = position.map(|coordinate| coordinate as f32 + 0.5);
                assert_eq!(colour, [x, y, y + height as f32, 1.0], "{width}x{height} with {engine}");
            }
        }
    }
}

#[test]
fn threads_change_no_bit() {
    let source = &example("lagoon");
    for &backend in COMPILERS {
        let draw = |threads| Picture::draw(&Engine::new(backend).with_threads(threads).device(), source, [301, 135]);
        assert_eq!(draw(7).unwrap().difference(&draw(1).unwrap()), None, "{backend:?}");
    }
}

#[test]
fn lanes_change_no_bit() {
    let engines = COMPILERS.iter().flat_map(|&backend| LANES.map(|lanes| Engine::new(backend).with_lanes(lanes)));
    compare(&example("ripples"), [67, 35], &engines.collect::<Vec<_>>()).unwrap();
}

/// Frames follow each other without a pause, so the switch nearly always comes between two tiles of one.
#[cfg(feature = "llvm")]
#[test]
fn auto_moves_to_llvm_and_changes_no_bit() {
    let (source, frame) = (example("lagoon"), Frame::new(301, 135).at(3.0));
    let compile = |engine: Engine| lanepipe_jit_tests::load(&engine.device(), &source).unwrap();
    let wanted = Picture::render(&mut compile(Engine::new(Backend::Cranelift)), frame).unwrap();
    let mut shader = compile(Engine::new(Backend::Auto).with_threads(3));
    assert_eq!(shader.backend(), Backend::Cranelift);
    let draws_with_llvm = |_| {
        let backend = shader.backend();
        assert_eq!(Picture::render(&mut shader, frame).unwrap().difference(&wanted), None, "{backend:?}");
        backend == Backend::Llvm
    };
    assert!((0..20_000).any(draws_with_llvm));
}

#[test]
fn shaders_share_a_device_between_threads() {
    let (device, source) = (Engine::new(Backend::Auto).with_threads(3).device(), Source::new("p.glsl", POSITIONS));
    let draw = || Picture::draw(&device, &source, [300, 200]).unwrap();
    let wanted = draw();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..5).for_each(|_| assert_eq!(draw().difference(&wanted), None)));
        }
    });
}

#[test]
fn drawing_leaves_the_callers_denormals_alone() {
    for &backend in COMPILERS {
        Picture::draw(&Engine::new(backend).device(), &Source::new("p.glsl", POSITIONS), [4, 4]).unwrap();
        assert_eq!((std::hint::black_box(f32::MIN_POSITIVE) / 2.0).to_bits(), 1 << 22);
    }
}
