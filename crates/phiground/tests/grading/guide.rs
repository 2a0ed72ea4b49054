//! Grades each guided example of the page against its own promotion.

use phiground::{Agreement, CompareOptions, GradeOptions, Mark, Placement, compare};

use crate::{grade_with, promoted};

#[test]
fn each_guided_example_agrees_with_its_promotion_and_grades_it_right() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/src/guide");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension != "ts")).collect();
    assert!(paths.len() >= 15);
    for path in paths {
        let original = std::fs::read_to_string(&path).unwrap();
        let answer = promoted(&original);
        let comparison = compare(
            &original,
            &answer,
            &CompareOptions { count: Some(60), fuel: Some(20_000), ..CompareOptions::default() },
        );
        assert_eq!(comparison.verdict, Some(Agreement::Agree), "{}: {comparison}", path.display());
        let pruned = GradeOptions { placement: Some(Placement::Pruned), ..GradeOptions::default() };
        let grade = grade_with(&original, &answer, pruned);
        assert_eq!(
            (grade.mark, grade.functions_tested),
            (Mark::Right, 0),
            "{}: {}",
            path.display(),
            grade.summary
        );
    }
}
