//! A whole subtraction game, one value at a time.
//!
//! The heaps of value v are those without a smaller value that reach no other heap of value v.
//! So each value is a win/lose problem on the heaps that the smaller values have left open.

use std::ops::Range;

use rayon::prelude::*;

use super::layer::{Finished, Layer, Open};
use super::moves::Moves;
use super::strike::ones;
use super::workshop::Workshop;
use crate::engine::{Job, driver};
use crate::error::Result;
use crate::game::FixedSet;
use crate::numbers::Bits;
use crate::table::{Cell, Cells, Column, Table, with_cells};

/// The words whose heaps one thread writes into the table at a time.
const STORE_WORDS: usize = 1 << 10;

/// `growth` is the power of the bound that time is expected to grow as.
pub(super) fn table(job: &Job, set: &FixedSet, growth: f64) -> Result<Table> {
    let moves = Moves::new(set, job.bound - job.game.from, &job.control)?;
    let mut layers = Layers::new(job, &moves, job.game.from..job.bound + 1);
    // Inside the pool, where handing out the tiles of a short stage is cheap.
    rayon::scope(|_| match job.column {
        Column::Outcome => {
            layers.next(|heap| job.report(heap.min(job.bound), growth))?;
            Ok(Table::from_losing(job.game.from, Bits::from_words(layers.plane, job.bound + 1)))
        }
        Column::Grundy => {
            let (mut values, mut valued) = (Cells::zeros(job.bound + 1), 0);
            while !layers.is_complete() {
                let finished = layers.next(|_| job.control.check())?;
                if layers.value > values.capacity() {
                    driver::check_room(job, &values, layers.value)?;
                    values.widen(layers.value, values.len());
                }
                layers.store(&finished, &mut values);
                valued += layers.close(&finished);
                job.control.advance(valued as f64 / job.heaps())?;
            }
            Ok(Table::from_values(job.game.from, values))
        }
    })
}

pub(super) struct Layers<'a> {
    shop: Workshop<'a>,
    /// From the least heap without a value to the end of the table.
    heaps: Range<u64>,
    /// Heaps below this cannot have the value 0: in misère play, those without a move.
    least_loser: u64,
    value: u32,
    /// The heaps of `value`, between `next` and `close`; otherwise clear.
    pub(super) plane: Vec<u64>,
    /// The heaps of smaller values; empty until there are any.
    taken: Vec<u64>,
}

impl<'a> Layers<'a> {
    pub(super) fn new(job: &'a Job, moves: &'a Moves, heaps: Range<u64>) -> Layers<'a> {
        let from = heaps.start;
        Layers {
            shop: Workshop::new(job, moves),
            // Value 1 then takes them unprompted, as they are its first open heaps.
            least_loser: if job.game.misere { from + moves.least } else { from },
            value: 0,
            plane: vec![0; heaps.end.div_ceil(64) as usize],
            heaps,
            taken: Vec::new(),
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.heaps.is_empty()
    }

    /// Finds the heaps of the present value.
    pub(super) fn next(&mut self, progress: impl Fn(u64) -> Result<()>) -> Result<Finished> {
        let start = if self.value == 0 { self.least_loser } else { self.heaps.start };
        let open = Open { heaps: start..self.heaps.end, taken: &self.taken };
        Layer::run(&self.shop, open, &mut self.plane, progress)
    }

    fn store(&self, finished: &Finished, values: &mut Cells) {
        fn store<C: Cell>(cells: &mut [C], heaps: impl Iterator<Item = u64>, value: u32) {
            heaps.for_each(|heap| cells[heap as usize] = C::narrow(value));
        }
        let value = self.value;
        with_cells!(values, cells => match &finished.all {
            _ if value == 0 => {}
            Some(all) => store(cells, all.iter().copied(), value),
            None => {
                let blocks = cells.par_chunks_mut(STORE_WORDS * 64).zip(self.plane.par_chunks(STORE_WORDS));
                blocks.for_each(|(cells, words)| store(cells, ones(0, words.iter().copied()), value));
            }
        });
    }

    /// Takes the heaps just found out of play, counts them, and moves on to the next value.
    pub(super) fn close(&mut self, finished: &Finished) -> u64 {
        if self.taken.is_empty() {
            self.taken = vec![0; self.plane.len()];
        }
        let take = |taken: &mut u64, found: &mut u64| {
            *taken |= *found;
            u64::from(std::mem::take(found).count_ones())
        };
        let count = match &finished.all {
            Some(all) => {
                let words = all.iter().map(|heap| (heap / 64) as usize);
                words.map(|i| take(&mut self.taken[i], &mut self.plane[i])).sum::<u64>()
            }
            None => {
                let words =
                    self.taken.par_iter_mut().zip(&mut self.plane).with_min_len(STORE_WORDS);
                words.map(|(taken, found)| take(taken, found)).sum()
            }
        };
        self.value += 1;
        let first = (self.heaps.start / 64) as usize;
        let mut open = ones(first, self.taken[first..].iter().map(|taken| !taken));
        self.heaps.start = open.find(|&heap| heap >= self.heaps.start).unwrap_or(self.heaps.end);
        count
    }
}
