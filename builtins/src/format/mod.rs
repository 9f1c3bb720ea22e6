//! Texel formats, and the one definition of packing and unpacking them.

mod texel;
mod uneven;

use std::array::from_fn;

use lanepipe_ir::{Bool, Builder, F32, I32, Module, Place};
pub use texel::{Channel, TexelFormat};

use crate::control::{dispatch, is, pick};
use crate::math;

/// Red, green, blue and alpha. For an integer format, each float holds an integer's bits.
pub type Color<'b> = [F32<'b>; 4];

/// A packed texel. The words past its format's last are ignored.
pub type Words<'b> = [I32<'b>; 4];

impl TexelFormat {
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
    /// The format, if it [is uneven](TexelFormat::is_uneven). The encoding is then that of its channels.
    uneven: Option<TexelFormat>,
}

const ENCODINGS: [u8; 5] =
    [TexelFormat::UNORM, TexelFormat::FLOAT, TexelFormat::SRGB, TexelFormat::INT, TexelFormat::UINT];

impl<'b> Format<'b> {
    /// A format that is known now.
    pub fn constant(b: &'b Builder, format: TexelFormat) -> Self {
        let [encoding, bits, channels, stencil_bits] =
            [format.channel_encoding(), format.bits, format.channels, format.stencil_bits].map(|n| b.i32(n.into()));
        Format { encoding, bits, channels, stencil_bits, uneven: format.is_uneven().then_some(format) }
    }

    /// A format from the state.
    pub fn load(place: Place<'b, TexelFormat>) -> Self {
        let [encoding, bits, channels, stencil_bits] =
            [TexelFormat::encoding(), TexelFormat::bits(), TexelFormat::channels(), TexelFormat::stencil_bits()]
                .map(|field| place.at(field).load());
        let loaded = Format { encoding, bits, channels, stencil_bits, uneven: None };
        loaded.known().map_or(loaded, |format| Format::constant(place.builder(), format))
    }

    /// The format, if it is a constant.
    pub(crate) fn known(self) -> Option<TexelFormat> {
        let known = |field: I32| field.constant().map(|value| value as u8);
        let (bits, channels, stencil_bits) = (known(self.bits)?, known(self.channels)?, known(self.stencil_bits)?);
        self.uneven.or(Some(TexelFormat { encoding: known(self.encoding)?, bits, channels, stencil_bits }))
    }

    fn builder(self) -> &'b Builder {
        self.encoding.builder()
    }

    /// See [`TexelFormat::words`].
    pub fn words(self) -> I32<'b> {
        match self.uneven {
            Some(format) => self.builder().i32(format.words() as i32),
            None => (self.stencil_position() + self.stencil_bits + 31) >> 5,
        }
    }

    /// Whether its channels are integers.
    pub fn is_integer(self) -> Bool<'b> {
        let at_run_time = || self.encoding.ge(i32::from(TexelFormat::UINT));
        self.uneven.map_or_else(at_run_time, |format| self.builder().bool(format.is_integer()))
    }

    /// Whether its channels run from 0 to 1.
    pub fn is_normalized(self) -> Bool<'b> {
        self.encoding.le(i32::from(TexelFormat::SRGB))
    }

    /// `channel`, within the range of a format that holds fractions.
    pub(crate) fn limit(self, channel: F32<'b>) -> F32<'b> {
        match self.uneven {
            Some(TexelFormat { encoding: TexelFormat::SNORM, .. }) => channel.clamp(-1.0, 1.0),
            _ => self.is_normalized().select(channel.clamp(0.0, 1.0), channel),
        }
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
    fn assemble(self, fields: [I32<'b>; 4]) -> Words<'b> {
        let zero = self.builder().i32(0);
        from_fn(|word| {
            (0..).zip(fields).fold(zero, |sum, (channel, field)| {
                let position = self.bits * channel;
                let here = self.channels.gt(channel) & (position >> 5).eq(word as i32);
                here.select(sum | field << position, sum)
            })
        })
    }

    /// The bits of the channels that are `chosen`.
    pub(crate) fn bits_of(self, chosen: [Bool<'b>; 4]) -> Words<'b> {
        let Some(format) = self.uneven else { return self.assemble(chosen.map(|is| is.select(self.largest(), 0))) };
        let largest = |index| self.builder().u32(format.channel(index).map_or(0, Channel::largest));
        uneven::assemble(format, from_fn(|index| chosen[index].select(largest(index), 0)))
    }

    /// The colour of a texel.
    pub fn unpack(self, words: Words<'b>) -> Color<'b> {
        if let Some(format) = self.uneven {
            return self.complete(uneven::unpack(format, words));
        }
        let b = self.builder();
        let fields: [_; 4] = from_fn(|channel| self.field(words, channel));
        let unorm = |field: I32<'b>| field.to_f32() * (1.0 / self.largest().to_f32());
        let spare_bits = 32 - self.bits;
        self.complete(dispatch(self.encoding, &ENCODINGS, &|encoding| match encoding {
            TexelFormat::UNORM => fields.map(unorm),
            TexelFormat::SRGB => map_rgb(fields.map(unorm), math::srgb_to_linear),
            TexelFormat::FLOAT => {
                b.if_else(is(self.bits, 16), || fields.map(I32::half_to_f32), || fields.map(I32::bits_to_f32))
            }
            TexelFormat::INT => fields.map(|field| (field << spare_bits >> spare_bits).bits_to_f32()),
            _ => fields.map(I32::bits_to_f32),
        }))
    }

    /// The texel nearest to `color`, with a stencil value of zero.
    pub fn pack(self, color: Color<'b>) -> Words<'b> {
        if let Some(format) = self.uneven {
            return uneven::pack(format, color);
        }
        let (b, largest) = (self.builder(), self.largest());
        let bits = color.map(F32::to_bits);
        self.assemble(dispatch(self.encoding, &ENCODINGS, &|encoding| match encoding {
            TexelFormat::UNORM => color.map(|channel| self.quantize(channel)),
            TexelFormat::SRGB => map_rgb(color, math::linear_to_srgb).map(|channel| self.quantize(channel)),
            TexelFormat::FLOAT => b.if_else(is(self.bits, 16), || color.map(F32::to_half), || bits),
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
