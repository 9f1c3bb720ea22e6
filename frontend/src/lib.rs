//! The GLSL front end. Internal to lanepipe, with no stable interface.

mod check;
pub mod constant;
mod diagnostic;
mod dump;
mod hash_names;
mod language;
pub mod limits;
mod link;
pub mod lower;
mod parse;
pub mod preprocess;
pub mod reflect;
mod signatures;
mod source;
mod token;
pub mod tree;
pub mod types;
mod version;

pub use check::check;
pub use diagnostic::{Diagnostic, Diagnostics, Severity, Strictness};
pub use dump::Dump;
pub use hash_names::{hash_names, hashed_name};
pub use link::{link, link_stages};
pub use preprocess::{Preprocessed, preprocess};
pub use source::{Location, SourceId, Sources, Span};
pub use token::{Punct, Symbol, Symbols, Token, TokenKind};
pub use version::{Profile, Version};
