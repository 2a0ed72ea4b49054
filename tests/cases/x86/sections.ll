; Symbols go into the sections that they name. The linker gathers a table from its entries, constant or not, and
; the loader runs what .init_array lists. An ifunc is resolved before main starts.
; NATIVE: the linker defines the bounds of a section
; PRINTS: 8 4 1 77 5

@first = constant i32 3, section "table"
@second = global i32 4, section "table"
@__start_table = external global i32
@__stop_table = external global i32
@__start_code = external hidden global i8
@state = internal global i32 0, section ".bss.state"
@hook = internal constant ptr @prepare, section ".init_array"
@format = private constant [18 x i8] c"%ld %d %d %d %d\0A\00\00", section "odd name, with a comma"
@chosen = ifunc i32 (), ptr @choose

declare i32 @printf(ptr, ...)

define internal void @prepare() section "code" {
  store i32 77, ptr @state
  ret void
}

define internal i32 @five() {
  ret i32 5
}

define internal ptr @choose() {
  ret ptr @five
}

define i32 @main() section ".text.startup" {
  %start = ptrtoint ptr @__start_table to i64
  %stop = ptrtoint ptr @__stop_table to i64
  %bytes = sub i64 %stop, %start
  %place = getelementptr i32, ptr @__start_table, i64 1
  store i32 4, ptr %place
  %entry = load i32, ptr @second
  %is.first = icmp eq ptr @prepare, @__start_code
  %placed = zext i1 %is.first to i32
  %state = load i32, ptr @state
  %five = call i32 @chosen()
  call i32 (ptr, ...) @printf(ptr @format, i64 %bytes, i32 %entry, i32 %placed, i32 %state, i32 %five)
  ret i32 0
}
