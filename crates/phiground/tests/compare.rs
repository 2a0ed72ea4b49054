//! What `compare` concludes: about globals, unknown functions, pointer arguments and the parameters of TAC.

use phiground::{Agreement, CompareOptions, Progress, compare, compare_with_progress};

fn verdicts(original: &str, candidate: &str) -> Vec<(Agreement, String)> {
    let comparison = compare(original, candidate, &CompareOptions::default());
    comparison.functions.into_iter().map(|function| (function.verdict, function.summary)).collect()
}

#[test]
fn progress_counts_the_functions_from_none_to_all() {
    let text = "func a(x) { return x }\nfunc b(x) { return x }";
    let mut reports = Vec::new();
    compare_with_progress(text, text, &CompareOptions::default(), |progress| reports.push(progress));
    assert_eq!(reports, [0, 1, 2].map(|done| Progress { done, total: 2 }));
}

#[test]
fn no_trial_sees_what_an_earlier_one_stored() {
    let original = "@pair = global [2 x i32] [i32 7, i32 0]
        define i32 @take(i32 %x) {
          %old = load i64, ptr @pair
          %wide = sext i32 %x to i64
          store i64 %wide, ptr @pair
          %same = icmp eq i64 %old, 7
          %result = zext i1 %same to i32
          ret i32 %result
        }";
    let found = verdicts(original, "define i32 @take(i32 %x) {\n  ret i32 1\n}");
    assert_eq!(found[0].0, Agreement::Agree, "{found:?}");
}

#[test]
fn a_global_counts_whichever_program_writes_it() {
    let program = |start: i32, code: &str| {
        format!("@g = global i32 {start}\ndefine void @f() {{\n  {code}\n  ret void\n}}")
    };
    let store = "store i32 2, ptr @g";
    for (original, candidate, ours, theirs) in [
        (program(1, store), program(1, ""), 2, 1),
        (program(1, ""), program(1, store), 1, 2),
        (program(1, ""), program(3, ""), 1, 3),
    ] {
        let summary = format!("The original leaves {ours} in @g, and the candidate leaves {theirs} in @g.");
        assert_eq!(verdicts(&original, &candidate), [(Agreement::Differ, summary)]);
    }
    assert_eq!(verdicts(&program(1, store), &program(2, ""))[0].0, Agreement::Agree);
}

/// Compares two programs, and returns the verdict on the first function with its summary.
fn verdict(original: &str, candidate: &str) -> (Agreement, String) {
    verdicts(original, candidate).remove(0)
}

#[test]
fn parameters_without_a_func_line_pair_by_name() {
    let original = "return lo - hi * x1 + x";
    for right in
        ["return x₀ + lo₀ - hi₀ * x1₀", "return x0 - hi0 * x10 + lo0", "return x_1 - x1_1 * hi_1 + lo_1"]
    {
        assert_eq!(verdict(original, right).0, Agreement::Agree, "{right}");
        assert_eq!(verdict(right, original).0, Agreement::Agree, "{right}");
    }
    assert_eq!(verdict(original, "return hi₀ - lo₀ * x1₀ + x₀").0, Agreement::Differ);
}

#[test]
fn a_parameter_that_one_side_never_reads_still_gets_values() {
    assert_eq!(verdict("t = b; return a", "return a0").0, Agreement::Agree);
    assert_eq!(verdict("return a", "return b0 - b0 + a0").0, Agreement::Agree);
    assert_eq!(verdict("return a", "return b0").0, Agreement::Differ);
}

#[test]
fn tac_is_reported_in_its_own_names() {
    let text = compare("func f(n) { print n }", "func f(n) { m = 0; print m }", &CompareOptions::default())
        .to_string();
    assert_eq!(
        text,
        "f: differ on n = 1\n  The original prints \"1\\n\", and the candidate prints \"0\\n\".\n"
    );
}

#[test]
fn the_order_and_the_arguments_of_unknown_calls_count() {
    let original = "while more() { log(read()) }\nprint 1\nclose()";
    assert_eq!(
        verdict(original, "L: if more() == 0 goto M\nx = read(); log(x); goto L\nM: print 1; close()").0,
        Agreement::Agree
    );
    for (wrong, words) in [
        ("while more() { log(read() + 1) }\nprint 1\nclose()", "calls log("),
        ("while more() { log(read()) }\nprint 1", "makes no such call"),
        ("while more() { log(read()) }\nclose()\nprint 1", "after 0 bytes of output"),
    ] {
        let (agreement, summary) = verdict(original, wrong);
        assert!(agreement == Agreement::Differ && summary.contains(words), "{summary}");
    }
}

