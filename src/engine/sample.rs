//! The first heaps of a game, from which engines judge the rest.

use super::general::General;
use super::survey::Survey;
use super::{ENGINES, Job, reference};
use crate::table::{Column, Table};

const MOST_HEAPS: u64 = 4096;
const FEWEST_HEAPS: u64 = 32;
/// A sample is cut short until it is expected to take no longer than this.
const MOST_SECONDS: f64 = 0.004;
/// A long sample has at most this many heaps, this share of the job's, and this expected time.
const LONG_HEAPS: u64 = 1 << 15;
const LONG_SHARE: u64 = 16;
const LONG_SECONDS: f64 = 0.25;
/// Past this, even the cells below the smallest heap cost too much.
const LARGEST_FROM: u64 = 1 << 24;

/// A positive quantity for `all` heaps, if it goes on growing as it does over the first `len`, but
/// no faster than they do.
pub(super) fn extrapolate(len: u64, all: f64, of_first: impl Fn(u64) -> f64) -> f64 {
    let [early, late] = [len / 8, len].map(of_first);
    late * (all / len as f64).powf((late / early).log(8.0).clamp(0.0, 1.0))
}

fn first_values(sample: &Table, heaps: u64) -> impl Iterator<Item = u32> {
    (sample.from()..sample.from() + heaps).map(|heap| sample.get(Column::Grundy, heap))
}

impl Job<'_> {
    /// Grundy values of the first few thousand heaps; fewer for a slow rule or a small job.
    /// `None` if the rule fails there.
    pub(crate) fn sample(&self) -> Option<&Table> {
        self.sample.get_or_init(|| self.take_sample()).as_ref()
    }

    fn take_sample(&self) -> Option<Table> {
        let from = Some(self.game.from).filter(|from| *from <= LARGEST_FROM)?;
        let mut heaps = ((self.bound - from) / 8).clamp(FEWEST_HEAPS, MOST_HEAPS);
        loop {
            let job =
                Job::new(self.game, self.bound.min(from + heaps), Column::Grundy, &self.control);
            // A sample takes no sample.
            job.sample.get_or_init(|| None);
            let Some((route, cost)) =
                Survey::of(&job, &[&General]).routes(&job, None).into_iter().next()
            else {
                return reference::table(
                    &Job { bound: job.bound.min(from + FEWEST_HEAPS), ..job },
                    1.0,
                )
                .ok();
            };
            if cost.seconds() <= MOST_SECONDS {
                return route.follow(&job, 1.0).ok();
            }
            let share = (MOST_SECONDS / cost.seconds()).powf(1.0 / cost.growth).min(0.75);
            heaps = Some((heaps as f64 * share) as u64).filter(|heaps| *heaps > 0)?;
        }
    }

    /// A longer sample, by the best engines, for a long job whose cost the short one leaves open.
    pub(crate) fn long_sample(&self) -> Option<&Table> {
        let take = || {
            let heaps = ((self.bound - self.game.from) / LONG_SHARE).min(LONG_HEAPS);
            self.sample().filter(|sample| sample.len() < heaps)?;
            let job = Job::new(self.game, self.game.from + heaps, Column::Grundy, &self.control);
            let job = Job { sample: self.sample.clone(), ..job };
            job.long_sample.get_or_init(|| None);
            let (route, cost) = Survey::of(&job, ENGINES).routes(&job, None).into_iter().next()?;
            (cost.seconds() <= LONG_SECONDS).then(|| route.follow(&job, 1.0).ok())?
        };
        self.long_sample.get_or_init(take).as_ref()
    }

    /// About the largest Grundy value up to the bound, if it goes on growing as in the sample.
    pub(crate) fn largest_value(&self) -> f64 {
        self.largest_value_at(self.heaps())
    }

    /// The same for a table of `all` heaps.
    pub(crate) fn largest_value_at(&self, all: f64) -> f64 {
        let Some(sample) = self.sample() else { return 1.0 };
        extrapolate(sample.len(), all, |heaps| {
            f64::from(first_values(sample, heaps).max().unwrap_or(0) + 1)
        })
    }

    /// In a table of `all` heaps, about how many have the value of a heap drawn at random.
    pub(crate) fn crowd_at(&self, all: f64) -> f64 {
        let Some(sample) = self.sample() else { return all };
        let crowd = |heaps: u64| {
            let mut values: Vec<_> = first_values(sample, heaps).collect();
            values.sort_unstable();
            let pairs: usize = values.chunk_by(u32::eq).map(|equal| equal.len().pow(2)).sum();
            (pairs + 1) as f64 / (heaps + 1) as f64
        };
        extrapolate(sample.len(), all, crowd)
    }

    /// About the share of the heaps that lose.
    pub(crate) fn losing_share(&self) -> f64 {
        let Some(sample) = self.sample() else { return 1.0 };
        let losers =
            |heaps| first_values(sample, heaps).filter(|value| *value == 0).count() as f64 + 1.0;
        extrapolate(sample.len(), self.heaps(), losers) / self.heaps()
    }

    /// The memory that a table of Grundy values is expected to take.
    pub(crate) fn values_bytes(&self) -> f64 {
        // A small table fits at any width, and is not worth a sample.
        let largest = if self.bound < 1 << 20 { self.heaps() } else { self.largest_value() };
        self.bound as f64
            * if largest < 256.0 {
                1.0
            } else if largest < 65_536.0 {
                2.0
            } else {
                4.0
            }
    }
}
