//! A project's videos and sounds, for all the duplicates of its shader.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use lanepipe::{Frame, Media, MediaKind, Shader, Texture};
use lanepipe_runtime::process::{PerProcess, lock};

struct Request {
    media: Media,
    frame: Frame,
    reply: Sender<io::Result<Texture>>,
}

/// The way to a thread that decodes. An ffmpeg ends with the thread that started it, so no caller's thread would do,
/// and a forked child must not read from its parent's.
#[derive(Clone, Default)]
pub struct Playback(Arc<PerProcess<Mutex<Option<Sender<Request>>>>>);

impl Playback {
    pub fn attach(&self, shader: &mut Shader) {
        let (videos, sounds) = (self.clone(), self.clone());
        shader.play_videos(move |media, frame| videos.picture(media, frame));
        shader.play_sounds(move |media, frame| sounds.picture(media, frame));
    }

    fn picture(&self, media: &Media, frame: &Frame) -> io::Result<Texture> {
        let (reply, answer) = mpsc::channel();
        self.requests()?.send(Request { media: media.clone(), frame: *frame, reply }).ok();
        answer.recv().map_err(|_| io::Error::other("its decoder has stopped"))?
    }

    fn requests(&self) -> io::Result<Sender<Request>> {
        let mut known = lock(self.0.get());
        if let Some(sender) = &*known {
            return Ok(sender.clone());
        }
        let (sender, requests) = mpsc::channel();
        thread::Builder::new().name("lanepipe-media".into()).spawn(move || serve(requests))?;
        Ok(known.insert(sender).clone())
    }
}

fn serve(requests: Receiver<Request>) {
    let (mut videos, mut sounds) = (lanepipe_cli::video_player(Vec::new()), lanepipe_cli::sound_player());
    // Each picture of a batch asks for the same moment.
    let mut latest = HashMap::<Media, (_, Texture)>::new();
    for Request { media, frame, reply } in requests {
        let moment = (frame.start, frame.rate, frame.index);
        let picture = match latest.get(&media) {
            Some((known, picture)) if *known == moment => Ok(picture.clone()),
            _ if media.kind == MediaKind::Video => videos(&media, &frame),
            _ => sounds(&media, &frame),
        };
        if let Ok(picture) = &picture {
            latest.insert(media, (moment, picture.clone()));
        }
        reply.send(picture).ok();
    }
}
