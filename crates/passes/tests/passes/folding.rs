//! `ir::eval::fold` on ops as the readers make them.

use phiground_ir::Body;
use phiground_ir::eval::{Constant, Folded, fold};

/// Folds the op, which may use the constants below, and describes what comes out.
fn folded(op: &str) -> String {
    let text = format!(
        "func.func @f(%unknown: i8) {{
          %max = arith.constant 127 : i8
          %one = arith.constant 1 : i8
          %zero = llvm.mlir.zero : i8
          %poison = ub.poison : i8
          %undef = llvm.mlir.undef : i8
          %four = arith.constant 4.0 : f32
          %minus = arith.constant -4.0 : f32
          %lanes = arith.constant dense<1> : vector<2xi8>
          {op}
          return
        }}"
    );
    let reading = phiground_syntax::mlir::read(&text, 0..text.len(), false);
    let module = &reading.module;
    assert!(reading.diagnostics.is_empty() && phiground_ir::verify::verify(module).errors.is_empty(), "{op}");
    let (_, id) = module.functions().next().unwrap();
    let body = &module.bodies[id];
    let terminator = body.last_op(body.entry(Body::ROOT).unwrap()).unwrap();
    let op = module.view(id, body.previous(terminator).unwrap());
    let show = |constant: &Constant| {
        constant.scalar().map_or("poison".into(), |value| format!("{:#x}", value.bits()))
    };
    match fold(op, |value| Constant::of(&module.context, body, value)) {
        Some(Folded::Results(results)) => results.iter().map(show).collect::<Vec<String>>().join(", "),
        Some(Folded::UndefinedBehaviour(behaviour)) => behaviour.to_string(),
        None => "not folded".into(),
    }
}

#[test]
fn an_op_on_constants_gives_values_poison_or_undefined_behaviour() {
    for (op, wanted) in [
        ("%r = arith.addi %max, %one : i8", "0x80"),
        ("%r = arith.addi %max, %one overflow<nuw> : i8", "0x80"),
        ("%r = arith.addi %max, %one overflow<nsw, nuw> : i8", "poison"),
        ("%r = llvm.add %max, %one overflow<nuw> : i8", "0x80"),
        ("%r = llvm.add %max, %one overflow<nsw> : i8", "poison"),
        ("%r = llvm.sub %zero, %one overflow<nuw> : i8", "poison"),
        ("%r = llvm.lshr exact %max, %one : i8", "poison"),
        ("%r = arith.muli %poison, %zero : i8", "poison"),
        ("%r = arith.divsi %one, %zero : i8", "this divides by zero"),
        ("%r = arith.cmpi sgt, %max, %one : i8", "0x1"),
        ("%low, %high = arith.mului_extended %max, %max : i8", "0x1, 0x3f"),
        ("%r = math.sqrt %four : f32", "0x40000000"),
        ("%r = arith.fptosi %minus : f32 to i16", "0xfffc"),
        ("%r = arith.fptoui %minus : f32 to i16", "poison"),
    ] {
        assert_eq!(folded(op), wanted, "{op}");
    }
}

#[test]
fn an_op_stays_if_its_operands_are_unknown_or_hosts_could_disagree() {
    for op in [
        "%r = arith.addi %unknown, %one : i8",
        "%r = arith.addi %undef, %one : i8",
        "%r = arith.addi %lanes, %lanes : vector<2xi8>",
        "%r = math.sin %four : f32",
        "%r = math.sqrt %minus : f32",
    ] {
        assert_eq!(folded(op), "not folded", "{op}");
    }
}
