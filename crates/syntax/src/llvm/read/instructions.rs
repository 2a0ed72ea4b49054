//! Reading the opcode and the flags of an instruction, and the instructions that only compute.

use std::sync::LazyLock;

use phiground_ir::dialects::llvm::*;
use phiground_ir::limits::{MAX_MASK_LANES, MAX_SPLAT_LANES, too_many};
use phiground_ir::table::{Cast, FloatOp};
use phiground_ir::{Attr, AttrKind, Diagnostic, Meaning, OpDef, Span, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::{Reader, faults, suggesting};
use crate::cursor::{Parse, fail};
use crate::llvm::words::{BIT_FLAGS, UNIT_FLAGS, is_fast_math_flag, key};

/// The rows whose names end in their instruction's opcode, as `llvm.add` does.
#[rustfmt::skip]
static PLAINLY_NAMED: &[&OpDef] = &[
    &ADD, &SUB, &MUL, &SHL, &ASHR, &LSHR, &SDIV, &UDIV, &SREM, &UREM, &AND, &OR, &XOR,
    &FADD, &FSUB, &FMUL, &FDIV, &FREM, &FNEG, &ICMP, &FCMP, &SELECT, &FREEZE,
    &TRUNC, &ZEXT, &SEXT, &FPTRUNC, &FPEXT, &UITOFP, &SITOFP, &FPTOUI, &FPTOSI, &PTRTOINT, &kept::PTRTOADDR,
    &INTTOPTR, &ADDRSPACECAST, &BITCAST,
    &EXTRACT_VALUE, &INSERT_VALUE, &EXTRACT_ELEMENT, &INSERT_ELEMENT, &SHUFFLE_VECTOR,
    &ALLOCA, &GETELEMENTPTR, &LOAD, &STORE, &ATOMIC_RMW, &CMPXCHG, &FENCE, &VA_ARG,
    &BR, &SWITCH, &INDIRECT_BR, &UNREACHABLE, &CALL, &INVOKE, &kept::CALLBR, &LANDING_PAD, &RESUME,
];

/// The row for each word that can start an instruction.
static ROWS: LazyLock<FxHashMap<&str, &OpDef>> = LazyLock::new(|| {
    let plain = PLAINLY_NAMED.iter().filter_map(|&def| Some((def.name.split_once('.')?.1, def)));
    let calls = ["tail", "musttail", "notail"].map(|word| (word, &CALL));
    let pads = ["catchpad", "cleanuppad"].map(|word| (word, &kept::PAD));
    let exits = ["catchswitch", "catchret", "cleanupret"].map(|word| (word, &kept::TERMINATOR));
    plain.chain([("ret", &RETURN)]).chain(calls).chain(pads).chain(exits).collect()
});

/// What other languages call some instructions, and the opcodes to suggest instead.
#[rustfmt::skip]
const FALSE_FRIENDS: &[(&str, &str)] = &[
    ("return", "ret"), ("jmp", "br"), ("goto", "br"), ("gep", "getelementptr"), ("cmp", "icmp"),
    ("div", "sdiv or udiv"), ("rem", "srem or urem"), ("mod", "srem or urem"), ("shr", "lshr or ashr"),
];

#[inline]
pub fn instruction_row(word: &str) -> Option<&'static OpDef> {
    ROWS.get(word).copied()
}

pub fn is_instruction(word: &str) -> bool {
    word == "phi" || ROWS.contains_key(word)
}

