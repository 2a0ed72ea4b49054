//! The functions of libc, libm and libgcc that the generated code may call by itself.
//!
//! A program may have a symbol of its own with one of these names, which the linker would bind our call to.
//! Then the call goes to a second name that glibc has for the function, or the builder does without it.

use phiground_ir::FloatFormat::{self, *};
use phiground_ir::table::MathOp;

#[rustfmt::skip]
const WITHOUT_FLOATS: &[&str] = &[
    "abort", "aligned_alloc", "dprintf", "free", "malloc", "memcpy", "memmove", "memset", "raise", "realloc", "write",
    "__divti3", "__udivti3", "__modti3", "__umodti3",
];
/// The functions in this list and in [`MathOp`] have counterparts for the other formats. See [`for_format`].
const FOR_DOUBLE: &[&str] =
    &["fmod", "fmin", "fmax", "frexp", "modf", "__floattidf", "__floatuntidf", "__fixdfti", "__fixunsdfti"];
#[rustfmt::skip]
const FOR_SMALL_AND_QUAD_FLOATS: &[&str] = &[
    "__addtf3", "__subtf3", "__multf3", "__divtf3", "__letf2", "__getf2", "__unordtf2",
    "__extendsftf2", "__extenddftf2", "__extendxftf2", "__trunctfsf2", "__trunctfdf2", "__trunctfxf2",
    "__extendhfsf2", "__truncsfhf2", "__truncdfhf2", "__truncxfhf2", "__trunctfhf2",
];

/// The ABI fixes the next names, so a program that defines one of them means it to be called.
pub const ATOMIC_LOAD: &str = "__atomic_load";
pub const ATOMIC_STORE: &str = "__atomic_store";
pub const ATOMIC_COMPARE_EXCHANGE: &str = "__atomic_compare_exchange";
pub const RESUME_UNWINDING: &str = "_Unwind_Resume";
pub const STACK_GUARD_FAILURE: &str = "__stack_chk_fail";
pub const THREAD_LOCAL_LOOKUP: &str = "__tls_get_addr";

pub struct LibraryFunction {
    pub name: String,
    /// glibc's other name for the same function.
    pub second_name: Option<String>,
}

pub fn functions() -> impl Iterator<Item = LibraryFunction> {
    let plain = WITHOUT_FLOATS.iter().chain(FOR_SMALL_AND_QUAD_FLOATS).map(|&name| {
        let second_name = match name {
            "malloc" | "realloc" | "free" => Some(format!("__libc_{name}")),
            "aligned_alloc" => Some("__libc_memalign".into()),
            _ => None,
        };
        LibraryFunction { name: name.into(), second_name }
    });
    // C23 has each function of libm once more, for `_Float64`, `_Float32` and `_Float64x`.
    let for_double = FOR_DOUBLE.iter().copied().chain(MathOp::ALL.iter().map(|op| op.c_name()));
    let with_floats = for_double.flat_map(|stem| {
        let formats = [(Double, Some("f64")), (Single, Some("f32")), (Extended, Some("f64x")), (Quad, None)];
        formats.map(|(format, suffix)| LibraryFunction {
            name: for_format(stem, format),
            second_name: if stem.starts_with("__") {
                None
            } else {
                suffix.map(|suffix| [stem, suffix].concat())
            },
        })
    });
    plain.chain(with_floats)
}

/// The counterpart of a function for `double`. The runtime library names a format by GCC's machine mode, and libm by
/// a suffix.
pub fn for_format(name: &str, format: FloatFormat) -> String {
    match format {
        _ if name.starts_with("__") => name.replacen("df", machine_mode(format), 1),
        Double => name.into(),
        Extended => format!("{name}l"),
        Quad => format!("{name}f128"),
        Single | Half | BFloat => format!("{name}f"),
    }
}

/// The runtime library's function that converts between two formats.
pub fn resizing(from: FloatFormat, to: FloatFormat) -> String {
    let verb = if from.width() < to.width() { "extend" } else { "trunc" };
    format!("__{verb}{}{}2", machine_mode(from), machine_mode(to))
}

fn machine_mode(format: FloatFormat) -> &'static str {
    match format {
        Half => "hf",
        BFloat => "bf",
        Single => "sf",
        Double => "df",
        Extended => "xf",
        Quad => "tf",
    }
}
