//! Loads and stores: of cells, of blocks of words, and of variables.

use inkwell::values::{InstructionOpcode as Opcode, InstructionValue};
use inkwell::{AtomicOrdering, IntPredicate};
use lanepipe_ir::{Access, Cell, Level, Run, Scalar, Value, Variable};

use super::SCRATCH;
use super::control::Body;
use super::writer::{Ty, Val, built, shaped};
use crate::machine::gathers_slowly;

/// LLVM's combiner compares each access that is not volatile with all the others between the same two fences of a block.
const ACCESSES_PER_FENCE: u32 = 64;

impl<'c> Body<'_, 'c> {
    /// Lets LLVM load again rather than spill, and fold the load into any use.
    fn mark_invariant(&self, load: InstructionValue<'c>) {
        let context = self.unit.w.context;
        load.set_metadata(context.metadata_node(&[]), context.get_kind_id("invariant.load")).expect("it is a node");
    }

    fn size(&self, cell: Cell) -> u32 {
        cell.size(self.unit.target.pointer_width())
    }

    pub(super) fn read(&mut self, Access { base, index, cell }: Access, is_invariant: bool) -> Val<'c> {
        let (w, ty) = (&self.unit.w, self.unit.cell(cell));
        let (base, index) = (self.value(base), self.value(index));
        if index.is_vector_value() {
            return self.gather(ty, base, index);
        }
        let (value, load) = w.load(ty, w.element(ty, base, index), self.size(cell));
        if is_invariant {
            self.mark_invariant(load);
        } else {
            load.set_volatile(true).expect("it is a load");
        }
        if matches!(cell, Cell::U8 | Cell::U16) { w.convert(Opcode::ZExt, value, w.int(32)) } else { value }
    }

    pub(super) fn write(&mut self, Access { base, index, cell }: Access, value: Value, mask: Option<Value>) {
        let (w, ty) = (&self.unit.w, self.unit.cell(cell));
        let [base, index, mut value] = [base, index, value].map(|operand| self.value(operand));
        if matches!(cell, Cell::U8 | Cell::U16) {
            value = w.convert(Opcode::Trunc, value, ty);
        }
        if index.is_vector_value() {
            let mask = mask.map(|mask| self.value(mask));
            self.scatter(cell, base, index, value, mask);
        } else {
            w.store(w.element(ty, base, index), value, self.size(cell)).set_volatile(true).expect("it is a store");
        }
    }

    fn gather(&self, element: Ty<'c>, base: Val<'c>, indices: Val<'c>) -> Val<'c> {
        let (unit, w, lanes) = (self.unit, &self.unit.w, self.unit.lanes());
        let (words, result) = (indices.get_type(), shaped(element, Some(lanes)));
        let names = ["avx2.gather.d.d", "avx2.gather.d.d.256", "avx512.mask.gather.dpi.512"];
        if let (Level::Avx2 | Level::Avx512, Some(name)) = (unit.target.level(), unit.x86_intrinsic(lanes, names))
            && !gathers_slowly(&unit.tuning)
        {
            let (mask, scale) = if lanes == 16 { (shaped(w.int(1), Some(16)), w.int(32)) } else { (words, w.int(8)) };
            let arguments = [words.const_zero(), base, indices, w.constant(mask, u32::MAX), w.constant(scale, 4)];
            return w.bitcast(w.intrinsic(&name, words, &arguments), result);
        }
        (0..lanes).fold(result.into_vector_type().get_poison().into(), |vector, lane| {
            w.insert(vector, lane, w.load(element, w.element(element, base, w.extract(indices, lane)), 4).0)
        })
    }

    /// If the lanes of each row read within its width of the first one's word, one load for each row and a permutation
    /// take the place of a gather.
    pub(super) fn load_near(&mut self, access @ Access { base, index, cell }: Access) -> Val<'c> {
        let (unit, w, lanes, width) = (self.unit, &self.unit.w, self.unit.lanes(), self.unit.register.width);
        let permute = unit.x86_intrinsic(lanes, ["", "avx2.permd", "avx512.permvar.si.512"]);
        let Some(permute) = permute.filter(|_| lanes > 4 && self.source[index].ty.varying) else {
            return self.read(access, true);
        };
        let (base, indices, word) = (self.value(base), self.value(index), unit.cell(cell));
        let row_starts = || (0..lanes).map(|lane| lane / width * width);
        let offsets = w.binary(Opcode::Sub, indices, w.permute(indices, row_starts()));
        let is_far = w.test(IntPredicate::NE, w.immediate(Opcode::And, offsets, !(width - 1)));
        let any_is_far = w.test(IntPredicate::NE, w.bitcast(is_far, w.int(lanes)));
        let [far, near, join] = ["far", "near", "loaded"].map(|name| self.new_block(name));
        built(w.builder.build_conditional_branch(any_is_far.into_int_value(), far, near));

        self.switch_to(far);
        let gathered = self.gather(word, base, indices);
        built(w.builder.build_unconditional_branch(join));
        self.switch_to(near);
        let starts = (0..lanes).step_by(width as usize).map(|lane| w.element(word, base, w.extract(indices, lane)));
        let (rows, places) =
            (self.join(cell, starts.collect(), width), w.binary(Opcode::Or, offsets, w.vector(row_starts())));
        let picked = w.intrinsic(&permute, rows.get_type(), &[rows, places]);
        built(w.builder.build_unconditional_branch(join));

        self.switch_to(join);
        let loaded = built(w.builder.build_phi(rows.get_type(), ""));
        loaded.add_incoming(&[(&gathered, far), (&picked, near)]);
        loaded.as_basic_value()
    }

    /// Stores lane by lane, with no branch: an inactive lane stores to the sink.
    fn scatter(&mut self, cell: Cell, base: Val<'c>, indices: Val<'c>, values: Val<'c>, mask: Option<Val<'c>>) {
        let (unit, w) = (self.unit, &self.unit.w);
        let guard = mask.map(|mask| (unit.bits(mask), *self.sink.get_or_insert_with(|| w.stack_word("sink"))));
        for lane in 0..unit.lanes() {
            let address = w.element(unit.cell(cell), base, w.extract(indices, lane));
            let address = guard.map_or(address, |(bits, sink)| w.select(w.extract(bits, lane), address, sink));
            w.store(address, w.extract(values, lane), self.size(cell));
        }
    }

    /// The address of each run of adjacent words in a block, and the length of a run.
    fn rows(&mut self, Access { base, index, cell }: Access, stride: Value) -> (Vec<Val<'c>>, u32) {
        let (w, ty, register) = (&self.unit.w, self.unit.cell(cell), self.unit.register);
        let mut rows = vec![w.element(ty, self.value(base), self.value(index))];
        if self.source.constant(stride) == Some(register.width) {
            return (rows, register.lanes());
        }
        for above in 0..register.height as usize - 1 {
            rows.push(w.element(ty, rows[above], self.value(stride)));
        }
        (rows, register.width)
    }

    pub(super) fn read_block(&mut self, access: Access, stride: Value) -> Val<'c> {
        let (rows, len) = self.rows(access, stride);
        self.join(access.cell, rows, len)
    }

    pub(super) fn load_runs(&mut self, Access { base, index, cell }: Access, run: Run) -> Val<'c> {
        let (w, base, indices, len) = (&self.unit.w, self.value(base), self.value(index), u32::from(run.len));
        let lanes = (0..self.unit.lanes()).filter(|lane| lane % 4 * len / 4 == run.part.into());
        let index = |lane| w.convert(Opcode::ZExt, w.extract(indices, lane), w.int(64));
        self.join(cell, lanes.map(|lane| w.element(self.unit.cell(cell), base, index(lane))).collect(), len)
    }

    /// The `len` cells at each address, in one register.
    fn join(&self, cell: Cell, addresses: Vec<Val<'c>>, mut len: u32) -> Val<'c> {
        let (w, row) = (&self.unit.w, shaped(self.unit.cell(cell), Some(len)));
        let mut parts: Vec<_> = addresses.into_iter().map(|address| w.load(row, address, 4).0).collect();
        while parts.len() > 1 {
            len *= 2;
            parts = parts.chunks(2).map(|pair| w.shuffle(pair[0], pair[1], 0..len)).collect();
        }
        parts[0]
    }

    pub(super) fn write_block(&mut self, access: Access, stride: Value, value: Value) {
        let (w, (rows, len), value) = (&self.unit.w, self.rows(access, stride), self.value(value));
        for (row, address) in (0..).zip(rows) {
            let store = w.store(address, w.permute(value, row * len..(row + 1) * len), 4);
            // Or LLVM would join it with a blend into `vpmaskmovd`, which takes over 40 operations up to Zen 3.
            store.set_volatile(self.unit.target.level() == Level::Avx2).expect("it is a store");
        }
    }

    /// The address of a variable's first element.
    fn home(&self, variable: Variable) -> Val<'c> {
        let (unit, w) = (self.unit, &self.unit.w);
        let in_scratch = || w.element(w.int(8), self.arguments[SCRATCH], w.i32(unit.offsets[variable] as u32));
        unit.tables[variable].unwrap_or_else(in_scratch)
    }

    /// The address and the alignment of the element at a uniform index.
    fn slot(&self, variable: Variable, index: Val<'c>) -> (Val<'c>, u32) {
        let (unit, ty) = (self.unit, self.unit.source.variables[variable].ty);
        let element = if ty.scalar == Scalar::Ptr { unit.w.int(64) } else { unit.ty(ty) };
        (unit.w.element(element, self.home(variable), index), unit.source.element_size(ty) as u32)
    }

    /// The index of the word that each lane means by its index of an element.
    fn words(&self, variable: Variable, indices: Val<'c>) -> Val<'c> {
        let (w, lanes) = (&self.unit.w, self.unit.lanes());
        if !self.unit.source.variables[variable].ty.varying {
            return indices;
        }
        w.binary(Opcode::Or, w.immediate(Opcode::Shl, indices, lanes.ilog2()), w.vector(0..lanes))
    }

    /// Whether the passes have chosen where each access goes. LLVM folds a volatile load into its user, but neither shares
    /// nor moves it.
    fn is_placed(&self, variable: Variable) -> bool {
        self.unit.source.variables[variable].ty.varying && self.unit.target.has_memory_operands()
    }

    pub(super) fn get(&mut self, variable: Variable, index: Value) -> Val<'c> {
        let (unit, index, ty) = (self.unit, self.value(index), self.unit.source.variables[variable].ty);
        if index.is_vector_value() {
            return self.gather(unit.ty(ty.scalar.into()), self.home(variable), self.words(variable, index));
        }
        let (address, alignment) = self.slot(variable, index);
        let (value, load) = unit.w.load(unit.ty(ty), address, alignment);
        if self.is_placed(variable) {
            load.set_volatile(true).expect("it is a load");
        } else if Some(self.id) != unit.source.prologue && !unit.changing.contains(variable) {
            self.mark_invariant(load);
        } else {
            self.count_access();
        }
        value
    }

    pub(super) fn set(&mut self, variable: Variable, index: Value, value: Value) {
        let (index, value) = (self.value(index), self.value(value));
        if index.is_vector_value() {
            return self.scatter(Cell::U32, self.home(variable), self.words(variable, index), value, None);
        }
        let (address, alignment) = self.slot(variable, index);
        let store = self.unit.w.store(address, value, alignment);
        if self.is_placed(variable) {
            store.set_volatile(true).expect("it is a store");
        } else {
            self.count_access();
        }
    }

    fn count_access(&mut self) {
        self.accesses += 1;
        if self.accesses.is_multiple_of(ACCESSES_PER_FENCE) {
            // A fence for one thread is no instruction.
            built(self.unit.w.builder.build_fence(AtomicOrdering::SequentiallyConsistent, true, ""));
        }
    }
}

