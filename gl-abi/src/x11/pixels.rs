//! Converting rows between a colour buffer's format and a visual's.

use lanepipe_driver::Format;
use x11_dl::xlib::XVisualInfo;

/// How a visual keeps a pixel. The least significant byte is first.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    /// Of red, green, blue and alpha.
    masks: [u32; 4],
    pub bytes: usize,
}

impl Layout {
    pub fn of(visual: &XVisualInfo) -> Layout {
        let [red, green, blue] = [visual.red_mask, visual.green_mask, visual.blue_mask].map(|mask| mask as u32);
        let alpha = if visual.depth == 32 { !(red | green | blue) } else { 0 };
        Layout { masks: [red, green, blue, alpha], bytes: if visual.depth > 16 { 4 } else { 2 } }
    }

    pub fn pack(self, format: Format, row: &[u8], pixels: &mut [u8]) {
        // A screen shows sRGB's bytes as they are.
        let format = format.without_srgb();
        if matches!(format, Format::Rgba8 | Format::Rgb8) && self.masks[..3] == [0xff0000, 0xff00, 0xff] {
            let opaque = if format == Format::Rgb8 { 0xff000000 } else { 0 };
            for (texel, pixel) in row.as_chunks().0.iter().zip(pixels.as_chunks_mut().0) {
                let word = u32::from_le_bytes(*texel);
                *pixel = (word & 0xff00_ff00 | (word & 0xff) << 16 | word >> 16 & 0xff | opaque).to_le_bytes();
            }
            return;
        }
        for (texel, pixel) in row.chunks_exact(format.stride()).zip(pixels.chunks_exact_mut(self.bytes)) {
            let channels = format.decode(texel).into_iter().zip(self.masks).filter(|&(_, mask)| mask != 0);
            let placed = channels.map(|(value, mask)| {
                let shift = mask.trailing_zeros();
                ((value * (mask >> shift) as f32 + 0.5) as u32) << shift
            });
            pixel.copy_from_slice(&placed.sum::<u32>().to_le_bytes()[..self.bytes]);
        }
    }

    pub fn unpack(self, pixel: u32, format: Format, texel: &mut [u8]) {
        let color = self.masks.map(|mask| if mask == 0 { 1.0 } else { (pixel & mask) as f32 / mask as f32 });
        format.without_srgb().encode(color, texel);
    }
}
