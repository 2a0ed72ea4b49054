//! What makes us quick must have no bearing on the result.

use phiground::{Job, Options, Target, translate};

use crate::generate::{Form, generate};
use crate::tape::Tape;

fn promoted(text: &str) -> String {
    let job = Job { target: Target::Ir, options: Options::default(), split: false, report: false };
    let translation = translate(text, &job);
    assert_eq!(translation.diagnostics, []);
    translation.text
}

/// One module of several programs, which share only their intrinsics.
fn large_module(form: Form) -> String {
    let (mut text, mut seed) = (String::new(), 0);
    while text.lines().count() < 12_000 {
        let program = generate(form, &mut Tape::random(seed));
        let lines = program.lines().filter(|line| seed == 0 || !line.starts_with("declare void @llvm."));
        let renamed = lines.map(|line| line.replace('@', &format!("@p{seed}_")) + "\n");
        text.extend(renamed.map(|line| line.replace(&format!("@p{seed}_llvm."), "@llvm.")));
        seed += 1;
    }
    text
}

#[test]
fn a_line_that_was_seen_before_reads_as_it_would_the_first_time() {
    for form in [Form::Mlir, Form::Llvm] {
        let text = large_module(form);
        // Each line's number, written in spaces and tabs before its last word, makes it unlike any other.
        let unlike = text.lines().enumerate().map(|(number, line)| {
            let gap = format!(" {number:b}").replace('0', " ").replace('1', "\t");
            line.rsplit_once(' ').map_or(line.into(), |(start, end)| [start, &gap, end].concat()) + "\n"
        });
        assert!(promoted(&text) == promoted(&unlike.collect::<String>()), "{form:?}");
    }
}

#[test]
fn the_number_of_threads_does_not_show() {
    for form in [Form::Mlir, Form::Llvm] {
        let text = large_module(form);
        let [one, several] = [1, 5].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| promoted(&text))
        });
        assert!(one == several, "{form:?}");
    }
}