#[cfg(test)]
mod tests {
    use lanepipe_ir::Target;
    use lanepipe_ir::passes::{Machine, compile};

    use crate::{Options, Output, emit};

    const COPY: &str = "entry @main
        fn @main() -> L0() {
          %index: i32 = readblock i32 job[0], 8
          %word: i32 = loadnear i32 uniforms[%index]
          writeblock i32 job[0], 8, %word
          jump L0()
        }";

    #[test]
    fn near_words_are_permuted_in_registers_of_each_shape() {
        for (cpu, lanes, register) in [("x86-64-v3", 32, "%ymm"), ("x86-64-v4", 16, "%zmm"), ("x86-64-v4", 64, "%zmm")]
        {
            let target = Target::new(Some("x86_64"), Some(cpu)).unwrap();
            let module = compile(COPY.parse().unwrap(), &Machine { lanes: Some(lanes), ..Machine::fastest(&target) });
            let assembly = emit(&module.unwrap(), &target, &Options::default(), Output::Assembly).unwrap();
            let assembly = String::from_utf8(assembly).unwrap();
            let (_, near) = assembly.split_once("%near").expect("there is such a block");
            let mut near = near.lines().take_while(|line| !line.contains("%far"));
            assert!(near.any(|line| line.contains("vperm") && line.contains(register)), "{assembly}");
        }
    }
}
