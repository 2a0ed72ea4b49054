//! The part of the C library that small programs call. It behaves as glibc does, and also answers to the
//! names that the headers of macOS and Windows, and `_FORTIFY_SOURCE`, give the same functions.
//!
//! [`find`] maps a name to a [`Routine`], which takes its arguments one by one from a [`LibraryCall`]. A *fortified*
//! function is a variant such as `__memcpy_chk`, which is also told the size of its target and aborts on an overflow.

mod ctype;
mod exit;
mod format;
mod heap;
mod intrinsics;
mod numbers;
mod output;
pub mod sort;
mod stdio;
mod strings;

use phiground_ir::Span;
use phiground_ir::eval::{MathFunction, Scalar};
use smallvec::smallvec;

pub use exit::Handler;
pub use output::Output;

use crate::memory::Memory;
use crate::stop::{Cause, Result, Stop};
use crate::target::Target;
use crate::variadic::{ArgumentClass, VaList};
use crate::word::{Word, Words};

/// The longest format, set or pattern that a function takes, since the host holds a copy of it.
const MAX_STRING_BYTES: u64 = 64 << 20;

/// The state of the library during one run.
pub struct Library {
    target: Target,
    pub stdout: Output,
    pub stderr: Output,
    pub exit_handlers: exit::Handlers,
    random: Option<numbers::Random>,
    character_tables: ctype::Tables,
}

/// The implementation of one library function.
#[derive(Clone, Copy)]
pub enum Routine {
    Simple(SimpleRoutine),
    /// A function such as `__memcpy_chk`, whose last argument is the size of its target.
    Fortified(SimpleRoutine),
    Print(stdio::Printer),
    /// A function of `math.h`, with the width of its floats.
    Math(MathFunction, u32),
    Intrinsic(intrinsics::Intrinsic),
}

type SimpleRoutine = fn(&mut LibraryCall) -> Result<u64>;

/// One call of a library function: its arguments, and the state that the function may use.
pub struct LibraryCall<'a> {
    library: &'a mut Library,
    memory: &'a mut Memory,
    /// The arguments that have not been taken yet.
    arguments: &'a [Word],
    /// Once a function such as `vprintf` has taken its list, further arguments come from there.
    va_list: Option<VaList>,
    /// The size of the target buffer, as a fortified function is told it.
    capacity: u64,
    span: Span,
}

/// Finds the function that has this name in C.
pub fn find(name: &str) -> Option<Routine> {
    // macOS has variants of some functions, with names such as `fputs$UNIX2003`.
    let name = name.split('$').next()?;
    let families = [stdio::find, heap::find, exit::find, numbers::find, strings::find, ctype::find];
    let fortified = || strings::find_writer(name.strip_prefix("__")?.strip_suffix("_chk")?);
    let math = |name: &str, width: u32| {
        let name = match name {
            "__exp10" => "exp10",
            "_hypot" => "hypot",
            _ => name,
        };
        Some(Routine::Math(MathFunction::find(name, width)?, width))
    };
    (families.iter().find_map(|find| find(name)).map(Routine::Simple))
        .or_else(|| fortified().map(Routine::Fortified))
        .or_else(|| stdio::Printer::named(name).map(Routine::Print))
        .or_else(|| intrinsics::find(name))
        .or_else(|| math(name, 64))
        .or_else(|| math(name.strip_suffix('f')?, 32))
}

/// The initial bytes of one of the library's global variables, such as `stdout`.
pub fn variable(name: &str) -> Option<Vec<u8>> {
    let stream = stdio::Stream::named(name).map(|stream| stream.address().to_le_bytes().into());
    stream.or_else(|| ctype::variable(name))
}

/// Whether the real function calls `malloc` or `free`. If a program defines its own `malloc`, the real function would
/// call that definition, and ours would not.
pub fn uses_malloc(name: &str) -> bool {
    name.ends_with("dup") || heap::find_operator(name).is_some()
}

impl Routine {
    /// Whether LLVM may call the routine on values that are never used. An undefined argument then gives
    /// an undefined result, and is no error.
    pub fn is_speculatable(self) -> bool {
        matches!(self, Self::Intrinsic(intrinsic) if intrinsic.is_speculatable())
    }
}

