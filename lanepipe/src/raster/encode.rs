//! From the public state to the struct that generated code reads.

use lanepipe_builtins::{gl, state as generated};

use super::{BlendEquation, BlendFactor, BlendOp, State, StencilFace, StencilOp};

/// The per-fragment operations of `state`. The viewport and the scissor are left out, since set-up applies them.
pub(super) fn encode(state: &State, targets: generated::Targets) -> generated::State {
    let mut out = generated::State { targets, ..Default::default() };
    if let Some(test) = state.alpha_test {
        let reference = test.reference.clamp(0.0, 1.0);
        out.alpha_test = generated::AlphaTest { reference, function: test.compare.gl(), enabled: 1 };
    }
    if let Some(stencil) = state.stencil.filter(|_| targets.depth_stencil.stencil_bits > 0) {
        let faces = [stencil.front, stencil.back];
        out.stencil = generated::StencilTest { faces: faces.map(stencil_face), enabled: 1 };
        out.masks.stencil = faces.map(|face| face.write_mask);
    }
    if let Some(depth) = state.depth.filter(|_| targets.depth_stencil.channels > 0) {
        out.depth = generated::DepthTest { function: depth.compare.gl(), enabled: 1 };
        out.masks.depth = depth.write.into();
    }
    if let Some(blend) = state.blend {
        let [color, alpha] = [blend.color, blend.alpha].map(blend_function);
        out.blend = generated::Blend { constant: blend.constant, color, alpha, enabled: 1 };
    }
    if let Some(operation) = state.logic_op {
        // The variants are in the order of their enums.
        out.logic_op = generated::LogicOp { operation: gl::CLEAR + operation as u16, enabled: 1 };
    }
    out.masks.colors.fill(state.color_mask.iter().rfold(0, |bits, &written| bits << 1 | u8::from(written)));
    out
}

fn stencil_face(face: StencilFace) -> generated::StencilFace {
    let [fail, depth_fail, pass] = [face.fail, face.depth_fail, face.pass].map(|operation| match operation {
        StencilOp::Keep => gl::KEEP,
        StencilOp::Zero => gl::ZERO,
        StencilOp::Replace => gl::REPLACE,
        StencilOp::Increment => gl::INCR,
        StencilOp::Decrement => gl::DECR,
        StencilOp::Invert => gl::INVERT,
        StencilOp::IncrementWrap => gl::INCR_WRAP,
        StencilOp::DecrementWrap => gl::DECR_WRAP,
    });
    let (function, reference, compare_mask) = (face.compare.gl(), face.reference, face.read_mask);
    generated::StencilFace { function, fail, depth_fail, pass, reference, compare_mask }
}

fn blend_function(equation: BlendEquation) -> generated::BlendFunction {
    let [source, destination] = [equation.source, equation.destination].map(|factor| match factor {
        BlendFactor::Zero => gl::ZERO,
        BlendFactor::One => gl::ONE,
        BlendFactor::SrcColor => gl::SRC_COLOR,
        BlendFactor::OneMinusSrcColor => gl::ONE_MINUS_SRC_COLOR,
        BlendFactor::SrcAlpha => gl::SRC_ALPHA,
        BlendFactor::OneMinusSrcAlpha => gl::ONE_MINUS_SRC_ALPHA,
        BlendFactor::DstAlpha => gl::DST_ALPHA,
        BlendFactor::OneMinusDstAlpha => gl::ONE_MINUS_DST_ALPHA,
        BlendFactor::DstColor => gl::DST_COLOR,
        BlendFactor::OneMinusDstColor => gl::ONE_MINUS_DST_COLOR,
        BlendFactor::SrcAlphaSaturate => gl::SRC_ALPHA_SATURATE,
        BlendFactor::ConstantColor => gl::CONSTANT_COLOR,
        BlendFactor::OneMinusConstantColor => gl::ONE_MINUS_CONSTANT_COLOR,
        BlendFactor::ConstantAlpha => gl::CONSTANT_ALPHA,
        BlendFactor::OneMinusConstantAlpha => gl::ONE_MINUS_CONSTANT_ALPHA,
    });
    let equation = match equation.op {
        BlendOp::Add => gl::FUNC_ADD,
        BlendOp::Subtract => gl::FUNC_SUBTRACT,
        BlendOp::ReverseSubtract => gl::FUNC_REVERSE_SUBTRACT,
        BlendOp::Min => gl::MIN,
        BlendOp::Max => gl::MAX,
    };
    generated::BlendFunction { source, destination, equation }
}
