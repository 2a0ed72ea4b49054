//! Flawed submissions, each made by one change to a right one.

use phiground::{FindingKind, GradeOptions, Mark};

use crate::{changed, grade_one, grade_with, words};

const LLVM: &str = "@total = global i32 0
declare i32 @next()
declare void @report(i32)
declare void @fill(ptr)
define i32 @scan(i32 %limit, ptr %out) {
entry:
  %sum = alloca i32
  %best = alloca i32
  %port = alloca i32
  %buffer = alloca i32
  store i32 0, ptr %sum
  store i32 %limit, ptr %best
  store i32 5, ptr %buffer
  call void @fill(ptr %buffer)
  br label %head
head:
  %item = call i32 @next()
  %more = icmp ne i32 %item, 0
  br i1 %more, label %body, label %exit
body:
  %old = load i32, ptr %sum
  %new = add i32 %old, %item
  store i32 %new, ptr %sum
  store volatile i32 %new, ptr %port
  %magic = icmp eq i32 %item, 70001
  br i1 %magic, label %rare, label %join
rare:
  store i32 %old, ptr %best
  call void @report(i32 %old)
  br label %join
join:
  br label %head
exit:
  %s = load i32, ptr %sum
  %b = load i32, ptr %best
  %filled = load i32, ptr %buffer
  store i32 %s, ptr @total
  store i32 %filled, ptr %out
  ret i32 %b
}";

const LLVM_ANSWER: &str = "@total = global i32 0
declare i32 @next()
declare void @report(i32)
declare void @fill(ptr)
define i32 @scan(i32 %limit, ptr %out) {
entry:
  %port = alloca i32
  %buffer = alloca i32
  store i32 5, ptr %buffer
  call void @fill(ptr %buffer)
  br label %head
head:
  %sum = phi i32 [ 0, %entry ], [ %new, %join ]
  %best = phi i32 [ %limit, %entry ], [ %kept, %join ]
  %item = call i32 @next()
  %more = icmp ne i32 %item, 0
  br i1 %more, label %body, label %exit
body:
  %new = add i32 %sum, %item
  store volatile i32 %new, ptr %port
  %magic = icmp eq i32 %item, 70001
  br i1 %magic, label %rare, label %join
rare:
  call void @report(i32 %sum)
  br label %join
join:
  %kept = phi i32 [ %best, %body ], [ %sum, %rare ]
  br label %head
exit:
  %filled = load i32, ptr %buffer
  store i32 %sum, ptr @total
  store i32 %filled, ptr %out
  ret i32 %best
}";

const TAC: &str = "func steps(a, b) {
  n = 0
  while a > b && n < 9 {
    t = a
    a = b
    b = t - 7
    if t == 4321 { n = n + 5 }
    n = n + 1
  }
  print b
  return n
}";

const TAC_ANSWER: &str = "func steps(a0, b0) {
B0: n0 = 0
B1: n1 = phi(n0, n4)
    a1 = phi(a0, a2)
    b1 = phi(b0, b2)
    if a1 <= b1 goto B5
    if n1 >= 9 goto B5
B2: t0 = a1
    a2 = b1
    b2 = t0 - 7
    if t0 != 4321 goto B4
B3: n2 = n1 + 5
B4: n3 = phi(n1, n2)
    n4 = n3 + 1
    goto B1
B5: print b1
    return n1
}";

const MLIR: &str = "func.func @clip(%x: i32, %top: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %over = arith.cmpi sgt, %x, %top : i32
  cf.cond_br %over, ^cut, ^done
^cut:
  memref.store %top, %cell[] : memref<i32>
  cf.br ^done
^done:
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}";

const MLIR_ANSWER: &str = "func.func @clip(%x: i32, %top: i32) -> i32 {
  %over = arith.cmpi sgt, %x, %top : i32
  cf.cond_br %over, ^cut, ^done(%x : i32)
^cut:
  cf.br ^done(%top : i32)
^done(%r: i32):
  return %r : i32
}";

/// Each flaw is a part of the answer, what takes its place, and the kind of finding that must fail it.
fn assert_caught(original: &str, answer: &str, flaws: &[(&str, &str, FindingKind)]) {
    let right = grade_one(original, answer);
    assert_eq!((right.mark, right.functions_proved), (Mark::Right, 1), "{}", words(&right));
    for &(from, to, kind) in flaws {
        let grade = grade_one(original, &changed(answer, from, to));
        let is_caught = grade.mark == Mark::Wrong && grade.findings[0].kind == kind;
        assert!(is_caught, "'{from}' as '{to}': {:?}\n{}", grade.mark, words(&grade));
    }
}

