//! From a game to its table: the planner, the mex driver, and one file or folder an engine.

mod divisor;
mod driver;
mod explain;
pub(crate) mod finite;
mod general;
mod job;
mod memory;
mod planner;
mod reference;
mod route;
mod sample;
mod source;
mod sparse;
mod split;
mod survey;
#[cfg(test)]
pub(crate) mod testing;
mod verify;
mod wheel;
mod window;
mod workload;

#[cfg(test)]
mod tests;

pub(crate) use job::{Bid, Cost, Job, Joint, Offer, bid};
pub(crate) use planner::{Plan, Request, plan};
pub(crate) use source::{OutcomeSource, Seen, ValueSource};
pub(crate) use verify::verify;

use crate::game::Part;
use crate::table::Table;

/// Every engine, those that bid soonest first. Of two equal bids, the earlier wins.
const ENGINES: &[&dyn Engine] = &[
    &finite::Finite,
    &divisor::DivisorEngine,
    &window::WindowEngine,
    &sparse::Sparse,
    &split::Split,
    &wheel::Wheel,
    &general::General,
    &reference::Reference,
];

const PARTS_ONLY: &str = "it works only through the mex driver";
const WHOLE_ONLY: &str = "it takes whole games only";

/// An exact way to compute games of some shape. It may bid for a whole game, for single parts
/// that the mex driver then combines, or both. Bidding is quick; the work waits for `start`.
pub(crate) trait Engine: Sync {
    /// As `--engine` and `--explain` spell it.
    fn name(&self) -> &'static str;

    /// The whole table. It may hold Grundy values where only outcomes were asked for.
    fn whole<'a>(&self, _job: &'a Job) -> Offer<'a, Table> {
        Err(PARTS_ONLY)
    }

    /// One part, when `job.column` is `Grundy`.
    fn values<'a>(&self, _job: &'a Job, _part: &'a Part) -> Offer<'a, Box<dyn ValueSource + 'a>> {
        Err(WHOLE_ONLY)
    }

    /// Several parts as one source, which applies their guards itself. It is for parts that would
    /// pass the mex to and fro if asked in turn, so the planner always takes it.
    fn joint_values<'a>(&self, _job: &'a Job) -> Option<Joint<'a>> {
        None
    }

    /// One part, when `job.column` is `Outcome`.
    fn outcomes<'a>(
        &self,
        _job: &'a Job,
        _part: &'a Part,
    ) -> Offer<'a, Box<dyn OutcomeSource + 'a>> {
        Err(WHOLE_ONLY)
    }
}
