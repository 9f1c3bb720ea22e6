//! Two-dimensional scenes, whose vertices and texels arrive anew between the draws of each frame.

use anyhow::Result;
use image::{GrayImage, Luma};

use super::{BACKGROUND, Frame, Stage, glsl, hue, pattern, scatter};
use crate::gl::{Blend, Filter, Gl};

/// Positions run from 0 to 1 across the picture.
const VERTEX: &str = "
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 vertex_place;
layout(location = 2) in vec4 vertex_tint;
out vec2 place;
out vec4 tint;
void main() {
    place = vertex_place;
    tint = vertex_tint;
    gl_Position = vec4(2.0 * position - 1.0, 0.0, 1.0);
}";

const FRAGMENT: &str = "uniform sampler2D image, blue, red; in vec2 place; in vec4 tint; out vec4 color;";
const SPRITE: &str = "void main() { color = tint * texture(image, place); }";
const GLYPH: &str = "void main() { color = vec4(tint.rgb, texture(image, place).r); }";
/// Luma and chroma, by the coefficients of BT.709.
const VIDEO: &str = "
void main() {
    float y = texture(image, place).r, u = texture(blue, place).r - 0.5, v = texture(red, place).r - 0.5;
    color = vec4(y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u, 1.0);
}";

/// So many sets of data are made beforehand, and the frames take turns with them.
const TAKES: u32 = 3;

type Quad = [[f32; 8]; 4];

/// A corner and a size.
type Area = [[f32; 2]; 2];

fn quad([corner, size]: Area, [place, extent]: Area, [red, green, blue, alpha]: [f32; 4]) -> Quad {
    [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|[x, y]| {
        let (u, v) = (place[0] + x * extent[0], place[1] + y * extent[1]);
        [corner[0] + x * size[0], corner[1] + y * size[1], u, v, red, green, blue, alpha]
    })
}

/// Binds a vertex array for up to so many quads in a draw, and a vertex buffer that holds these.
fn bind_quads(gl: &Gl, most: u32, quads: &[Quad]) -> Result<()> {
    let indices: Vec<_> = (0..most).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
    gl.vertex_array()?;
    gl.buffer(glow::ELEMENT_ARRAY_BUFFER, &indices)?;
    gl.buffer(glow::ARRAY_BUFFER, quads)?;
    gl.attributes(0, &[2, 2, 4]);
    Ok(())
}

fn draw_quads(gl: &Gl, first: usize, count: usize) {
    gl.draw_indices(glow::TRIANGLES, 6 * count, 4 * first);
}

/// 20,000 blended sprites in 200 scissored batches, as a user interface or a game sends them. Each batch is written
/// just before its draw, in one of three usual ways.
pub fn buffers(stage: Stage) -> Result<Frame> {
    const BATCH: usize = 100;
    let (gl, batches) = (stage.gl, stage.count(200));
    let panel = |batch: u32| scatter::<2>(batch).map(|corner| 0.75 * corner);
    let sprite = |take: u32, index: u32| {
        let ([left, bottom], [x, y, size, cell, color]) = (panel(index / BATCH as u32), scatter(!index));
        let corner = [left + 0.25 * x + 0.003 * take as f32 - 0.01, bottom + 0.25 * y - 0.01];
        let (side, cell) = (0.008 + 0.02 * size, (cell * 64.0) as u32);
        let place = [cell % 8, cell / 8].map(|cell| cell as f32 / 8.0);
        quad([corner, [side / stage.aspect(), side]], [place, [0.125; 2]], hue(color, 0.7))
    };
    let take = |take| (0..batches * BATCH as u32).map(|index| sprite(take, index)).collect();
    let takes: Vec<Vec<_>> = (0..TAKES).map(take).collect();
    let pixels =
        |[x, y]: [f32; 2]| [x * stage.screen.size[0] as f32, y * stage.screen.size[1] as f32].map(|n| n as u32);
    let panels: Vec<_> = (0..batches).map(|batch| (pixels(panel(batch)), pixels([0.25; 2]))).collect();

    let mut atlas = pattern(128, 1);
    for (x, y, texel) in atlas.enumerate_pixels_mut() {
        let from_middle = ((x % 16) as f32 - 7.5).hypot((y % 16) as f32 - 7.5);
        texel[3] = (96.0 * (8.0 - from_middle)) as u8;
    }
    gl.bind(0, gl.image(&atlas, Filter::Bilinear)?);
    gl.program(&glsl(&[VERTEX]), &glsl(&[FRAGMENT, SPRITE]))?;
    gl.blend(Blend::Over);
    bind_quads(gl, BATCH as u32, &[])?;
    Ok(Box::new(move |number| {
        let sprites = &takes[number % takes.len()];
        gl.switch(glow::SCISSOR_TEST, false);
        gl.clear(BACKGROUND);
        gl.switch(glow::SCISSOR_TEST, true);
        gl.orphan_vertices(size_of_val(&sprites[..]));
        for (index, (batch, &(corner, size))) in sprites.chunks(BATCH).zip(&panels).enumerate() {
            let mut first = index * BATCH;
            match 3 * index / panels.len() {
                0 => gl.write_vertices(first, batch),
                1 => gl.map_vertices(first, batch)?,
                _ => {
                    first = 0;
                    gl.orphan_vertices(size_of_val(batch));
                    gl.write_vertices(first, batch);
                }
            }
            gl.scissor(corner, size);
            draw_quads(gl, first, batch.len());
        }
        Ok(())
    }))
}

