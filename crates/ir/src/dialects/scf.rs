//! Structured control flow.

use super::func::RETURN_LIKE;
use crate::table::{Count, Port, Property, PropertyKind, Rule, op};
use crate::verify;
use crate::{Meaning, Type};

const RESULTS: &[Port] = &[Port::many("results", Rule::Any)];
const YIELDS: &[&str] = &["scf.yield"];
const LOWER_BOUNDS: Port = Port::many("lower bounds", Rule::INDEX);
const UPPER_BOUNDS: Port = Port::many("upper bounds", Rule::INDEX);
const STEPS: Port = Port::many("steps", Rule::INDEX);
const INITIAL_VALUES: Port = Port::many("initial values", Rule::Any);

rows! {
    IF = op("scf.if", Meaning::If)
        .takes(&[Port::one("condition", Rule::I1)])
        .gives(RESULTS)
        .blocks(Count::Exactly(2), YIELDS)
        .verify(verify::scf::conditional);
    FOR = op("scf.for", Meaning::For)
        .takes(&[
            Port::one("lower bound", Rule::INT_OR_INDEX),
            Port::one("upper bound", Rule::AS_OPERAND),
            Port::one("step", Rule::AS_OPERAND),
            INITIAL_VALUES,
        ])
        .gives(RESULTS)
        .with(&[Property::unit("unsignedCmp")])
        .blocks(Count::Exactly(1), YIELDS)
        .verify(verify::scf::counted_loop);
    WHILE = op("scf.while", Meaning::While)
        .takes(&[INITIAL_VALUES])
        .gives(RESULTS)
        .blocks(Count::Exactly(2), &["scf.condition", "scf.yield"])
        .verify(verify::scf::while_loop);
    INDEX_SWITCH = op("scf.index_switch", Meaning::IndexSwitch)
        .takes(&[Port::one("selector", Rule::INDEX)])
        .gives(RESULTS)
        .with(&[Property::required("cases", PropertyKind::Numbers(Type::I64))])
        .blocks(Count::AtLeast(1), YIELDS)
        .verify(verify::scf::index_switch);
    EXECUTE_REGION = op("scf.execute_region", Meaning::Execute)
        .gives(RESULTS)
        .with(&[Property::unit("no_inline")])
        .regions(Count::Exactly(1))
        .verify(verify::scf::regions_without_arguments);
    YIELD = RETURN_LIKE
        .row("scf.yield", Meaning::Yield)
        .inside(&["scf.if", "scf.for", "scf.while", "scf.index_switch", "scf.execute_region"])
        .verify(verify::scf::forwards);
    CONDITION = op("scf.condition", Meaning::Condition)
        .form("( $condition ) attr-dict {? $values : type($values) }")
        .takes(&[Port::one("condition", Rule::I1), Port::many("values", Rule::Any)])
        .inside(&["scf.while"])
        .verify(verify::scf::forwards);

    PARALLEL = op("scf.parallel", Meaning::Parallel)
        .takes(&[LOWER_BOUNDS, UPPER_BOUNDS, STEPS, INITIAL_VALUES])
        .gives(RESULTS)
        .with(&[Property::SEGMENTS])
        .blocks(Count::Exactly(1), &["scf.reduce"])
        .verify(verify::scf::parallel);
    REDUCE = op("scf.reduce", Meaning::Reduce)
        .takes(&[Port::many("operands", Rule::Any)])
        .blocks(Count::AtLeast(0), &["scf.reduce.return"])
        .inside(&["scf.parallel"])
        .verify(verify::scf::reduce);
    REDUCE_RETURN = op("scf.reduce.return", Meaning::Yield)
        .form("$result attr-dict : type($result)")
        .takes(&[Port::one("result", Rule::Any)])
        .inside(&["scf.reduce"])
        .verify(verify::scf::reduce_return);
    FORALL = op("scf.forall", Meaning::Forall)
        .takes(&[LOWER_BOUNDS, UPPER_BOUNDS, STEPS, INITIAL_VALUES])
        .gives(RESULTS)
        .with(&[
            Property::optional("mapping", PropertyKind::Array),
            Property::SEGMENTS,
            Property::required("staticLowerBound", PropertyKind::Numbers(Type::I64)),
            Property::required("staticStep", PropertyKind::Numbers(Type::I64)),
            Property::required("staticUpperBound", PropertyKind::Numbers(Type::I64)),
        ])
        .blocks(Count::Exactly(1), &["scf.forall.in_parallel"])
        .verify(verify::scf::forall);
    IN_PARALLEL = op("scf.forall.in_parallel", Meaning::InParallel)
        .form("region attr-dict")
        .blocks(Count::Exactly(1), &[])
        .inside(&["scf.forall"]);
}
