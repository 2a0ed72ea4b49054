//! IR that was copied along with prompts and banners.

use phiground::Language;

use crate::{assert_tolerated, read, result_of};

const LLVM: &str = "define i64 @next(i64 %n) {\n  %m = add i64 %n, 1\n  ret i64 %m\n}";
const MLIR: &str = "module {\n  func.func @next(%n: i64) -> i64 {\n    %c = arith.constant 1 : i64\n    \
                    %m = arith.addi %n, %c : i64\n    return %m : i64\n  }\n}";

/// Each pair is the text that precedes the IR in a paste, and the text that follows the IR.
const SURROUNDINGS: &[(&str, &str)] = &[
    (
        "julia> next(n) = n + 1\nnext (generic function with 1 method)\n\njulia> @code_llvm next(1)\n",
        "\njulia> next(1)\n2",
    ),
    ("Python 3.12.1 on linux\n>>> @njit\n... def f(n):\n...     return n + 1\n>>> print(module)\n", "\n>>> "),
    ("In [1]: x = 1\n   ...: print(module)\n", "\n\nIn [2]:"),
    (
        "----------LLVM DUMP <next>----------\n",
        "\n==========\n----------ASSEMBLY----------\n\t.text\n==========",
    ),
    ("(gdb) call M->dump()\n", "\n$1 = void\n(gdb)"),
    ("(lldb) p M->dump()\n", "\n(lldb) "),
    ("PS C:\\Users\\user> cat next.ll\n", "\nPS C:\\Users\\user>"),
    ("C:\\work>type next.ll\n", "\nC:\\work>"),
    ("user@lab:~/hw 3$ ./compiler next.c\nwarning: unused x\n", "\nada@lab:~/hw 3$"),
    ("(venv) [user@lab hw]# make\n", ""),
    ("user@mac hw % cat next.ll\n", "\nada@mac hw %"),
    ("", "\nbash-5.2$ "),
    ("```\n$ cat next.ll\n", "\n```"),
];

#[test]
fn the_ir_between_prompts_is_read_in_its_own_language() {
    for (before, after) in SURROUNDINGS {
        for (ir, language) in [(LLVM, Language::Llvm), (MLIR, Language::Mlir)] {
            let text = [before, ir, after].concat();
            assert_tolerated(&text, "a prompt or a banner");
            assert_eq!(read(&text, false).language, language, "{text}");
            assert_eq!(result_of(&text, "next", 4), "5");
        }
    }
}

#[test]
fn the_functions_of_a_kaleidoscope_session_can_call_each_other() {
    let text = "ready> def twice(x)\n  x + x;\n\
        ready> Read function definition:define double @twice(double %x) {\n  %y = fadd double %x, %x\n  ret double %y\n}\n\
        ready> twice(1);\nEvaluated to 2.000000\n\
        ready> ready> Read function definition:\n\
        define double @again(double %x) {\n  %y = call double @twice(double %x)\n  ret double %y\n}\nready>";
    assert_eq!(read(text, false).verifier.tolerated_faults.len(), 1);
    assert_eq!(result_of(text, "again", 3).parse(), Ok(6.0));
}

#[test]
fn other_text_beside_the_ir_gets_the_advice_to_delete_it() {
    for stray in
        ["mylang> compile(next)", "result = compile(next)", "Output:", "Here is my IR", "[INFO] done"]
    {
        for (ir, language) in [(LLVM, Language::Llvm), (MLIR, Language::Mlir)] {
            for text in [format!("{stray}\n{ir}"), format!("{ir}\n{stray}")] {
                let compilation = read(&text, false);
                assert_eq!((compilation.verifier.ok, compilation.language), (false, language), "{text}");
                let notes = &compilation.verifier.diagnostics[0].notes;
                assert!(notes.iter().any(|note| note.message.contains("delete it")), "{text}\n{notes:?}");
            }
        }
    }
}

#[test]
fn a_line_of_ir_is_never_taken_for_a_prompt() {
    crate::printed("func.func private @f(tuple<tuple<tuple<i32\n>>>\n)");
}
