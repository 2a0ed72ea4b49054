//! The `llvm.x86.*` intrinsics on 128-bit vectors that `emmintrin.h` and Rust's `core::arch` leave in the IR.
//!
//! Most of SSE2 reaches us as ordinary ops on vectors. The intrinsics are the instructions whose corner cases differ
//! from LLVM's, or that work across lanes. Each is written out from its description in Intel's manual.

use phiground_ir::dialects::llvm;
use phiground_ir::table::{FloatPredicate, IntPredicate};
use phiground_ir::{OpDef, Type, Value};

use super::emit::Emitter;
use super::masked;
use super::rewrite::{Parts, Source};

/// Expands `llvm.x86.EXTENSION.WORDS`.
pub(super) fn expand(emit: &mut Emitter, words: &[&str], source: &Source) -> Option<Vec<Parts>> {
    let is_register = |lanes: &Parts| lanes.len() as u32 * emit.width(emit.type_of(lanes[0])) == 128;
    let first = source.operands.first().filter(|lanes| lanes.len() > 1 && is_register(lanes))?;
    let lane = emit.type_of(first[0]);
    let rest = &source.operands[1..];
    // The second operand, if it is a vector like the first.
    let second = rest.first().filter(|lanes| lanes.len() == first.len() && emit.type_of(lanes[0]) == lane);
    let lanes = match (words, lane, rest) {
        (["pmovmskb" | "movmsk", _], Type::I8 | Type::F32 | Type::F64, []) => vec![sign_bits(emit, first)],
        (["maskmov", "dqu"], Type::I8, [_, pointer]) if source.operand_types[2] == Type::PTR => {
            let mask = Vec::from_iter(second?.iter().map(|&byte| is_negative(emit, byte)));
            let address = |index| masked::lane_address(emit, pointer[0], index, Type::I8);
            let addresses = Vec::from_iter((0..first.len()).map(address));
            masked::store_where(emit, &mask, &addresses, first);
            return Some(Vec::new());
        }
        ([name, _], Type::I16 | Type::I32 | Type::I64, [count]) if name.starts_with("ps") => {
            shift(emit, name, first, count)?
        }
        (_, Type::I8 | Type::I16 | Type::I32, [_]) => on_integers(emit, words, first, second?)?,
        ([name, ..], Type::F32 | Type::F64, _) if name.starts_with("cvt") => {
            convert(emit, name, first, rest)?
        }
        (_, Type::F32 | Type::F64, [_, immediates @ ..]) => {
            on_floats(emit, words, first, second?, immediates)?
        }
        _ => return None,
    };
    Some(vec![lanes])
}

fn is_negative(emit: &mut Emitter, lane: Value) -> Value {
    let ty = emit.int_type(emit.width(emit.type_of(lane)));
    let bits = if ty == emit.type_of(lane) { lane } else { emit.cast(&llvm::BITCAST, lane, ty) };
    emit.compare_with(IntPredicate::Slt, bits, 0)
}

fn sign_bits(emit: &mut Emitter, lanes: &[Value]) -> Value {
    let signs = Vec::from_iter(lanes.iter().map(|&lane| is_negative(emit, lane)));
    let ty = emit.int_type(signs.len() as u32);
    let mask = emit.join(&signs, ty);
    emit.resize(mask, Type::I32)
}

/// Shifts all lanes by one count: a scalar, or the low half of a vector. A large count shifts everything out.
fn shift(emit: &mut Emitter, name: &str, lanes: &[Value], count: &[Value]) -> Option<Parts> {
    let def: &OpDef = match name.trim_end_matches('i') {
        "psll" => &llvm::SHL,
        "psrl" => &llvm::LSHR,
        "psra" => &llvm::ASHR,
        _ => return None,
    };
    let ty = emit.type_of(lanes[0]);
    let count = match count {
        &[count] if emit.type_of(count) == Type::I32 => count,
        _ if count.len() == lanes.len() && emit.type_of(count[0]) == ty => {
            emit.join(&count[..count.len() / 2], Type::I64)
        }
        _ => return None,
    };
    let last_bit = i128::from(emit.width(ty)) - 1;
    let (count, is_large) = match emit.constant_of(count) {
        Some(known) if (0..=last_bit).contains(&known) => (emit.int(known, ty), None),
        _ => {
            let is_large = emit.compare_with(IntPredicate::Ugt, count, last_bit);
            let count = emit.apply_with(&llvm::UMIN, count, last_bit);
            (emit.resize(count, ty), Some(is_large))
        }
    };
    let zero = emit.int(0, ty);
    let shift_lane = |&lane: &Value| {
        let shifted = emit.apply(def, &[lane, count]);
        match is_large {
            Some(is_large) if def != &llvm::ASHR => emit.select(is_large, zero, shifted),
            _ => shifted,
        }
    };
    Some(lanes.iter().map(shift_lane).collect())
}

