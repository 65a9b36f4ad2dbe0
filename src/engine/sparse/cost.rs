//! What the sparse engine's methods cost: for its bids, and for its choices as it runs.

use super::scatter::SEGMENT;
use super::sieve;
use super::tile::{TILE, rows_for};
use super::values::{self, suits_tiles};
use crate::engine::{Cost, Job};
use crate::game::FixedSet;
use crate::numbers::ones;

/// Seconds to overlay one move on one heap.
const OVERLAY: f64 = 0.003e-9;
/// Seconds for one mark of a scatter.
const MARK: f64 = 0.7e-9;
/// Seconds to find the run for one move and one segment.
const RUN: f64 = 12e-9;
/// Marks for each heap after which, very likely, no heap of a segment is left unmarked.
const MARKS_TO_FILL: f64 = 14.0;
/// The usual share of a scatter's marks that stopping early does not spare.
const UNSPARED: f64 = 0.5;
/// The largest modulus tried for a scatter.
const MOST_RESIDUES: usize = 100;
/// About this many losers stand for all when a modulus is judged.
const SAMPLED_LOSERS: usize = 1 << 14;

/// Seconds for one move of one heap, looked at on its own.
const DIRECT: f64 = 0.8e-9;
/// The same for a short move, or for a row of a tile, which are in the fastest cache.
const AT_HAND: f64 = 0.5e-9;
/// For one move on its own, if the values do not fit one word.
const DIRECT_AND_WIDE: f64 = 5e-9;
/// Seconds for one move of one heap and one row of a tile.
const ROW: f64 = 0.028e-9;
/// Fetching a move's options costs as much as this many rows.
const FETCH_ROWS: usize = 3;
/// Seconds for a source's turn at one heap.
const TURN: f64 = 4e-9;

/// Seconds to scatter one move over one heap.
fn scatter(density: f64, segment: f64) -> f64 {
    density * MARK + RUN / segment
}

/// Whether marking from each loser beats overlaying, when this share of the heaps lose.
pub(super) fn suits_marks(density: f64) -> bool {
    scatter(density, sieve::SHARE as f64) * UNSPARED < OVERLAY
}

/// The modulus up to `most` with which scattering `moves` is cheapest, after the heaps in `words`.
pub(super) fn best_modulus(most: usize, moves: &[u64], words: &[u64]) -> Option<usize> {
    let losers = words
        .iter()
        .enumerate()
        .flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit));
    let count: usize = words.iter().map(|word| word.count_ones() as usize).sum();
    let step = count / SAMPLED_LOSERS + 1;
    let sample: Vec<_> = losers.step_by(step).collect();
    let heaps = 64 * words.len();
    let price = |modulus: usize| {
        let (mut density, mut amounts) = (vec![0.0; modulus], vec![0.0; modulus]);
        let mut still_loses = vec![false; modulus];
        for &heap in &sample {
            density[heap % modulus] += (step * modulus) as f64 / heaps as f64;
            still_loses[heap % modulus] |= heap > heaps / 2;
        }
        moves.iter().for_each(|&amount| amounts[amount as usize % modulus] += 1.0);
        let for_residue = |residue: usize| {
            let from =
                |source: usize| density[source] * amounts[(residue + modulus - source) % modulus];
            let marks: f64 = (0..modulus).map(from).sum();
            let share = if still_loses[residue] { 1.0 } else { (MARKS_TO_FILL / marks).min(1.0) };
            share * (marks * MARK + moves.len() as f64 * RUN / SEGMENT as f64)
        };
        // Moves shorter than two rounds are left to a tier that cannot stop early.
        let short = moves.partition_point(|&amount| amount < (2 * modulus * SEGMENT) as u64) as f64;
        let long = (0..modulus).map(for_residue).sum::<f64>() / modulus as f64;
        long + short * scatter(count as f64 / heaps as f64, sieve::SHARE as f64)
    };
    let best = (1..=most.min(MOST_RESIDUES))
        .map(|modulus| (modulus, price(modulus)))
        .min_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(modulus, _)| modulus)
}

/// The moves of an average heap that are shorter than `limit`, and the power of the bound that
/// their number grows as.
fn moves_below(job: &Job, set: &FixedSet, limit: u64) -> (f64, f64) {
    let heaps = job.bound - job.game.from;
    let count = |limit: u64| set.count_near(limit.min(heaps));
    let growth = ((count(limit) + 1.0) / (count(limit / 4) + 1.0)).log2().clamp(0.0, 2.0) / 2.0;
    (count(limit) / if limit < heaps { 1.0 } else { 1.0 + growth }, growth)
}

/// The cost of win/lose, for a whole game or as a source.
pub(super) fn outcomes(job: &Job, set: &FixedSet, whole: bool) -> Cost {
    let heaps = job.heaps();
    let (moves, growth) = moves_below(job, set, job.bound);
    let short = moves_below(job, set, sieve::BLOCK).0.min(moves);
    let is_long = heaps * moves * OVERLAY > 0.01;
    let each = if is_long {
        OVERLAY.min(UNSPARED * scatter(job.losing_share(), SEGMENT as f64))
    } else {
        OVERLAY
    };
    Cost {
        serial: heaps * (if whole { TURN / 3.0 } else { TURN } + 2.0 * short * OVERLAY),
        parallel: heaps * (moves - short) * each + set.filter_seconds(job.bound),
        bytes: 32.0 * set.count_near(job.bound) + if whole { job.bound as f64 / 8.0 } else { 0.0 },
        growth: 1.0 + growth,
    }
}

pub(super) fn values(job: &Job, set: &FixedSet, whole: bool) -> Cost {
    let heaps = job.heaps();
    let (moves, growth) = moves_below(job, set, job.bound);
    let [short, medium] =
        [TILE, values::BLOCK].map(|len| moves_below(job, set, len as u64).0.min(moves));
    let max = if moves > short { job.largest_value() as u32 } else { 0 };
    let bytes = 8.0 * set.count_near(job.bound) + if whole { job.values_bytes() } else { 0.0 };
    if !suits_tiles(max, (moves - short) as usize) {
        return Cost {
            serial: heaps * (TURN + moves * if max < u64::BITS { DIRECT } else { DIRECT_AND_WIDE }),
            parallel: set.filter_seconds(job.bound),
            bytes,
            growth: 1.0 + growth,
        };
    }
    let rows = rows_for(max);
    let each = (rows + FETCH_ROWS) as f64 * ROW;
    Cost {
        serial: heaps * (TURN + (short + rows as f64) * AT_HAND + (medium - short) * each),
        parallel: heaps * (moves - medium) * each + set.filter_seconds(job.bound),
        bytes: bytes + (rows * values::BLOCK) as f64,
        growth: 1.0 + growth,
    }
}
