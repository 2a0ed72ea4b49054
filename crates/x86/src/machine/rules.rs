//! The rules that a function's attributes set for its code.

use super::STACK_ALIGNMENT;

const PAGE_BYTES: u32 = 4096;

#[derive(Clone, Copy, Default)]
pub struct CodeRules {
    pub frame_pointer: FramePointer,
    /// The alignment that the prologue gives the stack pointer, whatever the caller has left in it.
    pub realignment: Option<u32>,
    pub avoids_red_zone: bool,
    /// Whether each page of new stack is touched before the next, so that no frame can skip a guard page.
    pub probes_stack: bool,
    /// The size of a guard page, where it is not the usual one.
    pub page_bytes: Option<u32>,
    pub avoids_jump_tables: bool,
    /// Whether vector registers serve only for the floats of the source, and not for copies.
    pub avoids_vector_registers: bool,
    /// Whether the function may use no vector register at all.
    pub lacks_sse: bool,
}

/// When `rbp` points at the frame, as profilers and debuggers that follow the chain of frames need it to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum FramePointer {
    /// Unless the frame needs a pointer, `rbp` is a register like any other.
    #[default]
    WhereNeeded,
    /// `rbp` holds this frame's address or is left alone.
    Reserved,
    UnlessLeaf,
    Always,
}

impl CodeRules {
    /// The largest step that the stack pointer may take before the stack is touched, if there is a limit.
    pub fn probe_interval(self) -> Option<i64> {
        let bytes = self.page_bytes.unwrap_or(PAGE_BYTES).clamp(STACK_ALIGNMENT, 1 << 30);
        self.probes_stack.then_some((bytes - bytes % STACK_ALIGNMENT).into())
    }
}
