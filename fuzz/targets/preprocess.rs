//! Any text is preprocessed or refused, and what is printed of it reads back as the same tokens.
//!
//! A NUL byte separates the main text from the file that every `#include` finds.

#![no_main]

use lanepipe_frontend::preprocess::{Include, Options};
use lanepipe_frontend::{Diagnostics, Preprocessed, Sources, Strictness, TokenKind, preprocess};

fn run(text: &str, included: &str) -> Option<(Sources, Preprocessed)> {
    let resolver = |path: &str, _: &str| Ok(Include { name: path.into(), text: included.into() });
    let options = Options { resolver: Some(&resolver), ..Options::default() };
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::new(Strictness::Lenient));
    let main = sources.add("main", text);
    let unit = preprocess(&mut sources, &[main], &options, &mut diagnostics);
    for diagnostic in diagnostics.as_slice() {
        assert!(sources.locate(diagnostic.span).is_some(), "{diagnostic:?} has no place");
    }
    (!diagnostics.has_errors()).then_some((sources, unit))
}

/// Symbols are numbered as they are met, so words are compared by their spellings.
fn tokens(unit: &Preprocessed) -> impl Iterator<Item = Result<&str, TokenKind>> {
    unit.tokens.iter().map(|token| match token.kind {
        TokenKind::Word(word) => Ok(&unit.symbols[word]),
        other => Err(other),
    })
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = String::from_utf8_lossy(bytes);
    let (text, included) = input.split_once('\0').unwrap_or((&input, ""));
    let Some((sources, unit)) = run(text, included) else { return };
    // A predefined macro that the text undefines is a macro again when the output is read.
    let revives_macro = tokens(&unit).flatten().any(|word| word.starts_with("GL_"));
    if unit.tokens.len() < 100_000 && !revives_macro {
        let (_, again) = run(&unit.display(&sources).to_string(), "").expect("the output is valid");
        assert!(tokens(&unit).eq(tokens(&again)));
    }
});
