//! The functions of libc, libm and libgcc that the generated code may call by itself.
//!
//! A program may have a symbol of its own with one of these names, which the linker would bind our call to.
//! Then the call goes to a second name that glibc has for the function, or the builder does without it.

use phiground_ir::table::MathOp;

#[rustfmt::skip]
const WITHOUT_FLOATS: &[&str] = &[
    "abort", "aligned_alloc", "dprintf", "free", "malloc", "memcpy", "memmove", "memset", "raise", "realloc", "write",
    "__divti3", "__udivti3", "__modti3", "__umodti3", "__fixdfti", "__fixunsdfti",
];
const FOR_DOUBLE: &[&str] = &["fmod", "fmin", "fmax", "frexp", "modf", "__floattidf", "__floatuntidf"];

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
    let without_floats = WITHOUT_FLOATS.iter().map(|&name| {
        let second_name = match name {
            "malloc" | "realloc" | "free" => Some(format!("__libc_{name}")),
            "aligned_alloc" => Some("__libc_memalign".into()),
            _ => None,
        };
        LibraryFunction { name: name.into(), second_name }
    });
    // C23 has each function of libm once more, for `_Float64` and `_Float32`.
    let for_double = FOR_DOUBLE.iter().copied().chain(MathOp::ALL.iter().map(|op| op.c_name()));
    let with_floats = for_double.flat_map(|stem| {
        [(stem.into(), "f64"), (for_float(stem), "f32")].map(|(name, suffix)| LibraryFunction {
            name,
            second_name: (!stem.starts_with("__")).then(|| [stem, suffix].concat()),
        })
    });
    without_floats.chain(with_floats)
}

/// The counterpart for `float` of a function for `double`.
pub fn for_float(name: &str) -> String {
    if name.starts_with("__") { name.replace("df", "sf") } else { format!("{name}f") }
}
