//! The per-fragment operations against OpenGL's definitions, on the interpreter.
//!
//! Each runs with the state folded in, as in the JIT, and read at run time, as ahead of time.

use std::array::from_fn;

use lanepipe_builtins::format::TexelFormat;
use lanepipe_builtins::state::{AlphaTest, Blend, BlendFunction, DepthTest, LogicOp, ScissorTest, State, StencilFace};
use lanepipe_builtins::{fragment, gl};
use lanepipe_ir::{Arguments, Builder, I32, Interpreter, Module, Specialisation};

const DEPTH24_STENCIL8: TexelFormat = TexelFormat { stencil_bits: 8, ..TexelFormat::new(TexelFormat::UNORM, 24, 1) };
const DEPTH32F_STENCIL8: TexelFormat = TexelFormat { stencil_bits: 8, ..TexelFormat::new(TexelFormat::FLOAT, 32, 1) };

/// Each comparison, with whether it holds for a lesser, an equal and a greater left side.
const COMPARISONS: [(u16, [bool; 3]); 8] = [
    (gl::NEVER, [false, false, false]),
    (gl::LESS, [true, false, false]),
    (gl::EQUAL, [false, true, false]),
    (gl::LEQUAL, [true, true, false]),
    (gl::GREATER, [false, false, true]),
    (gl::NOTEQUAL, [true, false, true]),
    (gl::GEQUAL, [false, true, true]),
    (gl::ALWAYS, [true, true, true]),
];

