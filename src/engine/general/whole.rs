//! A whole game by listing: the same chunks, in a mex pass of their own. For a rule with a few
//! moves a heap, the driver's calls would cost more than the moves.

use std::ops::Range;

use super::Listed;
use super::chunk::{Chunk, recent_losers};
use crate::engine::{Job, Seen, driver};
use crate::error::Result;
use crate::numbers::Bits;
use crate::table::{Cell, Cells, Table, with_cells};

pub(super) fn values(job: &Job, growth: f64) -> Result<Table> {
    let (mut listed, mut values) = (Listed::new(job, &job.game.parts), Cells::zeros(job.bound + 1));
    let (mut next, mut seen) = (job.game.from + 1, Seen::default());
    values.set(job.game.from, job.game.misere.into());
    while next <= job.bound {
        job.report(next, growth)?;
        with_cells!(&values, cells => listed.list(next..job.bound + 1, cells.as_slice()))?;
        for chunk in &listed.chunks {
            let heaps = next..next + chunk.lanes() as u64;
            while next < heaps.end {
                let pass = Pass { chunk, first: heaps.start, misere: job.game.misere };
                let stop = with_cells!(&mut values, cells => pass.run(next..heaps.end, cells, &mut seen, &mut listed.value_bits));
                next = heaps.end;
                if let Some((heap, value)) = stop {
                    driver::check_room(job, &values, value)?;
                    values.set(heap, value);
                    next = heap + 1;
                }
            }
        }
    }
    Ok(Table::from_values(job.game.from, values))
}

struct Pass<'c> {
    chunk: &'c Chunk,
    /// The heap of the chunk's first lane.
    first: u64,
    misere: bool,
}

impl Pass<'_> {
    /// Stores the values of `heaps`, but stops at one that needs wider cells and returns it.
    fn run<C: Cell>(
        &self,
        heaps: Range<u64>,
        cells: &mut [C],
        seen: &mut Seen,
        value_bits: &mut u32,
    ) -> Option<(u64, u32)> {
        let in_one_word = self.chunk.fits_one_word();
        for heap in heaps {
            let lane = (heap - self.first) as usize;
            let mut value = if in_one_word && *value_bits < u64::BITS {
                self.chunk.small_values(lane, heap, cells).trailing_ones()
            } else {
                seen.clear();
                self.chunk.mark(lane, heap, cells, seen);
                seen.next_absent(0)
            };
            if self.misere && !self.chunk.has_move(lane) {
                value = 1;
            }
            *value_bits |= value;
            if value > C::MAX {
                return Some((heap, value));
            }
            cells[heap as usize] = C::narrow(value);
        }
        None
    }
}

pub(super) fn outcomes(job: &Job, growth: f64) -> Result<Table> {
    let (mut listed, mut losing) = (Listed::new(job, &job.game.parts), Bits::new(job.bound + 1));
    let (mut next, misere) = (job.game.from + 1, job.game.misere);
    if !misere {
        losing.set(job.game.from);
    }
    while next <= job.bound {
        job.report(next, growth)?;
        listed.list(next..job.bound + 1, &losing)?;
        let mut recent = recent_losers(next, &losing);
        for chunk in &listed.chunks {
            for lane in 0..chunk.lanes() {
                let loses = !chunk.reaches_loser(lane, next, recent, &losing)
                    & (!misere || chunk.has_move(lane));
                losing.set_if(next, loses);
                recent = (recent | u64::from(loses)) << 1;
                next += 1;
            }
        }
    }
    Ok(Table::from_losing(job.game.from, losing))
}
