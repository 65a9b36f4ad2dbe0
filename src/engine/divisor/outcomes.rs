//! The win/lose table of a whole game, in rounds that double the table.
//!
//! Leaving a divisor at least halves a heap, so within a round those options are all known, and
//! each loser marks its multiples. The other moves go by a guess, or else by the plain sieve.

use std::ops::Range;

use rayon::prelude::*;

use super::marks::Marks;
use super::mix::Mix;
use super::pattern::Guess;
use super::sieve::Sieve;
use crate::engine::OutcomeSource;
use crate::error::Result;
use crate::game::Verb;
use crate::numbers::{Bits, ones};
use crate::table::Table;

/// The heaps before the first guess.
const FIRST_ROUND: usize = 1 << 12;
/// Heaps whose multiples are marked at once: their bits fit the second-level cache.
const CHUNK: usize = 1 << 21;

pub(super) fn table(mix: &Mix) -> Result<Table> {
    let (job, from) = (mix.job, mix.job.game.from);
    let mut losing = Bits::new(job.bound + 1);
    if !job.game.misere {
        losing.set(from);
    }
    let mut start = (from + 1).next_multiple_of(job.block(FIRST_ROUND) as u64).min(job.bound + 1);
    sieve(mix, &mut losing, from + 1..start, false)?;
    while start <= job.bound {
        let end = (2 * start).min(job.bound + 1);
        let mut settled = start;
        if let Some(guess) = Guess::new(mix, &losing, start..end) {
            mark_multiples(mix, &mut losing, start..end)?;
            settled = guess.settle(&mut losing)?;
            if settled < end {
                settled = settled / 64 * 64;
                losing.words_mut()[(settled / 64) as usize..end.div_ceil(64) as usize].fill(0);
            }
        }
        // In misère play the moves to winners count too, and only the sieve sees them.
        let marked = settled < end && !job.game.misere;
        if marked {
            mark_multiples(mix, &mut losing, settled..end)?;
        }
        sieve(mix, &mut losing, settled..end, marked)?;
        start = end;
    }
    // Whole words were written, so the last may run past the bound.
    (start..start.next_multiple_of(64)).for_each(|beyond| losing.clear(beyond));
    Ok(Table::from_losing(from, losing))
}

/// Sets the bits of the heaps that can leave a divisor that loses, and clears the others.
fn mark_multiples(mix: &Mix, losing: &mut Bits, heaps: Range<u64>) -> Result<()> {
    let words = &mut losing.words_mut()[..heaps.end.div_ceil(64) as usize];
    let (finished, words) = words.split_at_mut((heaps.start / 64) as usize);
    let chunk = mix.job.block(CHUNK);
    words.par_chunks_mut(chunk / 64).enumerate().try_for_each(|(index, words)| {
        let first = heaps.start + (index * chunk) as u64;
        // A write comes first: a fresh page that is read first is mapped twice, which stops all threads.
        words.fill(0);
        let mut marks = Marks { heaps: first..heaps.end.min(first + chunk as u64), words };
        mix.parts_that(Verb::To).try_for_each(|moves| marks.mark_all(moves, Some(finished)))?;
        mix.job.control.check()
    })
}

/// Works out `heaps` in order. Their bits are clear, or else `marked` by [`mark_multiples`].
fn sieve(mix: &Mix, losing: &mut Bits, heaps: Range<u64>, marked: bool) -> Result<()> {
    let job = mix.job;
    let parts = mix.parts.iter().filter(|moves| !marked || moves.verb == Verb::Take);
    let mut sieves: Vec<Sieve> = parts.map(|moves| Sieve::new(job, moves.clone())).collect();
    let mut start = heaps.start;
    while start < heaps.end {
        let mut end = heaps.end.min(start + CHUNK as u64);
        for sieve in &mut sieves {
            end = sieve.prepare(start..end, losing)?;
        }
        for index in start / 64..end.div_ceil(64) {
            let first = 64 * index;
            let inside = u64::MAX << start.saturating_sub(first)
                & u64::MAX >> (first + 64).saturating_sub(end);
            let word = &mut losing.words_mut()[index as usize];
            let open = !*word & inside;
            *word &= !inside;
            for heap in ones(open).map(|bit| first + bit as u64) {
                if loses(mix, &mut sieves, losing, heap) {
                    losing.set(heap);
                }
            }
        }
        job.report(end, 1.0)?;
        start = end;
    }
    Ok(())
}

#[inline(always)]
fn loses(mix: &Mix, sieves: &mut [Sieve], losing: &Bits, heap: u64) -> bool {
    let wins = mix.fixed_options(heap).any(|option| losing.get(option))
        || sieves.iter_mut().any(|sieve| sieve.reaches_loser(heap, losing));
    !wins && (!mix.job.game.misere || mix.has_move(sieves, heap))
}
