//! Random expressions.

use super::forms::{self, Group};
use super::generator::{Generator, Passing, Spread};
use super::syntax::{Node, Role, node};
use super::types::{BOOL, FLOAT, INT, Kind, Type, UINT};

const FLOAT_LITERALS: [&str; 12] =
    ["0.0", "1.0", "(-1.0)", "2.0", "0.5", "(-0.0)", "0.3", "1.7", "(-2.25)", "3.0", "0.0625", "43758.547"];
const INT_LITERALS: [i32; 14] = [0, 1, -1, 2, 3, 4, 5, 7, -6, 16, 33, 255, i32::MAX, i32::MIN];
/// Even a leaf may have indices, whose leaves have more. Without a bound they can pass the limit on nesting.
const MOST_OPEN_INDICES: u32 = 20;

impl Generator {
    /// An expression that stands by itself in a statement.
    pub fn full_expression(&mut self, ty: &Type) -> Node {
        let (spread, depth) = (self.spread(), self.rng.u32(0..=self.style.expression_depth));
        self.expression(ty, spread, depth)
    }

    /// An expression whose operands are meant to vary no more than `spread`.
    pub fn expression(&mut self, ty: &Type, spread: Spread, depth: u32) -> Node {
        let composed = if depth == 0 || *ty == Type::Sampler { None } else { self.composed(ty, spread, depth - 1) };
        composed.unwrap_or_else(|| self.leaf(ty, spread)).with_role(Role::Expression(ty.clone()))
    }

    fn composed(&mut self, ty: &Type, spread: Spread, depth: u32) -> Option<Node> {
        let effects = if spread == Spread::Constant { 0 } else { self.style.effects };
        match self.weighted(&[24, 3, 2, 2 * self.style.calls.min(8 * effects), effects, 3]) {
            0 => {
                let varying = u32::from(spread == Spread::Varying);
                let lookups = self.style.lookups * u32::from(spread != Spread::Constant);
                let form = self.form(&match *ty {
                    Type::Vector(kind, size) => forms::of_vector(kind, size, self.style.derivatives * varying, lookups),
                    Type::Matrix(columns, rows) => forms::of_matrix(columns == rows),
                    _ => return None,
                });
                let is_allowed = spread != Spread::Constant || !form.contains("tame");
                is_allowed.then(|| self.fill(form, ty, spread, depth))
            }
            1 => self.constructor(ty, spread, depth),
            2 if matches!(ty, Type::Vector(..) | Type::Matrix(..)) => {
                Some(self.fill("($b ? $T : $T)", ty, spread, depth))
            }
            3 => self.call(Some(ty), spread, depth),
            4 if matches!(ty, Type::Vector(..)) => Some(node!["(", self.assignment(ty, depth)?, ")"]),
            _ => self.part_of_variable(ty, spread, depth, false),
        }
    }

