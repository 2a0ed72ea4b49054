//! Instructions that allocate, address and access memory.

use phiground_ir::dialects::llvm::{self, DYNAMIC_INDEX};
use phiground_ir::{AttrKind, Diagnostic, Meaning, StructType, Type, TypeKind};
use smallvec::SmallVec;

use super::draft::Draft;
use super::{Reader, faults};
use crate::cursor::{Parse, fail};

impl Reader<'_> {
    pub(super) fn alloca(&mut self, op: &mut Draft) -> Parse {
        self.flags(op)?;
        let start = self.cursor.position();
        let ty = self.ty()?;
        self.set_type(op, "elem_type", ty);
        self.needs_size_of(ty, start);
        op.result = Type::PTR;
        let mut earliest_clause = 0;
        while self.eat_comma() {
            let clause_start = self.cursor.position();
            let word = self.cursor.peek_word();
            match word {
                "align" => self.cursor.expect("align").and_then(|()| self.alignment_into(op))?,
                "addrspace" => op.result = self.pointer_type()?,
                _ if op.operands.is_empty() => _ = self.operand(op)?,
                _ => return self.cursor.expected("'align'"),
            }
            // The clauses are numbered in LLVM's order: the count, the alignment, the address space.
            let clause = ["align", "addrspace"]
                .iter()
                .position(|&clause| clause == word)
                .map_or(0, |position| position + 1);
            if clause < earliest_clause {
                self.tolerate(self.cursor.span_from(clause_start), faults::CLAUSE_OUT_OF_ORDER);
            }
            earliest_clause = clause + 1;
        }
        if op.operands.is_empty() {
            op.operands.push(self.number_constant(1, Type::I32, start));
        }
        Ok(())
    }

    /// Reads what follows `load` or `store`.
    #[inline]
    pub(super) fn access(&mut self, op: &mut Draft) -> Parse {
        let is_atomic = self.cursor.eat("atomic");
        self.flags(op)?;
        let start = self.cursor.position();
        let ty = if op.def.meaning == Meaning::Load {
            op.result = self.type_and_address(op)?.0;
            op.result
        } else {
            let ty = self.operand(op)?;
            self.next_operand(op).map(|_| ty)?
        };
        self.needs_fields_of(ty, start);
        if is_atomic {
            self.scope(op)?;
            self.case_into(op, "ordering", "an ordering")?;
        }
        if self.eat_comma_and("align") {
            return self.alignment_into(op);
        }
        self.needs_size_of(ty, start);
        Ok(())
    }

    /// Reads `type, ptr %address`, or the old `type* %address`. Returns the type that is accessed, and the
    /// address's.
    #[inline]
    fn type_and_address(&mut self, op: &mut Draft) -> Parse<(Type, Type)> {
        let start = self.cursor.position();
        let (ty, pointee) = self.type_and_pointee()?;
        if self.cursor.eat(",") {
            return Ok((ty, self.operand(op)?));
        }
        let span = self.cursor.span_from(start);
        match pointee {
            Some(pointee) => {
                self.tolerate(span, faults::OLD_ACCESS);
                self.operand_of(op, ty).map(|()| (pointee, ty))
            }
            None if self.module.context[ty].is_pointer() => {
                let error = Diagnostic::error(
                    span,
                    "a ptr does not say what it points at, so a type must come first",
                );
                Err(error.help("as in `load i32, ptr %address`").into())
            }
            None => self.cursor.expected("','"),
        }
    }

    #[inline]
    fn optional_alignment(&mut self, op: &mut Draft) -> Parse {
        if self.eat_comma_and("align") { self.alignment_into(op) } else { Ok(()) }
    }

    /// Reads `syncscope("name")`, if it comes next.
    fn scope(&mut self, op: &mut Draft) -> Parse {
        if self.cursor.eat("syncscope") {
            self.cursor.expect("(")?;
            self.string_into(op, "syncscope")?;
            self.cursor.expect(")")?;
        }
        Ok(())
    }

    /// Reads what follows `atomicrmw`, `cmpxchg` or `fence`.
    pub(super) fn atomic(&mut self, op: &mut Draft) -> Parse {
        self.flags(op)?;
        let mut orderings = &["ordering"][..];
        if op.def == &llvm::ATOMIC_RMW {
            self.case_into(op, "bin_op", "an operation")?;
            self.operand(op)?;
            op.result = self.next_operand(op)?;
        } else if op.def == &llvm::CMPXCHG {
            self.operand(op)?;
            self.next_operand(op)?;
            let fields = Some([self.next_operand(op)?, Type::I1].into());
            op.result = self.context().intern_type(TypeKind::Struct(StructType {
                name: None,
                fields,
                packed: false,
            }));
            orderings = &["success_ordering", "failure_ordering"];
        }
        self.scope(op)?;
        orderings.iter().try_for_each(|key| self.case_into(op, key, "an ordering"))?;
        if op.def == &llvm::FENCE { Ok(()) } else { self.optional_alignment(op) }
    }

    /// Reads what follows `getelementptr`. The index of a struct's field becomes a number in the op. Any other
    /// index stays an operand, and so keeps its type.
    pub(super) fn element_address(&mut self, op: &mut Draft) -> Parse {
        let start = self.cursor.position();
        let (mut ty, base) = self.type_and_address(op)?;
        self.needs_size_of(ty, start);
        self.set_type(op, "elem_type", ty);
        op.result = base;
        let mut indices = SmallVec::<[i128; 4]>::new();
        while self.eat_comma() {
            // Before LLVM 19 this hint stood on an index.
            let hint = self.cursor.position();
            if self.cursor.eat("inrange") {
                self.tolerate(self.cursor.span_from(hint), faults::OLD_INRANGE);
            }
            let start = self.cursor.position();
            let index_type = self.ty()?;
            if self.module.context[index_type].element().is_some() && self.module.context[base].is_pointer() {
                op.result = self.context().with_scalar(index_type, base);
            }
            match self.module.context[ty] {
                TypeKind::Struct(_) if !indices.is_empty() => {
                    let (index, field) = self.field_index(ty, index_type, start)?;
                    indices.push(index);
                    ty = field;
                    continue;
                }
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } if !indices.is_empty() => {
                    ty = element
                }
                _ => {}
            }
            self.operand_of(op, index_type)?;
            indices.push(DYNAMIC_INDEX);
        }
        self.set_numbers(op, "rawConstantIndices", Type::I32, &indices);
        Ok(())
    }

    /// Reads the index of a field of `structure`, and returns it with that field's type.
    fn field_index(&mut self, structure: Type, index_type: Type, start: usize) -> Parse<(i128, Type)> {
        let literal = self.literal(index_type)?.map(|literal| &self.module.context[literal]);
        let index = match literal {
            Some(AttrKind::Int { value, .. }) => Some(*value),
            Some(AttrKind::Dense { values, .. }) => {
                values.first().copied().filter(|first| values.iter().all(|value| value == first))
            }
            _ => self.cursor.eat("zeroinitializer").then_some(0),
        };
        let context = &self.module.context;
        let span = self.cursor.span_from(start);
        let (Some(index), Type::I32) = (index, context.scalar_of(index_type)) else {
            return fail(
                span,
                format!("a field of {} is picked by a constant of type i32", self.show(structure)),
            );
        };
        match index.try_into().ok().and_then(|index| context[structure].member(index)) {
            Some(field) => Ok((index, field)),
            None => fail(span, format!("{} has no field {index}", self.show(structure))),
        }
    }
}
