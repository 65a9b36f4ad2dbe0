//! What the engine expects to take, judged from a trial on the first heaps.

use super::convolve;
use super::cover::Cover;
use super::members::FIRST_CHOICE;
use super::moves::Moves;
use super::strike::{SWEEP_ADVANTAGE, ones};
use super::whole::Layers;
use super::workshop::SWEEP_NANOSECONDS;
use crate::engine::{Cost, Job};
use crate::error::Result;
use crate::game::{FixedSet, Shape};
use crate::table::Column;

/// A trial of this many heaps and values takes a few milliseconds.
const TRIAL_HEAPS: u64 = 1 << 15;
const TRIAL_VALUES: u32 = 40;
/// It has fewer heaps if the set's filters would take longer than this.
const TRIAL_FILTER_SECONDS: f64 = 0.02;
const FEWEST_TRIAL_HEAPS: u64 = 256;
/// A trial ends early once its values have listed this many heaps, since those make it slow.
const TRIAL_LOAD: usize = 4096;

/// Measured on a 3 GHz core with AVX2, in nanoseconds. For each heap, a value with a wheel takes:
const WHEEL: f64 = 0.2;
/// And this more if it has listed heaps or moves between home classes, which make it irregular.
const IRREGULAR: f64 = 1.0;
/// Writing a heap's value into the table.
const STORE: f64 = 1.5;
/// Starting a value, and choosing its modulus each time that its heaps double.
const LAYER: f64 = 2000.0;
const CHOICE: f64 = 300_000.0;
/// Settling a heap of a value without a wheel.
const SETTLE: f64 = 600.0;
/// One answer from a source.
const ANSWER: f64 = 180.0;
/// A source's shifts are short, and cost this many times as much as those of a whole game.
const SHORT_SHIFTS: f64 = 4.0;
/// Trying one listed heap, times the values that a heap is asked about.
const TRY: f64 = 4.0;

/// How the first values of the game with only these moves turn out.
struct Trial {
    heaps: f64,
    /// The heaps of the values tried, and those of them in the first quarter.
    valued: f64,
    early: f64,
    values: f64,
    /// The heaps of the values that found a wheel with little load.
    wheeled: f64,
    /// The values with any load.
    irregular: f64,
    /// The share of the numbers that are moves.
    density: f64,
    has_cover: bool,
}

impl Trial {
    fn run(job: &Job, set: &FixedSet, most_values: u32) -> Result<Trial> {
        let mut heaps = TRIAL_HEAPS.min(job.heaps() as u64);
        while heaps > FEWEST_TRIAL_HEAPS && set.filter_seconds(heaps) > TRIAL_FILTER_SECONDS {
            heaps /= 2;
        }
        let moves = Moves::new(set, heaps, &job.control)?;
        let mut layers = Layers::new(job, &moves, 0..heaps);
        let [mut valued, mut early, mut values, mut wheeled, mut irregular] = [0.0; 5];
        let mut load = 0;
        while values < f64::from(most_values) && load < TRIAL_LOAD && !layers.is_complete() {
            let finished = layers.next(|_| job.control.check())?;
            let found = || ones(0, layers.plane.iter().copied());
            let start = found().next().unwrap_or(0);
            early += found().take_while(|heap| (heap - start) * 4 < heaps - start).count() as f64;
            let count = layers.close(&finished) as f64;
            if finished.all.is_none() && finished.load < 2 * FIRST_CHOICE {
                wheeled += count;
            }
            load += finished.load;
            irregular += f64::from(finished.load > 0);
            (valued, values) = (valued + count, values + 1.0);
        }
        let density = (set.count_near(job.bound) / job.heaps()).clamp(1e-9, 1.0);
        let has_cover = Cover::find(&moves).is_some();
        Ok(Trial {
            heaps: heaps as f64,
            valued,
            early,
            values,
            wheeled,
            irregular,
            density,
            has_cover,
        })
    }

    /// Nanoseconds a heap for a typical value with a wheel.
    fn by_wheel(&self) -> f64 {
        WHEEL + IRREGULAR * self.irregular / self.values
    }

    fn has_wheel(&self) -> bool {
        2.0 * self.wheeled > self.valued
    }

    /// How many of the first `heaps` heaps a typical value has.
    fn members(&self, heaps: f64) -> f64 {
        let power = ((self.valued + 1.0) / (self.early + 1.0)).log(4.0).min(1.0);
        (self.valued / self.values).max(1.0) * (heaps / self.heaps).powf(power)
    }

    /// Nanoseconds for a value with `members` among `heaps` heaps, by shifts alone.
    fn by_shifts(&self, heaps: f64, members: f64) -> f64 {
        // Each shift strikes `density` of a tile, until few enough words are left to visit.
        // Shifts overlap more than by chance, so it takes a few times as many. Counting the
        // words that are left, and waiting for other threads, take as long as the sweeps.
        let thinning = 3.0 * ((64 * SWEEP_ADVANTAGE) as f64).ln() / self.density;
        let sweeps = |shifts: f64| heaps / 64.0 * shifts * 2.0 * SWEEP_NANOSECONDS;
        let visits = members * members / 2.0 * SWEEP_ADVANTAGE as f64 * SWEEP_NANOSECONDS;
        (sweeps(thinning) + visits).min(sweeps(members / 2.0 + SWEEP_ADVANTAGE as f64))
    }
}

