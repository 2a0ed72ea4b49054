//! Where an op came from must not decide what the op means. Each test reads a valid module and then edits it as a
//! pass would, rightly or wrongly.

use phiground_ir::verify::{verify, verify_input};
use phiground_ir::{Block, Body, BodyId, Context, Label, Meaning, Module, Op, Span, Value};
use phiground_syntax::{Reading, llvm, mlir, tac};

const MLIR: &str = "func.func @f(%c: i1, %n: i32) -> i32 {
  %sum = arith.addi %n, %n : i32
  cf.cond_br %c, ^left, ^right
^left:
  %square = arith.muli %sum, %sum : i32
  cf.br ^join(%square : i32)
^right:
  cf.br ^join(%n : i32)
^join(%merged: i32):
  return %merged : i32
}";

const LLVM: &str = "@g = global [4 x i32] zeroinitializer

define i32 @f(i1 %c, i32 %n, ptr %p) {
entry:
  %slot = alloca i32, i64 1, align 4
  %sum = add i32 %n, ptrtoint (ptr getelementptr (i8, ptr @g, i64 4) to i32)
  store { i32, ptr } { i32 1, ptr @g }, ptr %p, align 8
  br i1 %c, label %left, label %right
left:
  %square = mul i32 %sum, %sum
  br label %join
right:
  br label %join
join:
  %merged = phi i32 [ %square, %left ], [ %n, %right ]
  ret i32 %merged
}";

const TAC: &str = "func f(c, n) {
  sum = n + n
  if c goto left else goto right
left:
  square = sum * sum
  goto join
right:
  goto join
join:
  merged = phi(left: square, right: n)
  return merged
}";

type Reader = fn(&str, std::ops::Range<usize>, bool) -> Reading;

const PROGRAMS: [(Reader, &str); 3] = [(mlir::read, MLIR), (llvm::read, LLVM), (tac::read, TAC)];

/// The one function of a valid module, open for editing.
struct Function {
    module: Module,
    id: BodyId,
}

impl Function {
    fn read(reader: Reader, text: &str) -> Self {
        let Reading { module, diagnostics, .. } = reader(text, 0..text.len(), false);
        assert_eq!(diagnostics, []);
        assert_eq!(verify(&module).errors, []);
        let (_, id) = module.functions().last().unwrap();
        Self { module, id }
    }

    fn body(&mut self) -> &mut Body {
        &mut self.module.bodies[self.id]
    }

    fn parts(&self) -> (&Context, &Body) {
        (&self.module.context, &self.module.bodies[self.id])
    }

    fn block(&self, name: &str) -> Block {
        let (context, body) = self.parts();
        let label = Label::Text(context.find_name(name).unwrap());
        *body.blocks(Body::ROOT).iter().find(|&&block| body.block_label(block) == label).unwrap()
    }

    fn value(&self, name: &str) -> Value {
        let (context, body) = self.parts();
        let label = Label::Text(context.find_name(name).unwrap());
        let mut values = (0..body.value_count() as u32).map(Value::from_u32);
        body.resolve(values.find(|&value| body.label(value) == label).unwrap())
    }

    fn op(&self, result: &str) -> Op {
        self.parts().1.defining_op(self.value(result)).unwrap()
    }

    fn remove_block(&mut self, name: &str) {
        let removed = self.block(name);
        let mut blocks = self.body().blocks(Body::ROOT).to_vec();
        blocks.retain(|&block| block != removed);
        self.body().set_blocks(Body::ROOT, &blocks);
    }

    fn redirect(&mut self, from: Block, exit: usize, to: Block) {
        let edge = self.body().exits(from)[exit];
        self.body().set_target(edge, to);
    }

    #[track_caller]
    fn assert_refused(&self, wanted: &str) {
        for verification in [verify(&self.module), verify_input(&self.module)] {
            let errors = format!("{:?}", verification.errors);
            assert!(errors.contains(wanted), "wanted {wanted:?} in {errors}");
        }
    }
}

/// Plants a fault in the program of each language, and expects the verifier to say `wanted`.
#[track_caller]
fn plant(wanted: &str, fault: impl Fn(&mut Function)) {
    for (reader, text) in PROGRAMS {
        let mut function = Function::read(reader, text);
        fault(&mut function);
        function.assert_refused(wanted);
    }
}

#[test]
fn an_edge_to_a_removed_block_is_refused() {
    plant("right, which has been removed", |function| function.remove_block("right"));
}

#[test]
fn an_invoke_that_returns_to_a_removed_block_is_refused() {
    let text = "declare i32 @g()
define i32 @f() personality ptr @g {
entry:
  %result = invoke i32 @g() to label %normal unwind label %pad
pad:
  %caught = landingpad i32 cleanup
  ret i32 0
user:
  ret i32 %result
normal:
  br label %user
}";
    let mut function = Function::read(llvm::read, text);
    function.remove_block("normal");
    function.assert_refused("normal, which has been removed");
}

