//! The functions of a text that can be run.

use phiground_interp::{EntryPoint, Parameter, entry_points, required_parameters};
use phiground_ir::dialects::llvm::LINKAGE;
use phiground_ir::{Body, BodyId, Diagnostic, Label, Module, Span, nearest};
use serde::Serialize;

use super::trials;
use crate::cut::symbol_meant;
use crate::language::Variables;
use crate::pipeline::{Run, valid_sections};
use crate::{Language, Options};

/// Lists the functions that `text` defines, with the one that runs by default first. A text with errors has
/// none.
pub fn functions(text: &str, language: Option<Language>) -> Vec<FunctionInfo> {
    let Ok(program) = Program::read(text, language, false) else { return Vec::new() };
    let describe = |entry: Entry| {
        let module = program.module(&entry);
        let parameters = program.required_parameters(&entry).into_iter().zip(0..);
        let parameters = parameters.map(|(parameter, position)| ParameterInfo {
            example: trials::example(&parameter.kind, position),
            ty: module.context.show_type(parameter.ty),
            name: parameter.name,
        });
        FunctionInfo { name: entry.name, parameters: parameters.collect() }
    };
    program.entries().into_iter().map(describe).collect()
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FunctionInfo {
    /// The name, without its sigil.
    pub name: String,
    pub parameters: Vec<ParameterInfo>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ParameterInfo {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// An argument to start from, or an empty string if no text can stand for one.
    pub example: String,
}

/// The sections of a text, verified and not yet transformed.
pub struct Program {
    pub sections: Vec<Run>,
}

/// A function that can be run, and where it is in a [`Program`].
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub section: usize,
    pub body: BodyId,
    pub span: Span,
}

impl Program {
    pub fn read(text: &str, language: Option<Language>, strict: bool) -> Result<Self, Vec<Diagnostic>> {
        let options = Options { passes: Some(Vec::new()), language, strict, ..Options::default() };
        valid_sections(Variables::Reassignable, text, &options).map(|sections| Self::new(text, sections))
    }

    /// Like [`Self::read`], except that TAC must be in SSA form even where it has no φ.
    pub fn read_ssa(text: &str, language: Option<Language>, strict: bool) -> Result<Self, Vec<Diagnostic>> {
        let options = Options { passes: Some(Vec::new()), language, strict, ..Options::default() };
        valid_sections(Variables::AssignedOnce, text, &options).map(|sections| Self::new(text, sections))
    }

    fn new(text: &str, mut sections: Vec<Run>) -> Self {
        sections.iter_mut().for_each(|section| name_parameters_as_written(text, &mut section.module));
        Self { sections }
    }

    pub fn module(&self, entry: &Entry) -> &Module {
        &self.sections[entry.section].module
    }

    pub fn required_parameters(&self, entry: &Entry) -> Vec<Parameter> {
        required_parameters(self.module(entry), entry.body, entry.name == "main")
    }

    /// Lists the functions and their aliases. `main` and `entry` come first, then what is public, then the
    /// rest.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (section, Run { module, .. }) in self.sections.iter().enumerate() {
            for EntryPoint { name, body, span, is_private, is_alias } in entry_points(module) {
                let rank = (name != "main", name != "entry", is_private, is_alias);
                entries.push((rank, Entry { name, section, body, span }));
            }
        }
        entries.sort_by_key(|&(rank, _)| rank);
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Finds a function by its symbol or its demangled name. With no name, gives the first of [`Self::entries`].
    pub fn find(&self, name: Option<&str>) -> Result<Entry, Diagnostic> {
        let entries = self.entries();
        let name = match name.map(|name| name.strip_prefix('@').unwrap_or(name)) {
            Some(name) if entries.iter().all(|entry| entry.name != name) => {
                symbol_meant(&self.sections, name)?.or(Some(name))
            }
            exact => exact,
        };
        let found = entries.iter().find(|entry| name.is_none_or(|name| entry.name == name));
        found.cloned().ok_or_else(|| {
            let Some(name) = name else {
                return Diagnostic::error(Span::default(), "no function is defined");
            };
            let sigil = self
                .sections
                .iter()
                .map(|section| section.module.context.language.spelling.symbol_sigil)
                .find(|sigil| !sigil.is_empty())
                .unwrap_or_default();
            let error = Diagnostic::error(Span::default(), format!("no function {sigil}{name} is defined"));
            match nearest(name, entries.iter().map(|entry| &entry.name)) {
                Some(similar) => error.help(format!("did you mean {sigil}{similar}?")),
                None => error,
            }
        })
    }
}

/// The reader of TAC labels the parameter `n` as its first version, `n_0`, which the user never wrote.
pub fn name_parameters_as_written(text: &str, module: &mut Module) {
    let Module { context, bodies, .. } = module;
    if !context.language.has_variables {
        return;
    }
    for body in bodies.values_mut() {
        for parameter in body.entry(Body::ROOT).map_or(Vec::new(), |start| body.arguments(start).to_vec()) {
            if let Some(name) = text.get(body.value_span(parameter).range()).filter(|name| !name.is_empty()) {
                body.set_label(parameter, Label::Text(context.name(name)));
            }
        }
    }
}

/// Makes a function public, since it is about to be called from outside: no pass may then change its type.
pub fn expose(module: &mut Module, function: BodyId) {
    let Some((outer, op)) = module.bodies[function].owner else { return };
    let context = &mut module.context;
    let body = &mut module.bodies[outer];
    body.remove_attribute(op, context.name("sym_visibility"));
    if body.def(op).property("linkage").is_some()
        && let Some(external) = LINKAGE.attr_for(context, "external")
    {
        body.set_attribute(op, context.named_attr("linkage", external));
    }
}
