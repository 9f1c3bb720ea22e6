//! What lanepipe's tests and benchmarks share. Internal to lanepipe, with no stable interface.

pub mod random;
