//! Maths, texture sampling and per-fragment operations as IR. Internal to lanepipe, with no stable interface.
