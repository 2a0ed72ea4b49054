//! The expansion of ops on integers of over 128 bits into ops on their words.
//!
//! The bits of the top word that lie past an integer's width are arbitrary. Addition, multiplication and a left shift
//! never look at them. Every other op first extends the top word, with the sign or with zeros.

use phiground_ir::dialects::llvm;
use phiground_ir::table::Sign::{self, Signed, Unsigned};
use phiground_ir::table::{Cast, CheckedOp, IntOp, IntPredicate, UnaryOp, WideOp};
use phiground_ir::{AttrKind, Meaning, OpDef, Type, TypeKind, Value};
use rustc_hash::FxHashSet;

use super::emit::Emitter;
use super::rewrite::{Parts, Source};
use super::words::{Amount, Division, Words};
use super::{MAX_LEGAL_BITS, conversions};

/// Whether an op that has a wide integer for an operand or a result works on its words.
pub(super) fn computes(meaning: Meaning) -> bool {
    use Meaning::*;
    match meaning {
        Int(_) | Wide(_) | Unary(_) | Overflowing(_) | Saturating(_) | FunnelLeft | FunnelRight => true,
        ThreeWay { .. } | CompareInts | Select | Identity | ElementAddress | Switch => true,
        Cast(cast) => cast != self::Cast::Bits,
        _ => false,
    }
}

/// The parts of each result, or `None` if the op stays.
pub(super) fn expand(emit: &mut Emitter, source: &Source) -> Option<Vec<Parts>> {
    let operands = &source.operands[..];
    let width = emit.width(source.operand_types[0]);
    let mut wide = Arithmetic { emit, width, length: width.div_ceil(64) as usize };
    let result = match source.meaning {
        Meaning::Int(op @ (IntOp::Shl | IntOp::ShrS | IntOp::ShrU)) => {
            let amount = match wide.constant_operand(source, 1) {
                Some(known) => Amount::Known(known.clamp(0, width.into()) as u32),
                None => Amount::Computed(operands[1][0]),
            };
            wide.shift(op, &operands[0], amount)
        }
        Meaning::Int(op) => wide.binary(op, &operands[0], &operands[1]),
        Meaning::Unary(op) => wide.unary(op, &operands[0]),
        Meaning::Wide(WideOp::AddCarry) => {
            let exact = wide.exact(CheckedOp::AddU, &operands[0], &operands[1]);
            return Some(vec![wide.wrapped(&exact), vec![wide.overflows(&exact)]]);
        }
        Meaning::Wide(op) => {
            let op = if op == WideOp::MulS { CheckedOp::MulS } else { CheckedOp::MulU };
            let exact = wide.exact(op, &operands[0], &operands[1]);
            let high = wide.emit.shift_right(&exact.words, Amount::Known(width), exact.sign);
            return Some(vec![wide.wrapped(&exact), high[..wide.length].to_vec()]);
        }
        Meaning::Overflowing(op) => {
            let exact = wide.exact(op, &operands[0], &operands[1]);
            let fields =
                [wide.emit.join(&wide.wrapped(&exact), source.operand_types[0]), wide.overflows(&exact)];
            vec![emit.aggregate(&fields, source.result_types[0])]
        }
        Meaning::Saturating(op) => wide.saturating(op, &operands[0], &operands[1]),
        Meaning::FunnelLeft | Meaning::FunnelRight => wide.funnel_shift(source),
        Meaning::CompareInts => {
            let predicate = wide.emit.view(source.op).int_predicate()?;
            vec![wide.compare(predicate, &operands[0], &operands[1])]
        }
        Meaning::ThreeWay { signed } => {
            let order = match width > MAX_LEGAL_BITS {
                true => wide.three_way(Sign::signed_if(signed), &operands[0], &operands[1]),
                false => {
                    let op = emit.like(source.op, &operands.concat(), &[Type::I64]);
                    emit.build.body.result(op)
                }
            };
            resized(emit, &[order], 64, Signed, source.result_types[0])
        }
        Meaning::Cast(cast) => wide.cast(cast, source),
        Meaning::Select => emit.choose(operands[0][0], &operands[1], &operands[2]),
        Meaning::Identity if wide.emit.view(source.op).def() == &llvm::FREEZE => {
            operands[0].iter().map(|&word| emit.apply(&llvm::FREEZE, &[word])).collect()
        }
        Meaning::Identity => operands[0].clone(),
        // An index is cut to the width of an address.
        Meaning::ElementAddress => {
            let low_words = Vec::from_iter(operands.iter().map(|words| words[0]));
            let op = emit.like(source.op, &low_words, &source.result_types);
            vec![emit.build.body.result(op)]
        }
        _ => {
            wide.narrow_switch(source);
            return None;
        }
    };
    Some(vec![result])
}

