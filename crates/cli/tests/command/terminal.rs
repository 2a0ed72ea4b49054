//! Tests of the command's help, its colours, and its behaviour in pipes.

use std::process::{Command, Stdio};

use crate::{PHIGROUND, file_with};

#[test]
fn help_names_every_pass() {
    let help = Command::new(PHIGROUND).args(["opt", "--help"]).output().unwrap();
    assert!(help.status.success());
    let help = String::from_utf8(help.stdout).unwrap();
    assert!(phiground::passes().iter().all(|pass| help.contains(pass.name) && help.contains(pass.summary)));
}

#[test]
fn the_summaries_of_the_passes_are_in_plain_words() {
    for pass in phiground::passes() {
        let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        assert!(!pass.summary.as_bytes().windows(2).any(is_hump), "a name from the code: {}", pass.summary);
    }
}

#[test]
fn diagnostics_are_coloured_only_where_colours_are_wanted() {
    let file = file_with("return 1 +");
    for forced in [false, true] {
        let mut command = Command::new(PHIGROUND);
        command.env_clear().envs(forced.then_some(("CLICOLOR_FORCE", "1")));
        let errors = String::from_utf8(command.arg("opt").arg(file.path()).output().unwrap().stderr).unwrap();
        assert!(errors.contains("return 1 +"), "{errors}");
        assert_eq!(errors.contains('\u{1b}'), forced, "{errors}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let file = file_with("print 1");
    for verb in ["opt", "asm", "run", "explain"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(PHIGROUND);
        let output =
            command.arg(verb).arg(file.path()).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{verb}: {output:?}");
    }
}
