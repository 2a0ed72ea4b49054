//! The table of the attributes of functions, calls and globals: those of the LangRef, and the string
//! attributes that clang, rustc and other front ends write.

use phiground_ir::OpRef;
use phiground_ir::dialects::llvm;

use super::Treatment::{self, *};
use super::{Protection, quote, quote_with_value};
use crate::machine::{self, STACK_ALIGNMENT};

/// The largest `alignstack` that LLVM accepts.
const MAX_STACK_ALIGNMENT: u32 = 256;

#[rustfmt::skip]
pub(super) fn treat(name: &str, value: &str) -> Treatment {
    let shown = || format!("the attribute {}", quote_with_value(name, value));
    let or_refused = |treatment: Option<Treatment>| treatment.unwrap_or_else(|| RefusedInBody(shown()));
    match (name, value) {
        // Honoured: the frame.
        ("frame-pointer", _) => or_refused(frame_pointer(value).map(FramePointer)),
        ("no-frame-pointer-elim", "true") => FramePointer(machine::FramePointer::Always),
        ("noredzone", _) => NoRedZone,
        ("stackrealign", _) => RealignStack(STACK_ALIGNMENT),
        ("alignstack", _) => or_refused(stack_alignment(value).map(RealignStack)),
        // Older versions of Rust name a probe function, which does just what the inline probes do.
        ("probe-stack", "inline-asm" | "__rust_probestack") => ProbeStack,
        ("stack-probe-size", _) => or_refused(value.parse().ok().map(ProbeInterval)),
        ("ssp", _) => Protect(Protection::LargeArrays),
        ("sspstrong", _) => Protect(Protection::Strong),
        ("sspreq", _) => Protect(Protection::Always),
        ("stack-protector-buffer-size" | "ssp-buffer-size", _) => {
            or_refused(value.parse().ok().map(ProtectedArrayBytes))
        }

        // Honoured: calls.
        ("returns_twice", _) => ReturnsTwice,
        ("nonlazybind", _) => BindEagerly,
        ("builtin", _) => Builtin,
        ("nobuiltin", _) => NoBuiltin,
        ("no-builtins" | "strictfp", _) => NoBuiltinsInBody,
        _ if name.starts_with("no-builtin-") => NoBuiltinsInBody,

        // Honoured: the choice of instructions.
        ("align", _) => or_refused(value.parse().ok().map(Alignment)),
        ("noimplicitfloat", _) => AvoidVectorRegisters,
        ("no-jump-tables", "true") => NoJumpTables,
        ("target-features", _) => target_features(value),

        // Harmless: every function has an unwind table, and only `musttail` makes a tail call.
        ("uwtable" | "nounwind" | "disable-tail-calls", _) => Harmless,
        // Harmless: promises about what the function does.
        ("allockind" | "allocsize" | "alloc-family" | "alloc-variant-zeroed" | "argmemonly" | "convergent"
        | "inaccessiblememonly" | "inaccessiblemem_or_argmemonly" | "memory" | "modular-format" | "mustprogress"
        | "nocallback" | "nocreateundeforpoison" | "nodivergencesource" | "nofree" | "norecurse" | "noreturn"
        | "nosync" | "null_pointer_is_valid" | "null-pointer-is-valid" | "readnone" | "readonly" | "speculatable"
        | "vscale_range" | "willreturn" | "writeonly" | "llvm.assume", _) => Harmless,
        // Harmless: advice for an optimiser.
        ("alwaysinline" | "cold" | "coro_elide_safe" | "coro_only_destroy_when_complete" | "flatten" | "hot"
        | "inlinehint" | "jumptable" | "minsize" | "noduplicate" | "noinline" | "nomerge" | "nooutline"
        | "noprofile" | "optdebug" | "optforfuzzing" | "optnone" | "optsize" | "skipprofile" | "thunk"
        | "function-inline-cost" | "function-inline-cost-multiplier" | "function-inline-threshold"
        | "call-inline-cost" | "call-threshold-bonus" | "inline-max-stacksize" | "inline-remark" | "memprof"
        | "no-inline-line-tables" | "thinlto-internalize"
        | "profile-sample-accurate" | "sample-profile-suffix-elision-policy" | "use-sample-profile"
        | "vector-function-abi-variant" | "gc-leaf-function" | "prefer-function-alignment", _) => Harmless,
        // Harmless: permission to use other instructions than ours, or to compute floats less exactly.
        ("target-cpu" | "tune-cpu" | "min-legal-vector-width" | "prefer-vector-width" | "fmv-features"
        | "approx-func-fp-math" | "correctly-rounded-divide-sqrt-fp-math" | "denormal-fp-math"
        | "denormal-fp-math-f32" | "denormal_fpenv" | "fp-contract" | "less-precise-fpmad" | "no-infs-fp-math"
        | "no-nans-fp-math" | "no-signed-zeros-fp-math" | "no-trapping-math" | "reciprocal-estimates"
        | "strict-float-cast-overflow" | "unsafe-fp-math", _) => Harmless,
        // Harmless: requests to the sanitizers' passes, which the front end has run before it prints the IR.
        ("disable_sanitizer_instrumentation" | "nosanitize_bounds" | "nosanitize_coverage" | "sanitize_address"
        | "sanitize_alloc_token" | "sanitize_hwaddress" | "sanitize_memory" | "sanitize_numerical_stability"
        | "sanitize_realtime" | "sanitize_realtime_blocking" | "sanitize_thread" | "sanitize_type"
        | "sanitize_thread_no_checking_at_run_time" | "cfi-canonical-jump-table", _) => Harmless,
        // Harmless: what our code does anyway, a feature that is switched off, or a request for a warning.
        ("indirect-tls-seg-refs" | "no-frame-pointer-elim" | "no-frame-pointer-elim-non-leaf" | "no-jump-tables"
        | "no-realign-stack" | "no-stack-arg-probe" | "nocf_check" | "guard_nocf" | "dontcall-warn"
        | "warn-stack-size", _)
        | ("use-soft-float" | "fentry-call", "false")
        | ("function-instrument", "xray-never")
        | ("patchable-function-entry" | "patchable-function-prefix", "0")
        | ("zero-call-used-regs", "skip") => Harmless,
        // Harmless: features of other processors and systems, which a program cannot observe on ours.
        ("branch-protection-pauth-lr" | "branch-target-enforcement" | "guarded-control-stack"
        | "sign-return-address" | "sign-return-address-key" | "aarch64-jump-table-hardening" | "ptrauth-auth-traps"
        | "ptrauth-calls" | "ptrauth-indirect-gotos" | "ptrauth-returns" | "darwin-stkchk-strong-link"
        | "uniform-work-group-size", _)
        | ("probe-stack", "___chkstk_darwin" | "__chkstk_darwin") => Harmless,
        // Harmless: the notes that Julia leaves for its own passes.
        _ if name.starts_with("julia.") || name.starts_with("enzyme_") => Harmless,

        // Refused in a body. A function that saves more registers than C's convention asks can still be called.
        ("no_caller_saved_registers" | "naked" | "interrupt" | "presplitcoroutine" | "probe-stack" | "safestack"
        | "shadowcallstack" | "split-stack" | "sanitize_memtag" | "speculative_load_hardening"
        | "fn_ret_thunk_extern" | "zero-call-used-regs" | "hybrid_patchable" | "patchable-function"
        | "patchable-function-entry" | "patchable-function-entry-section" | "patchable-function-prefix"
        | "fentry-call" | "mnop-mcount" | "mrecord-mcount" | "instrument-function-entry"
        | "instrument-function-entry-inlined" | "instrument-function-exit" | "instrument-function-exit-inlined"
        | "function-instrument" | "xray-ignore-loops" | "xray-instruction-threshold" | "xray-log-args"
        | "xray-skip-entry" | "xray-skip-exit" | "implicit-section-name" | "bss-section" | "data-section"
        | "relro-section" | "rodata-section", _) => RefusedInBody(shown()),
        // Refused in a call.
        ("dontcall-error" | "trap-func-name", _) => RefusedInCall(shown()),
        // Refused in both: `no_callee_saved_registers`, `preallocated`, `use-soft-float`, and all that is unknown.
        _ => Refused(shown()),
    }
}

