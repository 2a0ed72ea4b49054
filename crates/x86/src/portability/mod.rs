//! IR that was made for another system or processor, and so for another C library.
//!
//! We compile both ends of a call by our own rules, so the program's own functions always agree with each other.
//! A call of the C library is right only where the front end has assumed nothing that differs here: the size of
//! `long`, how a struct is passed, the layout of a `jmp_buf`, or the value of `RAND_MAX`. Such calls are those of
//! [`prototypes`]. Any other use of a library's symbol is refused.

mod format;

use std::sync::LazyLock;

use phiground_ir::dialects::llvm::Linkage;
use phiground_ir::{Context, FloatFormat, Meaning, OpRef, System, Triple, Type, TypeKind};
use rustc_hash::FxHashSet;

use crate::symbols::prototypes;

/// The names that the GNU C library exports, and a few that only other systems have. An entry such as `a_*`
/// stands for all names that start with `a_`. An entry that ends in `~` stands for one name for each of [`FLOAT_SUFFIXES`].
const LIBRARY_NAMES: &str = include_str!("library-names.txt");
const FLOAT_SUFFIXES: &[&str] = &["", "f", "l", "f32", "f64", "f128", "f32x", "f64x"];
/// The C library's variables that have one type and one meaning on every target.
const PORTABLE_VARIABLES: &[&str] = &["stdin", "stdout", "stderr", "environ", "__dso_handle"];
/// How the names of the C++ library start in the Itanium ABI, after `_Z` and any mark of a member or a table.
const STANDARD_CPP_PREFIXES: &[&str] = &["St", "Sa", "Sb", "Ss", "Si", "So", "Sd", "9__gnu_cxx"];

pub struct ForeignLibc {
    triple: String,
    system: System,
    /// Whether arguments are passed as we pass them, and a `va_list` is ours.
    pub has_our_convention: bool,
}

impl ForeignLibc {
    pub fn new(triple: Triple) -> Self {
        let has_our_convention = triple.is_x86_64_system_v();
        Self { triple: triple.text.into(), system: triple.system, has_our_convention }
    }

    /// Our library's name for the same thing, where the other system's headers rename it.
    pub fn our_name<'a>(&self, name: &'a str) -> &'a str {
        match (self.system, name) {
            (System::Apple | System::OtherUnix, "__stdinp") => "stdin",
            (System::Apple | System::OtherUnix, "__stdoutp") => "stdout",
            (System::Apple | System::OtherUnix, "__stderrp") => "stderr",
            // Mach-O puts an underscore before each name of C, and an exact name has it already.
            (System::Apple, _) => name.strip_prefix("\u{1}_").unwrap_or(name),
            // The mangled `new` and `delete` spell `size_t` as `unsigned long long` on Windows.
            (System::Windows, "_Znwy") => "_Znwm",
            (System::Windows, "_Znay") => "_Znam",
            (System::Windows, "_ZdlPvy") => "_ZdlPvm",
            (System::Windows, "_ZdaPvy") => "_ZdaPvm",
            (System::Windows, _) => {
                name.strip_prefix("__mingw_").filter(|stem| takes_format(stem)).unwrap_or(name)
            }
            (System::Other | System::OtherUnix, _) => name,
        }
    }

    /// Whether the op is a part of the `printf` or `scanf` that Windows' headers define. Our library has its own.
    pub fn is_defined_in_header(&self, op: OpRef) -> bool {
        let name = op.symbol_name().map_or("", |name| &op.context[name]);
        self.system == System::Windows
            && op.linkage() == Linkage::LinkOnceOdr
            && takes_format(name)
            && !name.starts_with("_Z")
            && !name.starts_with('?')
            && is_library_name(name)
    }

    /// Checks a use of a symbol that the module does not define, other than a direct call. Fails with the reason.
    pub fn check_address(&self, name: &str, declaration: OpRef) -> Result<(), String> {
        self.check_declaration(name, declaration)?;
        if reads_variable_arguments(name, declaration) {
            return Err(self.differs(declaration, "the formats of an indirect call cannot be checked"));
        }
        Ok(())
    }

    /// Checks a direct call of a function that the module does not define. `constant_text` gives the string that
    /// the argument at a position points at, if that is known.
    pub fn check_call(
        &self,
        name: &str,
        declaration: OpRef,
        call: OpRef,
        constant_text: impl FnOnce(usize) -> Option<Vec<u8>>,
    ) -> Result<(), String> {
        self.check_declaration(name, declaration)?;
        if !reads_variable_arguments(name, declaration) {
            return Ok(());
        }
        let named = declaration.signature().map_or(0, |(inputs, _)| inputs.len());
        let passed = Vec::from_iter(call.body.types_of(call.call_arguments()).skip(named));
        let is_same = match constant_text(named - 1) {
            Some(text) => match format::first_difference(&text, self.system, name.contains("scanf")) {
                Some(conversion) => {
                    return Err(
                        self.differs(declaration, &format!("{conversion} means something else there"))
                    );
                }
                None => true,
            },
            // Without the format, we must be sure that no argument is a `long` or a `long double` of another size.
            None => match self.system {
                _ if passed.iter().any(|&ty| is_quad(call.context, ty)) => false,
                _ if passed.is_empty() || self.has_our_convention => true,
                System::Other | System::OtherUnix => true,
                System::Apple => name.contains("printf") && !passed.contains(&Type::F64),
                System::Windows => false,
            },
        };
        if is_same { Ok(()) } else { Err(self.differs(declaration, "this call's format is not a constant")) }
    }

    fn check_declaration(&self, name: &str, declaration: OpRef) -> Result<(), String> {
        let is_same = if is_standard_cpp(name) {
            // Linux has one C++ library on all processors, but each has its own way to pass a small struct.
            self.system == System::Other && !passes_aggregates(declaration) && !passes_quad(declaration)
        } else if !is_library_name(name) && declaration.text("ll.storage") != Some("dllimport") {
            true
        } else if declaration.meaning() == Meaning::Function {
            prototypes::has_library_prototype(name, declaration) && !self.has_other_rules_for(name)
        } else {
            PORTABLE_VARIABLES.contains(&name)
        };
        if is_same {
            Ok(())
        } else {
            Err(self.differs(declaration, "it may be missing here, or follow other rules"))
        }
    }

    /// The exceptions to the table of prototypes.
    fn has_other_rules_for(&self, name: &str) -> bool {
        match name {
            // The numbers of signals differ.
            "raise" => self.system != System::Other,
            // A command such as `pause` is meant for another shell.
            "system" => self.system == System::Windows,
            // `RAND_MAX`, `CLOCKS_PER_SEC` and `_IONBF` differ.
            "rand" | "clock" | "setvbuf" => matches!(self.system, System::Windows | System::OtherUnix),
            // Apple's type information marks some names in a way that only its own library knows.
            "__dynamic_cast" | "__cxa_throw" => self.system == System::Apple && !self.has_our_convention,
            // The functions that take a `va_list` need our convention.
            _ => {
                takes_format(name)
                    && name.trim_start_matches('_').starts_with('v')
                    && !self.has_our_convention
            }
        }
    }

    fn differs(&self, declaration: OpRef, why: &str) -> String {
        let symbol = declaration.symbol_name().map(|name| declaration.context.show_symbol(name));
        format!(
            "{} belongs to a library of {}, and {why}",
            symbol.unwrap_or_default(),
            self.triple.escape_debug()
        )
    }
}

