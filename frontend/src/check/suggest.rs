//! Hints for names that are not declared: misspelt, used too early, or from another language.

use super::scopes::Meaning;
use super::{Checker, builtin_variables};
use crate::parse::syntax::{BaseType, Declaration};
use crate::{Symbol, signatures};

/// Names of HLSL and C, each with that of GLSL.
#[rustfmt::skip]
const FOREIGN: &[(&str, &str)] = &[
    ("float2", "vec2"), ("float3", "vec3"), ("float4", "vec4"), ("int2", "ivec2"), ("int3", "ivec3"), ("int4", "ivec4"),
    ("float2x2", "mat2"), ("float3x3", "mat3"), ("float4x4", "mat4"), ("half", "float"), ("double", "float"),
    ("lerp", "mix"), ("frac", "fract"), ("fmod", "mod"), ("rsqrt", "inversesqrt"), ("saturate", "clamp"),
    ("ddx", "dFdx"), ("ddy", "dFdy"), ("tex2D", "texture"),
];

/// The functions of GLSL 4 and GLSL ES 3.10 that a fragment shader is likely to use.
#[rustfmt::skip]
const LATER: &[&str] = &[
    "fma", "frexp", "ldexp", "bitCount", "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "findLSB", "findMSB",
    "uaddCarry", "usubBorrow", "umulExtended", "imulExtended", "textureGather", "textureQueryLod", "textureQueryLevels",
    "dFdxFine", "dFdyFine", "dFdxCoarse", "dFdyCoarse", "imageLoad", "imageStore", "imageSize",
];

impl Checker<'_> {
    pub(super) fn variable_hint(&self, symbol: Symbol) -> String {
        self.name_hint(symbol, |meaning| matches!(meaning, Meaning::Variable(_)), builtin_variables::names().collect())
    }

    pub(super) fn function_hint(&self, symbol: Symbol) -> String {
        self.name_hint(symbol, |meaning| matches!(meaning, Meaning::Functions), signatures::names().collect())
    }

    pub(super) fn type_hint(&self, symbol: Symbol) -> String {
        let builtin = vec!["float", "int", "bool", "vec2", "vec3", "vec4", "sampler2D"];
        self.name_hint(symbol, |meaning| matches!(meaning, Meaning::Struct(_)), builtin)
    }

    fn name_hint(&self, symbol: Symbol, suits: fn(Meaning) -> bool, builtin: Vec<&str>) -> String {
        let name = self.spelling(symbol);
        if self.declarations.iter().any(|declaration| declares(declaration, symbol)) {
            "; it must be declared before it is used".into()
        } else if let Some((_, own)) = FOREIGN.iter().find(|(foreign, _)| *foreign == name) {
            format!("; GLSL has `{own}`")
        } else if LATER.contains(&name) {
            "; the built-in one came after GLSL 3.30 and ES 3.00, the latest that are supported".into()
        } else {
            let visible = self.scopes.visible().filter(|&(_, meaning)| suits(meaning));
            hint(name, visible.map(|(symbol, _)| self.spelling(symbol)).chain(builtin))
        }
    }
}

fn declares(declaration: &Declaration, symbol: Symbol) -> bool {
    match declaration {
        Declaration::Function(function) => function.name.symbol == symbol,
        Declaration::Variables(variables) => {
            matches!(variables.ty.base, BaseType::Struct(Some(name), _) if name.symbol == symbol)
                || variables.declarators.iter().any(|declarator| declarator.name.symbol == symbol)
        }
        _ => false,
    }
}

/// `; did you mean ..?` for the candidate nearest to `name`, or nothing if none is near.
pub fn hint<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    const LONGEST: usize = 64;
    const MOST_CANDIDATES: usize = 10_000;
    let (allowed, lowercase) = ((name.len() / 3).min(3), name.to_ascii_lowercase());
    candidates
        .filter(|candidate| name.len() <= LONGEST && candidate.len().abs_diff(name.len()) <= allowed)
        .filter(|&candidate| candidate != name)
        .take(MOST_CANDIDATES)
        .map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_ascii_lowercase()), candidate))
        .min()
        .filter(|&(distance, _)| distance <= allowed)
        .map_or(String::new(), |(_, nearest)| format!("; did you mean `{nearest}`?"))
}
