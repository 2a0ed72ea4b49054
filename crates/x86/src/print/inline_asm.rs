//! A statement of inline assembly. Its template is the only text of the user's that the listing holds as code.

use phiground_ir::Span;

use super::Printer;
use super::instruction::Scope;
use crate::Syntax;
use crate::machine::{Address, Arg, ArgStyle, Fragment, Inst, registers};

impl Printer<'_> {
    pub(super) fn inline_asm(&mut self, scope: &Scope, inst: Inst) {
        let args = scope.function.args(inst);
        let Some(&Arg::Immediate(index)) = args.first() else { return };
        let template = &scope.function.templates[index as usize];
        let origin = inst.origin.span;
        if template.fragments.is_empty() {
            return self.marked_comment("empty inline assembly", origin);
        }
        self.marked_comment("inline assembly", origin);
        let listing_syntax = self.syntax;
        self.switch_syntax(template.syntax);
        let mut start = self.put("\t").position();
        for fragment in &template.fragments {
            match fragment {
                &Fragment::Arg(position, style) if self.unit.options.source_map => {
                    let arg = args[position];
                    self.marking_stack_cell(scope, &arg, |printer| printer.template_arg(scope, arg, style));
                }
                &Fragment::Arg(position, style) => self.template_arg(scope, args[position], style),
                Fragment::Text(text) => {
                    for (index, line) in text.split('\n').enumerate() {
                        if index == 0 {
                            self.put(line);
                            continue;
                        }
                        self.end_template_line(start, origin);
                        start = self.put("\t").position();
                        self.put(line.trim_start_matches([' ', '\t']));
                    }
                }
            }
        }
        self.end_template_line(start, origin);
        self.switch_syntax(listing_syntax);
        self.marked_comment("end of inline assembly", origin);
    }

    fn marked_comment(&mut self, text: &str, origin: Span) {
        let start = self.put("\t").position();
        self.put("# ").put(text).end_line(start, origin);
    }

    fn switch_syntax(&mut self, syntax: Syntax) {
        if std::mem::replace(&mut self.syntax, syntax) != syntax {
            self.directive(if syntax == Syntax::Att { ".att_syntax" } else { ".intel_syntax noprefix" }, &[]);
        }
    }

    /// Any line but a blank one, a label, a directive or a comment counts as one instruction.
    fn end_template_line(&mut self, start: usize, origin: Span) {
        let line = self.assembly.listing.text[start..].trim();
        let is_instruction = line.starts_with(char::is_alphanumeric) && !line.ends_with(':');
        self.assembly.instructions += usize::from(is_instruction);
        self.end_line(start, origin);
    }

    fn template_arg(&mut self, scope: &Scope, arg: Arg, style: ArgStyle) {
        match (arg, style) {
            (Arg::Reg { reg, .. }, ArgStyle::Register(size)) => self.reg(scope, reg, size),
            (Arg::Reg { reg, .. }, ArgStyle::BareRegister(size)) => {
                self.put(reg.at.map_or("?", |at| registers::name(at, size)))
            }
            (Arg::Reg { reg, .. }, ArgStyle::HighByte) => {
                let sigil = if self.syntax == Syntax::Att { "%" } else { "" };
                self.put(sigil).put(reg.at.and_then(registers::high_byte_name).unwrap_or("?"))
            }
            (Arg::Reg { reg, .. }, _) => self.address(scope, Address::at(reg, 0)),
            (Arg::Address(address), ArgStyle::Memory(bytes)) => {
                self.address(scope, Address { offset: address.offset + bytes, ..address })
            }
            (Arg::Address(address), _) => self.relative(scope, address.base, address.offset),
            _ => self,
        };
    }
}
