//! Choosing a place for each operand of a statement: first its kind, by the constraint, and then a register.
//!
//! The statement is inline assembly. Each operand's *constraint* lists *codes*, such as `r` for any general
//! register or `m` for memory, and the cheapest code that fits is chosen. An input may share a register with
//! an output, unless that is an *early clobber*, which is written before all inputs have been read.

use regalloc2::{PReg, PRegSet, RegClass};

use super::constraints::{Code, Constraint, RegisterClass};
use crate::machine::registers::{self, RAX, RBX, RCX, RDI, RDX, RSI, general};
use crate::machine::{Base, Cond};

/// The registers in the order in which they are taken. Those that the prologue must save come last, and `rbp`, which
/// may be the frame pointer, is never taken unasked.
#[rustfmt::skip]
const GENERAL: [PReg; 14] = [
    RAX, RCX, RDX, RSI, RDI, general(8), general(9), general(10), general(11),
    general(12), general(13), general(14), general(15), RBX,
];

/// What the choice of a place depends on.
pub struct OperandFacts {
    /// The bits of the operand, if it is a number or a vector.
    pub bits: Option<u32>,
    pub constant: Option<Constant>,
    /// Whether a memory operand for it would need a register for the address.
    pub needs_base: bool,
}

#[derive(Clone, Copy)]
pub enum Constant {
    Number { signed: i128, unsigned: i128 },
    Symbol(Base, i32),
}

#[derive(Clone, Copy)]
pub enum Place {
    Register(PReg),
    /// Memory, with the register for its address if that needs one.
    Memory(Option<PReg>),
    /// The memory that the operand points at, with a register for the pointer.
    Pointee(PReg),
    Number(i128),
    Symbol(Base, i32),
    /// The same place as the output with this number.
    Tied(usize),
    Flag(Cond),
}

/// The places for one alternative. Fails with the name of what is not supported.
pub fn place(
    constraints: &[Constraint],
    facts: &[OperandFacts],
    clobbers: PRegSet,
    alternative: usize,
) -> Result<Vec<Place>, String> {
    let mut is_tied = vec![false; constraints.len()];
    for code in constraints.iter().flat_map(|constraint| constraint.codes(alternative)) {
        if let &Code::Tied(output) = code
            && let Some(flag) = is_tied.get_mut(output)
        {
            *flag = true;
        }
    }
    let mut pool = Pool { clobbers, read: PRegSet::empty(), written: PRegSet::empty() };
    let mut chosen = Vec::new();
    for (index, (constraint, facts)) in constraints.iter().zip(facts).enumerate() {
        let usage = Usage::of(constraint, is_tied[index]);
        let fitting =
            constraint.codes(alternative).iter().filter(|code| fits(code, constraint, facts, index));
        let code = fitting.min_by_key(|code| cost(code, constraint, is_tied[index]));
        let code = code.ok_or_else(|| constraint.refusal())?;
        let is_possible = match *code {
            Code::Fixed(register) => pool.claim(register, usage),
            Code::Tied(output) => constraints[output].is_output && !matches!(chosen[output], &Code::Flag(_)),
            _ => true,
        };
        if !is_possible {
            return Err(constraint.refusal());
        }
        chosen.push(code);
    }

    // The smallest classes choose first, so that the others do not use them up.
    let mut order = Vec::from_iter(0..chosen.len());
    order.sort_by_key(|&index| match chosen[index] {
        Code::Class(RegisterClass::HighByte) => 0,
        Code::Class(RegisterClass::Legacy) => 1,
        _ => 2,
    });
    let mut places = vec![Place::Memory(None); chosen.len()];
    for index in order {
        let usage = Usage::of(&constraints[index], is_tied[index]);
        places[index] = match (chosen[index], facts[index].constant) {
            (&Code::Class(class), _) => Place::Register(pool.take(class, usage)?),
            (&Code::Fixed(register), _) => Place::Register(register),
            (Code::Pointer, _) => Place::Pointee(pool.take(RegisterClass::General, Usage::BOTH)?),
            (&Code::Tied(output), _) => Place::Tied(output),
            (&Code::Flag(cond), _) => Place::Flag(cond),
            (Code::Signed(_), Some(Constant::Number { signed, .. })) => Place::Number(signed),
            (Code::Unsigned(_), Some(Constant::Number { unsigned, .. })) => Place::Number(unsigned),
            (Code::Symbol, Some(Constant::Symbol(base, offset))) => Place::Symbol(base, offset),
            _ if facts[index].needs_base => {
                Place::Memory(Some(pool.take(RegisterClass::General, Usage::BOTH)?))
            }
            _ => Place::Memory(None),
        };
    }
    Ok(places)
}

