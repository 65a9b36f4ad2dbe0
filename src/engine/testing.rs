//! Compares an engine with the reference under every setting that could change its answer.

use std::sync::LazyLock;

use fearless_simd::Level;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::planner::engine_named;
use super::survey::Survey;
use super::{ENGINES, Job, reference};
use crate::control::Control;
use crate::game::Game;
use crate::table::{Column, Table};

static POOLS: LazyLock<[ThreadPool; 3]> = LazyLock::new(|| {
    [1, 2, 3].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
});

/// The vector levels that this processor has, narrowest first.
pub(crate) fn levels() -> Vec<Level> {
    #[allow(unused_mut)]
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels.splice(
        1..1,
        Level::new()
            .as_sse4_2()
            .map(Level::Sse4_2)
            .into_iter()
            .chain(Level::new().as_avx2().map(Level::Avx2)),
    );
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// The table of `rule` by the reference engine.
pub(crate) fn reference_table(rule: &str, bound: u64) -> Table {
    let game = Game::parse(rule).unwrap_or_else(|error| panic!("{rule}: {error}"));
    reference::table(&Job::new(&game, bound, Column::Grundy, &Control::new()), 1.0)
        .unwrap_or_else(|error| panic!("{rule}: {error}"))
}

/// Runs `engine` on `rule`, whole and as a source, for both columns, and over threads, vector
/// levels and block lengths. It must apply in at least one way.
pub(crate) fn assert_agrees(engine: &str, rule: &str, bound: u64) {
    let (game, expected) = (Game::parse(rule).unwrap(), reference_table(rule, bound));
    let (forced, levels, mut runs) = (engine_named(engine).unwrap(), levels(), 0);
    for column in [Column::Grundy, Column::Outcome] {
        let job = Job::new(&game, bound, column, &Control::new());
        for (route, _) in Survey::of(&job, ENGINES).routes(&job, Some(forced)) {
            for (turn, forced_block) in
                [None, Some(64), Some(192), Some(1024)].into_iter().enumerate()
            {
                let (pool, level) = (
                    &POOLS[(turn + 1) % POOLS.len()],
                    levels[(levels.len() - 1 + turn) % levels.len()],
                );
                let job = Job { level, forced_block, ..job.clone() };
                let setting =
                    format!("{rule} to {bound}, {column:?}, block {forced_block:?}, {level:?}");
                let table = pool
                    .install(|| route.follow(&job, 1.0))
                    .unwrap_or_else(|error| panic!("{setting}: {error}"));
                assert_eq!((table.from(), table.bound()), (game.from, bound), "{setting}");
                assert!(column == Column::Outcome || table.has_grundy(), "{setting}");
                for heap in game.from..=bound {
                    assert_eq!(
                        table.get(column, heap),
                        expected.get(column, heap),
                        "heap {heap} of {setting}"
                    );
                }
                assert!(table.losing() == expected.losing(), "stray losing bits in {setting}");
                runs += 1;
            }
        }
    }
    assert!(runs > 0, "the {engine} engine declines {rule}");
}
