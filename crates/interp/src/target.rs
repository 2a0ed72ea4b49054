//! What a module's target changes about a run.

use phiground_ir::{Architecture, DataLayout, Module, System};

use crate::stop::{Result, Stop};
use crate::variadic::Convention;

#[derive(Clone, Copy)]
pub struct Target {
    pub system: System,
    /// The width of C's `long`.
    pub long_bits: u32,
    /// How C passes variadic arguments, unless the interpreter does not know.
    pub variadic_convention: Option<Convention>,
    /// Whether the module names no target, so that x86-64 System V is only our assumption.
    pub is_assumed: bool,
}

impl Target {
    pub fn of(module: &Module) -> Self {
        let Some(triple) = module.triple() else {
            let variadic_convention = Some(Convention::SystemV);
            return Self { system: System::Other, long_bits: 64, variadic_convention, is_assumed: true };
        };
        let variadic_convention = match (triple.architecture, triple.system) {
            (Architecture::X86_64, System::Windows) => Some(Convention::Win64),
            (Architecture::X86_64, _) => Some(Convention::SystemV),
            (Architecture::AArch64, System::Apple) => Some(Convention::Pointer { max_align: 16 }),
            (Architecture::AArch64, System::Windows) => Some(Convention::Pointer { max_align: 8 }),
            (Architecture::AArch64, _) => Some(Convention::Aapcs),
            _ => None,
        };
        let has_short_long = triple.system == System::Windows && !triple.text.contains("cyg");
        let long_bits = if has_short_long { 32 } else { 64 };
        Self { system: triple.system, long_bits, variadic_convention, is_assumed: false }
    }

    /// The name by which C knows a symbol. A leading `\01` says that the rest is the symbol as the
    /// assembler sees it, and on Apple's systems that has an underscore in front of the name.
    pub fn c_name(self, name: &str) -> &str {
        let prefix = if self.system == System::Apple { "\u{1}_" } else { "\u{1}" };
        name.strip_prefix(prefix).unwrap_or(name)
    }
}

/// Refuses a data layout under which the interpreter's memory and arithmetic would give wrong values.
pub fn check_layout(layout: &DataLayout) -> Result<()> {
    let pointer_bytes = layout.pointers.first().map_or(8, |pointer| pointer.size);
    if layout.big_endian {
        Err(Stop::unsupported("IR for a big-endian target"))
    } else if pointer_bytes != 8 {
        Err(Stop::unsupported(format_args!("IR for a target whose pointers have {} bits", pointer_bytes * 8)))
    } else if layout.non_integral_spaces.contains(&0) {
        Err(Stop::unsupported("IR for a target whose pointers are more than addresses"))
    } else if layout.index_width != 64 {
        Err(Stop::unsupported(format_args!("IR for a target whose index has {} bits", layout.index_width)))
    } else {
        Ok(())
    }
}
