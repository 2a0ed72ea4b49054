//! The graph edits and the builder of `ir`, in each language. After each edit the module must verify, and so must
//! its printed text when it is read back.

use phiground_ir::verify::verify;
use phiground_ir::{Body, BodyId, Builder, Listing, Meaning, Module, Op, Type};
use phiground_syntax::{Reading, llvm, mlir, tac};

/// One program in one language: `f` is a diamond whose arms meet in a φ, and `g` calls `f`.
struct Sample {
    text: &'static str,
    read: fn(&str, std::ops::Range<usize>, bool) -> Reading,
    print: fn(&Module, bool) -> Listing,
    is_llvm: bool,
}

const LLVM: Sample = Sample {
    text: "define i64 @f(i64 %a) {
           entry:
             %c = icmp slt i64 %a, 0
             br i1 %c, label %left, label %right, !prof !0, !llvm.loop !1
           left:
             %x = add i64 %a, 1
             br label %end
           right:
             %y = mul i64 %a, 2
             br label %end
           end:
             %r = phi i64 [ %y, %right ], [ %x, %left ]
             ret i64 %r
           }
           define i64 @g(i64 %a) {
           entry:
             %r = call i64 @f(i64 %a)
             ret i64 %r
           }
           !0 = !{!\"branch_weights\", i32 1, i32 2}
           !1 = distinct !{!1}",
    read: llvm::read,
    print: llvm::print,
    is_llvm: true,
};

const MLIR: Sample = Sample {
    text: "func.func @f(%a: i64) -> i64 {
             %c = arith.trunci %a : i64 to i1
             cf.cond_br %c weights([1, 2]), ^left, ^right
           ^left:
             %x = scf.if %c -> i64 { scf.yield %a : i64 } else { scf.yield %a : i64 }
             cf.br ^end(%x : i64)
           ^right:
             %y = arith.muli %a, %a : i64
             cf.br ^end(%y : i64)
           ^end(%r: i64):
             return %r : i64
           }
           func.func @g(%a: i64) -> i64 {
             %r = call @f(%a) : (i64) -> i64
             return %r : i64
           }",
    read: mlir::read,
    print: |module, map| mlir::print(module, mlir::Style::Custom, map),
    is_llvm: false,
};

const LLVM_DIALECT: Sample = Sample {
    text: "llvm.func @f(%a: i64) -> i64 {
             llvm.switch %a : i64, ^left [ 1: ^right ]
           ^left:
             %x = llvm.add %a, %a : i64
             llvm.br ^end(%x : i64)
           ^right:
             %y = llvm.mul %a, %a : i64
             llvm.br ^end(%y : i64)
           ^end(%r: i64):
             llvm.return %r : i64
           }
           llvm.func @g(%a: i64) -> i64 {
             %r = llvm.call @f(%a) : (i64) -> i64
             llvm.return %r : i64
           }",
    is_llvm: true,
    ..MLIR
};

const TAC: Sample = Sample {
    text: "func f(a) {
             if a < 0 goto left else goto right
           left:
             x = a + 1
             goto end
           right:
             y = a * 2
             goto end
           end:
             r = phi(x, y)
             return r
           }
           func g(a) {
             b = f(a)
             return b
           }",
    read: tac::read_ssa,
    print: tac::print,
    is_llvm: false,
};

const SAMPLES: [Sample; 4] = [LLVM, MLIR, LLVM_DIALECT, TAC];

impl Sample {
    /// Returns the edited module's text. The edit gets the bodies of the functions.
    fn edited(&self, edit: impl FnOnce(&mut Module, &[BodyId])) -> String {
        let mut module = self.valid(self.text);
        let functions: Vec<BodyId> = module.functions().map(|(_, id)| id).collect();
        edit(&mut module, &functions);
        assert_eq!(verify(&module).errors, [], "{}", self.text);
        let text = (self.print)(&module, false).text;
        self.valid(&text);
        text
    }

    fn valid(&self, text: &str) -> Module {
        let reading = (self.read)(text, 0..text.len(), false);
        assert_eq!(reading.diagnostics, [], "{text}");
        assert_eq!(verify(&reading.module).errors, [], "{text}");
        reading.module
    }
}

fn ops(body: &Body, meaning: Meaning) -> Vec<Op> {
    body.nested_ops(Body::ROOT).filter(|&op| body.meaning(op) == meaning).collect()
}

fn entry_branch(body: &Body) -> Op {
    body.last_op(body.entry(Body::ROOT).unwrap()).unwrap()
}

#[test]
fn a_split_edge_gets_a_branch_in_the_same_dialect_that_passes_the_arguments() {
    for sample in SAMPLES {
        sample.edited(|module, functions| {
            let body = &mut module.bodies[functions[0]];
            let split = body.split_edges(Body::ROOT, |body, _, edge| !body.edge_arguments(edge).is_empty());
            assert_eq!(split.len(), 2);
            for edge in split {
                let onward = body.first_op(body.target(edge)).unwrap();
                assert_eq!(body.def(onward).is_llvm(), sample.is_llvm);
                assert_eq!(body.uses(onward).count(), 1);
            }
        });
    }
}

