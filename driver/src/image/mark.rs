//! What is known of all the texels of a tile. A clear then need not read what it keeps, and a second one is free.

use bytemuck::cast;

use crate::planes::Texel;

/// The bits that they are known to share.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Mark {
    known: u128,
    /// Zero where they are not known.
    bits: u128,
}

impl Mark {
    /// All are this one.
    pub fn of(texel: Texel) -> Self {
        Mark { known: u128::MAX, bits: cast(texel) }
    }

    /// What is still known once the bits in `changed` may have changed.
    pub fn without(self, changed: Texel) -> Self {
        let changed: u128 = cast(changed);
        Mark { known: self.known & !changed, bits: self.bits & !changed }
    }

    /// What holds for the texels of both.
    pub fn and(self, other: Self) -> Self {
        self.without(cast(!other.known | (self.bits ^ other.bits)))
    }

    /// A texel that has their bits in `mask`, if all of those are known.
    pub fn bits_in(self, mask: Texel) -> Option<Texel> {
        (cast::<_, u128>(mask) & !self.known == 0).then(|| cast(self.bits))
    }

    /// The one texel that all are.
    pub fn texel(self) -> Option<Texel> {
        self.bits_in([u32::MAX; 4])
    }
}