/// A video's three planes, uploaded for each frame. Over it go 24 lines of text, and before each of them two new
/// glyphs are written into an atlas of 1024x1024 that the earlier lines have used.
pub fn textures(stage: Stage) -> Result<Frame> {
    const LINE: u32 = 80;
    const GLYPH_SIDE: u32 = 16;
    const ATLAS_SIDE: u32 = 1024;
    let (gl, lines) = (stage.gl, stage.count(24).min(ATLAS_SIDE / GLYPH_SIDE));
    let ripples = |[width, height]: [u32; 2], seed: u32, pace: f32| {
        let [across, up, phase] = scatter(seed).map(|number| pace * (0.3 + number));
        let wave = |x: u32, y: u32| (across * x as f32 + 99.0 * phase).sin() * (up * y as f32).cos();
        GrayImage::from_fn(width, height, |x, y| Luma([(128.0 + 100.0 * wave(x, y)) as u8]))
    };
    let upload = |corner, image: &GrayImage| gl.write_texels::<1>(corner, image.dimensions().into(), image);

    let sizes = [1, 2, 2].map(|step| stage.screen.size.map(|side| side.div_ceil(step)));
    let planes = sizes.iter().map(|&size| gl.texture(glow::R8, size)).collect::<Result<Vec<_>>>()?;
    let take = |take: u32| [0, 1, 2].map(|plane| ripples(sizes[plane as usize], 3 * take + plane, 0.03));
    let takes: Vec<_> = (0..TAKES).map(take).collect();
    let video = gl.program(&glsl(&[VERTEX]), &glsl(&[FRAGMENT, VIDEO]))?;
    gl.set_units(video, &["image", "blue", "red"]);

    let atlas = gl.texture(glow::R8, [ATLAS_SIDE; 2])?;
    upload([0, 0], &ripples([ATLAS_SIDE; 2], 0, 0.5));
    let glyphs: Vec<_> = (0..61).map(|seed| ripples([GLYPH_SIDE; 2], seed, 0.5)).collect();
    let text = gl.program(&glsl(&[VERTEX]), &glsl(&[FRAGMENT, GLYPH]))?;

    let letter = |index: u32| {
        let (line, column, cell) = (index / LINE, index % LINE, GLYPH_SIDE as f32 / ATLAS_SIDE as f32);
        let corner = [0.02 + 0.012 * column as f32, 0.02 + 0.04 * (line % 24) as f32];
        let place = [cell * (column % 8) as f32, cell * line as f32];
        quad([corner, [0.011, 0.025]], [place, [cell; 2]], hue(line as f32 / 24.0, 1.0))
    };
    let whole = [[0.0; 2], [1.0; 2]];
    let quads: Vec<_> = [quad(whole, whole, [1.0; 4])].into_iter().chain((0..lines * LINE).map(letter)).collect();
    bind_quads(gl, LINE, &quads)?;
    Ok(Box::new(move |number| {
        for (unit, (&plane, image)) in (0..).zip(planes.iter().zip(&takes[number % takes.len()])) {
            gl.bind(unit, plane);
            upload([0, 0], image);
        }
        gl.use_program(video);
        gl.blend(Blend::Replace);
        draw_quads(gl, 0, 1);

        gl.use_program(text);
        gl.blend(Blend::Over);
        gl.bind(0, atlas);
        for line in 0..lines {
            for column in 0..2 {
                let glyph = &glyphs[(number + (2 * line + column) as usize) % glyphs.len()];
                upload([column, line].map(|cell| cell * GLYPH_SIDE), glyph);
            }
            draw_quads(gl, 1 + (line * LINE) as usize, LINE as usize);
        }
        Ok(())
    }))
}
