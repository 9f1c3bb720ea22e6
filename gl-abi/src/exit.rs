//! Nothing in the driver is destroyed when the process exits, so a compile can run until the process is gone.
//!
//! LLVM registers destructors for its static objects, some of them in the middle of a compile. Those would run before
//! any handler that could stop it. So the build script has the linker send every registration here, `atexit`'s too.

use std::arch::global_asm;
use std::ffi::{c_int, c_void};

#[unsafe(no_mangle)]
extern "C" fn __wrap___cxa_atexit(_destructor: *const c_void, _object: *mut c_void, _library: *mut c_void) -> c_int {
    0
}

// It would be exported otherwise.
global_asm!(".hidden __wrap___cxa_atexit");