impl Reader<'_> {
    /// Reads an instruction from its opcode `word` up to its metadata. Returns false if it is dropped and makes no
    /// op.
    #[inline(never)]
    pub(super) fn instruction(&mut self, op: &mut Draft, word: &str) -> Parse<bool> {
        if matches!(op.def.meaning, Meaning::Call | Meaning::Invoke) || op.def == &kept::CALLBR {
            return self.call(op);
        }
        self.cursor.advance(word.len());
        match op.def.meaning {
            Meaning::Load | Meaning::Store => self.access(op),
            Meaning::Alloca => self.alloca(op),
            Meaning::AtomicUpdate | Meaning::CompareExchange | Meaning::Fence => self.atomic(op),
            Meaning::Pad | Meaning::OtherTerminator if op.def.property(kept::TEXT).is_some() => {
                self.funclet(op, word)
            }
            Meaning::Pad => self.landing_pad(op),
            meaning if meaning.is_terminator() => self.terminator(op),
            _ => self.flags(op).and_then(|()| self.predicate(op)).and_then(|()| self.computation(op)),
        }?;
        Ok(true)
    }

    /// The error for a word that stands where an opcode should.
    #[cold]
    pub(super) fn no_instruction(&self, word: &str) -> Box<Diagnostic> {
        let start = self.cursor.position();
        let span = Span::new(start, start + word.len());
        if !word.starts_with(|first: char| first.is_ascii_alphabetic()) || super::types::is_type_word(word) {
            let is_copy = self.text[..self.cursor.gap().start].ends_with('=');
            let error = self.cursor.expected::<()>("an instruction").unwrap_err();
            return if is_copy && error.notes.is_empty() {
                error.help("LLVM IR has no copy: use the value itself wherever this name is used").into()
            } else {
                error
            };
        }
        if !self.cursor.starts_a_line() && !self.text[..self.cursor.gap().start].ends_with(['=', ':', '{']) {
            return self.suggesting_attribute(Diagnostic::error(
                span,
                format!("expected the end of the instruction, found '{word}'"),
            ));
        }
        let error = Diagnostic::error(span, format!("there is no instruction '{word}'"));
        match FALSE_FRIENDS.iter().find(|row| row.0 == word) {
            Some((_, meant)) => error.help(format!("did you mean {meant}?")).into(),
            None => suggesting(error, "", word, ROWS.keys().copied().chain(["phi"])),
        }
    }

    /// Reads the flags after an instruction's opcode.
    #[inline]
    pub(super) fn flags(&mut self, op: &mut Draft) -> Parse {
        if self.cannot_be_flag() { Ok(()) } else { self.some_flags(op) }
    }

    /// A quick test for the usual case, in which a type such as `i32` or `ptr` follows the opcode at once.
    #[inline]
    fn cannot_be_flag(&self) -> bool {
        matches!(self.cursor.rest(), [b'i', b'0'..=b'9', ..] | [b'p' | b'%' | b'[', ..])
    }

    fn some_flags(&mut self, op: &mut Draft) -> Parse {
        let def = op.def;
        let has = |key: &str| def.property(key).is_some();
        let mut bits = None;
        let mut fast_math = Vec::new();
        let mut others = String::new();
        while !self.cannot_be_flag() {
            let start = self.cursor.position();
            let word = self.cursor.peek_word();
            // The llvm dialect has no property for these flags, so they are kept as text.
            let is_kept = match word {
                "samesign" => def == &ICMP,
                "inrange" => def == &GETELEMENTPTR && self.constants.open_expressions > 0,
                "swifterror" => def == &ALLOCA,
                _ => false,
            };
            if let Some(&(_, key, bit)) = BIT_FLAGS.iter().find(|row| row.0 == word && has(row.1)) {
                bits = Some((key, bits.map_or(0, |(_, bits)| bits) | bit));
            } else if let Some(&(_, key)) = UNIT_FLAGS.iter().find(|row| row.0 == word && has(row.1)) {
                self.set(op, key, Attr::UNIT);
            } else if is_fast_math_flag(word)
                && (has("fastmathFlags") || def.meaning == Meaning::Cast(Cast::Float))
            {
                fast_math.push(word);
            } else if !is_kept {
                break;
            }
            self.cursor.advance(word.len());
            if self.cursor.peek_word() == word && !is_fast_math_flag(word) && def != &GETELEMENTPTR {
                self.tolerate(self.cursor.span_from(start), faults::REPEATED_FLAG);
            }
            if word == "inrange" {
                self.bracketed(b'(')?;
            }
            if is_kept {
                others = self.kept_from(start).into_owned();
            }
        }
        if let Some((key, bits)) = bits {
            self.set_int(op, key, bits, Type::I32);
        }
        if !fast_math.is_empty() {
            let flags =
                self.context().opaque_attr(&format!("#llvm.fastmath<{}>", fast_math.join(", ")), None);
            self.set(op, "fastmathFlags", flags);
        }
        self.set_text(op, key::FLAGS, &others);
        Ok(())
    }

    #[inline]
    pub(super) fn predicate(&mut self, op: &mut Draft) -> Parse {
        match op.def.meaning {
            Meaning::CompareInts | Meaning::CompareFloats => self.case_into(op, "predicate", "a comparison"),
            _ => Ok(()),
        }
    }

    /// Reads the operands of an instruction that only computes, or of a constant expression.
    pub(super) fn computation(&mut self, op: &mut Draft) -> Parse {
        let meaning = op.def.meaning;
        if meaning == Meaning::ElementAddress {
            return self.element_address(op);
        }
        let first = self.operand(op)?;
        op.result = match meaning {
            Meaning::Float(FloatOp::Neg) | Meaning::Identity => first,
            Meaning::Int(_) | Meaning::Float(_) => self.second_operand(op, first).map(|()| first)?,
            Meaning::CompareInts | Meaning::CompareFloats => {
                self.second_operand(op, first)?;
                self.context().with_scalar(first, Type::I1)
            }
            Meaning::Cast(_) => self.cursor.expect("to").and_then(|()| self.ty())?,
            Meaning::VaArg => self.cursor.expect(",").and_then(|()| self.ty())?,
            Meaning::Select => {
                let start = self.cursor.position();
                let ty = self.next_operand(op)?;
                if !op.attributes.is_empty() {
                    self.check_fast_math(ty, start)?;
                }
                self.next_operand(op).map(|_| ty)?
            }
            Meaning::ExtractValue => self.position(op, first)?,
            Meaning::InsertValue => {
                self.next_operand(op).and_then(|_| self.position(op, first)).map(|_| first)?
            }
            Meaning::ExtractElement => self.next_operand(op).map(|_| self.module.context.scalar_of(first))?,
            Meaning::InsertElement => {
                self.next_operand(op).and_then(|_| self.next_operand(op)).map(|_| first)?
            }
            _ => self.next_operand(op).and_then(|_| self.shuffle_mask(op, first))?,
        };
        Ok(())
    }

    #[inline]
    pub(super) fn next_operand(&mut self, op: &mut Draft) -> Parse<Type> {
        self.cursor.expect(",")?;
        self.operand(op)
    }

    /// Reads a second operand of the type `ty`. Only a constant expression repeats that type.
    #[inline]
    fn second_operand(&mut self, op: &mut Draft, ty: Type) -> Parse {
        if self.depth > 0 {
            return self.next_operand(op).map(drop);
        }
        self.cursor.expect(",")?;
        self.operand_of(op, ty)
    }

    /// Reads the indices into an aggregate, and returns the type of the member that they lead to.
    fn position(&mut self, op: &mut Draft, mut ty: Type) -> Parse<Type> {
        let mut indices = Vec::new();
        self.cursor.expect(",")?;
        while indices.is_empty() || self.eat_comma() {
            let start = self.cursor.position();
            let index = self.cursor.natural::<u32>("an index")?;
            ty = match self.module.context[ty].member(index.into()) {
                Some(member) => member,
                None => {
                    return fail(
                        self.cursor.span_from(start),
                        format!("{} has no member {index}", self.show(ty)),
                    );
                }
            };
            indices.push(index.into());
        }
        self.set_numbers(op, "position", Type::I64, &indices);
        Ok(ty)
    }

    /// Reads the last operand of a `shufflevector`, and returns the type of its result.
    fn shuffle_mask(&mut self, op: &mut Draft, source: Type) -> Parse<Type> {
        self.cursor.expect(",")?;
        let start = self.cursor.position();
        let ty = self.ty()?;
        let kind = &self.module.context[ty];
        let lanes = kind.element_count().filter(|&lanes| lanes <= MAX_MASK_LANES);
        let (TypeKind::Vector { element: Type::I32, .. }, Some(lanes)) = (kind, lanes) else {
            return fail(
                self.cursor.span_from(start),
                format!("a mask is a vector of at most {MAX_MASK_LANES} i32"),
            );
        };
        let mut mask = Vec::new();
        if let Some(literal) = self.literal(ty)? {
            let AttrKind::Dense { values, .. } = &self.module.context[literal] else {
                return self.cursor.expected("a mask");
            };
            mask.extend(values.iter().cycle().take(lanes as usize));
        } else if self.cursor.eat("<") {
            self.list(">", |this| {
                this.cursor.expect("i32").and_then(|()| this.lane()).map(|lane| mask.push(lane))
            })?;
        } else {
            mask.resize(lanes as usize, self.lane()?);
        }
        // A mask that is written out lane by lane takes no more memory than its text. Only splats need a limit.
        if (self.cursor.position() - start) < mask.len() {
            self.splat_lanes += lanes;
            if self.splat_lanes > MAX_SPLAT_LANES {
                let what = "lanes in masks that are splats";
                return Err(too_many(MAX_SPLAT_LANES as usize, what, self.cursor.span_from(start)));
            }
        }
        self.set_numbers(op, "mask", Type::I32, &mask);
        let element = self.module.context.scalar_of(source);
        Ok(self.context().with_scalar(ty, element))
    }

    /// Reads one index of a mask, which is -1 for a lane that is poison.
    fn lane(&mut self) -> Parse<i128> {
        match self.cursor.peek_word() {
            word @ ("poison" | "undef" | "zeroinitializer") => {
                self.cursor.advance(word.len());
                Ok(if word == "zeroinitializer" { 0 } else { -1 })
            }
            _ => self.cursor.natural::<i32>("a lane").map(i128::from),
        }
    }
}
