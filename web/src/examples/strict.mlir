// choir-mem2reg takes a cell only if each
// load is certain to follow a store. %best
// is such a cell; %last is not, as the loop
// may never run. Both allocas stay.
func.func @scan(%data: memref<?xf64>, %n: index) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %best = memref.alloca() : memref<f64>
  %last = memref.alloca() : memref<f64>
  memref.store %zero, %best[] : memref<f64>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %data[%i] : memref<?xf64>
    %top = memref.load %best[] : memref<f64>
    %higher = arith.cmpf ogt, %x, %top : f64
    scf.if %higher {
      memref.store %x, %best[] : memref<f64>
    }
    memref.store %x, %last[] : memref<f64>
  }
  %a = memref.load %best[] : memref<f64>
  %b = memref.load %last[] : memref<f64>
  %drop = arith.subf %a, %b : f64
  return %drop : f64
}
