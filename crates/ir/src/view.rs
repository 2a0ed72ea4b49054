//! [`OpRef`], which bundles an op with what it takes to read the op, and the names that messages give to
//! values and blocks. More queries on ops are in `queries`.

use crate::dialects::llvm::Linkage;
use crate::eval::Scalar;
use crate::table::{FloatPredicate, IntPredicate, PortId, Shares};
use crate::{Attr, AttrKind, Body, Context, DYNAMIC, Label, Meaning, Name, Op, OpDef, Span, Type, Value};

/// An op together with its body and its context.
#[derive(Clone, Copy)]
pub struct OpRef<'a> {
    pub context: &'a Context,
    pub body: &'a Body,
    pub op: Op,
}

impl Body {
    #[inline]
    pub fn view<'a>(&'a self, context: &'a Context, op: Op) -> OpRef<'a> {
        OpRef { context, body: self, op }
    }

    /// The value of an integer constant.
    pub fn constant_int(&self, context: &Context, value: Value) -> Option<i128> {
        let op = self.view(context, self.defining_op(value)?);
        let ty = self.type_of(value);
        context[ty].int_width()?;
        match op.meaning() {
            Meaning::Constant => Some(context.wrap_int(op.int("value")?, ty)),
            Meaning::Zero => Some(0),
            _ => None,
        }
    }

    /// A value as messages name it: `%sum`, `%pair#1`.
    pub fn show_value(&self, context: &Context, value: Value) -> String {
        let label = self.label(value);
        let Some(name) = context.shown_label(label) else { return self.show_unnamed(context, value) };
        let spelling = &context.language.spelling;
        let name = format!("{}{}", spelling.value_sigil, spelling.name(&name));
        let crate::Def::Result { op, index } = self.definition(value) else { return name };
        // The results that share a name, as in `%r:2`, are next to each other.
        let (before, rest) = self.results(op).split_at(index as usize);
        let is_in_group = |sibling: &&Value| self.label(**sibling) == label;
        match before.iter().rev().take_while(is_in_group).count() {
            0 if rest.get(1).as_ref().is_none_or(|next| !is_in_group(next)) => name,
            position => format!("{name}#{position}"),
        }
    }

    fn show_unnamed(&self, context: &Context, value: Value) -> String {
        let constant = self.defining_op(value).map(|op| self.view(context, op));
        match constant.filter(|op| op.is_written_in_place()) {
            None => "an unnamed value".into(),
            Some(op) => match (op.symbol("global_name"), self.constant_int(context, value)) {
                (Some(symbol), _) => context.show_symbol(symbol),
                (_, Some(number)) => format!("the constant {number}"),
                _ => "a constant".into(),
            },
        }
    }

    /// A block as messages name it: `^loop`, or `%loop` for LLVM IR.
    pub fn show_block(&self, context: &Context, block: crate::Block) -> String {
        let spelling = &context.language.spelling;
        match context.shown_label(self.block_label(block)) {
            Some(name) => format!("{}{}", spelling.block_sigil, spelling.name(&name)),
            None if self.block_index(block) == 0 => "the entry block".into(),
            // Only MLIR's printer names a block after its position.
            None if spelling.block_sigil == "^" => format!("^bb{}", self.block_index(block)),
            None => "an unnamed block".into(),
        }
    }
}

impl Context {
    /// A label for a message. Many messages may name one value or block, so a very long name is cut.
    fn shown_label(&self, label: Label) -> Option<String> {
        match label {
            Label::Text(name) => Some(crate::shortened(&self[name], crate::display::LONGEST_SHOWN)),
            _ => self.label_text(label),
        }
    }

    pub fn label_text(&self, label: Label) -> Option<String> {
        match label {
            Label::None => None,
            Label::Number(number) => Some(number.to_string()),
            Label::Text(name) => Some(self[name].to_owned()),
        }
    }
}

impl<'a> OpRef<'a> {
    /// The keys under which an unknown op keeps its name and its `<{...}>`. No text can spell them, since a
    /// reader refuses keys that start with a zero byte.
    pub const UNKNOWN_NAME: &'static str = "\0name";
    pub const UNKNOWN_PROPERTIES: &'static str = "\0properties";

