//! Lists a chunk's options: with the batch evaluator, or with the plain one where that fails.

use std::ops::Range;

use super::chunk::Chunk;
use super::filling::Filling;
use super::known::Known;
use crate::engine::Job;
use crate::error::{Error, Result};
use crate::game::{Listing, Part};
use crate::rule::{
    Batch, Bounds, Evaluator, Interval, Line, MOST_STEPS, Narrowing, Node, Var, effort,
};

/// Nanoseconds for one option of a take-and-break code.
const A_BREAK: f64 = 6.0;

/// What listing some heaps came to.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub(super) options: u64,
    /// Members run through, whether or not they gave an option.
    pub(super) steps: u64,
    /// As [`Batch::nanoseconds`].
    pub(super) nanoseconds: f64,
}

impl std::iter::Sum for Load {
    fn sum<I: Iterator<Item = Load>>(loads: I) -> Load {
        loads.fold(Load::default(), |sum, load| Load {
            options: sum.options + load.options,
            steps: sum.steps + load.steps,
            nanoseconds: sum.nanoseconds + load.nanoseconds,
        })
    }
}

/// Some parts of a game, ready to be listed.
pub(super) struct Listings {
    written: Vec<Listing>,
    /// The same for the batch evaluator, good for the heaps below `end`.
    narrowed: Vec<Listing>,
    end: u64,
}

impl Listings {
    pub(super) fn of<'p>(parts: impl IntoIterator<Item = &'p Part>) -> Listings {
        let written = parts.into_iter().flat_map(|part| Listing::of(&part.listing)).collect();
        Listings { written, narrowed: Vec::new(), end: 0 }
    }

    pub(super) fn end(&self) -> u64 {
        self.end
    }

    /// Gets ready for the heaps below `end`. False if that has been done only in part, since a
    /// list would take over `budget` steps to make.
    pub(super) fn narrow(&mut self, from: u64, end: u64, budget: u64) -> bool {
        let bounds = Bounds::default().with(Var::HEAP, Interval::new(from + 1, end - 1));
        let mut is_complete = true;
        let narrow = |listing: &Listing| {
            let Listing::Set { verb, set, strict } = listing else { return listing.clone() };
            let mut narrowing =
                Narrowing::new(bounds.clone(), listing.wanted(end - 1, from), budget);
            let set = narrowing.of(set);
            is_complete &= narrowing.is_complete;
            Listing::Set { verb: *verb, set, strict: *strict }
        };
        (self.narrowed, self.end) = (self.written.iter().map(narrow).collect(), end);
        is_complete
    }
}

/// What all chunks of a block are listed from.
pub(super) struct Lister<'a, K: ?Sized> {
    pub(super) job: &'a Job<'a>,
    pub(super) listings: &'a Listings,
    /// The block's first heap.
    pub(super) block: u64,
    pub(super) known: &'a K,
    /// Every known value, or-ed together: a bound on any sum of them.
    pub(super) value_bits: u32,
    /// As in `Chunk`.
    pub(super) words: usize,
    /// Steps after which a chunk is refused as too large.
    pub(super) budget: Option<u64>,
}

impl<K: Known + ?Sized> Lister<'_, K> {
    pub(super) fn list(&self, heaps: Range<u64>) -> Result<(Chunk, Load)> {
        let mut filling = Filling::new(self, heaps.clone());
        for (written, narrowed) in self.listings.written.iter().zip(&self.listings.narrowed) {
            if self.in_batches(narrowed, &heaps, &mut filling).is_none() {
                self.plainly(written, heaps.clone(), &mut filling)?;
            }
        }
        Ok(filling.finish())
    }

    /// `None` if the plain evaluator must take over, which also words any error.
    fn in_batches(
        &self,
        listing: &Listing,
        heaps: &Range<u64>,
        filling: &mut Filling<K>,
    ) -> Option<()> {
        let Listing::Set { verb, set, strict } = listing else { return None };
        let (job, most) = (self.job, self.budget.unwrap_or(MOST_STEPS));
        let line =
            Line { first: heaps.start as i64, step: 1, len: (heaps.end - heaps.start) as usize };
        let wanted = listing.wanted(heaps.end - 1, job.game.from);
        let mut batch = Batch::on(job.level, &job.control).within(most);
        let steps = batch.members(set, line, &wanted, &mut |lanes, found| {
            filling.add(*verb, *strict, lanes, found)
        })?;
        filling.load.steps += steps;
        filling.load.nanoseconds += batch.nanoseconds();
        Some(())
    }

    fn plainly(
        &self,
        listing: &Listing,
        heaps: Range<u64>,
        filling: &mut Filling<K>,
    ) -> Result<()> {
        let (job, most) = (self.job, self.budget.unwrap_or(MOST_STEPS));
        let step = match listing {
            Listing::Set { set, .. } => effort::plain_step(&Node::Set(set)),
            Listing::Break(_) => A_BREAK,
        };
        let mut evaluator = Evaluator::new().under(&job.control).within(most);
        for (lane, heap) in heaps.enumerate() {
            job.control.check()?;
            let mut options = 0;
            listing.visit(heap, job.game.from, &mut evaluator, &mut |heaps| {
                options += 1;
                let unpaired = heaps.iter().filter(|(_, count)| count % 2 == 1);
                filling.add_sum(lane, unpaired.map(|(heap, _)| *heap));
            })?;
            let (load, steps) = (&mut filling.load, evaluator.steps().max(options));
            load.options += options;
            load.steps += steps;
            load.nanoseconds += steps as f64 * step;
            if self.budget.is_some_and(|budget| load.steps > budget) {
                return Err(Error::too_large("the listing is over its budget"));
            }
        }
        Ok(())
    }
}
