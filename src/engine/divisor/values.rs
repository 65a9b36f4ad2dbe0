//! The Grundy values of a whole game, a segment at a time.
//!
//! Values often depend only on a residue and on how often a small prime divides the heap, and
//! then nearly repeat after a multiple of a high power of that prime. The segment is guessed to be
//! such a copy. Threads sieve all its moves, each heap's mex is compared with its guess, and the
//! few that differ are repaired in order. Without a good guess, the plain sieve takes over.

use std::ops::Range;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::mix::{Mix, budget};
use super::sieve::{Sieve, chunk_len};
use crate::engine::{Seen, ValueSource};
use crate::error::Result;
use crate::table::{Cells, Table};

/// The heaps before the first guess, and the latest heaps on which a shift is tried.
const EVIDENCE: usize = 1 << 12;
/// A long segment keeps the threads busy, and a short one wastes little when its guess fails.
const SEGMENT_CHUNKS: u64 = 128;
/// Guessing needs every value to be below this: a set of them, and its mex, fit 32 bits.
const SMALL: u8 = 31;
/// A shift is a multiplier up to this times a power of one of the bases.
const MOST_MULTIPLIER: u64 = 15;
const BASES: [u64; 4] = [2, 3, 5, 6];

pub(super) fn table(mix: &Mix) -> Result<Table> {
    let (job, from) = (mix.job, mix.job.game.from);
    let mut values = Cells::zeros(job.bound + 1);
    values.set(from, job.game.misere.into());
    let mut sieves: Vec<_> = mix.parts.iter().map(|moves| Sieve::new(job, moves.clone())).collect();
    let (mut start, mut all_small) = (from + 1, true);
    while start <= job.bound {
        let len = start.clamp(1, SEGMENT_CHUNKS * chunk_len(job, start));
        let end = (start + len).min(job.bound + 1);
        let mut settled = start;
        if let Cells::U8(cells) = &mut values
            && all_small
            && start - from >= job.block(EVIDENCE) as u64
        {
            settled = speculate(mix, cells, start..end)?;
        }
        all_small &= sieve(mix, &mut sieves, &mut values, settled..end)? < SMALL.into();
        job.report(end, 1.0)?;
        start = end;
    }
    Ok(Table::from_values(from, values))
}

/// Whether any option of a heap can be above half of it.
pub(super) fn needs_guess(mix: &Mix) -> bool {
    mix.takes_divisors() || !mix.amounts.is_empty()
}

/// The shift under which the last of `cells` repeat best, and the share of them that differ.
pub(super) fn best_shift(cells: &[u8]) -> Option<(usize, f64)> {
    let recent = &cells[cells.len() - EVIDENCE.min(cells.len() / 4)..];
    let most = cells.len() as u64 / 2;
    let shifts = (1..=MOST_MULTIPLIER.min(most)).flat_map(|multiplier| {
        BASES.map(|base| (multiplier * base.pow((most / multiplier).ilog(base))) as usize)
    });
    let misses = |shift: usize| {
        let earlier = &cells[cells.len() - recent.len() - shift..];
        recent.iter().zip(earlier).filter(|(now, then)| now != then).count()
    };
    let (shift, misses) = shifts.map(|shift| (shift, misses(shift))).min_by_key(|fit| fit.1)?;
    Some((shift, misses as f64 / recent.len().max(1) as f64))
}

