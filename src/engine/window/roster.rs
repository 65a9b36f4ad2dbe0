//! Which parts of a game form a [union](super::union), and under which modulus.

use num_integer::Integer;

use super::estimate::{self, Method};
use super::motion::Ends;
use crate::engine::Job;
use crate::game::{FixedSet, Part, Shape};

/// The largest modulus, and the largest multiple of the steps that is tried for one.
const MOST_CLASSES: u64 = 128;
const MOST_MULTIPLES: u64 = 12;
/// Every class follows a jumping window through every heap, so there may be only a few.
const MOST_CLASSES_WITH_JUMPS: u64 = 12;
/// A window is calm if its ends move no more than this many places for each heap that passes.
const CALM: f64 = 16.0;

pub(super) struct Roster<'a> {
    /// All of them, by their index in the game.
    pub(super) parts: Vec<usize>,
    pub(super) modulus: usize,
    /// Each with its step.
    pub(super) calm: Vec<(&'a Part, u64)>,
    pub(super) jumping: Option<&'a Part>,
    pub(super) targets: Vec<&'a FixedSet>,
    /// The places that the calm windows add or remove for a heap.
    pub(super) counted: f64,
    /// What working out all the ends for a heap takes.
    pub(super) ends_nanoseconds: f64,
}

struct Candidate<'a> {
    index: usize,
    part: &'a Part,
    ends: Ends,
    may_jump: bool,
}

impl<'a> Roster<'a> {
    /// The largest, if it has several parts.
    pub(super) fn of(job: &'a Job) -> Option<Roster<'a>> {
        let parts = || job.game.parts.iter().enumerate();
        let may_join = |(_, part): &(usize, &Part)| match &part.shape {
            Shape::Window(window) => window.holes.is_none(),
            Shape::Targets(_) => part.guard.is_none(),
            _ => false,
        };
        parts().filter(may_join).nth(1)?;
        let (mut windows, mut targets) = (Vec::new(), Vec::new());
        for (index, part) in parts().filter(may_join) {
            match &part.shape {
                Shape::Targets(set) => targets.push((index, set)),
                Shape::Window(window) => {
                    let ends = Ends::sample(job, part, window);
                    let method = estimate::values(job, window, &ends).0;
                    let may_jump = window.step == 1 && matches!(method, Method::Latest);
                    windows.push(Candidate { index, part, ends, may_jump });
                }
                _ => {}
            }
        }
        let steps =
            windows.iter().map(|window| window.ends.step).filter(|step| *step <= MOST_CLASSES);
        let base = steps.fold(1, |all: u64, step| {
            Some(all.lcm(&step)).filter(|all| *all <= MOST_CLASSES).unwrap_or(all)
        });
        let moduli = (1..=MOST_MULTIPLES.min(MOST_CLASSES / base)).map(|times| base * times);
        let rosters = moduli.rev().map(|modulus| Roster::under(modulus, &windows, &targets));
        rosters.max_by_key(|roster| roster.parts.len()).filter(|roster| roster.parts.len() > 1)
    }

    fn under(
        modulus: u64,
        windows: &[Candidate<'a>],
        targets: &[(usize, &'a FixedSet)],
    ) -> Roster<'a> {
        let (parts, targets) = targets.iter().copied().unzip();
        let (calm, jumping, counted, ends_nanoseconds) = Default::default();
        let mut roster = Roster {
            parts,
            modulus: modulus as usize,
            calm,
            jumping,
            targets,
            counted,
            ends_nanoseconds,
        };
        for Candidate { index, part, ends, may_jump } in windows {
            let counted = ends.counted_apart(modulus as usize);
            // A guard that the sample never saw change may yet do so, at the price of a recount.
            let is_foreseen = part.guard.is_none() || ends.is_intermittent();
            if is_foreseen && counted <= CALM * modulus as f64 {
                roster.calm.push((part, ends.step));
                roster.counted += counted;
            } else if *may_jump && roster.jumping.is_none() && modulus <= MOST_CLASSES_WITH_JUMPS {
                roster.jumping = Some(part);
            } else {
                continue;
            }
            roster.parts.push(*index);
            roster.ends_nanoseconds += ends.nanoseconds;
        }
        roster.parts.sort_unstable();
        roster
    }
}
