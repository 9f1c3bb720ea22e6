//! Texels to numbers and back, on the host, where the constant folder would be too slow. Tests hold the two together.

use std::array::from_fn;
use std::sync::LazyLock;

use half::f16;
use lanepipe_builtins::format::{Channel, TexelFormat};
use lanepipe_builtins::math;
use lanepipe_ir::{Builder, Module};
use wide::f32x4;

use crate::planes::Texel;

const ALPHA: usize = 3;
/// The lowest bit of a shared exponent.
const EXPONENT: u32 = 27;
/// A small float is a half without its sign and its lowest bits.
const HALF_MAGNITUDE_BITS: u32 = 15;

/// The linear value of each sRGB byte. It comes from the shaders' own curve, since `powf` differs between machines.
static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    let b = Builder::new(Module::default());
    from_fn(|byte| math::srgb_to_linear(b.f32(byte as f32 * (1.0 / 255.0))).constant().expect("constants fold"))
});

/// The channels of a texel, with integers as their bits. Missing ones are zero, and a missing alpha is one.
#[inline(always)]
pub fn decode(format: TexelFormat, words: Texel) -> [f32; 4] {
    [channel(format, words, 0), channel(format, words, 1), channel(format, words, 2), channel(format, words, ALPHA)]
}

#[inline(always)]
fn channel(format: TexelFormat, words: Texel, index: usize) -> f32 {
    let Some(channel) = format.channel(index) else {
        return if format.is_integer() { f32::from_bits((index == ALPHA).into()) } else { (index == ALPHA).into() };
    };
    let (field, spare_bits) = (words[channel.word()] >> channel.shift() & channel.largest(), 32 - channel.bits);
    let signed = field.cast_signed() << spare_bits >> spare_bits;
    match (format.channel_encoding(), channel.bits) {
        (TexelFormat::SRGB, _) if index != ALPHA => LINEAR[field as usize],
        (TexelFormat::SNORM, _) => (signed as f32 / (channel.largest() / 2) as f32).max(-1.0),
        (TexelFormat::FLOAT, 9) => field as f32 * step(words[0] >> EXPONENT),
        (TexelFormat::FLOAT, ..16) => f16::from_bits((field << (HALF_MAGNITUDE_BITS - channel.bits)) as u16).into(),
        (TexelFormat::FLOAT, 16) => f16::from_bits(field as u16).into(),
        (TexelFormat::FLOAT | TexelFormat::UINT, _) => f32::from_bits(field),
        (TexelFormat::INT, _) => f32::from_bits(signed.cast_unsigned()),
        _ => field as f32 / channel.largest() as f32,
    }
}

/// `words`, with the channels nearest to `color`.
#[inline(always)]
pub fn encode(format: TexelFormat, color: [f32; 4], mut words: Texel) -> Texel {
    if format.encoding == TexelFormat::RGB9_E5 {
        return [share_exponent(color), 0, 0, 0];
    }
    for (index, value) in color.into_iter().enumerate() {
        let Some(channel) = format.channel(index) else { break };
        let is_alpha_of_srgb = format.encoding == TexelFormat::SRGB && index == ALPHA;
        let encoding = if is_alpha_of_srgb { TexelFormat::UNORM } else { format.channel_encoding() };
        let word = &mut words[channel.word()];
        *word = *word & !(channel.largest() << channel.shift()) | field(encoding, channel, value) << channel.shift();
    }
    words
}

#[inline(always)]
fn field(encoding: u8, channel: Channel, value: f32) -> u32 {
    let (largest, highest) = (channel.largest(), (channel.largest() / 2).cast_signed());
    match (encoding, channel.bits) {
        (TexelFormat::SRGB, _) => nearest_srgb(value),
        (TexelFormat::SNORM, _) => (value.clamp(-1.0, 1.0) * highest as f32).round_ties_even() as i32 as u32 & largest,
        (TexelFormat::FLOAT, ..16) => {
            let magnitude = if value < 0.0 { 0.0 } else { value.abs() };
            let in_range = if magnitude.is_finite() { magnitude.min(f16::MAX.into()) } else { magnitude };
            u32::from(f16::from_f32(in_range).to_bits()) >> (HALF_MAGNITUDE_BITS - channel.bits)
        }
        (TexelFormat::FLOAT, 16) => f16::from_f32(value).to_bits().into(),
        (TexelFormat::FLOAT, _) => value.to_bits(),
        (TexelFormat::UINT, _) => value.to_bits().min(largest),
        (TexelFormat::INT, _) => value.to_bits().cast_signed().clamp(!highest, highest).cast_unsigned() & largest,
        _ => ((f64::from(value) * f64::from(largest) + 0.5) as u32).min(largest),
    }
}

