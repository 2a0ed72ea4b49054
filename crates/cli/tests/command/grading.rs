//! The table, the JSON and the exit statuses of `grade`.

use std::process::Command;

use crate::{PHIGROUND, file_with};

const ORIGINAL: &str = "x = a; x = x + 1; return x";
const RIGHT: &str = "x0 = a0; x1 = x0 + 1; return x1";

/// Runs `grade` on an original and its submissions, and returns the exit status and the standard output.
fn grade(flags: &[&str], texts: &[&str]) -> (Option<i32>, String) {
    let files: Vec<_> = texts.iter().map(|text| file_with(text)).collect();
    let paths = files.iter().map(|file| file.path());
    let output = Command::new(PHIGROUND).arg("grade").args(flags).args(paths).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_status_tells_a_wrong_answer_from_a_bad_original() {
    assert_eq!(grade(&[], &[ORIGINAL, RIGHT]).0, Some(0));
    assert_eq!(grade(&[], &[ORIGINAL, "x = = 1"]).0, Some(3));
    assert_eq!(grade(&[], &["x = = 1", RIGHT]).0, Some(1));
    assert_eq!(grade(&[], &[ORIGINAL]).0, Some(2));
}

#[test]
fn many_files_give_one_table() {
    let (status, table) = grade(&[], &[ORIGINAL, RIGHT, ORIGINAL, ""]);
    let second_column: Vec<_> = table.lines().filter_map(|line| line.split_whitespace().nth(1)).collect();
    assert_eq!((status, second_column), (Some(3), vec!["right", "wrong", "wrong", "of"]), "{table}");
    assert!(
        table.contains("line 1: x is assigned a second time") && table.ends_with("1 of 3 right\n"),
        "{table}"
    );
}

#[test]
fn json_has_the_file_the_mark_and_the_findings() {
    let (_, text) = grade(&["--json"], &[ORIGINAL, RIGHT, "return a0"]);
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    let [right, wrong] = [0, 1].map(|position| &json["submissions"][position]);
    assert!(right["file"].is_string() && right["mark"] == "right", "{text}");
    assert_eq!(wrong["findings"][0]["kind"], "differs");
    assert_eq!(wrong["findings"][0]["witness"]["arguments"][0]["name"], "a");
}