#[test]
fn a_use_of_a_removed_op_is_refused() {
    plant("sum has been removed", |function| {
        let sum = function.op("sum");
        function.body().remove(sum);
    });
}

#[test]
fn a_use_of_an_erased_value_is_refused_even_if_the_value_has_no_span() {
    plant("merged has been removed", |function| {
        let merged = function.value("merged");
        let join = function.block("join");
        function.body().set_value_span(merged, Span::default());
        function.body().set_arguments(join, &[]);
    });
}

#[test]
fn a_use_of_a_value_from_a_removed_block_is_refused() {
    plant("square has been removed", |function| {
        let square = function.value("square");
        let right = function.block("right");
        let entry = function.body().entry(Body::ROOT).unwrap();
        let edge = function.body().exits(right)[0];
        function.body().set_edge_arguments(edge, &[square]);
        function.redirect(entry, 0, right);
        function.remove_block("left");
    });
}

#[test]
fn a_replaced_value_that_is_still_used_is_refused() {
    plant("sum has been removed", |function| {
        let [sum, n] = ["sum", "n"].map(|name| function.value(name));
        let op = function.op("sum");
        function.body().replace(sum, n);
        function.body().remove(op);
    });
}

#[test]
fn a_definition_that_is_sunk_past_its_use_is_refused() {
    plant("sum does not dominate this use", |function| {
        let sum = function.op("sum");
        let right = function.block("right");
        function.body().remove(sum);
        function.body().prepend(right, sum);
    });
}

#[test]
fn a_redirected_edge_without_its_arguments_is_refused() {
    plant("passes 0 values", |function| {
        let entry = function.body().entry(Body::ROOT).unwrap();
        function.redirect(entry, 1, function.block("join"));
    });
}

#[test]
fn a_wrong_type_is_refused_after_a_like_op_has_passed() {
    let text = MLIR.replace("muli", "addi");
    let mut function = Function::read(mlir::read, &text);
    let square = function.op("square");
    function.body().operands_mut(square)[1] = function.value("c");
    function.assert_refused("%c has type i1");
}

#[test]
fn a_constant_expression_of_a_variable_is_refused() {
    let mut function = Function::read(llvm::read, LLVM);
    let (_, body) = function.parts();
    let address = body.all_ops().find(|&op| body.meaning(op) == Meaning::ElementAddress).unwrap();
    function.body().operands_mut(address)[0] = function.value("p");
    function.assert_refused("uses %p, which is no constant");
}

#[test]
fn only_the_check_of_the_input_passes_over_what_the_reader_reported() {
    let slips: [(Reader, String); 6] = [
        (mlir::read, MLIR.replace("^left, ^right", "^left, ^nowhere")),
        (mlir::read, MLIR.replace("%sum, %sum", "%sum, %nothing")),
        (mlir::read, MLIR.replace("%sum, %sum", "%sum, %c")),
        (tac::read, TAC.replace("goto right", "goto nowhere")),
        (tac::read, TAC.replace("sum * sum", "sum * nothing")),
        (tac::read, TAC.replace(", right: n", "")),
    ];
    for (reader, text) in slips {
        let Reading { module, diagnostics, .. } = reader(&text, 0..text.len(), false);
        assert_eq!(diagnostics.len(), 1, "{text}");
        assert_eq!(verify_input(&module).errors, [], "{text}");
        assert_ne!(verify(&module).errors, [], "{text}");
    }
}

#[test]
fn an_instruction_that_loses_its_name_stays_an_instruction() {
    let mut function = Function::read(llvm::read, LLVM);
    let square = function.value("square");
    function.body().set_label(square, Label::None);
    assert!(llvm::print(&function.module, false).text.contains("%v = mul i32 %sum, %sum"));
}

#[test]
fn a_function_whose_ops_are_all_copies_verifies_and_prints_alike() {
    let printers: [fn(&Module) -> String; 3] = [
        |module| mlir::print(module, mlir::Style::Custom, false).text,
        |module| llvm::print(module, false).text,
        |module| tac::print(module, false).text,
    ];
    for ((reader, text), print) in PROGRAMS.into_iter().zip(printers) {
        let mut function = Function::read(reader, text);
        let original = print(&function.module);
        // No op or value of the copy counts as having come from the text.
        let mut copy = Body::default();
        copy.owner = function.body().owner;
        Body::clone_into(function.body(), &mut copy, Body::ROOT).unwrap();
        *function.body() = copy;
        assert_eq!(verify(&function.module).errors, []);
        assert_eq!(print(&function.module), original);
    }
}
