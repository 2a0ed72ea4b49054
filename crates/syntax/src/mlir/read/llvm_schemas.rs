//! The attributes of the llvm dialect in MLIR 22, and the fields of those that are written as `<key = value, ...>`.

use FieldKind::{Any, Bool, Number, One, OneOf, Text, Word, Words};

/// The fields of one attribute.
pub struct Schema {
    /// What follows `#llvm.`.
    pub name: &'static str,
    /// The required fields come first.
    pub fields: &'static [(&'static str, FieldKind)],
    /// The number of required fields.
    pub required: usize,
}

/// What a field holds, or each item of a field that is a list.
#[derive(Clone, Copy)]
pub enum FieldKind {
    Text,
    Number,
    Bool,
    /// A named constant, or flags in quotes.
    Word,
    /// One of these words.
    Words(&'static [&'static str]),
    /// An attribute of the dialect with this name.
    One(&'static str),
    /// An attribute of the dialect whose name starts with one of these prefixes.
    OneOf(&'static [&'static str]),
    Any,
}

const FILE: FieldKind = One("di_file");
const NODE: FieldKind = OneOf(&["di_"]);
const ACCESS: FieldKind = Words(&["none", "read", "write", "readwrite"]);
#[rustfmt::skip]
const SCOPE: FieldKind = OneOf(&[
    "di_subprogram", "di_lexical_block", "di_file", "di_compile_unit", "di_composite_type", "di_namespace",
    "di_module", "di_common_block", "di_derived_type",
]);
#[rustfmt::skip]
const TYPE: FieldKind = OneOf(&[
    "di_basic_type", "di_derived_type", "di_composite_type", "di_subroutine_type", "di_string_type", "di_null_type",
]);

/// The attributes that have no schema here.
#[rustfmt::skip]
pub const OTHER_NAMES: &[&str] = &[
    "address_space", "blockaddress", "blocktag", "cconv", "cgprofile_entry", "constant_range",
    "dependent_libraries", "di_expression", "di_expression_elem", "di_file", "di_null_type", "dso_local_equivalent",
    "fastmath", "framePointerKind", "linkage", "mlir.module_flag", "mmra_tag", "overflow", "poison",
    "profile_summary", "profile_summary_detailed", "tailcallkind", "target", "target_features", "tbaa_member",
    "undef", "uwtableKind", "vec_type_hint", "zero",
];

