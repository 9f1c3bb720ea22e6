//! piglit's test images, and the texture units that hold them.

use lanepipe::{Compare, Filter, Format, Result, Sampler, Shape, Swizzle, Texture, Wrap};

use super::command::{DepthMode, Parameter, Pattern};

type Color = [f32; 4];

const RGBW: [Color; 4] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0; 4]];
const YMCK: [Color; 4] = [[1.0, 1.0, 0.0, 1.0], [1.0, 0.0, 1.0, 1.0], [0.0, 1.0, 1.0, 1.0], [0.0, 0.0, 0.0, 1.0]];

/// A texture with its parameters.
pub(super) struct Unit {
    pub texture: Texture,
    pub sampler: Sampler,
}

impl Unit {
    pub fn new(pattern: Pattern) -> Result<Self> {
        let mut sampler = Sampler::NEAREST.with_wrap(Wrap::Clamp);
        let quadrant = |[x, y, _]: [u32; 3], [width, height]: [u32; 2]| {
            usize::from(x >= width / 2) + 2 * usize::from(y >= height / 2)
        };
        let texture = match pattern {
            Pattern::Stripes => paint(Shape::D1(4), Format::Rgba8, 1, |_, [x, ..]| RGBW[x as usize]),
            Pattern::Quadrants(size) => {
                paint(Shape::D2(size[0], size[1]), Format::Rgba8, 1, |_, texel| RGBW[quadrant(texel, size)])
            }
            Pattern::Octants => paint(Shape::D3(2, 2, 2), Format::Rgba8, 1, |_, texel| {
                [RGBW, YMCK][texel[2] as usize][quadrant(texel, [2, 2])]
            }),
            Pattern::Layers(shape) => paint(shape, Format::Rgba8, 1, |_, [.., layer]| RGBW[layer as usize % 4]),
            Pattern::Checkerboard(size, [even, odd]) => {
                paint(Shape::D2(size[0], size[1]), Format::Rgba8, 1, |_, texel| {
                    [even, odd, odd, even][quadrant(texel, size)]
                })
            }
            Pattern::MipTree => {
                sampler.mip_filter = Some(Filter::Nearest);
                paint(Shape::D2(8, 8), Format::Rgba8, 4, |level, _| RGBW[level as usize])
            }
            Pattern::DepthRamp(shape) => {
                sampler.compare = Compare::Greater;
                sampler.swizzle = swizzle(DepthMode::Luminance);
                paint(shape, Format::Depth24, 1, |_, [x, ..]| [x as f32 / (shape.size(0)[0] - 1) as f32; 4])
            }
        }?;
        Ok(Self { texture, sampler })
    }

    pub fn set(&mut self, parameter: Parameter, scalar_shadows: bool) {
        let sampler = &mut self.sampler;
        match parameter {
            // A lookup that returns one float returns the comparison in every mode.
            Parameter::DepthMode(DepthMode::Alpha) if scalar_shadows => sampler.swizzle = swizzle(DepthMode::Intensity),
            Parameter::Compare(compare) => sampler.compare = compare,
            Parameter::DepthMode(mode) => sampler.swizzle = swizzle(mode),
            Parameter::LodBias(bias) => sampler.lod_bias = bias,
            Parameter::Magnify(filter) => sampler.mag_filter = filter,
            Parameter::Minify(within, between) => (sampler.min_filter, sampler.mip_filter) = (within, between),
        }
    }
}

/// A texture whose colours follow from their level and position.
fn paint(shape: Shape, format: Format, levels: u32, color: impl Fn(u32, [u32; 3]) -> Color) -> Result<Texture> {
    let mut texture = Texture::with_levels(shape, format, levels)?;
    for level in 0..levels {
        let [width, height, depth] = shape.size(level);
        let texels = (0..width * height * depth).map(|n| [n % width, n / width % height, n / width / height]);
        texture.write_colors(level, &texels.map(|texel| color(level, texel)).collect::<Vec<_>>())?;
    }
    Ok(texture)
}

fn swizzle(mode: DepthMode) -> [Swizzle; 4] {
    use Swizzle::{One, Red, Zero};
    match mode {
        DepthMode::Luminance => [Red, Red, Red, One],
        DepthMode::Intensity => [Red; 4],
        DepthMode::Alpha => [Zero, Zero, Zero, Red],
        DepthMode::Red => [Red, Zero, Zero, One],
    }
}
