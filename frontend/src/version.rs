//! The versions of GLSL.

use std::fmt;

/// The flavour of a [`Version`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// OpenGL ES.
    Es,
    /// Desktop GLSL without the fixed-function state: the default from 1.40 on.
    Core,
    /// Desktop GLSL with the fixed-function state: every version before 1.40, and later ones that ask for it.
    Compatibility,
}

/// What a `#version` directive says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    /// The number as it is written, such as 330.
    pub number: u16,
    /// The flavour.
    pub profile: Profile,
}

impl Version {
    /// GLSL ES 1.00.
    pub const ES_100: Version = Version { number: 100, profile: Profile::Es };
    /// GLSL ES 3.00.
    pub const ES_300: Version = Version { number: 300, profile: Profile::Es };
    /// For [`Version::at_least`]: no version of that flavour has the feature.
    pub const NEVER: u16 = u16::MAX;

    /// A desktop version with its default profile.
    pub const fn desktop(number: u16) -> Version {
        Version { number, profile: if number < 140 { Profile::Compatibility } else { Profile::Core } }
    }

    /// Whether this is GLSL ES.
    pub fn is_es(self) -> bool {
        self.profile == Profile::Es
    }

    /// Whether this version has a feature that came with these two versions.
    pub fn at_least(self, desktop: u16, es: u16) -> bool {
        self.number >= if self.is_es() { es } else { desktop }
    }
}

/// GLSL 1.10, the version of a source that names none.
impl Default for Version {
    fn default() -> Self {
        Version::desktop(110)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flavour = if self.is_es() { "GLSL ES" } else { "GLSL" };
        write!(f, "{flavour} {}.{:02}", self.number / 100, self.number % 100)
    }
}
