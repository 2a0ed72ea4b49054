//! The fields that each kind of specialised metadata node has in LLVM 22, and what each field holds.

pub struct NodeKind {
    pub name: &'static str,
    /// The required fields come first.
    pub fields: &'static [&'static str],
    pub required: usize,
}

#[derive(Clone, Copy)]
pub enum FieldKind {
    /// A number from zero up to this one.
    Unsigned(u64),
    Signed,
    Bool,
    Text,
    /// Any operand of a tuple, such as `!7` or `null`.
    Operand,
    /// Any operand but `null`.
    PresentOperand,
    NumberOrOperand,
    /// A number, or one word of the family.
    Word(&'static ConstantFamily),
    /// Numbers or words of the family, joined by `|`.
    Flags(&'static ConstantFamily),
}

/// Named constants that share a prefix.
pub struct ConstantFamily {
    pub prefix: &'static str,
    /// What may follow the prefix. An empty list admits anything.
    pub endings: &'static [&'static str],
}

impl ConstantFamily {
    pub fn has(&self, word: &str) -> bool {
        // Vendors extend DWARF with names such as `DW_TAG_SUN_dtor`, and `DW_OP_lit0` starts a numbered series.
        let is_unlisted = |ending: &str| {
            VENDORS.iter().any(|vendor| ending.starts_with(vendor))
                || matches!(
                    ending.trim_end_matches(|character: char| character.is_ascii_digit()),
                    "lit" | "reg" | "breg"
                )
        };
        word.strip_prefix(self.prefix).is_some_and(|ending| {
            self.endings.is_empty() || self.endings.contains(&ending) || is_unlisted(ending)
        })
    }
}

/// What the field holds in a node of this kind.
pub fn field_kind(node: &str, field: &str) -> FieldKind {
    match (node, field) {
        ("DICompileUnit", "flags") | ("DIMacro", "value") | ("GenericDINode", "header") => FieldKind::Text,
        ("DIMacro" | "DIMacroFile", "type") => FieldKind::Word(&MACRO_KINDS),
        ("DIEnumerator", "value") => FieldKind::Signed,
        ("DICompileUnit", "file") => FieldKind::PresentOperand,
        ("DILocation" | "DILocalVariable" | "DILexicalBlock" | "DILexicalBlockFile" | "DILabel", "scope") => {
            FieldKind::PresentOperand
        }
        ("DILocation" | "DILexicalBlock", "column") | (_, "arg") => FieldKind::Unsigned(u16::MAX.into()),
        ("DILexicalBlockFile", "discriminator") | (_, "line" | "scopeLine" | "column" | "align") => {
            FieldKind::Unsigned(u32::MAX.into())
        }
        (
            _,
            "name" | "linkageName" | "filename" | "directory" | "checksum" | "source" | "producer"
            | "identifier",
        )
        | (_, "splitDebugFilename" | "sysroot" | "sdk" | "configMacros" | "includePath" | "apinotes")
        | (_, "setter" | "getter" | "targetFuncName") => FieldKind::Text,
        (_, "size" | "offset" | "count" | "lowerBound" | "upperBound" | "stride" | "bias" | "rank") => {
            FieldKind::NumberOrOperand
        }
        (_, "thisAdjustment" | "factor" | "numerator" | "denominator") => FieldKind::Signed,
        (
            _,
            "virtualIndex" | "dwarfAddressSpace" | "runtimeVersion" | "dwoId" | "attributes" | "dataSize",
        )
        | (
            _,
            "atomGroup" | "atomRank" | "coroSuspendIdx" | "num_extra_inhabitants" | "sourceLanguageVersion",
        )
        | (_, "ptrAuthKey" | "ptrAuthExtraDiscriminator") => FieldKind::Unsigned(u64::MAX),
        (_, "defaulted" | "exportSymbols" | "keyInstructions" | "splitDebugInlining")
        | (_, "debugInfoForProfiling" | "rangesBaseAddress") => FieldKind::Bool,
        _ if field.starts_with("is") || field.starts_with("ptrAuth") => FieldKind::Bool,
        (_, "flags") => FieldKind::Flags(&FLAGS),
        (_, "spFlags") => FieldKind::Flags(&SUBPROGRAM_FLAGS),
        (_, "tag") => FieldKind::Word(&TAGS),
        (_, "encoding") => FieldKind::Word(&ENCODINGS),
        (_, "language" | "runtimeLang") => FieldKind::Word(&LANGUAGES),
        (_, "sourceLanguageName") => FieldKind::Word(&ConstantFamily { prefix: "DW_LNAME_", endings: &[] }),
        (_, "cc") => FieldKind::Word(&ConstantFamily { prefix: "DW_CC_", endings: &[] }),
        (_, "enumKind") => {
            FieldKind::Word(&ConstantFamily { prefix: "DW_APPLE_ENUM_KIND_", endings: &["Closed", "Open"] })
        }
        (_, "virtuality") => FieldKind::Word(&ConstantFamily {
            prefix: "DW_VIRTUALITY_",
            endings: &["none", "virtual", "pure_virtual"],
        }),
        (_, "checksumkind") => {
            FieldKind::Word(&ConstantFamily { prefix: "CSK_", endings: &["MD5", "SHA1", "SHA256"] })
        }
        (_, "emissionKind") => FieldKind::Word(&EMISSION_KINDS),
        (_, "nameTableKind") => {
            FieldKind::Word(&ConstantFamily { prefix: "", endings: &["Default", "GNU", "None", "Apple"] })
        }
        (_, "kind") => {
            FieldKind::Word(&ConstantFamily { prefix: "", endings: &["Binary", "Decimal", "Rational"] })
        }
        _ => FieldKind::Operand,
    }
}

const fn node(name: &'static str, required: usize, fields: &'static [&'static str]) -> NodeKind {
    NodeKind { name, fields, required }
}

/// The commonest kinds come first.
#[rustfmt::skip]
pub const NODE_KINDS: &[NodeKind] = &[
    node("DILocation", 1, &["scope", "line", "column", "inlinedAt", "isImplicitCode", "atomGroup", "atomRank"]),
    node("DILocalVariable", 1, &["scope", "name", "arg", "file", "line", "type", "flags", "align", "annotations"]),
    node("DIDerivedType", 2, &[
        "tag", "baseType", "name", "scope", "file", "line", "size", "align", "offset", "flags", "extraData",
        "dwarfAddressSpace", "annotations", "ptrAuthKey", "ptrAuthIsAddressDiscriminated",
        "ptrAuthExtraDiscriminator", "ptrAuthIsaPointer", "ptrAuthAuthenticatesNullValues",
    ]),
    node("DILexicalBlock", 1, &["scope", "file", "line", "column"]),
    node("DISubprogram", 0, &[
        "name", "linkageName", "scope", "file", "line", "type", "scopeLine", "flags", "spFlags", "unit",
        "retainedNodes", "declaration", "templateParams", "isLocal", "isDefinition", "isOptimized",
        "containingType", "virtuality", "virtualIndex", "thisAdjustment", "thrownTypes", "annotations",
        "targetFuncName", "keyInstructions",
    ]),
    node("DISubroutineType", 1, &["types", "flags", "cc"]),
    node("DICompositeType", 1, &[
        "tag", "name", "scope", "file", "line", "baseType", "size", "align", "offset", "flags", "elements",
        "runtimeLang", "enumKind", "vtableHolder", "templateParams", "identifier", "discriminator", "dataLocation",
        "associated", "allocated", "rank", "annotations", "num_extra_inhabitants", "specification", "bitStride",
    ]),
    node("DIBasicType", 0, &[
        "tag", "name", "size", "align", "dataSize", "encoding", "num_extra_inhabitants", "flags",
    ]),
    node("DIEnumerator", 2, &["name", "value", "isUnsigned"]),
    node("DIImportedEntity", 2, &["tag", "scope", "entity", "file", "line", "name", "elements"]),
    node("DITemplateTypeParameter", 1, &["type", "name", "defaulted"]),
    node("DITemplateValueParameter", 1, &["value", "tag", "name", "type", "defaulted"]),
    node("DIGlobalVariable", 0, &[
        "name", "scope", "linkageName", "file", "line", "type", "isLocal", "isDefinition", "templateParams",
        "declaration", "align", "annotations",
    ]),
    node("DIGlobalVariableExpression", 2, &["var", "expr"]),
    node("DISubrange", 0, &["count", "lowerBound", "upperBound", "stride"]),
    node("DIFile", 2, &["filename", "directory", "checksumkind", "checksum", "source"]),
    node("DINamespace", 1, &["scope", "name", "exportSymbols"]),
    node("DILexicalBlockFile", 2, &["scope", "discriminator", "file"]),
    node("DILabel", 4, &["scope", "name", "file", "line", "column", "isArtificial", "coroSuspendIdx"]),
    node("DICompileUnit", 1, &[
        "file", "language", "sourceLanguageName", "sourceLanguageVersion", "producer", "isOptimized", "flags",
        "runtimeVersion", "splitDebugFilename", "emissionKind", "enums", "retainedTypes", "globals", "imports",
        "macros", "dwoId", "splitDebugInlining", "debugInfoForProfiling", "nameTableKind", "rangesBaseAddress",
        "sysroot", "sdk",
    ]),
    node("DIAssignID", 0, &[]),
    node("DICommonBlock", 1, &["scope", "declaration", "name", "file", "line"]),
    node("DIFixedPointType", 0, &[
        "tag", "name", "size", "align", "encoding", "flags", "kind", "factor", "numerator", "denominator",
    ]),
    node("DIGenericSubrange", 0, &["count", "lowerBound", "upperBound", "stride"]),
    node("DIMacro", 2, &["type", "name", "line", "value"]),
    node("DIMacroFile", 1, &["file", "type", "line", "nodes"]),
    node("DIModule", 2, &["scope", "name", "configMacros", "includePath", "apinotes", "file", "line", "isDecl"]),
    node("DIObjCProperty", 0, &["name", "file", "line", "setter", "getter", "attributes", "type"]),
    node("DIStringType", 0, &[
        "tag", "name", "stringLength", "stringLengthExpression", "stringLocationExpression", "size", "align",
        "encoding",
    ]),
    node("DISubrangeType", 0, &[
        "name", "file", "line", "scope", "baseType", "size", "align", "flags", "lowerBound", "upperBound", "stride",
        "bias",
    ]),
    node("GenericDINode", 1, &["tag", "header", "operands"]),
];

const VENDORS: &[&str] = &[
    "ALTIUM_", "APPLE_", "BORLAND_", "GHS_", "GNU_", "HP_", "INTEL_", "MIPS_", "PGI_", "SUN_", "UPC_",
    "WASM_",
];

const MACRO_KINDS: ConstantFamily = ConstantFamily {
    prefix: "DW_MACINFO_",
    endings: &["define", "undef", "start_file", "end_file", "vendor_ext"],
};
const EMISSION_KINDS: ConstantFamily = ConstantFamily {
    prefix: "",
    endings: &["NoDebug", "FullDebug", "LineTablesOnly", "DebugDirectivesOnly"],
};

#[rustfmt::skip]
const FLAGS: ConstantFamily = ConstantFamily { prefix: "DIFlag", endings: &[
    "Zero", "Private", "Protected", "Public", "FwdDecl", "AppleBlock", "ReservedBit4", "Virtual", "Artificial",
    "Explicit", "Prototyped", "ObjcClassComplete", "ObjectPointer", "Vector", "StaticMember", "LValueReference",
    "RValueReference", "ExportSymbols", "SingleInheritance", "MultipleInheritance", "VirtualInheritance",
    "IntroducedVirtual", "BitField", "NoReturn", "TypePassByValue", "TypePassByReference", "EnumClass", "Thunk",
    "NonTrivial", "BigEndian", "LittleEndian", "AllCallsDescribed", "IndirectVirtualBase", "NameIsSimplified",
] };

#[rustfmt::skip]
const SUBPROGRAM_FLAGS: ConstantFamily = ConstantFamily { prefix: "DISPFlag", endings: &[
    "Zero", "Virtual", "PureVirtual", "LocalToUnit", "Definition", "Optimized", "Pure", "Elemental", "Recursive",
    "MainSubprogram", "Deleted", "ObjCDirect",
] };

#[rustfmt::skip]
const TAGS: ConstantFamily = ConstantFamily { prefix: "DW_TAG_", endings: &[
    "LLVM_annotation", "LLVM_ptrauth_type", "access_declaration", "array_type", "atomic_type", "base_type",
    "call_site", "call_site_parameter", "catch_block", "class_template", "class_type", "coarray_type",
    "common_block", "common_inclusion", "compile_unit", "condition", "const_type", "constant", "dwarf_procedure",
    "dynamic_type", "entry_point", "enumeration_type", "enumerator", "file_type", "formal_parameter",
    "format_label", "friend", "function_template", "generic_subrange", "immutable_type", "imported_declaration",
    "imported_module", "imported_unit", "inheritance", "inlined_subroutine", "interface_type", "label",
    "lexical_block", "member", "module", "namelist", "namelist_item", "namespace", "null", "packed_type",
    "partial_unit", "pointer_type", "ptr_to_member_type", "reference_type", "restrict_type",
    "rvalue_reference_type", "set_type", "shared_type", "skeleton_unit", "string_type", "structure_type",
    "subprogram", "subrange_type", "subroutine_type", "template_alias", "template_type_parameter",
    "template_value_parameter", "thrown_type", "try_block", "type_unit", "typedef", "union_type",
    "unspecified_parameters", "unspecified_type", "variable", "variant", "variant_part", "volatile_type",
    "with_stmt",
] };

#[rustfmt::skip]
pub const ENCODINGS: ConstantFamily = ConstantFamily { prefix: "DW_ATE_", endings: &[
    "ASCII", "UCS", "UTF", "address", "boolean", "complex_float", "decimal_float", "edited", "float",
    "imaginary_float", "numeric_string", "packed_decimal", "signed", "signed_char", "signed_fixed", "unsigned",
    "unsigned_char", "unsigned_fixed",
] };

#[rustfmt::skip]
const LANGUAGES: ConstantFamily = ConstantFamily { prefix: "DW_LANG_", endings: &[
    "Ada2005", "Ada2012", "Ada83", "Ada95", "Assembly", "BLISS", "C", "C11", "C17", "C89", "C99", "CPP_for_OpenCL",
    "C_plus_plus", "C_plus_plus_03", "C_plus_plus_11", "C_plus_plus_14", "C_plus_plus_17", "C_plus_plus_20",
    "C_sharp", "Cobol74", "Crystal", "D", "Dylan", "Fortran03", "Fortran08", "Fortran18", "Fortran77", "Fortran90",
    "Fortran95", "GLSL", "GLSL_ES", "GOOGLE_RenderScript", "Go", "HIP", "HLSL", "Haskell", "Hylo", "Java", "Julia",
    "Kotlin", "Metal", "Mips_Assembler", "Modula2", "Modula3", "Mojo", "Move", "OCaml", "ObjC", "ObjC_plus_plus",
    "OpenCL", "OpenCL_CPP", "PLI", "Pascal83", "Python", "RenderScript", "Ruby", "Rust", "SYCL", "Swift", "UPC",
    "Zig",
] };

#[rustfmt::skip]
pub const OPERATIONS: ConstantFamily = ConstantFamily { prefix: "DW_OP_", endings: &[
    "LLVM_arg", "LLVM_aspace_bregx", "LLVM_bit_offset", "LLVM_call_frame_entry_reg", "LLVM_convert",
    "LLVM_entry_value", "LLVM_extend", "LLVM_extract_bits_sext", "LLVM_extract_bits_zext",
    "LLVM_form_aspace_address", "LLVM_fragment", "LLVM_implicit_pointer", "LLVM_nop", "LLVM_offset",
    "LLVM_offset_uconst", "LLVM_piece_end", "LLVM_push_lane", "LLVM_select_bit_piece", "LLVM_tag_offset",
    "LLVM_undefined", "LLVM_user", "abs", "addr", "addrx", "and", "bit_piece", "bra", "breg0", "breg1", "breg10",
    "breg11", "breg12", "breg13", "breg14", "breg16", "breg17", "breg18", "breg19", "breg2", "breg20", "breg21",
    "breg22", "breg23", "breg24", "breg26", "breg27", "breg28", "breg29", "breg3", "breg30", "breg31", "breg4",
    "breg6", "breg7", "breg8", "breg9", "bregx", "call2", "call4", "call_frame_cfa", "call_ref", "const1s",
    "const1u", "const2s", "const2u", "const4s", "const4u", "const8s", "const8u", "const_type", "consts", "constu",
    "constx", "convert", "deref", "deref_size", "deref_type", "div", "drop", "dup", "entry_value", "eq", "fbreg",
    "form_tls_address", "ge", "gt", "implicit_pointer", "implicit_value", "le", "lit0", "lit1", "lit10", "lit11",
    "lit12", "lit13", "lit14", "lit16", "lit17", "lit18", "lit19", "lit2", "lit20", "lit21", "lit22", "lit23",
    "lit24", "lit26", "lit27", "lit28", "lit29", "lit3", "lit30", "lit31", "lit4", "lit6", "lit7", "lit8", "lit9",
    "lt", "minus", "mod", "mul", "ne", "neg", "nop", "not", "or", "over", "pick", "piece", "plus", "plus_uconst",
    "push_object_address", "reg0", "reg1", "reg10", "reg11", "reg12", "reg13", "reg14", "reg16", "reg17", "reg18",
    "reg19", "reg2", "reg20", "reg21", "reg22", "reg23", "reg24", "reg26", "reg27", "reg28", "reg29", "reg3",
    "reg30", "reg31", "reg4", "reg6", "reg7", "reg8", "reg9", "regval_type", "regx", "reinterpret", "rot", "shl",
    "shr", "shra", "skip", "stack_value", "swap", "xderef", "xderef_size", "xderef_type", "xor",
] };
