//! `print`, defined in the module itself in terms of `printf`, so that every back end has it.

use phiground_ir::dialects::{func, llvm};
use phiground_ir::{Module, Span, Type, TypeKind};

use super::Reader;

pub const PRINT: &str = "print";
pub const PRINTF: &str = "printf";
const FORMAT: &[u8] = b"%lld\n\0";

impl Reader<'_> {
    /// Defines `print`. It is private, as no function of the user's is, which is how the printer knows to leave it
    /// out.
    pub(super) fn define_print(&mut self) {
        let context = &mut self.module.context;
        let nowhere = Span::default();
        let [print, printf, format] = [PRINT, PRINTF, "print.format"].map(|name| context.name(name));
        let [printf_symbol, format_symbol] = [printf, format].map(|name| context.symbol_attr(name));
        let format_type = TypeKind::Array { length: FORMAT.len() as u64, element: Type::I8 };
        let printf_type =
            TypeKind::LlvmFunction { result: Type::I32, parameters: [Type::PTR].into(), variadic: true };
        let [format_type, printf_type] = [format_type, printf_type].map(|kind| {
            let ty = context.intern_type(kind);
            context.type_attr(ty)
        });
        let format_attributes = [
            ("constant", phiground_ir::Attr::UNIT),
            ("global_type", format_type),
            ("linkage", context.opaque_attr("#llvm.linkage<private>", None)),
            ("value", context.string_attr(FORMAT)),
        ];

        let global = self.top_level_op(&llvm::GLOBAL, format, nowhere);
        format_attributes.into_iter().for_each(|(key, value)| self.set(Module::FILE, global, key, value));
        let declaration = self.top_level_op(&llvm::FUNC, printf, nowhere);
        self.set(Module::FILE, declaration, "function_type", printf_type);

        self.declare(print, &[Type::I64], &[], nowhere);
        self.start_flow(nowhere);
        let entry = self.entry();
        let number = self.body().add_argument(entry, Type::I64);
        let address = self.build(|build| build.op(&llvm::ADDRESS_OF, &[], &[Type::PTR]));
        self.set(self.body, address, "global_name", format_symbol);
        let address = self.body().result(address);
        let call = self.build(|build| build.op(&llvm::CALL, &[address, number], &[Type::I32]));
        self.set(self.body, call, "callee", printf_symbol);
        self.set(self.body, call, "var_callee_type", printf_type);
        self.build(|build| build.op(&func::RETURN, &[], &[]));
    }
}
