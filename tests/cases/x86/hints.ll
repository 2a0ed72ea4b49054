; A prefetch of data and a breakpoint each have an instruction, and a function goes on after the breakpoint.
; RUN: asm

define i32 @hints(ptr %p) {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 0, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 0)
  call void @llvm.debugtrap()
  ret i32 7
}

; check: prefetcht0
; nextln: prefetchnta
; nextln: int3
; nextln: %eax