/// The parts of a number of `width` bits, after it is cut or extended to the type `ty`.
fn resized(emit: &mut Emitter, words: &[Value], width: u32, sign: Sign, ty: Type) -> Parts {
    let words = emit.extend(words, width, sign, emit.width(ty).div_ceil(64) as usize);
    if emit.width(ty) > MAX_LEGAL_BITS { words } else { vec![emit.join(&words, ty)] }
}

/// Operations on integers of one width.
struct Arithmetic<'a, 'b> {
    emit: &'a mut Emitter<'b>,
    width: u32,
    /// The number of words that hold `width` bits.
    length: usize,
}

/// The result of an operation, in enough words that it has not wrapped.
struct Exact {
    words: Words,
    /// How the operation took its operands.
    sign: Sign,
}

impl Arithmetic<'_, '_> {
    fn extended(&mut self, words: &[Value], sign: Sign) -> Words {
        self.emit.extend(words, self.width, sign, self.length)
    }

    /// The number of bits by which the words are longer than the integer.
    fn padding(&self) -> u32 {
        64 * self.length as u32 - self.width
    }

    fn constant_operand(&self, source: &Source, index: usize) -> Option<i128> {
        self.emit.constant_of(self.emit.view(source.op).operands()[index])
    }

    fn shift(&mut self, op: IntOp, words: &[Value], amount: Amount) -> Words {
        if op == IntOp::Shl {
            return self.emit.shift_left(words, amount);
        }
        let sign = if op == IntOp::ShrS { Signed } else { Unsigned };
        let words = self.extended(words, sign);
        self.emit.shift_right(&words, amount, sign)
    }

    fn binary(&mut self, op: IntOp, left: &[Value], right: &[Value]) -> Words {
        use IntOp::*;
        let keeps_left = match op {
            Add => return self.emit.add(left, right),
            Sub => return self.emit.subtract(left, right),
            Mul => return self.emit.multiply(left, right),
            And => return self.emit.wordwise(&llvm::AND, left, right),
            Or => return self.emit.wordwise(&llvm::OR, left, right),
            Xor => return self.emit.wordwise(&llvm::XOR, left, right),
            MinS => IntPredicate::Slt,
            MinU => IntPredicate::Ult,
            MaxS => IntPredicate::Sgt,
            MaxU => IntPredicate::Ugt,
            _ => return self.division(op, left, right),
        };
        let keeps_left = self.compare(keeps_left, left, right);
        self.emit.choose(keeps_left, left, right)
    }

    /// Divides the magnitudes, rounds the quotient away from zero where the op asks for that, and puts the sign back.
    fn division(&mut self, op: IntOp, left: &[Value], right: &[Value]) -> Words {
        use IntOp::*;
        let sign = if matches!(op, DivU | RemU | CeilDivU) { Unsigned } else { Signed };
        let (dividend, is_dividend_negative) = self.magnitude(left, sign);
        let (divisor, is_divisor_negative) = self.magnitude(right, sign);
        let Division { mut quotient, remainder } = self.emit.divide(&dividend, &divisor);
        let emit = &mut *self.emit;
        if matches!(op, RemS | RemU) {
            return emit.negate_if(is_dividend_negative, &remainder);
        }
        let is_negative = emit.apply(&llvm::XOR, &[is_dividend_negative, is_divisor_negative]);
        if !matches!(op, DivS | DivU) {
            let rounds_away = emit.apply_with(&llvm::XOR, is_negative, (op != FloorDivS).into());
            let is_inexact = emit.is_nonzero(&remainder);
            let grows = emit.apply(&llvm::AND, &[rounds_away, is_inexact]);
            let step = emit.resize(grows, Type::I64);
            let step = emit.extend(&[step], 64, Unsigned, self.length);
            quotient = emit.add(&quotient, &step);
        }
        emit.negate_if(is_negative, &quotient)
    }

    /// The absolute value, with zeros past the width, and whether the number is negative.
    fn magnitude(&mut self, words: &[Value], sign: Sign) -> (Words, Value) {
        let words = self.extended(words, sign);
        if sign == Unsigned {
            return (words, self.emit.int(0, Type::I1));
        }
        let is_negative = self.emit.is_negative(&words);
        (self.emit.negate_if(is_negative, &words), is_negative)
    }

