//! What a right answer may leave, and how findings are worded.

use phiground::{FindingKind, GradeOptions, Mark, Placement, grade};

use crate::{changed, grade_one, grade_with, promoted, words};

fn pruned() -> GradeOptions {
    GradeOptions { placement: Some(Placement::Pruned), ..GradeOptions::default() }
}

#[test]
fn tac_without_a_phi_is_ssa_if_each_assignment_is_alone_and_dominates_its_uses() {
    let original = "func f(n) { n = n + 1\nif n > 3 { m = n; return m }\nreturn n }";
    let right = grade_one(original, "func f(n0) { n1 = n0 + 1\nif n1 > 3 { m = n1; return m }\nreturn n1 }");
    assert!(right.mark == Mark::Right && right.findings.is_empty(), "{}", words(&right));
    assert!(words(&grade_one(original, original)).starts_with("n is assigned a second time"));
    let undominated = "func f(c) { if c { x = 1 }\nreturn x }";
    assert!(words(&grade_one(undominated, undominated)).starts_with("the definition of x does not dominate"));
}

#[test]
fn findings_on_tac_use_no_words_of_mlir() {
    let original = "func g(n) { return n }\nfunc f(n) { if n { x = g(n) } else { x = 2 }\nprint x }";
    let answer = "func g(n) { return n }\nfunc f(n₀) {\nA: if n₀ goto B else goto C\nB: x₀ = g(n₀); goto D\nC: x₁ = 2\nD: x₂ = φ(x₀, x₁)\nprint x₂ }";
    assert_eq!(grade_one(original, answer).mark, Mark::Right);
    for (from, to) in [
        ("φ(x₀, x₁)", "φ(x₁, x₀)"),
        ("φ(x₀, x₁)", "φ(x₀, undef)"),
        ("print x₂", "print x₀"),
        ("print x₂", "print x₂ / (n₀ - 1)"),
        ("print x₂", "E: goto E"),
        ("x₁ = 2", "x₁ = x₁"),
        ("g(n₀)", "g(n₀, 1)"),
        ("func g(n) { return n }", ""),
        ("func g(n) { return n }", "func g(n) { return n }\nfunc g(n) { return n }"),
        ("f(n₀)", "f(n₀, m)"),
        ("func g", "fnuc g"),
    ] {
        let grade = grade_one(original, &changed(answer, from, to));
        let text = words(&grade);
        assert_eq!(grade.mark, Mark::Wrong, "{to}");
        for foreign in
            ["%", "@", "^", "_0", "i64", "poison", "an argument that", "slot", "func.", " op ", "MLIR"]
        {
            assert!(!text.contains(foreign), "{foreign} in {text}");
        }
    }
}

#[test]
fn a_rearranged_answer_is_right_by_trials() {
    let grade = grade_one(
        "if a < b { m = a * 2 } else { m = b }\nreturn m",
        "if b0 <= a0 { return b0 }\nreturn a0 + a0",
    );
    assert_eq!((grade.mark, grade.functions_tested), (Mark::Right, 1), "{}", words(&grade));
}

#[test]
fn what_only_a_stronger_promotion_removes_may_stay_or_go() {
    let llvm = "define i32 @f(float %x, i1 %c) {
        entry:
          %pair = alloca { i32, i32 }
          %punned = alloca float
          store float %x, ptr %punned
          %bits = load i32, ptr %punned
          %second = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
          store i32 %bits, ptr %second
          br label %later
        later:
          %late = alloca i32
          %v = load i32, ptr %second
          store i32 %v, ptr %late
          %r = load i32, ptr %late
          ret i32 %r
        }";
    let mlir = "func.func @f(%c: i1, %x: i32) -> i32 {
          %unused = memref.alloca() : memref<i32>
          %cell = memref.alloca() : memref<i32>
          scf.if %c { memref.store %x, %cell[] : memref<i32> }
          %r = memref.load %cell[] : memref<i32>
          return %r : i32
        }";
    for original in [llvm, mlir] {
        let kept = grade_one(original, original);
        assert!(kept.mark == Mark::Right && kept.summary.contains("optional slot"), "{}", kept.summary);
        assert_eq!(grade_one(original, &promoted(original)).mark, Mark::Right);
    }
}

