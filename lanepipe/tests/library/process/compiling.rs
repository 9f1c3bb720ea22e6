//! Cancelling, forking and exiting while LLVM is at work.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use lanepipe::Error;
use lanepipe_runtime::process::is_exiting;

use super::*;
use crate::alone::{allocations, alone_until_main_ends};

/// A shader that keeps LLVM busy for many times as long as [`wait_for_llvm`] takes to notice.
fn long_shader(device: &Device) -> Shader {
    let step =
        |n| format!("for (int i = 0; i < 20; i++) {{ v = fract(v * at.x + 0.{n}); if (v < 0.5) break; at.y += v; }}");
    let steps: String = (1..800).map(step).collect();
    let text = format!("void mainImage(out vec4 color, vec2 at) {{ float v = at.y; {steps} color = vec4(v, at, 1); }}");
    Shader::compile(device, &Source::new("long", text)).unwrap()
}

/// Draws the first of so many frames that LLVM's code is sure to pay.
fn pixel(shader: &mut Shader) -> Result<[f32; 4], Error> {
    let (mut frame, mut pixel) = (Frame::new(1, 1), [0.0; 4]);
    frame.to_come = u32::MAX;
    shader.render(&frame, &mut pixel).map(|()| pixel)
}

fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live struct.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Our own passes allocate all the time, so a stretch of work without an allocation in Rust is LLVM's.
fn wait_for_llvm() {
    let let_others_work = || {
        let end = processor_time() + Duration::from_millis(60);
        while processor_time() < end {
            thread::sleep(Duration::from_millis(5));
        }
    };
    while allocations(let_others_work) > 0 {}
}

/// A shader that has drawn with Cranelift's code, and its pixel, while a background thread is inside LLVM.
fn improving_shader() -> (Shader, [f32; 4]) {
    let mut shader = long_shader(&device(Backend::Auto, 3));
    let drawn = pixel(&mut shader).unwrap();
    wait_for_llvm();
    assert_eq!(shader.backend(), Backend::Cranelift);
    (shader, drawn)
}

fn improve(shader: &mut Shader, expected: [f32; 4]) {
    while shader.backend() != Backend::Llvm {
        assert_eq!(pixel(shader).unwrap(), expected);
        thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(pixel(shader).unwrap(), expected);
}

#[test]
fn a_canceller_stops_the_compile_that_a_draw_waits_for() {
    alone(|| {
        let device = device(Backend::Llvm, 3);
        let (mut shader, canceller) = (long_shader(&device), device.canceller());
        let cancelling = thread::spawn(move || {
            wait_for_llvm();
            canceller.cancel();
        });
        assert!(matches!(pixel(&mut shader), Err(Error::Cancelled)));
        cancelling.join().unwrap();

        device.canceller().resume();
        let [first, second] = [(); 2].map(|()| allocations(|| assert_eq!(pixel(&mut shader).unwrap()[3], 1.0)));
        assert!(first > 100 * second, "the cancelled compile ran to its end");
    });
}

#[test]
fn parent_and_child_both_reach_llvms_code_after_a_fork() {
    alone(|| {
        let (mut shader, expected) = improving_shader();
        in_child(|| {
            assert_eq!(shader.backend(), Backend::Cranelift, "the fork waited for the compile");
            improve(&mut shader, expected);
        });
        improve(&mut shader, expected);
    });
}

#[test]
fn an_exit_abandons_the_compile() {
    static SHADER: Mutex<Option<Shader>> = Mutex::new(None);
    extern "C" fn after_the_librarys_handlers() {
        println!("ends on {:?}", SHADER.lock().unwrap().as_ref().unwrap().backend());
    }
    let printed = alone(|| {
        at_exit(after_the_librarys_handlers);
        *SHADER.lock().unwrap() = Some(improving_shader().0);
    });
    assert!(printed.contains("ends on Cranelift"), "{printed}");
}

/// The newest exit handler stands for the destructor of a static object that a compile has only just made.
#[test]
fn the_end_of_main_leaves_llvm_before_any_exit_handler_runs() {
    extern "C" fn newest_handler() {
        println!("has left: {}", is_exiting());
    }
    let printed = alone_until_main_ends(|| {
        thread::spawn(|| Scene::new(&device(Backend::Llvm, 1)).draw()).join().unwrap();
        assert!(!is_exiting());
        at_exit(newest_handler);
    });
    if let Some(printed) = printed {
        assert!(printed.contains("has left: true"), "{printed}");
    }
}
