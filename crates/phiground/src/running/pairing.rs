//! Pairs the functions of two programs, and then their parameters. The *original* is the program that is
//! trusted, and the *candidate* is the one that is checked against it.

use phiground_interp::ParameterKind;
use phiground_ir::{self as ir, Body, OpRef, SUBSCRIPTS, Value};
use rustc_hash::FxHashMap;

use super::entries::{Entry, Program};
use crate::Positions;

/// In each array of two things, these are the positions of the original's and of the candidate's.
pub const ORIGINAL: usize = 0;
pub const CANDIDATE: usize = 1;

/// One of the two programs, with its text.
pub struct Side<'a> {
    pub text: &'a str,
    pub program: Program,
    pub positions: Positions,
}

/// Two functions that are to behave alike.
pub struct Pair {
    pub entries: [Entry; 2],
    pub inputs: Vec<Input>,
}

/// One argument of a trial.
pub struct Input {
    /// The name as its text spells it.
    pub name: String,
    pub kind: ParameterKind,
    /// The position of its parameter on each side. Only TAC without a `func` line can lack one.
    pub positions: [Option<usize>; 2],
}

impl<'a> Side<'a> {
    pub fn new(text: &'a str, program: Program) -> Self {
        Self { text, program, positions: Positions::new(text) }
    }

    pub fn body(&self, entry: &Entry) -> &Body {
        &self.program.module(entry).bodies[entry.body]
    }

    /// Whether the function is in a language with variables, such as TAC.
    pub fn has_variables(&self, entry: &Entry) -> bool {
        self.program.module(entry).context.language.has_variables
    }

    /// The function's name as its language spells it.
    pub fn function_name(&self, entry: &Entry) -> String {
        let spelling = &self.program.module(entry).context.language.spelling;
        format!("{}{}", spelling.symbol_sigil, spelling.name(&entry.name))
    }

    /// A value's name as its text spells it. The reader of TAC gives its values versions of its own.
    pub fn value_name(&self, entry: &Entry, value: Value) -> String {
        let body = self.body(entry);
        match self.text.get(body.value_span(value).range()) {
            Some(name) if self.has_variables(entry) && !name.is_empty() => name.into(),
            _ => body.show_value(&self.program.module(entry).context, value),
        }
    }

    pub fn parameter_values(&self, entry: &Entry) -> &[Value] {
        let body = self.body(entry);
        body.entry(Body::ROOT).map_or(&[], |block| body.arguments(block))
    }

    /// Whether the function is TAC without a `func` line. Its parameters then have names, but no order.
    pub fn is_headerless(&self, entry: &Entry) -> bool {
        self.has_variables(entry) && entry.span.is_empty()
    }

    /// The functions that the text itself defines, which leaves out TAC's `print`.
    pub fn functions(&self) -> Vec<Entry> {
        let is_runtime = |entry: &Entry| self.owner(entry).is_some_and(phiground_syntax::tac::is_runtime);
        self.program.entries().into_iter().filter(|entry| !is_runtime(entry)).collect()
    }

    fn owner(&self, entry: &Entry) -> Option<OpRef<'_>> {
        self.program.module(entry).owner(entry.body)
    }

    /// The kinds of a function's parameters and results, which is its type as far as it matters across
    /// languages.
    fn kinds(&self, entry: &Entry) -> [Vec<ParameterKind>; 2] {
        let context = &self.program.module(entry).context;
        self.types(entry).map(|types| types.iter().map(|&ty| ParameterKind::of(context, ty)).collect())
    }

    fn types(&self, entry: &Entry) -> [&[ir::Type]; 2] {
        self.owner(entry).and_then(|function| function.signature()).unwrap_or_default().into()
    }

    fn show_type(&self, entry: &Entry) -> String {
        let context = &self.program.module(entry).context;
        let [takes, gives] = self
            .types(entry)
            .map(|types| types.iter().map(|&ty| context.show_type(ty)).collect::<Vec<_>>().join(", "));
        format!("({takes}) -> ({gives})")
    }

    pub fn parameter_names(&self, entry: &Entry) -> Vec<String> {
        self.program.required_parameters(entry).into_iter().map(|parameter| parameter.name).collect()
    }
}

/// Each function of the original, with the candidate's function of the same name if there is one. Nested
/// modules and sections may repeat a name, and those functions pair up in order.
pub fn pair_by_name(original: Vec<Entry>, candidate: &[Entry]) -> Vec<(Entry, Option<Entry>)> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    candidate.iter().rev().for_each(|entry| by_name.entry(&entry.name).or_default().push(entry));
    let with_partner = |entry: Entry| {
        let partner = by_name.get_mut(&entry.name).and_then(Vec::pop).cloned();
        (entry, partner)
    };
    original.into_iter().map(with_partner).collect()
}

