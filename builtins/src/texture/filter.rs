//! Sampling one level.

use std::array::from_fn;

use lanepipe_ir::{Bool, F32, Handle, I32, Val};

use super::axis::{Coordinate, Span, Tap, WEIGHT_BITS};
use super::unit::{LAYER, Level, Unit};
use super::{Target, bilinear, cube};
use crate::control::compare;
use crate::extended::ExtendedUnit;
use crate::format::Color;
use crate::state::SamplerState;

/// What a sample asks of each level.
#[derive(Clone)]
pub struct Point<'b> {
    /// One coordinate for each axis.
    pub position: Vec<F32<'b>>,
    /// As many, or none.
    pub offset: Vec<I32<'b>>,
    /// The layer or face.
    pub layer: I32<'b>,
    pub reference: Option<F32<'b>>,
}

/// `from`, moved towards `to` by a fraction.
pub fn lerp<'b>(from: Color<'b>, to: Color<'b>, fraction: F32<'b>) -> Color<'b> {
    from_fn(|channel| fraction.mul_add(to[channel] - from[channel], from[channel]))
}

/// The colour of the level that is `above_base` levels past the base level, filtered if `linear`.
pub fn sample_level<'b>(unit: Unit<'b>, point: &Point<'b>, above_base: I32<'b>, linear: Bool<'b>) -> Color<'b> {
    match (unit.number.constant(), unit.format.bits.constant()) {
        (Some(number), None) => call_shared(number, unit.target, point, above_base, linear),
        _ => Filter::new(unit, point, above_base).apply(linear),
    }
}

/// The code for a state that is only known at run time is long, so all samples of one form share a function.
fn call_shared<'b>(unit: i32, target: Target, point: &Point<'b>, level: I32<'b>, linear: Bool<'b>) -> Color<'b> {
    let b = level.builder();
    let mut args = vec![level.val(), linear.val(), point.layer.val()];
    args.extend(point.position.iter().chain(&point.reference).map(|&value| value.val()));
    args.extend(point.offset.iter().map(|&value| value.val()));

    let shadow = if point.reference.is_some() { ".shadow" } else { "" };
    let offset = if point.offset.is_empty() { "" } else { ".offset" };
    let name = format!("sample.{unit}.{target:?}{shadow}{offset}");
    let known = b.module().functions.iter().find(|(_, function)| function.name == name).map(|(id, _)| id);
    let function = known.unwrap_or_else(|| {
        b.function(&name, &args.iter().map(|arg| arg.scalar()).collect::<Vec<_>>(), |params| {
            let mut params = params.iter().copied();
            let mut next = || params.next().expect("one for each argument");
            let (level, linear, layer) = (next().i32(), next().bool(), next().i32());
            let position = point.position.iter().map(|_| next().f32()).collect();
            let reference = point.reference.map(|_| next().f32());
            let point =
                Point { position, offset: point.offset.iter().map(|_| next().i32()).collect(), layer, reference };
            Filter::new(Unit::new(b.i32(unit), target), &point, level).apply(linear).map(Val::from).into()
        })
    });
    let results = b.call(function, &args);
    from_fn(|channel| results[channel].f32())
}

struct Filter<'b> {
    unit: Unit<'b>,
    level: Level<'b>,
    coordinates: Vec<Coordinate<'b>>,
    layer: I32<'b>,
    reference: Option<F32<'b>>,
}

impl<'b> Filter<'b> {
    fn new(unit: Unit<'b>, point: &Point<'b>, above_base: I32<'b>) -> Self {
        let level = unit.level(above_base);
        let coordinate = |(axis, &value)| Coordinate::new(unit, level, axis, value, point.offset.get(axis).copied());
        let coordinates = point.position.iter().enumerate().map(coordinate).collect();
        Filter { unit, level, coordinates, layer: point.layer, reference: point.reference }
    }

