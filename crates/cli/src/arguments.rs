//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use phiground::{
    Argument, CompareOptions, Emit, ExplainOptions, GradeOptions, Job, Language, Options, Placement,
    RunOptions, Syntax, Target,
};

use crate::grading::GRADE_STATUSES;
use crate::running::COMPARE_STATUSES;

pub struct Arguments {
    /// The file to read, or `None` for standard input.
    pub input: Option<PathBuf>,
    /// The file to write, or `None` for standard output.
    pub output: Option<PathBuf>,
    pub verb: Verb,
}

/// A subcommand with its options. `Translate` is `opt` or `asm`, `Report` is either with `--report --json`, and
/// `Teach` is `explain --steps`.
pub enum Verb {
    Translate { job: Job, verify_diagnostics: bool },
    Report { options: Options, split: bool },
    Explain { options: ExplainOptions, json: bool },
    Teach(ExplainOptions),
    Run(RunOptions),
    Compare { candidate: Option<PathBuf>, options: CompareOptions },
    Grade { submissions: Vec<PathBuf>, options: GradeOptions, json: bool },
}

impl Arguments {
    /// Parses the process's arguments, and exits with status 2 on wrong usage.
    pub fn parse() -> Self {
        let matches = command().get_matches();
        let (name, matches) = matches.subcommand().expect("a command is required");
        let passes = if matches!(name, "compare" | "grade") { None } else { passes(matches) };
        let language = chosen(matches, "language");
        let strict = matches.get_flag("strict");
        let translate = |target: Target, passes: Option<Vec<String>>| {
            let options = Options {
                passes,
                language,
                strict,
                syntax: chosen(matches, "syntax"),
                loop_constants: chosen(matches, "no-loop-constants").map(|is_off: bool| !is_off),
                emit: chosen(matches, "emit"),
                function: chosen(matches, "function"),
                ..Options::default()
            };
            let split = matches.get_flag("split-input-file");
            if matches.get_flag("json") {
                return Verb::Report { options, split };
            }
            let report = matches.get_flag("report");
            let verify_diagnostics = matches.get_flag("verify-diagnostics");
            Verb::Translate { job: Job { target, options, split, report }, verify_diagnostics }
        };
        let path = |id: &str| chosen::<PathBuf>(matches, id).filter(|path| path.as_os_str() != "-");
        let entry = chosen(matches, "entry");
        let fuel = chosen(matches, "fuel");
        let count = chosen(matches, "count");
        let seed = chosen(matches, "seed");
        let verb = match name {
            "run" => {
                let args =
                    matches.get_many("arg").into_iter().flatten().cloned().map(Argument::Text).collect();
                let passes = passes.or(Some(Vec::new()));
                Verb::Run(RunOptions { passes, language, entry, args, fuel, baseline: false, strict })
            }
            "compare" => Verb::Compare {
                candidate: path("candidate"),
                options: CompareOptions { entry, count, seed, fuel, strict },
            },
            "grade" => Verb::Grade {
                submissions: matches.get_many("submission").into_iter().flatten().cloned().collect(),
                options: GradeOptions { placement: chosen(matches, "placement"), count, seed, fuel, strict },
                json: matches.get_flag("json"),
            },
            "opt" => translate(Target::Ir, passes.or(Some(Vec::new()))),
            "asm" => translate(Target::Assembly, passes),
            _ => {
                let placement = chosen(matches, "placement");
                let function = chosen(matches, "function");
                let options = ExplainOptions {
                    passes,
                    language,
                    placement,
                    function,
                    strict,
                    slot: chosen(matches, "slot"),
                    ..ExplainOptions::default()
                };
                match matches.get_flag("steps") {
                    true => Verb::Teach(options),
                    false => Verb::Explain { options, json: matches.get_flag("json") },
                }
            }
        };
        Self { input: path("input"), output: path("output"), verb }
    }
}