#[test]
fn a_slot_that_promotion_frees_must_go_too() {
    let original = "define i32 @f(i32 %x) {
          %cell = alloca i32
          %pointer = alloca ptr
          store ptr %cell, ptr %pointer
          %p = load ptr, ptr %pointer
          store i32 %x, ptr %p
          %r = load i32, ptr %cell
          ret i32 %r
        }";
    let half = "define i32 @f(i32 %x) {\n%cell = alloca i32\nstore i32 %x, ptr %cell\n%r = load i32, ptr %cell\nret i32 %r\n}";
    assert_eq!(grade_one(original, half).summary, "line 2: %cell can be promoted, and is still a stack slot");
}

#[test]
fn a_slot_that_only_speculation_frees_may_stay() {
    let program = |choice: &str| {
        format!(
            "define i32 @f(i1 %c, ptr %other) {{\n%cell = alloca i32\nstore i32 7, ptr %cell\n{choice}\nret i32 %r\n}}"
        )
    };
    let original = program("%p = select i1 %c, ptr %cell, ptr %other\n%r = load i32, ptr %p");
    let freed =
        program("%a = load i32, ptr %cell\n%b = load i32, ptr %other\n%r = select i1 %c, i32 %a, i32 %b");
    let [original, freed] = [original, freed]
        .map(|text| text.replace(", ptr %other)", ")").replace("%other", "@g") + "\n@g = global i32 1");
    assert_eq!(grade_one(&original, &freed).mark, Mark::Right);
}

#[test]
fn needless_phis_are_named_and_fail_only_under_pruned_placement() {
    let original = "func f(c, k) { if c { t = 1 } else { t = 2 }\nreturn k }";
    let with = |phi: &str| {
        format!("func f(c, k) {{\nA: if c goto B else goto C\nB: t0 = 1; goto D\nC: t1 = 2\nD: {phi} }}")
    };
    for (phi, reason) in [
        ("t2 = φ(t0, t1); return k", "the φ t2 is needless: nothing that matters reads it"),
        ("k1 = φ(k, k); return k1", "the φ k1 is needless: it is always k"),
    ] {
        let lenient = grade_one(original, &with(phi));
        assert_eq!((lenient.mark, words(&lenient).trim()), (Mark::Right, reason));
        let strict = grade_with(original, &with(phi), pruned());
        assert_eq!((strict.mark, strict.findings[0].kind), (Mark::Wrong, FindingKind::NeedlessPhi));
    }
}

#[test]
fn pruned_placement_may_leave_a_phi_with_equal_operands() {
    let program = |start: &str, again: &str, end: &str| {
        format!(
            "define i32 @f(i32 %x, i1 %c) {{\na:\n{start}\nbr i1 %c, label %b, label %d\nb:\n{again}\nbr label %d\nd:\n{end}\nret i32 %r\n}}"
        )
    };
    let store = "store i32 %x, ptr %cell";
    let [start, load] = [&format!("%cell = alloca i32\n{store}"), "%r = load i32, ptr %cell"];
    let answer = program("", "", "%r = phi i32 [ %x, %a ], [ %x, %b ]");
    assert_eq!(grade_with(&program(start, store, load), &answer, pruned()).mark, Mark::Right);
    assert_eq!(grade_with(&program(start, "", load), &answer, pruned()).mark, Mark::Wrong);
}

#[test]
fn a_bad_original_marks_nobody() {
    for original in ["", "func f( {"] {
        let grading = grade(original, &["return 1"], &GradeOptions::default());
        assert!(!grading.original_errors.is_empty() && grading.submissions.is_empty());
    }
}

#[test]
fn addresses_match_by_their_offsets() {
    let program = |indices: &str| {
        format!(
            "define i32 @f(ptr %p, i64 %i) {{\n%at = getelementptr {indices}\n%r = load i32, ptr %at\nret i32 %r\n}}"
        )
    };
    let original = program("{ i32, i32 }, ptr %p, i64 %i, i32 1");
    assert_eq!(grade_one(&original, &program("[2 x i32], ptr %p, i64 %i, i64 1")).functions_proved, 1);
    assert_eq!(grade_one(&original, &program("[2 x i32], ptr %p, i64 %i, i64 0")).mark, Mark::Wrong);
    assert_eq!(grade_one(&original, &program("[3 x i32], ptr %p, i64 %i, i64 1")).mark, Mark::Wrong);
}
