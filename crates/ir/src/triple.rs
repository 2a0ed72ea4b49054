//! Target triples, such as `x86_64-pc-linux-gnu`, and the data layout that each implies.

use crate::{AttrKind, DataLayout, Module, OpRef};

/// The machine and the system that a module was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triple<'a> {
    pub text: &'a str,
    pub architecture: Architecture,
    pub system: System,
}

/// The families of processors whose calling conventions we tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    X86,
    AArch64,
    Arm,
    Other,
}

/// The families of operating systems whose C libraries and conventions we tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Apple,
    /// Windows, with MinGW, Cygwin and UEFI, which share its calling convention.
    Windows,
    /// The BSDs, Android, Solaris and the like. They have ELF as Linux does, but C libraries of their own.
    OtherUnix,
    /// Linux, bare metal and all the rest.
    Other,
}

impl Module {
    /// The target that the text names. A module that names none is taken to be for x86-64 System V.
    pub fn triple(&self) -> Option<Triple<'_>> {
        let in_mlir = || self.bodies.keys().find_map(|body| self.owner(body)?.target_triple());
        Triple::parse(self.llvm.triple.as_deref().or_else(in_mlir)?)
    }
}

impl<'a> OpRef<'a> {
    /// The triple that a module of MLIR names, by itself or in `#llvm.target<triple = "...", chip = "...">`.
    pub fn target_triple(self) -> Option<&'a str> {
        self.text("llvm.target_triple").or_else(|| {
            let &AttrKind::Opaque { text, .. } = self.kind("llvm.target")? else { return None };
            self.context[text].split_once("triple")?.1.split('"').nth(1)
        })
    }
}

impl<'a> Triple<'a> {
    /// Returns `None` for a triple that names no machine, as llvmlite's `unknown-unknown-unknown` does.
    pub fn parse(text: &'a str) -> Option<Self> {
        let processor = text.split('-').next()?;
        let is_one_of = |prefixes: &[&str]| prefixes.iter().any(|prefix| processor.starts_with(prefix));
        let architecture = match processor.as_bytes() {
            b"" | b"unknown" => return None,
            [b'i', b'3'..=b'9', b'8', b'6'] => Architecture::X86,
            _ if is_one_of(&["x86_64", "amd64"]) => Architecture::X86_64,
            _ if is_one_of(&["aarch64", "arm64"]) => Architecture::AArch64,
            _ if is_one_of(&["arm", "thumb", "xscale"]) => Architecture::Arm,
            _ => Architecture::Other,
        };
        let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let system = if mentions(&["windows", "win32", "mingw", "cygwin", "uefi"]) {
            System::Windows
        } else if mentions(&["apple", "darwin", "macos"]) {
            System::Apple
        } else if mentions(&["bsd", "dragonfly", "android", "solaris", "illumos", "haiku", "fuchsia"]) {
            System::OtherUnix
        } else {
            System::Other
        };
        Some(Self { text, architecture, system })
    }

    /// Whether calls follow the System V psABI for x86-64, as they do on Linux, the BSDs and Intel Macs.
    pub fn is_x86_64_system_v(self) -> bool {
        self.architecture == Architecture::X86_64 && self.system != System::Windows
    }

    /// The layout that LLVM assumes for a module with this triple and no `target datalayout`.
    pub fn data_layout(self) -> DataLayout {
        let items = self.sizes_and_alignments().join("-");
        let mut layout = DataLayout::from_llvm(items.trim_matches('-')).unwrap_or_default();
        layout.big_endian = self.is_big_endian();
        layout
    }

