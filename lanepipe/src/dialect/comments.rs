//! What comments say about uniforms: a default value in GL Transitions, and a buffer's size in glslViewer.

use lanepipe_frontend::tree::{Storage, Unit};
use lanepipe_frontend::{Sources, Span};

use crate::source::Compilation;
use crate::{Frame, Uniforms};

/// How far a comment may be from its uniform's name. Without a bound, a long line would be read again for each name.
const REACH: usize = 1024;

/// The comment that follows a name in a declaration, on the same line.
fn comment_after(sources: &Sources, name: Span) -> Option<&str> {
    let (source, bytes) = sources.bytes(name)?;
    let rest = &sources.text(source)[bytes.end..];
    let line = rest[..rest.floor_char_boundary(REACH)].split(['\r', '\n']).next()?;
    let (code, comment) = line.split_once('/')?;
    if code.split_once(';').is_some_and(|(_, next_declaration)| !next_declaration.trim().is_empty()) {
        return None;
    }
    Some(comment.strip_prefix('/').or_else(|| comment.strip_prefix('*')?.split("*/").next())?.trim())
}

/// Sets each uniform whose comment is like `= 1.0` or `= vec2(0.5, 1.0)`.
pub fn apply_defaults(unit: &Unit, compilation: &mut Compilation, uniforms: &mut Uniforms) {
    for variable in unit.globals.iter().map(|&id| &unit[id]).filter(|variable| variable.storage == Storage::Uniform) {
        let comment = comment_after(&compilation.sources, variable.span);
        let Some(text) = comment.and_then(|comment| comment.strip_prefix('=')) else { continue };
        let fill = |numbers: Vec<f64>| match numbers[..] {
            [all] if !variable.ty.is_matrix() => vec![all; variable.ty.components().max(1).into()],
            _ => numbers,
        };
        if numbers(text).is_none_or(|numbers| uniforms.set(&variable.name, fill(numbers)).is_err()) {
            let ty = unit.types.name(variable.ty);
            let message = format!("the comment gives `{}` no default: it must be a literal {ty}", variable.name);
            compilation.diagnostics.warning(variable.span, message);
        }
    }
}

/// The components of the literal or the constructor that `text` starts with.
fn numbers(text: &str) -> Option<Vec<f64>> {
    let value = text.split(';').next()?.split("//").next()?.trim();
    let number = |word: &str| match word.trim() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        word => word.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok(),
    };
    match value.split_once('(') {
        Some((ty, rest)) if !ty.is_empty() && ty.trim_end().chars().all(|c| c.is_ascii_alphanumeric()) => {
            rest.split_once(')')?.0.split(',').map(number).collect()
        }
        _ => {
            let (first, prose) = value.split_once(char::is_whitespace).unwrap_or((value, ""));
            number(first).filter(|_| !prose.trim_start().starts_with(['*', '/', '+'])).map(|number| vec![number])
        }
    }
}

/// The size of a buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extent {
    /// A multiple of the picture's.
    Scaled(f64),
    /// In pixels.
    Fixed([u32; 2]),
}

impl Extent {
    pub fn size(self, frame: &Frame) -> [u32; 2] {
        match self {
            Extent::Scaled(scale) => [frame.width, frame.height].map(|side| ((f64::from(side) * scale) as u32).max(1)),
            Extent::Fixed(size) => size,
        }
    }
}

/// The size of the buffer whose sampler is declared at `name`: a comment may say `512x256` or `0.5`.
pub(crate) fn buffer_extent(sources: &Sources, name: Span) -> Extent {
    let stated = |comment: &str| match comment.split_once('x') {
        Some((width, height)) => Some(Extent::Fixed([width.parse().ok()?, height.parse().ok()?])),
        None => comment.parse().ok().filter(|&scale: &f64| scale > 0.0 && comment.contains('.')).map(Extent::Scaled),
    };
    comment_after(sources, name).and_then(stated).unwrap_or(Extent::Scaled(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defaults_are_literals_or_constructors() {
        assert_eq!(numbers(" 0.4 ; // if 0.0 (black), nothing"), Some(vec![0.4]));
        assert_eq!(numbers("-1 is left (the usual)"), Some(vec![-1.0]));
        assert_eq!(numbers("vec4 (0.,.5f, -1e1,true) tint"), Some(vec![0.0, 0.5, -10.0, 1.0]));
        for text in ["", "PI", "1.0 / 3.0", "2.0*3.0", "vec2(1.0", "vec2(a, b)"] {
            assert_eq!(numbers(text), None, "{text}");
        }
    }
}
