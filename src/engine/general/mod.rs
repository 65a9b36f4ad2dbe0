//! Any moves at all, by listing them.
//!
//! Moves do not depend on values, so threads list them for a block of heaps at once, with the
//! batch evaluator, ahead of the one pass that takes the mex. An option below the block is looked
//! up there and then; only those inside the block wait for that pass.

mod chunk;
mod cost;
mod filling;
mod known;
mod lister;
mod pace;
mod whole;

use std::ops::Range;

use rayon::prelude::*;

use chunk::{Chunk, recent_losers};
use known::Known;
use lister::{Lister, Listings, Load};
use pace::Pace;

use super::{Engine, Job, Offer, OutcomeSource, Seen, ValueSource, bid};
use crate::error::Result;
use crate::game::Part;
use crate::numbers::Bits;
use crate::rule::MOST_STEPS;
use crate::table::{Cells, Column, Table, with_cells};

/// Narrowing a listing may take this many steps, and this share of those taken so far.
const LEAST_BUDGET: u64 = 1 << 16;
const BUDGET_SHARE: u64 = 32;

pub(super) struct General;

impl Engine for General {
    fn name(&self) -> &'static str {
        "general"
    }

    fn whole<'a>(&self, job: &'a Job) -> Offer<'a, Table> {
        job.game.rule.as_ref().ok_or("a closure cannot be evaluated in batches")?;
        let cost = cost::of_game(job);
        bid(cost, move || match job.column {
            Column::Grundy => whole::values(job, cost.growth),
            Column::Outcome => whole::outcomes(job, cost.growth),
        })
    }

    fn values<'a>(&self, job: &'a Job, part: &'a Part) -> Offer<'a, Box<dyn ValueSource + 'a>> {
        bid(cost::of_part(job, part), move || Ok(Box::new(Listed::new(job, [part])) as _))
    }

    fn outcomes<'a>(&self, job: &'a Job, part: &'a Part) -> Offer<'a, Box<dyn OutcomeSource + 'a>> {
        bid(cost::of_part(job, part), move || Ok(Box::new(Listed::new(job, [part])) as _))
    }
}

struct Listed<'a> {
    job: &'a Job<'a>,
    listings: Listings,
    /// Members run through so far.
    steps: u64,
    /// The listed block, which starts at heap `start`, in chunks of `1 << shift` heaps.
    chunks: Vec<Chunk>,
    start: u64,
    shift: u32,
    pace: Pace,
    /// Every value recorded so far, or-ed together: a bound on any sum of them.
    value_bits: u32,
}

impl<'a> Listed<'a> {
    fn new<'p>(job: &'a Job, parts: impl IntoIterator<Item = &'p Part>) -> Listed<'a> {
        let (listings, chunks) = (Listings::of(parts), Vec::new());
        Listed {
            job,
            listings,
            steps: 0,
            chunks,
            start: 0,
            shift: 0,
            pace: Pace::FIRST,
            value_bits: 1,
        }
    }

    fn list(&mut self, rest: Range<u64>, known: &(impl Known + ?Sized)) -> Result<u64> {
        let (job, pace, value_bits, block) = (self.job, self.pace, self.value_bits, rest.start);
        let (heaps, length) = pace.lengths(job, block);
        let (end, words) = (rest.end.min(block + heaps), pace.words(value_bits));
        if end > self.listings.end() {
            let (from, budget) = (job.game.from, LEAST_BUDGET + self.steps / BUDGET_SHARE);
            self.listings.narrow(
                from,
                (end + (end - from) / 4).min(job.bound + 1),
                budget.min(MOST_STEPS),
            );
        }
        let lister =
            Lister { job, listings: &self.listings, block, known, value_bits, words, budget: None };
        let firsts: Vec<u64> = (block..end).step_by(length as usize).collect();
        let firsts = firsts.into_par_iter().with_min_len(pace.chunks_a_task(length));
        // Of several errors, that of the smallest heap is returned.
        let listed: Vec<_> =
            firsts.map(|first| lister.list(first..end.min(first + length))).collect();
        let (chunks, loads): (Vec<_>, Vec<Load>) = listed.into_iter().collect::<Result<_>>()?;
        self.steps += loads.iter().map(|load| load.steps).sum::<u64>();
        let recent = &loads[loads.len() / 2..];
        self.pace = Pace::after(recent.iter().copied().sum(), recent.len() as u64 * length);
        (self.start, self.shift, self.chunks) = (block, length.ilog2(), chunks);
        Ok(end)
    }

    #[inline]
    fn lane(&self, heap: u64) -> (&Chunk, usize) {
        let index = (heap - self.start) as usize;
        (&self.chunks[index >> self.shift], index & ((1 << self.shift) - 1))
    }
}

impl ValueSource for Listed<'_> {
    fn prepare(&mut self, rest: Range<u64>, values: &Cells) -> Result<u64> {
        with_cells!(values, cells => self.list(rest, cells.as_slice()))
    }

    fn mark(&mut self, heap: u64, values: &Cells, seen: &mut Seen) {
        let (chunk, lane) = self.lane(heap);
        with_cells!(values, cells => chunk.mark(lane, heap, cells, seen));
    }

    fn has_move(&mut self, heap: u64) -> bool {
        let (chunk, lane) = self.lane(heap);
        chunk.has_move(lane)
    }

    fn record(&mut self, _heap: u64, value: u32) {
        self.value_bits |= value;
    }
}

impl OutcomeSource for Listed<'_> {
    fn prepare(&mut self, rest: Range<u64>, losing: &Bits) -> Result<u64> {
        self.list(rest, losing)
    }

    fn reaches_loser(&mut self, heap: u64, losing: &Bits) -> bool {
        let (chunk, lane) = self.lane(heap);
        chunk.reaches_loser(lane, heap, recent_losers(heap, losing), losing)
    }

    fn has_move(&mut self, heap: u64) -> bool {
        ValueSource::has_move(self, heap)
    }
}
