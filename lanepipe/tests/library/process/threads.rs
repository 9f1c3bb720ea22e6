//! Devices with more threads than cores, used from threads that are not theirs.

use std::sync::Mutex;

use rayon::prelude::*;

use super::*;

const THREADS: [usize; 3] = [3, 8, 32];

#[test]
fn new_programs_draw_on_any_number_of_threads() {
    alone(|| {
        for (backend, threads) in backends().flat_map(|backend| THREADS.map(|threads| (backend, threads))) {
            let device = device(backend, threads);
            (0..2).for_each(|_| Scene::new(&device).draw());
        }
    });
}

#[test]
fn the_tasks_of_a_callers_pool_share_a_device_and_a_program() {
    alone(|| {
        for (threads, backend) in THREADS.into_iter().zip(compilers().collect::<Vec<_>>().into_iter().cycle()) {
            let device = device(backend, threads);
            let program = Scene::new(&device).program;
            let draw = |_| Scene { program: program.clone(), ..Scene::new(&device) }.draw();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(4)).build().unwrap();
            pool.install(|| (0..12).into_par_iter().with_max_len(1).for_each(draw));
        }
    });
}

/// If a thread that waits for a draw took up the caller's next task, that would find the lock taken by its own thread.
#[test]
fn a_task_of_a_callers_pool_may_hold_a_lock_while_it_draws() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for threads in THREADS {
        let scene = Mutex::new(Scene::new(&device(Backend::Cranelift, threads)));
        let draw = |_| scene.try_lock().expect("`lock` would wait for ever").draw();
        pool.install(|| (0..6).into_par_iter().with_max_len(1).for_each(draw));
    }
}