    fn unary(&mut self, op: UnaryOp, words: &[Value]) -> Words {
        let padding = self.padding();
        let plain = self.extended(words, Unsigned);
        let emit = &mut *self.emit;
        let count = match op {
            UnaryOp::Abs => return self.magnitude(words, Signed).0,
            UnaryOp::SwapBytes | UnaryOp::ReverseBits => {
                let def: &OpDef = if op == UnaryOp::SwapBytes { &llvm::BSWAP } else { &llvm::BITREVERSE };
                let mirrored = Vec::from_iter(words.iter().rev().map(|&word| emit.apply(def, &[word])));
                return emit.shift_right(&mirrored, Amount::Known(padding), Unsigned);
            }
            UnaryOp::LeadingZeros => {
                let with_padding = emit.leading_zeros(&plain);
                emit.apply_with(&llvm::SUB, with_padding, padding.into())
            }
            UnaryOp::TrailingZeros => {
                let with_padding = emit.count_zeros(&llvm::CTTZ, &plain);
                emit.apply_with(&llvm::UMIN, with_padding, self.width.into())
            }
            UnaryOp::CountOnes => plain.iter().fold(emit.word(0), |sum, &word| {
                let ones = emit.apply(&llvm::CTPOP, &[word]);
                emit.apply(&llvm::ADD, &[sum, ones])
            }),
        };
        emit.extend(&[count], 64, Unsigned, self.length)
    }

    fn compare(&mut self, predicate: IntPredicate, left: &[Value], right: &[Value]) -> Value {
        use IntPredicate::*;
        let sign = if predicate.is_signed() { Signed } else { Unsigned };
        let left = self.extended(left, sign);
        let right = self.extended(right, sign);
        let outcome = match predicate {
            Eq | Ne => self.emit.differ(&left, &right),
            Slt | Ult | Sge | Uge => self.emit.is_less(&left, &right, sign),
            Sgt | Ugt | Sle | Ule => self.emit.is_less(&right, &left, sign),
        };
        let is_inverted = matches!(predicate, Eq | Sge | Uge | Sle | Ule);
        self.emit.apply_with(&llvm::XOR, outcome, is_inverted.into())
    }

    /// A word that is -1, 0 or 1.
    fn three_way(&mut self, sign: Sign, left: &[Value], right: &[Value]) -> Value {
        let left = self.extended(left, sign);
        let right = self.extended(right, sign);
        let outcomes = [self.emit.is_less(&right, &left, sign), self.emit.is_less(&left, &right, sign)];
        let outcomes = outcomes.map(|outcome| self.emit.resize(outcome, Type::I64));
        self.emit.apply(&llvm::SUB, &outcomes)
    }

    fn exact(&mut self, op: CheckedOp, left: &[Value], right: &[Value]) -> Exact {
        use CheckedOp::*;
        let sign = if matches!(op, AddS | SubS | MulS) { Signed } else { Unsigned };
        let length = if matches!(op, MulS | MulU) { 2 * self.length } else { self.length + 1 };
        let [left, right] = [left, right].map(|words| self.emit.extend(words, self.width, sign, length));
        let words = match op {
            AddS | AddU => self.emit.add(&left, &right),
            SubS | SubU => self.emit.subtract(&left, &right),
            MulS | MulU => self.emit.multiply(&left, &right),
        };
        Exact { words, sign }
    }

    fn wrapped(&self, exact: &Exact) -> Words {
        exact.words[..self.length].to_vec()
    }

    fn overflows(&mut self, exact: &Exact) -> Value {
        let wrapped = self.emit.extend(&exact.words, self.width, exact.sign, exact.words.len());
        self.emit.differ(&wrapped, &exact.words)
    }

    fn saturating(&mut self, op: CheckedOp, left: &[Value], right: &[Value]) -> Words {
        let exact = self.exact(op, left, right);
        let ones = self.emit.number(-1, self.length);
        let bound = match (exact.sign, op) {
            (Unsigned, CheckedOp::SubU) => self.emit.number(0, self.length),
            (Unsigned, _) => ones,
            // The least number is the greatest with all its bits inverted.
            (Signed, _) => {
                let greatest = self.emit.shift_right(&ones, Amount::Known(self.padding() + 1), Unsigned);
                let least = self.emit.wordwise(&llvm::XOR, &greatest, &ones);
                let is_negative = self.emit.is_negative(&exact.words);
                self.emit.choose(is_negative, &least, &greatest)
            }
        };
        let overflows = self.overflows(&exact);
        self.emit.choose(overflows, &bound, &exact.words)
    }