impl Pair {
    /// Fails, with an error about the candidate's text, if the two functions cannot take the same arguments.
    pub fn new(sides: [&Side; 2], entries: [Entry; 2]) -> Result<Self, ir::Diagnostic> {
        let [original, candidate] = sides;
        let [original_entry, candidate_entry] = &entries;
        let original_names = original.parameter_names(original_entry);
        let candidate_names = candidate.parameter_names(candidate_entry);
        let have_variables =
            original.has_variables(original_entry) && candidate.has_variables(candidate_entry);
        let goes_by_name = have_variables
            && (original.is_headerless(original_entry) || candidate.is_headerless(candidate_entry));
        if !goes_by_name && original.kinds(original_entry) != candidate.kinds(candidate_entry) {
            let describe = |side: &Side, entry| {
                if have_variables {
                    ir::plural(side.parameter_values(entry).len(), "parameter")
                } else {
                    side.show_type(entry)
                }
            };
            let expected = describe(original, original_entry);
            let found = describe(candidate, candidate_entry);
            let name = candidate.function_name(candidate_entry);
            let the_type = if have_variables { "" } else { "the type " };
            let message = format!("{name} has {the_type}{found} here, and {expected} in the original");
            return Err(ir::Diagnostic::error(candidate_entry.span, message));
        }
        let partners = if goes_by_name {
            partners_by_name(&original_names, &candidate_names)
        } else {
            (0..original_names.len())
                .map(|position| (position < candidate_names.len()).then_some(position))
                .collect()
        };
        let [original_kinds, _] = original.kinds(original_entry);
        let [candidate_kinds, _] = candidate.kinds(candidate_entry);
        let mut inputs = Vec::new();
        for (position, (name, kind)) in original_names.into_iter().zip(original_kinds).enumerate() {
            inputs.push(Input { name, kind, positions: [Some(position), partners[position]] });
        }
        for (position, (name, kind)) in candidate_names.into_iter().zip(candidate_kinds).enumerate() {
            if !partners.contains(&Some(position)) {
                inputs.push(Input { name, kind, positions: [None, Some(position)] });
            }
        }
        Ok(Self { entries, inputs })
    }

    /// Picks from the arguments of a trial those that one side takes, in that side's order.
    pub fn arguments_of(&self, side: usize, arguments: &[String]) -> Vec<String> {
        let placed = self.inputs.iter().zip(arguments);
        let mut placed: Vec<_> =
            placed.filter_map(|(input, text)| Some((input.positions[side]?, text))).collect();
        placed.sort_unstable();
        placed.into_iter().map(|(_, text)| text.clone()).collect()
    }
}

/// For each of the original's names, finds the position of the candidate's name for the same variable: `x₀`,
/// `x_0` and `x0` are all versions of `x`. A variable may itself be called `x1`, so the longer names choose
/// first.
pub fn partners_by_name(original: &[String], candidate: &[String]) -> Vec<Option<usize>> {
    let [original, candidate] =
        [original, candidate].map(|names| names.iter().map(|name| in_ascii(name)).collect::<Vec<_>>());
    let mut by_stem = FxHashMap::<&str, Vec<usize>>::default();
    for (position, name) in candidate.iter().enumerate() {
        by_stem.entry(without_versions(name)).or_default().push(position);
    }
    let mut order: Vec<usize> = (0..original.len()).collect();
    order.sort_by_key(|&position| std::cmp::Reverse(original[position].len()));
    let mut partners = vec![None; original.len()];
    // The second round serves an original whose own names have versions, as `a0` has beside the candidate's
    // `a`.
    for is_second_round in [false, true] {
        for &position in &order {
            let name = &original[position];
            let Some(free) = by_stem.get_mut(without_versions(name)) else { continue };
            let fits = |other: &str| {
                if is_second_round {
                    is_version_of(name, other) || [name, other].iter().all(|name| is_first_version(name))
                } else {
                    is_version_of(other, name)
                }
            };
            let fitting = (0..free.len()).filter(|&index| fits(&candidate[free[index]]));
            let earliest = fitting.min_by_key(|&index| {
                let other = &candidate[free[index]];
                let distance = other.len().abs_diff(name.len());
                (other != name, !is_second_round && !other.ends_with('0'), distance, other)
            });
            if let (None, Some(index)) = (partners[position], earliest) {
                partners[position] = Some(free.swap_remove(index));
            }
        }
    }
    partners
}

/// `x₁₂` gives `x_12`, which the reader takes for the same name.
fn in_ascii(name: &str) -> String {
    let stem = name.trim_end_matches(SUBSCRIPTS);
    let digits = name[stem.len()..]
        .chars()
        .filter_map(|character| SUBSCRIPTS.iter().position(|&digit| digit == character));
    let version: String = digits.map(|digit| digit.to_string()).collect();
    if version.is_empty() { name.into() } else { format!("{stem}_{version}") }
}

fn without_versions(name: &str) -> &str {
    name.trim_end_matches(|character: char| {
        character.is_ascii_digit() || character == '_' || character == '.'
    })
}

fn is_version_of(name: &str, variable: &str) -> bool {
    let Some(suffix) = name.strip_prefix(variable) else { return false };
    let digits = suffix.strip_prefix(['_', '.']).unwrap_or(suffix);
    suffix.is_empty() || (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_first_version(name: &str) -> bool {
    matches!(&name[without_versions(name).len()..], "0" | "_0" | ".0")
}