#[test]
fn the_edge_of_an_exception_is_not_split_but_that_of_a_return_is() {
    let text = "define i32 @f() personality ptr @f {
                  %r = invoke i32 @f() to label %end unwind label %pad
                pad:
                  %e = landingpad i32 cleanup
                  br label %end
                end:
                  %p = phi i32 [ %r, %0 ], [ %e, %pad ]
                  ret i32 %p
                }";
    Sample { text, ..LLVM }.edited(|module, functions| {
        let body = &mut module.bodies[functions[0]];
        let invoke = entry_branch(body);
        let [normal, unwind] = [0, 1].map(|position| body.edges(invoke)[position]);
        assert!(body.split_edge(invoke, unwind).is_none());
        assert!(body.split_edge(invoke, normal).is_some());
    });
}

#[test]
fn a_folded_diamond_becomes_one_block_that_returns_the_value_of_the_chosen_arm() {
    for sample in SAMPLES {
        let text = sample.edited(|module, functions| {
            let body = &mut module.bodies[functions[0]];
            let branch = entry_branch(body);
            body.fold_branch(&mut module.context, branch, body.edges(branch)[1]);
            assert_eq!(body.remove_unreachable(Body::ROOT), 1);
            assert_eq!(body.merge_blocks(Body::ROOT), 2);
            let returned = body.operands(entry_branch(body))[0];
            assert_eq!(module.context.label_text(body.label(returned)).as_deref(), Some("y"));
        });
        assert!(!text.contains("left"), "{text}");
    }
}

#[test]
fn a_folded_branch_loses_its_weights_and_keeps_its_loop() {
    for sample in SAMPLES {
        let text = sample.edited(|module, functions| {
            let body = &mut module.bodies[functions[0]];
            let branch = entry_branch(body);
            body.fold_branch(&mut module.context, branch, body.edges(branch)[1]);
        });
        assert!(!text.contains("!prof") && !text.contains("weights("), "{text}");
        assert_eq!(text.contains("br label %right, !llvm.loop !1"), sample.text == LLVM.text, "{text}");
    }
}

#[test]
fn joins_and_unreachable_cycles_are_not_merged() {
    let text = "func.func @f(%a: i64) {
                  cf.br ^loop
                ^loop:
                  cf.br ^loop
                ^one(%x: i64):
                  cf.br ^other(%x : i64)
                ^other(%y: i64):
                  cf.br ^one(%y : i64)
                }";
    Sample { text, ..MLIR }.edited(|module, functions| {
        let body = &mut module.bodies[functions[0]];
        assert_eq!(body.merge_blocks(Body::ROOT), 0);
        assert_eq!(body.remove_unreachable(Body::ROOT), 2);
    });
}

#[test]
fn a_call_can_be_inlined_and_its_callee_removed() {
    for sample in SAMPLES {
        let text = sample.edited(|module, functions| {
            let callee = module.bodies[functions[0]].clone();
            let body = &mut module.bodies[functions[1]];
            let [call, own_return] = [Meaning::Call, Meaning::Return].map(|meaning| ops(body, meaning)[0]);
            let arguments = body.operands(call).to_vec();
            let map = callee.clone_into(body, Body::ROOT).unwrap();
            let entry = map.blocks[callee.entry(Body::ROOT).unwrap()].unwrap();
            Builder::before(call, &mut module.context, body).branch(entry, &arguments);
            body.remove(call);
            body.remove(own_return);
            assert_eq!(body.nested_ops(Body::ROOT).count(), 1 + callee.nested_ops(Body::ROOT).count());
            module.remove_function(functions[0]);
            assert_eq!(module.functions().count(), 1);
        });
        assert!(!text.contains("f(") && text.contains("left"), "{text}");
    }
}

#[test]
fn constants_take_the_dialect_around_them_if_it_has_their_type() {
    for sample in [LLVM_DIALECT, MLIR] {
        let text = sample.edited(|module, functions| {
            let body = &mut module.bodies[functions[0]];
            let mut build = Builder::before(entry_branch(body), &mut module.context, body);
            build.integer(7, Type::I32);
            build.integer(8, Type::INDEX);
            build.poison(Type::I64);
        });
        let wanted = match sample.is_llvm {
            true => ["llvm.mlir.constant(7 : i32)", "arith.constant 8 : index", "llvm.mlir.poison"],
            false => ["arith.constant 7 : i32", "arith.constant 8 : index", "ub.poison"],
        };
        assert!(wanted.iter().all(|op| text.contains(op)), "{text}");
    }
}