    #[inline]
    pub fn def(self) -> &'static OpDef {
        self.body.def(self.op)
    }

    #[inline]
    pub fn meaning(self) -> Meaning {
        self.body.meaning(self.op)
    }

    /// The op's name with its dialect, such as `arith.addi`. An op that has no row gives the name that it was
    /// read with.
    pub fn name(self) -> &'a str {
        let unknown = (self.meaning() == Meaning::Unknown).then(|| self.text(Self::UNKNOWN_NAME));
        unknown.flatten().unwrap_or(self.def().name)
    }

    /// The op's name as messages spell it: in the language of the input.
    pub fn shown_name(self) -> &'a str {
        (self.context.language.spelling.op_name)(self)
    }

    #[inline]
    pub fn span(self) -> Span {
        self.body.span(self.op)
    }

    #[inline]
    pub fn operands(self) -> &'a [Value] {
        self.body.operands(self.op)
    }

    #[inline]
    pub fn results(self) -> &'a [Value] {
        self.body.results(self.op)
    }

    #[inline]
    pub fn operand_type(self, index: usize) -> Type {
        self.body.type_of(self.operands()[index])
    }

    #[inline]
    pub fn result_type(self, index: usize) -> Type {
        self.body.type_of(self.results()[index])
    }

    /// The attribute under `key`.
    #[inline(always)]
    pub fn attr(self, key: &str) -> Option<Attr> {
        self.context.lookup(self.body.attributes(self.op), key)
    }

    /// The content of the attribute under `key`.
    #[inline(always)]
    pub fn kind(self, key: &str) -> Option<&'a AttrKind> {
        self.attr(key).map(|attr| &self.context[attr])
    }

    #[inline(always)]
    pub fn int(self, key: &str) -> Option<i128> {
        self.kind(key)?.as_int()
    }

    /// Whether a unit attribute is there, or a boolean one is true.
    #[inline(always)]
    pub fn flag(self, key: &str) -> bool {
        self.kind(key).is_some_and(|kind| kind.as_int() != Some(0))
    }

    #[inline(always)]
    pub fn type_attr(self, key: &str) -> Option<Type> {
        self.kind(key)?.as_type()
    }

    /// The attribute under `key`, if it is a string or a reference to a symbol.
    #[inline(always)]
    pub fn symbol(self, key: &str) -> Option<Name> {
        self.kind(key)?.as_name()
    }

    #[inline(always)]
    pub fn text(self, key: &str) -> Option<&'a str> {
        self.symbol(key).map(|name| &self.context[name])
    }

    /// The numbers of the `array<...>` or `dense<...>` under `key`. An absent attribute gives no numbers.
    #[inline(always)]
    pub fn numbers(self, key: &str) -> &'a [i128] {
        self.kind(key).and_then(AttrKind::as_numbers).unwrap_or_default()
    }

    /// Which operands belong to each port of the row, unless their number does not fit it.
    #[inline]
    pub fn operand_shares(self) -> Option<Shares<'a>> {
        Shares::new(self.def().operands, self.operands().len(), || self.numbers("operandSegmentSizes"))
    }

    #[inline]
    pub fn result_shares(self) -> Option<Shares<'a>> {
        Shares::new(self.def().results, self.results().len(), || &[])
    }

    /// The values of a port, in a verified op.
    #[inline]
    pub fn values_of(self, port: PortId) -> &'a [Value] {
        match port {
            PortId::Operand(n) => {
                self.operand_shares().map_or(&[], |shares| &self.operands()[shares.range(n)])
            }
            PortId::Result(n) => self.result_shares().map_or(&[], |shares| &self.results()[shares.range(n)]),
        }
    }

    /// The operands of the port with this name, in a verified op.
    pub fn port(self, name: &str) -> &'a [Value] {
        let position = self.def().operands.iter().position(|port| port.name == name);
        position.map_or(&[], |position| self.values_of(PortId::Operand(position)))
    }

    /// A list such as `[%i, 4]`, which MLIR stores as the numbers of the attribute `statics` with a `?` for
    /// each value of the port `dynamics`. A number is `Ok` in the result, and a value is `Err`.
    pub fn mixed_list(self, dynamics: &str, statics: &str) -> Vec<Result<i64, Value>> {
        let mut values = self.port(dynamics).iter();
        let item = |&number: &i128| match number as i64 {
            DYNAMIC => values.next().copied().map(Err),
            number => Some(Ok(number)),
        };
        self.numbers(statics).iter().filter_map(item).collect()
    }
}

