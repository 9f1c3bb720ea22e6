//! The front end, tested through its interface.

mod rules;
