//! Source text as a tree, with just enough structure to shrink it.

use std::fmt;

use super::types::Type;

/// What may take a node's place.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// Nothing: this is text, or a group that only holds others. Whatever makes a loop end is such text.
    Fixed,
    /// Another statement, or none. Declarations count too.
    Statement,
    /// Another expression of this type.
    Expression(Type),
}

/// Some text, followed by that of the children.
#[derive(Clone, Debug)]
pub struct Node {
    pub role: Role,
    text: String,
    pub children: Vec<Node>,
}

/// A fixed node of these texts and nodes, in order.
macro_rules! node {
    ($($part:expr),* $(,)?) => {
        $crate::random::syntax::Node::from(vec![$($crate::random::syntax::Node::from($part)),*])
    };
}
pub(super) use node;

impl Node {
    pub fn with_role(self, role: Role) -> Node {
        if self.role == Role::Fixed { Node { role, ..self } } else { node![self].with_role(role) }
    }

    /// The statement on lines of its own.
    pub fn statement(self) -> Node {
        node![self, "\n"].with_role(Role::Statement)
    }

    /// `name(arguments)`.
    pub fn call(name: impl fmt::Display, arguments: Vec<Node>) -> Node {
        let separated = arguments.into_iter().flat_map(|argument| [", ".into(), argument]).skip(1);
        node![format!("{name}("), separated.collect::<Vec<_>>(), ")"]
    }

    /// The descendant that these positions among children lead to.
    pub fn at(&mut self, path: &[usize]) -> &mut Node {
        path.iter().fold(self, |node, &position| &mut node.children[position])
    }
}

impl From<String> for Node {
    fn from(text: String) -> Self {
        Node { role: Role::Fixed, text, children: Vec::new() }
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Vec<Node>> for Node {
    fn from(children: Vec<Node>) -> Self {
        Node { role: Role::Fixed, text: String::new(), children }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.children.iter().try_for_each(|child| child.fmt(f))
    }
}

/// Indents each line of `text` by the braces that are open around it.
pub fn indent(text: &str) -> String {
    let (mut indented, mut depth) = (String::new(), 0);
    for line in text.lines() {
        depth -= usize::from(line.starts_with('}'));
        indented += &format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    indented
}