/// The first colour, moved towards the second by `weight`.
#[inline(always)]
pub(crate) fn mix(first: [f32; 4], second: [f32; 4], weight: f32) -> [f32; 4] {
    (f32x4::from_array(first) * (1.0 - weight) + f32x4::from_array(second) * weight).to_array()
}

/// What the lowest bit of a channel is worth under a shared `exponent`.
fn step(exponent: u32) -> f32 {
    f32::from_bits((exponent + (127 - 24)) << 23)
}

fn share_exponent([red, green, blue, _]: [f32; 4]) -> u32 {
    let color = [red, green, blue].map(|value| if value > 0.0 { value.min(TexelFormat::LARGEST_RGB9_E5) } else { 0.0 });
    let brightest = color.into_iter().fold(0.0, f32::max);
    let exponent = ((brightest.to_bits() + (1 << 14)) >> 23).saturating_sub(127 - 16);
    color.into_iter().rfold(exponent, |word, value| word << 9 | (value / step(exponent) + 0.5) as u32)
}

fn nearest_srgb(value: f32) -> u32 {
    let above = LINEAR.partition_point(|&linear| linear < value).clamp(1, 255);
    above as u32 - 1 + u32::from(value - LINEAR[above - 1] > LINEAR[above] - value)
}

#[cfg(test)]
mod tests {
    use lanepipe_builtins::format::Format as Generated;

    use super::*;
    use crate::image::Format;

    #[test]
    fn the_host_packs_and_unpacks_as_generated_code_does() {
        let (mut random, b) = (fastrand::Rng::with_seed(1), Builder::new(Module::default()));
        for &format in Format::ALL {
            let texel = format.texel();
            for _ in 0..40 {
                // Whole 255ths, since a tie may round either way.
                let fraction = |random: &mut fastrand::Rng| random.i32(-300..300) as f32 / 255.0;
                let integer = |random: &mut fastrand::Rng| f32::from_bits(random.i32(-70_000..70_000) as u32);
                let color = from_fn(|_| if format.is_integer() { integer(&mut random) } else { fraction(&mut random) });
                let (words, slack) = (encode(texel, color, [0; 4]), u32::from(texel.bits == 24));
                let mut pairs = words.into_iter().zip(texel.pack(color, 0));
                assert!(pairs.all(|(host, generated)| host.abs_diff(generated) <= slack), "{format:?} {color:?}");

                let unpacked = Generated::constant(&b, texel).unpack(words.map(|word| b.u32(word)));
                for (host, generated) in decode(texel, words).into_iter().zip(unpacked.map(|x| x.constant().unwrap())) {
                    let is_close = !format.is_integer() && (host - generated).abs() < 2e-7;
                    assert!(is_close || host.to_bits() == generated.to_bits(), "{format:?} {words:?}");
                }
            }
        }
    }

    #[test]
    fn packed_formats_have_the_bits_of_opengls_pixel_types() {
        for (format, color, word) in [
            (Format::Rgb565, [1.0, 0.0, 1.0 / 31.0, 1.0], 0xf801),
            (Format::Rgba4, [1.0, 0.0, 0.2, 0.4], 0xf036),
            (Format::Rgb5A1, [0.0, 1.0, 0.0, 1.0], 0x07c1),
            (Format::Rgb10A2, [1.0, 0.0, 0.0, 1.0], 0xc000_03ff),
            (Format::R11G11B10F, [1.0, 0.0, 2.0, 1.0], 15 << 6 | 16 << 27),
            (Format::Rgb9E5, [1.0, 0.5, 0.0, 1.0], 256 | 128 << 9 | 16 << 27),
            (Format::Rg8Snorm, [-1.0, 1.0, 0.0, 1.0], 0x7f81),
        ] {
            assert_eq!(encode(format.texel(), color, [0; 4]), [word, 0, 0, 0], "{format:?}");
            assert_eq!(decode(format.texel(), [word, 0, 0, 0]), color, "{format:?}");
        }
    }
}
