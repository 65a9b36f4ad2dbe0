//! A plan in words: what each engine answered, and a warning before a long run.

use std::fmt::Write;

use super::planner::Plan;
use super::route::{Route, Share};
use super::survey::{Answers, NOT_ASKED, is_informative};
use super::{Cost, Engine, driver, memory};
use crate::game::{Part, Shape};
use crate::rule::{Clause, Node, Set, SetKind};
use crate::table::Column;

/// A run is announced from this many seconds or bytes on.
const LONG: f64 = 5.0;
const LARGE: f64 = (2_u64 << 30) as f64;
/// The seconds that starting and planning take, which are most of a small job.
const PLANNING: f64 = 0.004;
const PLANNING_WITH_SAMPLE: f64 = 0.018;
/// The seconds that any command then takes to go through the table.
const READING_A_BYTE: f64 = 0.5e-9;
/// Time that grows faster than the bound to this power is worth a mention.
const STEEP: f64 = 1.25;

impl Plan<'_> {
    /// Every engine's answer, with the chosen ones marked.
    pub(crate) fn explain(&self) -> String {
        let planning =
            if self.job.sample.get().is_some() { PLANNING_WITH_SAMPLE } else { PLANNING };
        let overhead = planning + driver::cost(&self.job).bytes * READING_A_BYTE;
        let what = if self.job.column == Column::Grundy { "Grundy values" } else { "outcomes" };
        let mut text = format!(
            "Plan for {what} to {}: {}.\nThe whole game:\n",
            self.bound(),
            self.price(Cost { serial: self.cost.serial + overhead, ..self.cost })
        );
        let (whole, sources) = match &self.route {
            Route::Whole(engine) => (Some(*engine), &[][..]),
            Route::Mixed(sources) => (None, sources.as_slice()),
        };
        let serving =
            |share| sources.iter().find(|(own, _)| *own == share).map(|(_, engine)| *engine);
        self.list(&mut text, &self.survey.whole, whole);
        for (index, (part, answers)) in
            self.job.game.parts.iter().zip(&self.survey.parts).enumerate()
        {
            if answers.iter().all(|(_, answer)| matches!(answer, Err(NOT_ASKED))) {
                continue;
            }
            let _ = writeln!(text, "Part {}, for the mex driver, {}:", index + 1, name(part));
            self.list(&mut text, answers, serving(Share::Part(index)));
        }
        if let Some((engine, parts, cost)) = &self.survey.joint {
            let numbers: Vec<_> = parts.iter().map(|index| (index + 1).to_string()).collect();
            let _ = writeln!(text, "Parts {} together, for the mex driver:", numbers.join(", "));
            self.list(&mut text, &vec![(*engine, Ok(*cost))], serving(Share::Joint));
        }
        text.trim_end().into()
    }

    fn list(&self, text: &mut String, answers: &Answers, chosen: Option<&dyn Engine>) {
        for (engine, answer) in answers {
            let mark =
                if chosen.is_some_and(|chosen| chosen.name() == engine.name()) { '>' } else { ' ' };
            let answer = match answer {
                Ok(cost) => self.price(*cost),
                Err(NOT_ASKED) => NOT_ASKED.into(),
                Err(reason) if is_informative(reason) => format!("declines: {reason}"),
                Err(_) => continue,
            };
            let _ = writeln!(text, "{mark} {:10} {answer}", engine.name());
        }
    }

    fn price(&self, cost: Cost) -> String {
        let seconds = cost.seconds_on(rayon::current_num_threads());
        format!("about {} and {}", duration(seconds), memory::in_words(cost.bytes))
    }

    /// What to say before a long or large run: its price, why, and what would be cheaper.
    pub(crate) fn warning(&self) -> Option<String> {
        if self.cost.seconds_on(rayon::current_num_threads()) < LONG && self.cost.bytes < LARGE {
            return None;
        }
        let mut text = format!("heaps up to {} will take {}", self.bound(), self.price(self.cost));
        if self.cost.growth > STEEP {
            let (growth, tenfold) = (self.cost.growth, 10_f64.powf(self.cost.growth));
            let _ = write!(
                text,
                "; the time grows as n^{growth:.1}, so a tenth of the bound is {tenfold:.0} times quicker"
            );
        }
        text.extend(self.advice().map(|advice| format!("; {advice}")));
        Some(text)
    }

    fn advice(&self) -> Option<&'static str> {
        let game = self.job.game;
        let listed = game
            .parts
            .iter()
            .filter(|part| matches!(part.shape, Shape::Other) && self.cost.growth > STEEP);
        let spelling = listed.filter_map(set_of).find_map(|set| {
            let is_loop = |node: &Node| matches!(node, Node::Set(Set { kind: SetKind::Loop(_), .. }));
            match set.position() {
                Some(_) => Some("every position is listed; if any cut is allowed, `split` or an `octal` code is far cheaper"),
                None => Node::Set(set).any(&is_loop).then_some(
                    "every turn of the loop is tried for every heap; a range, divisors(n), or a filter without n is far cheaper",
                ),
            }
        });
        spelling.or((self.job.column == Column::Grundy && !game.splits())
            .then_some("--outcomes is often far cheaper"))
    }
}

fn set_of(part: &Part) -> Option<&Set> {
    match &part.listing {
        Clause::Take(set) | Clause::To(set) => Some(set),
        Clause::Break(_) => None,
    }
}

fn name(part: &Part) -> String {
    let shape = match part.shape {
        Shape::Subtract(_) => "a fixed set of amounts",
        Shape::Targets(_) => "a fixed set of heaps",
        Shape::Window(_) => "a window of heaps",
        Shape::Divisors(_) => "moves over the divisors",
        Shape::Break(_) => "a take-and-break code",
        Shape::Other => "moves of no special shape",
    };
    let guard = if part.guard.is_some() { " under a condition" } else { "" };
    let text = set_of(part).map(|set| set.span.brief()).filter(|text| !text.is_empty());
    format!("{shape}{guard}{}", text.map(|text| format!(" (from `{text}`)")).unwrap_or_default())
}

fn duration(seconds: f64) -> String {
    let units = [
        (86_400.0 * 365.0, "years"),
        (86_400.0, "days"),
        (3600.0, "hours"),
        (60.0, "minutes"),
        (1.0, "s"),
    ];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds >= 1.5 * size).unwrap_or((0.001, "ms"));
    let amount = (seconds / size).max(1.0);
    // An estimate deserves two digits at most.
    let rounding = 10_f64.powf((amount.log10().floor() - 1.0).max(0.0));
    format!("{} {unit}", (amount / rounding).round() * rounding)
}
