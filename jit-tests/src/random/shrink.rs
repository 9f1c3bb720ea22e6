//! Shrinks a failing program by replacing its parts with smaller ones.
//!
//! A replacement keeps types and termination. It may lose a declaration, and then the program does not compile, which
//! the caller must not count as a failure.

use super::syntax::{Node, Role};

/// The smallest program found for which `fails` still holds.
pub fn shrink(mut root: Node, fails: &mut dyn FnMut(&str) -> bool) -> Node {
    loop {
        let before = root.to_string().len();
        // Whole statements go first, since each that does saves a try for every expression in it.
        for statements in [true, false] {
            Shrinker { root: &mut root, fails, statements }.visit(&mut Vec::new());
        }
        if root.to_string().len() == before {
            return root;
        }
    }
}

struct Shrinker<'a> {
    root: &'a mut Node,
    fails: &'a mut dyn FnMut(&str) -> bool,
    /// Whether this round is for statements or for expressions.
    statements: bool,
}

impl Shrinker<'_> {
    fn visit(&mut self, path: &mut Vec<usize>) {
        if (self.root.at(path).role == Role::Statement) == self.statements {
            while self.replace(path) {}
        }
        // Backwards, so that uses go before their declarations.
        for position in (0..self.root.at(path).children.len()).rev() {
            path.push(position);
            self.visit(path);
            path.pop();
        }
    }

    /// Says whether a smaller node took this one's place.
    fn replace(&mut self, path: &[usize]) -> bool {
        for candidate in candidates(self.root.at(path)) {
            let original = std::mem::replace(self.root.at(path), candidate);
            if (self.fails)(&self.root.to_string()) {
                return true;
            }
            *self.root.at(path) = original;
        }
        false
    }
}

fn candidates(node: &Node) -> Vec<Node> {
    let mut found: Vec<Node> = match &node.role {
        Role::Fixed => return Vec::new(),
        Role::Statement => vec!["".into()],
        Role::Expression(ty) => vec![ty.plainest().into()],
    };
    nearest(node, &node.role, &mut found);
    let length = node.to_string().len();
    found.retain(|candidate| candidate.to_string().len() < length);
    found
}

/// Adds the outermost descendants that have this role.
fn nearest(node: &Node, role: &Role, found: &mut Vec<Node>) {
    for child in &node.children {
        if child.role == *role { found.push(child.clone()) } else { nearest(child, role, found) }
    }
}
