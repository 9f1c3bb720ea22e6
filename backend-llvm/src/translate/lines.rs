//! The source line of each instruction, as LLVM's debug information.

use inkwell::debug_info::{
    AsDIScope, DIFile, DIFlags, DIFlagsConstants, DIScope, DWARFEmissionKind, DWARFSourceLanguage, DebugInfoBuilder,
    debug_metadata_version,
};
use inkwell::module::FlagBehavior;
use inkwell::values::FunctionValue;
use lanepipe_ir::{Line, Module};

use super::writer::Writer;

/// Version 5 would keep the names of files in another section, behind relocations.
const DWARF_VERSION: u32 = 4;

/// Writes the line tables of a module. Dropping it finishes them.
pub(super) struct LineTables<'a, 'c> {
    builder: DebugInfoBuilder<'c>,
    main_file: DIFile<'c>,
    source: &'a Module,
}

impl<'a, 'c> LineTables<'a, 'c> {
    /// There are none for a module without lines.
    pub fn new(w: &Writer<'c>, source: &'a Module) -> Option<Self> {
        let name = &source.lines.values().next_back()?.file;
        for (flag, value) in [("Debug Info Version", debug_metadata_version()), ("Dwarf Version", DWARF_VERSION)] {
            w.module.add_basic_value_flag(flag, FlagBehavior::Warning, w.i32(value));
        }
        let (language, kind) = (DWARFSourceLanguage::C, DWARFEmissionKind::LineTablesOnly);
        let (builder, unit) = (w.module).create_debug_info_builder(
            false, language, name, "", "lanepipe", true, "", 0, "", kind, 0, false, false, "", "",
        );
        Some(LineTables { builder, main_file: unit.get_file(), source })
    }

    /// Gives `function` a scope, in which instructions have no line yet.
    pub fn begin(&self, w: &Writer<'c>, function: FunctionValue<'c>) -> DIScope<'c> {
        let (name, file) = (function.get_name().to_string_lossy(), self.main_file);
        let ty = self.builder.create_subroutine_type(file, None, &[], DIFlags::ZERO);
        let outer = file.as_debug_info_scope();
        let subprogram =
            self.builder.create_function(outer, &name, None, file, 0, ty, true, true, 0, DIFlags::ZERO, true);
        function.set_subprogram(subprogram);
        let scope = subprogram.as_debug_info_scope();
        w.builder.set_current_debug_location(self.builder.create_debug_location(w.context, 0, 0, scope, None));
        scope
    }

    /// Has the next instructions come from `line`. A block is how LLVM's C interface changes the file.
    pub fn go_to(&self, w: &Writer<'c>, function: DIScope<'c>, line: Line) {
        let data = &self.source.lines[line];
        let file = if data.file.is_empty() { self.main_file } else { self.builder.create_file(&data.file, "") };
        let scope = if file == self.main_file {
            function
        } else {
            self.builder.create_lexical_block(function, file, data.number, 0).as_debug_info_scope()
        };
        w.builder.set_current_debug_location(self.builder.create_debug_location(
            w.context,
            data.number,
            0,
            scope,
            None,
        ));
    }
}
