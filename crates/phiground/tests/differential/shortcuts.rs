//! Tests that the shortcuts taken for speed have no bearing on the result.

use phiground::{Emit, Job, Options, Target, Translation, translate};

use crate::generate::{Form, generate};
use crate::tape::Tape;

fn translated(text: &str, options: &Options) -> Translation {
    translate(text, &Job { target: Target::Ir, options: options.clone(), split: false, report: false })
}

fn promoted(text: &str) -> String {
    let translation = translated(text, &Options::default());
    assert_eq!(translation.diagnostics, []);
    translation.text
}

/// One module of several programs, which share only their intrinsics.
fn large_module(form: Form) -> String {
    let mut text = String::new();
    let mut seed = 0;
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

/// A switch prints its default region in another place than it reads it in, if the form is generic.
fn functions_inside_a_switch() -> String {
    let ops: String = (0..5000).map(|n| format!("%{n} = arith.constant 1 : i8\n")).collect();
    let [a, b] = ["a", "b"]
        .map(|name| format!("{{ builtin.module {{ func.func @{name}() {{ {ops} return }} }} scf.yield }}"));
    format!("%c = arith.constant 0 : index\nscf.index_switch %c case 0 {a} default {b}")
}

#[test]
fn the_number_of_threads_does_not_show() {
    let generic = Options { emit: Some(Emit::Generic), ..Options::default() };
    for (text, options) in [
        (large_module(Form::Mlir), Options::default()),
        (large_module(Form::Llvm), Options::default()),
        (functions_inside_a_switch(), generic),
    ] {
        let [one, several] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| translated(&text, &options).text)
        });
        assert!(!one.is_empty() && one == several, "{}", &text[..100]);
    }
}

#[test]
fn each_repeat_of_a_line_counts_towards_the_limit_on_aliases() {
    // Each line expands to about 100,000 bytes.
    let count = phiground_ir::limits::MAX_EXPANDED_BYTES / 80_000;
    let lines = |op: &str| (0..count).map(|n| format!("%v{n} = {op}\n")).collect::<String>();
    let fields = vec!["i8"; 25_000].join(", ");
    let numbers = vec!["10"; 25_000].join(", ");
    let alloca = lines("alloca %T");
    let constant = lines("llvm.mlir.constant(#a) : !llvm.array<25000 x i64>");
    for text in [
        format!("%T = type [2 x {{{fields}}}]\ndefine void @f() {{\n{alloca} ret void\n}}"),
        format!("#a = [{numbers}]\nllvm.func @f() {{\n{constant} llvm.return\n}}"),
    ] {
        let errors = translated(&text, &Options::default()).diagnostics;
        assert!(errors.iter().any(|error| error.message.contains("expand past the limit")), "{errors:?}");
    }
}
