//! `compare` loads the globals once for all its trials, and reports its progress.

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
