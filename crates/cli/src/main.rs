//! The command line: all of Phiground's I/O, and none of its logic.

mod arguments;
mod grading;
mod progress;
mod render;
mod running;
mod threads;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::{Arguments, Verb};
use phiground::ir::Diagnostic;
use phiground::{Lesson, Translation};

/// mimalloc asks the system for huge pages, which spares a large input most of its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// An input text, and the name by which diagnostics refer to it.
struct Source {
    name: String,
    text: String,
}

/// The bytes that a command prints, and its exit status.
struct Reply {
    output: Vec<u8>,
    status: u8,
}

fn main() -> ExitCode {
    run(&Arguments::parse()).unwrap_or_else(|message| {
        render::failure(&message);
        ExitCode::FAILURE
    })
}

fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let Reply { output, status } = perform(&arguments.verb, &Source::open(arguments.input.as_deref())?)?;
    match &arguments.output {
        // An error leaves the file as it was, which may be the input itself.
        Some(_) if status == 1 => Ok(()),
        Some(path) => {
            fs::write(path, output).map_err(|error| format!("cannot write {}: {error}", path.display()))
        }
        None => match io::stdout().write_all(&output) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write: {error}")),
            _ => Ok(()),
        },
    }?;
    Ok(status.into())
}

fn perform(verb: &Verb, source: &Source) -> Result<Reply, String> {
    let text = &source.text;
    threads::start(text.len());
    let Translation { text: output, diagnostics } = match verb {
        Verb::Translate { job, verify_diagnostics: false } => phiground::translate(text, job),
        Verb::Translate { job, verify_diagnostics: true } => {
            let translation = phiground::translate(text, job);
            Translation {
                diagnostics: phiground::unmet_expectations(text, &translation.diagnostics),
                ..translation
            }
        }
        Verb::Report { options, split } => {
            let report = phiground::report(text, options, *split);
            let errors = report
                .diagnostics
                .iter()
                .map(|diagnostic| &diagnostic.in_bytes)
                .filter(|found| found.is_error());
            Translation {
                text: serde_json::to_string_pretty(&report).unwrap_or_default() + "\n",
                diagnostics: errors.cloned().collect(),
            }
        }
        Verb::Explain { options, json } => match phiground::explain(text, options) {
            Ok(facts) => {
                let text = match json {
                    true => serde_json::to_string_pretty(&facts).unwrap_or_default() + "\n",
                    false => facts.to_string(),
                };
                Translation { text, diagnostics: facts.diagnostics() }
            }
            Err(diagnostics) => Translation { text: String::new(), diagnostics },
        },
        Verb::Teach(options) => match Lesson::for_transcript(text, options) {
            Ok(mut lesson) => Translation { text: lesson.transcript(), diagnostics: lesson.diagnostics() },
            Err(diagnostics) => Translation { text: String::new(), diagnostics },
        },
        Verb::Run(options) => return Ok(running::run(source, options)),
        Verb::Grade { submissions, options, json } => {
            return grading::grade(source, submissions, options, *json);
        }
        Verb::Compare { candidate, options } => {
            return Ok(running::compare(source, &Source::open(candidate.as_deref())?, options));
        }
    };
    render::diagnostics(&source.name, text, &diagnostics);
    Ok(Reply { output: output.into(), status: diagnostics.iter().any(Diagnostic::is_error).into() })
}

impl Source {
    fn open(path: Option<&Path>) -> Result<Self, String> {
        let name = path.map_or("<stdin>".into(), |path| path.display().to_string());
        let bytes = read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
        // A byte-order mark stays in the text, since LLVM and MLIR refuse it and the readers must say so.
        let encoding = encoding_rs::Encoding::for_bom(&bytes).map_or(encoding_rs::UTF_8, |found| found.0);
        let text = match encoding.decode_without_bom_handling(&bytes).0 {
            // Most texts need no copy.
            Cow::Borrowed(_) => String::from_utf8(bytes).unwrap_or_default(),
            decoded => decoded.into_owned(),
        };
        Ok(Self { name, text })
    }
}

fn read(path: Option<&Path>) -> io::Result<Vec<u8>> {
    // This many bytes exceed the limit on a text in any encoding. Stopping there keeps an endless input from filling
    // memory.
    const MAX_BYTES_READ: u64 = 2 * phiground::MAX_TEXT_BYTES as u64 + 8;
    let mut bytes = Vec::new();
    match path {
        Some(path) => {
            let file = File::open(path)?;
            bytes.reserve(file.metadata()?.len().min(MAX_BYTES_READ) as usize);
            file.take(MAX_BYTES_READ).read_to_end(&mut bytes)?
        }
        None => io::stdin().take(MAX_BYTES_READ).read_to_end(&mut bytes)?,
    };
    Ok(bytes)
}
