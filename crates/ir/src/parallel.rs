//! Work on the bodies of a module, spread over threads where there are any. No result depends on that.

use crate::{Body, BodyId, Context, Module};

/// With fewer ops, threads take longer to start than they save.
const MIN_OPS: usize = 4000;

impl Module {
    /// How many threads are worth using.
    pub fn threads(&self) -> usize {
        let sizes = self.bodies.values().map(|body| 1 + body.op_count());
        let besides_the_largest = sizes.clone().sum::<usize>() - sizes.max().unwrap_or(0);
        if besides_the_largest >= MIN_OPS { threads::count() } else { 1 }
    }

    /// The result of `job` for each item, in order. A run of items in a row shares its scratch space.
    pub fn map_in_parallel<T: Sync, Scratch: Default, R: Send>(
        &self,
        items: &[T],
        job: impl Fn(&mut Scratch, &T) -> R + Sync,
    ) -> Vec<R> {
        threads::map(self.threads(), items.iter().collect(), job)
    }

    /// Like [`Self::map_in_parallel`], for a job that changes each body and interns nothing.
    pub fn edit_in_parallel<Scratch: Default, R: Send>(
        &mut self,
        job: impl Fn(&mut Scratch, &Context, BodyId, &mut Body) -> R + Sync,
    ) -> Vec<R> {
        let (threads, context) = (self.threads(), &self.context);
        threads::map(threads, self.bodies.iter_mut().collect(), |scratch, (id, body)| {
            job(scratch, context, id, body)
        })
    }
}

fn map_in_turn<T, Scratch: Default, R>(items: Vec<T>, job: impl Fn(&mut Scratch, T) -> R) -> Vec<R> {
    let mut scratch = Scratch::default();
    items.into_iter().map(|item| job(&mut scratch, item)).collect()
}

#[cfg(not(target_family = "wasm"))]
mod threads {
    pub use rayon::current_num_threads as count;
    use rayon::prelude::*;

    pub fn map<T: Send, Scratch: Default, R: Send>(
        threads: usize,
        items: Vec<T>,
        job: impl Fn(&mut Scratch, T) -> R + Sync,
    ) -> Vec<R> {
        if threads == 1 {
            return super::map_in_turn(items, job);
        }
        // Short runs even out the load, and long ones make use of their scratch space.
        let run = items.len() / (8 * threads);
        items.into_par_iter().with_min_len(run.max(1)).map_init(Scratch::default, &job).collect()
    }
}

#[cfg(target_family = "wasm")]
mod threads {
    pub fn count() -> usize {
        1
    }

    pub fn map<T, Scratch: Default, R>(
        _: usize,
        items: Vec<T>,
        job: impl Fn(&mut Scratch, T) -> R,
    ) -> Vec<R> {
        super::map_in_turn(items, job)
    }
}
