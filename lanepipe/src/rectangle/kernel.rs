//! The entry point that shades one tile of a picture.

use lanepipe_builtins::format::{Color, Format, TexelFormat};
use lanepipe_ir::{Bool, Builder, F32, I32, Place, Pointer, layout};
use lanepipe_runtime::heartbeat;

layout! {
    /// One call of the kernel. It writes whole groups, so up to seven columns and rows more than it is asked for.
    pub(crate) struct TileJob {
        /// The bottom left pixel, in the first plane.
        live pixels: Pointer<u32>,
        /// Words from a row to the one above it.
        live row_pitch: i32,
        /// Words from a plane to the next. A plane holds one word of each pixel.
        live plane_pitch: i32,
        /// The picture's column and row where the tile starts. Both are even.
        live corner: [i32; 2],
        /// The tile's width and height.
        live size: [i32; 2],
        /// Where a kernel that is built for a profile counts.
        live counters: Pointer<u32>,
    }
}

/// The words that the canvas [counts in](super::Canvas::count_in).
pub(crate) fn counters(b: &Builder) -> Place<'_, u32> {
    b.job::<TileJob>().at(TileJob::counters()).follow()
}

/// Builds the entry point. `shade` gives the colour for a pixel's centre, with y upwards, and perhaps whether the pixel
/// stays as it is. That needs a [canvas that keeps](super::Canvas::keeps).
pub(crate) fn build<'b>(
    b: &'b Builder,
    format: TexelFormat,
    shade: impl FnOnce([F32<'b>; 2]) -> (Color<'b>, Option<Bool<'b>>),
) {
    b.entry("shade_tile", || {
        let job = b.job::<TileJob>();
        let [left, bottom] = [0, 1].map(|axis| job.at(TileJob::corner()).index(axis).load());
        let [width, height] = [0, 1].map(|axis| job.at(TileJob::size()).index(axis).load());
        let row_pitch = job.at(TileJob::row_pitch()).load();
        let plane_pitch = job.at(TileJob::plane_pitch()).load();
        b.count(0, height, b.group_height(), |row| {
            let y = centre(bottom, height, row, b.lane_y());
            let pixels = job.at(TileJob::pixels()).follow().offset(row * row_pitch);
            b.count(0, width, b.group_width(), |column| {
                heartbeat(b);
                let (color, stays) = shade([centre(left, width, column, b.lane_x()), y]);
                let words = Format::constant(b, format).pack(color);
                for (plane, &word) in (0..).zip(&words[..format.words()]) {
                    let block = pixels.offset(plane_pitch * plane + column);
                    let word = stays.map_or(word, |stays| stays.select(block.read_block(row_pitch), word));
                    block.write_block(row_pitch, word);
                }
            });
        });
    });
}

/// A lane's coordinate. Quads beyond the tile repeat its last one: that needs no mask, and cannot make a loop endless
/// that ends for every pixel of the picture.
pub(crate) fn centre<'b>(start: I32<'b>, length: I32<'b>, group: I32<'b>, lane: I32<'b>) -> F32<'b> {
    let last = start + ((length - 1) & -2) + (lane & 1);
    (start + group + lane).min(last).to_f32() + 0.5
}
