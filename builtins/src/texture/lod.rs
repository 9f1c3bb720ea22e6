//! The level of detail, and the levels and filter that it chooses.

use lanepipe_ir::{Axis, F32, I32};

use super::cube::Face;
use super::filter::{Point, lerp, sample_level};
use super::unit::{LAYER, Unit};
use super::{Lod, Sample, Target};
use crate::control::{dispatch, is};
use crate::format::Color;
use crate::state::SamplerState;
use crate::{gl, math};

/// The sample's colour before the swizzle.
pub fn sample_levels<'b>(unit: Unit<'b>, sample: &Sample<'_, 'b>) -> Color<'b> {
    let b = unit.builder();
    let [mag, min, mip] = [SamplerState::mag_filter(), SamplerState::min_filter(), SamplerState::mip_filter()]
        .map(|filter| unit.at(filter).load());
    let lod = b.if_else(is(mip, gl::NONE) & mag.eq(min), || b.f32(0.0), || level_of_detail(unit, sample));
    let linear = is(mag.eq(min).select(mag, lod.gt(0.0).select(min, mag)), gl::LINEAR);

    let height = lod.clamp(0.0, unit.last_level().to_f32());
    let (level, towards_next) = dispatch(mip, &[gl::LINEAR, gl::NEAREST, gl::NONE], &|mip| match mip {
        gl::LINEAR => (height.to_i32(), math::fract(height)),
        gl::NEAREST => ((height - 0.5).ceil().to_i32(), b.f32(0.0)),
        _ => (b.i32(0), b.f32(0.0)),
    });

    let point = point(unit, sample);
    let color = sample_level(unit, &point, level, linear);
    b.if_else(
        towards_next.gt(0.0),
        || lerp(color, sample_level(unit, &point, level + 1, linear), towards_next),
        || color,
    )
}

fn direction<'b>(parts: &[F32<'b>]) -> [F32<'b>; 3] {
    [parts[0], parts[1], parts[2]]
}

fn point<'b>(unit: Unit<'b>, sample: &Sample<'_, 'b>) -> Point<'b> {
    let (axes, coordinates) = (unit.target.axes(), sample.coordinates);
    let (position, layer) = if unit.target == Target::Cube {
        let face = Face::towards(direction(coordinates));
        (face.project(direction(coordinates)).into(), face.layer())
    } else if unit.target.is_array() {
        let last = unit.at(SamplerState::size()).index(LAYER as i32).load() - 1;
        (coordinates[..axes].into(), (coordinates[axes] + 0.5).clamp(0.0, last.to_f32()).to_i32())
    } else {
        (coordinates[..axes].into(), unit.builder().i32(0))
    };
    Point { position, offset: sample.offset.into(), layer, reference: sample.reference }
}

/// With every bias and clamp applied.
fn level_of_detail<'b>(unit: Unit<'b>, sample: &Sample<'_, 'b>) -> F32<'b> {
    let implicit = || {
        let along = |axis| sample.coordinates.iter().map(|value| value.derivative(axis)).collect::<Vec<_>>();
        from_gradients(unit, sample.coordinates, [&along(Axis::X), &along(Axis::Y)])
    };
    let lod = match sample.lod {
        Lod::Implicit => implicit(),
        Lod::Bias(bias) => implicit() + bias,
        Lod::Level(level) => level,
        Lod::Gradients(x, y) => from_gradients(unit, sample.coordinates, [x, y]),
    };
    let [bias, low, high] =
        [SamplerState::lod_bias(), SamplerState::min_lod(), SamplerState::max_lod()].map(|field| unit.at(field).load());
    (lod + bias).clamp(low, high)
}

/// The logarithm of the longer gradient, in texels of the base level.
fn from_gradients<'b>(unit: Unit<'b>, coordinates: &[F32<'b>], gradients: [&[F32<'b>]; 2]) -> F32<'b> {
    let size = unit.level(unit.builder().i32(0)).size;
    let [x, y] = gradients.map(|gradient| {
        let gradient = if unit.target == Target::Cube {
            let towards = direction(coordinates);
            &Face::towards(towards).project_change(towards, direction(gradient))
        } else {
            &gradient[..unit.target.axes()]
        };
        let scale = |(&change, size): (&F32<'b>, I32<'b>)| change * size.to_f32();
        let texels: Vec<_> =
            if unit.target == Target::Rect { gradient.into() } else { gradient.iter().zip(size).map(scale).collect() };
        math::dot(&texels, &texels)
    });
    0.5 * math::log2_of_positive(x.max(y).max(f32::MIN_POSITIVE))
}
