//! Lane IR to machine code through Cranelift. Internal to lanepipe, with no stable interface.
