//! What LLVM asks of the tuples that it interprets: those attached to instructions, and the module's flags.
//!
//! Debug information needs no such rules, because LLVM drops any that is inconsistent and accepts the module.

use phiground_ir::{Diagnostic, Meaning, Span, Type};
use rustc_hash::FxHashSet;

use super::nodes::Operand;
use crate::llvm::read::Reader;

/// The kinds of attachment that have rules.
pub const CHECKED_KINDS: &[&str] = &[
    "tbaa",
    "range",
    "nonnull",
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
    "prof",
    "alias.scope",
    "noalias",
];

/// A path through type descriptors is followed this far, which bounds the work for each tag.
const MAX_TYPE_DEPTH: usize = 100;

/// A node in one role. A node is checked once for each role that it has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attachment<'a> {
    /// A kind of attachment, or the name of the list that has the node.
    pub kind: &'a str,
    pub node: u32,
    pub subject: Subject,
}

/// What the rules need to know of the instruction that has an attachment.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Subject {
    pub is_load: bool,
    pub is_call: bool,
    pub accesses_memory: bool,
    pub result: Option<Type>,
    /// How many weights a branch or a select needs.
    pub outcomes: Option<usize>,
}

impl Subject {
    pub fn new(meaning: Meaning, result: Type, targets: usize) -> Self {
        let is_arithmetic = matches!(
            meaning,
            Meaning::Int(_)
                | Meaning::Float(_)
                | Meaning::Cast(_)
                | Meaning::CompareInts
                | Meaning::ElementAddress
        );
        Self {
            is_load: meaning == Meaning::Load,
            // An intrinsic has become an op of its own, so any op may stand for a call.
            is_call: !matches!(meaning, Meaning::Load | Meaning::Store | Meaning::Alloca),
            accesses_memory: !is_arithmetic && meaning != Meaning::Alloca,
            result: Some(result),
            outcomes: match meaning {
                Meaning::Select => Some(2),
                Meaning::Invoke => None,
                _ => (targets > 0).then_some(targets),
            },
        }
    }
}

/// An error is the rule that a node breaks, worded as the rest of a sentence about the node.
type RuleCheck = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> RuleCheck {
    if holds { Ok(()) } else { Err(rule) }
}

impl<'a> Reader<'a> {
    /// The first attachment or module flag that breaks a rule. Every node that is mentioned must be defined.
    pub(in crate::llvm::read) fn broken_metadata_rule(&self) -> Option<Diagnostic> {
        let mut attachments: Vec<(&Attachment, &Span)> = self.metadata.attachments.iter().collect();
        attachments.sort_by_key(|(attachment, span)| (**span, attachment.node));
        let mut flag_names = FxHashSet::default();
        attachments.into_iter().find_map(|(attachment, &span)| {
            let rule = self.check_attachment(attachment, &mut flag_names).err()?;
            Some(Diagnostic::error(
                span,
                format!("as !{}, the node !{} {rule}", attachment.kind, attachment.node),
            ))
        })
    }

    fn tuple(&self, node: u32) -> Option<&[Operand<'a>]> {
        self.metadata.tuples.get(&node).map(Vec::as_slice)
    }

    fn check_attachment(&self, attachment: &Attachment, flag_names: &mut FxHashSet<&'a str>) -> RuleCheck {
        let Attachment { kind, node, subject } = *attachment;
        let operands = self.tuple(node).ok_or("must be a tuple")?;
        let context = &self.module.context;
        let loads_pointer = subject.is_load && subject.result.is_some_and(|ty| context[ty].is_pointer());
        match (kind, operands) {
            ("tbaa", _) => {
                require(subject.accesses_memory, "belongs only on an access or a call")?;
                self.check_access_tag(operands)
            }
            ("range", _) => {
                require(subject.is_load || subject.is_call, "belongs only on a load or a call")?;
                self.check_ranges(operands, subject.result.map_or(Type::VOID, |ty| context.scalar_of(ty)))
            }
            ("nonnull", _) => {
                require(loads_pointer && operands.is_empty(), "must be empty, and on a load of a pointer")
            }
            ("align", _) => require(
                loads_pointer
                    && matches!(operands, &[Operand::Integer(Type::I64, bytes)] if bytes.count_ones() == 1),
                "must hold one i64 that is a power of two, and be on a load of a pointer",
            ),
            ("dereferenceable" | "dereferenceable_or_null", _) => require(
                subject.result.is_some_and(|ty| context[ty].is_pointer())
                    && matches!(operands, [Operand::Integer(Type::I64, _)]),
                "must hold one i64, and be on a pointer",
            ),
            ("prof", [Operand::Text("branch_weights"), weights @ ..]) => {
                let weights = weights.strip_prefix(&[Operand::Text("expected")]).unwrap_or(weights);
                require(
                    weights.iter().all(|weight| matches!(weight, Operand::Integer(..)))
                        && subject.outcomes.is_none_or(|outcomes| outcomes == weights.len()),
                    "must hold one integer for each way that the instruction can go",
                )
            }
            ("prof", _) => require(matches!(operands, [Operand::Text(_), ..]), "must start with a string"),
            ("alias.scope" | "noalias", _) => {
                let is_scope = |operand: &Operand| match *operand {
                    Operand::Node(scope) => {
                        matches!(self.tuple(scope), Some([_, Operand::Node(_) | Operand::Inline, ..]))
                    }
                    other => other == Operand::Inline,
                };
                require(operands.iter().all(is_scope), "must list scopes, each of which names its domain")
            }
            ("llvm.ident", _) => require(matches!(operands, [Operand::Text(_)]), "must hold one string"),
            ("llvm.module.flags", &[Operand::Integer(_, behaviour @ 1..=8), Operand::Text(name), value]) => {
                const REQUIRE: i128 = 3;
                const MAX: i128 = 7;
                const MIN: i128 = 8;
                require(behaviour == REQUIRE || flag_names.insert(name), "repeats the name of another flag")?;
                let needs_integer = matches!(behaviour, MAX | MIN) || name == "wchar_size";
                require(
                    !needs_integer || matches!(value, Operand::Integer(..)),
                    "must have an integer for its value",
                )
            }
            _ => Err("must hold a behaviour from 1 to 8, a name and a value"),
        }
    }

