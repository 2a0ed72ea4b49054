use phiground::{FoldKind, FunctionOutline};

use crate::{compile, excerpt};

fn define(header: &str, symbols: &[&str]) -> Vec<FunctionOutline> {
    let functions = symbols.iter().map(|symbol| match symbol.split_once(' ') {
        Some((linkage, symbol)) => format!("define {linkage} void @\"{symbol}\"() {{ ret void }}\n"),
        None => format!("define void @\"{symbol}\"() {{ ret void }}\n"),
    });
    compile(&format!("{header}\n{}", String::from_iter(functions))).functions
}

fn own(functions: &[FunctionOutline]) -> Vec<&str> {
    functions.iter().filter(|function| !function.is_library).map(|function| &*function.short_name).collect()
}

#[test]
fn names_are_demangled_with_and_without_their_arguments() {
    for (symbol, name, short_name) in [
        ("plain", "plain", "plain"),
        ("_Zebra", "_Zebra", "_Zebra"),
        ("_ZN3geo4areaEii", "geo::area(int, int)", "geo::area"),
        ("_Z5twiceIiET_S0_", "twice<int>(int)", "twice"),
        ("_ZNK3BoxIiEltERKS0_", "Box<int>::operator<(Box<int> const&) const", "Box::operator<"),
        ("_ZN3BoxclEPFviE", "Box::operator()(void (*)(int))", "Box::operator()"),
        ("_ZN4shop13Cart$LT$T$GT$3add17h0123456789abcdefE", "shop::Cart<T>::add", "shop::Cart::add"),
        ("_RINvCs1_4shop4swapmEB2_", "shop::swap::<u32>", "shop::swap"),
    ] {
        let function = &define("", &[symbol])[0];
        assert_eq!((&*function.name, &*function.short_name), (name, short_name));
    }
}

#[test]
fn a_symbol_that_would_explode_or_nest_too_deep_keeps_its_spelling() {
    let doubling: String =
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".chars().map(|last| format!("S_IS{last}_S{last}_E")).collect();
    let ambiguous = format!("_ZN1a{}E", "cvT_I".repeat(20));
    for symbol in [ambiguous, format!("_Z1f1AIiiE{doubling}"), format!("_Z1f{}i", "P".repeat(100_000))] {
        assert_eq!(define("", &[&symbol])[0].name, symbol);
    }
}

#[test]
fn a_symbol_that_is_wrong_deep_inside_keeps_its_spelling() {
    for opener in ["S_I", "StI", "SaI", "St1aI", "AL", "DtL", "clM", "CI1R", "XnwT_", "UlSt", "C1I"] {
        for (innermost, closer) in [("i", ""), ("S9Z_", "E")] {
            let symbol = format!("_Z1fI{}{innermost}{}", opener.repeat(22), closer.repeat(23));
            assert_eq!(define("", &[&symbol])[0].name, symbol);
        }
    }
}

#[test]
fn the_symbols_of_real_cpp_pass_the_check_of_their_grammar() {
    for (symbol, short_name) in [
        ("_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector::push_back"),
        ("_ZNKSt8functionIFviEEcvbEv", "std::function::operator bool"),
        ("_ZN3Box4nameB5cxx11Ev", "Box::name[abi:cxx11]"),
        ("_ZZ4mainENKUliE_clEi", "main::{lambda(int)#1}::operator()"),
        ("_Z3addIiEDTplfp_fp0_ET_S1_", "add"),
        (
            "_ZSt12construct_atIcJcEEDTgsnwcvPvLi0E_T_pispclsr3stdE7declvalIT0_EEEEPS1_DpOS2_",
            "std::construct_at",
        ),
        ("_Z4callM3BoxKFviERA3_i", "call"),
    ] {
        assert_eq!(define("", &[symbol])[0].short_name, short_name);
    }
}

#[test]
fn c_and_cpp_are_judged_by_namespace_and_linkage() {
    let functions = define(
        "",
        &[
            "main",
            "__mine",
            "internal helper",
            "linkonce_odr _Z5twiceIiET_S0_",
            "internal __bswap_32",
            "available_externally atoi",
            "linkonce_odr _ZSt3maxIiERKT_S2_S2_",
            "linkonce_odr _ZN9__gnu_cxx3addEi",
            "linkonce_odr _ZnwmPv",
            "internal _GLOBAL__sub_I_a.cpp",
        ],
    );
    assert_eq!(own(&functions), ["main", "__mine", "helper", "twice"]);
}

