//! The recipe for one of a pass's kernels.

use std::sync::Arc;

use lanepipe_builtins::extended::ExtendedState;
use lanepipe_builtins::format::TexelFormat;
use lanepipe_frontend::lower::Stage;
use lanepipe_ir::{Builder, Module};
use lanepipe_runtime::{Recipe, SourceLine};

use super::supersample;
use crate::dialect::Fragment;
use crate::rectangle;

pub(super) struct Variant {
    pub fragment: Arc<Fragment>,
    /// Only its fixed fields mean anything.
    pub state: ExtendedState,
    pub format: TexelFormat,
    pub samples_per_side: u32,
    pub keeps_discarded: bool,
}

impl Variant {
    /// Builds the entry point around the lowered shader.
    pub fn build_entry(&self, stage: &Stage) {
        rectangle::build(stage.builder, self.format, |centre| {
            let shade = |at| self.fragment.shade(stage, at);
            if self.samples_per_side > 1 {
                let is_clamped = self.format.encoding != TexelFormat::FLOAT;
                return (supersample::mean(centre, self.samples_per_side, is_clamped, |at| shade(at).0), None);
            }
            let (color, is_discarded) = shade(centre);
            (color, self.keeps_discarded.then_some(is_discarded))
        });
    }
}

impl Recipe for Variant {
    fn build(&self) -> Module {
        let b = Builder::new(self.state.module(self.fragment.fuse));
        self.build_entry(&Stage::new(&b, &self.fragment.unit, &self.fragment.reflection));
        b.finish()
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn locate(&self, site: u32) -> Option<SourceLine> {
        self.fragment.locate_stop(site)
    }
}