fn command() -> Command {
    let emit = [("mlir", Emit::Mlir), ("generic", Emit::Generic)];
    let syntax = [("att", Syntax::Att), ("intel", Syntax::Intel)];
    let placements = [
        ("minimal", Placement::Minimal),
        ("semi-pruned", Placement::SemiPruned),
        ("pruned", Placement::Pruned),
    ];
    Command::new("phiground")
        .version(env!("CARGO_PKG_VERSION"))
        .about("SSA construction for MLIR and LLVM IR")
        .after_help("Exit status: 0 for success, 1 for an error in the input, 2 for wrong usage.")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            verb("opt", "Verify IR, run passes on it and print it", "none")
                .arg(choice(
                    "emit",
                    &emit,
                    "Print MLIR in custom or generic form [default: the language read]",
                ))
                .args(translation_flags()),
            verb("asm", "Run passes on IR and print x86-64 assembly", "sroa,mem2reg")
                .arg(choice("syntax", &syntax, "The assembler's syntax [default: att]"))
                .arg(flag("no-loop-constants", "Leave constants in the loops that use them"))
                .args(translation_flags()),
            verb("run", "Run passes on IR, then one of its functions in the interpreter", "none").args([
                entry("The function to call [default: main, or entry, or the first that is public]"),
                Arg::new("arg")
                    .long("arg")
                    .value_name("VALUE")
                    .action(ArgAction::Append)
                    .allow_hyphen_values(true)
                    .help("The next argument: a number, a list such as [1,2], a \"string\" or null"),
                number("fuel", "Stop after this many ops; 0 means no limit [default: 1000000000]"),
            ]),
            Command::new("compare")
                .about("Run two programs on the same arguments, and show the first on which they differ")
                .after_help(COMPARE_STATUSES)
                .args([
                    file("input")
                        .value_name("ORIGINAL")
                        .required(true)
                        .help("The program to hold the other to"),
                    file("candidate").value_name("CANDIDATE").required(true).help("The program to check"),
                    entry("The function to compare [default: each that both define]"),
                    number("count", "How many lists of arguments to try on each function [default: 300]"),
                ])
                .args(trial_flags()),
            Command::new("grade")
                .about("Mark answers to the exercise of putting a program into SSA form")
                .after_help(GRADE_STATUSES)
                .args([
                    file("input").value_name("ORIGINAL").required(true).help("The program that was set"),
                    file("submission")
                        .value_name("SUBMISSION")
                        .required(true)
                        .num_args(1..)
                        .help("The answers"),
                    choice("placement", &placements, "With pruned, a needless phi makes an answer wrong"),
                    flag("json", "Print JSON instead of the table and the reasons"),
                    number(
                        "count",
                        "How many lists of arguments to try where trials are needed [default: 1000]",
                    ),
                ])
                .args(trial_flags()),
            verb("explain", "Print the dominators, frontiers and merges of each function", "sroa").args([
                choice("placement", &placements, "Which joins get a merge [default: pruned]"),
                Arg::new("function").long("function").value_name("NAME").help("Explain this function alone"),
                flag("json", "Print JSON instead of tables"),
                flag("steps", "Print the lesson on one function instead, step by step")
                    .conflicts_with("json"),
                Arg::new("slot")
                    .long("slot")
                    .value_name("NAME")
                    .requires("steps")
                    .help("Follow this slot alone"),
            ]),
        ])
}

/// Builds a subcommand that reads one file and runs passes on it, with the flags that all such commands share.
fn verb(name: &'static str, about: &'static str, default_passes: &str) -> Command {
    let passes = phiground::passes();
    let names =
        passes.iter().map(|pass| PossibleValue::new(pass.name)).chain([PossibleValue::new("").hide(true)]);
    let languages = Language::ALL.map(|language| (language.name(), language));
    Command::new(name)
        .about(about)
        .args([
            file("input").required(true).help("The file to read, or - for standard input"),
            file("output").short('o').help("Write to this file instead of standard output"),
            Arg::new("passes")
                .long("passes")
                .value_name("A,B")
                .value_delimiter(',')
                .value_parser(PossibleValuesParser::new(names))
                .hide_possible_values(true)
                .action(ArgAction::Append)
                .help(format!(
                    "The passes to run, in order; --passes= means none [default: {default_passes}]"
                )),
            choice("language", &languages, "The language of the input [default: told from the text]"),
            strict(),
        ])
        .args(passes.iter().map(|pass| {
            let flag = flag(pass.name, pass.summary).help_heading("Passes, run in the order given");
            // A preset is spelled as compilers spell it: `-O`.
            let flag =
                if pass.steps.is_empty() { flag } else { flag.long(None).short(pass.name.chars().next()) };
            flag.action(ArgAction::Append).num_args(0).default_missing_value(pass.name)
        }))
}

fn translation_flags() -> [Arg; 5] {
    [
        Arg::new("function")
            .long("function")
            .value_name("NAME")
            .help("Keep only this function and what it needs; a demangled name will do"),
        flag("report", "Say what became of each slot and why, and warn of reads before writes"),
        flag("json", "Print the report as JSON, instead of the IR or the assembly")
            .requires("report")
            .conflicts_with("verify-diagnostics"),
        flag("split-input-file", "Treat what lies between `// -----` lines as files of their own"),
        flag(
            "verify-diagnostics",
            "Succeed if the diagnostics are those that `expected-error` comments name",
        ),
    ]
}

fn trial_flags() -> [Arg; 3] {
    [
        number(
            "seed",
            "The seed of the random arguments, and of the answers of unknown functions [default: 0]",
        ),
        number("fuel", "How many ops the original may run in one trial; 0 means no limit"),
        strict(),
    ]
}

fn strict() -> Arg {
    flag("strict", "Refuse the faults that we can read past, but LLVM 22 or MLIR 22 cannot")
}

fn file(id: &'static str) -> Arg {
    Arg::new(id).value_name("FILE").value_parser(value_parser!(PathBuf))
}

fn entry(help: &'static str) -> Arg {
    Arg::new("entry").long("entry").value_name("NAME").help(help)
}

fn number(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("N").value_parser(value_parser!(u64)).help(help)
}

fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

/// Builds a flag whose value is one of the words in `cases`, and parses to the value beside that word.
fn choice<T: Copy + Send + Sync + 'static>(
    name: &'static str,
    cases: &[(&'static str, T)],
    help: &'static str,
) -> Arg {
    let words = PossibleValuesParser::new(cases.iter().map(|case| case.0));
    let cases = cases.to_vec();
    let value_for = move |word: String| cases.iter().find(|case| case.0 == word).unwrap_or(&cases[0]).1;
    Arg::new(name).long(name).value_name("NAME").help(help).value_parser(words.map(value_for))
}

/// Returns the value of a flag, or `None` if the flag is not given or the subcommand has no such flag.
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
    (!named.is_empty())
        .then(|| named.into_iter().map(|(_position, name)| name).filter(|name| !name.is_empty()).collect())
}
