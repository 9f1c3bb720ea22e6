//! Files as textures: pictures, cube maps, Shadertoy's volumes, videos and sounds.

mod grey_exr;
pub mod sound;
pub mod video;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader, Rgba32FImage};
use lanepipe::{Format, Frame, Media, MediaKind, Shape, Texture};
pub use sound::{Track, is_sound};
pub use video::{Clip, is_video};

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// Decodes a picture, a cube or a volume.
pub fn load(media: &Media) -> Result<Texture> {
    let orient = |mut picture: DynamicImage| {
        if media.flip {
            picture.apply_orientation(Orientation::FlipVertical);
        }
        picture
    };
    match media.kind {
        MediaKind::Volume => volume(&media.path).with_context(|| cannot_read(&media.path)),
        MediaKind::Cube => {
            let mut faces = faces(&media.path)?;
            if media.flip {
                faces.swap(2, 3);
            }
            let side = faces[0].width();
            let is_cube = faces.iter().all(|face| face.dimensions() == (side, side));
            ensure!(is_cube, "the faces of the cube {} are not squares of one size", media.path.display());
            texture(Shape::Cube(side), faces.into_iter().map(orient).collect(), media.srgb)
        }
        _ => {
            let picture = picture(&media.path)?;
            texture(Shape::D2(picture.width(), picture.height()), vec![orient(picture)], media.srgb)
        }
    }
}

/// The files that it may be read from.
pub fn files(media: &Media) -> impl Iterator<Item = PathBuf> {
    let other_faces = if media.kind == MediaKind::Cube { 1..6 } else { 0..0 };
    [media.path.clone()].into_iter().chain(other_faces.map(|face| face_path(&media.path, face)))
}

fn check_size([width, height]: [u32; 2]) -> Result<()> {
    let limit = Frame::LONGEST_SIDE;
    ensure!(width.max(height) <= limit, "{width}x{height} is past the limit of {limit} pixels on a side");
    Ok(())
}

/// Decodes a picture, whatever its name says of its format, and turns it upright.
pub fn picture(path: &Path) -> Result<DynamicImage> {
    let decode = || {
        let reader = ImageReader::open(path)?.with_guessed_format()?;
        ensure!(reader.format().is_some_and(|format| format.reading_enabled()), "it is not a PNG, a JPEG or an EXR");
        let is_cut = reader.format() == Some(ImageFormat::Jpeg) && !jpeg_is_whole(&fs::read(path)?);
        ensure!(!is_cut, "the JPEG ends too soon");
        if reader.format() == Some(ImageFormat::OpenExr)
            && let Some(grey) = grey_exr::read(path)?
        {
            return Ok(grey.into());
        }
        let mut decoder = reader.into_decoder()?;
        check_size(decoder.dimensions().into())?;
        let orientation = decoder.orientation()?;
        let mut picture = DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok(picture)
    };
    decode().with_context(|| cannot_read(path))
}

/// Whether the segments lead to an end marker. The decoder does not ask, and paints what is missing grey.
///
/// A search for the marker would not do: a thumbnail has one too, and a phone may put a video after the picture.
fn jpeg_is_whole(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            // The markers that a length follows, which counts itself.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
        };
    }
}

/// The bytes of one channel.
pub fn sample_size(color: ColorType) -> u8 {
    color.bytes_per_pixel() / color.channel_count()
}

/// A texture as deep as the first of its layers.
fn texture(shape: Shape, layers: Vec<DynamicImage>, is_srgb: bool) -> Result<Texture> {
    let format = match sample_size(layers[0].color()) {
        4 => Format::Rgba32F,
        2 if is_srgb => Format::Rgba32F,
        2 => Format::Rgba16,
        _ if is_srgb => Format::Srgb8Alpha8,
        _ => Format::Rgba8,
    };
    let mut texture = Texture::new(shape, format)?;
    for (layer, picture) in (0..).zip(layers) {
        let region = lanepipe::Region::new(0, [0, 0, layer], [picture.width(), picture.height(), 1]);
        let picture: DynamicImage = match format {
            Format::Rgba32F if is_srgb && sample_size(picture.color()) == 2 => linear(picture).into(),
            Format::Rgba32F => picture.into_rgba32f().into(),
            Format::Rgba16 => picture.into_rgba16().into(),
            _ => picture.into_rgba8().into(),
        };
        texture.write_region(region, picture.as_bytes())?;
    }
    Ok(texture)
}

/// Takes 16-bit colours off the sRGB curve, since no format of that depth does.
fn linear(picture: DynamicImage) -> Rgba32FImage {
    // The system's `pow` differs between machines.
    static LINEAR: LazyLock<Vec<f32>> = LazyLock::new(|| {
        let decode = |x: f64| if x <= 0.04045 { x / 12.92 } else { libm::pow((x + 0.055) / 1.055, 2.4) };
        (0..=u16::MAX).map(|level| decode(f64::from(level) / 65535.0) as f32).collect()
    });
    let picture = picture.into_rgba16();
    Rgba32FImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture[(x, y)].0;
        let [red, green, blue] = [red, green, blue].map(|level| LINEAR[usize::from(level)]);
        [red, green, blue, f32::from(alpha) / 65535.0].into()
    })
}

/// A strip of six squares or, as Shadertoy keeps them, `sky.png` and `sky_1.png` to `sky_5.png`.
fn faces(path: &Path) -> Result<Vec<DynamicImage>> {
    let first = picture(path)?;
    let (width, height) = first.dimensions();
    let side = width.min(height);
    if width.max(height) == 6 * side {
        return Ok((0..6).map(|face| first.crop_imm(face * side % width, face * side % height, side, side)).collect());
    }
    let others =
        (1..6).map(|face| picture(&face_path(path, face)).context("a cube is six files or one strip of six squares"));
    [Ok(first)].into_iter().chain(others).collect()
}

fn face_path(first: &Path, face: u32) -> PathBuf {
    let mut name = first.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{face}"));
    first.with_file_name(name).with_added_extension(first.extension().unwrap_or_default())
}

/// After a signature come three sides as `u32`, a byte for the number of channels, a spare byte, a `u16` that is 0 for
/// bytes and 10 for floats, and the texels. All is little-endian.
fn volume(path: &Path) -> Result<Texture> {
    let (mut file, mut header) = (File::open(path)?, [[0; 4]; 5]);
    file.read_exact(header.as_flattened_mut()).context("it is too short for a Shadertoy volume")?;
    let [_, width, height, depth, _] = header.map(u32::from_le_bytes);
    let format = match header[4] {
        [channels @ 1..=4, _, 0, 0] => {
            [Format::R8, Format::Rg8, Format::Rgb8, Format::Rgba8][usize::from(channels) - 1]
        }
        [channels @ 1..=4, _, 10, 0] => {
            [Format::R32F, Format::Rg32F, Format::Rgb32F, Format::Rgba32F][usize::from(channels) - 1]
        }
        _ => bail!("it is not a Shadertoy volume"),
    };
    let mut texture = Texture::new(Shape::D3(width, height, depth), format)?;
    let (length, mut texels) = (u64::from(width) * u64::from(height * depth) * format.bytes() as u64, Vec::new());
    ensure!(file.take(length).read_to_end(&mut texels)? as u64 == length, "its texels end too soon");
    texture.write(0, &texels)?;
    Ok(texture)
}
