//! The files that a shader reads. The caller decodes them, so that the library needs no codec.

use std::io;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Shader;
use super::step::{Feed, Step};
use crate::{Error, Frame, Media, MediaKind, Result, Texture};

type Play = dyn FnMut(&Media, &Frame) -> io::Result<Texture> + Send;

/// The source of the pictures of videos, or of sounds.
pub(super) struct Player {
    pub kind: MediaKind,
    /// Never locked: the mutex only keeps a shader `Sync`.
    play: Mutex<Box<Play>>,
    /// The start, the rate and the index of the frame whose pictures the samplers have.
    cued: Option<(f64, f64, u32)>,
}

impl Shader {
    /// Has `load` decode each file that the shader uses, once, on the device's threads. Videos and sounds are left to
    /// [`play_videos`](Self::play_videos) and [`play_sounds`](Self::play_sounds).
    pub fn load_media<E: From<Error> + Send>(
        &mut self,
        load: impl Fn(&Media) -> Result<Texture, E> + Sync,
    ) -> Result<(), E> {
        let files = self.media(|media, is_loaded| !is_loaded && !media.kind.plays());
        let textures: Vec<_> = match files.len() {
            0 | 1 => files.iter().map(load).collect(),
            _ => self.device.runtime().pool().install(|| files.par_iter().map(&load).collect()).map_err(Error::of)?,
        };
        files.iter().zip(textures).try_for_each(|(media, texture)| Ok(self.supply(media, &texture?)?))
    }

    /// Keeps `play`, and asks it for the picture of each video that the shader uses whenever another frame needs one.
    /// That includes the skipped frames which buffers catch up on. Its errors come back as [`Error::Read`].
    pub fn play_videos(&mut self, play: impl FnMut(&Media, &Frame) -> io::Result<Texture> + Send + 'static) {
        self.play(MediaKind::Video, Box::new(play));
    }

    /// The same for [sounds](MediaKind::Sound), which are silent without it.
    pub fn play_sounds(&mut self, play: impl FnMut(&Media, &Frame) -> io::Result<Texture> + Send + 'static) {
        self.play(MediaKind::Sound, Box::new(play));
    }

    fn play(&mut self, kind: MediaKind, play: Box<Play>) {
        self.players.retain(|player| player.kind != kind);
        self.players.push(Player { kind, play: Mutex::new(play), cued: None });
    }

    /// Gives the samplers of videos and sounds their pictures for `frame`.
    pub(super) fn cue(&mut self, frame: &Frame) -> Result<()> {
        let moment = (frame.start, frame.rate, frame.index);
        for index in 0..self.players.len() {
            let Player { kind, cued, .. } = self.players[index];
            let files = self.media(|media, is_loaded| media.kind == kind && !(is_loaded && cued == Some(moment)));
            let player = &mut self.players[index];
            let play = player.play.get_mut().unwrap_or_else(PoisonError::into_inner);
            let picture =
                |file: &Media| play(file, frame).map_err(|cause| Error::Read { path: file.path.clone(), cause });
            let pictures = files.iter().map(picture).collect::<Result<Vec<_>>>()?;
            player.cued = Some(moment);
            files.iter().zip(&pictures).try_for_each(|(file, picture)| self.supply(file, picture))?;
        }
        Ok(())
    }

    /// Each file that is in use and `is_wanted`, once.
    fn media(&self, is_wanted: impl Fn(&Media, bool) -> bool) -> Vec<Media> {
        let mut found = Vec::new();
        for (media, is_loaded) in self.steps().flat_map(Step::media) {
            if is_wanted(media, is_loaded) && !found.contains(media) {
                found.push(media.clone());
            }
        }
        found
    }

    fn supply(&mut self, media: &Media, texture: &Texture) -> Result<()> {
        for step in &mut self.steps {
            let readers = step.slots.iter().filter(|slot| matches!(&slot.feed, Feed::Media(read, _) if read == media));
            for (name, sampler) in readers.map(|slot| (slot.name.clone(), slot.sampler)).collect::<Vec<_>>() {
                step.connect(&name, Feed::Media(media.clone(), Some(texture.clone())), sampler)?;
            }
        }
        Ok(())
    }
}