#[test]
fn flaws_in_llvm_ir_are_caught() {
    use FindingKind::*;
    let flaws = [
        ("[ %best, %body ], [ %sum, %rare ]", "[ %sum, %body ], [ %best, %rare ]", Differs),
        ("[ %sum, %rare ]", "[ %new, %rare ]", Differs),
        ("[ %sum, %rare ]", "[ undef, %rare ]", Differs),
        ("[ %kept, %join ]", "[ %best, %join ]", Differs),
        ("[ 0, %entry ]", "[ poison, %entry ]", Differs),
        ("ret i32 %best", "ret i32 %limit", Differs),
        ("@report(i32 %sum)", "@report(i32 %new)", Differs),
        ("call void @report(i32 %sum)", "", Differs),
        ("store i32 5, ptr %buffer", "", Differs),
        ("store i32 %sum, ptr @total", "", Differs),
        ("store i32 %filled, ptr %out", "store i32 5, ptr %out", Differs),
        ("store volatile i32 %new", "store volatile i32 %sum", Differs),
        ("global i32 0", "constant i32 0", Differs),
        ("store volatile i32", "store i32", SlotRemoved),
        ("@fill(ptr %buffer)", "@fill(ptr undef)", SlotRemoved),
        ("%port = alloca i32", "%port = alloca i32\n%left = alloca i32", SlotLeft),
        ("%port = alloca i32", "%port = alloca i32\n%hidden = alloca [1 x i32], i32 2", SlotLeft),
        ("%filled = load", "%late = alloca i32\n%filled = load", SlotLeft),
        ("declare i32 @next()", "declare i32 @next()\n@spilt = global i32 0", SlotLeft),
        ("ret i32 %best", "ret i32 %kept", Invalid),
        (", [ %sum, %rare ]", "", Invalid),
        ("@scan", "@scan2", MissingFunction),
        ("ptr %out)", "ptr %out, i32 %extra)", MissingFunction),
    ];
    assert_caught(LLVM, LLVM_ANSWER, &flaws);
}

#[test]
fn flaws_in_tac_are_caught() {
    use FindingKind::*;
    let flaws = [
        ("phi(n1, n2)", "phi(n1, n1)", Differs),
        ("phi(n0, n4)", "phi(n0, n3)", Differs),
        ("phi(a0, a2)", "phi(a0, b2)", Differs),
        ("t0 = a1", "t0 = a0", Differs),
        ("print b1", "print b0", Differs),
        ("steps(a0, b0)", "steps(b0, a0)", Differs),
        ("phi(n1, n2)", "phi(n2, n1)", Invalid),
        ("return n1", "return n4", Invalid),
        ("a2 = b1", "a2 = b1; a2 = b1", Invalid),
    ];
    assert_caught(TAC, TAC_ANSWER, &flaws);
}

#[test]
fn flaws_in_mlir_are_caught() {
    let flaws = [
        ("^done(%top : i32)", "^done(%x : i32)", FindingKind::Differs),
        ("return %r", "return %top", FindingKind::Differs),
        ("%over =", "%cell = memref.alloca() : memref<i32>\n%over =", FindingKind::SlotLeft),
        ("^done(%top : i32)", "^done", FindingKind::Invalid),
    ];
    assert_caught(MLIR, MLIR_ANSWER, &flaws);
}

#[test]
fn a_wrong_phi_on_a_rare_path_is_found_with_any_seed_and_pointed_at() {
    let flawed = changed(TAC_ANSWER, "phi(n1, n2)", "phi(n1, n1)");
    for seed in 0..8 {
        let grade = grade_with(TAC, &flawed, GradeOptions { seed: Some(seed), ..GradeOptions::default() });
        assert_eq!((grade.mark, grade.findings[0].diagnostic.line), (Mark::Wrong, 13), "{}", words(&grade));
        assert!(words(&grade).contains("the value that comes from B3"), "{}", words(&grade));
    }
}

#[test]
fn a_path_that_no_trial_reaches_passes_only_by_proof() {
    let original = "func f(x) { r = 1\nif x * x * 31 + x == 900000000054321 { r = 2 }\nreturn r }";
    let answer = "func f(x) {\nA: if x * x * 31 + x != 900000000054321 goto C\nB: goto C\nC: r = phi(1, 2)\nreturn r }";
    assert_eq!(grade_one(original, answer).mark, Mark::Right);
    let grade = grade_one(original, &changed(answer, "phi(1, 2)", "phi(1, 1)"));
    assert_eq!((grade.mark, grade.findings[0].kind), (Mark::Undecided, FindingKind::NotShown));
}

#[test]
fn the_original_is_no_answer() {
    for original in [LLVM, TAC, MLIR] {
        assert_eq!(grade_one(original, original).mark, Mark::Wrong);
    }
}

#[test]
fn the_original_under_another_name_is_no_answer() {
    let wrapper = "func.func @clip(%x: i32, %top: i32) -> i32 {
      %r = call @inner(%x, %top) : (i32, i32) -> i32
      return %r : i32
    }";
    let grade = grade_one(MLIR, &format!("{wrapper}\n{}", changed(MLIR, "@clip", "@inner")));
    assert_eq!((grade.mark, grade.findings[0].kind), (Mark::Wrong, FindingKind::SlotLeft));
}

#[test]
fn a_right_value_in_the_wrong_place_is_not_blamed() {
    let original = "s = 0; i = 1\nwhile i < n % 9 { s = s + i; i = i + 1 }\nreturn s";
    let answer = "A: s0 = 0; i0 = 1\nB: i1 = phi(i0, i2)\ns1 = phi(s0, i2)\nif i1 >= n % 9 goto C\ni2 = i1 + 1; goto B\nC: return s1";
    let grade = grade_one(original, answer);
    assert_eq!((grade.mark, grade.findings[0].diagnostic.line), (Mark::Wrong, 3), "{}", words(&grade));
}
