//! From the public state to the driver's.

use lanepipe_driver::{self as driver, gl};

use super::{BlendEquation, BlendFactor, BlendOp, Cull, PolygonMode, Rect, State, StencilFace, StencilOp, Winding};

impl Rect {
    pub(super) fn driver(self) -> driver::Rect {
        driver::Rect { x: self.x, y: self.y, width: self.width, height: self.height }
    }
}

/// The state for targets of this size.
pub(super) fn encode(state: &State, size: [u32; 2]) -> driver::State {
    let State { depth_range, line_width, point_size, program_point_size, clip_enabled, clip_planes, .. } = *state;
    let mode = match state.polygon_mode {
        PolygonMode::Fill => driver::PolygonMode::Fill,
        PolygonMode::Line => driver::PolygonMode::Line,
        PolygonMode::Point => driver::PolygonMode::Point,
    };
    let mut out = driver::State {
        viewport: state.viewport.map_or(driver::Rect::of_size(size), Rect::driver),
        depth_range,
        scissor: state.scissor.map(Rect::driver),
        cull: [Cull::Front, Cull::Back].map(|face| [face, Cull::FrontAndBack].contains(&state.cull)),
        front_is_clockwise: state.front_face == Winding::Clockwise,
        polygon_modes: [mode; 2],
        line_width,
        point_size,
        program_point_size,
        clip_enabled,
        clip_planes,
        flat_colors: state.flat_colors,
        two_sided_colors: state.two_sided_colors,
        sample_mask: state.sample_mask,
        alpha_to_coverage: state.alpha_to_coverage,
        ..driver::State::default()
    };
    out.polygon_offsets[driver::PolygonMode::Fill as usize] =
        driver::PolygonOffset { factor: state.polygon_offset.factor, units: state.polygon_offset.units };
    if let Some(test) = state.alpha_test {
        let reference = test.reference.clamp(0.0, 1.0);
        out.alpha_test = driver::AlphaTest { reference, function: test.compare.gl(), enabled: 1 };
    }
    if let Some(stencil) = state.stencil {
        let faces = [stencil.front, stencil.back];
        out.stencil = driver::StencilTest { faces: faces.map(stencil_face), enabled: 1 };
        out.masks.stencil = faces.map(|face| face.write_mask);
    }
    if let Some(depth) = state.depth {
        out.depth = driver::DepthTest { function: depth.compare.gl(), enabled: 1 };
        out.masks.depth = depth.write.into();
    }
    if let Some(blend) = state.blend {
        let [color, alpha] = [blend.color, blend.alpha].map(blend_function);
        out.blends.fill(driver::Blend { constant: blend.constant, color, alpha, enabled: 1 });
    }
    if let Some(operation) = state.logic_op {
        // The variants are in the order of their enums.
        out.logic_op = driver::LogicOp { operation: gl::CLEAR + operation as u16, enabled: 1 };
    }
    out.masks.colors.fill(state.color_mask.iter().rfold(0, |bits, &written| bits << 1 | u8::from(written)));
    out
}

fn stencil_face(face: StencilFace) -> driver::StencilFace {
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
    driver::StencilFace { function, fail, depth_fail, pass, reference, compare_mask }
}

fn blend_function(equation: BlendEquation) -> driver::BlendFunction {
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
    driver::BlendFunction { source, destination, equation }
}