    fn apply(&self, linear: Bool<'b>) -> Color<'b> {
        self.unit.builder().if_else(linear, || self.linear(), || self.nearest())
    }

    fn tap(&self, at: I32<'b>) -> Tap<'b> {
        Tap { at, outside: at.builder().bool(false) }
    }

    fn nearest(&self) -> Color<'b> {
        let zero = self.tap(self.unit.builder().i32(0));
        let mut taps = [zero, zero, self.tap(self.layer)];
        for (tap, coordinate) in taps.iter_mut().zip(&self.coordinates) {
            *tap = coordinate.nearest();
        }
        self.texel(self.locate(taps))
    }

    fn linear(&self) -> Color<'b> {
        let b = self.unit.builder();
        if self.unit.target == Target::Cube && !self.unit.has(ExtendedUnit::has_seams()) {
            let (corners, weights) = cube::corners(self.level, [self.coordinates[0], self.coordinates[1]], self.layer);
            return self.square(corners.map(|index| self.tap(index)), weights, false);
        }
        let spans: Vec<_> = self.coordinates.iter().map(|coordinate| coordinate.linear()).collect();
        let flat = Span { taps: [self.tap(b.i32(0)); 2], weight: b.i32(0) };
        let (x, y) = (spans[0], spans.get(1).copied().unwrap_or(flat));
        let slice = |layer| {
            let corners = from_fn(|corner| self.locate([x.taps[corner % 2], y.taps[corner / 2], layer]));
            self.square(corners, [x.weight, y.weight], true)
        };
        match spans.get(LAYER) {
            Some(z) => lerp(slice(z.taps[0]), slice(z.taps[1]), share(z.weight)),
            None => slice(self.tap(self.layer)),
        }
    }

    /// A texel's index, from its place along each axis.
    fn locate(&self, [x, y, z]: [Tap<'b>; 3]) -> Tap<'b> {
        Tap { at: self.level.index([x.at, y.at, z.at]), outside: x.outside | y.outside | z.outside }
    }

    /// The blend of four texels.
    fn square(&self, corners: [Tap<'b>; 4], weights: [I32<'b>; 2], adjacent: bool) -> Color<'b> {
        let b = self.unit.builder();
        let plain = self.coordinates.iter().fold(b.bool(self.reference.is_none()), |plain, c| plain & !c.has_border);
        let packed = || {
            let filtered = || bilinear::filter(self.unit, corners.map(|corner| corner.at), weights, adjacent);
            // A copy from pixel to pixel hits the texels' centres, where the filter gives the first one's very bits.
            let is_between =
                if self.unit.is_affine() { (weights[0] | weights[1]).ne(0).in_group() } else { b.bool(true) };
            b.if_else(is_between, filtered, || self.unit.texel(corners[0].at))
        };
        let in_floats = || {
            let [x, y] = weights.map(share);
            let row = |first: usize| lerp(self.texel(corners[first]), self.texel(corners[first + 1]), x);
            if self.coordinates.len() == 1 { row(0) } else { lerp(row(0), row(2), y) }
        };
        b.if_else(plain & bilinear::suits(self.unit), packed, in_floats)
    }

    /// A texel as it enters the filter: the border's if it is outside, and compared for a shadow sampler.
    fn texel(&self, Tap { at, outside }: Tap<'b>) -> Color<'b> {
        let (stored, border) = (self.unit.texel(at), self.unit.border());
        let mut color: Color = from_fn(|channel| outside.select(border[channel], stored[channel]));
        if let Some(reference) = self.reference {
            let reference = self.unit.format.is_normalized().select(reference.clamp(0.0, 1.0), reference);
            color[0] = compare(self.unit.at(SamplerState::compare()).load(), reference, color[0]).to_f32();
        }
        color
    }
}

fn share(weight: I32<'_>) -> F32<'_> {
    weight.to_f32() * (1.0 / (1 << WEIGHT_BITS) as f32)
}