    /// Checks the operands of `!range`. Each pair is a range from its first number up to but excluding its second,
    /// and may wrap around.
    fn check_ranges(&self, operands: &[Operand], ty: Type) -> RuleCheck {
        const PAIRS: &str = "must hold pairs of two different integers of the result's type";
        let width = self.module.context[ty].int_width().ok_or(PAIRS)?;
        require(!operands.is_empty() && operands.len().is_multiple_of(2), PAIRS)?;
        // The reader keeps only the text of so wide a number, so these bounds are left to LLVM.
        if width > 128 {
            return Ok(());
        }
        let spare_bits = 128 - width;
        let mut bounds = Vec::new();
        for pair in operands.chunks(2) {
            let &[Operand::Integer(from_type, from), Operand::Integer(to_type, to)] = pair else {
                return Err(PAIRS);
            };
            require(from_type == ty && to_type == ty && from != to, PAIRS)?;
            // Shifted to the top of an `i128`, a bound of any width has the right sign and wraps as it should.
            bounds.extend([from << spare_bits, to << spare_bits]);
        }
        let distances_from_first = bounds.iter().map(|bound| bound.wrapping_sub(bounds[0]) as u128);
        require(
            bounds.iter().step_by(2).is_sorted() && distances_from_first.is_sorted_by(|one, next| one < next),
            "must hold its ranges in rising order, with a gap between any two",
        )
    }

    /// Checks the operands of `!tbaa`. A tag names the type of an object, the scalar type that is accessed, and the
    /// offset of that scalar in the object.
    fn check_access_tag(&self, tag: &[Operand]) -> RuleCheck {
        let (mut base, access, mut offset) = match *tag {
            [Operand::Node(base), Operand::Node(access), Operand::Integer(_, offset), ..] => {
                (base, access, offset)
            }
            // LLVM upgrades a tag that is itself a scalar type. Nodes that are written in place are not followed.
            [Operand::Text(_), Operand::Node(_), ..] => return Ok(()),
            _ if tag.contains(&Operand::Inline) => return Ok(()),
            _ => return Err("must hold a base type, an access type and an offset"),
        };
        // In the newer format, which LLVM does not use by default, a type starts with its parent.
        if let Some([Operand::Node(parent), _, _, ..]) = self.tuple(access)
            && tag.len() > 3
            && *parent != access
        {
            return Ok(());
        }
        require(matches!(tag[3..], [] | [Operand::Integer(_, 0 | 1)]), "may end only in a 0 or a 1")?;
        require(self.is_scalar_type(access), "needs a scalar type as its access type")?;
        // Descend from the base type through the field at the offset, until the access type is reached.
        for _ in 0..MAX_TYPE_DEPTH {
            if base == access {
                return require(offset == 0, "has an offset at which its access type does not start");
            }
            let fields = match self.tuple(base) {
                Some(&[Operand::Text(_), Operand::Node(parent)]) => {
                    base = parent;
                    continue;
                }
                Some([Operand::Text(_), fields @ ..]) if !fields.is_empty() => fields,
                _ => return Err("has a base type that does not hold its access type at that offset"),
            };
            let mut found = None;
            for field in fields.chunks(2) {
                let &[Operand::Node(ty), Operand::Integer(_, start)] = field else {
                    return require(
                        field.contains(&Operand::Inline),
                        "has a base type whose fields are not types and offsets",
                    );
                };
                if start <= offset {
                    found = Some((ty, offset.wrapping_sub(start)));
                }
            }
            (base, offset) = found.ok_or("has an offset before the first field of its base type")?;
        }
        Err("has a base type that holds itself")
    }

    /// Whether the node is a type whose chain of parents leads to a root, with no struct on the way.
    fn is_scalar_type(&self, node: u32) -> bool {
        let mut ancestor = node;
        for _ in 0..MAX_TYPE_DEPTH {
            ancestor = match self.tuple(ancestor) {
                Some([] | [_]) => return ancestor != node,
                Some(&[Operand::Text(_), parent] | &[Operand::Text(_), parent, Operand::Integer(_, 0)]) => {
                    match parent {
                        Operand::Node(parent) => parent,
                        other => return other == Operand::Inline,
                    }
                }
                _ => return false,
            };
        }
        false
    }
}
