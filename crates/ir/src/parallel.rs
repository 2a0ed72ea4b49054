//! Work that only reads a module, spread over threads where there are any.

use crate::Module;

impl Module {
    /// The result of `job` for each item, in order. Each thread has scratch space of its own.
    pub fn map_in_parallel<T: Sync, Scratch: Default, R: Send>(
        &self,
        items: &[T],
        job: impl Fn(&mut Scratch, &T) -> R + Send + Sync,
    ) -> Vec<R> {
        #[cfg(not(target_family = "wasm"))]
        {
            use rayon::prelude::*;
            /// With fewer ops, threads take longer to start than they save.
            const MIN_OPS: usize = 4000;
            if self.bodies.len() >= MIN_OPS
                || self.bodies.values().map(|body| body.op_count()).sum::<usize>() >= MIN_OPS
            {
                return items.par_iter().map_init(Scratch::default, job).collect();
            }
        }
        let mut scratch = Scratch::default();
        items.iter().map(|item| job(&mut scratch, item)).collect()
    }
}
