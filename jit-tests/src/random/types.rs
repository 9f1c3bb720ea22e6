//! The types of generated programs.

use std::fmt;
use std::rc::Rc;

/// What a scalar or a vector's component is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// A scalar if the size is one.
    Vector(Kind, usize),
    /// Columns and rows.
    Matrix(usize, usize),
    Array(Rc<Type>, usize),
    /// The number in its name, and its fields.
    Struct(usize, Rc<[Type]>),
    Sampler,
}

pub const BOOL: Type = Type::Vector(Kind::Bool, 1);
pub const INT: Type = Type::Vector(Kind::Int, 1);
pub const UINT: Type = Type::Vector(Kind::Uint, 1);
pub const FLOAT: Type = Type::Vector(Kind::Float, 1);

impl Type {
    /// The type of each thing that an index or a field selects.
    pub fn members(&self) -> Vec<Type> {
        match self {
            Type::Vector(_, 1) | Type::Sampler => Vec::new(),
            Type::Vector(kind, size) => vec![Type::Vector(*kind, 1); *size],
            Type::Matrix(columns, rows) => vec![Type::Vector(Kind::Float, *rows); *columns],
            Type::Array(element, len) => vec![Type::clone(element); *len],
            Type::Struct(_, fields) => fields.to_vec(),
        }
    }

    /// Whether indices, fields and a swizzle lead from here to `part`.
    pub fn contains(&self, part: &Type) -> bool {
        match (self, part) {
            _ if self == part => true,
            (Type::Vector(kind, size), Type::Vector(wanted, count)) => kind == wanted && count <= size,
            (Type::Array(element, _), _) => element.contains(part),
            _ => self.members().iter().any(|member| member.contains(part)),
        }
    }

    /// The plainest expression of this type.
    pub fn plainest(&self) -> String {
        match self {
            &BOOL => "true".into(),
            &INT => "1".into(),
            &UINT => "1u".into(),
            &FLOAT => "1.0".into(),
            Type::Vector(..) | Type::Matrix(..) => format!("{self}(1)"),
            Type::Sampler => "picture".into(),
            _ => format!("{self}({})", self.members().iter().map(Type::plainest).collect::<Vec<_>>().join(", ")),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Vector(kind, 1) => f.write_str(["bool", "int", "uint", "float"][*kind as usize]),
            Type::Vector(kind, size) => write!(f, "{}vec{size}", ["b", "i", "u", ""][*kind as usize]),
            Type::Matrix(columns, rows) => write!(f, "mat{columns}x{rows}"),
            Type::Array(element, len) => write!(f, "{element}[{len}]"),
            Type::Struct(number, _) => write!(f, "S{number}"),
            Type::Sampler => f.write_str("sampler2D"),
        }
    }
}
