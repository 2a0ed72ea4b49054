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
    let mlir = "func.func @f(%x: i32) -> i32 {
          %unused = memref.alloca() : memref<i32>
          return %x : i32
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

#[test]
fn a_plain_slot_of_mlir_must_go_wherever_it_stands_or_is_used() {
    let slot = "%cell = memref.alloca() : memref<i32>";
    let store = "memref.store %x, %cell[] : memref<i32>";
    let load = "%r = memref.load %cell[] : memref<i32>";
    for body in [
        format!("{slot}\nscf.if %c {{ {store} }}\n{load}"),
        format!("{slot}\nscf.for %i = %n to %n step %n {{ {store} }}\n{load}"),
        format!("%r = scf.execute_region -> i32 {{\n{slot}\n{store}\n{load}\nscf.yield %r : i32 }}"),
        format!("cf.br ^later\n^later:\n{slot}\n{store}\n{load}"),
    ] {
        let original =
            format!("func.func @f(%c: i1, %x: i32, %n: index) -> i32 {{\n{body}\nreturn %r : i32\n}}");
        let kept = grade_one(&original, &original);
        assert!(kept.mark == Mark::Wrong && kept.summary.contains("%cell can be promoted"), "{body}");
        assert_eq!(grade_one(&original, &promoted(&original)).mark, Mark::Right, "{body}");
    }
}

#[test]
fn a_slot_that_a_parallel_loop_writes_may_stay() {
    let original = "func.func @f(%x: i32, %n: index) -> i32 {
          %cell = memref.alloca() : memref<i32>
          scf.forall (%i) in (%n) { memref.store %x, %cell[] : memref<i32> }
          %r = memref.load %cell[] : memref<i32>
          return %r : i32
        }";
    assert!(promoted(original).contains("alloca"));
    assert_eq!(grade_one(original, &promoted(original)).mark, Mark::Right);
}

#[test]
fn a_first_version_that_is_never_assigned_is_an_input_of_the_original_too() {
    let original = "while n > 0 { s = s + n; n = n - 1 }\nreturn s";
    let answer = "A: goto B\nB: n1 = φ(n0, n2); s1 = φ(s0, s2)\nif n1 <= 0 goto D\nC: s2 = s1 + n1; n2 = n1 - 1; goto B\nD: return s1";
    for right in [answer, &promoted(original)] {
        assert_eq!(grade_one(original, right).functions_proved, 1, "{right}");
    }
    for (from, to) in [("s1 + n1", "s1 + n0"), ("return s1", "return s0"), ("φ(s0, s2)", "φ(s0, s1)")] {
        let grade = grade_one(original, &changed(answer, from, to));
        assert!(grade.mark == Mark::Wrong && words(&grade).contains("on n = "), "{to}: {}", words(&grade));
    }
}

#[test]
fn a_fragment_that_shows_no_value_needs_an_answer_with_the_same_arithmetic() {
    let original = "i = 0; j = 1\nL: j = j * 3; i = i + 1\nif i < 10 goto L";
    let answer =
        "i0 = 0; j0 = 1\nL: i1 = φ(i0, i2); j1 = φ(j0, j2)\nj2 = 3 * j1; i2 = i1 + 1\nif i2 < 10 goto L";
    assert_eq!(grade_one(original, answer).mark, Mark::Right);
    for flawed in [&changed(answer, "φ(j0, j2)", "φ(j0, j1)"), &changed(answer, "3 * j1", "3 * j0"), "x = 1"]
    {
        let grade = grade_one(original, flawed);
        assert!(
            grade.mark == Mark::Undecided && grade.summary.contains("returns no value"),
            "{}",
            grade.summary
        );
    }
}

#[test]
fn a_lost_list_of_constructors_is_noticed() {
    let answer = "@g = global i32 5
        define void @init() {\nstore i32 1, ptr @g\nret void\n}
        define i32 @main() {\n%r = load i32, ptr @g\nret i32 %r\n}\n";
    let list = "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr null }]";
    assert_eq!(grade_one(&format!("{answer}{list}"), answer).mark, Mark::Wrong);
}

#[test]
fn cases_that_feed_a_phi_alike_need_not_all_be_reached() {
    let original = "define i32 @f(i32 %x) {\n%bit = and i32 %x, 1\nret i32 %bit\n}";
    let answer = "define i32 @f(i32 %x) {
        start:
          %bit = and i32 %x, 1
          switch i32 %bit, label %odd [ i32 0, label %end  i32 2, label %end ]
        odd:
          br label %end
        end:
          %r = phi i32 [ 0, %start ], [ 0, %start ], [ 1, %odd ]
          ret i32 %r
        }";
    let grade = grade_one(original, answer);
    assert_eq!(grade.mark, Mark::Right, "{}", grade.summary);
}