/// Nanoseconds for one value by online convolution: a strike across each halving of `heaps`.
fn by_convolution(heaps: f64) -> f64 {
    /// Shorter stretches are struck by shifts, at less cost.
    const SHORTEST: f64 = 65_536.0;
    /// Those shifts, and the opening ones of each longer strike, for each heap.
    const SHIFTS: f64 = 200.0;
    let halves = std::iter::successors(Some(heaps / 2.0), |half| Some(half / 2.0));
    let strikes =
        |half: f64| heaps / (2.0 * half) * convolve::nanoseconds(half as u64, half as u64);
    halves.take_while(|&half| half > SHORTEST).map(strikes).sum::<f64>() + SHIFTS * heaps
}

/// The cost of work that takes `nanoseconds(heaps)`, of which `serial` is the unshared part.
fn priced(
    job: &Job,
    set: &FixedSet,
    serial: f64,
    bytes: f64,
    nanoseconds: impl Fn(f64) -> f64,
) -> Cost {
    let seconds = 1e-9 * nanoseconds(job.heaps());
    let listing = set.bits_seconds(job.bound);
    let doubled = 1e-9 * nanoseconds(2.0 * job.heaps()) + set.bits_seconds(2 * job.bound);
    let growth = (doubled / (seconds + listing)).log2().max(1.0);
    let parallel = seconds * (1.0 - serial) + listing;
    Cost { serial: seconds * serial, parallel, bytes: bytes + job.heaps() / 8.0, growth }
}

pub(super) fn whole(job: &Job, set: &FixedSet) -> Result<Cost> {
    let grundy = job.column == Column::Grundy;
    let trial = Trial::run(job, set, if grundy { TRIAL_VALUES } else { 1 })?;
    // The first values have more than their share of the heaps.
    let members_at = |heaps: f64| match grundy && !trial.has_wheel() {
        true => trial.members(heaps).min(heaps / job.largest_value_at(heaps)),
        false => trial.members(heaps),
    };
    let members = members_at(job.heaps());
    let plane = job.bound as f64 / 8.0;
    let width = match job.heaps() / members {
        _ if trial.has_wheel() => 1.0,
        ..256.0 => 1.0,
        ..65_536.0 => 2.0,
        _ => 4.0,
    };
    let mut bytes = if grundy { 2.0 * plane + width * job.bound as f64 } else { plane };
    if !trial.has_wheel() {
        let buffers = convolve::thread_bytes(members);
        bytes += 16.0 * members + buffers * rayon::current_num_threads() as f64;
    }
    Ok(priced(job, set, 0.2, bytes, |heaps| {
        let members = members_at(heaps);
        let (values, each) = match trial.has_wheel() {
            true => (trial.values * trial.heaps / trial.valued, trial.by_wheel() * heaps),
            false => (heaps / members, trial.by_shifts(heaps, members).min(by_convolution(heaps))),
        };
        // Of many values, the typical one starts half way up.
        let each = if grundy && values > f64::from(TRIAL_VALUES) { each / 2.0 } else { each };
        let each = if trial.has_wheel() { each } else { each + SETTLE * members };
        let layer = LAYER + each + CHOICE * (members / FIRST_CHOICE as f64).log2().clamp(0.0, 4.0);
        if grundy { values * layer + STORE * heaps } else { layer }
    }))
}

pub(super) fn source(job: &Job, set: &FixedSet) -> Result<Cost> {
    /// Enough to see whether values find wheels.
    const VALUES: u32 = 4;
    /// A value's own record, and each heap in its list.
    const VALUE_BYTES: f64 = 80.0;
    const MEMBER_BYTES: f64 = 16.0;

    let grundy = job.column == Column::Grundy;
    let trial = Trial::run(job, set, if grundy { VALUES } else { 1 })?;
    let members_at = |heaps: f64| {
        if grundy { heaps / job.largest_value_at(heaps) } else { trial.members(heaps) }
    };
    // Such parts pass long runs of values, and leave few questions.
    let skips = |shape: &Shape| matches!(shape, Shape::Window(_) | Shape::Break(_));
    let few_questions = job.game.parts.iter().any(|part| skips(&part.shape));
    let (members, values) =
        (members_at(job.heaps()), if grundy { job.largest_value() } else { 1.0 });
    let listed = if trial.has_wheel() { members.min(4096.0) } else { members };
    let bytes = values * (VALUE_BYTES + MEMBER_BYTES * listed);
    Ok(priced(job, set, 0.8, bytes, |heaps| {
        let members = members_at(heaps);
        let values = if grundy { heaps / members / 2.0 } else { 1.0 };
        let by_shifts = SHORT_SHIFTS * values * trial.by_shifts(heaps, members);
        let search = match () {
            _ if trial.has_cover => 0.0,
            _ if trial.has_wheel() && (few_questions || values < 256.0) => 0.0,
            _ if few_questions => by_shifts.min(heaps * job.crowd_at(heaps) * TRY),
            _ => by_shifts,
        };
        search + heaps * if grundy { ANSWER } else { ANSWER / 12.0 }
    }))
}
