//! Tests the fast path and the rules for undefined bits, each against the general path.

use fastrand::Rng;
use phiground_ir::eval::{Operation, PoisonFlags};
use phiground_ir::table::{Cast, FloatOp, FloatPredicate, IntOp, IntPredicate};

use super::{Computation, Field, fast_path};
use crate::code::FrameSlot;
use crate::word::{Word, mask};

const ROUNDS: usize = 30_000;

#[test]
fn the_fast_path_gives_what_the_general_path_gives() {
    let mut rng = Rng::with_seed(1);
    let mut taken = 0;
    for _ in 0..ROUNDS {
        let (computation, [a, b]) = case(&mut rng);
        let Some((opcode, fast)) = fast_path::select(&computation, 0) else { continue };
        let [first, second] = fast.operands.map(|register| [a, b][register as usize]);
        let word = match first.undefined | second.undefined {
            0 => fast_path::apply(opcode, &fast, first.bits, second.bits).map(Word::new),
            _ => fast_path::apply_to_partial(opcode, &fast, first, second),
        };
        if let Some(word) = word {
            fast_path::cross_check(&computation, &[a, b], word);
            taken += 1;
        }
    }
    assert!(taken > ROUNDS / 4);
}

#[test]
fn a_defined_bit_does_not_depend_on_uninitialised_ones() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..ROUNDS {
        let (computation, operands) = case(&mut rng);
        let settled = operands.map(|word| Word::new(word.bits | word.undefined & rng.u64(..)));
        if let [Some(partial), Some(exact @ Word { undefined: 0, .. })] =
            [operands, settled].map(|words| result(&computation, words))
        {
            assert_eq!(
                (partial.bits ^ exact.bits) & !partial.undefined,
                0,
                "{:?} of {operands:x?}",
                computation.operation
            );
        }
    }
}

fn result(computation: &Computation, [a, b]: [Word; 2]) -> Option<Word> {
    let mut frame = [a, b, Word::POISON];
    computation.run(&mut frame).ok().map(|_| frame[2])
}

fn case(rng: &mut Rng) -> (Computation, [Word; 2]) {
    use IntOp::*;
    let [mut width, other] = [(); 2].map(|()| rng.choice([1, 7, 8, 32, 33, 64]).unwrap());
    let int = rng
        .choice([Add, Sub, Mul, And, Or, Xor, Shl, ShrS, ShrU, DivS, DivU, RemS, RemU, MinS, MaxU])
        .unwrap();
    let float = rng.choice([FloatOp::Add, FloatOp::Sub, FloatOp::Mul, FloatOp::Div]).unwrap();
    let kind = rng.u8(..10);
    if kind < 2 {
        width = rng.choice([32, 64]).unwrap();
    }
    let (operation, result) = match kind {
        0 => (Operation::Float(float), width),
        1 => (Operation::CompareFloats(*rng.choice(FloatPredicate::ALL).unwrap()), 1),
        2 | 3 => (Operation::CompareInts(*rng.choice(IntPredicate::ALL).unwrap()), 1),
        4 => (Operation::Cast(rng.choice([Cast::Signed, Cast::Unsigned]).unwrap()), other),
        _ => (Operation::Int(int), width),
    };
    let may_wrap = matches!(operation, Operation::Int(Add | Sub | Mul | Shl))
        || (matches!(operation, Operation::Cast(Cast::Unsigned)) && result < width);
    let [no_signed_wrap, no_unsigned_wrap] = [(); 2].map(|()| may_wrap && rng.bool());
    let field = |register, bits| Field::whole(FrameSlot { register, bits });
    let computation = Computation {
        operation,
        flags: PoisonFlags { no_signed_wrap, no_unsigned_wrap, ..PoisonFlags::NONE },
        lanes: 1,
        operands: (0..if kind == 4 { 1 } else { 2 }).map(|register| field(register, width)).collect(),
        results: [field(2, result)].into_iter().collect(),
    };
    let operands = [(); 2].map(|()| {
        let near = rng.choice([0, 1 << (width - 1), rng.clone().u64(..)]).unwrap();
        let bits = near.wrapping_add_signed(rng.i64(-3..8));
        let undefined = rng.u64(..) & rng.u64(..);
        let undefined = if rng.u8(..4) == 0 { undefined & mask(width) } else { 0 };
        Word { bits: bits & mask(width) & !undefined, undefined }
    });
    (computation, operands)
}
