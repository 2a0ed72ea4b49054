// Running forever is an effect, so `-O` keeps a loop that may not end.
// RUN: opt -O
func.func @spin(%again: i1) {
  scf.while : () -> () {
    scf.condition(%again)
  } do {
    scf.yield
  }
  return
}
// check: scf.while
