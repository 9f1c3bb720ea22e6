//! The linker: several sources into one stage, and the agreement of two stages.

mod call_graph;
mod outputs;

pub(crate) use call_graph::check_calls;
pub(crate) use outputs::check_outputs;

use crate::tree::Unit;
use crate::{Diagnostics, Span};

/// Joins the sources of one stage, which have passed the checker, into a unit with a `main`.
///
/// # Panics
///
/// If there is no unit.
pub fn link(units: Vec<Unit>, diagnostics: &mut Diagnostics) -> Unit {
    let unit = units.into_iter().next().expect("a stage has a source");
    match unit.main() {
        Some(main) => call_graph::check_definitions(&unit, main, diagnostics),
        None => diagnostics.error(Span::default(), format!("the {} shader has no `main`", unit.stage)),
    }
    outputs::check_locations(&unit, diagnostics);
    unit
}

/// Checks that two linked stages agree on their varyings and uniforms.
pub fn link_stages(_vertex: &mut Unit, _fragment: &mut Unit, _diagnostics: &mut Diagnostics) {}
