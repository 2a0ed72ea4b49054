//! Variadic arguments, and the `va_list` that finds them.
//!
//! Clang expands most uses of `va_arg` into loads from the `va_list`, so both the list and the arguments
//! must lie in memory exactly as the target's ABI says.

use phiground_ir::{Context, Span, Type, TypeKind};
use smallvec::smallvec;

use crate::code::Argument;
use crate::memory::{Memory, ObjectKind, Overlap};
use crate::repr;
use crate::stop::{Result, Stop};
use crate::word::{self, Word, Words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    /// x86-64 System V. The list tracks saved integer registers, saved vector registers and the stack.
    SystemV,
    /// AArch64 outside Apple and Windows. Our list says that no registers are left, which sends `va_arg` to
    /// the stack, where an argument is aligned as it would be in registers.
    Aapcs,
    /// The list is one pointer to arguments that lie end to end.
    Pointer { max_align: u64 },
    /// x86-64 Windows. The list is one pointer to arguments of 8 bytes each.
    Win64,
}

/// The kind of register in which a scalar argument travels. A pointer counts as an integer.
#[derive(Clone, Copy)]
pub enum ArgumentClass {
    Integer,
    Float,
}

/// A `va_list`, as the position of the next argument of each class.
pub struct VaList {
    convention: Convention,
    stack: u64,
    /// For System V, the address of the saved registers, and the offset among them of the next integer
    /// and of the next float.
    save_area: u64,
    next_register: [u64; 2],
}

/// A value, or a part of an aggregate, that is passed as a whole.
#[derive(Clone, Copy)]
struct Piece {
    /// The bit of the argument at which the piece starts.
    start: u64,
    bits: u64,
    align: u64,
    /// An index into [`BANKS`], unless the piece always goes on the stack.
    bank: Option<usize>,
}

/// The registers of one class in System V's save area, in bytes.
struct Bank {
    start: u64,
    end: u64,
    register_size: u64,
}

const INTEGERS: usize = 0;
const FLOATS: usize = 1;
const BANKS: [Bank; 2] =
    [Bank { start: 0, end: 48, register_size: 8 }, Bank { start: 48, end: 176, register_size: 16 }];
/// The most words that a `va_list` has.
pub const VA_LIST_WORDS: u32 = 4;

impl Convention {
    pub fn list_bytes(self) -> u64 {
        match self {
            Self::SystemV => 24,
            Self::Aapcs => 32,
            Self::Pointer { .. } | Self::Win64 => 8,
        }
    }

    /// The reader's limit on the nesting of types bounds this recursion.
    fn split(self, context: &Context, ty: Type, start: u64, pieces: &mut Vec<Piece>) {
        let Some(bits @ 1..) = repr::bits(context, ty) else { return };
        let align = context.layout(ty).map_or(8, |layout| layout.align);
        let in_memory = Piece { start, bits, align, bank: None };
        let piece = match (self, &context[ty]) {
            // C sees a memref as the address of its first element, with which its descriptor starts.
            (Self::SystemV, TypeKind::MemRef(_)) => Piece { bits: 64, bank: Some(INTEGERS), ..in_memory },
            (_, TypeKind::MemRef(_)) => Piece { bits: 64, ..in_memory },
            (Self::Win64, _) => Piece { align: 8, ..in_memory },
            (Self::Aapcs, _) => Piece { align: align.min(16), ..in_memory },
            (Self::Pointer { max_align }, _) => Piece { align: align.min(max_align), ..in_memory },
            (_, TypeKind::Struct(_) | TypeKind::Array { .. }) => {
                for (offset, member) in (0..).map_while(|index| context.member_at(ty, &[index])) {
                    self.split(context, member, start + offset * 8, pieces);
                }
                return;
            }
            (_, TypeKind::Float(float)) if float.width == 80 => in_memory,
            _ if bits > 128 => in_memory,
            (_, TypeKind::Float(_) | TypeKind::Vector { .. }) => Piece { bank: Some(FLOATS), ..in_memory },
            _ => Piece { bank: Some(INTEGERS), ..in_memory },
        };
        pieces.push(piece);
    }

    fn pieces(self, context: &Context, argument: &Argument) -> Vec<Piece> {
        let mut pieces = Vec::new();
        match argument.by_value {
            Some(copy) => pieces.push(Piece {
                start: 0,
                bits: copy.size.saturating_mul(8),
                align: copy.align,
                bank: None,
            }),
            None => self.split(context, argument.ty, 0, &mut pieces),
        }
        pieces
    }
}

