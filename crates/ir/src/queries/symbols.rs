//! Queries for functions, calls and globals.

use crate::dialects::llvm::{CALLING_CONVENTION, LINKAGE, Linkage, TAIL_CALL};
use crate::{AttrKind, Context, Name, NamedAttr, OpRef, Type, TypeKind};

/// Intrinsics without a row that do nothing when run.
const IDLE_INTRINSICS: &[&str] = &[
    "llvm.dbg.",
    "llvm.donothing",
    "llvm.experimental.noalias.scope.decl",
    "llvm.fake.use",
    "llvm.sideeffect",
    "llvm.var.annotation",
];

/// Whether other shared objects see an exported symbol, and whether they may replace it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Default,
    Hidden,
    Protected,
}

/// How an argument or a result is passed.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    context: &'a Context,
    pub attributes: &'a [NamedAttr],
}

impl<'a> OpRef<'a> {
    /// How an argument of a function, a call or a memory intrinsic is passed. A direct call also obeys the
    /// attributes of its callee.
    pub fn parameter(self, index: usize) -> Parameter<'a> {
        self.parameter_in("arg_attrs", index)
    }

    /// How the result of a function or a call is passed.
    pub fn result_parameter(self) -> Parameter<'a> {
        self.parameter_in("res_attrs", 0)
    }

    /// Entry `index` of the array of dictionaries under `key`.
    pub fn parameter_in(self, key: &str, index: usize) -> Parameter<'a> {
        let entry = self.kind(key).and_then(|list| list.as_array()?.get(index));
        let attributes = entry.and_then(|&entry| self.context[entry].as_dictionary());
        Parameter { context: self.context, attributes: attributes.unwrap_or_default() }
    }

    /// Whether a function, or the callee of a call, takes more arguments than it names.
    pub fn is_variadic(self) -> bool {
        let ty = self.type_attr("function_type").or_else(|| self.type_attr("var_callee_type"));
        ty.is_some_and(|ty| matches!(self.context[ty], TypeKind::LlvmFunction { variadic: true, .. }))
    }

    /// Whether a call does nothing when run.
    pub fn is_idle_call(self) -> bool {
        let name = self.callee().map_or("", |name| &self.context[name]);
        self.results().is_empty() && IDLE_INTRINSICS.iter().any(|idle| name.starts_with(idle))
    }

    /// The calling convention of a function or call, unless it is C's.
    pub fn calling_convention(self) -> Option<&'a str> {
        let listed = self.attr("CConv").and_then(|attr| CALLING_CONVENTION.case_of(self.context, attr));
        let listed = listed.filter(|&case| case != 0);
        listed.map(|case| CALLING_CONVENTION.words()[case]).or_else(|| self.text("ll.convention"))
    }

    /// Whether a call is marked `musttail`.
    pub fn is_guaranteed_tail_call(self) -> bool {
        self.enum_case("TailCallKind").is_some_and(|case| TAIL_CALL.words()[case] == "musttail")
    }

    /// The linkage of a symbol. Outside the llvm dialect a symbol is external unless it has an
    /// `llvm.linkage`; see also [`Self::is_private`].
    pub fn linkage(self) -> Linkage {
        let forwarded = || LINKAGE.case_of(self.context, self.attr("llvm.linkage")?);
        self.enum_case("linkage").or_else(forwarded).map_or(Linkage::External, |case| Linkage::ALL[case])
    }

    pub fn visibility(self) -> Visibility {
        match self.int("visibility_") {
            Some(1) => Visibility::Hidden,
            Some(2) => Visibility::Protected,
            _ => Visibility::Default,
        }
    }

    /// The name of the comdat that a function or global belongs to.
    pub fn comdat(self) -> Option<Name> {
        match self.kind("comdat") {
            Some(AttrKind::Symbol(path)) => path.last().copied(),
            _ => self.symbol("ll.comdat"),
        }
    }

    /// The tags of a call's operand bundles, such as `deopt`.
    pub fn bundle_tags(self) -> impl Iterator<Item = &'a str> {
        let tags = self.kind("op_bundle_tags").and_then(AttrKind::as_array).unwrap_or_default();
        tags.iter().map(move |&tag| self.context[tag].as_name().map_or("", |name| &self.context[name]))
    }

    /// Whether a function asks not to be optimised.
    pub fn is_optnone(self) -> bool {
        self.flag("optimize_none")
    }

    /// The type of what a global holds. For a memref, that is the memref's type.
    pub fn global_type(self) -> Option<Type> {
        self.type_attr("global_type").or_else(|| self.type_attr("type"))
    }

    pub fn is_read_only(self) -> bool {
        self.flag("constant")
    }

    pub fn is_thread_local(self) -> bool {
        self.flag("thread_local_")
    }

    /// The section of the object file that a function or global asks to be in.
    pub fn section(self) -> Option<&'a str> {
        self.text("section").filter(|name| !name.is_empty())
    }
}

impl<'a> Parameter<'a> {
    /// The type of the copy that the callee gets of what the pointer points at.
    pub fn by_value(self) -> Option<Type> {
        self.get("llvm.byval")?.as_type()
    }

    /// The type of what the pointer points at, for an operand of inline assembly or of an intrinsic.
    pub fn element_type(self) -> Option<Type> {
        self.get("llvm.elementtype").or(self.get("elementtype"))?.as_type()
    }

    /// The type of the result that the callee leaves where the pointer points.
    pub fn struct_return(self) -> Option<Type> {
        self.get("llvm.sret")?.as_type()
    }

    pub fn is_sign_extended(self) -> bool {
        self.has("llvm.signext")
    }

    pub fn is_zero_extended(self) -> bool {
        self.has("llvm.zeroext")
    }

    /// The alignment of what the pointer points at.
    pub fn alignment(self) -> Option<u64> {
        self.get("llvm.align")?.as_int()?.try_into().ok()
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    fn get(self, key: &str) -> Option<&'a AttrKind> {
        self.context.lookup(self.attributes, key).map(|attr| &self.context[attr])
    }
}
