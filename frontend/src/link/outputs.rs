//! Outputs that exclude one another, and locations that overlap.

use rustc_hash::FxHashMap;

use crate::tree::{ShaderStage, Storage, Unit, Variable};
use crate::{Diagnostics, Version};

/// Checks the rules that hold among the outputs of a source, and again among those of a stage.
pub fn check_outputs(unit: &Unit, diagnostics: &mut Diagnostics) {
    let outputs = || unit.global_variables().filter(|variable| variable.storage == Storage::Out);
    let written = |name: &str| outputs().find(|variable| variable.written && variable.name == name);
    let rivals = match unit.stage {
        ShaderStage::Vertex => [written("gl_ClipVertex"), written("gl_ClipDistance"), None],
        ShaderStage::Fragment => {
            let own = outputs().find(|variable| variable.written && !variable.is_builtin());
            [written("gl_FragColor"), written("gl_FragData"), own]
        }
    };
    if let [first, second, ..] = rivals.into_iter().flatten().collect::<Vec<_>>()[..] {
        diagnostics.error(second.span, format!("a shader cannot write both `{}` and `{}`", first.name, second.name));
    }
    if unit.stage == ShaderStage::Fragment {
        let colors: Vec<&Variable> = outputs().filter(|variable| !variable.is_builtin()).collect();
        let unplaced = colors.iter().find(|color| color.qualifiers.location.is_none());
        if let Some(color) = unplaced.filter(|_| colors.len() > 1 && unit.version.at_least(Version::NEVER, 300)) {
            diagnostics.pedantic(color.span, format!("`{}` needs a `location`, as one of several outputs", color.name));
        }
    }
}

/// Reports two fragment outputs, or in GLSL ES two vertex inputs, at one location.
pub fn check_locations(unit: &Unit, diagnostics: &mut Diagnostics) {
    let storage = match unit.stage {
        ShaderStage::Fragment => Storage::Out,
        ShaderStage::Vertex if unit.version.is_es() => Storage::In,
        ShaderStage::Vertex => return,
    };
    let mut taken = FxHashMap::default();
    for variable in unit.global_variables().filter(|variable| variable.storage == storage) {
        let Some(first) = variable.qualifiers.location else { continue };
        let mut locations = first..first.saturating_add(unit.types.locations(variable.ty));
        let index = variable.qualifiers.index.unwrap_or(0);
        if let Some(other) = locations.find_map(|location| taken.insert((location, index), &variable.name)) {
            diagnostics.error(variable.span, format!("`{}` shares a location with `{other}`", variable.name));
        }
    }
}
