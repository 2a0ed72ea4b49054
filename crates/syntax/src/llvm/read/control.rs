//! Terminators and landing pads.

use phiground_ir::dialects::llvm;
use phiground_ir::{Attr, AttrKind, Meaning, TypeKind};

use super::draft::Draft;
use super::literals::Number;
use super::{Reader, faults};
use crate::cursor::{Parse, fail};

impl Reader<'_> {
    /// Reads what follows the opcode of a terminator.
    pub(super) fn terminator(&mut self, op: &mut Draft) -> Parse {
        match op.def.meaning {
            Meaning::Unreachable => Ok(()),
            Meaning::Return if self.eat_void() => Ok(()),
            Meaning::Branch if self.cursor.peek_word() == "label" => self.target(op),
            Meaning::Branch if self.cursor.peek() == b'%' => self.cursor.expected("label or i1"),
            Meaning::Branch => {
                op.def = &llvm::COND_BR;
                self.operand(op)?;
                (0..2).try_for_each(|_| self.cursor.expect(",").and_then(|()| self.target(op)))
            }
            Meaning::Switch => self.switch(op),
            _ if op.def == &llvm::INDIRECT_BR => {
                self.operand(op)?;
                self.cursor.expect(",")?;
                self.targets(op)
            }
            _ => self.operand(op).map(drop),
        }
    }

    /// Moves past `void`, unless it starts the old type of a pointer to a function.
    fn eat_void(&mut self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat("void") && ahead.peek() != b'(' && self.cursor.eat("void")
    }

    /// Reads `label %name`.
    pub(super) fn target(&mut self, op: &mut Draft) -> Parse {
        self.cursor.expect("label")?;
        self.use_block().map(|block| op.targets.push(block))
    }

    /// Reads `[label %a, label %b]`.
    pub(super) fn targets(&mut self, op: &mut Draft) -> Parse {
        self.cursor.expect("[")?;
        self.list("]", |this| this.target(op))
    }

    fn switch(&mut self, op: &mut Draft) -> Parse {
        let selector = self.operand(op)?;
        self.cursor.expect(",")?;
        self.target(op)?;
        self.cursor.expect("[")?;
        let mut values = Vec::new();
        while !self.cursor.eat("]") {
            let start = self.cursor.position();
            let ty = self.ty()?;
            match self.number(ty)? {
                Some(Number::Bits(value)) if ty == selector => values.push(value),
                None => return self.cursor.expected("a constant integer"),
                Some(_) => {
                    let message = format!("a case must be an {} that fits in 128 bits", self.show(selector));
                    return fail(self.cursor.span_from(start), message);
                }
            }
            self.cursor.expect(",")?;
            self.target(op)?;
        }
        if !values.is_empty() {
            let context = self.context();
            let shape = [values.len() as i64].into();
            let ty = context.intern_type(TypeKind::Vector { shape, scalable: 0, element: selector });
            let values = context.intern_attr(AttrKind::Dense { ty, values: values.into() });
            self.set(op, "case_values", values);
        }
        Ok(())
    }

    /// Reads the personality that each landing pad named before LLVM 3.7, and gives it to the function.
    fn old_personality(&mut self) -> Parse {
        let start = self.cursor.position();
        let mut function = Draft::new(&llvm::FUNC);
        self.cursor.expect("personality")?;
        self.symbol_into(&mut function, "personality")?;
        self.tolerate(self.cursor.span_from(start), faults::OLD_PERSONALITY);
        if let Some((file, op)) = self.body().owner {
            function
                .attributes
                .iter()
                .for_each(|&attribute| self.module.bodies[file].set_attribute(op, attribute));
        }
        Ok(())
    }

    pub(super) fn landing_pad(&mut self, op: &mut Draft) -> Parse {
        self.module.llvm.has_pads = true;
        op.result = self.ty()?;
        if !self.at_label() && self.cursor.peek_word() == "personality" {
            self.old_personality()?;
        }
        if !self.at_label() && self.cursor.eat("cleanup") {
            self.set(op, "cleanup", Attr::UNIT);
        }
        while let word @ ("catch" | "filter") = self.cursor.peek_word() {
            let start = self.cursor.position();
            self.cursor.advance(word.len());
            let ty = self.nested(|this| this.operand(op))?;
            if matches!(self.module.context[ty], TypeKind::Array { .. }) != (word == "filter") {
                return fail(self.cursor.span_from(start), "a filter takes an array, and a catch does not");
            }
        }
        Ok(())
    }
}
