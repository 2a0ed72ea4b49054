//! Prints the seconds that `compile` takes on a file. The benchmarks hold the WebAssembly build against this.

use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 5;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("name a file")?)?;
    let mut times = [(); ROUNDS].map(|()| {
        let start = Instant::now();
        std::hint::black_box(phiground::compile(&text, &phiground::Options::default()));
        start.elapsed()
    });
    times.sort();
    println!("{}", times[ROUNDS / 2].as_secs_f64());
    Ok(())
}
