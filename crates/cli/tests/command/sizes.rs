//! Work that can grow faster than the text stops at a limit, and only the function at fault is given up.

use phiground::ir::limits::*;

use crate::crowded::assert_short_and_right;
use crate::limits::{assert_limit, capped, capped_output, lines};

const SMALL: &str = "define i32 @small(i32 %x) {\n  %cell = alloca i32\n  store i32 %x, ptr %cell\n  \
    br label %next\nnext:\n  %y = load i32, ptr %cell\n  ret i32 %y\n}\n";

/// A loop around a switch in which each case changes a variable of its own. The variables have several types, and
/// the cases come up in a scattered order, so the result tells whether each value reached its merge.
fn option_parser(cases: usize) -> String {
    let ty = |n: usize| ["i8", "i32", "i64", "i1"][n % 4];
    let slots = lines(cases, |n| format!("%s{n} = alloca {0}\nstore {0} 1, ptr %s{n}", ty(n)));
    let table = lines(cases, |n| format!("i128 {n}, label %case{n}"));
    let bodies = lines(cases, |n| {
        let ty = ty(n);
        format!(
            "case{n}:\n%old{n} = load {ty}, ptr %s{n}\n%by{n} = trunc i128 %trip to {ty}\n\
             %new{n} = add {ty} %old{n}, %by{n}\nstore {ty} %new{n}, ptr %s{n}\nbr label %join"
        )
    });
    let sum = lines(cases, |n| {
        format!(
            "%v{n} = load {0}, ptr %s{n}\n%z{n} = zext {0} %v{n} to i128\n%t{n} = trunc i128 %z{n} to i32\n\
             %m{n} = mul i32 %h{n}, 31\n%h{1} = add i32 %m{n}, %t{n}",
            ty(n),
            n + 1
        )
    });
    format!(
        "define i32 @result() {{\nentry:\n{slots}br label %loop\n\
         loop:\n%trip = phi i128 [0, %entry], [%next, %join]\n%square = mul i128 %trip, %trip\n\
         %choice = urem i128 %square, {}\nswitch i128 %choice, label %join [\n{table}]\n{bodies}\
         join:\n%next = add i128 %trip, 1\n%more = icmp ult i128 %next, 900\nbr i1 %more, label %loop, label %end\n\
         end:\n%h0 = add i32 0, 0\n{sum}ret i32 %h{cases}\n}}\n",
        cases + 7
    )
}

#[test]
fn a_wide_merge_takes_instructions_by_its_cases_and_computes_the_same() {
    const CASES: usize = 240;
    assert_short_and_right(&option_parser(CASES), 50 * CASES);
}

/// Without the loop, most edges pass each variable's first value, which is the same constant for many variables.
#[test]
fn a_wide_merge_of_constants_sets_them_once() {
    const CASES: usize = 240;
    let once = option_parser(CASES)
        .replace("phi i128 [0, %entry], [%next, %join]", "load volatile i128, ptr @trip")
        .replace("br i1 %more, label %loop, label %end", "br label %end");
    assert_short_and_right(&format!("@trip = global i128 11\n{once}"), 50 * CASES);
}

#[test]
fn too_many_merges_keep_the_slots_of_their_function_alone() {
    let promoted = |cases| capped_output("opt --mem2reg --report", &(option_parser(cases) + SMALL));
    assert!(!promoted(500).printed.contains("alloca"));
    let past = promoted(MAX_MERGE_OPERANDS.isqrt() + 1);
    assert!(
        past.errors.contains("%s0 is kept: placing the merges of this function would take the text past")
    );
    assert!(past.errors.contains("%cell is promoted") && !past.has_failed);
}

/// Each rung of one side has all the later rungs of the other side in its frontier.
#[test]
fn quadratic_frontiers_count_against_the_limit_on_merges() {
    let ladder = |rungs| {
        let left = lines(rungs, |n| format!("if a goto right{n}x"));
        let right = lines(rungs, |n| format!("right{n}x: sum = sum + 1"));
        format!("sum = 0\n{left}{right}return sum")
    };
    let verdicts = |rungs| capped_output("opt --mem2reg --report", &ladder(rungs)).errors;
    assert!(verdicts(500).contains("sum is promoted"));
    assert!(verdicts(4000).contains("limit of 5,000,000 merge operands"));
}

#[test]
fn a_slot_stays_whole_if_its_pieces_times_its_copies_are_too_many() {
    let copied = |count: usize| {
        let stores =
            lines(count, |n| format!("%f{n} = getelementptr i32, ptr %all, i64 {n}\nstore i32 1, ptr %f{n}"));
        let copy =
            format!("call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %all, i64 {}, i1 false)\n", 4 * count);
        format!(
            "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\ndefine void @f(ptr %out) {{\n\
             %all = alloca {{ {}i32 }}\n{stores}{}ret void\n}}",
            "i32, ".repeat(count - 1),
            copy.repeat(count)
        )
    };
    let verdicts = |count| capped_output("opt --sroa --mem2reg --report", &copied(count)).errors;
    assert!(verdicts(50).contains("%all is split"));
    assert!(
        verdicts(2000).contains("%all is kept: splitting it would take the text past the limit of 2,000,000")
    );
}

