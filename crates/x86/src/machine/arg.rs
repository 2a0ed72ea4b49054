//! The arguments of an instruction.

use regalloc2::{PReg, VReg};

use super::{Block, Slot};
use crate::symbols::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    /// A `hidden` register is one that the instruction implies, and the text leaves out.
    Reg {
        reg: Reg,
        size: Size,
        role: Role,
        hidden: bool,
    },
    Immediate(i64),
    Memory(Address, Size),
    /// What `lea` computes.
    Address(Address),
    Callee(Symbol),
    Label(Block),
}

/// A register operand, both before and after allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg {
    /// The virtual register. A reserved register, such as the stack pointer, has none.
    pub holds: Option<VReg>,
    /// The physical register. Before allocation, only a fixed-register constraint sets it.
    pub at: Option<PReg>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Read,
    /// The register is read, but memory would do as well: a spill slot, or a folded load.
    ReadAny,
    Write,
    /// The target of a two-address instruction, which starts as a copy of this other register.
    Update(VReg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    Byte,
    Word,
    Long,
    Quad,
    Octa,
}

/// `base + index * scale + offset`. A base that is relative to `rip` takes no index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Base,
    pub index: Option<Reg>,
    pub scale: u8,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Reg(Reg),
    Slot(Slot),
    /// The function's own stack arguments.
    Incoming,
    /// The stack arguments of the calls that the function makes.
    Outgoing,
    /// The lowest byte of the stack that no call's arguments overwrite.
    AboveOutgoing,
    Symbol(Symbol),
    /// The entry of the global offset table that holds the symbol's address, or for a thread-local one,
    /// its distance from the thread pointer.
    Got(Symbol),
    ThreadPointer,
    /// A position in the function's literals.
    Literal(u32),
}

/// Whether an instruction of this size can hold `value` itself. Only `mov` to a register can hold more.
#[inline]
pub fn fits_immediate(value: i64, size: Size) -> bool {
    size < Size::Quad || i32::try_from(value).is_ok()
}

impl Arg {
    #[inline]
    fn with_role(reg: impl Into<Reg>, size: Size, role: Role) -> Self {
        Self::Reg { reg: reg.into(), size, role, hidden: false }
    }

    #[inline]
    pub fn read(reg: impl Into<Reg>, size: Size) -> Self {
        Self::with_role(reg, size, Role::Read)
    }

    #[inline]
    pub fn read_any(reg: VReg, size: Size) -> Self {
        Self::with_role(reg, size, Role::ReadAny)
    }

    #[inline]
    pub fn write(reg: impl Into<Reg>, size: Size) -> Self {
        Self::with_role(reg, size, Role::Write)
    }

    #[inline]
    pub fn update(reg: VReg, source: VReg, size: Size) -> Self {
        Self::with_role(reg, size, Role::Update(source))
    }

    /// A register that the instruction reads at a fixed place, without naming it.
    pub fn implied_read(reg: VReg, at: PReg, size: Size) -> Self {
        Self::Reg { reg: Reg::fixed(reg, at), size, role: Role::Read, hidden: true }
    }

    pub fn implied_write(reg: VReg, at: PReg) -> Self {
        Self::Reg { reg: Reg::fixed(reg, at), size: Size::Quad, role: Role::Write, hidden: true }
    }

    /// All of a register, in code that is written after allocation, when its role no longer matters.
    pub fn whole(register: PReg) -> Self {
        Self::read(register, Size::Quad)
    }

    /// The arguments of an `or` that touches the top of the stack and changes nothing.
    pub fn stack_probe() -> [Self; 2] {
        [Self::Memory(Address::at(super::registers::RSP, 0), Size::Quad), Self::Immediate(0)]
    }

    /// Forbids memory in place of this register, since an instruction can have only one memory operand.
    pub fn demand_register(&mut self) {
        if let Self::Reg { role: role @ Role::ReadAny, .. } = self {
            *role = Role::Read;
        }
    }

    /// The immediate that an instruction of this size sees in `value`.
    #[inline]
    pub fn immediate(value: i64, size: Size) -> Self {
        let unused = 64 - size.bits();
        Self::Immediate(value << unused >> unused)
    }

