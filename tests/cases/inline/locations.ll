; Code that is inlined twice over has a chain of two calls in its location. A caller without debug information gets none.
; RUN: opt --inline
define internal i32 @inner(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !6, !DIExpression(), !7)
  %y = add i32 %x, 1, !dbg !7
  ret i32 %y, !dbg !7
}

define internal i32 @middle(i32 %x) !dbg !4 {
  %y = call i32 @inner(i32 %x), !dbg !8
  ret i32 %y, !dbg !8
}

define i32 @outer(i32 %x) !dbg !5 {
  %y = call i32 @middle(i32 %x), !dbg !9
  ret i32 %y, !dbg !9
}

define i32 @plain(i32 %x) {
  %y = call i32 @inner(i32 %x)
  ret i32 %y
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "inner", file: !1, type: !10, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "middle", file: !1, type: !10, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "outer", file: !1, type: !10, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocalVariable(name: "x", arg: 1, scope: !3, file: !1, line: 1)
!7 = !DILocation(line: 1, scope: !3)
!8 = !DILocation(line: 2, scope: !4)
!9 = !DILocation(line: 3, scope: !5)
!10 = !DISubroutineType(types: !{})
; check: define i32 @outer
; check: %y = add i32 %x, 1, !dbg !15
; check: define i32 @plain
; not: dbg
; check: ret i32 %y
; check: !13 = distinct !DILocation(line: 3, scope: !5)
; nextln: !14 = distinct !DILocation(line: 2, scope: !4, inlinedAt: !13)
; nextln: !15 = !DILocation(line: 1, scope: !3, inlinedAt: !14)
