//! Type legalisation: rewriting the ops on types that the back end cannot compute with as ops on scalars.
//!
//! The first stage splits each vector into its lanes, and the second each integer of over 128 bits into words of
//! 64. Either way the scalars are the value's *parts*. LLVM's `Scalarizer` pass and its `DAGTypeLegalizer` do the same
//! two jobs.
//!
//! The back end can still *move* such a value as a whole: load it, store it, merge it, pass it and cast its bits. So
//! signatures and memory keep their types. Where a whole value meets its parts, a `Meaning::Split` or a
//! `Meaning::Join` stands between them. The result is ordinary IR, which the verifier checks and the interpreter runs.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`rewrite`] | Walks a function, and keeps track of each value's parts |
//! | [`demand`] | Decides which loads and merges to split |
//! | [`vectors`], [`masked`], [`intrinsics`], [`sse`] | The expansion of each op on vectors |
//! | [`wide`], [`conversions`], [`words`] | The expansion of each op on wide integers, and the arithmetic on words that it uses |
//! | [`emit`] | Short ways to write the scalar ops |

mod conversions;
mod demand;
mod emit;
mod intrinsics;
mod masked;
mod rewrite;
mod sse;
mod vectors;
mod wide;
mod words;

use phiground_ir::analysis::Symbols;
use phiground_ir::budget::{Budget, Meter, OverLimit, with_commas};
use phiground_ir::dialects::llvm;
use phiground_ir::limits::{MAX_LEGALISING_OPS, MAX_SPLIT_BITS, MAX_TEXT_OPERANDS};
use phiground_ir::{
    Body, BodyId, Context, Diagnostic, Meaning, Module, Name, SourceMap, Span, Type, TypeKind, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::rewrite::Rewrite;

/// The widest integer that the back end computes with.
const MAX_LEGAL_BITS: u32 = 128;

/// What [`legalise`] did to a module.
#[derive(Default)]
pub struct Legalised {
    /// An error for each function that would grow past the limit, and is left as it was.
    pub errors: Vec<Diagnostic>,
    /// The functions that were rewritten, and the bodies that gained a declaration.
    pub changed: Vec<BodyId>,
    /// For each function that was rewritten, the value of the source that each new value is a part of.
    origins: FxHashMap<BodyId, FxHashMap<Value, Value>>,
}

/// Legalises each function of a module whose regions have been lowered to blocks. The new ops draw on `budget`,
/// which is the back end's.
pub fn legalise(module: &mut Module, budget: &mut Budget<MAX_TEXT_OPERANDS>) -> Legalised {
    let mut legalised = Legalised::default();
    let context = &module.context;
    let is_illegal = |&ty: &Type| Stage::ALL.iter().any(|stage| stage.shape(context, ty).is_some());
    let illegal: FxHashSet<Type> = context.types().filter(is_illegal).collect();
    if illegal.is_empty() {
        return legalised;
    }
    let needs_work = |&id: &BodyId| module.bodies[id].value_types().any(|ty| illegal.contains(&ty));
    let functions = Vec::from_iter(module.functions().map(|(_, id)| id).filter(needs_work));
    let mut ops_left = MAX_LEGALISING_OPS.min(budget.left());
    let mut declarations = Vec::new();
    for id in functions {
        let original = module.bodies[id].clone();
        let mut rewrite = Rewrite::new(Meter::new(ops_left));
        let outcome = Stage::ALL
            .into_iter()
            .try_for_each(|stage| rewrite.run(stage, &mut module.context, &mut module.bodies[id]));
        ops_left -= rewrite.meter.used();
        budget.spend(rewrite.meter.used());
        match outcome {
            Ok(()) => {
                declarations.extend(rewrite.declarations.into_iter().map(|declaration| (id, declaration)));
                legalised.changed.push(id);
                legalised.origins.insert(id, rewrite.origins);
            }
            Err(OverLimit) => {
                module.bodies[id] = original;
                legalised.errors.extend(past_limit(module, id));
            }
        }
    }
    let symbol_tables = declarations.iter().filter_map(|&(caller, _)| module.bodies[caller].owner);
    legalised.changed.extend(symbol_tables.map(|(table, _)| table));
    declare(module, declarations);
    legalised
}

impl Legalised {
    /// Makes each mention of a part in a listing a mention of the value that the user wrote.
    pub fn restore_values(&self, map: &mut SourceMap) {
        for mark in &mut map.values {
            if let Some(&origin) = self.origins.get(&mark.body).and_then(|origins| origins.get(&mark.value)) {
                mark.value = origin;
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Vectors,
    WideIntegers,
}

/// The parts that a value of some type is split into.
#[derive(Clone, Copy)]
struct Shape {
    part: Type,
    count: usize,
}

impl Stage {
    /// Vectors come first, since their lanes may be wide integers.
    const ALL: [Self; 2] = [Self::Vectors, Self::WideIntegers];

    /// Returns `None` for a type that this stage leaves alone, either as legal or for the back end to refuse.
    fn shape(self, context: &Context, ty: Type) -> Option<Shape> {
        match (self, &context[ty]) {
            (Self::Vectors, kind @ &TypeKind::Vector { scalable: 0, element, .. }) => {
                let width = match &context[element] {
                    TypeKind::Float(float) if float.width % 8 != 0 => return None,
                    _ if element == Type::PTR => 64,
                    other => other.scalar_width()?,
                };
                let count = kind.element_count()?;
                let fits = (1..=MAX_SPLIT_BITS.into()).contains(&count.checked_mul(width.into())?);
                fits.then_some(Shape { part: element, count: count as usize })
            }
            (Self::WideIntegers, &TypeKind::Int { width, .. }) => {
                let fits = width > MAX_LEGAL_BITS && width <= MAX_SPLIT_BITS;
                fits.then_some(Shape { part: Type::I64, count: width.div_ceil(64) as usize })
            }
            _ => None,
        }
    }
}

/// An intrinsic on scalars that the expansion of one on vectors calls.
struct Declaration {
    name: Name,
    ty: Type,
}

/// Declares each intrinsic beside the function that calls it, unless the module has it already.
fn declare(module: &mut Module, declarations: Vec<(BodyId, Declaration)>) {
    if declarations.is_empty() {
        return;
    }
    let symbols = Symbols::new(module);
    let mut declared = FxHashSet::default();
    for (caller, Declaration { name, ty }) in declarations {
        let Some((table, function)) = module.bodies[caller].owner else { continue };
        if symbols.meaning(caller, name) == Some(Meaning::Function) || !declared.insert((table, name)) {
            continue;
        }
        let Module { context, bodies, .. } = module;
        let name = context.intern_attr(phiground_ir::AttrKind::String(name));
        let ty = context.type_attr(ty);
        let body: &mut Body = &mut bodies[table];
        let op = body.create_op(&llvm::FUNC, &[], &[], Span::default());
        body.set_attributes(
            op,
            [context.named_attr("function_type", ty), context.named_attr("sym_name", name)],
        );
        body.insert_after(function, op);
        module.add_body(table, op);
    }
}

fn past_limit(module: &Module, function: BodyId) -> Option<Diagnostic> {
    let function = module.owner(function)?;
    let name = module.context.show_symbol(function.symbol_name()?);
    let limit = with_commas(MAX_LEGALISING_OPS);
    let message = format!(
        "cannot compile {name}: splitting its vectors and wide integers takes more than is left of the limit of \
         {limit} ops"
    );
    Some(Diagnostic::error(function.span(), message))
}
