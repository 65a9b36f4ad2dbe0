//! What listing a part costs, judged by listing a few heaps of each size with no table behind them.

use super::chunk::Chunk;
use super::known::Known;
use super::lister::{Lister, Listings};
use super::pace::Pace;
use crate::engine::workload::{Probe, Workload};
use crate::engine::{Cost, Job, driver};
use crate::error::ErrorKind;
use crate::game::Part;
use crate::table::Column;

/// All times here are in nanoseconds.
const MEX_A_HEAP: f64 = 6.0;
/// What being a source adds to it.
const CALLS_A_HEAP: f64 = 8.0;
/// In the mex pass.
const A_NEAR_OPTION: f64 = 1.0;
const A_LATE_OPTION: f64 = 2.0;
/// Storing and sorting a late option.
const A_WAIT: f64 = 4.0;
/// The options of a block, while they wait.
const BYTES: f64 = 16e6;
/// In seconds.
const WORTH_A_SAMPLE: f64 = 0.05;
/// A probe is meant to take this many steps, and is given up after this many.
const PROBE_STEPS: f64 = 60_000.0;
const MOST_PROBE_STEPS: u64 = 1_000_000;

pub(super) fn of_game(job: &Job) -> Cost {
    let table = Cost { serial: job.heaps() * MEX_A_HEAP * 1e-9, ..driver::cost(job) };
    table.plus(of_listing(job, Listings::of(&job.game.parts)))
}

pub(super) fn of_part(job: &Job, part: &Part) -> Cost {
    let listing = of_listing(job, Listings::of([part]));
    Cost { serial: listing.serial + job.heaps() * (MEX_A_HEAP + CALLS_A_HEAP) * 1e-9, ..listing }
}

struct Zeros;

impl Known for Zeros {
    fn value(&self, _heap: u64) -> u32 {
        0
    }
}

fn of_listing(job: &Job, mut listings: Listings) -> Cost {
    let (mut pace, mut steps, mut options_a_step) = (Pace::FIRST, 0.0, 0.0);
    let work = Workload::extrapolate(job, |heaps| {
        // The run itself has a larger budget by then, so the smaller heaps are the better guide.
        if !listings.narrow(job.game.from, heaps.end, super::LEAST_BUDGET) && steps > 0.0 {
            return None;
        }
        let listings = &listings;
        let (block, chunk) = pace.lengths(job, heaps.end);
        // The work for a heap has usually grown since the last probe.
        let affordable = (PROBE_STEPS / (4.0 * steps + 1.0)) as u64;
        let mut lanes = chunk.max(64).min(affordable + 1).min(heaps.end - heaps.start);
        loop {
            // An average heap lies half way through its block.
            let first = heaps.end - lanes;
            let block =
                first.saturating_sub(block.saturating_sub(lanes) / 2).max(job.game.from + 1);
            let budget = Some(MOST_PROBE_STEPS);
            let lister =
                Lister { job, listings, block, known: &Zeros, value_bits: 1, words: 1, budget };
            match lister.list(first..heaps.end) {
                Ok((chunk, load)) => {
                    (pace, steps) = (Pace::after(load, lanes), load.steps as f64 / lanes as f64);
                    options_a_step = load.options as f64 / load.steps.max(lanes) as f64;
                    return Some(price(&chunk, load.nanoseconds, steps));
                }
                // An error in the rule is the run's to report, at its first heap.
                Err(error) if error.kind() != ErrorKind::TooLarge => return None,
                Err(_) if lanes > 1 => lanes = lanes.div_ceil(32),
                Err(_) => {
                    let steps = MOST_PROBE_STEPS as f64;
                    return Some(Probe { steps, serial: 0.0, parallel: steps });
                }
            }
        }
    });
    let cost = Cost { bytes: BYTES.min(work.steps * 16.0), ..work.cost };
    // The probes saw only zeros. Values too many for a heap's bitset make its options late.
    let is_wide = |largest: f64| pace.words(largest as u32) * 64 < largest as usize;
    if cost.seconds() < WORTH_A_SAMPLE
        || job.column != Column::Grundy
        || !is_wide(job.largest_value())
    {
        return cost;
    }
    let options = 1e-9 * work.steps.max(job.heaps()) * options_a_step;
    cost.plus(Cost {
        serial: options * 2.0 * A_LATE_OPTION,
        parallel: options * 2.0 * A_WAIT,
        bytes: 0.0,
        ..cost
    })
}

/// For each heap of `chunk`, whose listing took `nanoseconds`.
fn price(chunk: &Chunk, nanoseconds: f64, steps: f64) -> Probe {
    let near: u32 = chunk.near.iter().map(|amounts| amounts.count_ones()).sum();
    let (late, lanes) = (chunk.late.all().len() as f64, chunk.lanes() as f64);
    Probe {
        steps,
        serial: (f64::from(near) * A_NEAR_OPTION + late * A_LATE_OPTION) / lanes
            + chunk.amounts.len() as f64 * A_NEAR_OPTION,
        parallel: (nanoseconds + late * A_WAIT) / lanes,
    }
}
