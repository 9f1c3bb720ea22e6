//! How the bits of a texel are laid out.

use lanepipe_ir::layout;

layout! {
    /// Channels of one width and encoding from the lowest bit up, then any stencil bits, padded to whole words.
    #[derive(PartialEq, Eq, Hash)]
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
    /// The encoding of -1 to 1 as a fraction of the largest value.
    pub const SNORM: u8 = 5;

    /// The first packed encoding. In these, `bits` counts those of the whole texel.
    pub const RGB565: u8 = 6;
    /// Four bits each, with red highest.
    pub const RGBA4: u8 = 7;
    /// Five bits each, with red highest, and one of alpha.
    pub const RGB5_A1: u8 = 8;
    /// Ten bits each, with red lowest, and two of alpha.
    pub const RGB10_A2: u8 = 9;
    /// The same, as unsigned integers.
    pub const RGB10_A2UI: u8 = 10;
    /// Floats without a sign, with red lowest.
    pub const R11F_G11F_B10F: u8 = 11;
    /// Nine bits each, with red lowest, and an exponent that they share.
    pub const RGB9_E5: u8 = 12;
    /// The brightest channel in that encoding.
    pub const LARGEST_RGB9_E5: f32 = 65408.0;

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
    #[inline]
    pub fn bytes(self) -> usize {
        if self.encoding >= Self::RGB565 {
            return usize::from(self.bits) / 8;
        }
        (usize::from(self.bits) * usize::from(self.channels) + usize::from(self.stencil_bits)) / 8
    }

    /// The words of a texel.
    #[inline]
    pub fn words(self) -> usize {
        self.bytes().div_ceil(4)
    }

    /// The bytes of a texel in a tight image, where the smallest share their words.
    #[inline]
    pub fn stride(self) -> usize {
        if self.bytes() <= 2 { self.bytes() } else { 4 * self.words() }
    }

    /// Whether its channels are integers.
    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self.channel_encoding(), Self::UINT | Self::INT)
    }

    /// Whether it is signed or packed. Only JIT code has such formats.
    pub const fn is_uneven(self) -> bool {
        self.encoding >= Self::SNORM
    }

    /// The encoding of each channel, which is never a packed one.
    #[inline]
    pub const fn channel_encoding(self) -> u8 {
        if self.encoding < Self::RGB565 { self.encoding } else { PACKED[(self.encoding - Self::RGB565) as usize].0 }
    }

    /// Where a channel is, if there is such a one.
    #[inline]
    pub const fn channel(self, index: usize) -> Option<Channel> {
        if index >= self.channels as usize {
            return None;
        }
        let (position, bits) = match self.encoding.checked_sub(Self::RGB565) {
            Some(row) => PACKED[row as usize].1[index],
            None => (self.bits * index as u8, self.bits),
        };
        Some(Channel { position: position as u32, bits: bits as u32 })
    }
}

/// For each packed encoding in turn: that of its channels, and each one's lowest bit and width.
const PACKED: [(u8, &[(u8, u8)]); 7] = [
    (TexelFormat::UNORM, &[(11, 5), (5, 6), (0, 5)]),
    (TexelFormat::UNORM, &[(12, 4), (8, 4), (4, 4), (0, 4)]),
    (TexelFormat::UNORM, &[(11, 5), (6, 5), (1, 5), (0, 1)]),
    (TexelFormat::UNORM, &[(0, 10), (10, 10), (20, 10), (30, 2)]),
    (TexelFormat::UINT, &[(0, 10), (10, 10), (20, 10), (30, 2)]),
    (TexelFormat::FLOAT, &[(0, 11), (11, 11), (22, 10)]),
    (TexelFormat::FLOAT, &[(0, 9), (9, 9), (18, 9)]),
];

/// The bits of a texel that hold one channel. They lie in one word.
#[derive(Clone, Copy, Debug)]
pub struct Channel {
    position: u32,
    /// How many there are.
    pub bits: u32,
}

impl Channel {
    /// The word that they are in.
    #[inline]
    pub fn word(self) -> usize {
        self.position as usize / 32
    }

    /// The lowest of them, within that word.
    #[inline]
    pub fn shift(self) -> u32 {
        self.position % 32
    }

    /// The value with all of them set.
    #[inline]
    pub fn largest(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }
}
