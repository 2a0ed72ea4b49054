; Inline assembly with each kind of constraint, in both dialects.
; NATIVE: the interpreter runs no assembly
; PRINTS: early clobber 13
; PRINTS: fixed and tied 302
; PRINTS: memory 1047
; PRINTS: immediates 73
; PRINTS: modifiers 13330
; PRINTS: flags 1
; PRINTS: vector registers 7
; PRINTS: clobbers 45
; PRINTS: alternatives 6
; PRINTS: intel 25
; PRINTS: many outputs 9
; PRINTS: call 4

@format = private constant [8 x i8] c"%s %ld\0A\00"
@table = internal global [3 x i64] [i64 10, i64 20, i64 30]
@exported = global i64 1000
@early = private constant [14 x i8] c"early clobber\00"
@fixed = private constant [15 x i8] c"fixed and tied\00"
@memory = private constant [7 x i8] c"memory\00"
@immediates = private constant [11 x i8] c"immediates\00"
@modifiers = private constant [10 x i8] c"modifiers\00"
@flags = private constant [6 x i8] c"flags\00"
@vector = private constant [17 x i8] c"vector registers\00"
@clobbers = private constant [9 x i8] c"clobbers\00"
@alternatives = private constant [13 x i8] c"alternatives\00"
@intel = private constant [6 x i8] c"intel\00"
@many = private constant [13 x i8] c"many outputs\00"
@call = private constant [5 x i8] c"call\00"

%many = type { i64, float, float, float, float, float, float, float, float, float, float, float, float, float, float, float, double }

declare i32 @printf(ptr, ...)

define private void @show(ptr %name, i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, ptr %name, i64 %value)
  ret void
}

define private void @registers(i64 %five) {
  %sum = call i64 asm "movq $$3, $0\0A\09addq $1, $0\0A\09addq $2, $0", "=&r,r,r,~{flags}"(i64 %five, i64 %five)
  call void @show(ptr @early, i64 %sum)

  %both = call { i64, i64 } asm "divq $4", "={ax},={dx},0,1,r"(i64 17, i64 0, i64 %five)
  %quotient = extractvalue { i64, i64 } %both, 0
  %remainder = extractvalue { i64, i64 } %both, 1
  %hundreds = mul i64 %quotient, 100
  %digits = add i64 %hundreds, %remainder
  call void @show(ptr @fixed, i64 %digits)
  ret void
}

define private void @in_memory(i64 %five) {
  %slot = alloca i64
  call void asm "movq $1, $0", "=*m,r"(ptr elementtype(i64) %slot, i64 %five)
  call void asm "addq $2, $0", "=*rm,0,*m"(ptr elementtype(i64) %slot, i64 22, ptr elementtype(i64) @exported)
  %sum = call i64 asm "movq ${1:H}, $0; addq $2, $0; addq $3, $0", "=&r,*m,*m,m"(ptr elementtype(i128) @table, ptr elementtype(i64) %slot, i64 %five)
  call void @show(ptr @memory, i64 %sum)

  %known = call i64 asm "movq ${1:c}(%rip), $0; leaq ${2:n}($0), $0; addq $3, $0", "=&r,i,n,Ir"(ptr getelementptr (i8, ptr @table, i64 16), i32 -3, i64 40)
  call void @show(ptr @immediates, i64 %known)
  ret void
}

define private void @others(i64 %five) {
  %swapped = call i16 asm "xchgb ${0:h}, ${0:b}; movzwl ${0:w}, ${0:k}", "=Q,0"(i16 4660)
  %word = zext i16 %swapped to i64
  call void @show(ptr @modifiers, i64 %word)

  %is_negative = call i8 asm "cmpq $2, $1", "={@ccs},r,e"(i64 %five, i64 6)
  %flag = zext i8 %is_negative to i64
  call void @show(ptr @flags, i64 %flag)

  %root = call double asm "sqrtsd $1, $0", "=x,{xmm15}"(double 49.0)
  %whole = fptosi double %root to i64
  %lanes = insertelement <2 x i64> zeroinitializer, i64 %whole, i32 1
  %low = call i64 asm "pshufd $$14, $1, $0", "=x,x"(<2 x i64> %lanes)
  call void @show(ptr @vector, i64 %low)
  ret void
}

; The sum must survive each trip, and the label must not be defined twice when the loop is rotated.
define private i64 @clobbering(i64 %count) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %sum = phi i64 [ 0, %entry ], [ %more, %body ]
  call void asm sideeffect "${:private}trip${:uid}: pushq $$-1; popq %rax; movq %rax, %rbx; movq %rax, %rcx; movq %rax, %rdx; movq %rax, %rsi; movq %rax, %rdi; movq %rax, %r12", "~{ax},~{rbx},~{ecx},~{dl},~{rsi},~{rdi},~{r12},~{memory}"()
  %is_done = icmp eq i64 %i, %count
  br i1 %is_done, label %done, label %body
body:
  %more = add i64 %sum, %i
  %next = add i64 %i, 1
  br label %test
done:
  ret i64 %sum
}

define private void @as_libraries_write_it(i64 %five) {
  %slot = alloca i64
  call void asm sideeffect "$(incq $0$|inc $0$)", "=*m|r,0,~{memory}"(ptr elementtype(i64) %slot, i64 %five)
  call void asm sideeffect "", "r,~{memory}"(ptr %slot)
  %six = load i64, ptr %slot
  call void @show(ptr @alternatives, i64 %six)

  %product = call i64 asm inteldialect "mov ${0:q}, qword ptr $1\0Aimul ${0:q}, ${0:q}, $2\0Asub ${0:q}, ${3:q}", "=&r,*m,i,r"(ptr elementtype(i64) %slot, i32 5, i64 %five)
  call void @show(ptr @intel, i64 %product)

  %all = call %many asm "movq $17, %xmm15", "=r,={xmm0},={xmm1},={xmm2},={xmm3},={xmm4},={xmm5},={xmm6},={xmm7},={xmm8},={xmm9},={xmm10},={xmm11},={xmm12},={xmm13},={xmm14},={xmm15},r"(double 9.0)
  %last = extractvalue %many %all, 16
  %nine = fptosi double %last to i64
  call void @show(ptr @many, i64 %nine)
  ret void
}

define private void @calling() {
  call void asm sideeffect alignstack inteldialect "call ${0:P}", "s,{di},{si},~{ax},~{cx},~{dx},~{di},~{si},~{r8},~{r9},~{r10},~{r11}"(ptr @show, ptr @call, i64 4)
  ret void
}

define i32 @main() {
  call void @registers(i64 5)
  call void @in_memory(i64 5)
  call void @others(i64 5)
  %sum = call i64 @clobbering(i64 10)
  call void @show(ptr @clobbers, i64 %sum)
  call void @as_libraries_write_it(i64 5)
  call void @calling()
  ret i32 0
}
