//! The limits on a source. Below them, time and memory grow in step with the input.

/// The bytes of a unit's texts, counting a file each time that it is included.
pub const SOURCE_BYTES: usize = 16 << 20;

/// The tokens of a unit after macro expansion.
pub const TOKENS: usize = 8_000_000;

/// The depth of brackets, blocks, macros, conditionals and includes.
pub const NESTING: usize = 256;

/// The tokens that macro expansion may handle on the way, since a macro can work for ever and yield nothing.
pub const EXPANSION_WORK: usize = 4 * TOKENS;