#[test]
fn rust_is_judged_by_its_crate() {
    let symbols = [
        "main",
        "_ZN4shop4main17h0123456789abcdefE",
        "_ZN4core3mem4swap17h0123456789abcdefE",
        "_ZN4rand6random17h0123456789abcdefE",
        "_ZN35_$LT$i32$u20$as$u20$shop..Twice$GT$5twice17h0123456789abcdefE",
        "_RINvCs1_4core4dropNtCs2_4shop4CartE",
        "_RNvYNtCs2_4shop4CartNtCs1_4core8Iterator3map",
    ];
    let functions = define("source_filename = \"shop.1a2b-cgu.0\"", &symbols);
    assert_eq!(own(&functions), ["shop::main", "<i32 as shop::Twice>::twice"]);
    assert!(own(&define("", &symbols)).contains(&"rand::random"));
}

#[test]
fn debug_information_overrules_the_name() {
    let functions = compile(
        r#"define linkonce_odr void @_ZNSt4hashclEv() !dbg !4 { ret void }
define linkonce_odr void @_ZN5boost3getEv() !dbg !5 { ret void }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "shop.cpp", directory: "/src")
!2 = !DIFile(filename: "include/boost/get.hpp", directory: "/usr")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "a", file: !1, line: 7, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "b", file: !2, line: 9, spFlags: DISPFlagDefinition, unit: !0)"#,
    )
    .functions;
    assert_eq!(own(&functions), ["std::hash::operator()"]);
    assert_eq!(functions[0].source.as_ref().unwrap().line, Some(7));
}

#[test]
fn each_function_has_its_range_in_all_three_texts_and_sections() {
    for text in [
        "; é𝄞\ndefine void @first() {\n  ret void\n}\n; -----\ndefine void @second() {\n  ret void\n}\n",
        "// é𝄞\nfunc.func @first() {\n  return\n}\n// -----\nmodule { func.func @second() {\n  return\n} }\n",
        "// é𝄞\nfunc first(a) {\n  print a\n  return a\n}\nfunc second(a) { return a }\n",
    ] {
        let compilation = compile(text);
        assert_eq!(
            Vec::from_iter(compilation.functions.iter().map(|function| &*function.name)),
            ["first", "second"]
        );
        assert_eq!(compilation.functions[0].line, 2);
        for function in &compilation.functions {
            for (text, range) in [(text, function.input), (&compilation.ir, function.ir.unwrap())] {
                let code = excerpt(text, range.from, range.to);
                assert!(code.lines().next().unwrap().contains(&function.name), "{code}");
                assert!(code.ends_with('}') && code.matches('}').count() == 1, "{code}");
            }
            let range = function.asm.unwrap();
            let code = excerpt(&compilation.asm, range.from, range.to);
            assert!(code.contains(&format!("{}:", function.name)) && code.matches("@function").count() == 1);
        }
    }
}

#[test]
fn a_refusal_belongs_to_its_function() {
    let compilation =
        compile(r#"func.func @good() { return } func.func @bad() { "other.op"() : () -> () return }"#);
    let [good, bad] = &compilation.functions[..] else { panic!() };
    assert_eq!(good.refusal, None);
    assert!(compilation.codegen.diagnostics[bad.refusal.unwrap()].message.contains("@bad"));
}

const MODULE: &str = r#"%pair = type { i32, i32 }
@text = constant [6 x i8] c"_Z1fv\00"
define void @_Z1fv() #0 {
  call void @_Z1gi(i32 1)
  ret void
}
declare void @_Z1gi(i32) #1
declare void @h()
attributes #0 = { nounwind }
attributes #1 = { cold }
!named = !{!0}
!0 = !{}
"#;

#[test]
fn what_lies_outside_the_functions_can_be_folded() {
    use FoldKind::*;
    let compilation = compile(MODULE);
    for folds in [&compilation.folds.input, &compilation.folds.ir] {
        assert_eq!(
            Vec::from_iter(folds.iter().map(|fold| fold.kind)),
            [Preamble, Declarations, Attributes, Metadata]
        );
    }
    let last = compilation.folds.input[3];
    assert_eq!(excerpt(MODULE, last.from, last.to), "!named = !{!0}\n!0 = !{}");
}

#[test]
fn symbols_and_directives_are_marked_but_data_is_not() {
    let compilation = compile(MODULE);
    let names = |records: &[u32]| {
        Vec::from_iter(records.chunks(3).map(|record| &*compilation.symbols[record[2] as usize].name))
    };
    assert_eq!(names(&compilation.maps.input.symbols), ["f()", "g(int)", "g(int)"]);
    assert_eq!(names(&compilation.maps.ir.symbols), ["f()", "g(int)", "g(int)"]);
    assert!(names(&compilation.maps.asm.symbols).contains(&"g(int)"));

    let mut shown = compilation.asm.clone();
    for run in compilation.maps.directives.chunks(2).rev() {
        shown.replace_range(run[0] as usize..run[1] as usize, "");
    }
    let directives = Vec::from_iter(shown.lines().filter(|line| line.starts_with("\t.")));
    assert!(matches!(directives[..], [only] if only.contains("\"_Z1fv")), "{shown}");
    assert!(shown.contains("_Z1fv:\n"));
}
