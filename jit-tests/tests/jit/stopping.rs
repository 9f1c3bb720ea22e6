//! Timeouts and cancelling.

use std::thread;
use std::time::{Duration, Instant};

use lanepipe::{Backend, Device, Error, Frame, Result, Shader, Source};
use lanepipe_jit_tests::shapes::DOUBLING_CALLS;
use lanepipe_jit_tests::{COMPILERS, Engine, Picture};

/// Line 3 never ends for one pixel, once `iTime` is past zero.
const ONE_PIXEL_HANGS: &str = "void mainImage(out vec4 colour, vec2 at) {
    float v = at == vec2(5.5, 3.5) ? iTime : 0.0;
    while (v > 0.0) v = fract(v * 3.0) + 1.0;
    colour = vec4(v);
}";

/// Line 3 is the same for all pixels, so it runs before any of them.
const PROLOGUE_HANGS: &str = "void mainImage(out vec4 colour, vec2 at) {
    float v = iTime;
    while (v > 0.0) v = fract(v * 3.0) + 1.0;
    colour = vec4(v);
}";

/// Line 3 has no effect, which lets a C compiler remove it.
const EMPTY_LOOP_IN_A_CALL: &str = "void wait(float v) {
    if (v > 0.0)
        for (;;) {}
}
void mainImage(out vec4 colour, vec2 at) { wait(at.x * iTime); wait(at.y * iTime); colour = vec4(0); }";

fn devices(timeout: Duration) -> impl Iterator<Item = Device> {
    [Backend::Interpreter, Backend::Auto].iter().chain(COMPILERS).map(move |&backend| {
        let mut options = Engine::new(backend).with_threads(2).options();
        options.timeout = timeout;
        Device::new(options).unwrap()
    })
}

fn compile(device: &Device, text: &str) -> Shader {
    Shader::compile(device, &Source::new("slow.glsl", text)).unwrap()
}

fn draw_at(shader: &mut Shader, time: f64) -> Result<()> {
    Picture::render(shader, Frame::new(150, 90).at(time)).map(drop)
}

#[test]
fn a_timeout_names_the_line_and_spoils_nothing() {
    for device in devices(Duration::from_millis(150)) {
        for text in [ONE_PIXEL_HANGS, PROLOGUE_HANGS, EMPTY_LOOP_IN_A_CALL] {
            let mut shader = compile(&device, text);
            let outcome = draw_at(&mut shader, 1.0);
            let Err(Error::TimedOut { location: Some(location), .. }) = outcome else { panic!("{outcome:?}: {text}") };
            assert_eq!((location.file(), location.line()), ("slow.glsl", 3));
            draw_at(&mut shader, 0.0).unwrap();
        }
    }
}

#[test]
fn a_tree_of_calls_with_no_loop_times_out() {
    for device in devices(Duration::from_millis(100)) {
        let outcome = draw_at(&mut Shader::compile(&device, &DOUBLING_CALLS.source(60)).unwrap(), -1e6);
        assert!(matches!(outcome, Err(Error::TimedOut { location: Some(_), .. })), "{outcome:?}");
    }
}

#[test]
fn a_slow_frame_is_no_error() {
    let text = "void mainImage(out vec4 colour, vec2 at) {
        float v = at.x + at.y;
        for (int i = 0; i < 2000 + iFrame; i++) v = sqrt(v + at.y);
        colour = vec4(v);
    }";
    let timeout = Duration::from_millis(400);
    for device in devices(timeout) {
        let mut shader = compile(&device, text);
        let outlasts_timeout = |doublings: u32| {
            let start = Instant::now();
            Picture::render(&mut shader, Frame::new(8 << doublings.div_ceil(2), 8 << (doublings / 2))).unwrap();
            start.elapsed() > timeout * 3 / 2
        };
        assert!((0..22).any(outlasts_timeout));
    }
}

#[test]
fn cancelling_stops_a_draw_and_refuses_more_until_resumed() {
    for device in devices(Duration::from_secs(60)) {
        let (mut shader, canceller) = (compile(&device, ONE_PIXEL_HANGS), device.canceller());
        draw_at(&mut shader, 0.0).unwrap();
        thread::scope(|scope| {
            let drawing = scope.spawn(|| draw_at(&mut shader, 1.0));
            thread::sleep(Duration::from_millis(50));
            canceller.cancel();
            assert!(matches!(drawing.join().unwrap(), Err(Error::Cancelled)));
        });
        assert!(matches!(draw_at(&mut shader, 0.0), Err(Error::Cancelled)));
        canceller.resume();
        draw_at(&mut shader, 0.0).unwrap();
    }
}
