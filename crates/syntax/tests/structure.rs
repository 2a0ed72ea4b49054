//! Debug information and affine maps, as the readers hand them to the rest of the compiler.

use phiground_ir::debug_info::{DebugInfo, SourceLine, SourceVariable};
use phiground_ir::{Body, DYNAMIC, Module, TypeKind};
use phiground_syntax::{Reading, llvm, mlir};

const WITH_DEBUG_RECORD: &str = r#"define void @f() !dbg !3 {
  %1 = alloca i32, align 4
    #dbg_declare(ptr %1, !5, !DIExpression(), !8)
  store i32 0, ptr %1, align 4, !nontemporal !11, !dbg !9
  ret void, !dbg !DILocation(line: 0, scope: !3)
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "caf\C3\A9, line: 9.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 2, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIFile(filename: "body.h", directory: "/")
!5 = !DILocalVariable(name: "count", scope: !3, file: !1, line: 3, type: !6)
!6 = !DIDerivedType(tag: DW_TAG_typedef, name: "a, size: 8", baseType: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocation(line: 3, column: 7, scope: !3)
!9 = !DILocation(line: 40,
                 column: 1, scope: !10)
!10 = !DILexicalBlockFile(scope: !3, file: !4, discriminator: 0)
!11 = !{i32 1}
"#;

#[test]
fn records_and_intrinsics_both_lead_back_to_the_source() {
    let with_intrinsic = WITH_DEBUG_RECORD.replace(
        "#dbg_declare(ptr %1, !5, !DIExpression(), !8)",
        "call void @llvm.dbg.declare(metadata ptr %1, metadata !5, metadata !DIExpression()), !dbg !8",
    );
    let line = |file: &'static str, line| Some(SourceLine { file: Some(file.into()), line });
    let main_file = "café, line: 9.c";
    for text in [WITH_DEBUG_RECORD, &with_intrinsic] {
        let module = llvm::read(text, 0..text.len(), false).module;
        let info = DebugInfo::new(&module);
        let (function, id) = module.functions().next().unwrap();
        let ops = module.bodies[id].nested_ops(Body::ROOT).map(|op| module.view(id, op));
        let ops: Vec<_> = ops.filter(|op| !op.is_llvm_constant()).collect();

        assert_eq!(info.line_of(function), line(main_file, 2));
        let lines: Vec<_> = ops.iter().map(|&op| info.line_of(op)).collect();
        assert_eq!(lines, [None, line(main_file, 3), line("body.h", 40), None]);

        let count = SourceVariable { name: "count".into(), declared_at: line(main_file, 3) };
        assert_eq!(Vec::from_iter(info.variables_by_address(id)), [(ops[0].results()[0], count)]);
        assert_eq!(ops[1].debug_size(), Some(4));
    }
}

fn read_layout(map: &str) -> Reading {
    let text = format!("func.func private @f(memref<4x4xi8, affine_map<{map}>>)");
    mlir::read(&text, 0..text.len(), false)
}

fn parameter_type(module: &Module) -> phiground_ir::Type {
    module.functions().next().unwrap().0.signature().unwrap().0[0]
}

#[test]
fn only_a_sum_of_scaled_dimensions_has_strides() {
    let strides = |results: &str| {
        let module = read_layout(&format!("(d0, d1)[s0] -> ({results})")).module;
        let TypeKind::MemRef(memref) = &module.context[parameter_type(&module)] else { panic!("no memref") };
        memref.strides(&module.context)
    };
    assert_eq!(strides("d0 * 8 + d1 + 3"), Some((vec![8, 1], 3)));
    assert_eq!(strides("d1 * s0 - 2 * d0 + s0"), Some((vec![-2, DYNAMIC], DYNAMIC)));
    assert_eq!(strides("(d0 + 1) * 4 - (-d1 - 2)"), Some((vec![4, 1], 6)));
    for other in ["d1, d0", "d0 * d1", "d0 floordiv 2 + d1", "s0 mod 2"] {
        assert_eq!(strides(other), None, "{other}");
    }
}

#[test]
fn an_affine_map_is_printed_with_numbered_variables_and_its_own_parentheses() {
    let shown = |map: &str| {
        let module = read_layout(map).module;
        module.context.show_type(parameter_type(&module))
    };
    assert_eq!(
        shown("(i,model)[n]->((i)*n- -model mod 2,0)"),
        "memref<4x4xi8, affine_map<(d0, d1)[s0] -> ((d0) * s0 - -d1 mod 2, 0)>>"
    );
    assert_eq!(shown("(i, j) -> (i, j)"), "memref<4x4xi8>");
}

#[test]
fn a_malformed_affine_expression_is_refused() {
    for (results, wanted) in [
        ("i +", "an affine expression"),
        ("i,", "an affine expression"),
        ("i j", "an operator"),
        ("i model", "an operator"),
        ("(i, j)", "an operator"),
        ("k", "one of the map's variables"),
    ] {
        let diagnostics = read_layout(&format!("(i, j) -> ({results})")).diagnostics;
        assert!(diagnostics[0].message.contains(wanted), "{results}: {diagnostics:?}");
    }
}
