//! Asks every engine for its price, and puts the answers together into routes.

use std::cell::Cell;

use super::route::{Route, Share};
use super::{Cost, ENGINES, Engine, Job, driver};
use crate::error::Error;
use crate::table::Column;

const QUICKER_THAN_ASKING: f64 = 0.015;
pub(super) const NOT_ASKED: &str = "not asked, since a bid above is quicker than asking";

/// Each engine's price or refusal for one piece of work.
pub(super) type Answers = Vec<(&'static dyn Engine, Result<Cost, &'static str>)>;

/// Every answer about one job.
pub(super) struct Survey {
    pub(super) whole: Answers,
    pub(super) parts: Vec<Answers>,
    /// A bid for several parts together, with their indices.
    pub(super) joint: Option<(&'static dyn Engine, Vec<usize>, Cost)>,
}

impl Survey {
    pub(super) fn of(job: &Job, engines: &[&'static dyn Engine]) -> Survey {
        Survey::asking(job, engines, f64::NEG_INFINITY)
    }

    /// Stops asking at a bid so small that the other estimates would take longer than they could save.
    pub(super) fn until_quick(job: &Job) -> Survey {
        Survey::asking(job, ENGINES, QUICKER_THAN_ASKING)
    }

    fn asking(job: &Job, engines: &[&'static dyn Engine], enough: f64) -> Survey {
        let settled = Cell::new(false);
        let ask = |price: &dyn Fn(&dyn Engine) -> Result<Cost, &'static str>| {
            let answer = |engine| if settled.get() { Err(NOT_ASKED) } else { price(engine) };
            engines.iter().map(|engine| (*engine, answer(*engine))).collect()
        };
        let of_part = |part| {
            ask(&|engine| match job.column {
                Column::Grundy => engine.values(job, part).map(|bid| bid.cost),
                Column::Outcome => engine.outcomes(job, part).map(|bid| bid.cost),
            })
        };
        Survey {
            whole: ask(&|engine| {
                engine
                    .whole(job)
                    .map(|bid| bid.cost)
                    .inspect(|cost| settled.set(cost.seconds() <= enough))
            }),
            parts: job.game.parts.iter().map(of_part).collect(),
            joint: engines
                .iter()
                .filter(|_| job.column == Column::Grundy && !settled.get())
                .find_map(|engine| {
                    engine.joint_values(job).map(|(parts, bid)| (*engine, parts, bid.cost))
                }),
        }
    }

    /// The routes on offer, quickest first. With a `forced` engine, only those that use it.
    pub(super) fn routes(&self, job: &Job, forced: Option<&dyn Engine>) -> Vec<(Route, Cost)> {
        let allowed =
            |engine: &dyn Engine| forced.is_none_or(|forced| forced.name() == engine.name());
        let whole = bids(&self.whole)
            .filter(|(engine, _)| allowed(*engine))
            .map(|(engine, cost)| (Route::Whole(engine), cost));
        let mut routes: Vec<_> =
            whole.chain(self.mixed(job, &allowed).filter(|_| job.game.rule.is_some())).collect();
        routes.sort_by(|(_, a), (_, b)| a.seconds().total_cmp(&b.seconds()));
        routes
    }

    /// The cheapest source for each part, among those `preferred` if one of them bids.
    fn mixed(&self, job: &Job, preferred: &dyn Fn(&dyn Engine) -> bool) -> Option<(Route, Cost)> {
        let mut chosen = Vec::new();
        for (index, answers) in self.parts.iter().enumerate() {
            let rank = |(engine, cost): &(&dyn Engine, Cost)| {
                (!preferred(*engine), cost.seconds().to_bits())
            };
            let (engine, cost) = bids(answers).min_by_key(rank)?;
            chosen.push((Share::Part(index), engine, cost));
        }
        if let Some((engine, parts, cost)) = &self.joint
            && (preferred(*engine) || !parts.iter().any(|index| preferred(chosen[*index].1)))
        {
            chosen.retain(
                |(share, ..)| !matches!(share, Share::Part(index) if parts.contains(index)),
            );
            chosen.push((Share::Joint, *engine, *cost));
        }
        if !chosen.is_empty() && !chosen.iter().any(|(_, engine, _)| preferred(*engine)) {
            return None;
        }
        chosen.sort_by(|a, b| a.2.seconds().total_cmp(&b.2.seconds()));
        let cost = chosen.iter().fold(driver::cost(job), |sum, (.., cost)| sum.plus(*cost));
        Some((
            Route::Mixed(chosen.into_iter().map(|(share, engine, _)| (share, engine)).collect()),
            cost,
        ))
    }

    pub(super) fn refusal(&self, forced: Option<&dyn Engine>) -> Error {
        let name = forced.map_or("", |engine| engine.name());
        let answers = self
            .parts
            .iter()
            .chain([&self.whole])
            .flatten()
            .filter(|(engine, _)| engine.name() == name);
        let reason =
            answers.filter_map(|(_, answer)| answer.err()).find(|reason| is_informative(reason));
        Error::input(format!(
            "the {name} engine declines this game: {}",
            reason.unwrap_or("it has no move of its shape")
        ))
        .with_help("leave out --engine; --explain shows which engines apply")
    }
}

/// Whether a refusal says more than that an engine works in the other way.
pub(super) fn is_informative(reason: &str) -> bool {
    reason != super::PARTS_ONLY && reason != super::WHOLE_ONLY
}

fn bids(answers: &Answers) -> impl Iterator<Item = (&'static dyn Engine, Cost)> {
    answers.iter().filter_map(|(engine, answer)| Some((*engine, answer.ok()?)))
}
