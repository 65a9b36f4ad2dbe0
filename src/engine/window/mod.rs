//! The window engine: a heap's options are a progression of heaps whose ends depend on it.
//!
//! Neighbouring heaps have nearly the same window, so the engine keeps a summary of the window's
//! values and updates it, in place of listing the options:
//!
//! - ends that move a little: a count of each value ([`sliding`]);
//! - one end that jumps: a tree over each value's last or first occurrence ([`jumping`]);
//! - two ends that jump: such a tree with its past ([`history`]);
//! - a step: one such summary for each residue ([`values`]);
//! - holes: taken out of the counts ([`holes`]), or watched for by each value ([`all_but`]);
//! - several windows or sets of targets in one rule: counted together ([`union`]);
//! - the members of a set below the heap: the values of a growing prefix ([`targets`]);
//! - win/lose: a search for one loser ([`outcomes`]).
//!
//! A sample of the ends picks the summary. Each is exact however the ends move, so a poor choice
//! only costs time.

mod absent;
mod all_but;
mod bit_tree;
mod estimate;
mod history;
mod holes;
mod jumping;
mod min_tree;
mod motion;
mod outcomes;
mod patterns;
mod pinned;
mod roster;
mod sliding;
mod spans;
mod targets;
mod union;
mod values;

use all_but::AllBut;
use estimate::Method;
use history::History;
use holes::Holed;
use jumping::{Earliest, Latest};
use motion::Ends;
use outcomes::Losers;
use roster::Roster;
use sliding::Sliding;
use targets::Targets;
use values::{AsSource, Lane, Stepped, Task, Unstepped, Whole};

use super::{Bid, Engine, Job, Joint, Offer, OutcomeSource, ValueSource, bid, driver};
use crate::error::Result;
use crate::game::{Part, Shape, Window};
use crate::table::{Column, Table};

const NOT_A_WINDOW: &str = "the options are not a range of heaps";

/// Places are kept in 32 bits, as is one more than a place. The largest number is a marker.
const LARGEST_HEAP: u64 = u32::MAX as u64 - 2;

pub(super) struct WindowEngine;

impl Engine for WindowEngine {
    fn name(&self) -> &'static str {
        "window"
    }

    fn whole<'a>(&self, job: &'a Job) -> Offer<'a, Table> {
        let [part @ Part { shape: Shape::Window(window), .. }] = &job.game.parts[..] else {
            return Err("the game is not a single range of options");
        };
        let mut offer = match job.column {
            Column::Grundy => offer_values::<Whole>(job, part, window),
            Column::Outcome => bid(estimate::outcomes(job, part, window), move || {
                Losers::new(job, window)?.into_table(job, part)
            }),
        }?;
        offer.cost.bytes += driver::cost(job).bytes;
        Ok(offer)
    }

    fn values<'a>(&self, job: &'a Job, part: &'a Part) -> Offer<'a, Box<dyn ValueSource + 'a>> {
        match &part.shape {
            Shape::Window(window) => {
                let mut offer = offer_values::<AsSource>(job, part, window)?;
                offer.cost.serial += estimate::source_overhead(job);
                Ok(offer)
            }
            Shape::Targets(set) => {
                bid(estimate::targets(job), move || Ok(Box::new(Targets::new(job, set)?) as _))
            }
            _ => Err(NOT_A_WINDOW),
        }
    }

    fn joint_values<'a>(&self, job: &'a Job) -> Option<Joint<'a>> {
        let roster = Roster::of(job).filter(|_| job.bound <= LARGEST_HEAP)?;
        let (parts, cost) = (roster.parts.clone(), estimate::union(job, &roster));
        Some((parts, Bid { cost, start: Box::new(move || union::source(job, &roster)) }))
    }

    fn outcomes<'a>(&self, job: &'a Job, part: &'a Part) -> Offer<'a, Box<dyn OutcomeSource + 'a>> {
        match &part.shape {
            Shape::Window(window) => bid(estimate::outcomes(job, part, window), move || {
                Ok(Losers::new(job, window)?.into_source(job, part))
            }),
            Shape::Targets(set) => {
                bid(estimate::targets(job), move || Ok(Box::new(Targets::new(job, set)?) as _))
            }
            _ => Err(NOT_A_WINDOW),
        }
    }
}

fn offer_values<'a, T: Task<'a>>(
    job: &'a Job,
    part: &'a Part,
    window: &'a Window,
) -> Offer<'a, T::Output> {
    if job.bound > LARGEST_HEAP {
        return Err("it gives Grundy values only for heaps below 2^32 - 2");
    }
    let ends = Ends::sample(job, part, window);
    let ((method, cost), step) = (estimate::values(job, window, &ends), ends.step);
    let quiet = job.control.quiet();
    bid(cost, move || match method {
        Method::Sliding => run_lanes::<T, Sliding>(job, part, step),
        Method::Latest => run_lanes::<T, Latest>(job, part, step),
        Method::Earliest => run_lanes::<T, Earliest>(job, part, step),
        Method::History => run_lanes::<T, History>(job, part, step),
        Method::Holed(holes) => {
            T::run(job, part, Holed::new(&holes.members(job.bound, &quiet)?, step, job.level))
        }
        Method::AllBut(holes) => {
            T::run(job, part, AllBut::new(holes.bits(job.bound, &quiet)?, job.game.from))
        }
    })
}

fn run_lanes<'a, T: Task<'a>, L: Lane + 'a>(
    job: &'a Job,
    part: &'a Part,
    step: u64,
) -> Result<T::Output> {
    match step {
        1 => T::run(job, part, Unstepped(L::new(job.level))),
        _ => T::run(job, part, Stepped::<L>::new(step, job.level)),
    }
}

/// Any step beyond the bound gives the same windows: single heaps.
fn step(job: &Job, window: &Window) -> u64 {
    window.step.min(job.bound + 1)
}

#[cfg(test)]
mod tests;
