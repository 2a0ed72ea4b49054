//! Which function a user means by a name.

use phiground_ir::debug_info::DebugInfo;
use phiground_ir::{BodyId, Diagnostic, Module, Span, nearest};

use crate::demangle::without_parameters;
use crate::outline::{FunctionOutline, Outline};
use crate::pipeline::Run;

/// How many functions an error lists.
const MOST_LISTED: usize = 10;

pub enum NoChoice {
    Missing(Diagnostic),
    Ambiguous(Diagnostic),
}

/// How well a name fits a function, with the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    WithoutParameters,
    WithoutScope,
}

/// The symbol that a name means in any section, or `None` if no function fits. An exact symbol stands for itself.
pub fn symbol_meant<'a>(sections: &'a [Run], name: &str) -> Result<Option<&'a str>, Diagnostic> {
    let mut functions = sections.iter().flat_map(|section| section.module.functions());
    if let Some(exact) = functions.find_map(|(op, _)| op.text("sym_name").filter(|&symbol| symbol == name)) {
        return Ok(Some(exact));
    }
    for Run { module, .. } in sections {
        match choose(module, name) {
            Ok(body) => return Ok(module.owner(body).and_then(|function| function.text("sym_name"))),
            Err(NoChoice::Ambiguous(error)) => return Err(error),
            Err(NoChoice::Missing(_)) => {}
        }
    }
    Ok(None)
}

pub fn choose(module: &Module, name: &str) -> Result<BodyId, NoChoice> {
    let outline = Outline::collect(module, &DebugInfo::new(module));
    let bare = name.strip_prefix('@').unwrap_or(name);
    // Compilers differ in which symbols they put in quotes.
    let bare = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(bare);
    let wanted = without_spaces(bare);
    // The symbol as the text spells it is never in doubt. Otherwise the user's own code comes first, so that `main`
    // is a Rust program's own, and not the compiler's wrapper of it.
    let rank = |body: BodyId, function: &FunctionOutline| {
        let symbol = module.owner(body)?.text("sym_name")?;
        let fit =
            if function.symbol == name || symbol == wanted { Fit::Whole } else { fit(function, &wanted)? };
        Some((function.symbol != name, function.is_library, fit))
    };
    let ranked: Vec<_> = outline
        .functions
        .iter()
        .filter_map(|(&body, function)| Some((rank(body, function)?, body)))
        .collect();
    let best = ranked.iter().map(|&(rank, _)| rank).min();
    let matches: Vec<BodyId> =
        ranked.iter().filter(|(rank, _)| Some(*rank) == best).map(|&(_, body)| body).collect();
    match matches[..] {
        [only] => Ok(only),
        [] => Err(NoChoice::Missing(missing(name, &outline))),
        _ => Err(NoChoice::Ambiguous(ambiguous(name, &matches, &outline))),
    }
}

fn fit(function: &FunctionOutline, wanted: &str) -> Option<Fit> {
    let whole = without_spaces(&function.name);
    let partial = [without_parameters(&function.name), &function.short_name].map(without_spaces);
    let ends_in_wanted = |name: &String| name.strip_suffix(wanted).is_some_and(|scope| scope.ends_with("::"));
    if whole == wanted {
        Some(Fit::Whole)
    } else if partial.iter().any(|name| name == wanted) {
        Some(Fit::WithoutParameters)
    } else {
        partial.iter().chain([&whole]).any(ends_in_wanted).then_some(Fit::WithoutScope)
    }
}

/// Demanglers differ in where they put spaces, and so do people.
fn without_spaces(name: &str) -> String {
    name.replace(' ', "")
}

fn missing(name: &str, outline: &Outline) -> Diagnostic {
    let error = Diagnostic::error(Span::default(), format!("no function '{name}' is defined"));
    let spellings = outline.functions.values().flat_map(|function| {
        let unscoped = function.short_name.rsplit("::").next().unwrap_or_default();
        [&function.name, &function.short_name, unscoped, function.symbol.trim_start_matches('@')]
    });
    // A name with the wrong parameters is nearest to the same name without them.
    let stem = without_parameters(name);
    let same_stem = spellings.clone().find(|&spelling| spelling == stem);
    match same_stem.or_else(|| nearest(name, spellings.clone())).or_else(|| nearest(stem, spellings)) {
        Some(near) => error.help(format!("did you mean '{near}'?")),
        None => error,
    }
}

fn ambiguous(name: &str, matches: &[BodyId], outline: &Outline) -> Diagnostic {
    let mut error =
        Diagnostic::error(Span::default(), format!("'{name}' may mean {} functions", matches.len()));
    for function in matches.iter().take(MOST_LISTED).map(|body| &outline.functions[body]) {
        error = error.help(format!("{} is {}", function.name, function.symbol));
    }
    error.help("give the name with its parameters, or the symbol")
}
