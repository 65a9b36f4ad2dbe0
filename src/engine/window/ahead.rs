//! Windows both of whose ends jump. The ends do not depend on values, so all are worked out first.
//!
//! A window's mex is then settled ahead of its heap, as soon as its last place is finished: at
//! that moment a value is inside exactly if its latest occurrence is.

use super::min_tree::MinTree;
use super::spans::for_each_piece;
use super::values::Tally;
use crate::engine::Job;
use crate::error::Result;
use crate::game::{HeapRange, Part};
use crate::numbers::Buckets;
use crate::table::Cell;

pub(super) struct Ahead {
    /// For each place, the heaps whose windows end there.
    ending: Buckets<u32>,
    /// For each heap, the low end of its window; once that is settled, its mex.
    lows: Vec<u32>,
    /// For each value, one more than its last place below `learnt`.
    latest: MinTree,
    learnt: u32,
    /// Each value's places, if other parts may carry the mex past this window's own.
    places: Option<Vec<Vec<u32>>>,
    /// For the heap in hand.
    span: HeapRange,
    mex: u32,
}

impl Ahead {
    /// `part` is a window with a step of 1 and no holes.
    pub(super) fn new(job: &Job, part: &Part) -> Result<Ahead> {
        let len = job.bound as usize + 1;
        let (mut lows, mut ends) = (vec![0; len], vec![0; len]);
        for_each_piece(
            &Job { control: job.control.quiet(), ..job.clone() },
            part,
            |first, spans| {
                for (span, heap) in
                    spans.iter().zip(first as usize..).filter(|(span, _)| !span.is_empty())
                {
                    (lows[heap], ends[heap]) = (span.low as u32, span.high as u32 + 1);
                }
                Ok(())
            },
        )?;
        let ending = ends
            .iter()
            .zip(0..)
            .filter_map(|(end, heap)| Some((end.checked_sub(1)? as usize, heap)));
        Ok(Ahead {
            ending: Buckets::new(len, ending),
            lows,
            latest: MinTree::new(job.level),
            learnt: job.game.from as u32,
            places: (job.game.parts.len() > 1).then(Vec::new),
            span: HeapRange::EMPTY,
            mex: 0,
        })
    }
}

impl Tally for Ahead {
    fn cover<C: Cell>(&mut self, heap: u64, span: HeapRange, cells: &[C]) -> bool {
        for place in std::mem::replace(&mut self.learnt, heap as u32)..heap as u32 {
            let value = cells[place as usize].wide();
            self.latest.set(value, place + 1);
            if let Some(places) = &mut self.places {
                places.resize_with(places.len().max(value as usize + 1), Vec::new);
                places[value as usize].push(place);
            }
            for &later in self.ending.of(place as usize) {
                let low = &mut self.lows[later as usize];
                *low = self.latest.first_at_most(0, *low);
            }
        }
        (self.span, self.mex) = (span, self.lows[heap as usize]);
        true
    }

    fn next_absent(&self, start: u32) -> u32 {
        let Some(places) = self.places.as_ref().filter(|_| start > self.mex) else {
            return self.mex;
        };
        let is_inside = |places: &&Vec<u32>| {
            let first = places.partition_point(|place| u64::from(*place) < self.span.low);
            places.get(first).is_some_and(|place| u64::from(*place) <= self.span.high)
        };
        start + places.iter().skip(start as usize).take_while(is_inside).count() as u32
    }
}
