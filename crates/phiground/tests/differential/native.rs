//! Assembles, links and runs a listing.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The alarm ends a program that was miscompiled into an endless loop.
const DRIVER: &str = "#include <stdio.h>\n#include <unistd.h>\nlong entry(void);\n\
    int main(void) { alarm(10); printf(\"%ld\\n\", entry()); }\n";

/// The compiled `main`, which prints the result of `entry`.
pub static DRIVER_OBJECT: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential-driver.c");
    std::fs::write(&source, DRIVER).unwrap();
    let object = source.with_extension("o");
    output(Command::new("cc").arg("-c").arg(&source).arg("-o").arg(&object)).unwrap();
    object
});

/// Returns what the program prints, followed by the result of `entry`.
pub fn run(listing: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("listing.s");
    let program = folder.path().join("program");
    std::fs::write(&source, listing).unwrap();
    output(
        Command::new("cc")
            .arg(&source)
            .arg(&*DRIVER_OBJECT)
            .args(["-lm", "-Wa,--fatal-warnings", "-o"])
            .arg(&program),
    )?;
    output(&mut Command::new(program))
}

/// Returns the standard output of `command` if the command succeeds, or else its status and standard error.
pub fn output(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr))),
    }
}
