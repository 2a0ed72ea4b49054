//! Whether IR that was made for some target can run on ours.

use phiground_ir::{Diagnostic, Module, Severity, Span, Type};

pub struct Target {
    /// Whether the IR expects another ABI. Its `va_list` is then not ours.
    pub is_foreign: bool,
    pub note: Option<Diagnostic>,
}

impl Target {
    pub fn of(module: &Module) -> Result<Self, Diagnostic> {
        let owners = || module.bodies.keys().filter_map(|body| module.owner(body));
        let span = owners().next().map_or(Span::default(), |owner| owner.span());
        let context = &module.context;
        if context.data_layout().big_endian
            || context.layout(Type::PTR).is_none_or(|pointer| pointer.size != 8)
        {
            let message =
                "cannot compile to x86-64: the data layout is not little-endian with 64-bit pointers";
            return Err(Diagnostic::error(span, message));
        }
        let triple =
            module.llvm.triple.as_deref().or_else(|| owners().find_map(|it| it.text("llvm.target_triple")));
        let foreign = triple.filter(|triple| !is_system_v(triple));
        let note = foreign.map(|triple| {
            let message =
                format!("the IR was made for {}, and is compiled for x86-64 System V", triple.escape_debug());
            Diagnostic::new(Severity::Note, span, message)
        });
        Ok(Self { is_foreign: foreign.is_some(), note })
    }
}

fn is_system_v(triple: &str) -> bool {
    let is_microsoft = ["windows", "mingw", "cygwin", "uefi"].iter().any(|system| triple.contains(system));
    triple.is_empty() || ((triple.starts_with("x86_64") || triple.starts_with("amd64")) && !is_microsoft)
}