/// Queries for ops of one meaning, whatever their dialect. Each expects a verified op.
impl<'a> OpRef<'a> {
    /// The name that a function, global or module defines.
    pub fn symbol_name(self) -> Option<Name> {
        self.symbol("sym_name")
    }

    /// Whether nothing outside the module can see the symbol.
    pub fn is_private(self) -> bool {
        matches!(self.linkage(), Linkage::Private | Linkage::Internal)
            || self.text("sym_visibility") == Some("private")
    }

    /// The input and result types of a function.
    pub fn signature(self) -> Option<(&'a [Type], &'a [Type])> {
        self.context[self.type_attr("function_type")?].signature()
    }

    /// The function that a direct call names.
    pub fn callee(self) -> Option<Name> {
        let callee = self.symbol("callee")?;
        // Any other op may have an attribute of this name without being a call.
        self.def().property("callee").is_some().then_some(callee)
    }

    /// The arguments of a call. An indirect call has its callee as an operand before them, and the
    /// operands of bundles, or a device, come after them.
    pub fn call_arguments(self) -> &'a [Value] {
        let (own, _) = self.split_bundles();
        own.get(usize::from(self.callee().is_none())..own.len() - self.port("device").len())
            .unwrap_or_default()
    }

    /// The op's own operands, and then the operands of its bundles.
    pub fn split_bundles(self) -> (&'a [Value], &'a [Value]) {
        let bundled: i128 = self.numbers("op_bundle_sizes").iter().sum();
        self.operands().split_at(self.operands().len().saturating_sub(bundled as usize))
    }

    /// The symbol whose address the op gives.
    pub fn addressed_symbol(self) -> Option<Name> {
        self.symbol(self.def().properties.first()?.name)
    }

    /// The value that selects each case of a switch. Case `n` is edge or region `n + 1`, after the default.
    pub fn case_values(self) -> impl Iterator<Item = i128> + 'a {
        let cases = self.body.edges(self.op).len().max(self.body.regions(self.op).len()).saturating_sub(1);
        let key = if self.meaning() == Meaning::IndexSwitch { "cases" } else { "case_values" };
        self.numbers(key).iter().copied().cycle().take(cases)
    }

    /// The position of the edge or region that a conditional branch, an `If` or a switch takes, given the value of
    /// its first operand.
    pub fn choice_for(self, selector: Scalar) -> usize {
        match self.meaning() {
            Meaning::CondBranch | Meaning::If => usize::from(selector.bits() == 0),
            _ => {
                let is_selected = |case: i128| selector.with_bits(case as u128) == selector;
                self.case_values().position(is_selected).map_or(0, |case| case + 1)
            }
        }
    }

    /// Whether a branch carries the hints and promises of the loop that it closes.
    pub fn has_loop_annotation(self) -> bool {
        self.attr("loop_annotation").is_some()
            || self.attachments().any(|attachment| attachment.kind == "llvm.loop")
    }

    pub fn int_predicate(self) -> Option<IntPredicate> {
        IntPredicate::ALL.get(self.enum_case(self.def().properties.first()?.name)?).copied()
    }

    pub fn float_predicate(self) -> Option<FloatPredicate> {
        FloatPredicate::ALL.get(self.enum_case("predicate")?).copied()
    }

    /// The position of an enumerated property's value among its cases.
    pub fn enum_case(self, key: &str) -> Option<usize> {
        self.def().property(key)?.kind.case_of(self.context, self.attr(key)?)
    }

    /// The alignment in bytes that an allocation, access or global asks for.
    pub fn alignment(self) -> Option<u64> {
        self.int("alignment")?.try_into().ok().filter(|&alignment| alignment != 0)
    }
}
