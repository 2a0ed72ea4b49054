; Where code has an address space of its own, address space 0 does not go without saying.
; RUN: opt
target datalayout = "e-P1-p:16:8"

define void @f(ptr %data, ptr addrspace(1) %code) addrspace(1) personality ptr addrspace(1) @f {
  call addrspace(0) void %data()
  call addrspace(1) void %code()
  ret void
}

; check: call addrspace(0) void %data()
; nextln: call addrspace(1) void %code()
