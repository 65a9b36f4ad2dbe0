//! What the engine's work would cost, from the pairs of a few heaps and the game's first values.

use super::filters::sole_factor;
use super::mix::Mix;
use super::moves::Moves;
use super::pattern::Pattern;
use super::values::{best_shift, needs_guess};
use crate::engine::{Cost, Job};
use crate::game::Verb;
use crate::table::{Cells, Column, Table};

const NANOSECOND: f64 = 1e-9;
/// Measured nanoseconds for one pair: marked, sorted into a list, read from it, or filtered.
const MARK: f64 = 1.7;
const SORT: f64 = 1.3;
const READ: f64 = 0.5;
const FILTER: f64 = 20.0;
/// For one heap: visited in order, entered in a table of a filter, or tested against a pattern.
const VISIT: f64 = 4.0;
const TABULATE: f64 = 2.0;
const TEST: f64 = 0.45;
/// For one heap and one fixed amount, whose option may only just have been stored.
const AMOUNT: f64 = 8.0;
/// The lists of one segment.
const SEGMENT_BYTES: f64 = 3e7;

/// Pairs are counted on this many heaps, below the bound or this limit.
const SAMPLED_HEAPS: u64 = 256;
const SAMPLE_LIMIT: u64 = 1 << 30;
/// Sparse exceptions thin out, so a guess that misses this share of the sample pays later on.
const MOST_MISSES: f64 = 0.005;

/// One part's work for one heap.
struct Load {
    pairs: f64,
    /// Nanoseconds spent on filters.
    filtering: f64,
    tables: f64,
}

impl Load {
    fn of(job: &Job, moves: &Moves) -> Load {
        let end = job.bound.min(SAMPLE_LIMIT) + 1;
        let pairs = |moves: &Moves| {
            let mut count = 0;
            let heaps = end.saturating_sub(SAMPLED_HEAPS).max(1)..end;
            // No filter can fail, so neither can this.
            moves.for_each_run(&heaps, None, |run| count += run.count()).ok();
            count as f64 / SAMPLED_HEAPS as f64
        };
        let (tabled, joint): (Vec<_>, Vec<_>) =
            moves.others.iter().partition(|filter| sole_factor(filter).is_some());
        let tables = tabled.len() as f64;
        let filtered =
            if joint.is_empty() { 0.0 } else { pairs(&Moves { others: tabled, ..moves.clone() }) };
        Load { pairs: pairs(moves), filtering: FILTER * filtered + TABULATE * tables, tables }
    }
}

/// The cost of `serial` and `parallel` nanoseconds and of `bytes` for each heap.
fn per_heap(job: &Job, serial: f64, parallel: f64, bytes: f64) -> Cost {
    let heaps = job.heaps();
    Cost {
        serial: heaps * serial * NANOSECOND,
        parallel: heaps * parallel * NANOSECOND,
        bytes: job.bound as f64 * bytes + SEGMENT_BYTES.min(100.0 * heaps),
        growth: 1.05,
    }
}

/// The serial and the parallel nanoseconds of the plain sieve for one heap.
fn sieving(job: &Job, verb: Verb, pairs: f64) -> (f64, f64) {
    match (verb, job.column) {
        // Lists of uneven length cost a mispredicted branch for each heap.
        (Verb::Take, _) => (3.0 * VISIT + READ * pairs, (MARK + SORT) * pairs),
        (Verb::To, Column::Outcome) if !job.game.misere => {
            (VISIT, MARK * pairs * losing_share(job))
        }
        (Verb::To, _) => (VISIT, MARK * pairs),
    }
}

/// Small heaps have the most multiples, so each loser counts in inverse proportion to its size.
fn losing_share(job: &Job) -> f64 {
    let weight = |sample: &Table| {
        let losers: f64 = sample.losing_heaps().map(|heap| 1.0 / heap.max(1) as f64).sum();
        losers / (sample.bound().max(3) as f64).ln()
    };
    job.sample().map_or(1.0, weight).min(1.0)
}

pub(super) fn source(job: &Job, moves: &Moves) -> Cost {
    let load = Load::of(job, moves);
    let (serial, parallel) = sieving(job, moves.verb, load.pairs);
    per_heap(job, serial, parallel + load.filtering, load.tables / 8.0)
}

pub(super) fn whole(mix: &Mix) -> Cost {
    let (job, guessed) = (mix.job, guess_pays(mix));
    let (mut serial, mut parallel) =
        (if guessed { 0.0 } else { AMOUNT * mix.amounts.len() as f64 }, 0.0);
    let mut bytes = if job.column == Column::Grundy { 1.0 } else { 0.125 };
    for moves in &mix.parts {
        let load = Load::of(job, moves);
        let plain = sieving(job, moves.verb, load.pairs);
        let time = match (job.column, moves.verb) {
            (Column::Grundy, _) if guessed => (TEST, MARK * (2.0 + load.pairs)),
            (Column::Outcome, Verb::Take) if guessed => (0.0, TEST),
            (Column::Outcome, Verb::To) if guessed || !job.game.misere => (TEST, plain.1),
            _ => plain,
        };
        serial += time.0;
        parallel += time.1 + load.filtering;
        bytes += load.tables / 8.0;
    }
    per_heap(job, serial, parallel, bytes)
}

fn guess_pays(mix: &Mix) -> bool {
    let Some(sample) = mix.job.sample() else { return false };
    let misses = match (mix.job.column, sample.values()) {
        (Column::Outcome, _) => {
            Pattern::guess(mix, sample.losing(), sample.bound() + 1).map(|fit| fit.1)
        }
        (Column::Grundy, _) if !needs_guess(mix) => Some(0.0),
        (Column::Grundy, Some(Cells::U8(cells))) => best_shift(cells).map(|fit| fit.1),
        (Column::Grundy, _) => None,
    };
    misses.is_some_and(|misses| misses <= MOST_MISSES)
}
