//! Users' names as C and C++ identifiers.

use rustc_hash::FxHashSet;

use crate::{Error, Result};

/// What GLSL allows as a name, but C, C++ or their usual macros take.
const RESERVED: &str = "alignas alignof and and_eq asm assert auto bitand bitor case catch char char16_t char32_t \
    char8_t class co_await co_return co_yield compl concept const_cast consteval constexpr constinit decltype default \
    delete double dynamic_cast enum errno explicit export extern friend goto i386 inline int32_t linux long mutable \
    namespace new noexcept not not_eq NULL nullptr offsetof operator or or_eq private protected public register \
    reinterpret_cast requires restrict short signed sizeof static static_assert static_cast stderr stdin stdout switch \
    template this thread_local throw try typedef typeid typename typeof uint32_t union unix unsigned using virtual \
    volatile wchar_t xor xor_eq";

pub(super) fn check_prefix(prefix: &str) -> Result<()> {
    let is_identifier = prefix.starts_with(|first: char| first.is_ascii_alphabetic()) && prefix.chars().all(is_word);
    match () {
        () if !is_identifier => Err(Error::Invalid(format!("the prefix `{prefix}` is not a C identifier"))),
        () if prefix.eq_ignore_ascii_case("lanepipe") => Err(Error::Invalid("the prefix `lanepipe` is taken".into())),
        () => Ok(()),
    }
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Whether C may have a meaning for `name`: a listed word, one like `_Bool`, or a macro like `SIZE_MAX`.
fn is_reserved(name: &str) -> bool {
    let is_keyword = name.strip_prefix('_').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_macro = !name.contains(char::is_lowercase)
        && (name.starts_with("LANEPIPE_") || ["_MIN", "_MAX", "_WIDTH"].iter().any(|end| name.ends_with(end)));
    !name.ends_with('_') && (is_keyword || is_macro || RESERVED.split(' ').any(|word| word == name))
}

/// The names that one C scope has handed out.
#[derive(Default)]
pub(super) struct Scope(FxHashSet<String>);

impl Scope {
    /// `wanted`, with `_` for its punctuation, and more at its end while it is taken or reserved.
    pub fn name(&mut self, wanted: &str) -> String {
        let mut name = wanted.replace(']', "").replace(|letter| !is_word(letter), "_");
        while is_reserved(&name) || !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_apart_and_clear_of_keywords() {
        let mut scope = Scope::default();
        let names = ["char_", "char", "maps[1].a", "maps_1_a"].map(|wanted| scope.name(wanted));
        assert_eq!(names, ["char_", "char__", "maps_1_a", "maps_1_a_"]);
        let names = ["_Bool", "SIZE_MAX", "LANEPIPE_ABI", "x_MAX"].map(|wanted| scope.name(wanted));
        assert_eq!(names, ["_Bool_", "SIZE_MAX_", "LANEPIPE_ABI_", "x_MAX"]);
    }

    #[test]
    fn a_prefix_is_an_identifier() {
        assert!(check_prefix("sea_2").is_ok());
        assert!(["", "2d", "a b", "a;", "é", "_a", "lanepipe"].iter().all(|prefix| check_prefix(prefix).is_err()));
    }
}
