// Whatever a name is, it stays a name: no register, operator, comment, directive or label of ours.
// PRINTS: 1 2 3 4
// PRINTS: 1234567890123

memref.global @byte : memref<i64> = dense<3>
memref.global "private" @mod : memref<i64>
memref.global "private" @".text" : memref<i64> = dense<1>
memref.global "private" @"%rip) # ;" : memref<i64> = dense<2>
func.func private @si() -> i64

func.func @rax() -> i64 {
  %value = call @si() : () -> i64
  return %value : i64
}

func.func @"a b"() -> i64 {
  %cell = memref.get_global @mod : memref<i64>
  %value = memref.load %cell[] : memref<i64>
  return %value : i64
}

// Each of these appends one digit.
func.func private @append(%number: i64, %digit: i64) -> i64 {
  %ten = arith.constant 10 : i64
  %tens = arith.muli %number, %ten : i64
  %result = arith.addi %tens, %digit : i64
  return %result : i64
}
func.func private @"x\0A\09ud2 \22\\@PLT"() -> i64 { %d = arith.constant 3 : i64  return %d : i64 }
func.func private @XMM0() -> i64 { %d = arith.constant 4 : i64  return %d : i64 }
func.func private @"7"() -> i64 { %d = arith.constant 5 : i64  return %d : i64 }
func.func private @".L0_loop"() -> i64 { %d = arith.constant 6 : i64  return %d : i64 }
func.func private @"größe/*'"() -> i64 { %d = arith.constant 7 : i64  return %d : i64 }
func.func private @"$1"() -> i64 { %d = arith.constant 8 : i64  return %d : i64 }

// A private function captures no call that the back end makes by itself.
func.func private @malloc() -> i64 {
  %nine = arith.constant 9 : i64
  %cell = memref.alloc() : memref<i64>
  memref.store %nine, %cell[] : memref<i64>
  %digit = memref.load %cell[] : memref<i64>
  return %digit : i64
}

func.func private @"."(%count: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  cf.br ^a-b(%count : i64)
^a-b(%left: i64):
  %less = arith.subi %left, %one : i64
  %more = arith.cmpi sgt, %less, %zero : i64
  cf.cond_br %more, ^a-b(%less : i64), ^a_b(%count : i64)
^a_b(%rest: i64):
  %fewer = arith.subi %rest, %one : i64
  %again = arith.cmpi sgt, %fewer, %zero : i64
  cf.cond_br %again, ^a_b(%fewer : i64), ^a$b
^a$b:
  return %fewer : i64
}

module @first {
  func.func private @digit() -> i64 { %d = arith.constant 1 : i64  return %d : i64 }
  func.func @outer() -> i64 { %d = call @digit() : () -> i64  return %d : i64 }
}

module @second {
  func.func private @digit() -> i64 { %d = arith.constant 2 : i64  return %d : i64 }
  func.func @outer() -> i64 { %d = call @digit() : () -> i64  return %d : i64 }
  func.func @other() -> i64 { %d = call @outer() : () -> i64  return %d : i64 }
}

func.func private @outer() -> i64
func.func private @other() -> i64
func.func private @digit() -> i64 { %d = arith.constant 3 : i64  return %d : i64 }

func.func @entry() -> i64 {
  %section = memref.get_global @".text" : memref<i64>
  %comment = memref.get_global @"%rip) # ;" : memref<i64>
  %d1 = memref.load %section[] : memref<i64>
  %d2 = memref.load %comment[] : memref<i64>
  %d3 = call @"x\0A\09ud2 \22\\@PLT"() : () -> i64
  %d4 = call @XMM0() : () -> i64
  %d5 = call @"7"() : () -> i64
  %d6 = call @".L0_loop"() : () -> i64
  %d7 = call @"größe/*'"() : () -> i64
  %dollar = constant @"$1" : () -> i64
  %d8 = call_indirect %dollar() : () -> i64
  %d9 = call @malloc() : () -> i64
  %d10 = call @"."(%d9) : (i64) -> i64
  %d11 = call @outer() : () -> i64
  %d12 = call @other() : () -> i64
  %d13 = call @digit() : () -> i64
  %n2 = call @append(%d1, %d2) : (i64, i64) -> i64
  %n3 = call @append(%n2, %d3) : (i64, i64) -> i64
  %n4 = call @append(%n3, %d4) : (i64, i64) -> i64
  %n5 = call @append(%n4, %d5) : (i64, i64) -> i64
  %n6 = call @append(%n5, %d6) : (i64, i64) -> i64
  %n7 = call @append(%n6, %d7) : (i64, i64) -> i64
  %n8 = call @append(%n7, %d8) : (i64, i64) -> i64
  %n9 = call @append(%n8, %d9) : (i64, i64) -> i64
  %n10 = call @append(%n9, %d10) : (i64, i64) -> i64
  %n11 = call @append(%n10, %d11) : (i64, i64) -> i64
  %n12 = call @append(%n11, %d12) : (i64, i64) -> i64
  %n13 = call @append(%n12, %d13) : (i64, i64) -> i64
  return %n13 : i64
}
