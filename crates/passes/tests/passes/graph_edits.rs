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
            inline_as_jump(module, functions);
            let size = |function: usize| module.bodies[functions[function]].nested_ops(Body::ROOT).count();
            assert_eq!(size(1), 1 + size(0));
            module.remove_function(functions[0]);
            assert_eq!(module.functions().count(), 1);
        });
        assert!(!text.contains("f(") && text.contains("left"), "{text}");
    }
}

/// Replaces the call in the second function by a jump to a copy of the first.
fn inline_as_jump(module: &mut Module, functions: &[BodyId]) {
    let callee = module.bodies[functions[0]].clone();
    let body = &mut module.bodies[functions[1]];
    let [call, own_return] = [Meaning::Call, Meaning::Return].map(|meaning| ops(body, meaning)[0]);
    let arguments = body.operands(call).to_vec();
    let old_blocks = body.blocks(Body::ROOT).to_vec();
    let map = callee.clone_into(body, Body::ROOT).unwrap();
    let entry = map.blocks[callee.entry(Body::ROOT).unwrap()].unwrap();
    Builder::before(call, &mut module.context, body).branch(entry, &arguments);
    body.remove(call);
    body.remove(own_return);
    // The copies go where the call was, in front of the caller's other blocks.
    let copies = &body.blocks(Body::ROOT)[old_blocks.len()..];
    body.set_blocks(Body::ROOT, &[&old_blocks[..1], copies, &old_blocks[1..]].concat());
}

const ANNOTATED_PHI: &str = "define float @f(i32 %a) {
                             entry:
                               switch i32 %a, label %x [ i32 1, label %y  i32 2, label %z ]
                             x:
                               br label %end
                             y:
                               br label %end
                             z:
                               br label %end
                             end:
                               %r = phi nnan float [ 3.0, %z ], [ 1.0, %x ], [ 2.0, %y ], !note !0
                               ret float %r
                             }
                             define float @g(i32 %b) {
                             start:
                               %s = call float @f(i32 %b)
                               ret float %s
                             }
                             !0 = !{}";

#[test]
fn a_copied_phi_keeps_its_flags_its_metadata_and_the_order_of_its_entries() {
    let text = Sample { text: ANNOTATED_PHI, ..LLVM }.edited(inline_as_jump);
    let phis: Vec<&str> = text.lines().filter(|line| line.contains("%r = phi")).collect();
    assert!(phis.len() == 2 && phis[0] == phis[1], "{text}");
    assert!(phis[1].contains("phi nnan") && phis[1].ends_with("%y ], !note !0"), "{text}");
}

#[test]
fn a_phi_that_loses_a_predecessor_keeps_the_order_of_the_others() {
    let text = Sample { text: ANNOTATED_PHI, ..LLVM }.edited(|module, functions| {
        let body = &mut module.bodies[functions[0]];
        let [to_x, to_y] = [0, 1].map(|position| body.edges(entry_branch(body))[position]);
        body.set_target(to_x, body.target(to_y));
        assert_eq!(body.remove_unreachable(Body::ROOT), 1);
    });
    assert!(text.find(", %z ]").unwrap() < text.find(", %y ]").unwrap(), "{text}");
}

#[test]
fn a_block_whose_address_is_taken_is_not_merged_removed_or_copied() {
    let llvm_ir = "@table = constant [2 x ptr] [ptr blockaddress(@f, %next), ptr blockaddress(@f, %dead)]
                   define i32 @f() {
                     br label %next
                   next:
                     ret i32 0
                   gone:
                     br label %dead
                   dead:
                     %p = phi i32 [ 1, %gone ]
                     ret i32 %p
                   }";
    let dialect = "llvm.func @f(%a: i32) -> i32 {
                     %0 = llvm.blockaddress <function = @f, tag = <id = 0>> : !llvm.ptr
                     %1 = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr
                     llvm.br ^next
                   ^next:
                     llvm.blocktag <id = 0>
                     llvm.return %a : i32
                   ^gone:
                     llvm.br ^dead(%a : i32)
                   ^dead(%p: i32):
                     llvm.blocktag <id = 1>
                     llvm.return %p : i32
                   }";
    for sample in [Sample { text: llvm_ir, ..LLVM }, Sample { text: dialect, ..LLVM_DIALECT }] {
        let text = sample.edited(|module, functions| {
            let body = &mut module.bodies[functions[0]];
            assert_eq!(body.remove_unreachable(Body::ROOT), 1);
            assert_eq!(body.remove_unreachable(Body::ROOT), 0);
            assert_eq!(body.merge_blocks(Body::ROOT), 0);
            assert_eq!(
                body.blocks(Body::ROOT).iter().filter(|&&block| body.is_address_taken(block)).count(),
                2
            );
            assert!(body.clone_into(&mut Body::default(), Body::ROOT).is_none());
        });
        assert!(text.matches("unreachable").count() == 1 && !text.contains("%p"), "{text}");
    }
}

#[test]
fn a_block_whose_address_is_taken_keeps_its_label_against_a_copy() {
    for (copied, taken) in [("next", "next"), ("9", "5")] {
        let text = format!(
            "@address = constant ptr blockaddress(@g, %{taken})
             define void @f(i1 %a) {{
               br label %{copied}
             {copied}:
               ret void
             }}
             define void @g(i1 %b) {{
               call void @f(i1 %b)
               ret void
             {taken}:
               unreachable
             }}"
        );
        let text = Sample { text: text.leak(), ..LLVM }.edited(inline_as_jump);
        assert!(text.contains(&format!("\n{taken}:\n  unreachable")), "{text}");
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
