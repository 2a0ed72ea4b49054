//! Checks an op against its row in the op table. A row lists *ports*, which are named groups of operands or
//! results with a rule for their types, and *properties*, which are the attributes that the op understands.
//! A row also gives the numbers of regions and edges, and the ops that may be the parent.

use super::{Check, CheckResult};
use crate::table::{Arity, Count, Port, PortId, Rule};
use crate::{Context, Diagnostic, Meaning, OpRef, Type, Value, plural};

/// The rules that look only at what an [`super::OpKey`] holds: the row, the types and the attributes.
pub fn rules_of_key(check: &Check) -> CheckResult {
    if check.op.meaning() == Meaning::Unknown {
        return Ok(());
    }
    properties(check)?;
    ports(check)
}

/// The remaining rules, which may take for granted that the op obeys [`rules_of_key`].
#[inline(always)]
pub fn other_rules(check: &Check) -> CheckResult {
    let def = check.op.def();
    if def.meaning == Meaning::Unknown {
        return Ok(());
    }
    structure(check)?;
    def.verify.map_or(Ok(()), |own_rule| own_rule(check))?;
    inline_constant(check)?;
    super::llvm::dialect::conforms(check)
}

/// An op that is written in place of its uses cannot mention a value that is computed at run time.
#[inline]
fn inline_constant(check: &Check) -> CheckResult {
    let OpRef { context, body, op } = check.op;
    if !body.is_inline(op) {
        return Ok(());
    }
    body.operands(op).iter().try_for_each(|&operand| {
        check.require(body.is_llvm_constant(context, operand), || {
            format!("is a constant expression, but uses {}, which is no constant", check.show_value(operand))
        })
    })
}

/// Each required property must be present, and each property must be of the kind that the row gives.
#[inline(never)]
fn properties(check: &Check) -> CheckResult {
    let op = check.op;
    let context = op.context;
    for property in op.def().properties.iter().filter(|property| property.required) {
        let name = property.name;
        let is_there = context.lookup_by_text(op.body.attributes(op.op), name).is_some();
        check.require(is_there, || format!("needs the attribute '{name}'"))?;
    }
    for attribute in op.body.attributes(op.op) {
        let Some(property) = op.def().property(&context[attribute.name]) else { continue };
        check.require(property.kind.admits(context, attribute.value), || {
            let wanted = property.kind.wanted(context);
            let actual = context.show_attr(attribute.value);
            format!("needs '{}' to be {wanted}, not {actual}", property.name)
        })?;
    }
    Ok(())
}

/// The operands and results must divide among the row's ports, and each must obey its port's rule.
#[inline(never)]
fn ports(check: &Check) -> CheckResult {
    let op = check.op;
    let def = op.def();
    let operands = op.operands();
    let results = op.results();
    let Some(operand_shares) = op.operand_shares() else {
        return Err(match def.has_segments() {
            true => check.error("has operandSegmentSizes that do not fit its operands").into(),
            false => wrong_number(check, def.operands, operands.len(), "operand"),
        });
    };
    let Some(result_shares) = op.result_shares() else {
        return Err(wrong_number(check, def.results, results.len(), "result"));
    };
    let type_of = |id: PortId| {
        let values = match id {
            PortId::Operand(position) => &operands[operand_shares.range(position)],
            PortId::Result(position) => &results[result_shares.range(position)],
        };
        values.first().map(|&value| op.body.type_of(value))
    };
    for (ports, values, shares) in
        [(def.operands, operands, operand_shares), (def.results, results, result_shares)]
    {
        for (position, port) in ports.iter().enumerate() {
            for &value in &values[shares.range(position)] {
                if let Some(wanted) = broken_rule(op.context, port.rule, op.body.type_of(value), type_of) {
                    return Err(wrong_type(check, port, value, wanted));
                }
            }
        }
    }
    Ok(())
}

