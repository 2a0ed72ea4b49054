//! `functions` and `run` speak of TAC in the names that the user wrote.

use phiground::{Argument, RunOptions, functions, run};

const TEXT: &str = "func f(n, x_1) { while n { x_1 = x_1 + n; x = n; n = x - 1 }\nreturn x_1 }";

#[test]
fn parameters_are_listed_as_written() {
    for (text, expected) in [(TEXT, ["n", "x_1"]), ("return a₀ - b", ["a₀", "b"])] {
        let parameters = functions(text, None).remove(0).parameters;
        assert_eq!(parameters.iter().map(|parameter| &parameter.name).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn refusals_use_the_written_names() {
    let refusal = |entry: &str, arguments: [&str; 2]| {
        let args = arguments.map(|text| Argument::Text(text.into())).into();
        let options = RunOptions { entry: Some(entry.into()), args, ..RunOptions::default() };
        run(TEXT, &options).diagnostics.remove(0).message
    };
    assert!(refusal("f", ["z", "1"]).starts_with("'z' is not a value for n,"));
    assert!(refusal("f", ["1", "z"]).starts_with("'z' is not a value for x_1,"));
    assert_eq!(refusal("g", ["1", "1"]), "no function g is defined");
}
