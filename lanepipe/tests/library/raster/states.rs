//! Random states and formats give the same bits on every back end.

use lanepipe::Compare;
use lanepipe::raster::{AlphaTest, BlendOp, Cull, Depth, LogicOp, PolygonMode, Stencil, StencilFace, StencilOp};
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

const SIZE: [u32; 2] = [70, 21];

const VERTEX: &str = "in vec4 position; out vec4 tint;
    void main() { gl_Position = vec4(position.xyz, 1.6 + position.w); tint = position.wzyx + 0.5; }";

/// One for each time at which depth can be tested.
const ENDINGS: [&str; 3] = ["", "if (tint.g < 0.2) discard;", "gl_FragDepth = tint.b;"];

fn compare() -> impl Strategy<Value = Compare> {
    use Compare::*;
    select(&[Less, LessEqual, Greater, NotEqual, GreaterEqual, Always])
}

fn stencil_face() -> impl Strategy<Value = StencilFace> {
    use StencilOp::*;
    let operation = select(&[Keep, Zero, Replace, Increment, Decrement, Invert, IncrementWrap, DecrementWrap]);
    (compare(), any::<[u8; 3]>(), uniform3(operation)).prop_map(|(compare, bytes, [fail, depth_fail, pass])| {
        let mut face = StencilFace::default();
        [face.reference, face.read_mask, face.write_mask] = bytes;
        (face.compare, face.fail, face.depth_fail, face.pass) = (compare, fail, depth_fail, pass);
        face
    })
}

fn blend() -> impl Strategy<Value = Blend> {
    use {BlendFactor::*, BlendOp::*};
    let factor =
        select(&[Zero, One, SrcColor, OneMinusSrcAlpha, DstAlpha, OneMinusDstColor, SrcAlphaSaturate, ConstantColor]);
    let equation = (uniform2(factor), select(&[Add, Subtract, ReverseSubtract, Min, Max])).prop_map(
        |([source, destination], op)| {
            let mut equation = Blend::new(source, destination).color;
            equation.op = op;
            equation
        },
    );
    (uniform2(equation), uniform4(0f32..1.0)).prop_map(|([color, alpha], constant)| {
        let mut blend = Blend::new(One, Zero);
        (blend.color, blend.alpha, blend.constant) = (color, alpha, constant);
        blend
    })
}

fn any_state() -> impl Strategy<Value = State> {
    let tests = (
        option::weighted(
            0.3,
            (compare(), 0f32..1.0).prop_map(|(compare, reference)| AlphaTest::new(compare, reference)),
        ),
        option::of(uniform2(stencil_face()).prop_map(|[front, back]| {
            let mut stencil = Stencil::default();
            (stencil.front, stencil.back) = (front, back);
            stencil
        })),
        option::of((compare(), any::<bool>()).prop_map(|(compare, write)| {
            let mut depth = Depth::LESS;
            (depth.compare, depth.write) = (compare, write);
            depth
        })),
    );
    let logic_op = option::weighted(0.2, select(&[LogicOp::Xor, LogicOp::Nand, LogicOp::OrReverse]));
    let writing = (option::weighted(0.7, blend()), logic_op, uniform4(weighted(0.8)));
    let mode = prop_oneof![4 => Just(PolygonMode::Fill), 1 => Just(PolygonMode::Line)];
    let offset = uniform2(-3f32..3.0);
    (tests, writing, (select(&[Cull::None, Cull::Back]), mode, offset)).prop_map(|(tests, writing, polygons)| {
        state(|state| {
            (state.alpha_test, state.stencil, state.depth) = tests;
            (state.blend, state.logic_op, state.color_mask) = writing;
            (state.cull, state.polygon_mode, [state.polygon_offset.factor, state.polygon_offset.units]) = polygons;
        })
    })
}

/// Those of two colour targets and a depth target.
fn formats() -> impl Strategy<Value = [Format; 3]> {
    let (depth, color): (Vec<_>, Vec<_>) =
        Format::ALL.iter().copied().partition(|format| format.has_depth() || format.has_stencil());
    (uniform2(select(color)), select(depth)).prop_map(|([first, second], depth)| [first, second, depth])
}

#[test]
fn every_state_draws_the_same_bits_on_every_back_end() {
    let mut devices = vec![device(Backend::Interpreter, 1, None), DEVICE.clone()];
    devices.extend(cfg!(feature = "llvm").then(|| device(Backend::Llvm, 2, None)));
    let changed = std::cell::Cell::new(0);
    let inputs = (any_state(), formats(), select(&ENDINGS), vec(uniform4(-1.5f32..1.5), 12));
    for_all(24, inputs, |(state, formats, ending, positions)| {
        let fragment =
            format!("in vec4 tint; out vec4 c[2]; void main() {{ c[0] = tint; c[1] = tint.gbar; {ending} }}");
        let drawn = |device: &Device, positions: &[[f32; 4]]| {
            let mut targets = formats.map(|format| texture(SIZE, format));
            let [first, second, depth] = targets.each_mut().map(Target::new);
            let mut pass = Pass::new(device, [first, second], Some(depth)).unwrap();
            pass.clear(Clear::default().color([0.2, 0.4, 0.6, 0.8]).depth(0.5).stencil(0x5a)).unwrap();
            pass.draw(&link(device, VERTEX, &fragment), &state, &shapes(Topology::TriangleStrip, positions)).unwrap();
            pass.finish().unwrap();
            targets.map(|target| target.read(0).unwrap())
        };
        let expected = drawn(&devices[0], &positions);
        changed.set(changed.get() + u32::from(expected != drawn(&devices[0], &[])));
        for device in &devices[1..] {
            prop_assert!(drawn(device, &positions) == expected, "{:?} differs", device.options().backend);
        }
        Ok(())
    });
    assert!(changed.get() >= 16, "only {} states drew anything", changed.get());
}
