//! `malloc`, `calloc`, `aligned_alloc`, `realloc` and `free`, and C++'s `new` and `delete`.
//!
//! A routine gets a [`LibraryCall`], whose `word` method takes the next argument. Routines return a word too,
//! and 0 is the null pointer.

use super::{LibraryCall, SimpleRoutine};
use crate::memory::ObjectKind;
use crate::memory::address::ADDRESS_SPACE;
use crate::stop::{Result, Stop};
use crate::word::Word;

pub(super) fn find(name: &str) -> Option<SimpleRoutine> {
    Some(match name {
        "malloc" => |call| call.word().and_then(|size| call.malloc(size)),
        "calloc" => |call| {
            let size = call.word()?.saturating_mul(call.word()?);
            call.allocate(size, 1, Word::ZERO)
        },
        "aligned_alloc" => |call| {
            let align = call.word()?;
            let size = call.word()?;
            if align.is_power_of_two() { call.allocate(size, align, Word::UNINITIALISED) } else { Ok(0) }
        },
        "realloc" => reallocate,
        "free" => free,
        _ => return find_operator(name),
    })
}

/// `new`, `new[]`, `delete` and `delete[]`, as the Itanium ABI and Microsoft's mangle them.
pub(super) fn find_operator(name: &str) -> Option<SimpleRoutine> {
    Some(match name {
        "_Znwm" | "_Znam" | "_Znwy" | "_Znay" | "??2@YAPEAX_K@Z" | "??_U@YAPEAX_K@Z" => {
            |call| match call.word().and_then(|size| call.malloc(size))? {
                0 => Err(Stop::unsupported("the exception that this `new` throws")),
                address => Ok(address),
            }
        }
        "_ZdlPv" | "_ZdlPvm" | "_ZdlPvy" | "_ZdaPv" | "_ZdaPvm" | "_ZdaPvy" => free,
        "??3@YAXPEAX@Z" | "??3@YAXPEAX_K@Z" | "??_V@YAXPEAX@Z" | "??_V@YAXPEAX_K@Z" => free,
        _ => return None,
    })
}

impl LibraryCall<'_> {
    pub(super) fn malloc(&mut self, size: u64) -> Result<u64> {
        self.allocate(size, 1, Word::UNINITIALISED)
    }

    /// Allocates a block, or gives a null pointer where a real heap would.
    fn allocate(&mut self, size: u64, align: u64, fill: Word) -> Result<u64> {
        if size >= ADDRESS_SPACE {
            return Ok(0);
        }
        self.memory.allocate_aligned(ObjectKind::Heap, size, align, fill, self.span)
    }
}

fn free(call: &mut LibraryCall) -> Result<u64> {
    match call.word()? {
        0 => Ok(0),
        address => call.memory.free(address).map(|()| 0),
    }
}

/// Runs `realloc`, which always moves the block. A size of zero frees it, and a failure leaves it as it was.
fn reallocate(call: &mut LibraryCall) -> Result<u64> {
    let old = call.word()?;
    let size = call.word()?;
    if old == 0 {
        return call.malloc(size);
    }
    let new = if size == 0 { 0 } else { call.malloc(size)? };
    if new != 0 || size == 0 {
        call.memory.relocate(new, old)?;
    }
    Ok(new)
}
