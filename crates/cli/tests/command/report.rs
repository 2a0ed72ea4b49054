//! `--report` function by function, as text and as JSON, and `--function`.

use std::process::{Command, Output};

use crate::{PHIGROUND, file_with};

const TEXT: &str = "define void @_Z4spini(i32 %0) { %2 = alloca i32 store volatile i32 %0, ptr %2 ret void }
define linkonce_odr void @_ZSt4idlev() { %1 = alloca i32 ret void }";

fn phiground(arguments: &[&str]) -> Output {
    let file = file_with(TEXT);
    Command::new(PHIGROUND).args(arguments).arg(file.path()).output().unwrap()
}

#[test]
fn each_function_opens_its_verdicts() {
    let errors = String::from_utf8(phiground(&["opt", "--mem2reg", "--report"]).stderr).unwrap();
    let notes = Vec::from_iter(errors.lines().filter_map(|line| line.strip_prefix("note: ")));
    let starts = [
        "in the function spin(int): 1 slot kept, 0 promoted",
        "%2 is kept",
        "in the library function std::idle(): 0 slots kept, 1 promoted",
        "%1 is promoted",
        "The slots have numbers for names",
    ];
    assert_eq!(notes.len(), starts.len(), "{errors}");
    assert!(notes.iter().zip(starts).all(|(note, start)| note.starts_with(start)), "{errors}");
}

#[test]
fn the_json_has_the_verdicts_within_their_functions() {
    let output = phiground(&["opt", "--mem2reg", "--report", "--json"]);
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["functions"][0]["slots"][0]["outcome"], "kept");
    assert_eq!(report["functions"][1]["name"], "std::idle()");
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn one_function_can_be_asked_for() {
    for verb in ["opt", "asm"] {
        let output = String::from_utf8(phiground(&[verb, "--function=spin"]).stdout).unwrap();
        assert!(output.contains("_Z4spini") && !output.contains("idle"), "{output}");
        assert_eq!(phiground(&[verb, "--function=spim"]).status.code(), Some(1));
    }
}
