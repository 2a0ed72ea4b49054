//! The shortcuts and the rules for undefined bits, each against the plain computation.

use fastrand::Rng;
use phiground_ir::Meaning;
use phiground_ir::table::{Cast, FloatOp, FloatPredicate, IntOp, IntPredicate};

use super::{Computation, Detail, Field, Promises, quick};
use crate::code::Slot;
use crate::word::{Word, mask};

const ROUNDS: usize = 30_000;

#[test]
fn a_shortcut_gives_what_the_computation_gives() {
    let (mut rng, mut taken) = (Rng::with_seed(1), 0);
    for _ in 0..ROUNDS {
        let (computation, [a, b]) = case(&mut rng);
        let Some((shortcut, operands)) = quick::choose(&computation, 0) else { continue };
        let [first, second] = operands.operands.map(|register| [a, b][register as usize]);
        let word = match first.undefined | second.undefined {
            0 => quick::apply(shortcut, &operands, first.bits, second.bits).map(Word::new),
            _ => quick::apply_to_partial(shortcut, &operands, first, second),
        };
        if word.is_some() && !is_nan(&computation, [a, b]) {
            assert_eq!(word, result(&computation, [a, b]), "{:?} of {a:x?} and {b:x?}", computation.meaning);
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
            [operands, settled].map(|it| result(&computation, it))
        {
            assert_eq!(
                (partial.bits ^ exact.bits) & !partial.undefined,
                0,
                "{:?} of {operands:x?}",
                computation.meaning
            );
        }
    }
}

fn result(computation: &Computation, [a, b]: [Word; 2]) -> Option<Word> {
    let mut frame = [a, b, Word::POISON];
    computation.run(&mut frame).ok().map(|_| frame[2])
}

/// Which NaN comes out is left open.
fn is_nan(computation: &Computation, operands: [Word; 2]) -> bool {
    let scalar = |word: Word| super::Scalar::new(word.bits.into(), computation.results[0].width);
    matches!(computation.meaning, Meaning::Float(_))
        && result(computation, operands).is_some_and(|word| super::to_float(scalar(word)).is_nan())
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
    let (meaning, detail, result) = match kind {
        0 => (Meaning::Float(float), Detail::None, width),
        1 => (Meaning::CompareFloats, Detail::Floats(*rng.choice(FloatPredicate::ALL).unwrap()), 1),
        2 | 3 => (Meaning::CompareInts, Detail::Ints(*rng.choice(IntPredicate::ALL).unwrap()), 1),
        4 => (Meaning::Cast(rng.choice([Cast::Signed, Cast::Unsigned]).unwrap()), Detail::None, other),
        _ => (Meaning::Int(int), Detail::None, width),
    };
    let may_wrap = matches!(meaning, Meaning::Int(Add | Sub | Mul | Shl))
        || (meaning == Meaning::Cast(Cast::Unsigned) && result < width);
    let [no_signed_wrap, no_unsigned_wrap] = [(); 2].map(|()| may_wrap && rng.bool());
    let field = |register, bits| Field::whole(Slot { register, bits });
    let computation = Computation {
        meaning,
        detail,
        promises: Promises { no_signed_wrap, no_unsigned_wrap, ..Promises::default() },
        lanes: 1,
        operands: (0..if kind == 4 { 1 } else { 2 }).map(|register| field(register, width)).collect(),
        results: [field(2, result)].into_iter().collect(),
    };
    let operands = [(); 2].map(|()| {
        let near = rng.choice([0, 1 << (width - 1), rng.clone().u64(..)]).unwrap();
        let (bits, undefined) = (near.wrapping_add_signed(rng.i64(-3..8)), rng.u64(..) & rng.u64(..));
        let undefined = if rng.u8(..4) == 0 { undefined & mask(width) } else { 0 };
        Word { bits: bits & mask(width) & !undefined, undefined }
    });
    (computation, operands)
}
