//! Packing and unpacking texels.

use lanepipe_builtins::format::{Format, TexelFormat};

use crate::{calculator, value};

pub fn to_linear(x: f64) -> f64 {
    if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) }
}

pub fn to_srgb(x: f64) -> f64 {
    if x < 0.003_130_8 { x * 12.92 } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 }
}

fn unpack(format: TexelFormat, words: [u32; 4]) -> [f32; 4] {
    let b = calculator(true);
    Format::constant(&b, format).unpack(words.map(|word| b.u32(word))).map(value)
}

fn integers(channels: [i32; 4]) -> [f32; 4] {
    channels.map(|channel| f32::from_bits(channel.cast_unsigned()))
}

#[test]
fn packing_rounds_and_clamps() {
    let pack = |encoding, bits, channels, color| TexelFormat::new(encoding, bits, channels).pack(color, 0);
    assert_eq!(pack(TexelFormat::UNORM, 8, 4, [-1.0, 0.5, 2.0, f32::NAN]), [0x00ff_8000, 0, 0, 0]);
    assert_eq!(pack(TexelFormat::UNORM, 16, 3, [1.0, 0.2, 0.25, 1.0]), [0x3333_ffff, 0x4000, 0, 0]);
    assert_eq!(pack(TexelFormat::SRGB, 8, 4, [0.5, 1.0, 0.0, 0.5]), [0x8000_ffbc, 0, 0, 0]);
    assert_eq!(pack(TexelFormat::FLOAT, 16, 2, [1.0, -1e9, 3.0, 4.0]), [0xfc00_3c00, 0, 0, 0]);
    assert_eq!(pack(TexelFormat::FLOAT, 32, 4, [1.0, -2.0, 3.0, 1e30]), [1.0, -2.0, 3.0, 1e30].map(f32::to_bits));
    assert_eq!(pack(TexelFormat::INT, 8, 4, integers([-1, 200, -200, 5])), [0x0580_7fff, 0, 0, 0]);
    assert_eq!(pack(TexelFormat::UINT, 16, 2, integers([-1, 7, 0, 0])), [0x0007_ffff, 0, 0, 0]);
    assert_eq!(pack(TexelFormat::INT, 32, 2, integers([i32::MIN, -2, 0, 0])), [1 << 31, !1, 0, 0]);
}

#[test]
fn stencil_follows_depth() {
    let pack = |encoding, bits, channels, depth| {
        TexelFormat { stencil_bits: 8, ..TexelFormat::new(encoding, bits, channels) }.pack([depth; 4], 0x12)
    };
    assert_eq!(pack(TexelFormat::UNORM, 24, 1, 1.0), [0x12ff_ffff, 0, 0, 0]);
    assert_eq!(pack(TexelFormat::FLOAT, 32, 1, 1.0), [1_f32.to_bits(), 0x12, 0, 0]);
    assert_eq!(pack(TexelFormat::UNORM, 8, 0, 1.0), [0x12, 0, 0, 0]);
}

#[test]
fn missing_channels_are_opaque_black() {
    assert_eq!(unpack(TexelFormat::new(TexelFormat::UNORM, 8, 1), [!0; 4]), [1.0, 0.0, 0.0, 1.0]);
    let signed = unpack(TexelFormat::new(TexelFormat::INT, 16, 2), [0x0003_fffe; 4]);
    assert_eq!(signed.map(f32::to_bits), integers([-2, 3, 0, 1]).map(f32::to_bits));
}

#[test]
fn the_largest_value_is_one() {
    for (encoding, bits) in
        [8, 16, 24].map(|bits| (TexelFormat::UNORM, bits)).into_iter().chain([(TexelFormat::SRGB, 8)])
    {
        assert_eq!(unpack(TexelFormat::new(encoding, bits, 1), [!0; 4])[0], 1.0, "{bits} bits");
    }
}

#[test]
fn every_byte_survives_a_round_trip() {
    for b in [true, false].map(calculator) {
        for encoding in [TexelFormat::UNORM, TexelFormat::SRGB, TexelFormat::UINT, TexelFormat::INT] {
            let format = Format::constant(&b, TexelFormat::new(encoding, 8, 4));
            for word in (0..=255).map(|byte: u8| i32::from_le_bytes([byte, !byte, byte ^ 0x55, byte])) {
                assert_eq!(format.pack(format.unpack([b.i32(word); 4]))[0].constant(), Some(word));
            }
        }
    }
}
