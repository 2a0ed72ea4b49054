//! Telling the user's own functions from those that came with a library or from the compiler.
//!
//! IR does not say who wrote a function, so the evidence is indirect. Debug information names the function's file.
//! Without that, a C or C++ function is judged by its name and linkage, and a Rust function by its crate.

use phiground_ir::debug_info::DebugInfo;
use phiground_ir::dialects::llvm::Linkage;
use phiground_ir::{Module, OpRef};

use super::Outline;
use crate::demangle::Mangling;

/// Parts of the paths at which toolchains and package managers keep their sources.
const LIBRARY_DIRECTORIES: &[&str] = &[
    "/usr/include/",
    "/usr/local/include/",
    "/include/c++/",
    "/lib/gcc/",
    "/lib/clang/",
    ".sdk/",
    "/rustc/",
    "/rust/deps/",
    "/rustlib/",
    "/.cargo/registry/",
    "/.cargo/git/",
];

/// The crates whose code any Rust program may hold.
const STANDARD_CRATES: &[&str] =
    &["core", "alloc", "std", "hashbrown", "std_detect", "compiler_builtins", "__rustc"];

pub struct Authorship<'a> {
    /// The crate that was compiled, if the module is Rust and its name tells.
    own_crate: Option<&'a str>,
    /// Whether the module has a Rust `main`, so that the symbol `main` is the compiler's wrapper of it.
    has_rust_main: bool,
}

impl<'a> Authorship<'a> {
    pub fn new(module: &'a Module, outline: &Outline) -> Self {
        let mut rust_names =
            outline.symbols.iter().filter(|(symbol, _)| is_rust(symbol)).map(|(_, name)| &name.short_name);
        // rustc names a module `crate.hash-cgu.0`, except in an incremental build.
        let file = module.llvm.header.lines().find_map(|line| line.strip_prefix("source_filename = \""));
        let named_crate = file.and_then(|file| Some(file.split_once('.')?.0));
        Self {
            own_crate: named_crate
                .filter(|named| rust_names.clone().any(|name| crates_in(name).any(|found| found == *named))),
            has_rust_main: rust_names.any(|name| name.ends_with("::main")),
        }
    }

    pub fn is_library<'m>(&self, function: OpRef<'m>, short_name: &str, debug_info: &DebugInfo<'m>) -> bool {
        let symbol = function.text("sym_name").unwrap_or_default();
        if is_generated(symbol) || (symbol == "main" && self.has_rust_main) {
            return true;
        }
        match debug_info.path_of(function) {
            Some(path) if LIBRARY_DIRECTORIES.iter().any(|directory| path.contains(directory)) => true,
            _ if is_rust(symbol) => !self.is_own_rust(symbol, short_name),
            Some(_) => false,
            None => is_from_header(function, short_name),
        }
    }

    /// A method of a trait is the user's if either the type or the trait is.
    fn is_own_rust(&self, symbol: &str, short_name: &str) -> bool {
        let name = match short_name.split_once(" as ") {
            Some((_, the_trait)) if is_provided_by_trait(symbol) => the_trait,
            _ => short_name,
        };
        // `core::num::<impl Trait for T>::f` lives in the module that its path starts with.
        let considered = if name.starts_with('<') { usize::MAX } else { 1 };
        crates_in(name).take(considered).any(|found| match self.own_crate {
            Some(own) => found == own,
            None => !STANDARD_CRATES.contains(&found),
        })
    }
}

fn is_rust(symbol: &str) -> bool {
    matches!(Mangling::of(symbol), Some(Mangling::RustLegacy | Mangling::RustV0))
}

/// The first segment of each path in a Rust name: `alloc` and `core` in `<alloc::vec::Vec as core::ops::Drop>::drop`.
fn crates_in(name: &str) -> impl Iterator<Item = &str> {
    let paths = name.split(|character: char| !character.is_alphanumeric() && !matches!(character, '_' | ':'));
    paths.filter_map(|path| Some(path.split_once("::")?.0)).filter(|first| !first.is_empty())
}

/// Whether a symbol of the v0 scheme names the body that a trait gives a method, such as `Iterator::map`. After the
/// tags for generic arguments (`I`) and nested names (`N` and a namespace), its path starts with `Y`.
fn is_provided_by_trait(symbol: &str) -> bool {
    let mut tags = symbol.strip_prefix("_R").unwrap_or_default().bytes();
    loop {
        match tags.next() {
            Some(b'I') => {}
            Some(b'N') => _ = tags.next(),
            tag => return tag == Some(b'Y'),
        }
    }
}

/// Whether a C or C++ compiler made the function up: a static initialiser, a thunk, or a helper for exceptions.
fn is_generated(symbol: &str) -> bool {
    ["__cxx_global_", "_GLOBAL__", "__clang_", "_ZT"].iter().any(|prefix| symbol.starts_with(prefix))
}

/// Whether a C or C++ function has the marks of a system header. Such a header defines only inline functions and
/// templates, and gives them names that are reserved for the implementation.
fn is_from_header(function: OpRef, short_name: &str) -> bool {
    const RESERVED: &[&str] = &["std::", "__", "_mm", "operator new", "operator delete"];
    match function.linkage() {
        Linkage::AvailableExternally => true,
        Linkage::External => false,
        _ => RESERVED.iter().any(|prefix| short_name.starts_with(prefix)),
    }
}
