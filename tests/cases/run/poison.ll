; Memory holds poison byte by byte. A load or a bitcast spreads it over each scalar that it touches, and no further.
; RUN: run --entry=lanes_stay_apart
; RUN: run --entry=bitcast_joins_lanes
; RUN: run --entry=bitcast_there_and_back
; RUN: run --entry=load_and_store_spread
; RUN: run --entry=memcpy_does_not_spread
; RUN: run --entry=members_stay_apart
; RUN: run --entry=store_leaves_padding_undefined
; RUN: run --entry=freeze_keeps_other_lanes
; RUN: run --entry=freeze_after_load
; RUN: run --entry=select_by_lane
; RUN: run --entry=load_after_lifetime
; RUN: run --entry=carry_stays_in_its_field

define <4 x i8> @lanes_stay_apart() {
  %v = add <4 x i8> <i8 1, i8 poison, i8 3, i8 undef>, splat (i8 1)
  ret <4 x i8> %v
}

define <2 x i16> @bitcast_joins_lanes() {
  %v = bitcast <4 x i8> <i8 1, i8 poison, i8 3, i8 0> to <2 x i16>
  ret <2 x i16> %v
}

define <4 x i8> @bitcast_there_and_back() {
  %pairs = bitcast <4 x i8> <i8 1, i8 poison, i8 3, i8 4> to <2 x i16>
  %v = bitcast <2 x i16> %pairs to <4 x i8>
  ret <4 x i8> %v
}

define [4 x i8] @load_and_store_spread() {
  %x = alloca [4 x i8]
  store [4 x i8] [i8 1, i8 poison, i8 3, i8 4], ptr %x
  %pair = load i16, ptr %x
  store i16 %pair, ptr %x
  %v = load [4 x i8], ptr %x
  ret [4 x i8] %v
}

define [4 x i8] @memcpy_does_not_spread() {
  %x = alloca [4 x i8]
  %y = alloca [4 x i8]
  store [4 x i8] [i8 1, i8 poison, i8 3, i8 4], ptr %x
  call void @llvm.memcpy.p0.p0.i64(ptr %y, ptr %x, i64 4, i1 false)
  %v = load [4 x i8], ptr %y
  ret [4 x i8] %v
}

define [4 x i8] @members_stay_apart() {
  %x = alloca [4 x i8]
  store [4 x i8] [i8 1, i8 2, i8 poison, i8 4], ptr %x
  %fields = load { i16, i16 }, ptr %x
  store { i16, i16 } %fields, ptr %x
  %v = load [4 x i8], ptr %x
  ret [4 x i8] %v
}

define [4 x i8] @store_leaves_padding_undefined() {
  %x = alloca i32
  %half = insertvalue { i8, i16 } poison, i8 1, 0
  %whole = insertvalue { i8, i16 } %half, i16 2, 1
  store { i8, i16 } %whole, ptr %x
  %v = load [4 x i8], ptr %x
  ret [4 x i8] %v
}

define <2 x i8> @freeze_keeps_other_lanes() {
  %v = freeze <2 x i8> <i8 poison, i8 9>
  ret <2 x i8> %v
}

; The load has lost the 9 before the freeze can save it.
define i16 @freeze_after_load() {
  %x = alloca i16
  store <2 x i8> <i8 9, i8 poison>, ptr %x
  %both = load i16, ptr %x
  %v = freeze i16 %both
  ret i16 %v
}

define <3 x i8> @select_by_lane() {
  %v = select <3 x i1> <i1 true, i1 poison, i1 false>, <3 x i8> splat (i8 5), <3 x i8> <i8 poison, i8 5, i8 6>
  ret <3 x i8> %v
}

define i8 @load_after_lifetime() {
  %x = alloca i8
  call void @llvm.lifetime.start.p0(ptr %x)
  store i8 1, ptr %x
  call void @llvm.lifetime.end.p0(ptr %x)
  %v = load i8, ptr %x
  ret i8 %v
}

; Only bits 3 to 7 are set, to 4. They become (4 + 3 - 1).
define i32 @carry_stays_in_its_field() {
  %x = alloca i32
  %old = load i32, ptr %x
  %cleared = and i32 %old, -249
  %set = or i32 %cleared, 32
  %more = add i32 %set, 24
  %less = sub i32 %more, 8
  %shifted = lshr i32 %less, 3
  %field = and i32 %shifted, 31
  ret i32 %field
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; check: lanes_stay_apart
; nextln: [2, poison, 4, undef]
; check: bitcast_joins_lanes
; nextln: [poison, 3]
; check: bitcast_there_and_back
; nextln: [poison, poison, 3, 4]
; check: load_and_store_spread
; nextln: [poison, poison, 3, 4]
; check: memcpy_does_not_spread
; nextln: [1, poison, 3, 4]
; check: members_stay_apart
; nextln: [1, 2, poison, poison]
; check: store_leaves_padding_undefined
; nextln: [1, undef, 2, 0]
; check: freeze_keeps_other_lanes
; nextln: [0, 9]
; check: select_by_lane
; nextln: [5, poison, 6]
; check: load_after_lifetime
; nextln: poison
; check: carry_stays_in_its_field
; nextln: 6
