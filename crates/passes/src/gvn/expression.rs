//! When two pure ops compute the same value.
//!
//! A *claim* is a flag or a piece of metadata, such as `nsw` or `!nonnull`, that makes a result poison where it is
//! false. Claims are no part of an expression. A leader that takes over from another op keeps only their common claims.

use phiground_ir::{AttrKind, Body, Context, Meaning, NamedAttr, Op, OpRef, Type, Value};
use smallvec::SmallVec;

/// The attributes that hold flags. An op without the attribute claims nothing.
const FLAGS: &[&str] = &[
    "overflowFlags",
    "noWrapFlags",
    "isExact",
    "isDisjoint",
    "nonNeg",
    "fastmath",
    "fastmathFlags",
    "ll.flags",
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Expression {
    /// The address of the op's row in the op table.
    operator: usize,
    /// The number of an integer comparison's predicate, which changes when its operands are put in order.
    predicate: Option<u8>,
    operands: SmallVec<[Value; 4]>,
    result_types: SmallVec<[Type; 4]>,
    attributes: SmallVec<[NamedAttr; 2]>,
    /// An instruction must not become the leader of a constant expression.
    is_constant: bool,
}

impl Expression {
    pub fn of(op: OpRef, number: impl Fn(Value) -> Value) -> Self {
        let mut operands: SmallVec<[Value; 4]> =
            op.operands().iter().map(|&operand| number(operand)).collect();
        let mut predicate = if op.meaning() == Meaning::CompareInts { op.int_predicate() } else { None };
        // An argument's attributes, such as `range`, belong to its position, so such arguments cannot trade places.
        let may_swap =
            (op.meaning().is_commutative() || predicate.is_some()) && op.attr("arg_attrs").is_none();
        if may_swap && operands[0] > operands[1] {
            operands.swap(0, 1);
            predicate = predicate.map(|predicate| predicate.swapped());
        }
        let is_essential = |attribute: &NamedAttr| {
            let key = &op.context[attribute.name];
            let is_predicate = predicate.is_some() && key == op.def().properties[0].name;
            !is_predicate && key != "ll.metadata" && !FLAGS.contains(&key)
        };
        let mut attributes: SmallVec<[NamedAttr; 2]> =
            op.body.attributes(op.op).iter().copied().filter(is_essential).collect();
        attributes.sort_unstable_by_key(|attribute| attribute.name);
        Self {
            operator: std::ptr::from_ref(op.def()).addr(),
            predicate: predicate.map(|predicate| predicate as u8),
            operands,
            result_types: op.body.types_of(op.results()).collect(),
            attributes,
            is_constant: op.is_llvm_constant(),
        }
    }
}

/// Whether the leader has a flag that the redundant op may lack.
pub(super) fn has_other_flags(leader: OpRef, redundant: OpRef) -> bool {
    FLAGS.iter().any(|key| {
        leader.attr(key).is_some() && common_flags(leader, redundant, key) != leader.kind(key).cloned()
    })
}

/// Takes from the leader each claim that the redundant op does not make too.
pub(super) fn keep_common_claims(context: &mut Context, body: &mut Body, leader: Op, redundant: Op) {
    if body.attributes(leader) == body.attributes(redundant) {
        return;
    }
    for attribute in body.attributes(leader).to_vec() {
        let key = &context[attribute.name];
        if FLAGS.contains(&key) {
            match common_flags(body.view(context, leader), body.view(context, redundant), key) {
                Some(flags) => {
                    body.set_attribute(leader, NamedAttr { value: context.intern_attr(flags), ..attribute })
                }
                None => body.remove_attribute(leader, attribute.name),
            }
        }
    }
    let claims = |op: Op| {
        let attachments = body.view(context, op).attachments().filter(|attachment| attachment.kind != "dbg");
        attachments.map(|attachment| (attachment.kind, attachment.node.text))
    };
    let is_shared = |claim: &(&str, &str)| claims(redundant).any(|other| other == *claim);
    let lost: Vec<String> =
        claims(leader).filter(|claim| !is_shared(claim)).map(|(kind, _)| kind.into()).collect();
    if !lost.is_empty() {
        body.copy_attachments(context, leader, leader, |attachment| {
            lost.iter().all(|kind| kind != attachment.kind)
        });
    }
}

/// The flags under `key` that both ops have. Flags that are not held as bits are kept only if all of them agree.
fn common_flags(leader: OpRef, redundant: OpRef, key: &str) -> Option<AttrKind> {
    match (leader.kind(key)?, redundant.kind(key)?) {
        (&AttrKind::Int { value, ty }, &AttrKind::Int { value: other, .. }) => {
            Some(AttrKind::Int { value: value & other, ty })
        }
        (flags, other) => (flags == other).then(|| flags.clone()),
    }
}