/// What a port's rule asks for, in a form that an error can show.
enum WantedType {
    Exactly(Type),
    Described(&'static str),
    BoolLike(Type),
}

/// What the rule asks for, if `ty` breaks the rule. A rule may refer to another port, whose type `type_of`
/// gives.
#[inline]
fn broken_rule(
    context: &Context,
    rule: Rule,
    ty: Type,
    type_of: impl Fn(PortId) -> Option<Type>,
) -> Option<WantedType> {
    let exactly = |wanted: Type| (ty != wanted).then_some(WantedType::Exactly(wanted));
    match rule {
        Rule::Any => None,
        Rule::Is(wanted) => exactly(wanted),
        Rule::Meets(constraint) => {
            (!(constraint.holds)(context, ty)).then_some(WantedType::Described(constraint.wanted))
        }
        Rule::Same(other) => exactly(type_of(other)?),
        Rule::ElementOf(other) => exactly(context[type_of(other)?].element()?),
        Rule::BoolLike(other) => {
            let other = type_of(other)?;
            let holds = context.scalar_of(ty) == Type::I1 && context.same_shape(ty, other);
            (!holds).then_some(WantedType::BoolLike(other))
        }
    }
}

#[cold]
fn wrong_type(check: &Check, port: &Port, value: Value, wanted: WantedType) -> Box<Diagnostic> {
    let wanted = match wanted {
        WantedType::Exactly(ty) => check.show(ty),
        WantedType::Described(text) => text.into(),
        WantedType::BoolLike(ty) => format!("i1 in the shape of {}", check.show(ty)),
    };
    let name = check.show_value(value);
    let actual = check.show(check.op.body.type_of(value));
    check.error(format!("needs its {} to be {wanted}, but {name} has type {actual}", port.in_words())).into()
}

#[cold]
fn wrong_number(check: &Check, ports: &[Port], actual: usize, noun: &str) -> Box<Diagnostic> {
    let least = ports.iter().filter(|port| port.arity == Arity::One).count();
    let wanted = match (least == ports.len(), actual < least) {
        (true, _) => plural(least, noun),
        (false, true) => format!("at least {}", plural(least, noun)),
        (false, false) => format!("at most {}", plural(ports.len(), noun)),
    };
    check.error(format!("needs {wanted}, but has {actual}")).into()
}

/// Checks regions, edges and parent. Most ops have no rule for any of these, and are done with at once.
#[inline(always)]
fn structure(check: &Check) -> CheckResult {
    let OpRef { body, op, .. } = check.op;
    let def = check.op.def();
    let is_leaf = def.regions == Count::Exactly(0) && body.regions(op).is_empty() && body.inner(op).is_none();
    let is_plain = is_leaf && def.parents.is_empty() && def.edges.admits(body.edges(op).len());
    if is_plain { Ok(()) } else { nesting_and_edges(check) }
}

#[inline(never)]
fn nesting_and_edges(check: &Check) -> CheckResult {
    let OpRef { body, op, .. } = check.op;
    let def = check.op.def();
    let inner = check.body_of(check.op);
    count(check, def.regions, body.regions(op).len() + usize::from(inner.is_some()), "region")?;
    count(check, def.edges, body.edges(op).len(), "successor")?;
    if def.single_block {
        let sizes = body.regions(op).iter().map(|&region| body.blocks(region).len());
        for (position, size) in
            sizes.chain(inner.map(|inner| inner.blocks(crate::Body::ROOT).len())).enumerate()
        {
            // A global needs no initialiser, and an `scf.if` needs no else region.
            let is_optional = def.meaning == Meaning::Global || def.meaning == Meaning::If && position == 1;
            if size > 1 || size == 0 && !is_optional {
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
fn count(check: &Check, wanted: Count, actual: usize, noun: &str) -> CheckResult {
    check.require(wanted.admits(actual), || match wanted {
        Count::Exactly(wanted) => format!("needs {}, but has {actual}", plural(wanted, noun)),
        Count::AtLeast(least) => format!("needs at least {}, but has {actual}", plural(least, noun)),
    })
}
