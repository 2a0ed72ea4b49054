//! The file tests under `tests/cases`. `docs/testing.md` describes their comment lines.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use libtest_mimic::{Arguments, Failed, Trial};

const ENTRY_MAIN: &str =
    "#include <stdio.h>\nlong entry(void);\nint main(void) { printf(\"%ld\\n\", entry()); }\n";

/// The directives of the `filecheck` crate that must find something in the output.
const POSITIVE_CHECKS: [&str; 4] = ["check:", "sameln:", "nextln:", "unordered:"];
/// The remaining directives, which even an empty output satisfies.
const OTHER_CHECKS: [&str; 2] = ["not:", "regex:"];

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
    let files =
        walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let trials = files
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| ["mlir", "ll", "tac"].iter().any(|known| extension == *known))
        })
        .map(|path| {
            let name = path.strip_prefix(&root).unwrap().display().to_string();
            Trial::test(name, move || Case::new(path).check())
        });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

struct Case {
    path: PathBuf,
    text: String,
}

impl Case {
    fn new(path: PathBuf) -> Self {
        Self { text: String::from_utf8_lossy(&fs::read(&path).unwrap()).into(), path }
    }

    fn comments(&self) -> impl Iterator<Item = &str> {
        self.text.lines().filter_map(|line| line.strip_prefix("// ").or(line.strip_prefix("; ")))
    }

    /// Returns the rest of each comment line that starts with `key` and a colon.
    fn directives(&self, key: &str) -> Vec<&str> {
        self.comments()
            .filter_map(|comment| comment.strip_prefix(key)?.strip_prefix(':'))
            .map(str::trim)
            .collect()
    }

    fn check(&self) -> Result<(), Failed> {
        let runs = self.directives("RUN");
        let prints = self.directives("PRINTS");
        if runs.is_empty() && prints.is_empty() {
            return Err("the file has neither a RUN nor a PRINTS line".into());
        }
        self.compare_output(&runs)?;
        if !prints.is_empty() {
            self.interpret(&prints)?;
            self.execute(&prints)?;
        }
        Ok(())
    }

