//! Everything that a program says about its code besides the instructions: understand it, or refuse it.
//!
//! Each attribute, property and module-level item stands in one of the tables of this directory as honoured,
//! as harmless or as refused. Whatever stands in no table is refused by name.
//!
//! | File | Its tables |
//! | --- | --- |
//! | [`functions`] | The attributes of functions, calls and globals |
//! | [`calls`] | The attributes of parameters and results, calling conventions and operand bundles |
//! | [`symbols`] | The other properties of functions, globals and aliases |
//! | [`module`] | Module flags, module assembly, and the ops and attributes of a module |

pub mod calls;
mod functions;
pub mod module;
pub mod symbols;

use std::mem::discriminant;

use cranelift_entity::SecondaryMap;
use phiground_ir::{Attribute, Module, OpRef};
use rustc_hash::FxHashMap;

use crate::machine::{CodeRules, FramePointer};
use crate::symbols::{Symbol, Symbols};

/// What the back end does about one attribute.
#[derive(Clone)]
enum Treatment {
    /// The code is right whether or not anything heeds the attribute. Most such attributes are promises to an optimiser.
    Harmless,
    /// No function with the attribute is compiled, and no call of one. The text names the attribute.
    Refused(String),
    /// The attribute concerns only the body of its function, so calls of the function are compiled.
    RefusedInBody(String),
    RefusedInCall(String),

    // The rest are honoured. `Requests` and `CodeRules` say what each of them means.
    Alignment(u64),
    AvoidVectorRegisters,
    BindEagerly,
    Builtin,
    FramePointer(FramePointer),
    HaveAvx,
    LackSse,
    NoBuiltin,
    NoBuiltinsInBody,
    NoJumpTables,
    NoRedZone,
    ProbeInterval(u32),
    ProbeStack,
    Protect(Protection),
    ProtectedArrayBytes(u64),
    RealignStack(u32),
    ReturnsTwice,
}

/// Which functions get a guard between their arrays and their return address.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Protection {
    #[default]
    None,
    /// `ssp`: a function with a large array, or with an alloca of unknown size.
    LargeArrays,
    /// `sspstrong`: also a function with any array, or with a variable whose address is taken.
    Strong,
    /// `sspreq`
    Always,
}

/// What all the attributes of one function, call or global ask for.
#[derive(Clone, Default)]
pub struct Requests {
    /// The first attribute that keeps the symbol's definition from being compiled.
    pub refused_in_body: Option<String>,
    /// The first attribute that keeps a call from being compiled.
    pub refused_in_call: Option<String>,
    pub code: CodeRules,
    /// The alignment of a function, where an attribute group gives it.
    pub alignment: Option<u64>,
    pub protection: Protection,
    /// The size from which a stack protector counts an array as large.
    pub protected_array_bytes: Option<u64>,
    pub returns_twice: bool,
    /// Whether a call goes through the global offset table, so that the loader binds it at the start.
    pub binds_eagerly: bool,
    /// Whether the callee is not the C library's function of that name, unless the call says `builtin`.
    pub is_no_builtin: bool,
    pub is_builtin: bool,
    /// Whether each call in the body stays a call.
    pub has_no_builtins: bool,
    /// Whether the target features include AVX, which changes how long vectors are passed.
    pub has_avx: bool,
}

/// The attributes of a module, looked up once for each group and each symbol.
pub struct Attributes {
    groups: FxHashMap<u32, Vec<Treatment>>,
    symbols: SecondaryMap<Symbol, Requests>,
}

impl Attributes {
    pub fn new(module: &Module, symbols: &Symbols) -> Self {
        let groups = module.llvm.attribute_groups.iter().map(|(&number, text)| (number, treat_group(text)));
        let mut attributes = Self { groups: groups.collect(), symbols: SecondaryMap::new() };
        for (symbol, op) in symbols.declared(module) {
            attributes.symbols[symbol] = attributes.of_op(op);
        }
        attributes
    }

