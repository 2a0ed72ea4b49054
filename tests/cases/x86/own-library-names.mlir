// An op is never lowered to a call of the program's own function, even if that has the library's name and is
// public, or is only declared with another type. own-library-names.c defines the declared ones.
// PRINTS: 7 8 1 5 12 1123

func.func @fmax(%a: f64, %b: f64) -> f64 {
  %larger = arith.maxnumf %a, %b : f64
  return %larger : f64
}

func.func @exp2f(%x: f32) -> f32 {
  %power = math.exp2 %x : f32
  return %power : f32
}

func.func private @fmod(i32) -> i32
func.func @remainder_of(%a: f64, %b: f64) -> f64 {
  %rest = arith.remf %a, %b : f64
  return %rest : f64
}

memref.global @floor : memref<i64> = dense<0>
func.func @round_down(%x: f64) -> f64 {
  %whole = math.floor %x : f64
  return %whole : f64
}

func.func @memcpy() { return }
func.func @memset() { return }
func.func @memmove() { return }
func.func @aligned_alloc() { return }

func.func @copy_long() -> i64 {
  %last = arith.constant 99 : index
  %six = arith.constant 6 : i64
  %source = memref.alloc() {alignment = 64} : memref<100xi64>
  %target = memref.alloca() : memref<100xi64>
  memref.store %six, %source[%last] : memref<100xi64>
  memref.copy %source, %target : memref<100xi64> to memref<100xi64>
  %a = memref.load %source[%last] : memref<100xi64>
  %b = memref.load %target[%last] : memref<100xi64>
  memref.dealloc %source : memref<100xi64>
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}

llvm.func @move(%target: !llvm.ptr, %source: !llvm.ptr, %bytes: i64) {
  "llvm.intr.memmove"(%target, %source, %bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}

llvm.func @fill(%target: !llvm.ptr, %byte: i8, %bytes: i64) {
  "llvm.intr.memset"(%target, %byte, %bytes) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  llvm.return
}
