//! The names that the mangled symbols of C++ and Rust stand for.
//!
//! A symbol refers back to its own parts, so a name can be exponentially longer than its symbol. Both libraries bound
//! their recursion, and [`Bounded`] stops them once they have written a multiple of the symbol's length. The
//! module `cpp_grammar` bounds the time that parsing a C++ symbol takes.

mod cpp_grammar;

use std::fmt::{self, Write};

use cpp_demangle::{DemangleNodeType, DemangleOptions, DemangleWrite};
use phiground_ir::shortened;
use serde::Serialize;

/// A longer name is cut, and ends in dots.
const LONGEST_NAME: usize = 1000;
/// How many bytes a demangler may write for each byte of a symbol.
const MAX_GROWTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SymbolName {
    /// The name with its generic arguments and parameters: `std::vector<int>::push_back(int const&)`.
    pub name: String,
    /// The name without them: `std::vector::push_back`.
    pub short_name: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mangling {
    /// The scheme of the Itanium C++ ABI.
    Cpp,
    /// Rust's first scheme, which looks like that of C++ and ends in a hash.
    RustLegacy,
    RustV0,
}

impl Mangling {
    /// The scheme that a symbol seems to follow.
    pub fn of(symbol: &str) -> Option<Self> {
        const HASH_DIGITS: usize = 16;
        let has_hash = |(_, rest): (&str, &str)| {
            let digits = rest.bytes().take_while(u8::is_ascii_hexdigit).count();
            digits > HASH_DIGITS && rest[HASH_DIGITS..].starts_with('E')
        };
        if symbol.starts_with("_R") {
            Some(Self::RustV0)
        } else if symbol.starts_with("_ZN") && symbol.rsplit_once("17h").is_some_and(has_hash) {
            Some(Self::RustLegacy)
        } else {
            symbol.starts_with("_Z").then_some(Self::Cpp)
        }
    }
}

/// Returns `None` if the symbol is not mangled, or not correctly.
pub fn demangle(symbol: &str) -> Option<SymbolName> {
    let SymbolName { name, short_name } = match Mangling::of(symbol)? {
        Mangling::Cpp => demangle_cpp(symbol)?,
        Mangling::RustLegacy | Mangling::RustV0 => demangle_rust(symbol)?,
    };
    // The escapes of a symbol can spell control characters, which a terminal would obey.
    if name.is_empty() || name.contains(char::is_control) {
        return None;
    }
    Some(SymbolName {
        name: shortened(&name, LONGEST_NAME),
        short_name: shortened(&short_name, LONGEST_NAME),
    })
}

/// A text that refuses to grow past a limit.
struct Bounded {
    text: String,
    limit: usize,
}

impl Bounded {
    fn for_symbol(symbol: &str) -> Self {
        Self { text: String::new(), limit: symbol.len().saturating_mul(MAX_GROWTH) }
    }
}

impl Write for Bounded {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        if self.text.len() + part.len() > self.limit {
            return Err(fmt::Error);
        }
        self.text.write_str(part)
    }
}

fn demangle_cpp(symbol: &str) -> Option<SymbolName> {
    if !cpp_grammar::is_well_formed(symbol) {
        return None;
    }
    let mut writer = CppWriter {
        name: Bounded::for_symbol(symbol),
        plain: String::new(),
        nodes: Vec::new(),
        awaits_bracket: false,
    };
    let options = DemangleOptions::new().no_return_type();
    cpp_demangle::Symbol::new(symbol).ok()?.structured_demangle(&mut writer, &options).ok()?;
    // The abbreviations for the standard streams come as one word, with their arguments in it.
    let short_name = without_parameters(&writer.plain).replace("<char, std::char_traits<char> >", "");
    Some(SymbolName { short_name, name: writer.name.text })
}

/// Writes a C++ name twice in one walk: whole, and without its template arguments.
struct CppWriter {
    name: Bounded,
    plain: String,
    /// For each open node of the name's tree, whether the node lies within template arguments.
    nodes: Vec<bool>,
    /// Whether the next text outside template arguments is their closing bracket.
    awaits_bracket: bool,
}

impl CppWriter {
    fn is_in_arguments(&self) -> bool {
        self.nodes.last() == Some(&true)
    }
}

/// The library writes the angle brackets just outside the node of the template arguments.
impl DemangleWrite for CppWriter {
    fn push_demangle_node(&mut self, node: DemangleNodeType) {
        let opens_arguments = node == DemangleNodeType::TemplateArgs && !self.is_in_arguments();
        if opens_arguments {
            self.plain.pop();
            self.plain.truncate(self.plain.trim_end().len());
            self.awaits_bracket = true;
        }
        self.nodes.push(self.is_in_arguments() || opens_arguments);
    }

    fn write_string(&mut self, part: &str) -> fmt::Result {
        if !self.is_in_arguments() && !std::mem::take(&mut self.awaits_bracket) {
            self.plain.push_str(part);
        }
        self.name.write_str(part)
    }

    fn pop_demangle_node(&mut self) {
        self.nodes.pop();
    }
}

/// Cuts the last list in parentheses off a C++ name, with the qualifiers after it, such as `const`.
pub fn without_parameters(name: &str) -> &str {
    let Some(close) = name.rfind(')').filter(|&close| !name[close..].contains([':', '}'])) else {
        return name;
    };
    let mut depth = 0;
    let open = name.as_bytes()[..=close].iter().rposition(|&byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth == 0
    });
    open.map_or(name, |open| name[..open].trim_end())
}

fn demangle_rust(symbol: &str) -> Option<SymbolName> {
    let mut name = Bounded::for_symbol(symbol);
    // The alternate form leaves out the hashes.
    write!(name, "{:#}", rustc_demangle::try_demangle(symbol).ok()?).ok()?;
    Some(SymbolName { short_name: without_generic_arguments(&name.text), name: name.text })
}

/// Drops the `<T>` of `Vec<T>` and the `::<T>` of `drop::<T>`. The brackets of `<Vec as Drop>` and `<impl T>` stay.
fn without_generic_arguments(name: &str) -> String {
    let mut short = String::new();
    let mut dropped_depth = 0usize;
    for (at, character) in name.char_indices() {
        let opens_arguments = || {
            short.ends_with(|last: char| last.is_alphanumeric() || last == '_')
                || (short.ends_with("::") && !name[at..].starts_with("<impl "))
        };
        match character {
            '<' if dropped_depth > 0 => dropped_depth += 1,
            '<' if opens_arguments() => {
                short.truncate(short.trim_end_matches(':').len());
                dropped_depth = 1;
            }
            '>' if dropped_depth > 0 && !name[..at].ends_with('-') => dropped_depth -= 1,
            _ if dropped_depth == 0 => short.push(character),
            _ => {}
        }
    }
    short
}
