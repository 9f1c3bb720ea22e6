//! The two kernels that a program's shaders are lowered into.

pub(super) mod fragment;
pub(super) mod vertex;

use lanepipe_frontend::lower::Stage;
