; A numbered slot lends its variable's name to its phi.
; RUN: opt --mem2reg

define i32 @pick(i1 %0, i32 %1) !dbg !3 {
  %3 = alloca i32
    #dbg_declare(ptr %3, !5, !DIExpression(), !7)
  store i32 1, ptr %3, !dbg !7
  br i1 %0, label %4, label %5

4:
    #dbg_label(!8, !7)
    #dbg_value(!DIArgList(i32 %1, i32 3), !9, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !7)
  store i32 %1, ptr %3
  br label %5

5:
  call void @llvm.dbg.value(metadata i32 %1, metadata !9, metadata !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value)), !dbg !7
  %6 = load i32, ptr %3
  ret i32 %6
}

declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "pick (a \22copy\22).c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "pick", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "choice", scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
!8 = !DILabel(scope: !3, name: "again", file: !1, line: 3)
!9 = !DILocalVariable(name: "other", scope: !3, type: !6)

; Each store and the phi become a value record of the variable. The old dbg.value call becomes a record too.
; not: #dbg_declare
; check: #dbg_value(i32 1, !5
; check: #dbg_value(i32 %1, !5
; check: %choice_1 = phi i32 [ 1, %2 ], [ %1, %4 ]
; nextln: #dbg_value(i32 %choice_1, !5
; nextln: #dbg_value(i32 %1, !9, !DIExpression(DW_OP_plus_uconst, 8
; not: @llvm.dbg.value