fn on_integers(emit: &mut Emitter, words: &[&str], left: &[Value], right: &[Value]) -> Option<Parts> {
    let ty = emit.type_of(left[0]);
    // Applies an op to each pair of lanes, extended to 32 bits so that nothing wraps.
    let widened = |emit: &mut Emitter, extension: &'static OpDef, def: &'static OpDef| {
        let pair = |(&left, &right): (&Value, &Value)| {
            let operands = [left, right].map(|lane| emit.cast(extension, lane, Type::I32));
            emit.apply(def, &operands)
        };
        Vec::from_iter(left.iter().zip(right).map(pair))
    };
    let shifted_down = |emit: &mut Emitter, wide: Value, bits: i128| {
        let shifted = emit.apply_with(&llvm::LSHR, wide, bits);
        emit.resize(shifted, ty)
    };
    Some(match (words, ty) {
        ([name @ ("pmulh" | "pmulhu"), "w"], Type::I16) => {
            let products =
                widened(emit, if *name == "pmulh" { &llvm::SEXT } else { &llvm::ZEXT }, &llvm::MUL);
            products.into_iter().map(|product| shifted_down(emit, product, 16)).collect()
        }
        (["pmadd", "wd"], Type::I16) => widened(emit, &llvm::SEXT, &llvm::MUL)
            .chunks(2)
            .map(|pair| emit.apply(&llvm::ADD, pair))
            .collect(),
        (["pavg", _], Type::I8 | Type::I16) => {
            let sums = widened(emit, &llvm::ZEXT, &llvm::ADD);
            let halve = |sum| {
                let rounded = emit.apply_with(&llvm::ADD, sum, 1);
                shifted_down(emit, rounded, 1)
            };
            sums.into_iter().map(halve).collect()
        }
        (["psad", "bw"], Type::I8) => {
            let differences = widened(emit, &llvm::ZEXT, &llvm::SUB);
            differences.chunks(8).map(|half| sum_of_magnitudes(emit, half)).collect()
        }
        ([name @ ("packsswb" | "packssdw" | "packuswb" | "packusdw"), ..], Type::I16 | Type::I32) => {
            let width = emit.width(ty) / 2;
            let narrow = emit.int_type(width);
            let least = if name.starts_with("packss") { -(1 << (width - 1)) } else { 0 };
            let saturate = |&lane: &Value| {
                let raised = emit.apply_with(&llvm::SMAX, lane, least);
                let clamped = emit.apply_with(&llvm::SMIN, raised, least + (1 << width) - 1);
                emit.resize(clamped, narrow)
            };
            left.iter().chain(right).map(saturate).collect()
        }
        (["pshuf", "b", "128"], Type::I8) => look_up_bytes(emit, left, right),
        _ => return None,
    })
}

fn sum_of_magnitudes(emit: &mut Emitter, numbers: &[Value]) -> Value {
    let zero = emit.int(0, Type::I32);
    let sum = numbers.iter().fold(zero, |sum, &number| {
        let negated = emit.apply(&llvm::SUB, &[zero, number]);
        let magnitude = emit.apply(&llvm::SMAX, &[number, negated]);
        emit.apply(&llvm::ADD, &[sum, magnitude])
    });
    emit.resize(sum, Type::I64)
}