    fn form(&mut self, groups: &[Group]) -> &'static str {
        let group = self.weighted(&groups.iter().map(|group| group.0).collect::<Vec<_>>());
        self.pick(&groups[group].1.split(" ; ").collect::<Vec<_>>())
    }

    /// Fills the holes of `form`, which the `forms` module explains.
    pub fn fill(&mut self, form: &str, ty: &Type, spread: Spread, depth: u32) -> Node {
        let (kind, size) = if let Type::Vector(kind, size) = *ty { (kind, size) } else { (Kind::Float, 1) };
        let (other_size, other_type) = (self.rng.usize(2..=4), self.any_type());
        let mut pieces = form.split('$');
        let mut parts: Vec<Node> = pieces.next().map(Node::from).into_iter().collect();
        for (hole, text) in pieces.map(|piece| piece.split_at(1)) {
            let mut operand = |ty: Type| {
                let depth = depth.saturating_sub(self.rng.u32(0..2));
                self.expression(&ty, spread, depth)
            };
            parts.push(match hole {
                "T" => operand(ty.clone()),
                "s" => operand(Type::Vector(kind, 1)),
                "b" => operand(BOOL),
                "i" => operand(INT),
                "u" => operand(UINT),
                "f" => operand(FLOAT),
                "B" => operand(Type::Vector(Kind::Bool, size)),
                "I" => operand(Type::Vector(Kind::Int, size)),
                "U" => operand(Type::Vector(Kind::Uint, size)),
                "F" => operand(Type::Vector(Kind::Float, size)),
                "2" => operand(Type::Vector(Kind::Float, 2)),
                "3" => operand(Type::Vector(Kind::Float, 3)),
                "4" => operand(Type::Vector(Kind::Float, 4)),
                "V" => operand(Type::Vector(Kind::Float, other_size)),
                "W" => operand(Type::Vector(Kind::Int, other_size)),
                "X" => operand(Type::Vector(Kind::Bool, other_size)),
                "A" => operand(other_type.clone()),
                "M" => operand(Type::Matrix(other_size, size)),
                "N" => operand(Type::Matrix(size, other_size)),
                "S" => operand(Type::Sampler),
                "t" => ty.to_string().into(),
                "k" => format!("{}{}", self.rng.u32(1..=8), ["", "", "u", ".0"][kind as usize]).into(),
                _ => unreachable!("`{form}` has an unknown hole"),
            });
            parts.push(text.into());
        }
        parts.into()
    }

    fn constructor(&mut self, ty: &Type, spread: Spread, depth: u32) -> Option<Node> {
        let arguments: Vec<_> = ty.members().iter().map(|member| self.expression(member, spread, depth)).collect();
        (!arguments.is_empty()).then(|| Node::call(ty, arguments))
    }

    fn leaf(&mut self, ty: &Type, spread: Spread) -> Node {
        let is_literal = *ty != Type::Sampler && self.rng.u32(0..6) == 0;
        let named = if is_literal { None } else { self.part_of_variable(ty, spread, 0, false) };
        named.or_else(|| self.constructor(ty, spread, 0)).unwrap_or_else(|| match *ty {
            BOOL if spread == Spread::Constant => self.rng.bool().to_string().into(),
            BOOL => self.fill("(($i & $k) == 0)", &INT, spread, 0),
            INT => format!("({})", self.pick(&INT_LITERALS)).replace("(-2147483648)", "0x80000000").into(),
            UINT if !is_literal => self.fill("uint($i)", ty, spread, 0),
            UINT => format!("{}u", self.pick(&INT_LITERALS).cast_unsigned()).into(),
            FLOAT => self.pick(&FLOAT_LITERALS).into(),
            _ => ty.plainest().into(),
        })
    }

    /// A variable, or a part of one, of type `ty`.
    pub fn part_of_variable(&mut self, ty: &Type, spread: Spread, depth: u32, writable: bool) -> Option<Node> {
        let variable = self.variable(|v| v.spread <= spread && (v.writable || !writable) && v.ty.contains(ty))?;
        Some(node![variable.name, self.selection(&variable.ty, ty, spread, depth)])
    }

    /// The indices, fields and swizzle that lead from `whole` to `part`.
    pub fn selection(&mut self, whole: &Type, part: &Type, spread: Spread, depth: u32) -> Node {
        if whole == part {
            return "".into();
        }
        let members = whole.members();
        if let (Type::Vector(_, size), Type::Vector(_, count)) = (whole, part)
            && (*count > 1 || self.rng.u32(0..8) > 0)
        {
            let mut letters = ['x', 'y', 'z', 'w'];
            self.rng.shuffle(&mut letters[..*size]);
            return format!(".{}", String::from_iter(&letters[..*count])).into();
        }
        let position = self.pick(&(0..members.len()).filter(|&at| members[at].contains(part)).collect::<Vec<_>>());
        self.open_indices += 1;
        let must_be_constant = spread == Spread::Constant || self.open_indices > MOST_OPEN_INDICES;
        let step = match whole {
            Type::Struct(..) => format!(".m{position}").into(),
            _ if must_be_constant || self.rng.u32(0..3) == 0 => format!("[{position}]").into(),
            // A constant index must be in range. `zero` is a uniform, so with it the index may go anywhere.
            _ if self.rng.u32(0..4) == 0 => self.fill("[$i + zero]", &INT, spread, depth),
            _ => self.fill(&format!("[uint($i) % {}u]", members.len()), &INT, spread, depth),
        };
        self.open_indices -= 1;
        node![step, self.selection(&members[position], part, spread, depth)]
    }

    /// An assignment, an increment or a decrement of something of type `ty`.
    pub fn assignment(&mut self, ty: &Type, depth: u32) -> Option<Node> {
        let variable = self.variable(|v| v.writable && v.ty.contains(ty))?;
        let spread = if self.rng.u32(0..8) == 0 { self.spread() } else { variable.spread };
        let target = node![variable.name, self.selection(&variable.ty, ty, spread, depth.min(1))];
        let form = self.form(match ty {
            Type::Vector(Kind::Int | Kind::Uint, _) => {
                &[(3, " = $T ;  += $T ; ++"), (2, "-- ;  -= $s ;  *= $T ;  ^= $T ;  |= $T ;  >>= $k ;  %= $T")]
            }
            Type::Vector(Kind::Float, _) | Type::Matrix(..) => &[(3, " = $T ;  += $T"), (1, "++ ;  -= $T ;  *= $f")],
            _ => &[(1, " = $T")],
        });
        Some(node![target, self.fill(form, ty, spread, depth)])
    }

    /// A call of a function that returns `result`, or of any.
    pub fn call(&mut self, result: Option<&Type>, spread: Spread, depth: u32) -> Option<Node> {
        let function = self.affordable_function(result)?;
        let mut arguments = Vec::new();
        for (passing, ty, meant) in &function.parameters {
            arguments.push(match passing {
                Passing::In => self.expression(ty, spread.min(*meant), depth),
                Passing::Out | Passing::InOut => self.part_of_variable(ty, Spread::Varying, 0, true)?,
            });
        }
        Some(Node::call(&function.name, arguments))
    }
}
