//! Videos as textures, decoded by the ffmpeg on `PATH`.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{ChildStdout, Stdio};

use anyhow::{Context, Result, bail};
use lanepipe::{Format, Frame, Media, Shape, Texture};

use crate::args::has_extension;
use crate::ffmpeg;
use crate::output::Helper;

/// The reader for each ending. Left to guess, ffmpeg would also follow playlists that name other files.
const DEMUXERS: [(&str, &str); 8] = [
    ("mp4", "mov"),
    ("m4v", "mov"),
    ("mov", "mov"),
    ("webm", "matroska"),
    ("mkv", "matroska"),
    ("ogv", "ogg"),
    ("avi", "avi"),
    ("gif", "gif"),
];

fn demuxer(path: &Path) -> Option<&'static str> {
    DEMUXERS.iter().find(|(ending, _)| has_extension(path, ending)).map(|&(_, demuxer)| demuxer)
}

pub fn is_video(path: &Path) -> bool {
    demuxer(path).is_some()
}

/// What [`Shader::play_videos`](lanepipe::Shader::play_videos) takes. Frames in order come from one ffmpeg a video.
pub fn player() -> impl FnMut(&Media, &Frame) -> io::Result<Texture> + Send {
    let mut decoders = HashMap::<Media, Decoder>::new();
    move |media, frame| {
        let running = decoders.remove(media).filter(|decoder| decoder.next == (frame.start, frame.rate, frame.index));
        let picture = running.map_or_else(|| Decoder::start(media, frame), Ok).and_then(|mut decoder| {
            let picture = decoder.picture(media)?;
            decoders.insert(media.clone(), decoder);
            Ok(picture)
        });
        picture.map_err(|error| io::Error::other(format!("{error:#}")))
    }
}

struct Decoder {
    /// First, so that it is killed before it can complain of a closed pipe.
    _ffmpeg: Helper,
    pictures: BufReader<ChildStdout>,
    /// The start, the rate and the index of the frame whose picture comes next.
    next: (f64, f64, u32),
    bytes: Vec<u8>,
}

impl Decoder {
    fn start(media: &Media, frame: &Frame) -> Result<Self> {
        let demuxer = demuxer(&media.path).context("its name does not end as a video's does")?;
        File::open(&media.path)?;
        // Every shard seeks to the same place and counts from there, so that all agree on each frame's picture.
        let (Frame { rate, index, .. }, flip) = (frame, if media.flip { ",vflip" } else { "" });
        let input = format!("-xerror -f {demuxer} -ss {:.6} -i", seconds(media, frame.start));
        let filters = format!("fps={rate}:start_time=0,tpad=stop=-1:stop_mode=clone,trim=start_frame={index}{flip}");
        let output = "-map 0:V:0 -fps_mode passthrough -sws_flags bicubic+accurate_rnd+full_chroma_int+bitexact \
                      -pix_fmt rgba -c:v pam -f image2pipe pipe:1";
        let mut command = ffmpeg::command();
        command.args(input.split(' ')).arg(ffmpeg::file(&media.path)).args(["-vf", &filters]).args(output.split(' '));
        let (helper, pipes) =
            Helper::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped())).context(ffmpeg::MISSING)?;
        let pictures = BufReader::new(pipes.output.expect("it is piped"));
        Ok(Decoder { _ffmpeg: helper, pictures, next: (frame.start, frame.rate, frame.index), bytes: Vec::new() })
    }

    fn picture(&mut self, media: &Media) -> Result<Texture> {
        let Some(shape) = self.header()? else {
            let (start, rate, index) = self.next;
            bail!("ffmpeg finds no picture in it at {:.2} s", seconds(media, start) + f64::from(index) / rate);
        };
        let mut texture = Texture::new(shape, if media.srgb { Format::Srgb8Alpha8 } else { Format::Rgba8 })?;
        self.bytes.resize(texture.size().map(|side| side as usize).iter().product::<usize>() * 4, 0);
        self.pictures.read_exact(&mut self.bytes).context("ffmpeg stopped in the middle of a picture")?;
        texture.write(0, &self.bytes)?;
        self.next.2 += 1;
        Ok(texture)
    }

    /// Reads the lines before a picture's bytes, which are in Netpbm's PAM format.
    fn header(&mut self) -> Result<Option<Shape>> {
        let (mut width, mut height) = (0, 0);
        for line in self.pictures.by_ref().lines() {
            match line?.split(' ').collect::<Vec<_>>()[..] {
                ["WIDTH", number] => width = number.parse()?,
                ["HEIGHT", number] => height = number.parse()?,
                ["ENDHDR"] => return Ok(Some(Shape::D2(width, height))),
                _ => {}
            }
        }
        Ok(None)
    }
}

/// The place in the video of a frame 0 at this time.
fn seconds(media: &Media, start: f64) -> f64 {
    (media.skip.as_secs_f64() + start).max(0.0)
}
