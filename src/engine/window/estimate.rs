//! What each method would cost, given how the window moves.

use super::all_but::AllBut;
use super::motion::Ends;
use super::roster::Roster;
use super::values::Tally;
use crate::engine::sample::extrapolate;
use crate::engine::{Cost, Job};
use crate::game::{FixedSet, HeapRange, Part, Window};
use crate::numbers::Bits;
use crate::rule::Var;
use crate::table::{Column, with_cells};

const NANOSECOND: f64 = 1e-9;
/// Measured nanoseconds for one step of each method.
const COUNT_STEP: f64 = 2.0;
const TREE_STEP: f64 = 20.0;
/// Mostly the first touch of its memory, and the wider cells that large values need.
const NEW_ENTRY: f64 = 20.0;
const SEARCH_OF_HISTORY: f64 = 600.0;
const HOLE_STEP: f64 = 4.0;
const ALL_BUT_STEP: f64 = 3.0;
/// The steps of the all-but method for a heap that wakes no value.
const ALL_BUT_STEPS: f64 = 15.0;
/// What a history takes for each value.
const HISTORY_BYTES: f64 = 100.0;
/// What an empty lane takes, in bytes.
const LANE_BYTES: f64 = 250.0;

/// The heaps on which the all-but method is tried.
const TRIAL_HEAPS: u64 = 2048;

#[derive(Clone, Copy)]
pub(super) enum Method<'a> {
    Sliding,
    Latest,
    Earliest,
    History,
    Holed(&'a FixedSet),
    AllBut(&'a FixedSet),
}

/// The cheapest method for Grundy values, and its cost without the table.
pub(super) fn values<'a>(job: &Job, window: &'a Window, ends: &Ends) -> (Method<'a>, Cost) {
    let (heaps, step, motion) = (job.heaps(), ends.step, ends.motion());
    let lanes = step as f64;
    let entries = lanes * job.largest_value();
    let counting = COUNT_STEP * (2.0 + motion.counted);

    // Each with its nanoseconds and its bytes for one heap.
    let mut methods = Vec::new();
    if let Some(holes) = &window.holes {
        let inside = holes.count_near(motion.reach as u64);
        methods.push((Method::Holed(holes), counting + HOLE_STEP * (6.0 + inside / lanes), 0.0));
        if takes_any_amount(window) {
            methods.extend(all_but_time(job, holes).map(|time| (Method::AllBut(holes), time, 8.0)));
        }
    } else {
        methods.push((Method::Sliding, counting, 0.0));
        methods.push((Method::Latest, TREE_STEP * (1.0 + motion.high.max(1.0)), 0.0));
        methods.extend(motion.anchored.then_some((Method::Earliest, TREE_STEP, 0.0)));
        methods.push((Method::History, SEARCH_OF_HISTORY, 24.0 + HISTORY_BYTES * entries / heaps));
    }
    let cheapest = methods.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
    let (method, time, bytes) = cheapest.expect("counting always applies");
    let cost = Cost {
        serial: (heaps * time + entries * NEW_ENTRY) * NANOSECOND,
        parallel: heaps * ends.nanoseconds * NANOSECOND,
        bytes: heaps * bytes + entries * 4.2 + lanes * LANE_BYTES,
        growth: if let Method::History = method { 1.1 } else { growth(job, time) },
    };
    (method, cost)
}

pub(super) fn outcomes(job: &Job, part: &Part, window: &Window) -> Cost {
    let (heaps, ends) = (job.heaps(), Ends::sample(job, part, window));
    // A losing heap finds every loser of its window in a hole, one at a time.
    let passed = window.holes.as_ref().map_or(0.0, |holes| {
        let (reach, share) = (ends.motion().reach, job.losing_share());
        share * holes.count_near(reach as u64).min(share * reach)
    });
    let time = COUNT_STEP * if window.step == 1 { 1.5 } else { 3.0 } + HOLE_STEP * passed;
    Cost {
        serial: heaps * time * NANOSECOND,
        parallel: heaps * ends.nanoseconds * NANOSECOND,
        bytes: heaps / if window.holes.is_some() { 4.0 } else { 8.0 },
        growth: growth(job, time),
    }
}

pub(super) fn union(job: &Job, roster: &Roster) -> Cost {
    let (heaps, classes, jumps) = (job.heaps(), roster.modulus as f64, roster.jumping.is_some());
    // A quarter of the heaps, say, are targets, and each is added to every class.
    let counted = roster.counted + roster.targets.len() as f64 * classes / 4.0;
    let counting = COUNT_STEP * (6.0 * roster.calm.len() as f64 + counted);
    let (time, entry) = if jumps {
        (counting + TREE_STEP * (1.0 + classes + counted / 2.0), 14.0)
    } else {
        (counting, 4.2)
    };
    Cost {
        serial: heaps * time * NANOSECOND + source_overhead(job),
        parallel: heaps * roster.ends_nanoseconds * NANOSECOND,
        bytes: heaps / 8.0 + classes * (job.largest_value() * entry + LANE_BYTES),
        growth: 1.0,
    }
}

/// The seconds that the calls of the mex driver add.
pub(super) fn source_overhead(job: &Job) -> f64 {
    job.heaps() * 12.0 * COUNT_STEP * NANOSECOND
}

pub(super) fn targets(job: &Job) -> Cost {
    let time = job.heaps() * NANOSECOND;
    let steps = if job.column == Column::Grundy { 4.0 } else { 0.5 };
    Cost {
        serial: steps * COUNT_STEP * time,
        parallel: time,
        bytes: job.heaps() / 8.0,
        growth: 1.0,
    }
}

/// Whatever a heap costs beyond a few steps is taken to have grown as a power of the bound.
fn growth(job: &Job, nanoseconds: f64) -> f64 {
    1.0 + (nanoseconds / (4.0 * TREE_STEP)).max(1.0).log(job.heaps().max(2.0)).min(1.0)
}

fn takes_any_amount(window: &Window) -> bool {
    window.step == 1
        && window.first.constant().is_some_and(|first| first <= 1)
        && window.last.as_ref().is_none_or(|last| last.is_var(Var::HEAP))
}

/// Nanoseconds for one heap, from the steps that the method takes on the sample.
fn all_but_time(job: &Job, holes: &FixedSet) -> Option<f64> {
    let (sample, from) = (job.sample()?, job.game.from);
    let len = sample.len().min(TRIAL_HEAPS);
    if from > TRIAL_HEAPS {
        return None;
    }
    let holes = holes.bits(from + len, &job.control.quiet()).ok()?;
    let values = sample.values()?;
    // With only the holes that a table so short has.
    let steps = |len: u64| {
        let mut within = Bits::new(from + len + 1);
        holes.ones_from(0).take_while(|hole| *hole <= from + len).for_each(|hole| within.set(hole));
        let mut tally = AllBut::new(within, from);
        for heap in from + 1..from + len {
            let span = HeapRange { low: from, high: heap - 1 };
            with_cells!(values, cells => tally.cover(heap, span, cells));
        }
        ALL_BUT_STEPS + tally.steps() as f64 / len.max(1) as f64
    };
    Some(ALL_BUT_STEP * extrapolate(len, job.heaps(), steps))
}
