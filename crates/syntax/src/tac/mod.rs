//! TAC, three-address code as it is written on a blackboard. `docs/tac.md` is its reference.
//!
//! Each variable becomes a slot, and each assignment a value labelled `x_0`, `x_1` and so on, which
//! prints as `x₀`, `x₁`. A function that has a φ is in SSA form already, and its variables are values.

mod detect;
mod names;
mod operators;
mod print;
mod read;

pub use detect::is_first_line;
pub use names::{SlotNames, number_versions};
pub use print::{is_runtime, print};
pub use read::{read, read_ssa};

use phiground_ir::{SourceLanguage, Spelling, subscripted};

const LANGUAGE: SourceLanguage = SourceLanguage {
    spelling: Spelling {
        value_sigil: "",
        block_sigil: "",
        symbol_sigil: "",
        subscripts_versions: true,
        phi: "φ",
        no_value: "undef",
        merge_advice: |_| {
            "assign it on every path, or merge its versions with a φ where the paths join".into()
        },
        op_name: |op| op.name().trim_start_matches("func."),
        write_symbol: |context, text, name| text.push_str(&subscripted(&context[name])),
        ..SourceLanguage::MLIR.spelling
    },
    has_phis: true,
    has_regions: false,
    has_mlir_names: false,
    has_variables: true,
    has_types: false,
    has_c_library: false,
    ..SourceLanguage::MLIR
};