    /// Shifts the pair of the first two operands, as one number of twice the width.
    fn funnel_shift(&mut self, source: &Source) -> Words {
        let width = self.width;
        let amount = match self.constant_operand(source, 2).and_then(|known| u32::try_from(known).ok()) {
            Some(known) => Amount::Known(known % width),
            None => Amount::Computed(self.modulo_width(&source.operands[2])),
        };
        let emit = &mut *self.emit;
        let [high, low] =
            [0, 1].map(|index| emit.extend(&source.operands[index], width, Unsigned, 2 * self.length));
        let high = emit.shift_left(&high, Amount::Known(width));
        let pair = emit.wordwise(&llvm::OR, &high, &low);
        let mut shifted = if source.meaning == Meaning::FunnelLeft {
            let moved = emit.shift_left(&pair, amount);
            emit.shift_right(&moved, Amount::Known(width), Unsigned)
        } else {
            emit.shift_right(&pair, amount, Unsigned)
        };
        shifted.truncate(self.length);
        shifted
    }

    /// The remainder of a number by the width, as a word.
    fn modulo_width(&mut self, words: &[Value]) -> Value {
        let width = self.width.into();
        if self.width.is_power_of_two() {
            return self.emit.apply_with(&llvm::UREM, words[0], width);
        }
        // Horner's rule in the base 2^64, where the base too can be taken modulo the width.
        self.extended(words, Unsigned).into_iter().rfold(self.emit.word(0), |above, word| {
            let scaled = self.emit.apply_with(&llvm::MUL, above, (1 << 64) % width);
            let digit = self.emit.apply_with(&llvm::UREM, word, width);
            let sum = self.emit.apply(&llvm::ADD, &[scaled, digit]);
            self.emit.apply_with(&llvm::UREM, sum, width)
        })
    }

    fn cast(&mut self, cast: Cast, source: &Source) -> Parts {
        let operand = &source.operands[0];
        let ty = source.result_types[0];
        let is_signed = matches!(cast, Cast::Signed | Cast::SignedToFloat | Cast::FloatToSigned);
        let sign = if is_signed { Signed } else { Unsigned };
        match cast {
            Cast::SignedToFloat | Cast::UnsignedToFloat => {
                let (magnitude, is_negative) = self.magnitude(operand, sign);
                vec![conversions::from_words(self.emit, &magnitude, is_negative, ty)]
            }
            Cast::FloatToSigned | Cast::FloatToUnsigned => {
                conversions::to_words(self.emit, operand[0], self.emit.width(ty).div_ceil(64) as usize)
            }
            _ if self.width > MAX_LEGAL_BITS => resized(self.emit, operand, self.width, sign, ty),
            _ => {
                let words = self.emit.split(operand[0], Type::I64, self.length);
                resized(self.emit, &words, self.width, sign, ty)
            }
        }
    }

    /// Makes a switch test an `i128`, which holds all its cases. Any larger selector becomes a number that is no case.
    fn narrow_switch(&mut self, source: &Source) {
        let cases = Vec::from_iter(self.emit.view(source.op).case_values());
        if cases.len() + 1 != self.emit.build.body.edges(source.op).len() {
            return;
        }
        let taken = FxHashSet::from_iter(cases.iter().copied());
        let Some(no_case) = (0..).find(|number| !taken.contains(number)) else { return };
        let selector = self.extended(&source.operands[0], Signed);
        let emit = &mut *self.emit;
        let ty = emit.int_type(MAX_LEGAL_BITS);
        let low = emit.extend(&selector, MAX_LEGAL_BITS, Signed, self.length);
        let is_larger = emit.differ(&low, &selector);
        let low = emit.join(&low[..2], ty);
        let no_case = emit.int(no_case, ty);
        emit.build.body.operands_mut(source.op)[0] = emit.select(is_larger, no_case, low);
        if !cases.is_empty() {
            let list = TypeKind::Vector { shape: [cases.len() as i64].into(), scalable: 0, element: ty };
            let list = emit.build.context.intern_type(list);
            let cases = emit.build.context.intern_attr(AttrKind::Dense { ty: list, values: cases.into() });
            emit.build.set(source.op, "case_values", cases);
        }
    }
}
