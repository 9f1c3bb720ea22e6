//! A shader's own output, drawn with the inputs that all test shaders may use.

use lanepipe::{Device, Error, Format, Frame, Result, Sampler, Shader, Shape, Source, Texture, Wrap};

/// The uniforms that are set if a shader declares them.
const UNIFORMS: [(&str, &[f64]); 4] = [
    ("zero", &[0.0]),
    ("counts", &[3.0, 1.0, -2.0, 6.0]),
    ("reals", &[0.37, -1.25, 2.0, 0.11]),
    ("table", &[1.5, 0.0, -0.7, 4.0, 0.25]),
];

/// `iTime`, in seconds.
const TIME: f64 = 3.0;

/// Unclamped colours, in rows from the top.
#[derive(Clone, Debug)]
pub struct Picture {
    frame: Frame,
    samples: Vec<f32>,
}

impl Picture {
    /// Compiles and draws `source`.
    pub fn draw(device: &Device, source: &Source, [width, height]: [u32; 2]) -> Result<Self> {
        Self::render(&mut load(device, source)?, Frame::new(width, height).at(TIME))
    }

    /// Draws one frame of `shader`.
    pub fn render(shader: &mut Shader, frame: Frame) -> Result<Self> {
        // No test shader gives this value, so a pixel that is left out shows.
        let mut samples = vec![f32::MIN; frame.samples()];
        shader.render(&frame, &mut samples)?;
        Ok(Picture { frame, samples })
    }

    /// Each pixel's position, as `gl_FragCoord` counts, and its colour.
    pub fn pixels(&self) -> impl Iterator<Item = ([u32; 2], [f32; 4])> {
        let Frame { width, height, .. } = self.frame;
        let positions = (0..height).rev().flat_map(move |y| (0..width).map(move |x| [x, y]));
        positions.zip(self.samples.as_chunks().0.iter().copied())
    }

    /// Describes the first pixel whose bits are not those of `wanted`. All NaNs count as one.
    pub fn difference(&self, wanted: &Picture) -> Option<String> {
        let bits = |colour: [f32; 4]| colour.map(|sample| (!sample.is_nan()).then_some(sample.to_bits()));
        let mut pairs = self.pixels().zip(wanted.pixels());
        let ((position, found), (_, wanted)) = pairs.find(|(found, wanted)| bits(found.1) != bits(wanted.1))?;
        Some(format!("pixel {position:?} is {found:?}, not {wanted:?}"))
    }
}

/// Compiles `source`, and sets the uniforms and textures that it declares.
pub fn load(device: &Device, source: &Source) -> Result<Shader> {
    let mut shader = Shader::compile(device, source)?;
    for (name, components) in UNIFORMS {
        match shader.set(name, components) {
            Err(Error::UnknownUniform { .. }) => {}
            outcome => outcome?,
        }
    }
    let textures = [
        ("picture", Shape::D2(16, 8), Format::Rgba8, Sampler::MIPMAP),
        ("data", Shape::D2(5, 3), Format::Rgba32F, Sampler::LINEAR.with_wrap(Wrap::Mirror)),
        ("iChannel0", Shape::D2(24, 20), Format::Rgba8, Sampler::MIPMAP),
    ];
    for (name, shape, format, sampler) in textures {
        if shader.has_sampler(name) {
            shader.set_texture(name, &noise(shape, format)?, sampler)?;
        }
    }
    Ok(shader)
}

fn noise(shape: Shape, format: Format) -> Result<Texture> {
    let (mut texture, mut rng) = (Texture::new(shape, format)?, fastrand::Rng::with_seed(1));
    let texels = texture.size().iter().product();
    let colours: Vec<_> = (0..texels).map(|_| [(); 4].map(|()| rng.f32())).collect();
    texture.write_colors(0, &colours)?;
    Ok(texture)
}
