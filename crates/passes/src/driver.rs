//! Running a pass on each function, on all cores where there are threads.
//!
//! A pass is written as if it ran on one function after another, and gets the same result either way. Functions
//! share three things. `Module::edit_in_parallel` takes care of the context. Each function writes a log of its
//! own, and the logs are joined in order. A function that needs the text's budgets waits for the functions before it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use phiground_ir::{Body, BodyId, Builder, Context, Meaning, Module, Op, Turn, Type};

use crate::{Budgets, Log};

/// Runs `pass` on the body of each function that has one.
pub(crate) fn for_each_function(module: &mut Module, log: &mut Log, pass: impl Fn(&mut Unit) + Sync) {
    for_each_body(module, log, |(): &mut (), unit| {
        if unit.owner == Meaning::Function && unit.body.entry(Body::ROOT).is_some() {
            pass(unit);
        }
    });
}

/// Runs `pass` on every body, also on those of modules and globals. `Scratch` holds tables that are handed from one
/// body to the next to save allocations, and must have no bearing on the result.
pub(crate) fn for_each_body<Scratch: Default>(
    module: &mut Module,
    log: &mut Log,
    pass: impl Fn(&mut Scratch, &mut Unit) + Sync,
) {
    let owners: Vec<Meaning> = module.bodies.keys().map(|id| owner_of(module, id)).collect();
    let shared = Mutex::new(log.budgets);
    let run = |scratch: &mut Scratch,
               context: &mut Context,
               id: BodyId,
               body: &mut Body,
               log: &mut Log,
               turn: Turn| {
        let budgets = SharedBudgets { budgets: &shared, turn };
        pass(scratch, &mut Unit { context, body, id, owner: owners[id.as_u32() as usize], log, budgets });
        poison_invalid_steps(context, body);
    };
    // What a detailed log says of one function depends on what it has said of others, as when warnings are capped.
    if log.detailed || !module.is_worth_editing_in_parallel() {
        let mut scratch = Scratch::default();
        for (id, body) in &mut module.bodies {
            run(&mut scratch, &mut module.context, id, body, log, Turn::ALONE);
        }
    } else {
        let tallies = module.edit_in_parallel(|scratch, context, id, body, turn| {
            let mut own_log = Log { has_run_sroa: log.has_run_sroa, ..Log::default() };
            run(scratch, context, id, body, &mut own_log, turn);
            own_log.changes
        });
        tallies.into_iter().flatten().for_each(|(what, count)| log.count(what, count));
    }
    log.budgets = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
}

/// Runs `pass` on one body.
pub(crate) fn on_body(module: &mut Module, id: BodyId, log: &mut Log, pass: impl FnOnce(&mut Unit)) {
    let owner = owner_of(module, id);
    let shared = Mutex::new(log.budgets);
    let budgets = SharedBudgets { budgets: &shared, turn: Turn::ALONE };
    pass(&mut Unit { context: &mut module.context, body: &mut module.bodies[id], id, owner, log, budgets });
    log.budgets = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
}

/// The unit of IR that a pass works on: one body, with all that the pass may read and change.
pub(crate) struct Unit<'a> {
    /// The pass may intern names, types and attributes, but must keep their ids nowhere but in the body. The
    /// new ids depend on the thread until the pass has ended, so their order must decide nothing.
    pub context: &'a mut Context,
    pub body: &'a mut Body,
    pub id: BodyId,
    /// What the op that has the body is: a function, a global or a module. The file counts as a module.
    pub owner: Meaning,
    pub log: &'a mut Log,
    /// A pass draws on these budgets, and not on `log.budgets`, which is brought up to date afterwards.
    pub budgets: SharedBudgets<'a>,
}

/// One function's access to the budgets of the whole text.
#[derive(Clone, Copy)]
pub(crate) struct SharedBudgets<'a> {
    budgets: &'a Mutex<Budgets>,
    turn: Turn<'a>,
}

impl SharedBudgets<'_> {
    /// The budgets as the earlier functions leave them. This waits for those to finish, so call it as late as possible.
    /// The lock is not re-entrant: drop one guard before asking for the next.
    pub fn lock(&self) -> MutexGuard<'_, Budgets> {
        self.turn.wait();
        self.budgets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Makes each step of an `scf.parallel` that a pass has found to be 0 or less poison. Running such a loop is undefined
/// either way, but the verifier rejects the constant even where the loop never runs.
pub(crate) fn poison_invalid_steps(context: &mut Context, body: &mut Body) {
    if body.region_count() == 1 {
        return;
    }
    let loops: Vec<Op> =
        body.nested_ops(Body::ROOT).filter(|&op| body.meaning(op) == Meaning::Parallel).collect();
    for op in loops {
        // The steps follow a lower and an upper bound for each counter.
        let counters = body.view(context, op).port("steps").len();
        for position in 2 * counters..3 * counters {
            if body.constant_int(context, body.operands(op)[position]).is_some_and(|step| step <= 0) {
                body.operands_mut(op)[position] = Builder::before(op, context, body).poison(Type::INDEX);
            }
        }
    }
}

fn owner_of(module: &Module, id: BodyId) -> Meaning {
    module.owner(id).map_or(Meaning::Module, |owner| owner.meaning())
}

#[cfg(test)]
mod tests {
    use phiground_ir::{AttrKind, Label, MemRefType, TypeKind};
    use phiground_syntax::{llvm, mlir};

