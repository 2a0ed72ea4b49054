//! LLVM's intrinsics that reach us as calls, because they have no row in the op table. `modf` and `frexp` of
//! `math.h` are here too, since they share their code with the intrinsics of the same names.

use phiground_ir::eval::{self, PoisonFlags, Scalar, low_bits};
use phiground_ir::table::IntOp;
use smallvec::smallvec;

use super::{LibraryCall, Routine};
use crate::compute::Lane;
use crate::stop::{Result, Stop};
use crate::word::{Word, Words};

/// In `Split` and `SplitAndStore`, the number is the width of the float.
#[derive(Clone, Copy)]
pub enum Intrinsic {
    /// Gives a struct of both parts.
    Split(Split, u32),
    /// Gives the first part, and stores the second through a pointer.
    SplitAndStore(Split, u32),
    /// Converts a float of `from` bits to the nearest integer towards zero that fits in `to` bits.
    Saturate { from: u32, to: u32, signed: bool },
    /// `llvm.ptrmask`, which clears bits of an address.
    MaskPointer,
    /// Combines the lanes of a vector of integers, as the last step of most vectorised sums does.
    Reduce { op: IntOp, lanes: u32, width: u32 },
}

/// A function that makes two numbers of one float.
#[derive(Clone, Copy)]
pub enum Split {
    FractionAndWhole,
    FractionAndExponent,
    SineAndCosine,
}

pub fn find(name: &str) -> Option<Routine> {
    let float = |word: &str| word.strip_prefix('f')?.parse().ok().filter(|width| [32, 64].contains(width));
    let int = |word: &str| word.strip_prefix('i')?.parse().ok().filter(|width| (1..=128).contains(width));
    Some(Routine::Intrinsic(match name.split('.').collect::<Vec<_>>()[..] {
        ["modf"] => Intrinsic::SplitAndStore(Split::FractionAndWhole, 64),
        ["modff"] => Intrinsic::SplitAndStore(Split::FractionAndWhole, 32),
        ["frexp"] => Intrinsic::SplitAndStore(Split::FractionAndExponent, 64),
        ["frexpf"] => Intrinsic::SplitAndStore(Split::FractionAndExponent, 32),
        ["llvm", "modf", ty] => Intrinsic::Split(Split::FractionAndWhole, float(ty)?),
        ["llvm", "frexp", ty, "i32"] => Intrinsic::Split(Split::FractionAndExponent, float(ty)?),
        ["llvm", "sincos", ty] => Intrinsic::Split(Split::SineAndCosine, float(ty)?),
        ["llvm", cast @ ("fptosi" | "fptoui"), "sat", to, from] => {
            Intrinsic::Saturate { from: float(from)?, to: int(to)?, signed: cast == "fptosi" }
        }
        ["llvm", "vector", "reduce", op, vector] => {
            let (lanes, element) = vector.strip_prefix('v')?.split_at(vector.find('i')?.checked_sub(1)?);
            Intrinsic::Reduce { op: reduction(op)?, lanes: lanes.parse().ok()?, width: int(element)? }
        }
        ["llvm", "ptrmask", "p0", "i64"] => Intrinsic::MaskPointer,
        ["llvm", "load", "relative", ..] => return Some(Routine::Simple(load_relative)),
        ["llvm", "objectsize", ..] => return Some(Routine::Simple(unknown_size)),
        _ => return None,
    }))
}

fn reduction(word: &str) -> Option<IntOp> {
    Some(match word {
        "add" => IntOp::Add,
        "mul" => IntOp::Mul,
        "and" => IntOp::And,
        "or" => IntOp::Or,
        "xor" => IntOp::Xor,
        "smax" => IntOp::MaxS,
        "smin" => IntOp::MinS,
        "umax" => IntOp::MaxU,
        "umin" => IntOp::MinU,
        _ => return None,
    })
}

