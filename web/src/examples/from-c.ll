; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1, !dbg !0

; Function Attrs: noinline nounwind uwtable
define dso_local i32 @gcd(i32 noundef %a, i32 noundef %b) #0 !dbg !17 {
entry:
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  %rest = alloca i32, align 4
  store i32 %a, ptr %a.addr, align 4
    #dbg_declare(ptr %a.addr, !22, !DIExpression(), !23)
  store i32 %b, ptr %b.addr, align 4
    #dbg_declare(ptr %b.addr, !24, !DIExpression(), !25)
  br label %while.cond, !dbg !26

while.cond:                                       ; preds = %while.body, %entry
  %0 = load i32, ptr %b.addr, align 4, !dbg !27
  %cmp = icmp ne i32 %0, 0, !dbg !28
  br i1 %cmp, label %while.body, label %while.end, !dbg !26

while.body:                                       ; preds = %while.cond
  %1 = load i32, ptr %b.addr, align 4, !dbg !29
  call void @reduce(ptr noundef %a.addr, i32 noundef %1), !dbg !31
    #dbg_declare(ptr %rest, !32, !DIExpression(), !33)
  %2 = load i32, ptr %a.addr, align 4, !dbg !34
  store i32 %2, ptr %rest, align 4, !dbg !33
  %3 = load i32, ptr %b.addr, align 4, !dbg !35
  store i32 %3, ptr %a.addr, align 4, !dbg !36
  %4 = load i32, ptr %rest, align 4, !dbg !37
  store i32 %4, ptr %b.addr, align 4, !dbg !38
  br label %while.cond, !dbg !26, !llvm.loop !39

while.end:                                        ; preds = %while.cond
  %5 = load i32, ptr %a.addr, align 4, !dbg !42
  ret i32 %5, !dbg !43
}

; Function Attrs: noinline nounwind uwtable
define internal void @reduce(ptr noundef %a, i32 noundef %b) #0 !dbg !44 {
entry:
  %a.addr = alloca ptr, align 8
  %b.addr = alloca i32, align 4
  store ptr %a, ptr %a.addr, align 8
    #dbg_declare(ptr %a.addr, !48, !DIExpression(), !49)
  store i32 %b, ptr %b.addr, align 4
    #dbg_declare(ptr %b.addr, !50, !DIExpression(), !51)
  %0 = load i32, ptr %b.addr, align 4, !dbg !52
  %1 = load ptr, ptr %a.addr, align 8, !dbg !53
  %2 = load i32, ptr %1, align 4, !dbg !54
  %rem = srem i32 %2, %0, !dbg !54
  store i32 %rem, ptr %1, align 4, !dbg !54
  ret void, !dbg !55
}

; Function Attrs: noinline nounwind uwtable
define dso_local i32 @main() #0 !dbg !56 {
entry:
  %retval = alloca i32, align 4
  %sum = alloca i32, align 4
  %i = alloca i32, align 4
  store i32 0, ptr %retval, align 4
    #dbg_declare(ptr %sum, !59, !DIExpression(), !60)
  store i32 0, ptr %sum, align 4, !dbg !60
    #dbg_declare(ptr %i, !61, !DIExpression(), !63)
  store i32 1, ptr %i, align 4, !dbg !63
  br label %for.cond, !dbg !64

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !65
  %cmp = icmp sle i32 %0, 12, !dbg !67
  br i1 %cmp, label %for.body, label %for.end, !dbg !68

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %i, align 4, !dbg !69
  %call = call i32 @gcd(i32 noundef %1, i32 noundef 12), !dbg !70
  %2 = load i32, ptr %sum, align 4, !dbg !71
  %add = add nsw i32 %2, %call, !dbg !71
  store i32 %add, ptr %sum, align 4, !dbg !71
  br label %for.inc, !dbg !72

for.inc:                                          ; preds = %for.body
  %3 = load i32, ptr %i, align 4, !dbg !73
  %inc = add nsw i32 %3, 1, !dbg !73
  store i32 %inc, ptr %i, align 4, !dbg !73
  br label %for.cond, !dbg !74, !llvm.loop !75

for.end:                                          ; preds = %for.cond
  %4 = load i32, ptr %sum, align 4, !dbg !77
  %call1 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %4), !dbg !78
  ret i32 0, !dbg !79
}