    use super::*;

    /// Runs `passes` on one thread and on four, checks that nothing tells the results apart, and returns the log.
    fn cross_check(module: &Module, budgets: Budgets, passes: impl Fn(&mut Module, &mut Log) + Sync) -> Log {
        let [(serial, _), (parallel, log)] = [1, 4].map(|threads| {
            let mut module = module.clone();
            let mut log = Log { budgets, ..Log::default() };
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                assert_eq!(module.is_worth_editing_in_parallel(), threads > 1);
                passes(&mut module, &mut log);
            });
            assert_eq!(phiground_ir::verify::verify(&module).errors, []);
            let types: Vec<&TypeKind> = module.context.types().map(|ty| &module.context[ty]).collect();
            let text = mlir::print(&module, mlir::Style::Generic, false).text;
            (format!("{text}\n{types:?}\n{log:?}"), log)
        });
        assert!(serial == parallel, "{:?}", serial.lines().zip(parallel.lines()).find(|(a, b)| a != b));
        log
    }

    fn tally(log: &Log, what: &str) -> usize {
        log.changes.iter().find(|change| change.0 == what).map_or(0, |change| change.1)
    }

    fn run(names: &[&str], module: &mut Module, log: &mut Log) {
        names.iter().for_each(|name| (crate::find(name).unwrap().run)(module, log));
    }

    const FUNCTIONS: usize = 500;

    fn structured_module() -> Module {
        let function = |n: usize| {
            let size = 2 + n % 7;
            format!(
                "func.func @f{n}(%c: i1, %a: i{size}) -> i{size} {{
                   %one = arith.constant 1 : index
                   %x{n} = memref.alloca() : memref<{size}xi{size}>
                   scf.if %c {{ memref.store %a, %x{n}[%one] : memref<{size}xi{size}> }}
                   scf.if %c {{ scf.for %i = %one to %one step %one {{
                     %old = memref.load %x{n}[%one] : memref<{size}xi{size}>
                     %new = arith.addi %old, %a : i{size}
                     memref.store %new, %x{n}[%one] : memref<{size}xi{size}>
                   }} }}
                   %r = memref.load %x{n}[%one] : memref<{size}xi{size}>
                   return %r : i{size}
                 }}\n"
            )
        };
        let text: String = (0..FUNCTIONS).map(function).collect();
        mlir::read(&text, 0..text.len(), false).module
    }

    #[test]
    fn threads_do_not_show_in_the_result_of_any_pass() {
        for pass in crate::PASSES {
            let passes =
                |module: &mut Module, log: &mut Log| run(&["sroa", pass.name, "mem2reg"], module, log);
            let log = cross_check(&structured_module(), Budgets::default(), passes);
            assert_eq!(tally(&log, "slots split"), FUNCTIONS, "{}", pass.name);
        }
    }

    #[test]
    fn a_pass_may_intern_types_and_attributes_that_hold_each_other() {
        let log = cross_check(&structured_module(), Budgets::default(), |module, log| {
            for_each_function(module, log, |Unit { context, body, id, log, .. }| {
                let element = context.int_type(100 + id.as_u32() % 50);
                let space = Some(context.int_attr(id.as_u32().into(), element));
                let ty = context.intern_type(TypeKind::MemRef(MemRefType {
                    shape: None,
                    element,
                    layout: None,
                    space,
                }));
                let items =
                    [context.type_attr(ty), context.opaque_attr(&format!("#test.{id}"), Some(Type::I1))];
                let list = context.intern_attr(AttrKind::Array(items.into()));
                let first = body.nested_ops(Body::ROOT).next().unwrap();
                body.set_attribute(first, context.named_attr(&format!("test.{}", id.as_u32() % 9), list));
                body.set_label(body.result(first), Label::Text(context.name(&format!("in_{id}"))));
                log.count("functions", 1);
            });
        });
        assert_eq!(tally(&log, "functions"), FUNCTIONS);
    }

    #[test]
    fn the_same_functions_run_out_of_budget_on_any_number_of_threads() {
        // Each function has a slot to split, and a merge with more operands than its own allowance.
        let cases: String = (0..100).map(|case| format!("i32 {case}, label %end ")).collect();
        let function = |n: usize| {
            format!(
                "define i32 @f{n}(i32 %a, ptr %far) {{
                   %pair = alloca {{ i32, i32 }}
                   %x = alloca i32
                   store i32 1, ptr %x
                   store {{ i32, i32 }} zeroinitializer, ptr %pair
                   %first = load i32, ptr %pair
                   store i32 %first, ptr %far
                   switch i32 %a, label %other [ {cases} ]
                 other:
                   store i32 %a, ptr %x
                   br label %end
                 end:
                   %r = load i32, ptr %x
                   ret i32 %r
                 }}\n"
            )
        };
        let text: String = (0..FUNCTIONS).map(function).collect();
        let mut budgets = Budgets::default();
        budgets.splitting.spend(budgets.splitting.left() - 1000);
        budgets.merges.spend(budgets.merges.left() - 10_000);
        let module = llvm::read(&text, 0..text.len(), false).module;
        let log = cross_check(&module, budgets, |module, log| run(&["sroa", "mem2reg"], module, log));
        for what in ["slots split", "merges placed"] {
            assert!((50..FUNCTIONS).contains(&tally(&log, what)), "{log:?}");
        }
    }
}
