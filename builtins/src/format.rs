//! Texel formats, and the one definition of packing and unpacking them.

use std::array::from_fn;

use lanepipe_ir::{Bool, Builder, F32, I32, Module, Place, layout};

use crate::control::{dispatch, is, pick};
use crate::math;

/// Red, green, blue and alpha. For an integer format, each float holds an integer's bits.
pub type Color<'b> = [F32<'b>; 4];

/// A packed texel. The words past its format's last are ignored.
pub type Words<'b> = [I32<'b>; 4];

layout! {
    /// Channels of one width and encoding from the lowest bit up, then any stencil bits, padded to whole words.
    #[derive(PartialEq, Eq)]
    pub struct TexelFormat {
        /// 0 for a fraction of the largest value, 1 for the same in sRGB, 2 for float, 3 for uint, 4 for int.
        fixed encoding: u8,
        /// The bits of a channel: 8, 16 or 32, or 24 for depth.
        fixed bits: u8,
        /// From 0 to 4. Missing channels read as zero, and a missing alpha as one. Depth is red.
        fixed channels: u8,
        /// 0 or 8.
        fixed stencil_bits: u8,
    }
}

impl TexelFormat {
    /// The encoding of 0 to 1 as a fraction of the largest value.
    pub const UNORM: u8 = 0;
    /// The same, with red, green and blue on the sRGB curve.
    pub const SRGB: u8 = 1;
    /// The encoding of halves and floats.
    pub const FLOAT: u8 = 2;
    /// The encoding of unsigned integers.
    pub const UINT: u8 = 3;
    /// The encoding of signed integers.
    pub const INT: u8 = 4;

    /// The format of an absent target.
    pub const NONE: Self = Self::new(Self::UNORM, 8, 0);
    /// Four bytes from 0 to 1.
    pub const RGBA8: Self = Self::new(Self::UNORM, 8, 4);
    /// Four floats.
    pub const RGBA32F: Self = Self::new(Self::FLOAT, 32, 4);

    /// A format without stencil.
    pub const fn new(encoding: u8, bits: u8, channels: u8) -> Self {
        TexelFormat { encoding, bits, channels, stencil_bits: 0 }
    }

    /// The bytes of a texel, without its padding.
    pub fn bytes(self) -> usize {
        (usize::from(self.bits) * usize::from(self.channels) + usize::from(self.stencil_bits)) / 8
    }

    /// The words of a texel.
    pub fn words(self) -> usize {
        self.bytes().div_ceil(4)
    }

    /// Whether its channels are integers.
    pub fn is_integer(self) -> bool {
        self.encoding >= Self::UINT
    }

    /// Packs one texel now, through the constant folder.
    pub fn pack(self, color: [f32; 4], stencil: u8) -> [u32; 4] {
        let b = Builder::new(Module::default());
        let format = Format::constant(&b, self);
        let words = format.with_stencil(format.pack(color.map(|channel| b.f32(channel))), b.i32(stencil.into()));
        words.map(|word| word.constant().expect("constants fold").cast_unsigned())
    }
}

/// A [`TexelFormat`] in generated code.
#[derive(Clone, Copy, Debug)]
pub struct Format<'b> {
    pub(crate) encoding: I32<'b>,
    pub(crate) bits: I32<'b>,
    pub(crate) channels: I32<'b>,
    pub(crate) stencil_bits: I32<'b>,
}

const ENCODINGS: [u8; 5] =
    [TexelFormat::UNORM, TexelFormat::FLOAT, TexelFormat::SRGB, TexelFormat::INT, TexelFormat::UINT];

impl<'b> Format<'b> {
    /// A format that is known now.
    pub fn constant(b: &'b Builder, format: TexelFormat) -> Self {
        let [encoding, bits, channels, stencil_bits] =
            [format.encoding, format.bits, format.channels, format.stencil_bits].map(|field| b.i32(field.into()));
        Format { encoding, bits, channels, stencil_bits }
    }

    /// A format from the state.
    pub fn load(place: Place<'b, TexelFormat>) -> Self {
        let [encoding, bits, channels, stencil_bits] =
            [TexelFormat::encoding(), TexelFormat::bits(), TexelFormat::channels(), TexelFormat::stencil_bits()]
                .map(|field| place.at(field).load());
        Format { encoding, bits, channels, stencil_bits }
    }

