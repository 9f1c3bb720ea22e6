//! The `lanepipe` binary.

fn main() {}
