//! Files of GLSL functions, with lines of the form `// run: CONDITION` that must hold for each pixel `x`, `y`.

use lanepipe::Source;

use crate::Picture;

const MARKER: &str = "// run:";

/// How much the compiler knows of the numbers in a condition. Each choice takes the condition down another path.
#[derive(Clone, Copy, Debug)]
pub enum Numbers {
    /// As written, so that they fold.
    Constant,
    /// Known only when drawing, so that they are computed by scalar code.
    Uniform,
    /// Seemingly different for each pixel, so that they are computed by vector code.
    Varying,
}

/// A shader whose red is the number of a line that does not hold, or zero.
///
/// # Panics
/// If the file has no condition.
pub fn shader(file: &Source, numbers: Numbers) -> Source {
    let nothing = if let Numbers::Varying = numbers { "(zero & int(gl_FragCoord.x))" } else { "zero" };
    let mut text = format!(
        "uniform int zero;
        int hidden(int n) {{ return n ^ {nothing}; }}
        uint hidden(uint n) {{ return uint(hidden(int(n))); }}
        float hidden(float n) {{ return intBitsToFloat(hidden(floatBitsToInt(n))); }}
        #line 1\n"
    );
    let mut checks = String::new();
    for (number, line) in (1..).zip(file.text().lines()) {
        let Some(condition) = line.strip_prefix(MARKER) else {
            text += &format!("{line}\n");
            continue;
        };
        let condition = if let Numbers::Constant = numbers { condition.into() } else { hide_numbers(condition) };
        text += &format!("bool line_{number}(int x, int y) {{ return {condition}; }}\n");
        checks += &format!("if (!line_{number}(int(at.x), int(at.y))) colour.r = {number}.0;\n");
    }
    assert!(!checks.is_empty(), "{} has no `{MARKER}` line", file.name());
    text += &format!("void mainImage(out vec4 colour, vec2 at) {{\ncolour = vec4(0);\n{checks}}}\n");
    Source::new(file.name(), text)
}

/// Describes a line that does not hold in a picture of [`shader`].
pub fn failure(picture: &Picture) -> Option<String> {
    let (position, [line, ..]) = picture.pixels().find(|(_, [line, ..])| *line != 0.0)?;
    Some(format!("line {line} does not hold at {position:?}"))
}

/// Passes each numeric literal through `hidden`.
fn hide_numbers(mut rest: &str) -> String {
    let mut hidden = String::new();
    while let Some(first) = rest.chars().next() {
        let is_number = first.is_ascii_digit();
        let continues = |&(at, next): &(usize, char)| {
            let is_in_fraction = next == '.' || next == '-' && rest[..at].ends_with('e') && !rest.starts_with("0x");
            next.is_ascii_alphanumeric() || next == '_' || is_number && is_in_fraction
        };
        let (token, after) = rest.split_at(rest.char_indices().take_while(continues).count().max(first.len_utf8()));
        hidden += &if is_number { format!("hidden({token})") } else { token.into() };
        rest = after;
    }
    hidden
}
