; A computed goto takes its target from a table of addresses, from a table of distances, or from a select.
; PRINTS: 4902

@program = internal constant [6 x i8] c"\00\01\02\00\03\04"
@handlers = internal constant [5 x ptr] [
  ptr blockaddress(@interpret, %increment), ptr blockaddress(@interpret, %double), ptr blockaddress(@interpret, %square),
  ptr blockaddress(@interpret, %"do nothing"), ptr blockaddress(@interpret, %halt)]
@distances = internal constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@relative, %ten) to i64),
                      i64 ptrtoint (ptr blockaddress(@relative, %base) to i64)) to i32),
  i32 0]

define internal i64 @interpret(i64 %start) {
entry:
  br label %dispatch
increment:
  %incremented = add i64 %value, 1
  br label %dispatch
double:
  %doubled = shl i64 %value, 1
  br label %dispatch
square:
  %squared = mul i64 %value, %value
  br label %dispatch
"do nothing":
  br label %dispatch
halt:
  ret i64 %value
dispatch:
  %value = phi i64 [ %start, %entry ], [ %incremented, %increment ], [ %doubled, %double ], [ %squared, %square ],
                   [ %value, %"do nothing" ]
  %counter = phi i64 [ 0, %entry ], [ %next, %increment ], [ %next, %double ], [ %next, %square ],
                     [ %next, %"do nothing" ]
  %next = add i64 %counter, 1
  %instruction = getelementptr i8, ptr @program, i64 %counter
  %opcode = load i8, ptr %instruction
  %entry.address = getelementptr ptr, ptr @handlers, i8 %opcode
  %handler = load ptr, ptr %entry.address
  indirectbr ptr %handler, [label %increment, label %double, label %square, label %"do nothing", label %halt]
}

; Two gotos pass different values to the phi of one target.
define internal i64 @relative(i64 %index) {
entry:
  %place = getelementptr i32, ptr @distances, i64 %index
  %distance = load i32, ptr %place
  %target = getelementptr inbounds i8, ptr blockaddress(@relative, %base), i32 %distance
  indirectbr ptr %target, [label %base, label %ten, label %ten]
base:
  %is_null = icmp eq ptr %target, null
  %chosen = select i1 %is_null, ptr blockaddress(@relative, %base), ptr blockaddress(@relative, %ten)
  indirectbr ptr %chosen, [label %base, label %ten]
ten:
  %result = phi i64 [ 10, %entry ], [ 10, %entry ], [ 4855, %base ]
  ret i64 %result
}

define i64 @entry() {
  %interpreted = call i64 @interpret(i64 2)
  %first = call i64 @relative(i64 0)
  %second = call i64 @relative(i64 1)
  %partial = add i64 %interpreted, %first
  %sum = add i64 %partial, %second
  ret i64 %sum
}