    /// The part at this position between the hyphens. LLVM tells the parts apart by position alone.
    fn part(self, position: usize) -> &'a str {
        self.text.split('-').nth(position).unwrap_or_default()
    }

    fn is_big_endian(self) -> bool {
        const BIG_BY_DEFAULT: [&str; 9] =
            ["powerpc", "ppc", "ppu", "mips", "sparc", "s390x", "systemz", "m68k", "lanai"];
        let processor = self.part(0);
        if BIG_BY_DEFAULT.iter().any(|family| processor.starts_with(family)) {
            return !processor.ends_with("le") && !processor.ends_with("el");
        }
        processor.ends_with("be") || processor.contains("eb")
    }

    /// The items of the layout string in which the target departs from LLVM's defaults.
    fn sizes_and_alignments(self) -> [&'static str; 2] {
        const NATURAL: &str = "i64:64-i128:128";
        const GPU_VECTORS: &str = "i64:64-v24:32-v48:64-v96:128-v192:256";
        const SHORT_POINTERS: &str = "p:32:32";
        // Windows' __ptr32 and __ptr64 are address spaces of their own.
        const MIXED_POINTERS: &str = "p270:32:32-p271:32:32-p272:64:64";

        let processor = self.part(0);
        let os = self.part(2);
        let environment = self.part(3);
        let is_one_of = |prefixes: &[&str]| prefixes.iter().any(|prefix| processor.starts_with(prefix));
        // An ILP32 ABI has 32-bit pointers on a 64-bit processor.
        let is_ilp32 = ["x32", "ilp32", "abin32"].iter().any(|abi| environment.ends_with(abi))
            || (processor.ends_with("64_32") && self.system == System::Apple)
            || (processor.starts_with("mipsn32") && processor == self.text)
            || os == "lv2";
        let has_long_pointers = processor.contains("64") || is_one_of(&["ppu", "sparcv9", "mipsn32"]);
        let pointers = if has_long_pointers && !is_ilp32 { "" } else { SHORT_POINTERS };

        match self.architecture {
            Architecture::X86_64 | Architecture::AArch64 if is_ilp32 => {
                ["p:32:32-i64:64-i128:128", MIXED_POINTERS]
            }
            Architecture::X86_64 | Architecture::AArch64 => [NATURAL, MIXED_POINTERS],
            Architecture::X86 => [self.x86_alignments(), MIXED_POINTERS],
            Architecture::Arm => [SHORT_POINTERS, self.arm_alignments()],
            Architecture::Other if is_one_of(&["wasm"]) => match os {
                "emscripten" => [pointers, "p10:8:8-p20:8:8-i64:64-i128:128-f128:64-ni:1:10:20"],
                _ => [pointers, "p10:8:8-p20:8:8-i64:64-i128:128-ni:1:10:20"],
            },
            Architecture::Other if is_one_of(&["powerpc", "ppc", "ppu"]) && os.starts_with("aix") => {
                [pointers, if has_long_pointers { "i64:64-i128:128-f64:32" } else { "i64:64-f64:32" }]
            }
            Architecture::Other if is_one_of(&["powerpc", "ppc", "ppu", "mips", "riscv", "loongarch"]) => {
                [pointers, if has_long_pointers { NATURAL } else { "i64:64" }]
            }
            Architecture::Other => match processor {
                "sparc" | "sparcel" => [SHORT_POINTERS, "i64:64-i128:128-f128:64"],
                "sparcv9" | "sparc64" => ["", NATURAL],
                "s390x" | "systemz" if os.starts_with("zos") => ["p1:32:32", "i64:64-f128:64-v128:64"],
                "s390x" | "systemz" => ["", "i64:64-f128:64-v128:64"],
                "nvptx" | "nvptx64" => [pointers, "p6:32:32-i64:64-i128:128-i256:256"],
                "amdgcn" => [
                    "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256-p8:128:128-p9:192:256-ni:7:8:9",
                    GPU_VECTORS,
                ],
                "r600" => [SHORT_POINTERS, GPU_VECTORS],
                _ if is_one_of(&["spirv32"]) => [SHORT_POINTERS, GPU_VECTORS],
                _ if is_one_of(&["spir"]) => ["", GPU_VECTORS],
                _ if is_one_of(&["bpf"]) => ["", NATURAL],
                _ if is_one_of(&["dxil"]) => [SHORT_POINTERS, "i1:32-i64:64-v48:16-v96:32-v192:64"],
                "avr" => ["p:16:8", "i16:8-i32:8-i64:8-f32:8-f64:8"],
                "msp430" => ["p:16:16", "i32:16-i64:16-f32:16-f64:16"],
                "m68k" => ["p:32:16", "i32:16"],
                "hexagon" | "lanai" | "xtensa" => [SHORT_POINTERS, "i64:64"],
                "arc" | "xcore" => [SHORT_POINTERS, "f64:32"],
                "csky" => [SHORT_POINTERS, "f64:32-v64:32-v128:32"],
                "ve" => ["i64:64", "v128:64-v256:64-v512:64-v1024:64-v2048:64-v4096:64-v8192:64-v16384:64"],
                // For a processor that LLVM does not know, LLVM's defaults stand.
                _ => ["", ""],
            },
        }
    }

    fn x86_alignments(self) -> &'static str {
        let os = self.part(2);
        let environment = self.part(3);
        let is_windows = os.starts_with("win");
        if is_windows && ["gnu", "cygnus", "itanium"].iter().any(|abi| environment.starts_with(abi)) {
            "p:32:32-i64:64-i128:128-f80:32"
        } else if is_windows {
            "p:32:32-i64:64-i128:128"
        } else if os == "elfiamcu" {
            "p:32:32-f64:32-f128:32"
        } else if self.system == System::Apple {
            "p:32:32-i128:128-f64:32"
        } else {
            "p:32:32-i128:128-f64:32-f80:32"
        }
    }

    fn arm_alignments(self) -> &'static str {
        let processor = self.part(0);
        let os = self.part(2);
        let is_m_profile = processor.ends_with('m') && processor != "arm";
        let is_embedded = self.part(3).starts_with("eabi") || os == "none" || is_m_profile;
        // Apple and NetBSD kept the old procedure call standard, which aligns nothing to over 4 bytes.
        match self.system == System::Apple || os.starts_with("netbsd") {
            true if processor.ends_with("v7k") => "i64:64",
            true if !is_embedded => "f64:32-v64:32-v128:32",
            _ => "i64:64-v128:64",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Context, Type};

    fn context_for(triple: &str) -> Context {
        let mut context = Context::default();
        context.set_data_layout(Triple::parse(triple).unwrap().data_layout());
        context
    }

    #[test]
    fn a_triple_gives_byte_order_pointer_size_and_alignment() {
        // Each row has the byte order, the size of a pointer, and the alignments of i64 and double.
        for (triple, expected) in [
            ("x86_64-pc-linux-gnu", (false, 8, 8, 8)),
            ("x86_64-unknown-linux-gnux32", (false, 4, 8, 8)),
            ("i686-unknown-linux-gnu", (false, 4, 4, 4)),
            ("i686-pc-windows-msvc", (false, 4, 8, 8)),
            ("aarch64_be-none-elf", (true, 8, 8, 8)),
            ("arm64_32-apple-watchos", (false, 4, 8, 8)),
            ("armebv7-none-eabi", (true, 4, 8, 8)),
            ("thumbv7-apple-ios", (false, 4, 4, 4)),
            ("powerpc64le-unknown-linux-gnu", (false, 8, 8, 8)),
            ("mips-unknown-linux-gnu", (true, 4, 8, 8)),
            ("mips64el-unknown-linux-gnuabin32", (false, 4, 8, 8)),
            ("riscv32-unknown-elf", (false, 4, 8, 8)),
            ("s390x-ibm-linux", (true, 8, 8, 8)),
            ("wasm32-unknown-unknown", (false, 4, 8, 8)),
            ("avr", (false, 2, 1, 1)),
            ("homemade-unknown-none", (false, 8, 4, 8)),
        ] {
            let context = context_for(triple);
            let layout = |ty| context.layout(ty).unwrap();
            let is_big_endian = context.data_layout().big_endian;
            let actual =
                (is_big_endian, layout(Type::PTR).size, layout(Type::I64).align, layout(Type::F64).align);
            assert_eq!(actual, expected, "{triple}");
        }
    }

    #[test]
    fn a_triple_that_names_no_machine_is_none() {
        assert_eq!(Triple::parse(""), None);
        assert_eq!(Triple::parse("unknown-unknown-unknown"), None);
    }
}
