//! What a code will cost, judged from the first heaps.

use super::classes::{Grouping, LISTED};
use super::cuts::{Cuts, SEARCH_SPEEDUP};
use super::digits::Digits;
use super::pairs::Repeat;
use super::planes::{BLOCK, PLANE_BYTES};
use super::source::{LISTED_BLOCKS, LOW_BITS, suits_planes};
use crate::engine::{Cost, Job};
use crate::table::Table;

/// Seconds for a heap whose sets are at hand.
const HEAP: f64 = 45e-9;
/// Seconds to list one cut.
const CUT: f64 = 0.8e-9;
/// Seconds to try one heap as the smallest of three.
const ASIDE: f64 = 2e-9;
/// Seconds to find one value among the moves that leave three heaps.
const TRIPLE_VALUE: f64 = 8e-9;
/// Seconds for a heap's questions to the planes or the classes.
const QUESTIONS: f64 = 110e-9;
/// Seconds for a heap and each value, on planes.
const ROW: f64 = 3e-9;
/// Seconds for a heap and each member of the smaller classes.
const MEMBER: f64 = 0.7e-9;
/// Whole searches that a heap needs without a sparse space.
const SEARCHES: f64 = 14.0;

pub(super) fn estimate(job: &Job, digits: &Digits, cuts: Cuts) -> Cost {
    if digits.code.most_heaps() < 2 {
        return Cost { serial: job.heaps() * HEAP, growth: 1.0, ..Cost::default() };
    }
    if job.heaps() <= (LISTED_BLOCKS * BLOCK) as f64 {
        return listing(job, digits, None, job.heaps().sqrt());
    }
    let with_repeat = |sample| (sample, Repeat::find(sample, cuts));
    // The rare heaps of a sparse space can take tens of thousands of heaps to die out, or to return.
    let judged = match job.sample().map(with_repeat) {
        settled @ Some((_, Some(_))) => settled,
        open => job.long_sample().map(with_repeat).or(open),
    };
    match judged {
        Some((sample, None)) if !digits.need_sets() => {
            searching(job.heaps(), sample, &digits.fixed.two, cuts)
        }
        _ => listing(job, digits, judged.and_then(|(_, repeat)| repeat), job.largest_value()),
    }
}

/// The cost with each total's whole set, for values up to `max`.
fn listing(job: &Job, digits: &Digits, repeat: Option<Repeat>, max: f64) -> Cost {
    let heaps = job.heaps();
    let (cuts, asides, growth) = match repeat {
        Some(repeat) => (0.0, (repeat.start + repeat.length) as f64, 1.0),
        None => (heaps / 4.0, heaps / 6.0, 2.0),
    };
    let (mut each, mut bytes) = (HEAP, 0.0);
    if digits.code.most_heaps() == 3 {
        each += QUESTIONS + asides * ASIDE + max * TRIPLE_VALUE;
        bytes = heaps * (16.0 + max / 4.0);
    }
    Cost { serial: heaps * each, parallel: heaps * cuts * CUT, bytes, growth }
}

/// The cost on planes or classes, if the smaller classes go on growing as in `sample`.
fn searching(heaps: f64, sample: &Table, takes: &[usize], cuts: Cuts) -> Cost {
    let values = sample.values().expect("a sample has Grundy values");
    let (max, end) = (sample.summary().max, sample.bound() as usize + 1);
    let on_planes = suits_planes(max as u32, sample.len() as usize);
    let masks = if on_planes { &[u32::MAX][..] } else { &LOW_BITS };
    let grouping = Grouping::best(masks, cuts.least..end, takes, values, |_, effort| effort);
    let members_to = |end| grouping.effort(cuts.least..end, takes, values).1 + 1.0;
    let (half, whole) = (members_to(cuts.least.midpoint(end)), members_to(end));
    let growth = (whole / half).log2().clamp(0.0, 1.0);
    // An average heap lies half way.
    let scale = (heaps / 2.0 / sample.len() as f64).max(1.0).powf(growth);
    // Classes that keep pace with the table are not walked to their end, and searches come on top.
    let surcharge = 1.0 + 2.0 * growth.powi(4);
    let (walk, takes) = (whole * scale * surcharge * MEMBER, takes.len() as f64);
    let search = heaps / 4.0 * CUT * (SEARCHES * takes / SEARCH_SPEEDUP as f64).min(1.0);
    let (serial, work) = (heaps * QUESTIONS, heaps * walk.min(search));
    let growth = if walk < search { 1.0 + growth } else { 2.0 };
    let mirror = heaps * if on_planes { 2.0 } else { 4.0 };
    if on_planes {
        let max = (max + 1) as f64 * scale.cbrt();
        let bytes = mirror
            + (heaps * max / 4.0).min(PLANE_BYTES as f64)
            + 16.0 * heaps.min(max * LISTED as f64);
        Cost { serial, parallel: work + heaps * max * takes * ROW, bytes, growth }
    } else {
        Cost {
            serial: serial + work,
            parallel: 0.0,
            bytes: mirror + 16.0 * heaps.min(32.0 * LISTED as f64),
            growth,
        }
    }
}
