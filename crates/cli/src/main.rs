//! The command line: all of Phiground's I/O, and none of its logic.

mod arguments;
mod render;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::{Arguments, Verb};
use phiground::ir::Diagnostic;
use phiground::{Lesson, Translation};

/// It asks for huge pages, which spares a large input most of its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            render::failure(&message);
            ExitCode::FAILURE
        }
    }
}

/// Returns whether the input was free of errors.
fn run(arguments: &Arguments) -> Result<bool, String> {
    let name = arguments.input.as_deref().map_or("<stdin>".into(), Path::to_string_lossy);
    let bytes = read(arguments.input.as_deref()).map_err(|error| format!("cannot read {name}: {error}"))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let translation = perform(&arguments.verb, &text);
    render::diagnostics(&name, &text, &translation.diagnostics);
    let is_valid = !translation.diagnostics.iter().any(Diagnostic::is_error);
    match &arguments.output {
        // A failure leaves the file as it was, which may be the input itself.
        Some(_) if !is_valid => Ok(()),
        Some(path) => fs::write(path, translation.text)
            .map_err(|error| format!("cannot write {}: {error}", path.display())),
        None => match io::stdout().write_all(translation.text.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write: {error}")),
            _ => Ok(()),
        },
    }?;
    Ok(is_valid)
}

fn perform(verb: &Verb, text: &str) -> Translation {
    match verb {
        Verb::Translate { job, verify_diagnostics: false } => phiground::translate(text, job),
        Verb::Translate { job, verify_diagnostics: true } => {
            let translation = phiground::translate(text, job);
            Translation {
                diagnostics: phiground::unmet_expectations(text, &translation.diagnostics),
                ..translation
            }
        }
        Verb::Explain { options, json } => {
            Translation::from(phiground::explain(text, options).map(|facts| match json {
                true => serde_json::to_string_pretty(&facts).unwrap_or_default() + "\n",
                false => facts.to_string(),
            }))
        }
        Verb::Teach(options) => {
            Translation::from(Lesson::new(text, options).map(|mut lesson| lesson.transcript()))
        }
    }
}

fn read(path: Option<&Path>) -> io::Result<Vec<u8>> {
    // Enough to be past the limit in any encoding, and to keep an endless input from filling memory.
    const MOST: u64 = 2 * phiground::MAX_TEXT_BYTES as u64 + 8;
    let mut bytes = Vec::new();
    match path {
        Some(path) => {
            let file = File::open(path)?;
            bytes.reserve(file.metadata()?.len().min(MOST) as usize);
            file.take(MOST).read_to_end(&mut bytes)?
        }
        None => io::stdin().take(MOST).read_to_end(&mut bytes)?,
    };
    Ok(bytes)
}