/// Whether the operand at `index` can be given as this code asks.
fn fits(code: &Code, constraint: &Constraint, facts: &OperandFacts, index: usize) -> bool {
    let is_value_input = !constraint.is_output && !constraint.is_indirect;
    let fits_register =
        |most: u32| (constraint.is_output || is_value_input) && facts.bits.is_some_and(|bits| bits <= most);
    match (code, facts.constant) {
        (Code::Class(RegisterClass::Vector), _) => fits_register(128),
        (Code::Fixed(register), _) if register.class() == RegClass::Float => fits_register(128),
        (Code::Class(_) | Code::Fixed(_), _) => fits_register(64),
        (Code::Memory, _) => constraint.is_indirect || is_value_input,
        (Code::Pointer, _) => is_value_input && facts.bits == Some(64),
        (Code::Flag(_), _) => constraint.is_output && fits_register(64),
        (&Code::Tied(output), _) => is_value_input && output < index,
        (Code::Signed(range), Some(Constant::Number { signed, .. })) => range.contains(&signed),
        (Code::Unsigned(range), Some(Constant::Number { unsigned, .. })) => range.contains(&unsigned),
        (Code::Symbol, Some(Constant::Symbol(..))) => true,
        _ => false,
    }
}

/// An immediate is best. After that, an operand had best stay where it is: in memory only if it is there already.
fn cost(code: &Code, constraint: &Constraint, is_tied: bool) -> u8 {
    match code {
        Code::Signed(_) | Code::Unsigned(_) | Code::Symbol | Code::Tied(_) => 0,
        Code::Memory if constraint.is_indirect && !is_tied => 1,
        Code::Memory => 3,
        _ => 2,
    }
}

/// When an operand occupies its register: while the inputs are read, while the outputs are written, or both.
#[derive(Clone, Copy)]
struct Usage {
    early: bool,
    late: bool,
}

impl Usage {
    const BOTH: Self = Self { early: true, late: true };

    fn of(constraint: &Constraint, is_tied: bool) -> Self {
        Self {
            early: !constraint.is_output || constraint.is_early_clobber || is_tied,
            late: constraint.is_output,
        }
    }
}

/// The registers that a statement has given out so far.
struct Pool {
    clobbers: PRegSet,
    read: PRegSet,
    written: PRegSet,
}

impl Pool {
    fn is_free(&self, register: PReg, usage: Usage) -> bool {
        !(usage.early && self.read.contains(register) || usage.late && self.written.contains(register))
    }

    /// Gives out a particular register. Returns false if another operand is in the way.
    fn claim(&mut self, register: PReg, usage: Usage) -> bool {
        let is_free = self.is_free(register, usage);
        if usage.early {
            self.read.add(register);
        }
        if usage.late {
            self.written.add(register);
        }
        is_free
    }

    /// Gives out a free register of the class. An input and an output share a register only when no other is
    /// left.
    fn take(&mut self, class: RegisterClass, usage: Usage) -> Result<PReg, String> {
        let members = match class {
            RegisterClass::General => GENERAL.to_vec(),
            RegisterClass::Legacy => vec![RAX, RCX, RDX, RSI, RDI, RBX],
            RegisterClass::HighByte => vec![RAX, RCX, RDX, RBX],
            RegisterClass::Vector => (0..16).map(registers::xmm).collect(),
        };
        let first_free = |usage| {
            members
                .iter()
                .copied()
                .find(|&member| !self.clobbers.contains(member) && self.is_free(member, usage))
        };
        let register = first_free(Usage::BOTH).or_else(|| first_free(usage));
        let register = register.ok_or("more operands than there are registers")?;
        self.claim(register, usage);
        Ok(register)
    }
}
