// Globals of each kind, seen from here and from C.
// PRINTS: 1 -2 3 4 5 -6
// PRINTS: 7 7 7, 0.25, 41, 0
// PRINTS: counter 12, aligned 1

memref.global constant @table : memref<2x3xi16> = dense<[[1, -2, 3], [4, 5, -6]]>
memref.global @sevens : memref<3xi32> = dense<7>
memref.global "private" constant @quarter : memref<f64> = dense<0.25>
memref.global @counter : memref<i64> = dense<10>
memref.global "private" @scratch : memref<1000xi8> = uninitialized {alignment = 256}
memref.global "private" @zeros : memref<100000000xi8> = dense<0>
memref.global "private" @from_c : memref<2xi32>

func.func @quarter_value() -> f64 {
  %cell = memref.get_global @quarter : memref<f64>
  %value = memref.load %cell[] : memref<f64>
  return %value : f64
}

func.func @read_from_c(%i: index) -> i32 {
  %cells = memref.get_global @from_c : memref<2xi32>
  %value = memref.load %cells[%i] : memref<2xi32>
  return %value : i32
}

func.func @last_zero() -> i8 {
  %last = arith.constant 99999999 : index
  %cells = memref.get_global @zeros : memref<100000000xi8>
  %value = memref.load %cells[%last] : memref<100000000xi8>
  return %value : i8
}

func.func @count() {
  %one = arith.constant 1 : i64
  %cell = memref.get_global @counter : memref<i64>
  %old = memref.load %cell[] : memref<i64>
  %new = arith.addi %old, %one : i64
  memref.store %new, %cell[] : memref<i64>
  return
}

func.func @scratch_address() -> memref<1000xi8> {
  %cells = memref.get_global @scratch : memref<1000xi8>
  return %cells : memref<1000xi8>
}