impl Library {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            stdout: Output::default(),
            stderr: Output::default(),
            exit_handlers: exit::Handlers::default(),
            random: None,
            character_tables: ctype::Tables::default(),
        }
    }

    pub fn call(
        &mut self,
        routine: Routine,
        arguments: &[Word],
        memory: &mut Memory,
        span: Span,
    ) -> Result<Words> {
        let mut call =
            LibraryCall { library: self, memory, arguments, va_list: None, capacity: u64::MAX, span };
        let result = match routine {
            Routine::Simple(routine) => routine(&mut call)?,
            Routine::Fortified(routine) => {
                let last = call.arguments.split_off_last().ok_or_else(too_few_arguments)?;
                call.capacity = last.defined("an argument of this call")?;
                routine(&mut call)?
            }
            Routine::Print(printer) => printer.print(&mut call)?,
            Routine::Math(function, width) => call.math(function, width)?,
            Routine::Intrinsic(intrinsic) => return intrinsic.apply(&mut call),
        };
        Ok(smallvec![Word::new(result)])
    }
}

impl LibraryCall<'_> {
    /// Takes the low `width` bits of the next argument, which must be defined.
    fn take(&mut self, width: u32) -> Result<u64> {
        let word = self.next_word(ArgumentClass::Integer)?.cut(width);
        if word.undefined == u64::MAX << 32 && !word.is_poison() {
            return Err(Stop::undefined("this call passes 32 bits where 64 are read"));
        }
        word.defined("an argument of this call")
    }

    fn int(&mut self) -> Result<i32> {
        self.take(32).map(|bits| bits as i32)
    }

    /// Takes a pointer, a `size_t` or a `long long`.
    fn word(&mut self) -> Result<u64> {
        self.take(64)
    }

    fn double(&mut self) -> Result<f64> {
        self.next_word(ArgumentClass::Float)?.defined("an argument of this call").map(f64::from_bits)
    }

    fn next_word(&mut self, class: ArgumentClass) -> Result<Word> {
        match &mut self.va_list {
            Some(list) => list.next_word(class, self.memory),
            None => self.arguments.split_off_first().copied().ok_or_else(too_few_arguments),
        }
    }

    fn math(&mut self, function: MathFunction, width: u32) -> Result<u64> {
        let widths: &[u32] = match function {
            MathFunction::Single(count, _) | MathFunction::Double(count, _) => &[width; 3][..count],
            MathFunction::Scaling(_) => &[width, 32],
            MathFunction::ToInteger(_) => &[width],
        };
        let mut operands = [Scalar::new(0, width); 3];
        for (operand, &width) in operands.iter_mut().zip(widths) {
            *operand = Scalar::new(self.take(width)?.into(), width);
        }
        Ok(function.apply(&operands) as u64)
    }

    fn string(&mut self) -> Result<Vec<u8>> {
        let address = self.word()?;
        self.string_at(address, u64::MAX)
    }

    /// Reads the bytes before the first zero, but no more than `limit` of them.
    fn string_at(&mut self, address: u64, limit: u64) -> Result<Vec<u8>> {
        let bytes = (0..limit.min(MAX_STRING_BYTES)).map(|offset| self.byte(address, offset));
        let text: Vec<u8> = bytes.take_while(|byte| !matches!(byte, Ok(0))).collect::<Result<_>>()?;
        if text.len() as u64 == MAX_STRING_BYTES {
            return Err(Stop::unsupported(format_args!(
                "this call on a string of {} MiB",
                MAX_STRING_BYTES >> 20
            )));
        }
        Ok(text)
    }

    /// Reads a byte of a string. A byte that was never written is an error.
    fn byte(&mut self, address: u64, offset: u64) -> Result<u8> {
        Ok(self.raw_byte(address, offset)?.defined("a byte that this call reads")? as u8)
    }

    /// Reads a byte that may never have been written. C lets functions such as `memcmp` and `fwrite` read padding.
    fn raw_byte(&mut self, address: u64, offset: u64) -> Result<Word> {
        self.memory.bulk_bytes += 8;
        self.memory.load(address.wrapping_add(offset), 8)
    }

    /// A fortified function aborts rather than write more than its target holds.
    fn check_capacity(&self, bytes: u64) -> Result<()> {
        if bytes > self.capacity {
            let message =
                format!("buffer overflow detected: {bytes} bytes for a buffer of {}", self.capacity);
            return Err(Stop::new(Cause::Aborted, message));
        }
        Ok(())
    }
}

fn too_few_arguments() -> Stop {
    Stop::undefined("this call has too few arguments")
}
