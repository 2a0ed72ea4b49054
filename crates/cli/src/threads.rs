//! Decides how many threads the command uses.

/// A text of at most this size is finished before other threads could start.
const LARGE_TEXT_BYTES: usize = 100_000;
/// A thread takes address space for its stack, for its heaps and for the function that it works on. Under a limit
/// on address space, as `ulimit -v` sets, there is one thread for this much, which leaves most of it to the module.
const ADDRESS_SPACE_PER_THREAD: u64 = 900 << 20;

/// Starts the threads for a text of this length. For a small text, rayon starts them if they are ever needed.
pub fn start(text_bytes: usize) {
    let affordable = address_space_limit().map(|limit| (limit / ADDRESS_SPACE_PER_THREAD).max(1) as usize);
    if text_bytes <= LARGE_TEXT_BYTES && affordable.is_none() {
        return;
    }
    // The current thread joins the pool, since it already has a heap, and has the module in its cache.
    let mut pool = rayon::ThreadPoolBuilder::new().use_current_thread();
    if let Some(affordable) = affordable {
        pool = pool.num_threads(affordable.min(default_thread_count()));
    }
    _ = pool.build_global();
}

/// The number of threads that rayon would start by itself.
fn default_thread_count() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    asked
        .filter(|&count| count > 0)
        .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}

#[cfg(target_os = "linux")]
fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(target_os = "linux"))]
fn address_space_limit() -> Option<u64> {
    None
}
