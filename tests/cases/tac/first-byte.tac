x = 6; print x * 7
// Statements may start at the very first byte.
// RUN: opt --mem2reg

// check: x₀ ← 6
// nextln: print x₀ * 7