    fn phiground<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_phiground"));
        command.current_dir(self.path.parent().unwrap()).env_remove("CLICOLOR_FORCE");
        command.args(arguments).arg(self.path.file_name().unwrap()).output().unwrap()
    }

    /// Compares what the `RUN` commands print with the `.out` file. A case whose commands succeed silently has no
    /// such file.
    fn compare_output(&self, runs: &[&str]) -> Result<(), Failed> {
        let mut actual = String::new();
        for run in runs {
            let output = self.phiground(run.split_whitespace());
            if run.contains("--verify-diagnostics") {
                succeeded(run, &output)?;
                continue;
            }
            if runs.len() > 1 {
                actual += &format!("==== {run}\n");
            }
            actual += &String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat());
            match output.status.code() {
                Some(0) => self.check_rereading(run, &output)?,
                Some(status @ (1 | 3 | 4)) => actual += &format!("exit status {status}\n"),
                _ => return succeeded(run, &output),
            }
        }
        // The intent is checked first, so that `BLESS` cannot freeze an output that contradicts it.
        self.check_intent(&actual)?;
        let path = self.path.with_extension("out");
        if std::env::var_os("BLESS").is_some() && !actual.is_empty() {
            fs::write(&path, &actual)?;
        }
        assert_same_text(&path.display().to_string(), &actual, &fs::read_to_string(&path).unwrap_or_default())
    }

    /// Matches `output` against the case's `check:` lines, which say what in the output is the point of the case.
    fn check_intent(&self, output: &str) -> Result<(), Failed> {
        let mut checker = filecheck::CheckerBuilder::new();
        let mut has_positive_check = false;
        for comment in self.comments() {
            let is_positive = POSITIVE_CHECKS.iter().any(|key| comment.starts_with(key));
            if is_positive || OTHER_CHECKS.iter().any(|key| comment.starts_with(key)) {
                if !checker.directive(comment)? {
                    return Err(format!("`{comment}` is not a well-formed directive").into());
                }
                has_positive_check |= is_positive;
            }
        }
        if !output.is_empty() && !has_positive_check {
            return Err("the case freezes an output, but has no `check:` line to state its point".into());
        }
        let (is_met, explanation) = checker.finish().explain(output, filecheck::NO_VARIABLES)?;
        if is_met { Ok(()) } else { Err(format!("the output fails a line of intent:\n{explanation}").into()) }
    }

    /// Whatever `opt` prints must read back, and print the same again.
    fn check_rereading(&self, run: &str, first: &Output) -> Result<(), Failed> {
        if !run.starts_with("opt") {
            return Ok(());
        }
        let folder = tempfile::tempdir()?;
        let printed = folder.path().join("printed");
        fs::write(&printed, &first.stdout)?;
        let flags =
            run.split_whitespace().filter(|flag| flag.starts_with("--emit") || *flag == "--split-input-file");
        let second = Case::new(printed).phiground(["opt"].into_iter().chain(flags));
        succeeded("reading the output back", &second)?;
        assert_same_text(
            "the output read back",
            &String::from_utf8_lossy(&second.stdout),
            &String::from_utf8_lossy(&first.stdout),
        )
    }

    fn has_main(&self) -> bool {
        self.text.contains("@main(") || self.text.contains("func main(")
    }

    /// The C or C++ file that the program is linked with, if it has one.
    fn sibling(&self) -> Option<PathBuf> {
        ["c", "cpp"]
            .into_iter()
            .map(|extension| self.path.with_extension(extension))
            .find(|path| path.exists())
    }

    fn passes_flag(&self) -> String {
        format!("--passes={}", self.directives("PASSES").first().unwrap_or(&"sroa,mem2reg"))
    }

    /// Checks that the interpreter prints `lines`, before and after the passes.
    fn interpret(&self, lines: &[&str]) -> Result<(), Failed> {
        if self.sibling().is_some() || !self.directives("NATIVE").is_empty() {
            return Ok(());
        }
        // After the output comes the result, which for `main` is the exit status.
        let wanted = lines.join("\n") + if self.has_main() { "\n0\n" } else { "\n" };
        for passes in ["--passes=", &self.passes_flag()] {
            let what = format!("run {passes}");
            let output = self.phiground(["run", passes]);
            succeeded(&what, &output)?;
            assert_same_text(&what, &String::from_utf8_lossy(&output.stdout), &wanted)?;
        }
        Ok(())
    }

    /// Checks that the assembled program prints `lines`: with no passes, and with passes in both syntaxes.
    fn execute(&self, lines: &[&str]) -> Result<(), Failed> {
        let passes = self.passes_flag();
        let folder = tempfile::tempdir()?;
        let is_cpp = self.path.with_extension("cpp").exists();
        let compiler = if is_cpp { "c++" } else { "cc" };
        let driver = if is_cpp { "driver.cpp" } else { "driver.c" };
        let [listing, driver, program] =
            ["listing.s", driver, "program"].map(|name| folder.path().join(name));
        let default_driver = if self.has_main() { "" } else { ENTRY_MAIN };
        fs::write(&driver, self.sibling().map_or(Ok(default_driver.into()), fs::read_to_string)?)?;
        succeeded(compiler, &Command::new(compiler).current_dir(&folder).arg("-c").arg(&driver).output()?)?;
        for flags in [["--passes=", "--syntax=att"], [&passes, "--syntax=att"], [&passes, "--syntax=intel"]] {
            let what = format!("asm {}", flags.join(" "));
            let assembly = self.phiground(["asm"].into_iter().chain(flags));
            succeeded(&what, &assembly)?;
            fs::write(&listing, assembly.stdout)?;
            let mut link = Command::new(compiler);
            link.arg(&listing)
                .arg(driver.with_extension("o"))
                .args(["-lm", "-Wa,--fatal-warnings", "-o"])
                .arg(&program);
            succeeded(&format!("{compiler} after {what}"), &link.output()?)?;
            let output = Command::new(&program).output()?;
            succeeded(&format!("the program from {what}"), &output)?;
            assert_same_text(&what, &String::from_utf8_lossy(&output.stdout), &(lines.join("\n") + "\n"))?;
        }
        Ok(())
    }
}

fn succeeded(what: &str, output: &Output) -> Result<(), Failed> {
    match output.status.success() {
        true => Ok(()),
        false => {
            Err(format!("{what}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr)).into())
        }
    }
}

fn assert_same_text(what: &str, actual: &str, wanted: &str) -> Result<(), Failed> {
    if actual == wanted {
        return Ok(());
    }
    let line = actual.lines().zip(wanted.lines()).take_while(|(a, b)| a == b).count();
    let [actual, wanted] = [actual, wanted].map(|text| text.lines().nth(line).unwrap_or("(the end)"));
    Err(format!("{what} differs at line {}\n     got: {actual}\n  wanted: {wanted}", line + 1).into())
}
