//! What MLIR asks of llvm ops besides the rules of their rows. The text of LLVM IR cannot break most of these
//! rules, and LLVM does not ask the others, so they hold for MLIR input alone.

use super::parameters;
use crate::dialects::llvm::{self, ATOMIC_OPERATION, IN_BOUNDS, Linkage};
use crate::table::Cast;
use crate::verify::{Check, CheckResult};
use crate::{AttrKind, Body, Meaning, StructType, Type, TypeKind, plural};

/// Checks any op of the llvm dialect, and passes every other op.
#[inline]
pub fn conforms(check: &Check) -> CheckResult {
    let op = check.op;
    if op.context.language.follows_llvm_verifier || !op.def().is_llvm() {
        return Ok(());
    }
    for value in op.body.uses(op.op).chain(op.results().iter().copied()) {
        usable(check, op.body.type_of(value))?;
    }
    if !op.body.attributes(op.op).is_empty() {
        op.def().properties.iter().try_for_each(|property| attribute(check, property.name))?;
    }
    match op.meaning() {
        Meaning::Function => function(check),
        Meaning::Global => global(check),
        Meaning::SymbolAlias => linkage_is_none_of(check, NOT_FOR_ALIASES),
        Meaning::Module => comdat(check),
        Meaning::Call | Meaning::Invoke => call(check),
        Meaning::Load => access(check, op.result_type(0)),
        Meaning::Store => access(check, op.operand_type(0)),
        Meaning::ElementAddress => element_address(check),
        Meaning::Constant => constant(check),
        Meaning::Cast(Cast::Bits) if check.kind(op.context.scalar_of(op.result_type(0))).is_pointer() => {
            crate::verify::arith::keeps_shape(check)
        }
        Meaning::Shuffle => {
            let is_scalable =
                matches!(check.kind(op.operand_type(0)), TypeKind::Vector { scalable: 1.., .. });
            check.require(!is_scalable || op.numbers("mask").iter().all(|&lane| lane == 0), || {
                "can only repeat lane 0 of a scalable vector".into()
            })
        }
        Meaning::Pad => op.operands().iter().try_for_each(|&clause| {
            let is_filter = matches!(check.kind(op.body.type_of(clause)), TypeKind::Array { .. });
            let source = op.body.defining_op(clause).map(|source| op.body.meaning(source));
            let is_known =
                matches!(source, Some(Meaning::AddressOf | Meaning::Zero | Meaning::Cast(Cast::Bits)));
            check.require(is_filter || is_known, || "can only catch the address of a global, or null".into())
        }),
        _ => uninterpreted(check),
    }
}

const NOT_FOR_ALIASES: &[Linkage] = &[Linkage::Appending, Linkage::Common, Linkage::ExternWeak];

/// The rules for the ops that have no `Meaning` of their own.
fn uninterpreted(check: &Check) -> CheckResult {
    let op = check.op;
    let def = check.op.def();
    if def == &llvm::ATOMIC_RMW || def == &llvm::CMPXCHG {
        let on_floats =
            op.enum_case("bin_op").is_some_and(|case| ATOMIC_OPERATION.words()[case].starts_with('f'));
        let fits = match check.kind(op.operand_type(1)) {
            TypeKind::Vector { scalable, .. } => on_floats && *scalable == 0,
            TypeKind::Float(_) => def == &llvm::ATOMIC_RMW,
            _ => true,
        };
        check.require(fits, || format!("cannot access {} atomically", check.show(op.operand_type(1))))
    } else if def == &llvm::CALL_INTRINSIC {
        let is_intrinsic = op.text("intrin").is_some_and(|name| name.starts_with("llvm."));
        check.require(is_intrinsic, || "needs a name that starts with 'llvm.'".into())?;
        super::control::bundles(check, 0)
    } else if def == &llvm::IFUNC {
        linkage_is_none_of(check, NOT_FOR_ALIASES)
            .and_then(|()| linkage_is_none_of(check, &[Linkage::AvailableExternally]))
    } else if def == &llvm::DSO_LOCAL_EQUIVALENT {
        let found = op.addressed_symbol().map(|name| check.resolve(name)).transpose()?;
        let fits = found.is_some_and(|symbol| symbol.linkage() != Linkage::ExternWeak);
        check.require(fits, || "needs a function that is not extern_weak".into())
    } else {
        Ok(())
    }
}

/// The type must be one that LLVM has.
#[inline]
fn usable(check: &Check, ty: Type) -> CheckResult {
    let Some(why) = check.op.context.why_llvm_lacks(ty) else { return Ok(()) };
    Err(check.error(format!("cannot use {}, which is no type of LLVM's: {why}", check.show(ty))).into())
}

