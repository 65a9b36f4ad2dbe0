//! Options that form an arithmetic progression of heaps.

use std::ops::Range;

use super::options::grows;
use super::{FixedSet, Game, Part, Shape, Verb};
use crate::error::Result;
use crate::rule::{Batch, Expr, Var};

/// `take first..last by step except holes`, or `to first..last by step`.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub(crate) verb: Verb,
    /// An expression in n.
    pub(crate) first: Expr,
    /// An expression in n, or `None` for no end.
    pub(crate) last: Option<Expr>,
    /// At least 1.
    pub(crate) step: u64,
    /// Amounts that may not be taken. `None` when the verb is `To`.
    pub(crate) holes: Option<FixedSet>,
}

/// The heaps `low`, `low + step`, …, `high`. There are none if `low > high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HeapRange {
    pub(crate) low: u64,
    pub(crate) high: u64,
}

impl HeapRange {
    pub(crate) const EMPTY: HeapRange = HeapRange { low: 1, high: 0 };

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.low > self.high
    }
}

impl Window {
    /// [`clip`](Self::clip) at each of `heaps`. The usual case, a step of 1, takes no branch.
    fn clip_all(
        &self,
        from: i64,
        heaps: &[i64],
        firsts: &[i64],
        lasts: &[i64],
    ) -> Result<Vec<HeapRange>> {
        let lanes =
            || heaps.iter().zip(firsts).zip(lasts).map(|((&n, &first), &last)| (n, first, last));
        let range = |low: i64, high: i64| {
            if low > high {
                HeapRange::EMPTY
            } else {
                HeapRange { low: low as u64, high: high as u64 }
            }
        };
        Ok(match (self.step, self.verb) {
            (1, Verb::Take) => lanes()
                .map(|(n, first, last)| range((n - last.max(0)).max(from), n - first.max(1)))
                .collect(),
            (1, Verb::To) if lanes().all(|(n, _, last)| last <= n) => {
                lanes().map(|(n, first, last)| range(first.max(from), last.min(n - 1))).collect()
            }
            _ => {
                let mut spans = Vec::with_capacity(heaps.len());
                for (n, first, last) in lanes() {
                    spans.push(self.clip(n, from, first, last)?);
                }
                spans
            }
        })
    }

    /// The legal part of the progression from `first` to `last` at heap `n`.
    #[inline]
    fn clip(&self, n: i64, from: i64, first: i64, last: i64) -> Result<HeapRange> {
        let step = self.step;
        // The last member up to `limit`, which is at least `first`.
        let down = |limit: i64| {
            if step == 1 { limit } else { limit - (limit.abs_diff(first) % step) as i64 }
        };
        let (least, most) = if self.verb == Verb::Take { (1, n - from) } else { (from, n - 1) };
        if self.verb == Verb::To && first <= last && down(last) > n {
            return Err(grows(
                &self.last.as_ref().unwrap_or(&self.first).span,
                n as u64,
                down(last),
            ));
        }
        if first > last.min(most) || last < least {
            return Ok(HeapRange::EMPTY);
        }
        let start =
            if first >= least { first } else { down(least - 1).saturating_add(step as i64) };
        let end = down(last.min(most));
        Ok(match self.verb {
            _ if start > end => HeapRange::EMPTY,
            Verb::Take => HeapRange { low: (n - end) as u64, high: (n - start) as u64 },
            Verb::To => HeapRange { low: start as u64, high: end as u64 },
        })
    }
}

impl Part {
    /// The options that this window gives each of `heaps`, holes included.
    pub(crate) fn spans(
        &self,
        game: &Game,
        heaps: Range<u64>,
        batch: &mut Batch,
    ) -> Result<Vec<HeapRange>> {
        let len = (heaps.end - heaps.start) as usize;
        let Shape::Window(window) = &self.shape else { return Ok(vec![HeapRange::EMPTY; len]) };
        let mut active: Vec<i64> =
            (heaps.start.max(game.from + 1) as i64..heaps.end as i64).collect();
        if let Some(guard) = &self.guard {
            let mut holds = batch.numbers(guard, &[(Var::HEAP, &active)])?.into_iter();
            active.retain(|_| holds.next() != Some(0));
        }
        let columns = [(Var::HEAP, active.as_slice())];
        let firsts = batch.numbers(&window.first, &columns)?;
        let lasts = match &window.last {
            Some(last) => batch.numbers(last, &columns)?,
            None => vec![i64::MAX; active.len()],
        };
        let clipped = window.clip_all(game.from as i64, &active, &firsts, &lasts)?;
        if clipped.len() == len {
            return Ok(clipped);
        }
        let mut spans = vec![HeapRange::EMPTY; len];
        for (n, span) in active.into_iter().zip(clipped) {
            spans[(n as u64 - heaps.start) as usize] = span;
        }
        Ok(spans)
    }
}
