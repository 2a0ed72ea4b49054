//! Versions of variables: `x_2` in the IR, `x₂` on the blackboard.

use phiground_ir::{Body, Context, Label, Meaning, Module, Step, Value, split_version};
use rustc_hash::{FxHashMap, FxHashSet};

/// Renumbers the versions of each variable that has gained a φ, from 0 and in the order of the text.
///
/// `settled` has, for each body, the number of values at the last numbering. A variable that has gained no value
/// since then keeps its numbers, so that a remark and the final text call a version by one name.
pub fn number_versions(module: &mut Module, settled: &[usize]) {
    let Module { context, bodies, .. } = module;
    for (position, body) in bodies.values_mut().enumerate() {
        let settled = settled.get(position).copied().unwrap_or(0);
        let mut versions: FxHashMap<String, Vec<Value>> = FxHashMap::default();
        for step in body.walk(Body::ROOT) {
            let defined = match step {
                Step::Block(block) => body.arguments(block),
                Step::Op(op) if body.meaning(op) != Meaning::Alloca && !body.is_inline(op) => {
                    body.results(op)
                }
                _ => &[],
            };
            for &value in defined {
                if let Some(stem) = variable_of(context, body.label(value)) {
                    versions.entry(stem.into()).or_default().push(value);
                }
            }
        }
        let slots = SlotNames::of(body);
        for (stem, values) in versions {
            let is_gained = |value: Value| body.is_new_value(value) && value.as_u32() as usize >= settled;
            if values.iter().any(|&value| is_gained(value) || slots.0.contains(&body.label(value))) {
                let mut number = 0;
                for value in values {
                    body.set_label(value, slots.next_version(&stem, &mut number, context));
                }
            }
        }
    }
}

/// The names of a function's variables. No version may take one of them, as it might if the text has both `x` and
/// `x_1`.
pub struct SlotNames(FxHashSet<Label>);

impl SlotNames {
    pub fn of(body: &Body) -> Self {
        let allocas = body.all_ops().filter(|&op| body.meaning(op) == Meaning::Alloca);
        Self(allocas.map(|alloca| body.label(body.result(alloca))).collect())
    }

    /// The name of the first free version from `number` on. Afterwards `number` is that of the next version.
    pub fn next_version(&self, stem: &str, number: &mut usize, context: &mut Context) -> Label {
        loop {
            let label = Label::Text(context.name(&format!("{stem}_{number}")));
            *number += 1;
            if !self.0.contains(&label) {
                return label;
            }
        }
    }
}

/// The variable of which a label is a version: `x` for `x_2`.
pub fn variable_of(context: &Context, label: Label) -> Option<&str> {
    let Label::Text(name) = label else { return None };
    split_version(&context[name]).map(|(stem, _)| stem)
}