/// The type must be one that memory can hold.
fn storable(check: &Check, ty: Type) -> CheckResult {
    let holds = match check.kind(ty) {
        TypeKind::Void
        | TypeKind::LlvmFunction { .. }
        | TypeKind::Struct(StructType { fields: None, .. }) => false,
        TypeKind::Opaque(text) => !super::never_in_memory(&check.op.context[*text]),
        _ => true,
    };
    check.require(holds, || format!("needs a type with a size, not {}", check.show(ty)))
}

/// Checks the property `key`, if it is one that many ops share. Most of these are kept as text, so only the
/// prefix of the text is checked.
fn attribute(check: &Check, key: &str) -> CheckResult {
    let op = check.op;
    let context = check.op.context;
    let prefix = match key {
        "access_groups" => "#llvm.access_group<",
        "alias_scopes" | "noalias_scopes" => "#llvm.alias_scope<",
        "tbaa" => "#llvm.tbaa_tag<",
        "varInfo" => "#llvm.di_local_variable<",
        "locationExpr" => "#llvm.di_expression",
        "label" => "#llvm.di_label<",
        "flags" => "#llvm.mlir.module_flag<",
        "options" | "op_bundle_tags" => "\"",
        "op_bundle_sizes" => {
            let tags = op.kind("op_bundle_tags").and_then(AttrKind::as_array).unwrap_or_default();
            return check
                .require(tags.len() == op.numbers(key).len(), || "needs one tag for each bundle".into());
        }
        "dereferenceable" if op.attr(key).is_some() => {
            return check.require(check.kind(op.result_type(0)).is_pointer(), || {
                "is dereferenceable, so it must give a pointer".into()
            });
        }
        "visibility_" | "unnamed_addr" => {
            return check.require(matches!(op.int(key), None | Some(0..=2)), || {
                format!("needs '{key}' to be 0, 1 or 2")
            });
        }
        "comdat" if op.def() != &llvm::COMDAT_SELECTOR => {
            return op.kind(key).map_or(Ok(()), |path| selector(check, path));
        }
        _ => return Ok(()),
    };
    let Some(attr) = op.attr(key) else { return Ok(()) };
    for &item in context[attr].as_array().unwrap_or(&[attr]) {
        let fits = match context[item] {
            AttrKind::Opaque { text, .. } => context[text].starts_with(prefix),
            _ => prefix == "\"" && context.bytes(item).is_some(),
        };
        check.require(fits, || format!("cannot have {} in '{key}'", context.show_attr(item)))?;
    }
    Ok(())
}

/// The comdat of a symbol is a path `@group::@name` that must lead to an `llvm.comdat_selector`.
fn selector(check: &Check, path: &AttrKind) -> CheckResult {
    let found = match path {
        AttrKind::Symbol(path) if path.len() == 2 => {
            let comdat = Some(check.resolve(path[0])?).filter(|found| found.def() == &llvm::COMDAT);
            comdat.and_then(|comdat| check.symbols.resolve(comdat.body.inner(comdat.op)?, path[1]))
        }
        _ => None,
    };
    check.require(found.is_some(), || {
        "needs its comdat to name an llvm.comdat_selector, as in @group::@name".into()
    })
}

/// The resolver of an ifunc must be defined. Unlike the other rules in this file, this one holds for LLVM IR
/// too.
pub fn ifunc(check: &Check) -> CheckResult {
    crate::verify::symbols::definition(check)?;
    let resolver = check.op.symbol("resolver").map(|name| check.resolve(name)).transpose()?;
    let is_alias = resolver.is_some_and(|symbol| symbol.meaning() == Meaning::SymbolAlias);
    let is_defined = resolver.is_some_and(|symbol| symbol.def() == &llvm::FUNC && check.has_blocks(symbol));
    check.require(is_alias || is_defined, || "needs a resolver that is a function with a body".into())
}

fn comdat(check: &Check) -> CheckResult {
    let only_selectors =
        |body: &Body| body.nested_ops(Body::ROOT).all(|op| body.def(op) == &llvm::COMDAT_SELECTOR);
    check.require(check.body_of(check.op).is_none_or(only_selectors), || {
        "may only hold llvm.comdat_selector".into()
    })
}

fn linkage_is_none_of(check: &Check, refused: &[Linkage]) -> CheckResult {
    let linkage = check.op.linkage();
    check.require(!refused.contains(&linkage), || {
        format!("cannot have {} linkage", llvm::LINKAGE.words()[linkage as usize])
    })
}

fn function(check: &Check) -> CheckResult {
    let op = check.op;
    let (inputs, results) = op.signature().unwrap_or_default();
    inputs.iter().chain(results).try_for_each(|&ty| usable(check, ty))?;
    check.require(!inputs.contains(&Type::VOID), || "cannot take void".into())?;
    check.require(!(op.flag("no_inline") && op.flag("always_inline")), || {
        "cannot be both no_inline and always_inline".into()
    })?;
    check.require(op.flag("no_inline") || !op.is_optnone(), || {
        "is optimize_none, so it must be no_inline".into()
    })?;
    parameters::conform(check, inputs, results)
}

