//! Texels to numbers and back, on the host, where the constant folder would be too slow. Tests hold the two together.

use std::array::from_fn;
use std::sync::LazyLock;

use half::f16;
use lanepipe_builtins::format::TexelFormat;
use lanepipe_builtins::math;
use lanepipe_ir::{Builder, Module};

const ALPHA: usize = 3;

/// The linear value of each sRGB byte. It comes from the shaders' own curve, since `powf` differs between machines.
static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    let b = Builder::new(Module::default());
    from_fn(|byte| math::srgb_to_linear(b.f32(byte as f32 * (1.0 / 255.0))).constant().expect("constants fold"))
});

fn largest(format: TexelFormat) -> u32 {
    u32::MAX >> (32 - format.bits)
}

/// The channels of a texel. Missing ones are zero, and a missing alpha is one.
#[inline]
pub fn decode(format: TexelFormat, words: &[u32]) -> [f32; 4] {
    from_fn(|channel| {
        if channel >= format.channels.into() {
            return f32::from(channel == ALPHA);
        }
        let (position, spare_bits) = (channel * usize::from(format.bits), 32 - format.bits);
        let field = words[position / 32] >> (position % 32) & largest(format);
        match format.encoding {
            TexelFormat::SRGB if channel != ALPHA => LINEAR[field as usize],
            TexelFormat::FLOAT if format.bits == 16 => f16::from_bits(field as u16).to_f32(),
            TexelFormat::FLOAT => f32::from_bits(field),
            TexelFormat::UINT => field as f32,
            TexelFormat::INT => (field.cast_signed() << spare_bits >> spare_bits) as f32,
            _ => field as f32 / largest(format) as f32,
        }
    })
}

/// Stores the texel nearest to `color`, and leaves any stencil value.
#[inline]
pub fn encode(format: TexelFormat, color: [f32; 4], words: &mut [u32]) {
    let largest = largest(format);
    for (channel, value) in color.into_iter().enumerate().take(format.channels.into()) {
        let field = match format.encoding {
            TexelFormat::SRGB if channel != ALPHA => nearest_srgb(value),
            TexelFormat::FLOAT if format.bits == 16 => f16::from_f32(value).to_bits().into(),
            TexelFormat::FLOAT => value.to_bits(),
            TexelFormat::UINT => (value as u32).min(largest),
            TexelFormat::INT => {
                let highest = (largest / 2).cast_signed();
                (value as i32).clamp(!highest, highest).cast_unsigned() & largest
            }
            _ => ((f64::from(value) * f64::from(largest) + 0.5) as u32).min(largest),
        };
        let position = channel * usize::from(format.bits);
        let word = &mut words[position / 32];
        *word = *word & !(largest << (position % 32)) | field << (position % 32);
    }
}

fn nearest_srgb(value: f32) -> u32 {
    let above = LINEAR.partition_point(|&linear| linear < value).clamp(1, 255);
    above as u32 - 1 + u32::from(value - LINEAR[above - 1] > LINEAR[above] - value)
}

/// A channel as a sample holds it: within the format's range, and an integer as its bits.
pub fn as_sampled(format: TexelFormat, value: f32) -> f32 {
    match format.encoding {
        TexelFormat::FLOAT => value,
        TexelFormat::UINT => f32::from_bits(value as u32),
        TexelFormat::INT => f32::from_bits((value as i32).cast_unsigned()),
        _ => value.clamp(0.0, 1.0),
    }
}