#[track_caller]
fn assert_back_end_refuses(text: &str, other_function: &str) {
    let output = capped_output("asm", text);
    // TAC writes a function's name without a sigil.
    let name = if text.contains("@large") { "@large" } else { "large" };
    let message = format!("cannot compile {name}: its machine code would pass the limit of");
    assert!(output.errors.contains(&message) && output.has_failed, "{:.2000}", output.errors);
    assert!(output.printed.contains(&format!("\n{other_function}:")));
}

#[test]
fn too_much_machine_code_is_refused() {
    let calls = |count: usize| {
        format!(
            "!wide = memref<{}i8>\nfunc.func private @use(!wide)\nfunc.func @large(%m: !wide) {{\n{}return\n}}\n\
             func.func @small() {{\nreturn\n}}",
            "?x".repeat(500),
            "call @use(%m) : (!wide) -> ()\n".repeat(count)
        )
    };
    assert!(capped("asm", &calls(3)).unwrap().contains("\nlarge:"));
    assert_back_end_refuses(&calls(20_000), "small");
}

/// Each early return cuts the live range of every value, and the result of an `invoke` cannot be spilled early.
#[test]
fn too_many_live_ranges_are_refused() {
    let live = |count: usize| {
        let inputs = lines(count, |n| {
            format!("%v{n} = invoke i1 @input() to label %got{n} unwind label %pad\ngot{n}:")
        });
        let exits = lines(count, |n| {
            format!("br i1 %stops, label %exit{n}, label %on{n}\nexit{n}:\nret void\non{n}:")
        });
        let outputs = lines(count, |n| format!("store volatile i1 %v{n}, ptr %out"));
        format!(
            "declare i1 @input()\ndeclare i32 @__gxx_personality_v0(...)\n\
             define void @large(i1 %stops, ptr %out) personality ptr @__gxx_personality_v0 {{\n\
             {inputs}{exits}{outputs}ret void\npad:\n%thrown = landingpad {{ ptr, i32 }} cleanup\nret void\n}}\n{SMALL}"
        )
    };
    assert!(capped("asm", &live(40)).unwrap().contains("\nlarge:"));
    assert_back_end_refuses(&live(1500), "small");
}

#[test]
fn a_long_name_cannot_be_multiplied_past_the_limit() {
    let name = "g".repeat(200_000);
    let stores = lines(10_000, |n| format!("%p{n} = load ptr, ptr %holder\nstore i8 1, ptr %p{n}"));
    let text = format!(
        "@{name} = global i8 0\ndefine void @large() {{\n%holder = alloca ptr\nstore ptr @{name}, ptr %holder\n\
         {stores}ret void\n}}\n{SMALL}"
    );
    assert_back_end_refuses(&text, "small");
}

#[test]
fn number_of_functions_globals_and_modules() {
    assert_limit(1000, MAX_BODIES + 1, "limit of 200,000 functions", |count| "module {}\n".repeat(count));
}

#[test]
fn lanes_of_all_splat_masks() {
    let most = (MAX_SPLAT_LANES / MAX_MASK_LANES) as usize;
    assert_limit(2, most + 1, "lanes in masks that are splats", |masks| {
        let shuffles = lines(masks, |n| {
            let lanes = MAX_MASK_LANES as usize - n;
            format!("%v{n} = shufflevector <1 x i8> undef, <1 x i8> undef, <{lanes} x i32> zeroinitializer")
        });
        format!("define void @f() {{\n{shuffles}ret void\n}}")
    });
}

#[test]
fn number_of_sections_held_at_once() {
    let sections = |count| vec!["return 7"; count].join("\n// -----\n");
    assert_eq!(capped("run", &sections(MAX_SECTIONS_HELD)).unwrap(), "7\n");
    assert!(capped("run", &sections(MAX_SECTIONS_HELD + 1)).unwrap_err().contains("limit of 4,000 sections"));
}

#[test]
fn explain_goes_on_past_a_function_that_is_too_large() {
    assert!(capped("explain", &option_parser(100)).unwrap().starts_with("result: merges"));
    let text = option_parser(500) + SMALL;
    for (verb, of_small) in
        [("explain", "small: merges"), ("explain --json", "\"name\": \"small\""), ("explain --steps", "cell")]
    {
        let output = capped_output(verb, &text);
        assert!(output.errors.contains("@result is too large to explain: it passes the limit of 250,000"));
        assert!(output.printed.contains(of_small) && output.has_failed, "{verb}: {}", output.printed);
    }
    assert!(capped("explain --function=small", &text).is_ok());
}

#[test]
fn the_steps_of_a_long_function_are_all_told() {
    let transcript = capped("explain --steps", &"x = x + 1\n".repeat(5000)).unwrap();
    assert!(transcript.contains("`x` is assigned. Push `x₄₉₉₉`."));
}

#[test]
fn steps_pass_over_a_function_whose_transcript_would_take_too_long() {
    // The poison that stands for an unwritten slot exists only while it has a use, so each load must be printed.
    let loads: String =
        (0..10_000).map(|load| format!("%v{load} = memref.load %x[] : memref<i8>\n")).collect();
    let text = format!(
        "func.func @long() {{\n%x = memref.alloca() : memref<i8>\n{loads}return\n}}
        func.func @short() {{\n%y = memref.alloca() : memref<i8>\nreturn\n}}"
    );
    let output = capped_output("explain --steps", &text);
    assert!(output.errors.contains("error: @long is too large to explain"), "{}", output.errors);
    assert!(output.printed.contains("`y`"), "{}", output.printed);
}
