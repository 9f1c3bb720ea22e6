//! Packing and unpacking the formats that only JIT code has, one channel at a time.

use std::array::from_fn;

use lanepipe_ir::{F32, I32};

use super::texel::{Channel, TexelFormat};
use super::{Color, Words};
use crate::math;

/// A small float is a half without its sign and its lowest bits.
const HALF_MAGNITUDE_BITS: i32 = 15;

/// The channels of a texel. Missing ones are zero.
pub fn unpack<'b>(format: TexelFormat, words: Words<'b>) -> Color<'b> {
    from_fn(|index| {
        let Some(channel) = format.channel(index) else { return words[0].builder().f32(0.0) };
        let (bits, largest) = (channel.bits as i32, channel.largest());
        let field = words[channel.word()].ushr(channel.shift() as i32) & largest as i32;
        match format.channel_encoding() {
            TexelFormat::SNORM => ((field << (32 - bits) >> (32 - bits)).to_f32() / (largest / 2) as f32).max(-1.0),
            TexelFormat::UINT => field.bits_to_f32(),
            TexelFormat::FLOAT if format.encoding == TexelFormat::RGB9_E5 => field.to_f32() * step(words[0].ushr(27)),
            TexelFormat::FLOAT => (field << (HALF_MAGNITUDE_BITS - bits)).half_to_f32(),
            _ => field.to_f32() / largest as f32,
        }
    })
}

/// What the lowest bit of a channel is worth under a shared `exponent`.
fn step(exponent: I32<'_>) -> F32<'_> {
    ((exponent + (127 - 24)) << 23).bits_to_f32()
}

/// The texel nearest to `color`.
pub fn pack<'b>(format: TexelFormat, color: Color<'b>) -> Words<'b> {
    if format.encoding == TexelFormat::RGB9_E5 {
        let color = color.map(|channel| channel.clamp(0.0, TexelFormat::LARGEST_RGB9_E5));
        let brightest = color[0].max(color[1]).max(color[2]);
        // Adding half of the ninth bit carries into the exponent just where the channel would round up to 512.
        let exponent = ((brightest.to_bits() + (1 << 14)).ushr(23) - (127 - 16)).max(0);
        let [word, rest @ ..] = assemble(format, color.map(|channel| (channel / step(exponent) + 0.5).to_i32()));
        return [word | exponent << 27, rest[0], rest[1], rest[2]];
    }
    let field = |channel: Channel, value: F32<'b>| match format.channel_encoding() {
        TexelFormat::SNORM => {
            let scaled = value.clamp(-1.0, 1.0) * (channel.largest() / 2) as f32;
            scaled.round_even().to_i32() & channel.largest() as i32
        }
        TexelFormat::UINT => value.to_bits().umin(channel.largest() as i32),
        TexelFormat::FLOAT => {
            let magnitude = value.lt(0.0).select(value.builder().f32(0.0), value.abs());
            let is_too_large = magnitude.gt(65504.0) & magnitude.lt(f32::INFINITY);
            let half = is_too_large.select(value.builder().f32(65504.0), magnitude).to_half();
            half.ushr(HALF_MAGNITUDE_BITS - channel.bits as i32)
        }
        _ => math::float_to_unorm(value, channel.largest() as f32),
    };
    assemble(format, from_fn(|i| format.channel(i).map_or(color[i].to_bits(), |channel| field(channel, color[i]))))
}

/// The texel with these channels' bits, and zeros in the rest.
pub fn assemble<'b>(format: TexelFormat, fields: [I32<'b>; 4]) -> Words<'b> {
    let mut words = [fields[0].builder().i32(0); 4];
    for (channel, field) in (0..4).filter_map(|index| format.channel(index)).zip(fields) {
        words[channel.word()] |= field << channel.shift() as i32;
    }
    words
}
