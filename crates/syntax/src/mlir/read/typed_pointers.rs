//! The llvm dialect as it was before MLIR 18, when a pointer had the type of what it points at.
//!
//! Ops then left out whatever the type of a pointer implied. A type keeps no trace of its pointee, so the reader
//! looks at the text of the type again where an op needs it.

use phiground_ir::analysis::Symbols;
use phiground_ir::dialects::llvm::{self, DYNAMIC_INDEX};
use phiground_ir::{Body, Meaning, Module, OpRef, Type, TypeKind, Value};

use super::Reader;
use crate::cursor::{ByteSet, Parse};

impl Reader<'_> {
    /// What the type at this position points at, if it is a typed pointer or an alias of one.
    pub fn pointee_at(&mut self, position: usize) -> Option<Type> {
        let resume = self.cursor;
        let depth = self.depth;
        self.cursor.move_to(position);
        let pointee = if self.cursor.eat("!llvm.ptr<") {
            self.llvm_member().ok()
        } else {
            self.cursor
                .rest_as_text()
                .get(..1 + self.cursor.run(1, &ByteSet::NAME).len())
                .and_then(|name| self.aliases.pointee(name))
        };
        self.cursor = resume;
        self.depth = depth;
        pointee
    }

    /// Called where a form expects `token` and does not find it. An older load or store ends there, after the type
    /// of its pointer, and is completed from the pointee. For any other op the missing token is an error.
    #[cold]
    pub fn end_older_access(&mut self, token: &str) -> Parse {
        let def = self.op.def;
        let pointer = self.op.uses.first().and_then(|first| first.ty);
        match pointer.and_then(|_| self.pointee_at(self.op.last_type)) {
            Some(pointee) if def == &llvm::LOAD => self.op.results.push((0, pointee)),
            Some(pointee) if def == &llvm::STORE => {
                self.op.uses[0].ty = Some(pointee);
                self.op.uses[1].ty = pointer;
            }
            _ => return self.cursor.expect(token),
        }
        Ok(())
    }

    /// Gives an older alloca or getelementptr its element type, which is the pointee of the pointer in its
    /// signature. The signature starts at the position `signature`. Returns whether a type was found.
    pub fn imply_element_type(&mut self, signature: usize) -> bool {
        let def = self.op.def;
        if self.has_typed_pointers && (def == &llvm::ALLOCA || def == &llvm::GETELEMENTPTR) {
            let mut pointer = self.cursor;
            pointer.move_to(signature);
            pointer.eat("(");
            if def == &llvm::ALLOCA {
                pointer.skip_to(|byte| byte == b')');
                _ = pointer.eat(")") && pointer.eat("->");
            }
            if let Some(pointee) = self.pointee_at(pointer.position()) {
                self.set_type("elem_type", pointee);
                return true;
            }
        }
        false
    }
}

/// Brings older ops up to date where that needs the whole text: the constant indices of getelementptr, and the
/// types of variadic callees.
pub fn upgrade(module: &mut Module) {
    let symbols = Symbols::new(module);
    for id in module.bodies.keys() {
        for op in module.bodies[id].nested_ops(Body::ROOT).collect::<Vec<_>>() {
            let view = module.view(id, op);
            if view.def() == &llvm::GETELEMENTPTR {
                let Some((operands, indices)) = with_constant_fields(view) else { continue };
                let indices = module.context.dense_array_attr(Type::I32, indices);
                module.bodies[id].set_attribute(op, module.context.named_attr("rawConstantIndices", indices));
                module.bodies[id].set_operands(op, &operands);
            } else if view.def() == &llvm::CALL || view.def() == &llvm::INVOKE {
                // A call of a variadic function did not repeat that function's type.
                let callee = view.callee().and_then(|name| symbols.resolve(id, name));
                let ty =
                    callee.and_then(|(body, callee)| module.view(body, callee).type_attr("function_type"));
                if let Some(ty) = ty
                    && matches!(module.context[ty], TypeKind::LlvmFunction { variadic: true, .. })
                {
                    let ty = module.context.type_attr(ty);
                    module.bodies[id].set_attribute(op, module.context.named_attr("var_callee_type", ty));
                }
            }
        }
    }
}

/// The index of a struct's field was once an operand that a constant defined, and is now a number in the op.
/// Returns the operands and the indices of the getelementptr in today's form, unless the op is malformed.
fn with_constant_fields(address: OpRef) -> Option<(Vec<Value>, Vec<i128>)> {
    let context = address.context;
    let body = address.body;
    let mut values = address.operands().iter().copied();
    let mut operands = vec![values.next()?];
    let mut indices = Vec::new();
    let mut ty = address.type_attr("elem_type")?;
    for &written in address.numbers("rawConstantIndices") {
        let steps_inside = !indices.is_empty();
        let picks_field = steps_inside && matches!(context[ty], TypeKind::Struct(_));
        let mut index = written;
        if written == DYNAMIC_INDEX && picks_field {
            let source = body.view(context, body.defining_op(values.next()?)?);
            if source.meaning() != Meaning::Constant {
                return None;
            }
            index = source.int("value")?;
        } else if written == DYNAMIC_INDEX {
            operands.push(values.next()?);
        }
        if steps_inside {
            ty = match context[ty] {
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => element,
                ref structure => structure.member(index.try_into().ok()?)?,
            };
        }
        indices.push(index);
    }
    values.next().is_none().then_some((operands, indices))
}