    fn builder(self) -> &'b Builder {
        self.encoding.builder()
    }

    /// See [`TexelFormat::words`].
    pub fn words(self) -> I32<'b> {
        (self.stencil_position() + self.stencil_bits + 31) >> 5
    }

    /// Whether its channels are integers.
    pub fn is_integer(self) -> Bool<'b> {
        self.encoding.ge(i32::from(TexelFormat::UINT))
    }

    /// Whether its channels run from 0 to 1.
    pub fn is_normalized(self) -> Bool<'b> {
        self.encoding.le(i32::from(TexelFormat::SRGB))
    }

    /// One, as a channel of this format.
    pub(crate) fn one(self) -> F32<'b> {
        self.is_integer().select(self.builder().i32(1).bits_to_f32(), 1.0)
    }

    /// `color`, with the channels that this format lacks replaced.
    pub(crate) fn complete(self, color: Color<'b>) -> Color<'b> {
        let missing = |channel| if channel == 3 { self.one() } else { self.builder().f32(0.0) };
        from_fn(|channel| self.channels.gt(channel as i32).select(color[channel], missing(channel)))
    }

    /// A channel with all its bits set.
    pub(crate) fn largest(self) -> I32<'b> {
        self.builder().i32(-1).ushr(32 - self.bits)
    }

    /// A channel's bits.
    pub(crate) fn field(self, words: Words<'b>, channel: usize) -> I32<'b> {
        extract(words, self.bits * channel as i32, self.largest())
    }

    /// The texel with these channels' bits, and zeros in the rest.
    pub(crate) fn assemble(self, fields: [I32<'b>; 4]) -> Words<'b> {
        let zero = self.builder().i32(0);
        from_fn(|word| {
            (0..).zip(fields).fold(zero, |sum, (channel, field)| {
                let position = self.bits * channel;
                let here = self.channels.gt(channel) & (position >> 5).eq(word as i32);
                here.select(sum | field << position, sum)
            })
        })
    }

    /// The colour of a texel.
    pub fn unpack(self, words: Words<'b>) -> Color<'b> {
        let b = self.builder();
        let fields: [_; 4] = from_fn(|channel| self.field(words, channel));
        let unorm = |field: I32<'b>| field.to_f32() * (1.0 / self.largest().to_f32());
        let spare_bits = 32 - self.bits;
        self.complete(dispatch(self.encoding, &ENCODINGS, &|encoding| match encoding {
            TexelFormat::UNORM => fields.map(unorm),
            TexelFormat::SRGB => map_rgb(fields.map(unorm), math::srgb_to_linear),
            TexelFormat::FLOAT => {
                b.if_else(is(self.bits, 16), || fields.map(math::half_to_float), || fields.map(I32::bits_to_f32))
            }
            TexelFormat::INT => fields.map(|field| (field << spare_bits >> spare_bits).bits_to_f32()),
            _ => fields.map(I32::bits_to_f32),
        }))
    }

    /// The texel nearest to `color`, with a stencil value of zero.
    pub fn pack(self, color: Color<'b>) -> Words<'b> {
        let (b, largest) = (self.builder(), self.largest());
        let bits = color.map(F32::to_bits);
        self.assemble(dispatch(self.encoding, &ENCODINGS, &|encoding| match encoding {
            TexelFormat::UNORM => color.map(|channel| self.quantize(channel)),
            TexelFormat::SRGB => map_rgb(color, math::linear_to_srgb).map(|channel| self.quantize(channel)),
            TexelFormat::FLOAT => b.if_else(is(self.bits, 16), || color.map(math::float_to_half), || bits),
            TexelFormat::INT => bits.map(|value| value.clamp(!largest.ushr(1), largest.ushr(1)) & largest),
            _ => bits.map(|value| value.umin(largest)),
        }))
    }

    /// The bits of a normalized channel.
    pub(crate) fn quantize(self, channel: F32<'b>) -> I32<'b> {
        let rounded = math::float_to_unorm(channel, self.largest().to_f32());
        // A float cannot hold 2^24 - 0.5, so at 24 bits 1.0 rounds one too far.
        is(self.bits, 24).select(rounded.min(self.largest()), rounded)
    }

    fn stencil_position(self) -> I32<'b> {
        self.bits * self.channels
    }

    /// A texel's stencil value.
    pub(crate) fn stencil(self, words: Words<'b>) -> I32<'b> {
        extract(words, self.stencil_position(), self.builder().i32(0xff))
    }

    /// `words` with another stencil value, if the format has one.
    pub(crate) fn with_stencil(self, words: Words<'b>, stencil: I32<'b>) -> Words<'b> {
        let position = self.stencil_position();
        from_fn(|word| {
            let here = self.stencil_bits.ne(0) & (position >> 5).eq(word as i32);
            here.select(merge_bits(0xff << position, stencil << position, words[word]), words[word])
        })
    }
}

fn extract<'b>(words: Words<'b>, position: I32<'b>, mask: I32<'b>) -> I32<'b> {
    pick(position >> 5, &words).ushr(position & 31) & mask
}

fn map_rgb<'b>([r, g, b, a]: Color<'b>, curve: impl Fn(F32<'b>) -> F32<'b>) -> Color<'b> {
    [curve(r), curve(g), curve(b), a]
}

/// The bits of `new` where `mask` is set, and of `old` elsewhere.
pub(crate) fn merge_bits<'b>(mask: I32<'b>, new: I32<'b>, old: I32<'b>) -> I32<'b> {
    mask.eq(-1).select(new, new & mask | old & !mask)
}
