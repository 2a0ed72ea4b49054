; Compiler Explorer's output: demangled, and without declarations, attribute groups or metadata.
; RUN: opt --split-input-file --mem2reg

%class.std::pair<int, int> = type { i32, i32 }

@vtable for Shape = linkonce_odr constant [2 x ptr] [ptr @typeinfo for Shape, ptr @Shape::area() const], comdat

define linkonce_odr i32 @Shape::area() const(ptr %this) #0 comdat align 2 personality ptr @__gxx_personality_v0 !dbg !10 {
entry:
  %p = alloca %class.std::pair<int, int>
  %n = alloca i32
    #dbg_declare(ptr %n, !11, !DIExpression(), !12)
  call void @llvm.dbg.declare(metadata ptr %n, metadata !11, metadata !DIExpression())
  call void @llvm.experimental.noalias.scope.decl(metadata !13)
  store i32 4, ptr %n, !dbg !12
  %0 = load i32, ptr %n, !tbaa !14
  %call = call ptr @std::ostream::operator<<(int)(ptr @std::cout, i32 %0) #3, !dbg !12
  %1 = call i32 (ptr, ...) @printf(ptr @.str, ptr %p)
  %2 = call ptr @llvm.threadlocal.address.p0(ptr @errors)
  ret i32 %0
}
; -----
; Only what is missing goes, but metadata goes as a whole.
define void @partly() #0 #1 {
  ret void, !kept !0
}

attributes #1 = { nounwind from_the_future(yes) }

!0 = !{!1}
; -----
define i32 @inlined(i1 %c) {
entry:
  br i1 %c, label %int ns::twice<int>(int) [clone .exit], label %other
other:
  br label %int ns::twice<int>(int) [clone .exit]
int ns::twice<int>(int) [clone .exit]:            ; preds = %other, %entry
  br label %end
end:
  %r = phi i32 [ 2, %int ns::twice<int>(int) [clone .exit] ]
  ret i32 %r
}

; Demangled names gain quotes, the slot is promoted, and missing symbols are declared from their uses.
; check: define linkonce_odr i32 @"Shape::area() const"
; not: !dbg
; check: ret i32 4
; check: declare i32 @printf(ptr, ...)
; check: @errors = external thread_local global

; Only the undefined attribute group goes. A demangled label is quoted too.
; check: define void @partly() #1 {
; not: !kept
; check: phi i32 [ 2, %"int ns::twice<int>(int) [clone .exit]" ]
; check: LLVM 22 itself would refuse this text
; not: exit status
