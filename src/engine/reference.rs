//! The definition, as plainly as it can be written: a heap's value is the least number that is not
//! the value of an option (Sprague and Grundy). Every other engine is tested against this one.

use std::ops::Range;

use super::workload::{Probe, Workload};
use super::{Cost, Engine, Job, Offer, bid};
use crate::error::{ErrorKind, Result};
use crate::game::Game;
use crate::rule::Evaluator;
use crate::table::{Cells, Table};

const SECONDS_A_STEP: f64 = 40e-9;
const SECONDS_A_HEAP: f64 = 250e-9;

/// A probe tries at most this many heaps, and this many steps for one.
const PROBED_HEAPS: usize = 24;
const PROBE_STEPS: u64 = 100_000;

pub(super) struct Reference;

impl Engine for Reference {
    fn name(&self) -> &'static str {
        "reference"
    }

    fn whole<'a>(&self, job: &'a Job) -> Offer<'a, Table> {
        let listing = Workload::extrapolate(job, |heaps| probe(job.game, heaps)).cost;
        let serial = job.heaps() * SECONDS_A_HEAP + listing.serial;
        bid(Cost { serial, bytes: job.values_bytes(), ..listing }, move || {
            table(job, listing.growth)
        })
    }
}

fn probe(game: &Game, heaps: Range<u64>) -> Option<Probe> {
    let (mut steps, mut probed) = (0, 0);
    for heap in heaps.rev().take(PROBED_HEAPS) {
        let (mut evaluator, mut options) = (Evaluator::new().within(PROBE_STEPS), 0);
        // An error in the rule is the run's to report, at its first heap.
        let too_many = game
            .visit_options(heap, &mut evaluator, &mut |_| options += 1)
            .is_err_and(|error| error.kind() == ErrorKind::TooLarge);
        steps += if too_many { PROBE_STEPS } else { evaluator.steps().max(options) };
        probed += 1;
        if steps > PROBE_STEPS / 16 {
            break;
        }
    }
    let steps = steps as f64 / f64::from(probed);
    steps.is_finite().then_some(Probe {
        steps,
        serial: steps * SECONDS_A_STEP * 1e9,
        parallel: 0.0,
    })
}

pub(super) fn table(job: &Job, growth: f64) -> Result<Table> {
    let mut values = Cells::zeros(job.bound + 1);
    let mut evaluator = Evaluator::new().under(&job.control);
    for heap in job.game.from..=job.bound {
        job.report(heap, growth)?;
        let value = value_of(job.game, heap, &mut evaluator, |smaller| values.get(smaller))?;
        values.set(heap, value);
    }
    Ok(Table::from_values(job.game.from, values))
}

/// The value of `heap`, given those of the smaller heaps.
pub(super) fn value_of(
    game: &Game,
    heap: u64,
    evaluator: &mut Evaluator,
    value: impl Fn(u64) -> u32,
) -> Result<u32> {
    let mut present = Vec::new();
    game.visit_options(heap, evaluator, &mut |heaps| {
        let nothing_left = u32::from(heaps.is_empty() && game.misere);
        let unpaired = heaps.iter().filter(|(_, count)| count % 2 == 1);
        let sum = unpaired.fold(nothing_left, |sum, (left, _)| sum ^ value(*left)) as usize;
        present.resize(present.len().max(sum + 1), false);
        present[sum] = true;
    })?;
    let mex = present.iter().take_while(|present| **present).count() as u32;
    Ok(if present.is_empty() { game.misere.into() } else { mex })
}
