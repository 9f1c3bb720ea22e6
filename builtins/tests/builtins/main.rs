//! The built-ins against independent models, through the constant folder.

mod accuracy;
mod exact;
mod format;
mod fragment;

use lanepipe_ir::{Builder, F32, Module};

/// A function of one float.
type Unary = for<'b> fn(F32<'b>) -> F32<'b>;

/// A calculator, with fusing or without.
fn calculator(fuse: bool) -> Builder {
    Builder::new(Module::new(fuse))
}

fn value(x: F32<'_>) -> f32 {
    x.constant().expect("constants fold")
}

/// Point `index` of a sequence that fills [0, 1)² evenly, however early it is cut off.
fn scatter(index: u32) -> [f64; 2] {
    [0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(|step| (f64::from(index) * step).fract())
}