#[allow(unsafe_code, reason = "the interpreter follows pointers")]
fn run(state: &State, operation: impl Fn(&Builder) -> [I32<'_>; 4]) -> [u32; 4] {
    let [folded, read] = [Specialisation::of(state), Specialisation::default()].map(|specialisation| {
        let b = Builder::new(Module { specialisation, ..Module::new(true) });
        b.entry("test", || (0..).zip(operation(&b)).for_each(|(at, word)| b.job::<[u32; 4]>().index(at).write(word)));
        let (interpreter, mut words) = (Interpreter::new(&b.finish()), [0_u32; 4]);
        let (state, job) = (std::ptr::from_ref(state).expose_provenance(), (&raw mut words).expose_provenance());
        // SAFETY: the module reaches only the state and the four words.
        unsafe { interpreter.run(&mut interpreter.quad(), Arguments { state, job, ..Arguments::default() }) };
        words
    });
    assert_eq!(folded, read, "folding the state changed the result");
    folded
}

fn with_color(format: TexelFormat) -> State {
    let mut state = State::default();
    state.targets.colors[0] = format;
    state
}

fn write(state: &State, color: [f32; 4], stored: [u32; 4]) -> [u32; 4] {
    run(state, |b| fragment::write_color(0, color.map(|channel| b.f32(channel)), stored.map(|word| b.u32(word))))
}

/// Whether the fragment passed, and the pixel's first two words.
fn test_depth(state: &State, stored: [u32; 4], depth: f32, front: bool, covered: bool) -> (bool, [u32; 2]) {
    let [passed, first, second, _] = run(state, |b| {
        let stored = stored.map(|word| b.u32(word));
        let (passed, words) = fragment::depth_stencil(stored, b.f32(depth), b.bool(front), b.bool(covered));
        [passed.to_i32(), words[0], words[1], words[2]]
    });
    (passed != 0, [first, second])
}

fn pixel(format: TexelFormat, depth: f32, stencil: u8) -> [u32; 2] {
    let [first, second, ..] = format.pack([depth; 4], stencil);
    [first, second]
}

#[test]
fn the_scissor_keeps_its_lower_edges_only() {
    let scissor = ScissorTest { x: -2, y: 3, width: 6, height: 2, enabled: 1 };
    let passes = |scissor, [x, y]: [i32; 2]| {
        run(&State { scissor, ..State::default() }, |b| [fragment::scissor_test(b.i32(x), b.i32(y)).to_i32(); 4])[0]
            != 0
    };
    assert_eq!([[-2, 3], [3, 4]].map(|at| passes(scissor, at)), [true; 2]);
    assert_eq!([[-3, 3], [4, 3], [0, 2], [0, 5]].map(|at| passes(scissor, at)), [false; 4]);
    assert!(!passes(ScissorTest { width: -1, ..scissor }, [0, 3]));
    assert!(passes(ScissorTest { enabled: 0, ..scissor }, [9, 9]));
}

#[test]
fn the_alpha_test_compares_with_its_reference() {
    for (function, expected) in COMPARISONS {
        let state = State { alpha_test: AlphaTest { reference: 0.5, function, enabled: 1 }, ..State::default() };
        let passes = |alpha| run(&state, |b| [fragment::alpha_test(b.f32(alpha)).to_i32(); 4])[0] != 0;
        assert_eq!([0.25, 0.5, 0.75].map(passes), expected, "{function:#x}");
    }
}

#[test]
fn depth_is_written_where_it_passes() {
    for format in [TexelFormat::new(TexelFormat::UNORM, 16, 1), DEPTH24_STENCIL8, DEPTH32F_STENCIL8] {
        for (function, expected) in COMPARISONS {
            let mut state = State { depth: DepthTest { function, enabled: 1 }, ..State::default() };
            state.targets.depth_stencil = format;
            let (stored, before) = (format.pack([0.5; 4], 7), pixel(format, 0.5, 7));
            for (depth, passes) in [-3.0, 0.5, 2.0].into_iter().zip(expected) {
                let after = if passes { pixel(format, f32::clamp(depth, 0.0, 1.0), 7) } else { before };
                assert_eq!(test_depth(&state, stored, depth, true, true), (passes, after), "{format:?} {function:#x}");
            }
            assert_eq!(test_depth(&state, stored, 0.25, true, false), (false, before));
            state.masks.depth = 0;
            assert_eq!(test_depth(&state, stored, 0.25, true, true), (expected[0], before));
            state.depth.enabled = 0;
            state.masks.depth = 1;
            assert_eq!(test_depth(&state, stored, 0.25, true, true), (true, before));
        }
    }
}

fn with_stencil(format: TexelFormat, front: StencilFace) -> State {
    let mut state = State { depth: DepthTest { function: gl::LESS, enabled: 1 }, ..State::default() };
    (state.targets.depth_stencil, state.stencil.enabled, state.stencil.faces[0]) = (format, 1, front);
    state
}

#[test]
fn stencil_operations() {
    let operations = [
        (gl::KEEP, [0, 9, 255]),
        (gl::ZERO, [0, 0, 0]),
        (gl::REPLACE, [42, 42, 42]),
        (gl::INCR, [1, 10, 255]),
        (gl::DECR, [0, 8, 254]),
        (gl::INCR_WRAP, [1, 10, 0]),
        (gl::DECR_WRAP, [255, 8, 254]),
        (gl::INVERT, [255, 246, 0]),
    ];
    for format in [DEPTH24_STENCIL8, DEPTH32F_STENCIL8] {
        for (pass, expected) in operations {
            let state = with_stencil(format, StencilFace { pass, reference: 42, ..StencilFace::default() });
            for (old, new) in [0, 9, 255].into_iter().zip(expected) {
                let outcome = test_depth(&state, format.pack([0.5; 4], old), 0.25, true, true);
                assert_eq!(outcome, (true, pixel(format, 0.25, new)), "{pass:#x} of {old}");
            }
        }
    }
}

#[test]
fn each_stencil_outcome_has_its_operation_face_and_mask() {
    let (format, function) = (DEPTH24_STENCIL8, gl::LESS);
    let face = StencilFace {
        function,
        fail: gl::INVERT,
        depth_fail: gl::DECR,
        pass: gl::INCR,
        reference: 0xf4,
        compare_mask: 0x0f,
    };
    let mut state = with_stencil(format, face);
    let test = |state: &State, old, depth, front, covered| {
        test_depth(state, format.pack([0.5; 4], old), depth, front, covered)
    };
    assert_eq!(test(&state, 0x14, 0.25, true, true), (false, pixel(format, 0.5, 0xeb)));
    assert_eq!(test(&state, 0x15, 0.75, true, true), (false, pixel(format, 0.5, 0x14)));
    assert_eq!(test(&state, 0x15, 0.25, true, true), (true, pixel(format, 0.25, 0x16)));
    assert_eq!(test(&state, 0x14, 0.25, false, true), (true, pixel(format, 0.25, 0x14)));
    assert_eq!(test(&state, 0x14, 0.25, true, false), (false, pixel(format, 0.5, 0x14)));
    state.masks.stencil[0] = 0xf0;
    assert_eq!(test(&state, 0x14, 0.25, true, true), (false, pixel(format, 0.5, 0xe4)));
}

#[test]
fn blend_factors_and_equations() {
    // In sixteenths, so that every result is exact.
    let [s, d, c] = [[1, 2, 3, 12], [5, 14, 7, 6], [9, 10, 11, 13]].map(|color| color.map(|part| part as f32 / 16.0));
    let mut factors = vec![(gl::SRC_ALPHA_SATURATE, [1.0 - d[3], 1.0 - d[3], 1.0 - d[3], 1.0])];
    for (factor, complement, weights) in [
        (gl::ZERO, gl::ONE, [0.0; 4]),
        (gl::SRC_COLOR, gl::ONE_MINUS_SRC_COLOR, s),
        (gl::SRC_ALPHA, gl::ONE_MINUS_SRC_ALPHA, [s[3]; 4]),
        (gl::DST_COLOR, gl::ONE_MINUS_DST_COLOR, d),
        (gl::DST_ALPHA, gl::ONE_MINUS_DST_ALPHA, [d[3]; 4]),
        (gl::CONSTANT_COLOR, gl::ONE_MINUS_CONSTANT_COLOR, c),
        (gl::CONSTANT_ALPHA, gl::ONE_MINUS_CONSTANT_ALPHA, [c[3]; 4]),
    ] {
        factors.extend([(factor, weights), (complement, weights.map(|weight| 1.0 - weight))]);
    }
    let blend = |color, alpha| {
        let state =
            State { blend: Blend { constant: c, color, alpha, enabled: 1 }, ..with_color(TexelFormat::RGBA32F) };
        write(&state, s, d.map(f32::to_bits)).map(f32::from_bits)
    };
    for (&(source, u), &(destination, v)) in factors.iter().zip(factors.iter().rev()) {
        for (equation, expected) in [
            (gl::FUNC_ADD, from_fn(|i| s[i] * u[i] + d[i] * v[i])),
            (gl::FUNC_SUBTRACT, from_fn(|i| s[i] * u[i] - d[i] * v[i])),
            (gl::FUNC_REVERSE_SUBTRACT, from_fn(|i| d[i] * v[i] - s[i] * u[i])),
            (gl::MIN, from_fn(|i| s[i].min(d[i]))),
            (gl::MAX, from_fn(|i| s[i].max(d[i]))),
        ] {
            let function = BlendFunction { source, destination, equation };
            assert_eq!(blend(function, function), expected, "{function:x?}");
        }
    }
    let keep = BlendFunction { source: gl::ZERO, destination: gl::ONE, equation: gl::FUNC_ADD };
    assert_eq!(blend(BlendFunction::default(), keep), [s[0], s[1], s[2], d[3]]);
}

#[test]
fn blending_follows_the_format() {
    let over = BlendFunction { source: gl::SRC_ALPHA, destination: gl::ONE_MINUS_SRC_ALPHA, equation: gl::FUNC_ADD };
    let blend = Blend { color: over, alpha: over, enabled: 1, ..Blend::default() };
    let blend = |encoding, color| {
        write(&State { blend, ..with_color(TexelFormat::new(encoding, 8, 4)) }, color, [0xff00_ff00; 4])[0]
            .to_le_bytes()
    };
    assert_eq!(blend(TexelFormat::UNORM, [9.0, -9.0, 0.0, 0.25]), [64, 191, 0, 207], "the source is clamped first");
    assert_eq!(blend(TexelFormat::SRGB, [1.0, 0.0, 0.0, 0.25]), [137, 225, 0, 207], "sRGB blends in linear light");
    assert_eq!(blend(TexelFormat::UINT, [1, 2, 3, 4].map(f32::from_bits)), [1, 2, 3, 4], "integers never blend");
}

#[test]
fn logic_ops() {
    let (s, d) = (0x1234_f0f0_u32, 0x5678_ff00_u32);
    for (operation, expected) in [
        (gl::CLEAR, 0),
        (gl::AND, s & d),
        (gl::AND_REVERSE, s & !d),
        (gl::COPY, s),
        (gl::AND_INVERTED, !s & d),
        (gl::NOOP, d),
        (gl::XOR, s ^ d),
        (gl::OR, s | d),
        (gl::NOR, !(s | d)),
        (gl::EQUIV, !(s ^ d)),
        (gl::INVERT, !d),
        (gl::OR_REVERSE, s | !d),
        (gl::COPY_INVERTED, !s),
        (gl::OR_INVERTED, !s | d),
        (gl::NAND, !(s & d)),
        (gl::SET, !0),
    ] {
        let state = State { logic_op: LogicOp { operation, enabled: 1 }, ..State::default() };
        let color = s.to_le_bytes().map(|byte| f32::from(byte) / 255.0);
        assert_eq!(write(&state, color, [d; 4])[0], expected, "{operation:#x}");
    }
}

#[test]
fn masked_channels_stay() {
    let mut state = with_color(TexelFormat::new(TexelFormat::UNORM, 16, 4));
    state.masks.colors[0] = 0b0110;
    assert_eq!(write(&state, [1.0; 4], [0x1111_2222, 0x3333_4444, 0, 0])[..2], [0xffff_2222, 0x3333_ffff]);
}