    pub fn of_symbol(&self, symbol: Symbol) -> &Requests {
        &self.symbols[symbol]
    }

    pub fn of_op(&self, op: OpRef) -> Requests {
        let mut requests = Requests::default();
        op.for_each_attribute(|attribute| match attribute {
            Attribute::Llvm { name, value } => requests.add(functions::treat(name, value)),
            Attribute::Discardable(key) => requests.add(functions::treat_discardable(op, key)),
            // LLVM too takes a group that is not defined to be empty.
            Attribute::Group(number) => {
                self.groups
                    .get(&number)
                    .into_iter()
                    .flatten()
                    .for_each(|treatment| requests.add(treatment.clone()));
            }
        });
        requests
    }
}

/// Keeps one treatment of each kind, so that a long group costs little at each mention.
fn treat_group(text: &str) -> Vec<Treatment> {
    let mut treatments: Vec<Treatment> = Vec::new();
    for attribute in Attribute::split(text) {
        let Attribute::Llvm { name, value } = attribute else { continue };
        let treatment = functions::treat(name, value);
        let earlier =
            treatments.iter_mut().find(|earlier| discriminant(*earlier) == discriminant(&treatment));
        match (earlier, treatment) {
            (_, Treatment::Harmless) => {}
            (Some(Treatment::Protect(earlier)), Treatment::Protect(level)) => *earlier = level.max(*earlier),
            (Some(Treatment::RealignStack(earlier)), Treatment::RealignStack(bytes)) => {
                *earlier = bytes.max(*earlier);
            }
            (Some(earlier), treatment) => *earlier = treatment,
            (None, treatment) => treatments.push(treatment),
        }
    }
    treatments
}

impl Requests {
    fn add(&mut self, treatment: Treatment) {
        match treatment {
            Treatment::Harmless => {}
            Treatment::Refused(what) => {
                self.add(Treatment::RefusedInBody(what.clone()));
                self.add(Treatment::RefusedInCall(what));
            }
            Treatment::RefusedInBody(what) => _ = self.refused_in_body.get_or_insert(what),
            Treatment::RefusedInCall(what) => _ = self.refused_in_call.get_or_insert(what),
            Treatment::Alignment(bytes) => self.alignment = Some(bytes),
            Treatment::AvoidVectorRegisters => self.code.avoids_vector_registers = true,
            Treatment::BindEagerly => self.binds_eagerly = true,
            Treatment::Builtin => self.is_builtin = true,
            Treatment::FramePointer(policy) => self.code.frame_pointer = policy,
            Treatment::HaveAvx => self.has_avx = true,
            Treatment::LackSse => {
                self.code.avoids_vector_registers = true;
                self.code.lacks_sse = true;
            }
            Treatment::NoBuiltin => self.is_no_builtin = true,
            Treatment::NoBuiltinsInBody => self.has_no_builtins = true,
            Treatment::NoJumpTables => self.code.avoids_jump_tables = true,
            Treatment::NoRedZone => self.code.avoids_red_zone = true,
            Treatment::ProbeInterval(bytes) => self.code.page_bytes = Some(bytes),
            Treatment::ProbeStack => self.code.probes_stack = true,
            Treatment::Protect(level) => self.protection = level.max(self.protection),
            Treatment::ProtectedArrayBytes(bytes) => self.protected_array_bytes = Some(bytes),
            Treatment::RealignStack(bytes) => self.code.realignment = Some(bytes).max(self.code.realignment),
            Treatment::ReturnsTwice => self.returns_twice = true,
        }
    }
}

/// Spells a name from the program for a message.
pub fn quote(name: &str) -> String {
    format!("'{}'", name.escape_debug())
}

/// Spells an attribute or a flag for a message, with its value if it has one.
fn quote_with_value(name: &str, value: &str) -> String {
    if value.is_empty() { quote(name) } else { format!("{} = {}", quote(name), quote(value)) }
}