fn takes_format(name: &str) -> bool {
    name.contains("printf") || name.contains("scanf")
}

fn reads_variable_arguments(name: &str, declaration: OpRef) -> bool {
    declaration.is_variadic() && prototypes::is_listed(name)
}

fn passes_aggregates(function: OpRef) -> bool {
    let (inputs, results) = function.signature().unwrap_or_default();
    let is_aggregate =
        |&ty: &Type| matches!(function.context[ty], TypeKind::Struct(_) | TypeKind::Array { .. });
    inputs.iter().chain(results).any(is_aggregate)
}

fn is_standard_cpp(name: &str) -> bool {
    if name.starts_with('?') {
        // In Microsoft's mangling, the short names are `new`, `delete` and their forms for arrays.
        return name.contains("std@@")
            || ["??2@", "??3@", "??_U@", "??_V@"].iter().any(|prefix| name.starts_with(prefix));
    }
    let Some(mangled) = name.strip_prefix("_Z") else { return false };
    let unmarked =
        ["TV", "TT", "TI", "TS"].iter().find_map(|mark| mangled.strip_prefix(mark)).unwrap_or(mangled);
    let unmarked = unmarked.trim_start_matches(['N', 'K', 'V', 'R', 'O']);
    STANDARD_CPP_PREFIXES.iter().any(|prefix| unmarked.starts_with(prefix))
}

fn is_library_name(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| LIBRARY_NAMES.split_whitespace().collect());
    // C keeps the names that start with an underscore for its library. C++ and Rust mangle theirs that way.
    if name.starts_with('_') {
        return !["_Z", "_R", "_mlir_"].iter().any(|prefix| name.starts_with(prefix));
    }
    let is_in_family =
        name.split_once('_').is_some_and(|(family, _)| NAMES.contains(&*format!("{family}_*")));
    let mut stems = FLOAT_SUFFIXES.iter().filter_map(|suffix| name.strip_suffix(suffix));
    NAMES.contains(name) || is_in_family || stems.any(|stem| NAMES.contains(&*format!("{stem}~")))
}

/// An `fp128` is the `long double` of AArch64 and of Android, and our library would take it for x87's.
fn is_quad(context: &Context, ty: Type) -> bool {
    FloatFormat::of(&context[ty]) == Some(FloatFormat::Quad)
}

fn passes_quad(function: OpRef) -> bool {
    let (inputs, results) = function.signature().unwrap_or_default();
    inputs.iter().chain(results).any(|&ty| is_quad(function.context, ty))
}