/// `pshufb`: the low four bits of each index pick a byte of the table, and its top bit gives zero instead.
fn look_up_bytes(emit: &mut Emitter, table: &[Value], indices: &[Value]) -> Parts {
    let ty = emit.int_type(128);
    let table = emit.join(table, ty);
    let zero = emit.int(0, Type::I8);
    let look_up = |&index: &Value| {
        let byte = emit.apply_with(&llvm::AND, index, 15);
        let bit = emit.apply_with(&llvm::SHL, byte, 3);
        let bit = emit.resize(bit, ty);
        let shifted = emit.apply(&llvm::LSHR, &[table, bit]);
        let found = emit.resize(shifted, Type::I8);
        let is_cleared = is_negative(emit, index);
        emit.select(is_cleared, zero, found)
    };
    indices.iter().map(look_up).collect()
}

fn on_floats(
    emit: &mut Emitter,
    words: &[&str],
    left: &[Value],
    right: &[Value],
    immediates: &[Parts],
) -> Option<Parts> {
    use FloatPredicate::*;
    let [name, form @ ("ps" | "pd" | "ss" | "sd")] = *words else { return None };
    let predicate = match (name.trim_start_matches('u'), immediates) {
        ("min" | "comilt", []) => Olt,
        ("max" | "comigt", []) => Ogt,
        ("comieq", []) => Oeq,
        ("comineq", []) => Une,
        ("comile", []) => Ole,
        ("comige", []) => Oge,
        ("cmp", [immediate]) => {
            let index = usize::try_from(emit.constant_of(immediate[0])?).ok()?;
            *[Oeq, Olt, Ole, Uno, Une, Uge, Ugt, Ord].get(index)?
        }
        _ => return None,
    };
    if name.contains("comi") {
        let holds = emit.compare_floats(predicate, left[0], right[0]);
        return Some(vec![emit.resize(holds, Type::I32)]);
    }
    // A scalar form works on the first lane, and keeps the others of its first operand.
    let count = if form.starts_with('p') { left.len() } else { 1 };
    let ty = emit.type_of(left[0]);
    let bits = emit.int_type(emit.width(ty));
    let mut lanes = left.to_vec();
    for (lane, &right) in lanes.iter_mut().zip(right).take(count) {
        let holds = emit.compare_floats(predicate, *lane, right);
        *lane = if name == "cmp" {
            let mask = emit.cast(&llvm::SEXT, holds, bits);
            emit.cast(&llvm::BITCAST, mask, ty)
        } else {
            emit.select(holds, *lane, right)
        };
    }
    Some(lanes)
}

fn convert(emit: &mut Emitter, name: &str, lanes: &[Value], rest: &[Parts]) -> Option<Parts> {
    let is_double = |emit: &Emitter, lanes: &[Value]| emit.type_of(lanes[0]) == Type::F64;
    let truncates = name.starts_with("cvtt");
    let mut converted: Parts = match (name.split_once('2')?.1, rest) {
        ("si", []) => return Some(vec![to_integer(emit, lanes[0], Type::I32, truncates)]),
        ("si64", []) => return Some(vec![to_integer(emit, lanes[0], Type::I64, truncates)]),
        ("dq", []) => lanes.iter().map(|&lane| to_integer(emit, lane, Type::I32, truncates)).collect(),
        ("ps", []) if is_double(emit, lanes) => {
            lanes.iter().map(|&lane| emit.cast(&llvm::FPTRUNC, lane, Type::F32)).collect()
        }
        ("ss", [doubles]) if is_double(emit, doubles) => {
            [&[emit.cast(&llvm::FPTRUNC, doubles[0], Type::F32)], &lanes[1..]].concat()
        }
        _ => return None,
    };
    // Two doubles fill only the low half of the result.
    let zero = emit.zero(emit.type_of(converted[0]));
    converted.resize(4, zero);
    Some(converted)
}

/// A float that is NaN or out of range gives the least integer.
fn to_integer(emit: &mut Emitter, float: Value, ty: Type, truncates: bool) -> Value {
    let float = if truncates { float } else { emit.apply(&llvm::RINT, &[float]) };
    let top_bit = emit.width(ty) - 1;
    let end = emit.float((1u64 << top_bit) as f64, emit.type_of(float));
    let magnitude = emit.apply(&llvm::FABS, &[float]);
    let fits = emit.compare_floats(FloatPredicate::Olt, magnitude, end);
    let converted = emit.cast(&llvm::FPTOSI, float, ty);
    let least = emit.int(1 << top_bit, ty);
    emit.select(fits, converted, least)
}
