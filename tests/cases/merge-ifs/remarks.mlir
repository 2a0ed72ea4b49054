// RUN: opt --merge-ifs --report

func.func @changes(%c: i1, %x: i32, %out: memref<i32>) -> i32 {
  %local = memref.alloca() : memref<i32>
  %late = arith.addi %x, %x : i32
  %square = arith.muli %x, %x : i32
  scf.if %c {
    memref.store %square, %out[] : memref<i32>
  }
  memref.store %x, %local[] : memref<i32>
  scf.if %c {
    memref.store %x, %out[] : memref<i32>
  }
  return %late : i32
}

func.func @refusals(%c: i1, %n: index, %x: i32, %out: memref<i32>) {
  %picked = scf.if %c -> i32 {
    scf.yield %x : i32
  } else {
    %zero = arith.constant 0 : i32
    scf.yield %zero : i32
  }
  memref.store %picked, %out[] : memref<i32>
  scf.if %c {
    memref.store %x, %out[] : memref<i32>
  }
  %before = memref.load %out[] : memref<i32>
  memref.store %x, %out[] : memref<i32>
  scf.if %c {
    %sum = arith.addi %before, %x : i32
    scf.for %i = %n to %n step %n {
      memref.store %sum, %out[] : memref<i32>
    }
  }
  return
}

func.func @two_blocks(%c: i1) {
  scf.if %c {
  }
  scf.if %c {
  }
  cf.br ^end
^end:
  return
}

// Each change gets a remark, and each refusal names its reason.
// check: moved %late down
// check: sank %square
// check: merged two ifs on %c
// check: uses a result of the first if
// check: may touch what the first if may write
// check: may write what %before reads
// check: in a loop it would run again and again
// check: the pass works in regions of one block
