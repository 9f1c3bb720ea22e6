//! Choosing the fragment kernel that suits some triangles. Their pixels have the same bits whichever it is.

use crate::framebuffer::DEPTH_STENCIL;
use crate::kernel::options::FragmentOptions;

/// Which pixels are shaded together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grouping {
    /// The fragments of many triangles, which fill the lanes but must each fetch their own triangle and pixel.
    Bundles,
    /// Blocks of at most 4x4, which waste few lanes on a triangle's edges.
    SmallBlocks,
    /// Blocks of at most 8x8, which keep the core busier inside large triangles.
    LargeBlocks,
}

/// The sums of the boxes around a pipeline's triangles.
#[derive(Clone, Copy, Default)]
pub(crate) struct Workload {
    pub by_grouping: [usize; Grouping::ALL.len()],
    /// Of those that seem to be without perspective.
    pub affine: usize,
}

impl Workload {
    pub fn all(self) -> usize {
        self.by_grouping.iter().sum()
    }

    pub fn is_affine(self) -> bool {
        2 * self.affine > self.all()
    }
}

impl Grouping {
    pub const ALL: [Self; 3] = [Self::Bundles, Self::SmallBlocks, Self::LargeBlocks];

    /// The mean box, in pixels, from which small blocks pay, and large ones.
    const SMALL_FROM: usize = 160;
    const LARGE_FROM: usize = 1024;

    /// For so many `triangles`, whose boxes have so many `pixels` in all.
    pub fn of(options: FragmentOptions, pixels: usize, triangles: usize) -> Self {
        // A block of depths costs no more than one fragment of a bundle.
        let is_light = options.samples == 1 && options.written_targets & !(1 << DEPTH_STENCIL) == 0;
        match pixels / triangles.max(1) {
            ..Self::SMALL_FROM if !is_light => Self::Bundles,
            ..Self::LARGE_FROM => Self::SmallBlocks,
            _ => Self::LargeBlocks,
        }
    }

    pub fn lanes(self) -> u32 {
        if self == Self::LargeBlocks { 64 } else { 16 }
    }
}
