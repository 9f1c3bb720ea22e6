//! Addresses, and loads and stores: of cells, of blocks of words, and of variables.

use cranelift_codegen::ir::types::{I32, I32X4, I64, I64X2};
use cranelift_codegen::ir::{self as clif, GlobalValueData, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind};
use lanepipe_ir::{Access, Cell, PointerWidth, Run, Shape, Type, Value, Variable};

use super::{Body, Known, SCRATCH, clif_type};
use crate::REGISTER_LANES;
use crate::link::Symbol;

const WIDTH: PointerWidth = PointerWidth::Bits64;
const ALIGNED: MemFlagsData = MemFlagsData::trusted();
const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();

/// A pointer and a count of bytes past it.
#[derive(Clone, Copy)]
pub(super) struct Address {
    base: clif::Value,
    offset: i32,
}

impl Body<'_> {
    fn address(&mut self, pointer: Value) -> Address {
        match self.values[pointer] {
            Known::Address(address) => address,
            _ => Address { base: self.value(pointer), offset: 0 },
        }
    }

    pub(super) fn pointer(&mut self, Address { base, offset }: Address) -> clif::Value {
        if offset == 0 { base } else { self.at.ins().iadd_imm_s(base, i64::from(offset)) }
    }

    fn plus_bytes(&mut self, from: Address, bytes: i64) -> Address {
        match i32::try_from(i64::from(from.offset) + bytes) {
            Ok(offset) => Address { offset, ..from },
            Err(_) => Address { base: self.at.ins().iadd_imm_s(from.base, bytes), ..from },
        }
    }

    /// `count` times `size` bytes further on. The count is signed.
    fn plus_scaled(&mut self, from: Address, count: clif::Value, size: u32) -> Address {
        let count = self.at.ins().sextend(I64, count);
        // Only a shift folds into an addressing mode.
        let bytes = match size.is_power_of_two() {
            true => self.at.ins().ishl_imm_u(count, i64::from(size.ilog2())),
            false => self.at.ins().imul_imm_u(count, i64::from(size)),
        };
        Address { base: self.at.ins().iadd(from.base, bytes), ..from }
    }

    fn plus(&mut self, from: Address, count: Value, size: u32) -> Address {
        if let Some(count) = self.source.constant(count) {
            return self.plus_bytes(from, i64::from(count.cast_signed()) * i64::from(size));
        }
        let count = self.value(count);
        self.plus_scaled(from, count, size)
    }

    pub(super) fn field(&mut self, base: Value, shape: Shape, field: u32) -> Address {
        let base = self.address(base);
        self.plus_bytes(base, self.unit.module.layouts.offset(shape, field, WIDTH).into())
    }

    pub(super) fn element(&mut self, base: Value, shape: Shape, index: Value) -> Address {
        let base = self.address(base);
        self.plus(base, index, self.unit.module.layouts.size(shape, WIDTH))
    }

    /// The address of a cell whose index is uniform.
    fn cell(&mut self, Access { base, index, cell }: Access) -> Address {
        let base = self.address(base);
        self.plus(base, index, cell.size(WIDTH))
    }

    fn store(&mut self, cell: Cell, Address { base, offset }: Address, value: clif::Value) {
        match cell {
            Cell::U8 => self.at.ins().istore8(ALIGNED, value, base, offset),
            Cell::U16 => self.at.ins().istore16(ALIGNED, value, base, offset),
            _ => self.at.ins().store(ALIGNED, value, base, offset),
        };
    }

    /// Unoptimised, Cranelift keeps every access and their order, so a load and a read are the same.
    pub(super) fn read(&mut self, access: Access) -> clif::Value {
        let ty = Type { scalar: access.cell.scalar(), varying: self.source[access.index].ty.varying };
        if ty.varying {
            let first = self.address(access.base);
            return self.gather(clif_type(ty), first, access.index, 4);
        }
        let Address { base, offset } = self.cell(access);
        match access.cell {
            Cell::U8 => self.at.ins().uload8(I32, ALIGNED, base, offset),
            Cell::U16 => self.at.ins().uload16(I32, ALIGNED, base, offset),
            _ => self.at.ins().load(clif_type(ty), ALIGNED, base, offset),
        }
    }

    pub(super) fn write(&mut self, access: Access, value: Value, mask: Option<Value>) {
        if self.source[access.index].ty.varying {
            let first = self.address(access.base);
            return self.scatter(access.cell, first, access.index, access.cell.size(WIDTH), value, mask);
        }
        let (address, value) = (self.cell(access), self.value(value));
        self.store(access.cell, address, value);
    }

    /// The address that a lane's index means. Where elements are whole registers, each lane has its own word of one.
    fn lane_address(&mut self, first: Address, indices: clif::Value, size: u32, lane: u8) -> Address {
        let index = self.at.ins().extractlane(indices, lane);
        let element = self.plus_scaled(first, index, size);
        self.plus_bytes(element, if size == 4 * REGISTER_LANES { 4 * i64::from(lane) } else { 0 })
    }

    fn gather(&mut self, ty: clif::Type, first: Address, indices: Value, size: u32) -> clif::Value {
        let indices = self.value(indices);
        self.by_lanes(ty, |body, lane| {
            let Address { base, offset } = body.lane_address(first, indices, size, lane);
            body.at.ins().load(ty.lane_type(), ALIGNED, base, offset)
        })
    }

    /// Stores lane by lane, with no branch: an inactive lane stores to the sink.
    fn scatter(&mut self, cell: Cell, first: Address, indices: Value, size: u32, values: Value, mask: Option<Value>) {
        let (indices, values, mask) = (self.value(indices), self.value(values), mask.map(|mask| self.value(mask)));
        for lane in 0..REGISTER_LANES as u8 {
            let mut address = self.lane_address(first, indices, size, lane);
            if let Some(mask) = mask {
                let (is_active, wanted, sink) =
                    (self.at.ins().extractlane(mask, lane), self.pointer(address), self.sink());
                address = Address { base: self.at.ins().select(is_active, wanted, sink), offset: 0 };
            }
            let value = self.at.ins().extractlane(values, lane);
            self.store(cell, address, value);
        }
    }

    fn sink(&mut self) -> clif::Value {
        let word = || StackSlotData::new(StackSlotKind::ExplicitSlot, 4, 2);
        let slot = *self.sink.get_or_insert_with(|| self.at.func.create_sized_stack_slot(word()));
        self.at.ins().stack_addr(I64, slot, 0)
    }

    /// The address of a block's first row, and of its second if it has one that does not follow directly.
    fn rows(&mut self, access: Access, stride: Value) -> (Address, Option<Address>) {
        let first = self.cell(access);
        let register = self.unit.register;
        let has_gap = register.height > 1 && self.source.constant(stride) != Some(register.width);
        (first, has_gap.then(|| self.plus(first, stride, 4)))
    }

    pub(super) fn read_block(&mut self, access: Access, stride: Value) -> clif::Value {
        let rows = self.rows(access, stride);
        self.join(access.cell, rows)
    }

    pub(super) fn load_runs(&mut self, access: Access, run: Run) -> clif::Value {
        let (first, indices, lane) = (self.address(access.base), self.value(access.index), run.part * 4 / run.len);
        let mut address = |lane| self.lane_address(first, indices, 4, lane);
        let runs = (address(lane), (run.len == 2).then(|| address(lane + 1)));
        self.join(access.cell, runs)
    }

    /// The four words at one address, or two at each of two.
    fn join(&mut self, cell: Cell, addresses: (Address, Option<Address>)) -> clif::Value {
        let ty = clif_type(Type { scalar: cell.scalar(), varying: true });
        let words = match addresses {
            (Address { base, offset }, None) => self.at.ins().load(I32X4, UNALIGNED, base, offset),
            (first, Some(second)) => self.by_lanes(I64X2, |body, row| {
                let Address { base, offset } = [first, second][usize::from(row)];
                body.at.ins().load(I64, UNALIGNED, base, offset)
            }),
        };
        self.bitcast(ty, words)
    }

    pub(super) fn write_block(&mut self, access: Access, stride: Value, value: Value) {
        let ((first, second), value) = (self.rows(access, stride), self.value(value));
        let Some(second) = second else {
            self.at.ins().store(UNALIGNED, value, first.base, first.offset);
            return;
        };
        let pairs = self.bitcast(I64X2, value);
        for (row, Address { base, offset }) in [(0, first), (1, second)] {
            let pair = self.at.ins().extractlane(pairs, row);
            self.at.ins().store(UNALIGNED, pair, base, offset);
        }
    }

    /// The address of a variable's first element, and the size of one.
    fn home(&mut self, variable: Variable) -> (Address, u32) {
        let data = &self.unit.module.variables[variable];
        let first = if data.table.is_some() {
            let name = self.symbol(Symbol::Table(variable));
            let symbol = GlobalValueData::Symbol { name, offset: 0.into(), colocated: false, tls: false };
            let symbol = self.at.func.create_global_value(symbol);
            Address { base: self.at.ins().symbol_value(I64, symbol), offset: 0 }
        } else {
            self.plus_bytes(Address { base: self.arguments[SCRATCH], offset: 0 }, self.unit.offsets[variable] as i64)
        };
        (first, self.unit.module.element_size(data.ty) as u32)
    }

    pub(super) fn get(&mut self, variable: Variable, index: Value) -> clif::Value {
        let ((first, size), ty) = (self.home(variable), self.unit.module.variables[variable].ty);
        if self.source[index].ty.varying {
            return self.gather(clif_type(Type { varying: true, ..ty }), first, index, size);
        }
        let Address { base, offset } = self.plus(first, index, size);
        self.at.ins().load(clif_type(ty), ALIGNED, base, offset)
    }

    pub(super) fn set(&mut self, variable: Variable, index: Value, value: Value) {
        let (first, size) = self.home(variable);
        if self.source[index].ty.varying {
            return self.scatter(Cell::U32, first, index, size, value, None);
        }
        let (Address { base, offset }, value) = (self.plus(first, index, size), self.value(value));
        self.at.ins().store(ALIGNED, value, base, offset);
    }
}