/// Returns the first of `heaps` that is not final. All before it are small.
fn speculate(mix: &Mix, cells: &mut [u8], heaps: Range<u64>) -> Result<u64> {
    let (start, end) = (heaps.start as usize, heaps.end as usize);
    if !needs_guess(mix) {
        let found = mexes(mix, cells, &heaps)?.concat();
        cells[start..end].copy_from_slice(&found);
        return Ok(heaps.start + found.iter().take_while(|&&value| value < SMALL).count() as u64);
    }
    let most = budget(heaps.end - heaps.start);
    let Some((shift, _)) = best_shift(&cells[..start])
        .filter(|fit| fit.1 * heaps.clone().count() as f64 <= most as f64)
    else {
        return Ok(heaps.start);
    };
    for first in (start..end).step_by(shift) {
        cells.copy_within(first - shift..end.min(first + shift) - shift, first);
    }
    let found = mexes(mix, cells, &heaps)?;
    let chunks = found.iter().zip(cells[start..end].chunks(found[0].len()));
    let chunks = chunks.zip(heaps.clone().step_by(found[0].len()));
    let suspects = chunks.filter(|((found, guessed), _)| found != guessed).flat_map(
        |((found, guessed), first)| {
            (0..found.len()).filter(|&at| found[at] != guessed[at]).map(move |at| first + at as u64)
        },
    );
    // The repair gives up before it would pass the last of these.
    let suspects = suspects.take(most + 1).collect();
    mix.repair(&heaps, suspects, |heap, options| {
        let seen = options.iter().fold(0, |seen, &option| seen | 1 << cells[option as usize]);
        let value = Some(mex(seen, mix.job.game.misere)).filter(|&value| value < SMALL)?;
        Some(std::mem::replace(&mut cells[heap as usize], value) != value)
    })
}

/// For each chunk of `heaps`, the values that follow from what `cells` say of the options.
fn mexes(mix: &Mix, cells: &[u8], heaps: &Range<u64>) -> Result<Vec<Vec<u8>>> {
    // Without lists to hold, the cache has room for longer chunks.
    let (job, len) = (mix.job, 2 * chunk_len(mix.job, heaps.start));
    let chunk = |seen: &mut Vec<u32>, index: u64| {
        let first = heaps.start + index * len;
        job.control.check()?;
        seen.clear();
        seen.resize(len.min(heaps.end - first) as usize, 0);
        dispatch!(job.level, _simd => chunk_mexes(mix, cells, first, seen))
    };
    let count = (heaps.end - heaps.start).div_ceil(len);
    (0..count).into_par_iter().map_init(Vec::new, chunk).collect()
}

#[inline(always)]
fn chunk_mexes(mix: &Mix, cells: &[u8], first: u64, seen: &mut [u32]) -> Result<Vec<u8>> {
    let (game, heaps) = (mix.job.game, first..first + seen.len() as u64);
    for moves in &mix.parts {
        moves.for_each_run(
            &heaps,
            None,
            #[inline(always)]
            |mut run| {
                (run.heap, run.end) = (run.heap - first, run.end - first);
                let seen = &mut seen[..run.end as usize];
                for (at, option) in run {
                    seen[at as usize] |= 1 << cells[option as usize];
                }
            },
        )?;
    }
    for &amount in &mix.amounts {
        let least = (game.from + amount).max(first);
        if least < heaps.end {
            let pairs = seen[(least - first) as usize..]
                .iter_mut()
                .zip(&cells[(least - amount) as usize..]);
            pairs.for_each(|(seen, &value)| *seen |= 1 << value);
        }
    }
    Ok(seen.iter().map(|&seen| mex(seen, game.misere)).collect())
}

#[inline(always)]
fn mex(seen: u32, misere: bool) -> u8 {
    seen.trailing_ones() as u8 + u8::from(misere && seen == 0)
}

/// Works out `heaps` in order, and returns their largest value.
fn sieve(mix: &Mix, sieves: &mut [Sieve], values: &mut Cells, heaps: Range<u64>) -> Result<u32> {
    let (job, mut seen) = (mix.job, Seen::default());
    let (mut start, mut largest) = (heaps.start, 0);
    while start < heaps.end {
        let mut end = heaps.end;
        for sieve in sieves.iter_mut() {
            end = sieve.prepare(start..end, values)?;
        }
        for heap in start..end {
            sieves.iter_mut().for_each(|sieve| sieve.mark(heap, values, &mut seen));
            mix.fixed_options(heap).for_each(|option| seen.insert(values.get(option)));
            let mut value = seen.next_absent(0);
            if job.game.misere && value == 0 {
                value = (!mix.has_move(sieves, heap)).into();
            }
            seen.clear();
            values.set(heap, value);
            largest = largest.max(value);
        }
        job.report(end, 1.0)?;
        start = end;
    }
    Ok(largest)
}