const fn schema(name: &'static str, required: usize, fields: &'static [(&'static str, FieldKind)]) -> Schema {
    Schema { name, fields, required }
}

#[rustfmt::skip]
pub const SCHEMAS: &[Schema] = &[
    schema("access_group", 1, &[("id", Any)]),
    schema("alias_scope", 2, &[("id", Any), ("domain", One("alias_scope_domain")), ("description", Text)]),
    schema("alias_scope_domain", 1, &[("id", Any), ("description", Text)]),
    schema("dereferenceable", 1, &[("bytes", Number), ("mayBeNull", Bool)]),
    schema("di_annotation", 2, &[("name", Text), ("value", Text)]),
    schema("di_basic_type", 0, &[("encoding", Word), ("name", Text), ("sizeInBits", Number), ("tag", Word)]),
    schema("di_common_block", 2, &[
        ("scope", SCOPE), ("name", Text), ("decl", One("di_global_variable")), ("file", FILE), ("line", Number),
    ]),
    schema("di_compile_unit", 4, &[
        ("id", Any), ("sourceLanguage", Word), ("file", FILE), ("isOptimized", Bool), ("emissionKind", Word),
        ("nameTableKind", Word), ("producer", Text), ("splitDebugFilename", Text),
    ]),
    schema("di_composite_type", 0, &[
        ("alignInBits", Number), ("allocated", One("di_expression")), ("associated", One("di_expression")),
        ("baseType", TYPE), ("dataLocation", One("di_expression")), ("elements", NODE), ("file", FILE),
        ("flags", Word), ("isRecSelf", Bool), ("line", Number), ("name", Text), ("rank", One("di_expression")),
        ("recId", Any), ("scope", SCOPE), ("sizeInBits", Number), ("tag", Word),
    ]),
    schema("di_derived_type", 0, &[
        ("alignInBits", Number), ("baseType", TYPE), ("dwarfAddressSpace", Number), ("extraData", NODE),
        ("name", Text), ("offsetInBits", Number), ("sizeInBits", Number), ("tag", Word),
    ]),
    schema("di_generic_subrange", 2, &[("lowerBound", Any), ("stride", Any), ("count", Any), ("upperBound", Any)]),
    schema("di_global_variable", 3, &[
        ("file", FILE), ("line", Number), ("type", TYPE), ("alignInBits", Number), ("isDefined", Bool),
        ("isLocalToUnit", Bool), ("linkageName", Text), ("name", Text), ("scope", SCOPE),
    ]),
    schema("di_global_variable_expression", 1, &[
        ("var", One("di_global_variable")), ("expr", One("di_expression")),
    ]),
    schema("di_imported_entity", 2, &[
        ("scope", SCOPE), ("entity", NODE), ("elements", NODE), ("file", FILE), ("line", Number), ("name", Text),
        ("tag", Word),
    ]),
    schema("di_label", 1, &[("scope", SCOPE), ("file", FILE), ("line", Number), ("name", Text)]),
    schema("di_lexical_block", 1, &[("scope", SCOPE), ("column", Number), ("file", FILE), ("line", Number)]),
    schema("di_lexical_block_file", 2, &[("scope", SCOPE), ("discriminator", Number), ("file", FILE)]),
    schema("di_local_variable", 1, &[
        ("scope", SCOPE), ("alignInBits", Number), ("arg", Number), ("file", FILE), ("flags", Word),
        ("line", Number), ("name", Text), ("type", TYPE),
    ]),
    schema("di_module", 0, &[
        ("apinotes", Text), ("configMacros", Text), ("file", FILE), ("includePath", Text), ("isDecl", Bool),
        ("line", Number), ("name", Text), ("scope", SCOPE),
    ]),
    schema("di_namespace", 1, &[("exportSymbols", Bool), ("name", Text), ("scope", SCOPE)]),
    schema("di_string_type", 0, &[
        ("alignInBits", Number), ("encoding", Word), ("name", Text), ("sizeInBits", Number), ("stringLength", NODE),
        ("stringLengthExp", One("di_expression")), ("stringLocationExp", One("di_expression")), ("tag", Word),
    ]),
    schema("di_subprogram", 0, &[
        ("annotations", NODE), ("compileUnit", One("di_compile_unit")), ("file", FILE), ("id", Any),
        ("isRecSelf", Bool), ("line", Number), ("linkageName", Text), ("name", Text), ("recId", Any),
        ("retainedNodes", NODE), ("scope", SCOPE), ("scopeLine", Number), ("subprogramFlags", Word),
        ("type", One("di_subroutine_type")),
    ]),
    schema("di_subrange", 0, &[("count", Any), ("lowerBound", Any), ("stride", Any), ("upperBound", Any)]),
    schema("di_subroutine_type", 0, &[("callingConvention", Word), ("types", TYPE)]),
    schema("loop_annotation", 0, &[
        ("disableNonforced", Bool), ("distribute", One("loop_distribute")), ("endLoc", Any),
        ("interleave", One("loop_interleave")), ("isVectorized", Bool), ("licm", One("loop_licm")),
        ("mustProgress", Bool), ("parallelAccesses", One("access_group")), ("peeled", One("loop_peeled")),
        ("pipeline", One("loop_pipeline")), ("startLoc", Any), ("unroll", One("loop_unroll")),
        ("unrollAndJam", One("loop_unroll_and_jam")), ("unswitch", One("loop_unswitch")),
        ("vectorize", One("loop_vectorize")),
    ]),
    schema("loop_distribute", 0, &[
        ("disable", Bool), ("followupAll", One("loop_annotation")), ("followupCoincident", One("loop_annotation")),
        ("followupFallback", One("loop_annotation")), ("followupSequential", One("loop_annotation")),
    ]),
    schema("loop_interleave", 1, &[("count", Any)]),
    schema("loop_licm", 0, &[("disable", Bool), ("versioningDisable", Bool)]),
    schema("loop_peeled", 0, &[("count", Any)]),
    schema("loop_pipeline", 0, &[("disable", Bool), ("initiationinterval", Any)]),
    schema("loop_unroll", 0, &[
        ("count", Any), ("disable", Bool), ("followupAll", One("loop_annotation")),
        ("followupRemainder", One("loop_annotation")), ("followupUnrolled", One("loop_annotation")),
        ("full", Bool), ("runtimeDisable", Bool),
    ]),
    schema("loop_unroll_and_jam", 0, &[
        ("count", Any), ("disable", Bool), ("followupAll", One("loop_annotation")),
        ("followupInner", One("loop_annotation")), ("followupOuter", One("loop_annotation")),
        ("followupRemainderInner", One("loop_annotation")), ("followupRemainderOuter", One("loop_annotation")),
    ]),
    schema("loop_unswitch", 0, &[("partialDisable", Bool)]),
    schema("loop_vectorize", 0, &[
        ("disable", Bool), ("followupAll", One("loop_annotation")), ("followupEpilogue", One("loop_annotation")),
        ("followupVectorized", One("loop_annotation")), ("predicateEnable", Bool), ("scalableEnable", Bool),
        ("width", Any),
    ]),
    schema("memory_effects", 6, &[
        ("other", ACCESS), ("argMem", ACCESS), ("inaccessibleMem", ACCESS), ("errnoMem", ACCESS),
        ("targetMem0", ACCESS), ("targetMem1", ACCESS),
    ]),
    schema("tbaa_root", 0, &[("id", Text)]),
    schema("tbaa_tag", 3, &[
        ("base_type", One("tbaa_type_desc")), ("access_type", One("tbaa_type_desc")), ("offset", Number),
        ("constant", Bool),
    ]),
    schema("tbaa_type_desc", 2, &[("id", Text), ("members", Any)]),
    schema("vscale_range", 2, &[("minRange", Any), ("maxRange", Any)]),
];
