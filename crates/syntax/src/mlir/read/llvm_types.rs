//! Reading the types of the llvm dialect.

use phiground_ir::{Alias, Diagnostic, Name, Span, StructType, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::Reader;
use crate::cursor::{Parse, fail};
use crate::mlir::faults;

/// The named structs that the text has mentioned so far.
#[derive(Default)]
pub struct Structs {
    /// The structs whose fields are being read, outermost first.
    open: Vec<Name>,
    /// The first definition of each name, and its place.
    defined: FxHashMap<Name, (Type, Span)>,
    /// A struct that mentions itself can be spelt in many ways, so definitions are no longer compared once one
    /// does.
    any_is_recursive: bool,
}

/// The types that we keep as text.
const KEPT: &[&str] = &["label", "metadata", "ppc_fp128", "target", "token", "x86_amx"];

impl Reader<'_> {
    /// Reads a type inside an llvm type, where other llvm types may go without their `!llvm.` prefix.
    pub(super) fn llvm_member(&mut self) -> Parse<Type> {
        let word = self.cursor.peek_word();
        if matches!(word, "ptr" | "void" | "array" | "struct" | "func" | "vec") || KEPT.contains(&word) {
            self.nested(Self::llvm_type, Alias::Type)
        } else {
            self.ty()
        }
    }

    /// Reads what follows `!llvm.`.
    pub(super) fn llvm_type(&mut self) -> Parse<Type> {
        let before = self.cursor;
        let kind = match self.word() {
            "ptr" if self.cursor.peek() != b'<' => return Ok(Type::PTR),
            "ptr" => self.pointer_type(before.position())?,
            "void" => return Ok(Type::VOID),
            "array" => self.in_angles(|reader| {
                let length = reader.cursor.natural("a length")?;
                reader.times()?;
                Ok(TypeKind::Array { length, element: reader.value_member()? })
            })?,
            "struct" => return self.in_angles(Self::struct_type),
            "vec" => {
                self.tolerate(before.position(), faults::OLD_VECTOR);
                self.in_angles(Self::old_vector_type)?
            }
            "func" => self.in_angles(Self::llvm_function_type)?,
            word if !KEPT.contains(&word) => {
                return before.expected("an llvm type, such as ptr or struct<...>");
            }
            _ => {
                self.cursor = before;
                let text = self.kept_text(0)?;
                return Ok(self.opaque_type(&format!("!llvm.{text}")));
            }
        };
        Ok(self.context().intern_type(kind))
    }

    /// Older MLIR gave a pointer the type of what it points to, before its address space.
    fn pointer_type(&mut self, start: usize) -> Parse<TypeKind> {
        self.cursor.expect("<")?;
        let is_typed = !self.cursor.peek().is_ascii_digit();
        if is_typed {
            self.llvm_member()?;
        }
        let has_space = !is_typed || self.cursor.eat(",");
        let space = if has_space { self.cursor.natural("an address space")? } else { 0 };
        self.cursor.expect(">")?;
        if is_typed {
            self.has_typed_pointers = true;
            self.tolerate(start, faults::TYPED_POINTER);
        }
        Ok(TypeKind::Pointer { space })
    }

    /// Older MLIR had vectors of its own here, which were scalable with `? x`.
    fn old_vector_type(&mut self) -> Parse<TypeKind> {
        let scalable = self.cursor.eat("?");
        if scalable {
            self.times()?;
        }
        let lanes: std::num::NonZeroU32 = self.cursor.natural("a number of lanes")?;
        self.times()?;
        Ok(TypeKind::Vector {
            shape: [lanes.get().into()].into(),
            scalable: scalable.into(),
            element: self.value_member()?,
        })
    }

    /// Reads an element, a field or a parameter.
    fn value_member(&mut self) -> Parse<Type> {
        let before = self.cursor;
        let ty = self.llvm_member()?;
        match self.module.context[ty] {
            TypeKind::Void | TypeKind::LlvmFunction { .. } => before.expected("the type of a value"),
            _ => Ok(ty),
        }
    }

    fn struct_type(&mut self) -> Parse<Type> {
        let start = self.cursor.position();
        let name = (self.cursor.peek() == b'"').then(|| self.quoted_name()).transpose()?;
        let span = self.cursor.span_from(start);
        if name.is_some_and(|name| self.structs.open.contains(&name)) && self.cursor.peek() == b'>' {
            self.structs.any_is_recursive = true;
            return Ok(self.opaque_type(&format!("!llvm.struct<{}>", self.cursor.text_from(start))));
        }
        let mut structure = StructType { name, fields: None, packed: false };
        if name.is_some() {
            self.cursor.expect(",")?;
        }
        if name.is_none() || !self.cursor.eat("opaque") {
            structure.packed = self.cursor.eat("packed");
            self.cursor.expect("(")?;
            self.structs.open.extend(name);
            structure.fields = Some(self.list(")", Self::value_member)?.into());
            if name.is_some() {
                self.structs.open.pop();
            }
        }
        let ty = self.context().intern_type(TypeKind::Struct(structure));
        match name.map(|name| *self.structs.defined.entry(name).or_insert((ty, span))) {
            Some((first, place)) if first != ty && !self.structs.any_is_recursive => {
                let error = Diagnostic::error(span, "a struct of this name has other fields");
                Err(error.note(place, "they are given here").into())
            }
            _ => Ok(ty),
        }
    }

    fn llvm_function_type(&mut self) -> Parse<TypeKind> {
        let result =
            if self.cursor.peek_word() == "func" { self.value_member()? } else { self.llvm_member()? };
        let start = self.cursor.position();
        self.cursor.expect("(")?;
        // `None` stands for `...`.
        let listed =
            self.list(")", |reader| (!reader.cursor.eat("...")).then(|| reader.value_member()).transpose())?;
        if listed.iter().rev().skip(1).any(Option::is_none) {
            return fail(self.cursor.span_from(start), "'...' must come last");
        }
        let variadic = listed.last() == Some(&None);
        Ok(TypeKind::LlvmFunction { result, parameters: listed.into_iter().flatten().collect(), variadic })
    }
}