    /// Visits each register with its role. The registers of an address count as read.
    #[inline]
    pub fn for_each_reg(&mut self, mut visit: impl FnMut(&mut Reg, Role)) {
        match self {
            Self::Reg { reg, role, .. } => visit(reg, *role),
            Self::Memory(address, _) | Self::Address(address) => {
                if let Base::Reg(base) = &mut address.base {
                    visit(base, Role::Read);
                }
                if let Some(index) = &mut address.index {
                    visit(index, Role::Read);
                }
            }
            Self::Immediate(_) | Self::Callee(_) | Self::Label(_) => {}
        }
    }

    #[inline]
    pub fn for_each_read(&self, mut visit: impl FnMut(VReg)) {
        let (first, second) = match self {
            Self::Reg { role: Role::Update(source), .. } => (Some(*source), None),
            Self::Reg { reg, role: Role::Read | Role::ReadAny, .. } => (reg.holds, None),
            Self::Memory(address, _) | Self::Address(address) => (
                if let Base::Reg(base) = address.base { base.holds } else { None },
                address.index.and_then(|index| index.holds),
            ),
            _ => return,
        };
        first.into_iter().chain(second).for_each(&mut visit);
    }

    /// Replaces each virtual register that is read.
    #[inline]
    pub fn map_reads(&mut self, mut map: impl FnMut(VReg) -> VReg) {
        match self {
            Self::Reg { role: Role::Update(source), .. } => *source = map(*source),
            Self::Reg { role: Role::Write, .. } => {}
            _ => self.for_each_reg(|reg, _| reg.holds = reg.holds.map(&mut map)),
        }
    }

    #[inline]
    pub fn written(&self) -> Option<VReg> {
        match self {
            Self::Reg { reg, role: Role::Write | Role::Update(_), .. } => reg.holds,
            _ => None,
        }
    }

    #[inline]
    pub fn is_reserved_target(&self) -> bool {
        matches!(self, Self::Reg { reg: Reg { holds: None, .. }, role: Role::Write, .. })
    }
}

impl Reg {
    pub fn fixed(holds: VReg, at: PReg) -> Self {
        Self { holds: Some(holds), at: Some(at) }
    }
}

impl From<VReg> for Reg {
    #[inline]
    fn from(holds: VReg) -> Self {
        Self { holds: Some(holds), at: None }
    }
}

impl From<PReg> for Reg {
    #[inline]
    fn from(at: PReg) -> Self {
        Self { holds: None, at: Some(at) }
    }
}

impl Size {
    #[inline]
    pub fn bytes(self) -> u32 {
        1 << self as u32
    }

    #[inline]
    pub fn bits(self) -> u32 {
        8 * self.bytes()
    }

    /// The smallest size that holds an integer of up to 64 bits.
    #[inline]
    pub fn holding(width: u32) -> Self {
        match width {
            ..=8 => Self::Byte,
            9..=16 => Self::Word,
            17..=32 => Self::Long,
            _ => Self::Quad,
        }
    }

    /// The size to compute in. A narrower size would write only a part of a register, which is slow.
    #[inline]
    pub fn computing(width: u32) -> Self {
        if width <= 32 { Self::Long } else { Self::Quad }
    }

    /// Cuts `bytes` into accesses of at most this size, the largest first. Returns each with its offset.
    pub fn chunks(self, bytes: u32) -> impl Iterator<Item = (u32, Self)> {
        let mut offset = 0;
        std::iter::from_fn(move || {
            let sizes = [Self::Octa, Self::Quad, Self::Long, Self::Word, Self::Byte];
            let size = sizes.into_iter().find(|&size| size <= self && offset + size.bytes() <= bytes)?;
            offset += size.bytes();
            Some((offset - size.bytes(), size))
        })
    }
}

impl Address {
    #[inline]
    pub fn new(base: Base, offset: i32) -> Self {
        Self { base, index: None, scale: 1, offset }
    }

    #[inline]
    pub fn at(base: impl Into<Reg>, offset: i32) -> Self {
        Self::new(Base::Reg(base.into()), offset)
    }

    pub fn indexed(self, index: impl Into<Reg>, scale: u8) -> Self {
        Self { index: Some(index.into()), scale, ..self }
    }

    /// The address `bytes` further on, if one instruction can name it wherever the linker puts a symbol, and
    /// however large the frame turns out.
    pub fn plus(self, bytes: i64) -> Option<Self> {
        let offset = bytes.checked_add(self.offset.into())?;
        (offset.unsigned_abs() < 1 << 24).then_some(Self { offset: offset as i32, ..self })
    }
}
