//! Turns the control flow of one invocation into that of a group.
//!
//! A branch on a uniform value stays a branch. At a divergent label, lanes *park*: they blend their arguments into the
//! label's accumulators and drop out of the mask, and control moves on for the others. Nothing else is blended, so an
//! inactive lane computes rubbish, which is harmless because every operation is total.
//!
//! The mask and the accumulators are variables, for `promote` to clean up.

mod control;
mod data;

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};

use super::Error;
use super::analysis::divergence::Divergence;
use super::optimiser::{Optimiser, Renaming};
use crate::{Expr, Form, Function, FunctionId, Geometry, Label, Module, Scalar, Type, Value, Variable, VariableData};

const MASK: Type = Type { scalar: Scalar::Bool, varying: true };

/// Takes a module from scalar form to [`Form::Masked`].
pub fn mask(module: &mut Module) -> Result<(), Error> {
    let divergence = Divergence::new(module, |expr| {
        matches!(expr, Expr::Geometry(Geometry::Lane(_)) | Expr::ReadBlock(..) | Expr::Derivative(..))
    });
    for (variable, data) in &mut module.variables {
        data.ty.varying = divergence.variable_varies(variable);
    }
    module.form = Form::Masked;
    let mut shared = Shared { module, divergence, new_variables: Vec::new(), polling: EntitySet::new() };
    let functions: Result<PrimaryMap<_, _>, _> =
        module.functions.keys().map(|id| mask_function(&mut shared, id)).collect();
    let new_variables = shared.new_variables;
    module.functions = functions?;
    module.variables.extend(new_variables.into_iter().map(|ty| VariableData { ty, len: 1, table: None }));
    Ok(())
}

struct Shared<'m> {
    module: &'m Module,
    divergence: Divergence,
    new_variables: Vec<Type>,
    /// The functions that may return a status other than zero.
    polling: EntitySet<FunctionId>,
}

/// A construct of the source that is being translated.
struct Open {
    source: Label,
    /// Where a real jump to it goes. If it is divergent, that is the end of the code that its running lanes are in.
    target: Label,
    parking: Option<Parking>,
}

struct Parking {
    accumulators: Vec<Variable>,
    /// The lanes that have arrived. Without it, all that entered will.
    arrived: Option<Variable>,
}

struct Masker<'a, 'm> {
    shared: &'a mut Shared<'m>,
    id: FunctionId,
    source: &'m Function,
    out: Optimiser<'m>,
    values: Renaming,
    mask: Variable,
    open: Vec<Open>,
    /// The positions in `open` of the divergent constructs.
    divergent: Vec<usize>,
    /// The new name of each loop's `next` label.
    nexts: SecondaryMap<Label, Option<Label>>,
    /// For each `next` label, the positions of the parameters that also hold an accumulator's parked lanes.
    shared_params: SecondaryMap<Label, Vec<(usize, Variable)>>,
    /// The constructs that lanes may leave for a label further out, while others stay.
    leaky: EntitySet<Label>,
    /// Whether control may be here with no lane active.
    may_be_idle: bool,
    error: Option<&'static str>,
}

fn mask_function(shared: &mut Shared, id: FunctionId) -> Result<Function, Error> {
    let source = &shared.module.functions[id];
    let is_called = ![shared.module.entry, shared.module.prologue].contains(&Some(id));
    let mut masker = Masker {
        out: Optimiser::new(shared.module, &source.name, source.values.len()),
        mask: shared.variable(MASK),
        shared,
        id,
        source,
        values: Renaming::for_function(source),
        open: Vec::new(),
        divergent: Vec::new(),
        nexts: SecondaryMap::new(),
        shared_params: SecondaryMap::new(),
        leaky: EntitySet::new(),
        may_be_idle: false,
        error: None,
    };
    masker.find_leaks(&source.body, &mut vec![source.exit]);
    masker.function(is_called);
    masker.error.map_or(Ok(masker.out.finish()), |what| Err(Error::Varying { function: source.name.clone(), what }))
}

impl Shared<'_> {
    fn variable(&mut self, ty: Type) -> Variable {
        self.new_variables.push(ty);
        Variable::new(self.module.variables.len() + self.new_variables.len() - 1)
    }

    fn ty(&self, id: FunctionId, value: Value) -> Type {
        Type { scalar: self.module.functions[id][value].ty.scalar, varying: self.divergence.varies(id, value) }
    }
}
