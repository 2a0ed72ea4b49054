; The forms of older LLVM versions, and of IR written by hand.
; RUN: opt --split-input-file --mem2reg

%node = type { i32, %node*, void (%node)*, %list* }
%list = type { %node }

@format = constant [4 x i8] c"%d\0A\00"

declare i32 @printf(i8* nocapture, ...)
declare i32 @personality(...)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare void @llvm.lifetime.start(i64, i8* nocapture)

define void (%node)* @old(%node* byval %n, i8 addrspace(1)** %far) personality i8* bitcast (i32 (...)* @personality to i8*) {
  %copy = alloca %node
  %1 = bitcast %node* %copy to i8*
  %2 = bitcast %node* %n to i8*
  call void @llvm.lifetime.start(i64 32, i8* %1)
  call void @llvm.lifetime.start(i64 32, i8* %2)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %1, i8* %2, i64 32, i32 8, i1 false)
  br label %7

; <label>:7                                       ; preds = %0
  %8 = getelementptr inbounds %node* %copy, i32 0, i32 2
  %9 = load void (%node)** %8, !tbaa !0
  %10 = call i32 (i8*, ...)* @printf(i8* getelementptr inbounds ([4 x i8]* @format, i32 0, i32 0), i32 1)
  %11 = load i8 addrspace(1)*, i8 addrspace(1)** %far
  ret void (%node)* %9
}

!0 = metadata !{metadata !"any pointer"}
; -----
declare i32 @effect()

define float @by_hand(i32 %n) {
  %0 = add i32 %n, 1
  call i32 @effect()
  %1 = add i32 %0, 2
  %9 = add i32 %1, 3
  %4 = add i32 %9, 4
  br label %später
später:
  %größe = sitofp i32 %4 to float
  %r = fmul float %größe, 3.14
  ret float %r
}
; -----
@1 = global i8 1
@0 = global ptr @1

; Typed pointers become ptr, and give their types to byval, getelementptr and load. Old intrinsics are upgraded.
; check: ptr byval(%node) %n
; check: @llvm.memcpy.p0.p0.i64(ptr %1, ptr %2, i64 32, i1 false)
; check: getelementptr inbounds %node, ptr %copy
; nextln: load ptr, ptr %8

; Numbers that are out of order become names, and an inexact float is rounded.
; check: %v4 = add i32 %9, 4
; check: 0x40091EB860000000
; check: @unnamed.0 = global ptr @unnamed.1
; not: exit status
