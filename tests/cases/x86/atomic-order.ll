; The back end moves no load past an atomic access, and keeps each atomic load where it is.
; RUN: asm

define i32 @load_before_release(ptr %data, ptr %flag, i32 %n) {
  %value = load i32, ptr %data
  store atomic i32 1, ptr %flag release, align 4
  %sum = add i32 %n, %value
  ret i32 %sum
}

define i32 @loads_stay_in_order(ptr %flag, ptr %data) {
  %first = load atomic i32, ptr %flag acquire, align 4
  %second = load i32, ptr %data
  %unused = load atomic i32, ptr %flag acquire, align 4
  %difference = sub i32 %second, %first
  ret i32 %difference
}

define void @spin(ptr %flag) {
  br label %again
again:
  %is_set = load atomic i8, ptr %flag monotonic, align 1
  %is_clear = icmp eq i8 %is_set, 0
  br i1 %is_clear, label %again, label %done
done:
  ret void
}

define void @barriers(ptr %flag) {
  fence acq_rel
  fence syncscope("singlethread") seq_cst
  store atomic i32 1, ptr %flag seq_cst, align 4
  fence seq_cst
  atomicrmw or ptr %flag, i32 2 monotonic
  ret void
}

; check: load_before_release:
; check: (%rdi)
; nextln: 1, (%rsi)
; check: loads_stay_in_order:
; check: (%rdi)
; nextln: (%rsi)
; nextln: (%rdi)
; check: _again:
; nextln: movzbl
; check: barriers:
; not: mfence
; check: xchgl
; nextln: mfence
; nextln: lock orl
