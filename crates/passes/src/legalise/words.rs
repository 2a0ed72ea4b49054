//! Arithmetic on numbers that are lists of 64-bit words, with the lowest word first.
//!
//! The algorithms are the classical ones of Knuth's section 4.3.1, but for division, which shifts and subtracts one bit
//! at a time. Both operands of an operation have the same length, and the result wraps at that length.

use phiground_ir::dialects::llvm;
use phiground_ir::table::{IntPredicate, Sign};
use phiground_ir::{OpDef, Type, Value};

use super::emit::Emitter;

pub(super) type Words = Vec<Value>;

/// The number of bits to shift by, which is less than the length of the number.
#[derive(Clone, Copy)]
pub(super) enum Amount {
    Known(u32),
    /// An `i64`.
    Computed(Value),
}

pub(super) struct Division {
    pub quotient: Words,
    pub remainder: Words,
}

impl Emitter<'_> {
    pub fn word(&mut self, number: i128) -> Value {
        self.int(number, Type::I64)
    }

    /// A small constant.
    pub fn number(&mut self, number: i64, length: usize) -> Words {
        let mut words = vec![self.word((number >> 63).into()); length];
        words[0] = self.word(number.into());
        words
    }

    /// The low `width` bits of a number, extended to `length` words or cut there.
    pub fn extend(&mut self, words: &[Value], width: u32, sign: Sign, length: usize) -> Words {
        let top = (width as usize - 1) / 64;
        if length <= top {
            return words[..length].to_vec();
        }
        let mut words = words[..=top].to_vec();
        if !width.is_multiple_of(64) {
            let ty = self.int_type(width % 64);
            let used = self.resize(words[top], ty);
            words[top] =
                self.cast(if sign == Sign::Signed { &llvm::SEXT } else { &llvm::ZEXT }, used, Type::I64);
        }
        let fill = self.fill(&words, sign);
        words.resize(length, fill);
        words
    }

    /// The word that continues a number upwards.
    fn fill(&mut self, words: &[Value], sign: Sign) -> Value {
        match sign {
            Sign::Signed => self.apply_with(&llvm::ASHR, words[words.len() - 1], 63),
            Sign::Unsigned => self.word(0),
        }
    }

    pub fn wordwise(&mut self, def: &'static OpDef, left: &[Value], right: &[Value]) -> Words {
        left.iter().zip(right).map(|(&left, &right)| self.apply(def, &[left, right])).collect()
    }

    pub fn choose(&mut self, condition: Value, if_true: &[Value], if_false: &[Value]) -> Words {
        if_true
            .iter()
            .zip(if_false)
            .map(|(&if_true, &if_false)| self.select(condition, if_true, if_false))
            .collect()
    }

    pub fn add(&mut self, left: &[Value], right: &[Value]) -> Words {
        self.with_carries(&llvm::ADD, left, right).0
    }

    pub fn subtract(&mut self, left: &[Value], right: &[Value]) -> Words {
        self.with_carries(&llvm::SUB, left, right).0
    }

    /// Adds or subtracts, and also returns the last carry or borrow as an `i1`. Each step is done in 128 bits, where
    /// the back end keeps the carry in the flags.
    fn with_carries(&mut self, def: &'static OpDef, left: &[Value], right: &[Value]) -> (Words, Value) {
        let double = self.int_type(128);
        let mut carry = None;
        let mut words = Words::new();
        for (&left, &right) in left.iter().zip(right) {
            let terms = [right].into_iter().chain(carry);
            let first = self.resize(left, double);
            let exact = terms.fold(first, |exact, term| {
                let term = self.resize(term, double);
                self.apply(def, &[exact, term])
            });
            let halves = self.split(exact, Type::I64, 2);
            words.push(halves[0]);
            carry = Some(self.resize(halves[1], Type::I1));
        }
        (words, carry.expect("a number has a word"))
    }

    pub fn negate_if(&mut self, condition: Value, words: &[Value]) -> Words {
        let mask = vec![self.cast(&llvm::SEXT, condition, Type::I64); words.len()];
        let inverted = self.wordwise(&llvm::XOR, words, &mask);
        self.subtract(&inverted, &mask)
    }

    pub fn is_negative(&mut self, words: &[Value]) -> Value {
        self.compare_with(IntPredicate::Slt, words[words.len() - 1], 0)
    }

    pub fn is_nonzero(&mut self, words: &[Value]) -> Value {
        let any = words[1..].iter().fold(words[0], |any, &word| self.apply(&llvm::OR, &[any, word]));
        self.compare_with(IntPredicate::Ne, any, 0)
    }

    pub fn differ(&mut self, left: &[Value], right: &[Value]) -> Value {
        let difference = self.wordwise(&llvm::XOR, left, right);
        self.is_nonzero(&difference)
    }

    pub fn is_less(&mut self, left: &[Value], right: &[Value], sign: Sign) -> Value {
        let borrow = self.with_carries(&llvm::SUB, left, right).1;
        if sign == Sign::Unsigned {
            return borrow;
        }
        // Where the signs differ, the signed order is the opposite of the unsigned one.
        let tops = self.apply(&llvm::XOR, &[left[left.len() - 1], right[right.len() - 1]]);
        let signs_differ = self.is_negative(&[tops]);
        self.apply(&llvm::XOR, &[borrow, signs_differ])
    }

    /// Horner's rule over the words of `right`, from the highest. The state is the product so far, then the words of
    /// `right` that are still to come.
    pub fn multiply(&mut self, left: &[Value], right: &[Value]) -> Words {
        let length = left.len();
        let start = [&self.number(0, length), right].concat();
        let mut end = self.repeat(length, start, |emit, state| {
            let double = emit.int_type(128);
            let factor = emit.resize(state[2 * length - 1], double);
            let zero = emit.word(0);
            // Moving the whole state up by a word both scales the product and brings up the next factor.
            let mut next = [&[zero], &state[..2 * length - 1]].concat();
            let mut carry = zero;
            for (sum, &word) in next.iter_mut().zip(left) {
                let word = emit.resize(word, double);
                let mut exact = emit.apply(&llvm::MUL, &[word, factor]);
                for term in [*sum, carry] {
                    let term = emit.resize(term, double);
                    exact = emit.apply(&llvm::ADD, &[exact, term]);
                }
                let halves = emit.split(exact, Type::I64, 2);
                *sum = halves[0];
                carry = halves[1];
            }
            next
        });
        end.truncate(length);
        end
    }

    /// Restoring division without signs. The state is one long number: the dividend, which the quotient replaces bit
    /// by bit from below, and above it the remainder.
    pub fn divide(&mut self, dividend: &[Value], divisor: &[Value]) -> Division {
        let length = dividend.len();
        let start = [dividend, &self.number(0, length)].concat();
        let mut quotient = self.repeat(64 * length, start, |emit, state| {
            let shifted = emit.shift_left(state, Amount::Known(1));
            let (quotient, remainder) = shifted.split_at(length);
            let (reduced, is_too_small) = emit.with_carries(&llvm::SUB, remainder, divisor);
            let mut next = [quotient, &emit.choose(is_too_small, remainder, &reduced)].concat();
            let fits = emit.apply_with(&llvm::XOR, is_too_small, 1);
            let bit = emit.resize(fits, Type::I64);
            next[0] = emit.apply(&llvm::OR, &[next[0], bit]);
            next
        });
        let remainder = quotient.split_off(length);
        Division { quotient, remainder }
    }

    pub fn shift_left(&mut self, words: &[Value], amount: Amount) -> Words {
        let zero = self.word(0);
        let mut from_top = Vec::from_iter(words.iter().rev().copied());
        from_top = self.shift_towards_start(from_top, amount, zero, |emit, word, next, bits| {
            emit.apply(&llvm::FSHL, &[word, next, bits])
        });
        from_top.reverse();
        from_top
    }

    pub fn shift_right(&mut self, words: &[Value], amount: Amount, sign: Sign) -> Words {
        let fill = self.fill(words, sign);
        self.shift_towards_start(words.to_vec(), amount, fill, |emit, word, next, bits| {
            emit.apply(&llvm::FSHR, &[next, word, bits])
        })
    }

    /// Drops whole words from the start of the list, and then has `funnel` shift each word and the next by the rest
    /// of the amount. For a computed amount this is a barrel shifter, with one row of selects for each bit.
    fn shift_towards_start(
        &mut self,
        mut words: Words,
        amount: Amount,
        fill: Value,
        funnel: impl Fn(&mut Self, Value, Value, Value) -> Value,
    ) -> Words {
        let length = words.len();
        let without = |words: &[Value], dropped: usize| {
            Vec::from_iter(words.iter().copied().chain(std::iter::repeat(fill)).skip(dropped).take(length))
        };
        let bits = match amount {
            Amount::Known(bits) => {
                words = without(&words, bits as usize / 64);
                if bits.is_multiple_of(64) {
                    return words;
                }
                self.word((bits % 64).into())
            }
            Amount::Computed(bits) => {
                for dropped in (0..).map(|power| 1 << power).take_while(|&dropped| dropped < length) {
                    let bit = self.apply_with(&llvm::AND, bits, 64 * dropped as i128);
                    let is_set = self.compare_with(IntPredicate::Ne, bit, 0);
                    words = self.choose(is_set, &without(&words, dropped), &words);
                }
                bits
            }
        };
        words.iter().zip(without(&words, 1)).map(|(&word, next)| funnel(self, word, next, bits)).collect()
    }

    /// The zeros before the first set bit. With `llvm::CTTZ` the list starts at the lowest word, and with `llvm::CTLZ`
    /// at the highest.
    pub fn count_zeros(&mut self, def: &'static OpDef, words: &[Value]) -> Value {
        let is_zero_poison = self.build.context.int_attr(0, Type::I1);
        let all = self.word(64 * words.len() as i128);
        words.iter().enumerate().rfold(all, |later, (index, &word)| {
            let within = self.build.value_with(def, &[word], Type::I64, "is_zero_poison", is_zero_poison);
            let count = self.apply_with(&llvm::ADD, within, 64 * index as i128);
            let has_set_bit = self.compare_with(IntPredicate::Ne, word, 0);
            self.select(has_set_bit, count, later)
        })
    }

    pub fn leading_zeros(&mut self, words: &[Value]) -> Value {
        self.count_zeros(&llvm::CTLZ, &Vec::from_iter(words.iter().rev().copied()))
    }
}
