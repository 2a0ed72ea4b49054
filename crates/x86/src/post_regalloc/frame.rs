//! The layout of the stack frame.
//!
//! From the top: the return address, saved registers, slots, and the stack arguments of calls. A leaf with
//! few slots keeps them in the red zone. The slots are addressed from one of three registers:
//!
//! | Frame | Register |
//! | --- | --- |
//! | With a frame pointer | `rbp` |
//! | Without one, or realigned, so that the distance to `rbp` is unknown | `rsp` |
//! | Realigned, while the body also moves `rsp` | `rbx` |

use cranelift_entity::SecondaryMap;
use regalloc2::{PReg, PRegSet};

use crate::machine::registers::{BASE_POINTER, CALLEE_SAVED, RBP, RSP};
use crate::machine::{Address, Arg, Base, FRAME_TOO_LARGE, Function, MAX_FRAME_BYTES, STACK_ALIGNMENT, Slot};

/// The bytes below the stack pointer that the ABI keeps safe from signal handlers.
const RED_ZONE: i32 = 128;

pub struct Frame {
    /// Where each slot starts, from the bottom of the frame.
    offsets: SecondaryMap<Slot, i32>,
    /// The bottom of the frame, as an instruction of the body addresses it.
    bottom: (PReg, i32),
    /// The bytes for the stack arguments of calls.
    outgoing: i32,
    /// How far the prologue lowers the stack pointer, after it has saved registers and realigned the stack.
    pub(super) reserved: i32,
    /// The registers that the prologue pushes. The frame pointer, if there is one, comes first.
    pub(super) saved: Vec<PReg>,
    pub(super) has_pointer: bool,
}

impl Frame {
    /// Fails, with the reason, if the frame is too large.
    pub(super) fn lay_out(function: &Function) -> Result<Self, &'static str> {
        let (mut used, is_addressed) = used_registers_and_slots(function);
        if function.has_base_pointer() {
            used.add(BASE_POINTER);
        }
        let has_pointer = function.has_frame_pointer();
        let saved: Vec<PReg> = has_pointer.then_some(RBP).into_iter().chain(used & CALLEE_SAVED).collect();

        let realignment = function.rules.realignment;
        let needs_alignment = function.outgoing.is_some() || function.moves_stack || realignment.is_some();
        let outgoing_unit = if function.moves_stack { STACK_ALIGNMENT } else { 8 };
        let outgoing = u64::from(function.outgoing.unwrap_or(0)).next_multiple_of(outgoing_unit.into());
        let mut align = realignment.unwrap_or(if needs_alignment { STACK_ALIGNMENT } else { 8 });

        // The sort is stable, so slots of one layer keep their order.
        let mut slots = Vec::from_iter(function.slots.keys().filter(|&slot| is_addressed[slot]));
        slots.sort_by_key(|&slot| function.layers[slot]);
        let mut offsets = SecondaryMap::new();
        let mut end = outgoing;
        for slot in slots {
            let data = function.slots[slot];
            let start = end.next_multiple_of(data.align.into());
            end = start + u64::from(data.size);
            if end > MAX_FRAME_BYTES {
                return Err(FRAME_TOO_LARGE);
            }
            offsets[slot] = start as i32;
            align = align.max(data.align);
        }

        // The stack was aligned before the return address went onto it, unless the prologue aligns it anew.
        let pushed = 8 * saved.len() as u64;
        let since_aligned = if realignment.is_some() { 0 } else { 8 + pushed };
        let size = ((since_aligned + end).next_multiple_of(align.into()) - since_aligned) as i32;
        let is_in_red_zone = !needs_alignment && !function.rules.avoids_red_zone && size <= RED_ZONE;
        let reserved = if is_in_red_zone { 0 } else { size };
        let bottom = if function.has_base_pointer() {
            (BASE_POINTER, 0)
        } else if has_pointer && realignment.is_none() {
            (RBP, 8 - pushed as i32 - size)
        } else {
            (RSP, reserved - size)
        };
        Ok(Self { offsets, bottom, outgoing: outgoing as i32, reserved, saved, has_pointer })
    }

    /// The address with a register in place of a base in the frame.
    #[inline]
    pub fn resolve(&self, address: Address) -> Address {
        let (register, start) = match address.base {
            Base::Slot(slot) => (self.bottom.0, self.bottom.1 + self.offsets[slot]),
            Base::Incoming => self.canonical_address(),
            Base::Outgoing => (RSP, 0),
            Base::AboveOutgoing => (RSP, self.outgoing),
            _ => return address,
        };
        Address { base: Base::Reg(register.into()), offset: start + address.offset, ..address }
    }

    /// DWARF's canonical frame address, as the body can name it: the value of the stack pointer before
    /// the call, and so the address of the first stack argument.
    pub fn canonical_address(&self) -> (PReg, i32) {
        if self.has_pointer { (RBP, 16) } else { (RSP, self.reserved + self.pushed() + 8) }
    }

    /// Whether the function needs neither a prologue nor an epilogue.
    pub fn is_empty(&self) -> bool {
        self.saved.is_empty() && self.reserved == 0
    }

    /// The bytes that the saved registers take.
    pub(super) fn pushed(&self) -> i32 {
        8 * self.saved.len() as i32
    }
}

fn used_registers_and_slots(function: &Function) -> (PRegSet, SecondaryMap<Slot, bool>) {
    let mut registers = PRegSet::empty();
    let mut slots = SecondaryMap::new();
    for arg in function.blocks.values().flat_map(|data| &data.insts).flat_map(|&inst| function.args(inst)) {
        match arg {
            Arg::Reg { reg, .. } => registers.add(reg.at.unwrap_or(RSP)),
            Arg::Memory(address, _) | Arg::Address(address) if let Base::Slot(slot) = address.base => {
                slots[slot] = true
            }
            _ => {}
        }
    }
    (registers, slots)
}
