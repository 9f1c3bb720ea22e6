//! The table of formats.

use lanepipe_builtins::format::TexelFormat;

use super::codec;
use crate::planes::{narrow, widen};

macro_rules! formats {
    ($($encoding:ident $bits:literal $stencil_bits:literal: $($name:ident $channels:literal),*;)*) => {
        /// How a texel is stored, named after OpenGL's sized formats. Channels run from the lowest bit up, and any
        /// stencil follows them. Packed ones are as OpenGL's pixel type of the same name has them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "the names follow one rule")]
        pub enum Format {
            $($($name,)*)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Format] = &[$($(Format::$name,)*)*];

            /// The format as generated code knows it.
            #[inline]
            pub const fn texel(self) -> TexelFormat {
                match self {
                    $($(Format::$name => TexelFormat {
                        encoding: TexelFormat::$encoding,
                        bits: $bits,
                        channels: $channels,
                        stencil_bits: $stencil_bits,
                    },)*)*
                }
            }
        }
    };
}

formats! {
    UNORM 8 0: R8 1, Rg8 2, Rgb8 3, Rgba8 4;
    SRGB 8 0: Srgb8 3, Srgb8Alpha8 4;
    SNORM 8 0: R8Snorm 1, Rg8Snorm 2, Rgb8Snorm 3, Rgba8Snorm 4;
    UNORM 16 0: R16 1, Rg16 2, Rgb16 3, Rgba16 4;
    SNORM 16 0: R16Snorm 1, Rg16Snorm 2, Rgb16Snorm 3, Rgba16Snorm 4;
    FLOAT 16 0: R16F 1, Rg16F 2, Rgb16F 3, Rgba16F 4;
    FLOAT 32 0: R32F 1, Rg32F 2, Rgb32F 3, Rgba32F 4;
    UINT 8 0: R8Ui 1, Rg8Ui 2, Rgb8Ui 3, Rgba8Ui 4;
    UINT 16 0: R16Ui 1, Rg16Ui 2, Rgb16Ui 3, Rgba16Ui 4;
    UINT 32 0: R32Ui 1, Rg32Ui 2, Rgb32Ui 3, Rgba32Ui 4;
    INT 8 0: R8I 1, Rg8I 2, Rgb8I 3, Rgba8I 4;
    INT 16 0: R16I 1, Rg16I 2, Rgb16I 3, Rgba16I 4;
    INT 32 0: R32I 1, Rg32I 2, Rgb32I 3, Rgba32I 4;
    RGB565 16 0: Rgb565 3;
    RGBA4 16 0: Rgba4 4;
    RGB5_A1 16 0: Rgb5A1 4;
    RGB10_A2 32 0: Rgb10A2 4;
    RGB10_A2UI 32 0: Rgb10A2Ui 4;
    R11F_G11F_B10F 32 0: R11G11B10F 3;
    RGB9_E5 32 0: Rgb9E5 3;
    UNORM 16 0: Depth16 1;
    UNORM 24 0: Depth24 1;
    FLOAT 32 0: Depth32F 1;
    UNORM 24 8: Depth24Stencil8 1;
    FLOAT 32 8: Depth32FStencil8 1;
    UNORM 8 8: Stencil8 0;
}

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Encoding {
    Unorm,
    Snorm,
    Srgb,
    Float,
    Uint,
    Int,
}

impl Format {
    /// The bytes of a stored texel: 1, 2, 4, 8, 12 or 16.
    #[inline]
    pub fn stride(self) -> usize {
        self.texel().stride()
    }

    /// The bits of red, green, blue and alpha. Depth is red.
    pub fn channel_bits(self) -> [u8; 4] {
        std::array::from_fn(|index| self.texel().channel(index).map_or(0, |channel| channel.bits as u8))
    }

    /// That of its channels.
    #[inline]
    pub fn encoding(self) -> Encoding {
        match self.texel().channel_encoding() {
            TexelFormat::SNORM => Encoding::Snorm,
            TexelFormat::SRGB => Encoding::Srgb,
            TexelFormat::FLOAT => Encoding::Float,
            TexelFormat::UINT => Encoding::Uint,
            TexelFormat::INT => Encoding::Int,
            _ => Encoding::Unorm,
        }
    }

    /// Whether it holds integers, which are never filtered or blended.
    pub fn is_integer(self) -> bool {
        self.texel().is_integer()
    }

    /// Whether it holds a depth.
    pub fn has_depth(self) -> bool {
        use Format::*;
        matches!(self, Depth16 | Depth24 | Depth32F | Depth24Stencil8 | Depth32FStencil8)
    }

    /// Whether it holds a stencil value.
    pub fn has_stencil(self) -> bool {
        self.texel().stencil_bits != 0
    }

    /// Whether it holds neither.
    pub fn is_color(self) -> bool {
        !self.has_depth() && !self.has_stencil()
    }

    /// The format that takes the same bits as linear.
    pub fn without_srgb(self) -> Format {
        match self {
            Format::Srgb8 => Format::Rgb8,
            Format::Srgb8Alpha8 => Format::Rgba8,
            linear => linear,
        }
    }

    /// The channels of the texel that `bytes` start with. Missing ones are zero, and a missing alpha is one. For an
    /// integer format, each float holds an integer's bits.
    #[inline(always)]
    pub fn decode(self, bytes: &[u8]) -> [f32; 4] {
        codec::decode(self.texel(), widen(&bytes[..self.stride()]))
    }

    /// Stores the texel nearest to `color`, and leaves any stencil value.
    #[inline(always)]
    pub fn encode(self, color: [f32; 4], bytes: &mut [u8]) {
        let bytes = &mut bytes[..self.stride()];
        narrow(codec::encode(self.texel(), color, widen(bytes)), bytes);
    }

    /// The stencil value of a texel that has one.
    pub fn stencil(self, bytes: &[u8]) -> u8 {
        bytes[self.texel().bytes() - 1]
    }

    /// Changes it.
    pub fn set_stencil(self, value: u8, bytes: &mut [u8]) {
        bytes[self.texel().bytes() - 1] = value;
    }

    /// The bits of the channels in `channels`, with bit 0 for red, and these bits of the stencil value.
    pub(crate) fn bits_of(self, channels: u8, stencil: u8) -> [u32; 4] {
        let (texel, mut bits) = (self.texel(), [0; 4]);
        for channel in (0..4).filter(|index| channels >> index & 1 != 0).filter_map(|index| texel.channel(index)) {
            bits[channel.word()] |= channel.largest() << channel.shift();
        }
        if self.has_stencil() {
            self.set_stencil(stencil, bytemuck::cast_slice_mut(&mut bits));
        }
        bits
    }
}
