//! What every stage of a whole game works with, and the steps that use no residues.

use fearless_simd::Level;
use rayon::prelude::*;

use super::convolve;
use super::moves::Moves;
use super::strike::{SWEEP_ADVANTAGE, live_words, ones, settle_word, shifted, strike};
use crate::control::Control;
use crate::engine::Job;
use crate::error::Result;

/// The heaps struck together. With one probe's words, they stay in the first-level cache.
const TILE: usize = 1 << 14;

/// Sweeping one word with one probe.
pub(super) const SWEEP_NANOSECONDS: f64 = 0.2;

/// Taking a guess back and starting its stage again.
const RESTART_NANOSECONDS: f64 = 50_000.0;

/// These targets are always tried by shifts: they often leave nothing for an FFT to do.
const OPENING_TARGETS: usize = 1024;

/// The targets tried on a tile between two checks for cancellation.
const TARGETS_PER_CHECK: usize = 1 << 18;

pub(super) struct Workshop<'a> {
    pub(super) moves: &'a Moves,
    pub(super) level: Level,
    pub(super) control: &'a Control,
    pub(super) tile_words: usize,
    /// The largest share of a value's heaps that may lie outside its home classes.
    pub(super) most_strays: f64,
}

impl<'a> Workshop<'a> {
    pub(super) fn new(job: &'a Job, moves: &'a Moves) -> Workshop<'a> {
        // A home heap spares a sweep of the table, and a stray one restarts a stage.
        let sweep = job.heaps() / 64.0 * SWEEP_NANOSECONDS;
        let most_strays =
            if job.forced_block.is_some() { 1.0 } else { sweep / (sweep + RESTART_NANOSECONDS) };
        Workshop {
            moves,
            level: job.level,
            control: &job.control,
            tile_words: job.block(TILE) / 64,
            most_strays,
        }
    }

    /// Calls `work` with each tile of `words` and its first word, on all cores.
    pub(super) fn for_tiles(
        &self,
        first: usize,
        words: &mut [u64],
        work: impl Fn(usize, &mut [u64]) -> Result<()> + Sync,
    ) -> Result<()> {
        if words.len() <= self.tile_words {
            return work(first, words);
        }
        let tiles = words.par_chunks_mut(self.tile_words).enumerate();
        tiles.try_for_each(|(index, tile)| work(first + index * self.tile_words, tile))
    }

    /// Clears from `open`, which starts at word `first`, the heaps with a move to one of
    /// `targets`. Those are ascending and smaller than every heap of `open`.
    pub(super) fn strike_reaching(
        &self,
        targets: &[u64],
        first: usize,
        open: &mut [u64],
    ) -> Result<()> {
        let (opening, rest) = targets.split_at(targets.len().min(OPENING_TARGETS));
        self.strike_by_shifts(opening, first, open)?;
        let (Some(low), Some(high)) = (rest.first(), rest.last()) else { return Ok(()) };
        let words = open.len().min(live_words(open) * SWEEP_ADVANTAGE);
        let by_shifts = rest.len() as f64 * words as f64 * SWEEP_NANOSECONDS;
        if convolve::nanoseconds(high - low + 1, open.len() as u64 * 64) < by_shifts {
            return convolve::strike(self.moves.bits.words(), rest, first, open, self.control);
        }
        self.strike_by_shifts(rest, first, open)
    }

    fn strike_by_shifts(&self, targets: &[u64], first: usize, open: &mut [u64]) -> Result<()> {
        if targets.is_empty() {
            return Ok(());
        }
        self.for_tiles(first, open, |first, tile| {
            targets.chunks(TARGETS_PER_CHECK).try_for_each(|targets| {
                strike(self.level, shifted(self.moves.bits.words(), targets), first, tile);
                self.control.check()
            })
        })
    }

    /// Leaves in `open`, and appends to `kept`, the heaps that reach none kept before them from
    /// `open` itself. The lower half is settled first and struck from the upper, which makes
    /// this an online convolution.
    pub(super) fn settle(&self, first: usize, open: &mut [u64], kept: &mut Vec<u64>) -> Result<()> {
        let Some(low) = open.iter().position(|&word| word != 0) else { return Ok(()) };
        let high = open.iter().rposition(|&word| word != 0).unwrap_or(low);
        let (first, open) = (first + low, &mut open[low..=high]);
        if let [word] = open {
            *word = settle_word(*word, self.moves.bits.words()[0]);
            kept.extend(ones(first, [*word]));
            return Ok(());
        }
        let (middle, known) = (open.len().next_power_of_two() / 2, kept.len());
        let (lower, upper) = open.split_at_mut(middle);
        self.settle(first, lower, kept)?;
        self.strike_reaching(&kept[known..], first + middle, upper)?;
        self.settle(first + middle, upper, kept)
    }
}
