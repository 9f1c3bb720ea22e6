//! Videos as channels.

use serde_json::json;

use crate::support::{COUNTERS, LANEPIPE, Run, Sandbox, toy};

const SAMPLE: &str = "texelFetch(iChannel0, ivec2(p), 0)";

/// `clip.mkv` is lossless, has 2x2 pixels and lasts a second. Its ten frames are [`COUNTERS`].
fn sandbox(shader: &str) -> Sandbox {
    let sandbox = Sandbox::with_shader(shader);
    sandbox.write("counters.glsl", toy(COUNTERS));
    let encode = "ffmpeg -v error -f rawvideo -pix_fmt rgba -s 2x2 -r 10 -i - -c:v png clip.mkv";
    sandbox.shell(&format!("lanepipe render counters.glsl --size 2x2 --frames 10 -o - | {encode}")).ends_silently();
    sandbox
}

/// The frame of the clip that each frame shows.
fn shown(sandbox: &Sandbox, arguments: &str) -> Vec<u8> {
    sandbox.pixels(arguments).iter().map(|pixel| pixel[2]).collect()
}

#[test]
fn a_video_plays_upright_and_in_time_and_then_holds_its_last_picture() {
    let sandbox = sandbox(&toy(SAMPLE));
    let options = "--size 2x2 --fps 10 --frames 10";
    let expected = sandbox.pixels(&format!("counters.glsl {options}"));
    assert_eq!(sandbox.pixels(&format!("a.glsl --channel0 clip.mkv {options}")), expected);
    for (options, expected) in [
        (" --fps 20 --frames 4", [0, 0, 1, 1]),
        (",skip=0.5 --fps 10 --time 0.2 --frames 4", [7, 8, 9, 9]),
        (",skip=0.1 --fps 10 --frames 2..6", [3, 4, 5, 6]),
        (" --fps 10 --frames 50..54", [9; 4]),
    ] {
        assert_eq!(shown(&sandbox, &format!("a.glsl --channel0 clip.mkv{options}")), expected, "{options}");
    }
}

#[test]
fn a_transition_joins_two_videos() {
    let sandbox = sandbox("vec4 transition(vec2 uv) { return progress < 0.5 ? getFromColor(uv) : getToColor(uv); }");
    assert_eq!(
        shown(&sandbox, "a.glsl --channel0 clip.mkv,skip=0.6 --channel1 clip.mkv --fps 10 --frames 4"),
        [6, 7, 2, 3]
    );
}

#[test]
fn a_shard_feeds_its_buffers_the_pictures_that_it_skips() {
    let sandbox = sandbox("");
    let (clip, past) = (
        json!({"channel": 1, "type": "video", "filepath": "/media/a/clip.mkv"}),
        json!({"channel": 0, "type": "buffer", "id": 257}),
    );
    let sum =
        json!({"type": "buffer", "code": toy(&format!("{SAMPLE} + texture(iChannel1, p)")), "inputs": [clip, past]});
    sandbox.write(
        "a.json",
        json!({"renderpass": [sum, {"type": "image", "code": toy(SAMPLE), "inputs": [past]}]}).to_string(),
    );
    assert_eq!(shown(&sandbox, "a.json --fps 10 --frames 6"), [0, 1, 3, 6, 10, 15]);
    assert_eq!(shown(&sandbox, "a.json --fps 10 --frames 4..6"), [10, 15]);
}

#[test]
fn the_name_of_a_video_to_read_is_only_a_name() {
    let sandbox = sandbox(&toy(SAMPLE));
    for name in ["-y.mkv", "pipe:0.mkv", "$(touch x) %d.mkv"] {
        sandbox.write(name, sandbox.read("clip.mkv"));
        let arguments = ["render", "a.glsl", "--size=1x1", "--time=0.3", "-o-", &format!("--channel0={name}")];
        assert_eq!(Run::of(sandbox.command(LANEPIPE).args(arguments)).ends_silently().pixels(), [[0, 0, 3, 255]]);
    }
}

#[test]
fn a_video_that_cannot_be_played_is_named() {
    let sandbox = sandbox(&toy(SAMPLE));
    sandbox.write("list.mp4", "ffconcat version 1.0\nfile clip.mkv\n");
    sandbox.shell("ffmpeg -v error -i clip.mkv -c copy -movflags faststart whole.mov").ends_silently();
    let whole = sandbox.read("whole.mov");
    sandbox.write("cut.mov", &whole[..whole.len() - 1]);
    for (channel, words) in [
        ("gone.mp4", "cannot read gone.mp4: No such file"),
        ("list.mp4", "cannot read list.mp4"),
        ("clip.mkv,skip=5", "no picture in it at 5.00 s"),
        ("cut.mov --frames 59..60", "cannot read cut.mov"),
    ] {
        sandbox.run(&format!("render a.glsl -o a.png --channel0 {channel}")).ends(1, words);
    }
    sandbox
        .shell(&format!("PATH=$PWD '{LANEPIPE}' render a.glsl -o a.png --channel0 clip.mkv"))
        .ends(1, "needs ffmpeg");
    sandbox.run("render a.glsl -o a.png --channel0 still.png,skip=1").ends(2, "for videos");
}
