//! An op against its row: numbers and types of operands and results, properties, regions and parent.

use std::ops::Range;

use super::{Check, Outcome};
use crate::table::{Arity, Count, Port, PortId, Rule};
use crate::{Meaning, Type, Value, plural};

pub fn conforms(check: &Check) -> Outcome {
    let def = check.op.def();
    if def.meaning == Meaning::Unknown {
        return Ok(());
    }
    properties(check)?;
    ports(check)?;
    structure(check)?;
    def.verify.map_or(Ok(()), |own_rule| own_rule(check))
}

fn properties(check: &Check) -> Outcome {
    let context = check.op.context;
    for property in check.op.def().properties {
        let name = property.name;
        match check.op.attr(name) {
            None => check.require(!property.required, || format!("needs the attribute '{name}'"))?,
            Some(attr) => check.require(property.kind.admits(context, attr), || {
                format!(
                    "needs '{name}' to be {}, not {}",
                    property.kind.wanted(context),
                    context.show_attr(attr)
                )
            })?,
        }
    }
    Ok(())
}

fn ports(check: &Check) -> Outcome {
    let (op, def) = (check.op, check.op.def());
    let Some(operand_ranges) = op.operand_ranges() else {
        return Err(match def.has_segments() {
            true => check.error("has operandSegmentSizes that do not fit its operands").into(),
            false => wrong_number(check, def.operands, op.operands().len(), "operand"),
        });
    };
    let Some(result_ranges) = Arity::ranges(def.results, op.results().len(), None) else {
        return Err(wrong_number(check, def.results, op.results().len(), "result"));
    };
    let values_of = |id: PortId| -> &[Value] {
        match id {
            PortId::Operand(position) => &op.operands()[Range::clone(&operand_ranges[position])],
            PortId::Result(position) => &op.results()[Range::clone(&result_ranges[position])],
        }
    };
    let type_of = |id: PortId| values_of(id).first().map(|&value| op.body.type_of(value));
    for (id, port) in def.ports() {
        for &value in values_of(id) {
            if let Some(wanted) = broken_rule(check, port.rule, op.body.type_of(value), type_of) {
                let (name, actual) = (check.show_value(value), check.show(op.body.type_of(value)));
                let message = format!("needs its {} to be {wanted}, but {name} has type {actual}", port.name);
                return Err(check.error(message).into());
            }
        }
    }
    Ok(())
}

/// What the rule wants, if `ty` is not that.
#[inline]
fn broken_rule(
    check: &Check,
    rule: Rule,
    ty: Type,
    type_of: impl Fn(PortId) -> Option<Type>,
) -> Option<String> {
    let context = check.op.context;
    let exactly = |wanted: Type| (ty != wanted).then(|| check.show(wanted));
    match rule {
        Rule::Any => None,
        Rule::Is(wanted) => exactly(wanted),
        Rule::Meets(constraint) => (!(constraint.holds)(context, ty)).then(|| constraint.wanted.into()),
        Rule::Same(other) => exactly(type_of(other)?),
        Rule::ElementOf(other) => exactly(context[type_of(other)?].element()?),
        Rule::BoolLike(other) => {
            let other = type_of(other)?;
            let holds = context.scalar_of(ty) == Type::I1 && context.same_shape(ty, other);
            (!holds).then(|| format!("i1 in the shape of {}", check.show(other)))
        }
    }
}

fn wrong_number(check: &Check, ports: &[Port], actual: usize, noun: &str) -> Box<crate::Diagnostic> {
    let least = ports.iter().filter(|port| port.arity == Arity::One).count();
    let wanted = match (least == ports.len(), actual < least) {
        (true, _) => plural(least, noun),
        (false, true) => format!("at least {}", plural(least, noun)),
        (false, false) => format!("at most {}", plural(ports.len(), noun)),
    };
    check.error(format!("needs {wanted}, but has {actual}")).into()
}

fn structure(check: &Check) -> Outcome {
    let (body, op, def) = (check.op.body, check.op.op, check.op.def());
    let inner = body.inner(op).map(|inner| &check.module.bodies[inner]);
    count(check, def.regions, body.regions(op).len() + usize::from(inner.is_some()), "region")?;
    count(check, def.edges, body.edges(op).len(), "successor")?;
    if def.single_block {
        let sizes = body.regions(op).iter().map(|&region| body.blocks(region).len());
        for (position, size) in
            sizes.chain(inner.map(|inner| inner.blocks(crate::Body::ROOT).len())).enumerate()
        {
            let absent_else = size == 0 && position == 1 && def.meaning == Meaning::If;
            if size != 1 && !absent_else {
                let error = check.error(format!("needs one block in each region, but has {size}"));
                let wrap = "for branches inside it, put the blocks in an scf.execute_region";
                return Err(Box::new(if size > 1 { error.help(wrap) } else { error }));
            }
        }
    }
    if def.parents.is_empty() {
        return Ok(());
    }
    let parent = check.parent().map_or("builtin.module", |parent| parent.name());
    check.require(def.parents.contains(&parent), || {
        format!("must be directly inside {}, not {parent}", def.parents.join(" or "))
    })
}

#[inline]
fn count(check: &Check, wanted: Count, actual: usize, noun: &str) -> Outcome {
    check.require(wanted.admits(actual), || match wanted {
        Count::Exactly(wanted) => format!("needs {}, but has {actual}", plural(wanted, noun)),
        Count::AtLeast(least) => format!("needs at least {}, but has {actual}", plural(least, noun)),
    })
}
