//! The functions of libc, libm and libgcc that the generated code may call by itself.

use phiground_ir::table::MathOp;

#[rustfmt::skip]
const WITHOUT_FLOATS: &[&str] = &[
    "abort", "aligned_alloc", "dprintf", "free", "malloc", "memcpy", "memmove", "memset", "realloc",
    "__divti3", "__udivti3", "__modti3", "__umodti3", "__fixdfti", "__fixunsdfti",
];
const FOR_DOUBLE: &[&str] = &["fmod", "fmin", "fmax", "frexp", "modf", "__floattidf", "__floatuntidf"];

pub fn names() -> impl Iterator<Item = String> {
    let for_double = FOR_DOUBLE.iter().copied().chain(MathOp::ALL.iter().map(|op| op.c_name()));
    let both = for_double.flat_map(|name| [name.into(), for_float(name)]);
    WITHOUT_FLOATS.iter().map(|&name| name.into()).chain(both)
}

/// The counterpart for `float` of a function for `double`.
pub fn for_float(name: &str) -> String {
    if name.starts_with("__") { name.replace("df", "sf") } else { format!("{name}f") }
}
