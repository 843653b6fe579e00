//! The rayon pool, which is started only when there is enough to do.

use std::num::NonZero;
use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// More than this gain nothing, and could exhaust the process.
const MOST: usize = 1024;

pub struct Threads {
    /// Nothing for one on each core.
    wanted: Option<NonZero<usize>>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    pub fn new(wanted: Option<NonZero<usize>>) -> Self {
        Self { wanted, pool: OnceLock::new() }
    }

    pub fn one() -> Self {
        Self::new(Some(NonZero::<usize>::MIN))
    }

    /// Runs `work` on this thread, and at the same time on as many others as there are, up to
    /// `useful` in all. If threads cannot be started, this one does everything.
    pub fn run(&self, useful: usize, own_work: impl FnOnce(), work: impl Fn() + Sync) {
        let Some(pool) = self.pool.get_or_init(|| self.start()) else { return own_work() };
        pool.in_place_scope(|scope| {
            for _ in 1..useful.min(pool.current_num_threads() + 1) {
                scope.spawn(|_| work());
            }
            own_work();
        });
    }

    fn start(&self) -> Option<ThreadPool> {
        let count = self.wanted.or_else(|| std::thread::available_parallelism().ok())?;
        let others = NonZero::new(count.get().min(MOST) - 1)?;
        ThreadPoolBuilder::new().num_threads(others.get()).build().ok()
    }
}
