; RUN: opt --passes=sroa,mem2reg

declare void @work()
declare i32 @personality(...)

; The slot has a number, so the merge takes the variable's name. Its record comes after the landingpad.
define i32 @progress() personality ptr @personality !dbg !4 {
  %1 = alloca i32
    #dbg_declare(ptr %1, !7, !DIExpression(), !10)
  store i32 1, ptr %1
  invoke void @work() to label %again unwind label %failed
again:
  store i32 2, ptr %1
  invoke void @work() to label %done unwind label %failed
done:
  ret i32 0
failed:
  %exception = landingpad { ptr, i32 } cleanup
  %reached = load i32, ptr %1
  ret i32 %reached
}

; One variable is the whole struct, and the other only its first field.
define i32 @fields(i32 %a, i32 %b) !dbg !11 {
  %pair = alloca { i32, i32 }
    #dbg_declare(ptr %pair, !12, !DIExpression(), !14)
    #dbg_declare(ptr %pair, !13, !DIExpression(), !14)
    #dbg_value(ptr %pair, !15, !DIExpression(), !14)
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %a, ptr %pair
  store i32 %b, ptr %second
  %r = load i32, ptr %second
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "progress", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DIDerivedType(tag: DW_TAG_typedef, name: "count", baseType: !5)
!7 = !DILocalVariable(name: "stage", scope: !4, type: !5)
!8 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64, elements: !{})
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!10 = !DILocation(line: 1, scope: !4)
!11 = distinct !DISubprogram(name: "fields", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!12 = !DILocalVariable(name: "both", scope: !11, type: !8)
!13 = !DILocalVariable(name: "first", scope: !11, type: !6)
!14 = !DILocation(line: 2, scope: !11)
!15 = !DILocalVariable(name: "address", scope: !11, type: !9)

; check: %stage_1 = phi i32 [ 1, %0 ], [ 2, %again ]
; nextln: landingpad
; check: #dbg_value(i32 %stage_1, !7

; The struct's variable is described in fragments, the field's variable whole, and the address becomes undef.
; check: #dbg_value(ptr undef, !15
; nextln: #dbg_value(i32 %a, !12, !DIExpression(DW_OP_LLVM_fragment, 0, 32)
; nextln: #dbg_value(i32 %a, !13, !DIExpression()
; nextln: #dbg_value(i32 %b, !12, !DIExpression(DW_OP_LLVM_fragment, 32, 32)
; nextln: ret i32 %b
