// RUN: opt
// Messages speak of what the text has, and not of the ops that it becomes.
func f(a) { return f(a, 1) }
func f(b) { return b }

// check: error: this call gives f 2 arguments
// check: f takes 1
// check: error: func defines f a second time