/// The words of an integer of this width.
fn words_of(bits: u128, width: u32) -> Words {
    [bits as u64, (bits >> 64) as u64].map(Word::new)[..width.div_ceil(64) as usize].into()
}

impl Intrinsic {
    pub fn is_speculatable(self) -> bool {
        !matches!(self, Self::SplitAndStore(..))
    }

    pub fn apply(self, call: &mut LibraryCall) -> Result<Words> {
        let mut float = |width: u32| call.take(width).map(|bits| Scalar::new(bits.into(), width));
        match self {
            Self::MaskPointer => Ok(smallvec![Word::new(call.word()? & call.word()?)]),
            Self::Split(split, width) => {
                let Parts { first, second, .. } = split.parts(float(width)?);
                // A struct of two 32-bit fields fits in one word.
                Ok(if width == 32 {
                    smallvec![Word::new(first | second << 32)]
                } else {
                    [first, second].map(Word::new)[..].into()
                })
            }
            Self::SplitAndStore(split, width) => {
                let Parts { first, second, second_bytes } = split.parts(float(width)?);
                let address = call.word()?;
                call.memory.write_bytes(address, &second.to_le_bytes()[..second_bytes])?;
                Ok(smallvec![Word::new(first)])
            }
            Self::Saturate { from, to, signed } => {
                let operand = float(from)?;
                let max = if to == 1 && signed { 0 } else { low_bits(to - u32::from(signed)) };
                let bits = if signed {
                    (operand.float() as i128).clamp(!(max as i128), max as i128) as u128
                } else {
                    (operand.float() as u128).min(max)
                };
                Ok(words_of(bits, to))
            }
            Self::Reduce { op, lanes, width } => {
                let vector_bits = u64::from(lanes) * u64::from(width);
                if vector_bits.div_ceil(64) != call.arguments.len() as u64 {
                    return Err(Stop::unsupported("an intrinsic whose name does not give its types"));
                }
                let starts = (0..vector_bits).step_by(width as usize);
                let total = starts
                    .map(|start| Some(Lane::read(call.arguments, start, width).known_ones()))
                    .reduce(|total, lane| eval::int::binary(op, total?, lane?, PoisonFlags::NONE).ok());
                Ok(words_of(total.flatten().map_or(0, Scalar::bits), width))
            }
        }
    }
}

/// The bits of the two results of a [`Split`].
struct Parts {
    first: u64,
    second: u64,
    second_bytes: usize,
}

impl Split {
    fn parts(self, operand: Scalar) -> Parts {
        let bits = |float: f64| Scalar::from_float(float, operand.width()).bits() as u64;
        let size = operand.width() as usize / 8;
        match self {
            Self::FractionAndWhole => {
                let (fraction, whole) = libm::modf(operand.float());
                Parts { first: bits(fraction), second: bits(whole), second_bytes: size }
            }
            Self::FractionAndExponent => {
                let (fraction, exponent) = libm::frexp(operand.float());
                Parts { first: bits(fraction), second: (exponent as u32).into(), second_bytes: 4 }
            }
            Self::SineAndCosine => {
                let [sine, cosine] = eval::float::sine_and_cosine(operand);
                Parts { first: sine.bits() as u64, second: cosine.bits() as u64, second_bytes: size }
            }
        }
    }
}

/// Implements `llvm.load.relative`. Each entry of the table is the 32-bit distance from the table's start to an
/// object, which is how optimised code keeps a table of strings.
fn load_relative(call: &mut LibraryCall) -> Result<u64> {
    let table = call.word()?;
    let offset = call.int()?;
    let entry = call.memory.load(table.wrapping_add_signed(offset.into()), 32)?;
    Ok(table.wrapping_add_signed((entry.defined("the entry of the table")? as i32).into()))
}

/// Implements `llvm.objectsize` by answering "unknown", which is always allowed. The back end does the same.
fn unknown_size(call: &mut LibraryCall) -> Result<u64> {
    call.arguments.split_off_first();
    Ok(call.take(1)?.wrapping_sub(1))
}
