//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use phiground::{Emit, Job, Language, Options, Syntax, Target};

pub struct Arguments {
    /// `None` stands for the standard stream.
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub verify_diagnostics: bool,
    pub job: Job,
}

impl Arguments {
    /// Exits with status 2 on wrong usage.
    pub fn parse() -> Self {
        let matches = command().get_matches();
        let (verb, matches) = matches.subcommand().expect("a command is required");
        let target = if verb == "asm" { Target::Assembly } else { Target::Ir };
        let options = Options {
            passes: passes(matches).or((target == Target::Ir).then(Vec::new)),
            syntax: chosen(matches, "syntax"),
            emit: chosen(matches, "emit"),
            language: chosen(matches, "language"),
        };
        let path = |id: &str| chosen::<PathBuf>(matches, id).filter(|path| path.as_os_str() != "-");
        let (split, report) = (matches.get_flag("split-input-file"), matches.get_flag("report"));
        Self {
            input: path("input"),
            output: path("output"),
            verify_diagnostics: matches.get_flag("verify-diagnostics"),
            job: Job { target, options, split, report },
        }
    }
}

fn command() -> Command {
    let emit = [("mlir", Emit::Mlir), ("generic", Emit::Generic)];
    let syntax = [("att", Syntax::Att), ("intel", Syntax::Intel)];
    Command::new("phiground")
        .version(env!("CARGO_PKG_VERSION"))
        .about("SSA construction for MLIR and LLVM IR")
        .after_help("Exit status: 0 for success, 1 for an error in the input, 2 for wrong usage.")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(verb("opt", "Verify IR, run passes on it and print it", "none").arg(choice(
            "emit",
            emit,
            "Print MLIR in custom or generic form [default: the language read]",
        )))
        .subcommand(verb("asm", "Run passes on IR and print x86-64 assembly", "sroa,mem2reg").arg(choice(
            "syntax",
            syntax,
            "The assembler's syntax [default: att]",
        )))
}

/// A command with the flags that all have.
fn verb(name: &'static str, about: &'static str, default_passes: &str) -> Command {
    let flag = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
    };
    let path = |id: &'static str| Arg::new(id).value_name("FILE").value_parser(value_parser!(PathBuf));
    let passes = phiground::passes();
    let names =
        passes.iter().map(|pass| PossibleValue::new(pass.name)).chain([PossibleValue::new("").hide(true)]);
    let languages = [("mlir", Language::Mlir), ("llvm", Language::Llvm)];
    Command::new(name)
        .about(about)
        .args([
            path("input").required(true).help("The file to read, or - for standard input"),
            path("output").short('o').help("Write to this file instead of standard output"),
            Arg::new("passes")
                .long("passes")
                .value_name("A,B")
                .value_delimiter(',')
                .value_parser(PossibleValuesParser::new(names))
                .action(ArgAction::Append)
                .help(format!(
                    "The passes to run, in order; --passes= means none [default: {default_passes}]"
                )),
            choice("language", languages, "The language of the input [default: told from the text]"),
            flag("report", "Say what became of each slot and why, and warn of reads before writes"),
            flag("split-input-file", "Treat what lies between `// -----` lines as files of their own"),
            flag(
                "verify-diagnostics",
                "Succeed if the diagnostics are those that `expected-error` comments name",
            ),
        ])
        .args(passes.iter().map(|pass| {
            let flag = flag(pass.name, pass.summary).help_heading("Passes, run in the order given");
            flag.action(ArgAction::Append).num_args(0).default_missing_value(pass.name)
        }))
}

fn choice<T: Copy + Send + Sync + 'static>(
    name: &'static str,
    cases: [(&'static str, T); 2],
    help: &'static str,
) -> Arg {
    let value_for = move |word: String| cases[usize::from(word == cases[1].0)].1;
    Arg::new(name)
        .long(name)
        .help(help)
        .value_parser(PossibleValuesParser::new(cases.map(|it| it.0)).map(value_for))
}

fn chosen<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Option<T> {
    matches.try_get_one(id).ok().flatten().cloned()
}

/// The passes that `--passes` and flags such as `--mem2reg` name, in their order on the command line.
fn passes(matches: &ArgMatches) -> Option<Vec<String>> {
    let mut named = Vec::new();
    for id in phiground::passes().iter().map(|pass| pass.name).chain(["passes"]) {
        let names = matches.get_many::<String>(id).into_iter().flatten().cloned();
        named.extend(matches.indices_of(id).into_iter().flatten().zip(names));
    }
    named.sort();
    (!named.is_empty()).then(|| named.into_iter().map(|it| it.1).filter(|name| !name.is_empty()).collect())
}
