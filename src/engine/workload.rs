//! How much work it is to list every option of every heap, judged from a few heaps of each size.

use std::ops::Range;

use super::{Cost, Job};

/// Each probe is at heaps this many times larger than the last.
const STRIDE: u64 = 6;
/// Probing stops at heaps that take this many nanoseconds; the rest is extrapolated.
const ENOUGH: f64 = 20_000.0;

/// The work for an average heap.
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    /// Members run through.
    pub(super) steps: f64,
    /// Nanoseconds, divided as in `Cost`.
    pub(super) serial: f64,
    pub(super) parallel: f64,
}

/// The work for the whole table.
pub(super) struct Workload {
    pub(super) steps: f64,
    /// Without memory.
    pub(super) cost: Cost,
}

impl Workload {
    /// `probe` tries some of the largest of the heaps that it is given, or fails.
    pub(super) fn extrapolate(
        job: &Job,
        mut probe: impl FnMut(Range<u64>) -> Option<Probe>,
    ) -> Workload {
        let (from, span) = (job.game.from, job.bound - job.game.from);
        let sizes = std::iter::successors(Some(span), |size| (*size >= 64).then(|| size / STRIDE));
        let mut probes: Vec<(f64, Probe)> = Vec::new();
        for size in sizes.filter(|size| *size > 0).collect::<Vec<_>>().into_iter().rev() {
            // Off the round numbers, whose digits and factors are unusual.
            let Some(work) = probe(from + size / 2 + 1..from + size - size / 13 + 1) else { break };
            probes.push((size as f64, work));
            if probes.len() > 1 && work.serial + work.parallel > ENOUGH {
                break;
            }
        }
        let (size, work) = probes.last().copied().unwrap_or((1.0, Probe::default()));
        // The slope over the last two strides, since one alone is noisy for divisors and digits.
        let (earlier_size, earlier) =
            probes.get(probes.len().saturating_sub(3)).copied().unwrap_or((size, work));
        let slope = ((work.steps + 1.0) / (earlier.steps + 1.0)).log(size / earlier_size);
        // A jump from next to nothing is a guard that has opened, not a steep curve.
        let steepest = if earlier.steps < 1.0 { 1.0 } else { 3.0 };
        let slope = if slope.is_finite() { slope.clamp(0.0, steepest) } else { 0.0 };
        let scale = job.heaps() * (span.max(1) as f64 / size).powf(slope) / (1.0 + slope);
        let [serial, parallel] = [work.serial, work.parallel].map(|time| time * scale * 1e-9);
        let cost = Cost { serial, parallel, bytes: 0.0, growth: 1.0 + slope };
        Workload { steps: work.steps * scale, cost }
    }
}
