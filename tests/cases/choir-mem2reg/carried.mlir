// RUN: opt --choir-mem2reg

// The allocas stay, and the loop carries even what nothing reads. Those not yet stored start at zero.
func.func @for(%n: index, %a: i64, %f: f64) -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %sum = memref.alloca() : memref<1xi64>
  %scratch = memref.alloca() : memref<f64>
  %limit = memref.alloca() : memref<i64>
  memref.store %a, %sum[%zero] : memref<1xi64>
  memref.store %a, %limit[] : memref<i64>
  scf.for %i = %zero to %n step %one {
    %s = memref.load %sum[%zero] : memref<1xi64>
    %l = memref.load %limit[] : memref<i64>
    %more = arith.addi %s, %l : i64
    memref.store %more, %sum[%zero] : memref<1xi64>
    memref.store %f, %scratch[] : memref<f64>
  }
  %r = memref.load %sum[%zero] : memref<1xi64>
  return %r : i64
}

// The first region always runs, so its store is certain.
func.func @while(%c: i1, %a: i64) -> i64 {
  %x = memref.alloca() : memref<i64>
  scf.while : () -> () {
    memref.store %a, %x[] : memref<i64>
    scf.condition(%c)
  } do {
    scf.yield
  }
  %r = memref.load %x[] : memref<i64>
  return %r : i64
}

func.func @if(%c: i1, %a: i64, %b: i64) -> i64 {
  %both = memref.alloca() : memref<i64>
  %one = memref.alloca() : memref<i64>
  scf.if %c {
    memref.store %a, %both[] : memref<i64>
    memref.store %a, %one[] : memref<i64>
  } else {
    memref.store %b, %both[] : memref<i64>
  }
  %r = memref.load %both[] : memref<i64>
  return %r : i64
}

// A value that has no zero starts as poison, which no load can see.
func.func @zeros(%c: i1, %h: f16, %v: vector<2xi8>, %m: memref<i8>) {
  %half = memref.alloca() : memref<f16>
  %lanes = memref.alloca() : memref<vector<2xi8>>
  %address = memref.alloca() : memref<memref<i8>>
  scf.if %c {
    memref.store %h, %half[] : memref<f16>
    memref.store %v, %lanes[] : memref<vector<2xi8>>
    memref.store %m, %address[] : memref<memref<i8>>
  }
  return
}

// The allocas stay, and the loop carries %scratch from zero although nothing reads it.
// check: %sum = memref.alloca()
// nextln: %scratch_1 = arith.constant 0.0
// check: iter_args(%sum_2 = %a, %scratch_3 = %scratch_1)
// not: memref.load

// The while loop and the if yield what was stored. A memref has no zero, and starts as poison.
// check: scf.condition(%c) %a
// check: scf.yield %a, %a
// check: scf.yield %b, %one_1
// check: %address_1 = ub.poison
// not: memref.store
