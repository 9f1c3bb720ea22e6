//! Any text is read as a `.shader_test` file or refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = lanepipe_cli::piglit::parse(&String::from_utf8_lossy(bytes));
});
