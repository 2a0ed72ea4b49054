//! Runs the command-line tools of LLVM 22 and MLIR 22.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::generate::Form;
use crate::native::{DRIVER_OBJECT, output};

const OPT: &str = "opt-22";
const CLANG: &str = "clang-22";
const MLIR_OPT: &str = "mlir-opt-22";
const MLIR_TRANSLATE: &str = "mlir-translate-22";

/// The passes of `mlir-opt` that take a generated program to the `llvm` dialect.
const LOWERING: &[&str] = &[
    "scf-forall-to-for",
    "convert-scf-to-cf",
    "expand-realloc",
    "memref-expand",
    "expand-strided-metadata",
    "lower-affine",
    "convert-scf-to-cf",
    "arith-expand",
    "math-expand-ops=ops=clampf",
    "convert-math-to-funcs",
    "convert-math-to-llvm",
    "convert-math-to-libm",
    "convert-to-llvm",
    "reconcile-unrealized-casts",
];

/// MLIR's runtime library, which lowered code calls to copy a strided memref.
static MLIR_RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| {
    // Clang keeps its resources in `lib/clang/22`, and the library is in that same `lib`.
    let resources = output(Command::new(CLANG).arg("-print-resource-dir")).unwrap();
    let libraries = Path::new(resources.trim()).join("../..").read_dir().unwrap();
    libraries
        .map(|entry| entry.unwrap().path())
        .find(|path| path.to_string_lossy().contains("libmlir_c_runner_utils.so"))
        .expect("libmlir_c_runner_utils.so is missing from LLVM's libraries")
});

/// Fails the test, with the names of the missing tools, unless all of them can be run.
pub fn require_all() {
    let is_missing = |tool: &&str| Command::new(tool).arg("--version").output().is_err();
    let missing: Vec<_> = [OPT, CLANG, MLIR_OPT, MLIR_TRANSLATE].into_iter().filter(is_missing).collect();
    assert!(
        missing.is_empty(),
        "Nothing was compared, since these tools are missing: {}.\n\
         On Debian or Ubuntu: apt install llvm-22 clang-22 mlir-22-tools",
        missing.join(", ")
    );
}

/// Has `opt` or `mlir-opt` verify `text`, run `passes` on it and print it.
pub fn optimise(form: Form, text: &str, passes: &[&str]) -> Result<String, String> {
    match form {
        Form::Mlir => {
            filter(Command::new(MLIR_OPT).args(passes.iter().map(|pass| format!("--{pass}"))), text)
        }
        Form::Llvm => {
            let pipeline = [passes, &["verify"]].concat().join(",");
            filter(Command::new(OPT).arg("-S").arg(format!("-passes={pipeline}")), text)
        }
    }
}

/// Builds a program with clang, unoptimised. Returns what the program prints, followed by the result of `@entry`.
pub fn build_and_run(form: Form, text: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let mut clang = Command::new(CLANG);
    clang.arg("-o").arg(&program).arg(&*DRIVER_OBJECT).args(["-Wl,--no-as-needed", "-lm"]);
    let llvm_ir = match form {
        Form::Llvm => text.to_owned(),
        Form::Mlir => {
            clang.arg(&*MLIR_RUNTIME).arg("-rpath").arg(MLIR_RUNTIME.parent().unwrap());
            filter(
                Command::new(MLIR_TRANSLATE).arg("--mlir-to-llvmir"),
                &optimise(form, &respelled_for_lowering(text), LOWERING)?,
            )?
        }
    };
    filter(clang.args(["-O0", "-w", "-x", "ir"]), &llvm_ir)?;
    output(&mut Command::new(program))
}

/// Replaces the few ops that MLIR 22 cannot lower, or lowers inexactly, with ops that compute the same.
fn respelled_for_lowering(text: &str) -> String {
    const DECLARATIONS: &str = "func.func private @expm1(f64) -> f64\nfunc.func private @expm1f(f32) -> f32\n\
        func.func private @log1p(f64) -> f64\nfunc.func private @log1pf(f32) -> f32\n";
    let lines: Vec<_> = text.lines().map(|line| respelled_math(line).unwrap_or(line.into())).collect();
    // An `alloca_scope` may have only one block, so MLIR cannot lower control flow inside it.
    let body = lines
        .join("\n")
        .replace("memref.alloca_scope.return", "scf.yield")
        .replace("memref.alloca_scope", "scf.execute_region")
        .replace("llvm.intr.ssa.copy", "llvm.freeze");
    DECLARATIONS.to_owned() + &body
}

/// Returns the replacement for a line of the form `%r = math.op %x : type`, if that op needs one.
fn respelled_math(line: &str) -> Option<String> {
    const INFINITE: u32 = 0x204;
    const NORMAL: u32 = 0x108;
    let [result, "=", op, operand, ":", ty] = line.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let class_test = |classes: u32| {
        format!("{result} = \"llvm.intr.is.fpclass\"({operand}) <{{bit = {classes} : i32}}> : ({ty}) -> i1")
    };
    match op.strip_prefix("math.")? {
        "isinf" => Some(class_test(INFINITE)),
        "isnormal" => Some(class_test(NORMAL)),
        // MLIR would compute `exp(x) - 1` and `log(1 + x)`, which round differently from the C library.
        function @ ("expm1" | "log1p") => {
            let suffix = if ty == "f32" { "f" } else { "" };
            Some(format!("{result} = func.call @{function}{suffix}({operand}) : ({ty}) -> {ty}"))
        }
        _ => None,
    }
}

/// Runs `command` with a file that holds `text` as its last argument, and returns what the command prints.
fn filter(command: &mut Command, text: &str) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    output(command.arg(file.path()))
}
