//! Whether IR that was made for some target can run on ours.

use phiground_ir::{Diagnostic, Module, OpRef, Severity, Span, System, Type};

use crate::machine::STACK_ALIGNMENT;
use crate::portability::ForeignLibc;
use crate::symbols::{Symbol, Symbols};

pub struct Target {
    /// The C library that the IR expects, if the IR was made for another target than x86-64 Linux.
    pub foreign_libc: Option<ForeignLibc>,
    /// Whether the IR was made for an ELF shared object.
    pub is_shared_object: bool,
    pub note: Option<Diagnostic>,
}

impl Target {
    /// `asks_for_shared_object` is what the module's flags say.
    pub fn of(module: &Module, asks_for_shared_object: bool) -> Result<Self, Diagnostic> {
        let first_op = module.bodies.keys().find_map(|body| module.owner(body));
        let span = first_op.map_or(Span::default(), |owner| owner.span());
        let refuse =
            |reason: &str| Err(Diagnostic::error(span, format!("cannot compile to x86-64: {reason}")));
        let layout = module.context.data_layout();
        if layout.big_endian || module.context.layout(Type::PTR).is_none_or(|pointer| pointer.size != 8) {
            return refuse("the data layout is not little-endian with 64-bit pointers");
        }
        if layout.narrow_index_spaces.contains(&0) {
            return refuse("the data layout gives a pointer an index of fewer than 64 bits");
        }
        if layout.stack_align > Some(STACK_ALIGNMENT.into()) {
            return refuse(&format!("the data layout aligns the stack to more than {STACK_ALIGNMENT} bytes"));
        }
        if layout.index_width != 64 {
            return refuse(&format!(
                "the data layout gives an index {} bits, and not 64",
                layout.index_width
            ));
        }
        let is_elf =
            module.triple().is_none_or(|triple| matches!(triple.system, System::Other | System::OtherUnix));
        let foreign =
            module.triple().filter(|triple| !(triple.system == System::Other && triple.is_x86_64_system_v()));
        let note = foreign.map(|triple| {
            let message = format!(
                "the IR was made for {}, and is compiled for x86-64 Linux",
                triple.text.escape_debug()
            );
            Diagnostic::new(Severity::Note, span, message)
        });
        // On macOS and Windows, clang gives all code the flags that mean a shared object elsewhere.
        Ok(Self {
            foreign_libc: foreign.map(ForeignLibc::new),
            is_shared_object: asks_for_shared_object && is_elf,
            note,
        })
    }

    /// Fails, with the reason, if the symbol is one of another system's library that our code must not point at.
    pub fn check_address(&self, symbols: &Symbols, module: &Module, symbol: Symbol) -> Result<(), String> {
        match &self.foreign_libc {
            Some(library)
                if !symbols[symbol].is_defined
                    && let Some(op) = symbols.op(module, symbol) =>
            {
                library.check_address(self.linker_name(op), op)
            }
            _ => Ok(()),
        }
    }

    /// The name under which our linker knows the op's symbol.
    pub fn linker_name<'a>(&self, op: OpRef<'a>) -> &'a str {
        let name = op.symbol_name().map_or("", |name| &op.context[name]);
        let name = self.foreign_libc.as_ref().map_or(name, |library| library.our_name(name));
        // In LLVM IR, a first byte of 1 asks for the name exactly as it is.
        name.strip_prefix('\u{1}').unwrap_or(name)
    }
}