declare i32 @printf(ptr noundef, ...) #1

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!7}
!llvm.module.flags = !{!9, !10, !11, !12, !13, !14, !15}
!llvm.ident = !{!16}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(scope: null, file: !2, line: 22, type: !3, isLocal: true, isDefinition: true)
!2 = !DIFile(filename: "main.c", directory: "/", checksumkind: CSK_MD5, checksum: "13b09dacc7cfd3cc7ae6967bfaa14e25")
!3 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 32, elements: !5)
!4 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!5 = !{!6}
!6 = !DISubrange(count: 4)
!7 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, producer: "clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !8, splitDebugInlining: false, nameTableKind: None)
!8 = !{!0}
!9 = !{i32 7, !"Dwarf Version", i32 5}
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = !{i32 1, !"wchar_size", i32 4}
!12 = !{i32 8, !"PIC Level", i32 2}
!13 = !{i32 7, !"PIE Level", i32 2}
!14 = !{i32 7, !"uwtable", i32 2}
!15 = !{i32 7, !"frame-pointer", i32 2}
!16 = !{!"clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)"}
!17 = distinct !DISubprogram(name: "gcd", scope: !2, file: !2, line: 8, type: !18, scopeLine: 8, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !7, retainedNodes: !21)
!18 = !DISubroutineType(types: !19)
!19 = !{!20, !20, !20}
!20 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!21 = !{}
!22 = !DILocalVariable(name: "a", arg: 1, scope: !17, file: !2, line: 8, type: !20)
!23 = !DILocation(line: 8, column: 13, scope: !17)
!24 = !DILocalVariable(name: "b", arg: 2, scope: !17, file: !2, line: 8, type: !20)
!25 = !DILocation(line: 8, column: 20, scope: !17)
!26 = !DILocation(line: 9, column: 3, scope: !17)
!27 = !DILocation(line: 9, column: 10, scope: !17)
!28 = !DILocation(line: 9, column: 12, scope: !17)
!29 = !DILocation(line: 10, column: 16, scope: !30)
!30 = distinct !DILexicalBlock(scope: !17, file: !2, line: 9, column: 18)
!31 = !DILocation(line: 10, column: 5, scope: !30)
!32 = !DILocalVariable(name: "rest", scope: !30, file: !2, line: 11, type: !20)
!33 = !DILocation(line: 11, column: 9, scope: !30)
!34 = !DILocation(line: 11, column: 16, scope: !30)
!35 = !DILocation(line: 12, column: 9, scope: !30)
!36 = !DILocation(line: 12, column: 7, scope: !30)
!37 = !DILocation(line: 13, column: 9, scope: !30)
!38 = !DILocation(line: 13, column: 7, scope: !30)
!39 = distinct !{!39, !26, !40, !41}
!40 = !DILocation(line: 14, column: 3, scope: !17)
!41 = !{!"llvm.loop.mustprogress"}
!42 = !DILocation(line: 15, column: 10, scope: !17)
!43 = !DILocation(line: 15, column: 3, scope: !17)
!44 = distinct !DISubprogram(name: "reduce", scope: !2, file: !2, line: 3, type: !45, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !7, retainedNodes: !21)
!45 = !DISubroutineType(types: !46)
!46 = !{null, !47, !20}
!47 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !20, size: 64)
!48 = !DILocalVariable(name: "a", arg: 1, scope: !44, file: !2, line: 3, type: !47)
!49 = !DILocation(line: 3, column: 25, scope: !44)
!50 = !DILocalVariable(name: "b", arg: 2, scope: !44, file: !2, line: 3, type: !20)
!51 = !DILocation(line: 3, column: 32, scope: !44)
!52 = !DILocation(line: 4, column: 9, scope: !44)
!53 = !DILocation(line: 4, column: 4, scope: !44)
!54 = !DILocation(line: 4, column: 6, scope: !44)
!55 = !DILocation(line: 5, column: 1, scope: !44)
!56 = distinct !DISubprogram(name: "main", scope: !2, file: !2, line: 18, type: !57, scopeLine: 18, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !7, retainedNodes: !21)
!57 = !DISubroutineType(types: !58)
!58 = !{!20}
!59 = !DILocalVariable(name: "sum", scope: !56, file: !2, line: 19, type: !20)
!60 = !DILocation(line: 19, column: 7, scope: !56)
!61 = !DILocalVariable(name: "i", scope: !62, file: !2, line: 20, type: !20)
!62 = distinct !DILexicalBlock(scope: !56, file: !2, line: 20, column: 3)
!63 = !DILocation(line: 20, column: 12, scope: !62)
!64 = !DILocation(line: 20, column: 8, scope: !62)
!65 = !DILocation(line: 20, column: 19, scope: !66)
!66 = distinct !DILexicalBlock(scope: !62, file: !2, line: 20, column: 3)
!67 = !DILocation(line: 20, column: 21, scope: !66)
!68 = !DILocation(line: 20, column: 3, scope: !62)
!69 = !DILocation(line: 21, column: 16, scope: !66)
!70 = !DILocation(line: 21, column: 12, scope: !66)
!71 = !DILocation(line: 21, column: 9, scope: !66)
!72 = !DILocation(line: 21, column: 5, scope: !66)
!73 = !DILocation(line: 20, column: 29, scope: !66)
!74 = !DILocation(line: 20, column: 3, scope: !66)
!75 = distinct !{!75, !68, !76, !41}
!76 = !DILocation(line: 21, column: 21, scope: !62)
!77 = !DILocation(line: 22, column: 18, scope: !56)
!78 = !DILocation(line: 22, column: 3, scope: !56)
!79 = !DILocation(line: 23, column: 3, scope: !56)