impl VaList {
    /// Copies the arguments after the first `named` out of the caller's frame, into a new stack slot.
    pub fn pass(
        convention: Convention,
        context: &Context,
        (arguments, named): (&[Argument], usize),
        frame: &[Word],
        memory: &mut Memory,
        span: Span,
    ) -> Result<Self> {
        // A first round, with no memory behind it, finds how many registers and bytes the arguments take.
        let mut measure =
            Self { convention, stack: 0, save_area: 0, next_register: BANKS.map(|bank| bank.start) };
        let advance_over = |list: &mut Self, arguments: &[Argument]| {
            for piece in arguments.iter().flat_map(|argument| convention.pieces(context, argument)) {
                list.advance(piece);
            }
        };
        advance_over(&mut measure, &arguments[..named]);
        let after_named = measure.next_register;
        let saved_bytes = if convention == Convention::SystemV { BANKS[FLOATS].end } else { 0 };
        measure.stack = saved_bytes;
        advance_over(&mut measure, &arguments[named..]);

        // The registers in use are the last of their bank. Each argument is then found where it would be
        // natively, and a `va_arg` too many runs off the end of the slot, where it is caught.
        let next_register = [INTEGERS, FLOATS]
            .map(|bank| BANKS[bank].end - (measure.next_register[bank] - after_named[bank]));
        let save_area = memory.allocate(ObjectKind::Stack, measure.stack, Word::UNINITIALISED, span)?;
        let fresh = || Self { convention, stack: save_area + saved_bytes, save_area, next_register };
        let mut list = fresh();
        for argument in &arguments[named..] {
            let value = &frame[argument.slot.range()];
            for piece in convention.pieces(context, argument) {
                if convention == Convention::Win64 && piece.bits > 64 {
                    return Err(Stop::unsupported("a variadic argument of over 8 bytes for x86-64 Windows"));
                }
                let address = list.advance(piece);
                match argument.by_value {
                    Some(copy) => memory.copy(
                        address,
                        value[0].defined("the address")?,
                        copy.size,
                        Overlap::Forbidden,
                    )?,
                    // An integer that is narrower than C's `int` is read as one.
                    None => {
                        let bytes = piece.bits.max(32).div_ceil(8);
                        memory.write(address, bytes, word::extract(value, piece.start, piece.bits))?;
                    }
                }
            }
        }
        Ok(fresh())
    }

    /// The list that a function such as `vprintf` gets as this argument.
    pub fn from_argument(convention: Convention, argument: u64, memory: &Memory) -> Result<Self> {
        match convention {
            Convention::Pointer { .. } | Convention::Win64 => Ok(Self::on_stack(convention, argument)),
            _ => Self::load(convention, argument, memory),
        }
    }

    pub fn load(convention: Convention, address: u64, memory: &Memory) -> Result<Self> {
        let field = |offset: u64, width: u32| {
            memory.load(address.wrapping_add(offset), width)?.defined("the va_list")
        };
        Ok(match convention {
            Convention::SystemV => Self {
                convention,
                next_register: [field(0, 32)?, field(4, 32)?],
                stack: field(8, 64)?,
                save_area: field(16, 64)?,
            },
            _ => Self::on_stack(convention, field(0, 64)?),
        })
    }

    fn on_stack(convention: Convention, stack: u64) -> Self {
        Self { convention, stack, save_area: 0, next_register: BANKS.map(|bank| bank.end) }
    }

    /// The list as it lies in memory.
    pub fn words(&self) -> Words {
        let offsets = self.next_register[INTEGERS] | self.next_register[FLOATS] << 32;
        match self.convention {
            Convention::SystemV => [offsets, self.stack, self.save_area].map(Word::new)[..].into(),
            Convention::Aapcs => smallvec![Word::new(self.stack), Word::ZERO, Word::ZERO, Word::ZERO],
            Convention::Pointer { .. } | Convention::Win64 => smallvec![Word::new(self.stack)],
        }
    }

    /// Takes the next argument, as `va_arg` does.
    pub fn next_value(&mut self, context: &Context, wanted: &Argument, memory: &mut Memory) -> Result<Words> {
        let mut value = word::filled(Word::ZERO, wanted.slot.bits.into());
        for piece in self.convention.pieces(context, wanted) {
            let part = memory.read(self.advance(piece), piece.bits)?;
            word::deposit(&mut value, piece.start, piece.bits, part);
        }
        Ok(value)
    }

    /// Takes the next integer, pointer or `double`.
    pub fn next_word(&mut self, class: ArgumentClass, memory: &Memory) -> Result<Word> {
        let bank = match class {
            ArgumentClass::Integer => INTEGERS,
            ArgumentClass::Float => FLOATS,
        };
        memory.load(self.advance(Piece { start: 0, bits: 64, align: 8, bank: Some(bank) }), 64)
    }

    /// Steps over a piece, and returns its address. A piece takes all the registers that it needs, or none.
    fn advance(&mut self, piece: Piece) -> u64 {
        let bytes = piece.bits.div_ceil(8);
        if let Some(bank) = piece.bank {
            let offset = self.next_register[bank];
            let end = offset + bytes.next_multiple_of(BANKS[bank].register_size);
            if end <= BANKS[bank].end {
                self.next_register[bank] = end;
                return self.save_area.wrapping_add(offset);
            }
        }
        let address = self.stack.checked_next_multiple_of(piece.align.max(8)).unwrap_or(u64::MAX);
        self.stack = address.saturating_add(bytes.next_multiple_of(8));
        address
    }
}
