//! Lane IR to machine code through LLVM. Internal to lanepipe, with no stable interface.
