//! The public names of the texel formats.

use lanepipe_builtins::format::TexelFormat;

macro_rules! formats {
    ($($encoding:ident $bits:literal $stencil_bits:literal: $($name:ident $channels:literal),*;)*) => {
        /// How a texel is stored, named after OpenGL's sized formats.
        ///
        /// A name without a suffix holds fractions from 0 to 1, `F` floats, `Ui` unsigned integers and `I` signed ones.
        /// As bytes, a texel is its channels in order, then any stencil byte: little-endian and without padding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the names follow one rule")]
        pub enum Format {
            $($($name,)*)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Format] = &[$($(Format::$name,)*)*];

            /// The format as generated code knows it.
            pub(crate) fn texel(self) -> TexelFormat {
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
    UNORM 16 0: R16 1, Rg16 2, Rgb16 3, Rgba16 4;
    FLOAT 16 0: R16F 1, Rg16F 2, Rgb16F 3, Rgba16F 4;
    FLOAT 32 0: R32F 1, Rg32F 2, Rgb32F 3, Rgba32F 4;
    UINT 8 0: R8Ui 1, Rg8Ui 2, Rgb8Ui 3, Rgba8Ui 4;
    UINT 16 0: R16Ui 1, Rg16Ui 2, Rgb16Ui 3, Rgba16Ui 4;
    UINT 32 0: R32Ui 1, Rg32Ui 2, Rgb32Ui 3, Rgba32Ui 4;
    INT 8 0: R8I 1, Rg8I 2, Rgb8I 3, Rgba8I 4;
    INT 16 0: R16I 1, Rg16I 2, Rgb16I 3, Rgba16I 4;
    INT 32 0: R32I 1, Rg32I 2, Rgb32I 3, Rgba32I 4;
    UNORM 16 0: Depth16 1;
    UNORM 24 0: Depth24 1;
    FLOAT 32 0: Depth32F 1;
    UNORM 24 8: Depth24Stencil8 1;
    FLOAT 32 8: Depth32FStencil8 1;
    UNORM 8 8: Stencil8 0;
}

impl Format {
    /// The bytes of a texel, as textures are written and read.
    pub fn bytes(self) -> usize {
        self.texel().bytes()
    }

    /// Whether it holds integers, which are never filtered or blended.
    pub fn is_integer(self) -> bool {
        self.texel().is_integer()
    }

    /// Whether it holds a depth, which samples as red.
    pub fn has_depth(self) -> bool {
        use Format::*;
        matches!(self, Depth16 | Depth24 | Depth32F | Depth24Stencil8 | Depth32FStencil8)
    }

    /// Whether it holds a stencil value.
    pub fn has_stencil(self) -> bool {
        self.texel().stencil_bits != 0
    }
}