/// A global's initial value must fit its type and its linkage, and must be known without running the program.
fn global(check: &Check) -> CheckResult {
    let op = check.op;
    let context = check.op.context;
    let Some(ty) = op.global_type() else { return Ok(()) };
    usable(check, ty)?;
    if !matches!(check.kind(ty), TypeKind::Struct(_) | TypeKind::LlvmFunction { .. }) {
        storable(check, ty)?;
    }
    if let Some(bytes) = op.attr("value").and_then(|value| context.bytes(value)) {
        let length = bytes.len() as u64;
        check.require(*check.kind(ty) == TypeKind::Array { length, element: Type::I8 }, || {
            format!(
                "holds a string of {}, so it needs !llvm.array<{length} x i8>",
                plural(bytes.len(), "byte")
            )
        })?;
    }
    let is_zero = match op.kind("value") {
        Some(AttrKind::Int { value, .. }) => *value == 0,
        Some(AttrKind::Float { bits, .. }) => *bits == 0,
        other => other.and_then(AttrKind::as_numbers).unwrap_or_default().iter().all(|&number| number == 0),
    };
    check.require(is_zero || op.linkage() != Linkage::Common, || {
        "is common, so it must start as zero".into()
    })?;
    let is_array = matches!(check.kind(ty), TypeKind::Array { .. });
    check.require(is_array || op.linkage() != Linkage::Appending, || {
        "is appending, so it must be an array".into()
    })?;
    crate::verify::memref::alignment(check)?;
    let Some(body) = check.body_of(op) else { return Ok(()) };
    let touches_memory = |&op: &_| {
        matches!(body.meaning(op), Meaning::Load | Meaning::Store | Meaning::Call | Meaning::Alloca)
    };
    match body.nested_ops(Body::ROOT).find(touches_memory) {
        Some(found) => Err(check
            .error("must start as a constant")
            .note(body.span(found), "this op needs a running program")
            .into()),
        None => Ok(()),
    }
}

fn call(check: &Check) -> CheckResult {
    let op = check.op;
    check.require(op.body.types_of(op.results()).all(|ty| ty != Type::VOID), || {
        "cannot give void: write `-> ()`".into()
    })?;
    check.require(op.attr("var_callee_type").is_none() || op.is_variadic(), || {
        "needs the type in vararg(...) to be a variadic !llvm.func".into()
    })
}

fn access(check: &Check, ty: Type) -> CheckResult {
    let op = check.op;
    check.require(op.is_atomic() || op.attr("syncscope").is_none(), || {
        "has a syncscope, but is not atomic".into()
    })?;
    storable(check, ty)
}

/// The flags are three bits, and the bit for `inbounds` never stands without the one for `nusw`.
fn element_address(check: &Check) -> CheckResult {
    let flags = check.op.int("noWrapFlags").unwrap_or(0);
    check.require((0..8).contains(&flags) && flags & IN_BOUNDS != 1, || "has no valid noWrapFlags".into())
}

/// The kind of each number must be that of the type's scalars.
fn constant(check: &Check) -> CheckResult {
    let context = check.op.context;
    let ty = check.op.result_type(0);
    let is_float = |ty: Type| matches!(check.kind(ty), TypeKind::Float(_));
    let fits = match (check.op.kind("value"), check.kind(ty)) {
        (Some(AttrKind::Dense { .. }), TypeKind::Int { .. } | TypeKind::Float(_)) => false,
        (Some(AttrKind::Dense { values, .. }), TypeKind::Vector { scalable: 1.., .. }) => {
            values.iter().all(|lane| *lane == values[0])
        }
        (Some(AttrKind::Dense { ty: written, .. }), TypeKind::Vector { element, .. }) => {
            is_float(context.scalar_of(*written)) || !is_float(*element)
        }
        (Some(AttrKind::Opaque { ty: Some(written), .. }), kind) if is_float(*written) => {
            // MLIR has no attribute of this type, and uses one of `f128`.
            let is_pair = matches!(kind, &TypeKind::Opaque(name) if &context[name] == "!llvm.ppc_fp128");
            *written == ty
                || is_pair && check.kind(*written).scalar_width() == Some(128)
                || !is_float(ty) && kind.int_width() == check.kind(*written).scalar_width()
        }
        (Some(AttrKind::Array(items)), TypeKind::Struct(StructType { fields: Some(fields), .. })) => {
            let typed = |item| AttrKind::value_type(&context[item]);
            items.len() == fields.len()
                && items.iter().zip(fields).all(|(&item, &field)| typed(item) == Some(field))
        }
        (Some(AttrKind::Array(items)), kind) => {
            matches!(kind, TypeKind::Array { length, .. } if *length == items.len() as u64)
        }
        _ => true,
    };
    check.require(fits, || format!("has a value that does not fit its type, {}", check.show(ty)))
}
