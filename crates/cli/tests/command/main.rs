//! Tests of the `phiground` command as a whole process.

mod crowded;
mod grading;
mod limits;
mod report;
mod sizes;
mod terminal;

const PHIGROUND: &str = env!("CARGO_BIN_EXE_phiground");

fn file_with(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}
