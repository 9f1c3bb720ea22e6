//! The GLSL front end. Internal to lanepipe, with no stable interface.
