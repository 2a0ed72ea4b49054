//! Runs every operation on scalars, at many widths and with constants on either side, and compares each result
//! with what Rust computes.

mod floats;
mod harness;
mod integers;
