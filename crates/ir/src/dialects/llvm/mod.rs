//! MLIR's llvm dialect, which is also what LLVM IR text is read into.
//!
//! Constants, addresses of globals and constant expressions are ordinary ops. They may stand anywhere that
//! dominates their uses, since the LLVM IR printer writes them in place of each use.

mod arithmetic;
mod control;
mod intrinsics;
pub mod kept;
mod memory;
mod module;
mod symbols;
mod uninterpreted;
mod values;

pub use arithmetic::*;
pub use control::*;
pub use intrinsics::*;
pub use memory::*;
pub use module::*;
pub use symbols::*;
pub use values::*;

use crate::table::{Port, Property, PropertyKind, Rule};
use crate::{OpDef, Type};

pub(crate) static PARTS: &[&[&OpDef]] = &[
    arithmetic::ROWS,
    control::ROWS,
    intrinsics::ROWS,
    kept::ROWS,
    memory::ROWS,
    module::ROWS,
    symbols::ROWS,
    uninterpreted::ROWS,
    values::ROWS,
];

const RESULT: &[Port] = &[Port::one("res", Rule::Any)];
const INT_RESULT: &[Port] = &[Port::one("res", Rule::INT_LIKE)];
const FLOAT_RESULT: &[Port] = &[Port::one("res", Rule::FLOAT_LIKE)];
const POINTER_RESULT: &[Port] = &[Port::one("res", Rule::POINTER)];

const FAST_MATH: Property = Property::defaulted(
    "fastmathFlags",
    PropertyKind::Flags("#llvm.fastmath", super::arith::FAST_MATH_WORDS),
    "#llvm.fastmath<none>",
);

const DEREFERENCEABLE: Property =
    Property::optional("dereferenceable", PropertyKind::Dialect("#llvm.dereferenceable"));

// The next four properties tell alias analysis about an access.
const ACCESS_GROUPS: Property = Property::optional("access_groups", PropertyKind::Array);
const ALIAS_SCOPES: Property = Property::optional("alias_scopes", PropertyKind::Array);
const NOALIAS_SCOPES: Property = Property::optional("noalias_scopes", PropertyKind::Array);
const TBAA: Property = Property::optional("tbaa", PropertyKind::Array);

/// The number of operands in each operand bundle of a call. Bundles come after all other operands, so MLIR's
/// `operandSegmentSizes` follows from these numbers, and is not stored.
const BUNDLE_SIZES: Property =
    Property::defaulted("op_bundle_sizes", PropertyKind::Numbers(Type::I32), "array<i32>");
const BUNDLE_TAGS: Property = Property::optional("op_bundle_tags", PropertyKind::Array);

#[rustfmt::skip]
pub const CALLING_CONVENTION: PropertyKind = PropertyKind::Keyword("#llvm.cconv<", &[
    "ccc", "fastcc", "coldcc", "cc_10", "cc_11", "anyregcc", "preserve_mostcc", "preserve_allcc", "swiftcc",
    "cxx_fast_tlscc", "tailcc", "cfguard_checkcc", "swifttailcc", "x86_stdcallcc", "x86_fastcallcc",
    "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "msp430_intrcc", "x86_thiscallcc", "ptx_kernelcc",
    "ptx_devicecc", "spir_funccc", "spir_kernelcc", "intel_ocl_bicc", "x86_64_sysvcc", "win64cc",
    "x86_vectorcallcc", "hhvmcc", "hhvm_ccc", "x86_intrcc", "avr_intrcc", "avr_builtincc", "amdgpu_vscc",
    "amdgpu_gscc", "amdgpu_cscc", "amdgpu_kernelcc", "x86_regcallcc", "amdgpu_hscc", "msp430_builtincc",
    "amdgpu_lscc", "amdgpu_escc", "aarch64_vectorcallcc", "aarch64_sve_vectorcallcc",
    "wasm_emscripten_invokecc", "amdgpu_gfxcc", "m68k_intrcc",
]);
const CONVENTION: Property = Property::defaulted("CConv", CALLING_CONVENTION, "#llvm.cconv<ccc>");