/// Treats an attribute of MLIR that the op's row does not list. MLIR's translation to LLVM IR heeds those of
/// the llvm dialect, and drops those that belong to any other tool.
pub(super) fn treat_discardable(op: OpRef, key: &str) -> Treatment {
    match (key.strip_prefix("llvm."), op.text(key).unwrap_or_default()) {
        // `Symbols` honours these two attributes.
        (Some("emit_c_interface" | "linkage"), _) => Harmless,
        // The docs give our own convention for memrefs, in which one of static shape is a bare pointer.
        (Some("bareptr"), _) => Harmless,
        (Some(name), value) => treat(name, value),
        (None, _) if key.contains('.') => Harmless,
        // MLIR copies the next attributes from a `func.func` to the `llvm.func`. Our queries find them on either op,
        // so they are honoured elsewhere.
        (None, _) if matches!(key, "CConv" | "alignment" | "comdat" | "dso_local" | "section") => Harmless,
        (None, _) if matches!(key, "visibility_" | "personality" | "garbageCollector") => Harmless,
        // A newer MLIR has more of LLVM's attributes as properties, under LLVM's names.
        (None, value) => match treat(key, value) {
            Refused(_) if op.def() != &llvm::FUNC => Harmless,
            treatment => treatment,
        },
    }
}

fn frame_pointer(policy: &str) -> Option<machine::FramePointer> {
    match policy.trim_matches('"') {
        "none" => Some(machine::FramePointer::WhereNeeded),
        "reserved" => Some(machine::FramePointer::Reserved),
        "non-leaf" | "non-leaf-no-reserve" => Some(machine::FramePointer::UnlessLeaf),
        "all" => Some(machine::FramePointer::Always),
        _ => None,
    }
}

fn stack_alignment(value: &str) -> Option<u32> {
    let bytes: u32 = value.parse().ok()?;
    (bytes.is_power_of_two() && bytes <= MAX_STACK_ALIGNMENT).then_some(bytes.max(STACK_ALIGNMENT))
}

/// Nearly every feature only allows more instructions. A few take registers away or ask for hardened code.
fn target_features(list: &str) -> Treatment {
    const HARDENING: &[&str] = &["+retpoline", "+lvi-", "+seses", "+harden-sls-", "+reserve-r"];
    let mut lacks_sse = false;
    let mut has_avx = false;
    for feature in list.split([',', '"', '[', ']', ' ']) {
        let shown = || format!("the target feature {}", quote(feature));
        match feature {
            "+soft-float" => return Refused(shown()),
            "-sse" | "-sse2" => lacks_sse = true,
            "+sse2" => lacks_sse = false,
            _ if feature.starts_with("+avx") => has_avx = true,
            _ if HARDENING.iter().any(|prefix| feature.starts_with(prefix)) => return RefusedInBody(shown()),
            _ => {}
        }
    }
    if lacks_sse {
        LackSse
    } else if has_avx {
        HaveAvx
    } else {
        Harmless
    }
}
