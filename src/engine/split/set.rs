//! A set of Grundy values that only grows.

use std::ops::Range;

use crate::engine::Seen;
use crate::numbers::flag_words;

#[derive(Clone, Default)]
pub(super) struct ValueSet {
    words: Vec<u64>,
    /// The longest run of full words met so far, so that a search need not cross it again.
    full: Range<usize>,
}

impl ValueSet {
    /// The values whose flag is 1. The other flags are 0.
    pub(super) fn from_flags(flags: &[u8]) -> ValueSet {
        ValueSet { words: flag_words(flags).collect(), full: 0..0 }
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    /// The values from `64 * index` on.
    #[inline]
    pub(super) fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.full = 0..0;
    }

    #[inline]
    pub(super) fn insert(&mut self, value: u32) {
        let index = value as usize / 64;
        self.reach(index + 1);
        self.words[index] |= 1 << (value % 64);
    }

    #[inline]
    pub(super) fn extend(&mut self, other: &ValueSet) {
        self.reach(other.words.len());
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    #[inline]
    pub(super) fn show(&self, seen: &mut Seen) {
        self.words.iter().enumerate().for_each(|(index, &word)| seen.insert_word(index, word));
    }

    /// The least value from `start` on that is not a member.
    pub(super) fn next_absent(&mut self, start: u32) -> u32 {
        let first = start as usize / 64;
        let (mut index, mut free) = (first, !self.word(first) & u64::MAX << (start % 64));
        while free == 0 {
            index = if self.full.contains(&(index + 1)) { self.full.end } else { index + 1 };
            free = !self.word(index);
        }
        if (first + 1..index).len() > self.full.len() {
            self.full = first + 1..index;
        }
        index as u32 * 64 + free.trailing_zeros()
    }

    #[inline]
    fn reach(&mut self, words: usize) {
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }
}
