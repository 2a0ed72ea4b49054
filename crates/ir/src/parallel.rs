//! Work on the bodies of a module, spread over threads where there are any. No result depends on the threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, Once, PoisonError};

use crate::renumber::{Renumbering, Watermark};
use crate::{Body, BodyId, Context, Module};

/// About how much memory an op takes, with its result.
const BYTES_PER_OP: usize = 100;

/// With fewer ops than this outside the largest body, threads take longer to start than they save.
const MIN_OPS: usize = 4000;

impl Module {
    /// How many threads are worth using.
    pub fn threads(&self) -> usize {
        let sizes = self.bodies.values().map(|body| 1 + body.op_count());
        let besides_the_largest = sizes.clone().sum::<usize>() - sizes.max().unwrap_or(0);
        if besides_the_largest >= MIN_OPS { threads::count() } else { 1 }
    }

    /// The result of `job` for each item, in order. Consecutive items on one thread share their scratch space.
    pub fn map_in_parallel<T: Sync, Scratch: Default, R: Send>(
        &self,
        items: &[T],
        job: impl Fn(&mut Scratch, &T) -> R + Sync,
    ) -> Vec<R> {
        threads::map(self.threads(), items.iter().collect(), job)
    }

    /// Whether [`Self::edit_in_parallel`] would use more than one thread.
    pub fn is_worth_editing_in_parallel(&self) -> bool {
        self.editing_threads() > 1
    }

    /// Each editing thread copies the context, and all the copies together must take no more memory than the ops do.
    fn editing_threads(&self) -> usize {
        match self.threads() {
            1 => 1,
            threads => {
                let ops: usize = self.bodies.values().map(Body::op_count).sum();
                threads.min(ops * BYTES_PER_OP / self.context.size_in_bytes()).max(1)
            }
        }
    }

    /// The result of `job` for each body, in order. The job may change its body, and intern names, types and
    /// attributes for use in that body.
    ///
    /// Each thread works with a copy of the context. What the jobs have interned is afterwards merged into the
    /// module's context in the order of the bodies, so all ids are the same as if the jobs had run one by one.
    pub fn edit_in_parallel<Scratch: Default, R: Send>(
        &mut self,
        job: impl Fn(&mut Scratch, &mut Context, BodyId, &mut Body, Turn) -> R + Sync,
    ) -> Vec<R> {
        let threads = self.editing_threads();
        let jobs: Vec<Once> = self.bodies.keys().map(|_| Once::new()).collect();
        let known_finished = AtomicUsize::new(0);
        // Threads take the bodies in order, so the earliest job that is running never has to wait for its turn.
        let queue = Mutex::new(self.bodies.iter_mut());
        let next_body = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let workers = threads::map(threads, (0..threads).collect(), |scratch, worker| {
            let mut copy = self.context.clone();
            let mut edits = Vec::new();
            while let Some((id, body)) = next_body() {
                let position = id.as_u32() as usize;
                let turn = Turn { earlier_jobs: &jobs[..position], known_finished: Some(&known_finished) };
                jobs[position].call_once(|| {
                    let result = job(scratch, &mut copy, id, body, turn);
                    edits.push(Edit { id, worker, watermark: Watermark::of(&copy), result });
                });
            }
            (copy, edits)
        });
        let (copies, edits): (Vec<Context>, Vec<Vec<Edit<R>>>) = workers.into_iter().unzip();
        let mut edits: Vec<Edit<R>> = edits.into_iter().flatten().collect();
        edits.sort_by_key(|edit| edit.id);

        let shared = Watermark::of(&self.context);
        let mut renumberings: Vec<Renumbering> = copies.iter().map(|_| Renumbering::new(shared)).collect();
        for edit in &edits {
            renumberings[edit.worker].merge(&copies[edit.worker], edit.watermark, &mut self.context);
        }
        let bodies = self.bodies.values_mut().zip(edits.iter().map(|edit| &renumberings[edit.worker]));
        threads::map(threads, bodies.collect(), |(): &mut (), (body, renumbering)| renumbering.apply(body));
        edits.into_iter().map(|edit| edit.result).collect()
    }
}

/// One finished job of [`Module::edit_in_parallel`].
struct Edit<R> {
    id: BodyId,
    worker: usize,
    /// How much the worker's copy of the context held after the job.
    watermark: Watermark,
    result: R,
}

/// A job's place in the order of the bodies. Jobs that wait for their turn use shared state in that order.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    earlier_jobs: &'a [Once],
    /// How many jobs, from the first on, are known to have finished. It keeps the waits linear in all.
    known_finished: Option<&'a AtomicUsize>,
}

impl Turn<'_> {
    /// The turn of a job that runs while no other does.
    pub const ALONE: Self = Self { earlier_jobs: &[], known_finished: None };

    /// Returns once the jobs of all earlier bodies have finished.
    pub fn wait(self) {
        if let Some(known_finished) = self.known_finished {
            self.earlier_jobs[known_finished.load(Ordering::Acquire)..].iter().for_each(Once::wait);
            known_finished.store(self.earlier_jobs.len(), Ordering::Release);
        }
    }
}

fn map_serially<T, Scratch: Default, R>(items: Vec<T>, job: impl Fn(&mut Scratch, T) -> R) -> Vec<R> {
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
            return super::map_serially(items, job);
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
        super::map_serially(items, job)
    }
}
