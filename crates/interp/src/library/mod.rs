//! The part of the C library that small programs call, as glibc has it on x86-64.

mod format;
mod intrinsics;
pub mod sort;
mod stdio;
mod stdlib;
mod strings;

use phiground_ir::Span;
use smallvec::smallvec;

pub use stdio::Stream;

use crate::compute::{MathFunction, Scalar};
use crate::memory::Memory;
use crate::stop::{Result, Stop};
use crate::word::{Word, Words};

#[derive(Default)]
pub struct Library {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    random: Option<stdlib::Random>,
    character_classes: Option<u64>,
}

#[derive(Clone, Copy)]
pub enum Routine {
    Plain(Plain),
    /// With the width of its floats.
    Math(MathFunction, u32),
    Intrinsic(intrinsics::Intrinsic),
}

type Plain = fn(&mut Call) -> Result<u64>;

pub struct Call<'a> {
    library: &'a mut Library,
    memory: &'a mut Memory,
    /// Those that have not been taken yet.
    arguments: &'a [Word],
    span: Span,
}

pub fn find(name: &str) -> Option<Routine> {
    let math = |name: &str, width: u32| Some(Routine::Math(MathFunction::find(name, width)?, width));
    let plain = stdio::find(name).or_else(|| stdlib::find(name)).or_else(|| strings::find(name));
    plain
        .map(Routine::Plain)
        .or_else(|| intrinsics::find(name))
        .or_else(|| math(name, 64))
        .or_else(|| math(name.strip_suffix('f')?, 32))
}

impl Library {
    pub fn call(
        &mut self,
        routine: Routine,
        arguments: &[Word],
        memory: &mut Memory,
        span: Span,
    ) -> Result<Words> {
        let mut call = Call { library: self, memory, arguments, span };
        let (function, width) = match routine {
            Routine::Plain(routine) => return routine(&mut call).map(|bits| smallvec![Word::new(bits)]),
            Routine::Intrinsic(intrinsic) => return intrinsic.apply(&mut call),
            Routine::Math(function, width) => (function, width),
        };
        let widths: &[u32] = match function {
            MathFunction::Single(count, _) | MathFunction::Double(count, _) => &[width; 3][..count],
            MathFunction::Scaling(_) => &[width, 32],
            MathFunction::ToInteger(_) => &[width],
        };
        let mut operands = [Scalar::default(); 3];
        for (operand, &width) in operands.iter_mut().zip(widths) {
            *operand = Scalar::new(call.take(width)?.into(), width);
        }
        Ok(smallvec![Word::new(function.apply(operands) as u64)])
    }
}

impl Call<'_> {
    /// The next argument, of which `width` bits matter.
    fn take(&mut self, width: u32) -> Result<u64> {
        let missing = || Stop::undefined("this call has too few arguments");
        let word = self.arguments.split_off_first().ok_or_else(missing)?.cut(width);
        if word.undefined == u64::MAX << 32 && !word.is_poison() {
            return Err(Stop::undefined("this call passes 32 bits where 64 are read"));
        }
        word.defined("an argument of this call")
    }

    fn int(&mut self) -> Result<i32> {
        self.take(32).map(|bits| bits as i32)
    }

    /// A pointer, a `long` or a `size_t`.
    fn long(&mut self) -> Result<u64> {
        self.take(64)
    }

    fn string(&mut self) -> Result<Vec<u8>> {
        let address = self.long()?;
        self.string_at(address, u64::MAX)
    }

    /// The bytes before the first zero, but at most `limit`.
    fn string_at(&mut self, address: u64, limit: u64) -> Result<Vec<u8>> {
        let bytes = (0..limit).map(|offset| self.byte(address, offset));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    fn byte(&mut self, address: u64, offset: u64) -> Result<u8> {
        self.memory.traffic += 8;
        let byte = self.memory.load(address.wrapping_add(offset), 8)?;
        Ok(byte.defined("a byte that this call reads")? as u8)
    }

    fn write_string(&mut self, address: u64, text: &[u8]) -> Result<()> {
        self.memory.write_bytes(address, &[text, &[0]].concat())
    }
}
