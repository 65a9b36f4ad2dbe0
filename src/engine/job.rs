//! What an engine is asked, and what it answers.

use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use super::ValueSource;
use crate::control::Control;
use crate::error::Result;
use crate::game::Game;
use crate::table::{Column, Table};

/// One table to compute.
#[derive(Clone)]
pub(crate) struct Job<'a> {
    pub(crate) game: &'a Game,
    /// The largest heap; at least `game.from`.
    pub(crate) bound: u64,
    /// `Outcome` only if no move leaves several heaps: those need values.
    pub(crate) column: Column,
    pub(crate) level: Level,
    pub(crate) control: Control,
    /// Set by tests, to put block boundaries inside small tables.
    pub(super) forced_block: Option<usize>,
    /// Values of the first heaps, shared by every engine's estimate.
    pub(super) sample: Arc<OnceLock<Option<Table>>>,
    pub(super) long_sample: Arc<OnceLock<Option<Table>>>,
}

impl<'a> Job<'a> {
    pub(super) fn new(game: &'a Game, bound: u64, column: Column, control: &Control) -> Job<'a> {
        let column = if game.splits() { Column::Grundy } else { column };
        Job {
            game,
            bound,
            column,
            level: Level::new(),
            control: control.quiet(),
            forced_block: None,
            sample: Arc::default(),
            long_sample: Arc::default(),
        }
    }

    /// Reports progress at `heap`, where time grows as the heap to the power `growth`.
    pub(crate) fn report(&self, heap: u64, growth: f64) -> Result<()> {
        self.control.advance((heap as f64 / self.bound as f64).powf(growth))
    }

    /// How many heaps the table has.
    pub(crate) fn heaps(&self) -> f64 {
        (self.bound - self.game.from + 1) as f64
    }

    /// The length of a block, segment or chunk: `tuned`, unless a test forces a multiple of 64.
    pub(crate) fn block(&self, tuned: usize) -> usize {
        self.forced_block.unwrap_or(tuned)
    }
}

/// What a computation is expected to take. It depends on the job alone, never on the clock.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// One core's seconds for the work that threads cannot share.
    pub(crate) serial: f64,
    /// One core's seconds for the work that they can.
    pub(crate) parallel: f64,
    /// Peak memory. A source leaves out the table, which the driver holds.
    pub(crate) bytes: f64,
    /// Time grows about as the bound to this power.
    pub(crate) growth: f64,
}

impl Cost {
    pub(super) fn seconds_on(self, threads: usize) -> f64 {
        self.serial + self.parallel / threads as f64
    }

    /// The time on two cores, by which plans are compared on every machine.
    pub(super) fn seconds(self) -> f64 {
        self.seconds_on(2)
    }

    /// Both pieces of work. The longer one sets the growth.
    pub(super) fn plus(self, other: Cost) -> Cost {
        Cost {
            serial: self.serial + other.serial,
            parallel: self.parallel + other.parallel,
            bytes: self.bytes + other.bytes,
            growth: if other.seconds() > self.seconds() { other.growth } else { self.growth },
        }
    }
}

/// An engine's price for some work, and the way to start it.
pub(crate) struct Bid<'a, T> {
    pub(crate) cost: Cost,
    pub(crate) start: Box<dyn FnOnce() -> Result<T> + 'a>,
}

/// A bid, or why the engine declines, worded to follow "declines: ".
pub(crate) type Offer<'a, T> = std::result::Result<Bid<'a, T>, &'static str>;

/// The indices of some parts, and a bid for them all.
pub(crate) type Joint<'a> = (Vec<usize>, Bid<'a, Box<dyn ValueSource + 'a>>);

pub(crate) fn bid<'a, T>(cost: Cost, start: impl FnOnce() -> Result<T> + 'a) -> Offer<'a, T> {
    Ok(Bid { cost, start: Box::new(start) })
}