#[test]
fn an_unknown_function_reads_and_writes_through_its_pointers() {
    let program = |before: &str, result: &str| {
        format!(
            "declare void @update(ptr)
            define i32 @f(i32 %x) {{
              %cell = alloca i32
              store i32 {before}, ptr %cell
              call void @update(ptr %cell)
              %after = load i32, ptr %cell
              ret i32 {result}
            }}"
        )
    };
    let original = program("%x", "%after");
    assert_eq!(
        verdict(&original, &original.replace("%cell =", "%other = alloca i64\n%cell =")).0,
        Agreement::Agree
    );
    assert_eq!(verdict(&original, &program("0", "%after")).0, Agreement::Differ);
    assert_eq!(verdict(&original, &program("%x", "%x")).0, Agreement::Differ);
}

#[test]
fn a_result_that_depends_on_an_address_is_no_counterexample() {
    let original = "define i64 @f() {
          %spare = alloca i32
          %cell = alloca i32
          %number = ptrtoint ptr %cell to i64
          ret i64 %number
        }";
    let (agreement, summary) = verdict(original, &original.replace("%spare = alloca i32", ""));
    assert_eq!(agreement, Agreement::Inconclusive);
    assert!(summary.ends_with("the original depends on where its objects lie."), "{summary}");
}

#[test]
fn undef_in_tac_is_like_a_variable_that_was_never_assigned() {
    let original = "func f(c) { if c { x = 1 }\nreturn x & 0 }";
    let candidate =
        "func f(c) {\nA: if c goto B else goto C\nB: goto C\nC: x = phi(undef, 1)\nreturn x & 0 }";
    assert_eq!(verdict(original, candidate).0, Agreement::Agree);
}

#[test]
fn a_few_trials_among_many_skipped_ones_are_no_agreement() {
    let program = "func f(n) { return 1 / (n > 0 && n < 4) }";
    let (agreement, summary) = verdict(program, program);
    assert_eq!(agreement, Agreement::Inconclusive);
    assert!(summary.starts_with("Nothing was shown: only 3 trials"), "{summary}");
}

#[test]
fn lists_are_made_for_code_that_follows_pointers() {
    let original = "%node = type { i32, ptr }
        define i32 @last(ptr %list) {
        entry:
          br label %loop
        loop:
          %node = phi ptr [ %list, %entry ], [ %next, %loop ]
          %link = getelementptr %node, ptr %node, i32 0, i32 1
          %next = load ptr, ptr %link
          %end = icmp eq ptr %next, null
          br i1 %end, label %done, label %loop
        done:
          %key = load i32, ptr %node
          ret i32 %key
        }";
    let same = compare(original, original, &CompareOptions::default()).functions.remove(0);
    assert!(same.verdict == Agreement::Agree && same.agreed > 250, "{}", same.summary);
    assert_eq!(
        verdict(original, &original.replace("i32, ptr %node\n", "i32, ptr %list\n")).0,
        Agreement::Differ
    );
}

#[test]
fn an_array_is_made_of_the_type_that_is_loaded_and_holds_its_index() {
    let program = "define double @at(ptr %array, i32 %index) {
          %address = getelementptr double, ptr %array, i32 %index
          %element = load double, ptr %address
          ret double %element
        }";
    let same = compare(program, program, &CompareOptions::default()).functions.remove(0);
    assert!(same.verdict == Agreement::Agree && same.agreed > 150, "{}", same.summary);
}

#[test]
fn a_returned_allocation_is_compared_by_its_contents() {
    let original = "declare ptr @malloc(i64)
        define ptr @boxed(i32 %x) {
          %box = call ptr @malloc(i64 4)
          store i32 %x, ptr %box
          ret ptr %box
        }";
    assert_eq!(verdict(original, original).0, Agreement::Agree);
    assert_eq!(verdict(original, &original.replace("store i32 %x", "store i32 0")).0, Agreement::Differ);
}

#[test]
fn a_program_that_never_returns_is_compared_as_far_as_it_runs() {
    let counter = |step: &str| format!("i = 0\nL: print i\ni = i + {step}\ngoto L");
    assert_eq!(verdict(&counter("1"), &counter("2 - 1")).0, Agreement::Agree);
    assert_eq!(verdict(&counter("1"), &counter("1 + i / 50")).0, Agreement::Differ);
}

#[test]
fn a_block_that_no_made_up_pointer_gets_through_leaves_the_verdict_open() {
    let program = |parameter: &str, code: &str| {
        format!(
            "define i32 @f(i1 %c, {parameter}) {{\nbr i1 %c, label %a, label %b\na:\n{code}\nret i32 %r\nb:\nret i32 0\n}}"
        )
    };
    let far_load = program("ptr %p", "%far = getelementptr i32, ptr %p, i32 900\n%r = load i32, ptr %far");
    let (agreement, summary) = verdict(&far_load, &far_load);
    assert!(
        agreement == Agreement::Inconclusive && summary.contains("nothing was shown about %a"),
        "{summary}"
    );
    // This block is undefined whatever the arguments are, so there is nothing to show about it.
    let division = program("i32 %n", "%r = sdiv i32 %n, 0");
    assert_eq!(verdict(&division, &division).0, Agreement::Agree);
}
