//! Sentences and counts that must be true of the program that they are about.

use phiground::{ExplainOptions, Lesson, Notation, Options, Placement, RunOptions, compile, explain, run};

#[test]
fn a_read_in_the_entry_before_any_assignment_counts_for_semi_pruned_placement() {
    let text = "top: b = a * 2\nagain: a = b\nif more() goto again\n";
    let options = ExplainOptions { placement: Some(Placement::SemiPruned), ..ExplainOptions::default() };
    let counts = explain(text, &options).unwrap().functions[0].merges;
    assert_eq!((counts.minimal, counts.semi_pruned, counts.pruned), (1, 1, 0));
}

#[test]
fn no_version_takes_the_name_of_another_variable() {
    let text = "n = 1\nn_1 = 2\nif c { n = 3; n_1 = n_1 + n }\nprint n, n_1\n";
    let ir = compile(text, &Options::default()).ir;
    assert!(ir.contains("n₃ ← φ(n₀, n₂)") && !ir.contains(" n₁"), "{ir}");

    let mut lesson = Lesson::new(text, &ExplainOptions::default()).unwrap();
    for step in 0..lesson.outline().contents.steps {
        let sentence = lesson.frame(step, Notation::Textbook).text;
        let is_about_n = sentence.contains("`n`");
        assert!(!is_about_n || !(sentence.contains("`n_1") || sentence.contains("`n₁`")), "{sentence}");
    }
}

#[test]
fn the_count_of_merges_is_the_number_that_the_verdicts_list() {
    let text = "func.func @f(%c: i1, %a: i8) -> i8 {
        %x = memref.alloca() : memref<i8>
        scf.execute_region { scf.if %c { memref.store %a, %x[] : memref<i8> } scf.yield }
        scf.while : () -> () { scf.condition(%c) } do {
          %old = memref.load %x[] : memref<i8>
          %new = arith.addi %old, %a : i8
          memref.store %new, %x[] : memref<i8>
          scf.yield
        }
        %r = memref.load %x[] : memref<i8>
        return %r : i8
      }";
    let report = compile(text, &Options::default()).verifier;
    assert_eq!(report.stages.last().unwrap().counts.merges, report.slots[0].merges.len());
}

#[test]
fn a_type_that_the_back_end_lacks_is_blamed_on_its_value_and_not_on_a_branch() {
    let text = "define void @f() {
        entry:
          br label %loop
        loop:
          %big = phi i100000 [ 0, %entry ], [ %big, %loop ]
          br label %loop
        }";
    let error = &compile(text, &Options::default()).codegen.diagnostics[0];
    assert!(error.message.ends_with("the type i100000, which %big has"), "{}", error.message);
    assert_eq!(error.line, 5);
}

#[test]
fn a_result_that_is_poison_comes_with_its_cause() {
    let text =
        "define i8 @main() {\n  %sum = add nsw i8 100, 100\n  %half = ashr i8 %sum, 1\n  ret i8 %half\n}";
    let poison = run(text, &RunOptions::default()).after.unwrap().poison.unwrap();
    assert!(poison.message.contains("overflows"), "{}", poison.message);
    assert_eq!(poison.line, 2);
    assert!(
        run(&text.replace("ret i8 %half", "ret i8 0"), &RunOptions::default())
            .after
            .unwrap()
            .poison
            .is_none()
    );
}

#[test]
fn an_unknown_op_is_explained_by_what_is_really_wrong() {
    let first_error = |ops: &str| {
        let text = format!("func.func @f(%c: i1, %a: i8) {{\n{ops}\n}} // }}");
        let error = compile(&text, &Options::default()).verifier.diagnostics.remove(0);
        error.notes.iter().fold(error.message, |all, note| all + " / " + &note.message)
    };
    assert!(first_error("scf.if %c {\nreturn").starts_with("a '}' is missing before this 'return'"));
    assert!(first_error("scf.if %c {\nelse {\n}\nreturn").starts_with("a '}' is missing before this 'else'"));
    assert!(first_error("scf.if %c {\nreturn\n}\nreturn").contains("from inside scf.if"));
    assert!(
        first_error("%b = arith.mul %a, %a : i8").ends_with("arith.muli for integers, arith.mulf for floats")
    );
}
