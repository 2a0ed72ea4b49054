//! Functions that keep far more values live than there are registers. The listing must grow with the text, and not
//! with values times edges, and it must compute what the interpreter does without any pass.

use std::process::Command;

use fastrand::Rng;

use crate::limits::{capped, lines};

const VARIABLES: usize = 120;
/// Variable `n` has type `TYPES[n % 5]`.
const TYPES: [&str; 5] = ["i64", "i8", "double", "i32", "i128"];

/// Compiles a text, and checks the length of its listing and the `i32` that its function `@result` returns.
#[track_caller]
pub fn assert_short_and_right(text: &str, most_lines: usize) {
    let listing = capped("asm", text).unwrap();
    assert!(listing.lines().count() < most_lines, "{} lines", listing.lines().count());

    let folder = tempfile::tempdir().unwrap();
    let driver = "#include <stdio.h>\nint result(void);\nint main(void) { printf(\"%d\\n\", result()); }";
    std::fs::write(folder.path().join("main.c"), driver).unwrap();
    std::fs::write(folder.path().join("result.s"), listing).unwrap();
    assert!(Command::new("cc").current_dir(&folder).args(["main.c", "result.s"]).status().unwrap().success());
    let printed = Command::new(folder.path().join("a.out")).output().unwrap().stdout;
    assert_eq!(String::from_utf8(printed).unwrap(), capped("run --passes=", text).unwrap());
}

/// Changes one or two variables. Copies, swaps and late uses of an old value make live ranges overlap.
fn statement(rng: &mut Rng, id: usize) -> String {
    let first = rng.usize(..VARIABLES);
    let second = (first + TYPES.len() * rng.usize(1..VARIABLES / TYPES.len())) % VARIABLES;
    let ty = TYPES[first % TYPES.len()];
    let (add, constant) = if ty == "double" { ("fadd", "0.5") } else { ("add", "7") };
    let store = |value: &str, variable: usize| format!("store {ty} {value}, ptr %v{variable}\n");
    let [a, b, sum] = ["left", "right", "sum"].map(|name| format!("%{name}{id}"));
    let stores = match rng.u8(..10) {
        0 => store(&b, first),
        1 => store(constant, first),
        2 | 3 => store(&b, first) + &store(&a, second),
        4 | 5 => store(&sum, first) + &store(&a, second),
        _ => store(&sum, first),
    };
    format!(
        "{a} = load {ty}, ptr %v{first}\n{b} = load {ty}, ptr %v{second}\n{sum} = {add} {ty} {a}, {b}\n{stores}"
    )
}

/// Counts a step, and defines `%dice{id}` from the count. The last step leaves for `%end`.
fn step(id: usize) -> String {
    format!(
        "%old{id} = load i32, ptr %steps\n%new{id} = add i32 %old{id}, 1\nstore i32 %new{id}, ptr %steps\n\
         %mixed{id} = mul i32 %new{id}, -1640531535\n%dice{id} = lshr i32 %mixed{id}, 16\n\
         %done{id} = icmp ugt i32 %new{id}, 700\nbr i1 %done{id}, label %end, label %go{id}\ngo{id}:\n"
    )
}

/// A function that sets the variables, runs `blocks` from `%b0` to `%end`, and returns a hash of the variables.
fn function(blocks: &str) -> String {
    let variables = lines(VARIABLES, |n| {
        let ty = TYPES[n % TYPES.len()];
        let fraction = if ty == "double" { ".0" } else { "" };
        format!("%v{n} = alloca {ty}\nstore {ty} {n}{fraction}, ptr %v{n}")
    });
    let hash = lines(VARIABLES, |n| {
        let ty = TYPES[n % TYPES.len()];
        let widen = match ty {
            "double" => format!("%bits{n} = bitcast double %last{n} to i64\n%wide{n} = zext i64 %bits{n}"),
            "i128" => format!("%wide{n} = bitcast i128 %last{n}"),
            _ => format!("%wide{n} = zext {ty} %last{n}"),
        };
        format!(
            "%last{n} = load {ty}, ptr %v{n}\n{widen} to i128\n%scaled{n} = mul i128 %hash{n}, 31\n\
             %hash{} = add i128 %scaled{n}, %wide{n}",
            n + 1
        )
    });
    format!(
        "define i32 @result() {{\n%steps = alloca i32\nstore i32 0, ptr %steps\n{variables}br label %b0\n{blocks}\
         end:\n%hash0 = add i128 0, 0\n{hash}%rest = urem i128 %hash{VARIABLES}, 1000000007\n\
         %short = trunc i128 %rest to i32\nret i32 %short\n}}\n"
    )
}

/// The lines that [`function`] may take for its variables.
const FIXED_LINES: usize = 30 * VARIABLES;

#[test]
fn an_interpreter_takes_instructions_by_its_cases() {
    const CASES: usize = 450;
    let mut rng = Rng::with_seed(1);
    let table = lines(CASES, |n| format!("i32 {n}, label %case{n}"));
    let cases: String =
        (0..CASES).map(|n| format!("case{n}:\n{}br label %b0\n", statement(&mut rng, n))).collect();
    let dispatch = format!(
        "b0:\n{}%code = urem i32 %dice0, {CASES}\nswitch i32 %code, label %b0 [\n{table}]\n",
        step(0)
    );
    assert_short_and_right(&function(&(dispatch + &cases)), FIXED_LINES + 15 * CASES);
}

#[test]
fn a_state_machine_takes_instructions_by_its_states() {
    const STATES: usize = 150;
    for seed in 0..2 {
        let mut rng = Rng::with_seed(seed);
        let state = |n| {
            format!(
                "b{n}:\n{}{}%jumps{n} = trunc i32 %dice{n} to i1\nbr i1 %jumps{n}, label %b{}, label %b{}\n",
                statement(&mut rng, n),
                step(n),
                rng.usize(..STATES),
                (n + 1) % STATES
            )
        };
        assert_short_and_right(
            &function(&(0..STATES).map(state).collect::<String>()),
            FIXED_LINES + 60 * STATES,
        );
    }
}

/// No register is live between two of the branches, so the allocator takes this function in several segments.
#[test]
fn a_long_run_of_branches_keeps_its_values() {
    const BRANCHES: usize = 1200;
    let mut rng = Rng::with_seed(2);
    let branch = |n| {
        format!(
            "b{n}:\n%tested{n} = load i64, ptr %v{}\n%taken{n} = trunc i64 %tested{n} to i1\n\
             br i1 %taken{n}, label %then{n}, label %b{next}\nthen{n}:\n{}br label %b{next}\n",
            TYPES.len() * rng.usize(..VARIABLES / TYPES.len()),
            statement(&mut rng, n),
            next = n + 1
        )
    };
    let branches: String = (0..BRANCHES).map(branch).collect();
    assert_short_and_right(
        &function(&format!("{branches}b{BRANCHES}:\nbr label %end\n")),
        FIXED_LINES + 25 * BRANCHES,
    );
}
