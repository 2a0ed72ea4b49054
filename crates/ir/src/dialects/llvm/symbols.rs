//! Functions, globals and aliases.

use super::CONVENTION;
use crate::table::{Count, Effects, Property, PropertyKind, op};
use crate::verify::llvm::{control, dialect, memory};
use crate::{Meaning, Type};

/// Who else may see or define a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Linkage {
    External, AvailableExternally, LinkOnce, LinkOnceOdr, Weak, WeakOdr, Appending, Internal, Private,
    ExternWeak, Common,
}

impl Linkage {
    /// All linkages, in the order of their words in [`LINKAGE`].
    #[rustfmt::skip]
    pub const ALL: &[Self] = &[
        Self::External, Self::AvailableExternally, Self::LinkOnce, Self::LinkOnceOdr, Self::Weak, Self::WeakOdr,
        Self::Appending, Self::Internal, Self::Private, Self::ExternWeak, Self::Common,
    ];
}

#[rustfmt::skip]
pub const LINKAGE: PropertyKind = PropertyKind::Keyword("#llvm.linkage<", &[
    "external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending", "internal",
    "private", "extern_weak", "common",
]);
pub const VISIBILITY: PropertyKind = PropertyKind::Enum(Type::I64, &["", "hidden", "protected"]);
pub const UNNAMED_ADDRESS: PropertyKind =
    PropertyKind::Enum(Type::I64, &["", "local_unnamed_addr", "unnamed_addr"]);

const LINKED: Property = Property::required("linkage", LINKAGE);
/// The default cases of visibility and of `unnamed_addr` have no word, so both are checked as plain numbers.
const VISIBLE: Property = Property::defaulted("visibility_", PropertyKind::Int(Type::I64), "0 : i64");
const UNNAMED: Property = Property::optional("unnamed_addr", PropertyKind::Int(Type::I64));
const DSO_LOCAL: Property = Property::unit("dso_local");
const THREAD_LOCAL: Property = Property::unit("thread_local_");

const fn any(name: &'static str) -> Property {
    Property::optional(name, PropertyKind::Any)
}

const fn string(name: &'static str) -> Property {
    Property::optional(name, PropertyKind::String)
}

const fn unit(name: &'static str) -> Property {
    Property::unit(name)
}

rows! {
    FUNC = op("llvm.func", Meaning::Function).regions(Count::Exactly(1)).with(&[
        CONVENTION, Property::ALIGNMENT, unit("always_inline"), Property::ARGUMENT_ATTRIBUTES, unit("arm_in_za"),
        unit("arm_inout_za"), unit("arm_locally_streaming"), unit("arm_new_za"), unit("arm_out_za"),
        unit("arm_preserves_za"), unit("arm_streaming"), unit("arm_streaming_compatible"), any("comdat"),
        unit("convergent"), string("denormal_fp_math"), string("denormal_fp_math_f32"), DSO_LOCAL,
        string("fp_contract"), any("frame_pointer"), any("function_entry_count"),
        Property::required("function_type", PropertyKind::Type), string("garbageCollector"), unit("inline_hint"),
        string("instrument_function_entry"), string("instrument_function_exit"), any("intel_reqd_sub_group_size"),
        Property::defaulted("linkage", LINKAGE, "#llvm.linkage<external>"), any("memory_effects"),
        any("no_infs_fp_math"), unit("no_inline"), any("no_nans_fp_math"), any("no_signed_zeros_fp_math"),
        unit("no_unwind"), unit("optimize_none"), any("passthrough"),
        Property::optional("personality", PropertyKind::Symbol), string("prefer_vector_width"),
        string("reciprocal_estimates"), any("reqd_work_group_size"), Property::RESULT_ATTRIBUTES, string("section"),
        Property::SYMBOL_NAME, Property::VISIBILITY, string("target_cpu"), any("target_features"),
        string("tune_cpu"), UNNAMED, any("uwtable_kind"), any("vec_type_hint"), VISIBLE, any("vscale_range"),
        unit("will_return"), any("work_group_size_hint"),
    ]).verify(control::function);
    /// The initial value is the attribute `value`, or what the region returns. A global with neither is a declaration.
    GLOBAL = op("llvm.mlir.global", Meaning::Global).blocks(Count::Exactly(1), &["llvm.return"]).with(&[
        Property::defaulted("addr_space", PropertyKind::Int(Type::I32), "0 : i32"), Property::ALIGNMENT,
        any("comdat"), unit("constant"), any("dbg_exprs"), DSO_LOCAL, unit("externally_initialized"),
        Property::required("global_type", PropertyKind::Type), LINKED, string("section"), Property::SYMBOL_NAME,
        any("target_specific_attrs"), THREAD_LOCAL, UNNAMED, any("value"), VISIBLE,
    ]).verify(memory::global);
    ALIAS = op("llvm.mlir.alias", Meaning::SymbolAlias).blocks(Count::Exactly(1), &["llvm.return"]).with(&[
        Property::required("alias_type", PropertyKind::Type), DSO_LOCAL, LINKED, Property::SYMBOL_NAME,
        THREAD_LOCAL, UNNAMED, VISIBLE,
    ]).verify(memory::global);
    IFUNC = op("llvm.mlir.ifunc", Meaning::Other(Effects::Anything)).with(&[
        Property::defaulted("address_space", PropertyKind::Int(Type::I32), "0 : i32"), DSO_LOCAL,
        Property::required("i_func_type", PropertyKind::Type), LINKED,
        Property::required("resolver", PropertyKind::Symbol), Property::required("resolver_type", PropertyKind::Type),
        Property::SYMBOL_NAME, Property::defaulted("unnamed_addr", PropertyKind::Int(Type::I64), "0 : i64"), VISIBLE,
    ]).verify(dialect::ifunc);
}
