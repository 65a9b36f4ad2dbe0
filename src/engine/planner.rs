//! Picks the cheapest way to a table that fits in memory.

use super::route::Route;
use super::survey::Survey;
use super::{Cost, ENGINES, Engine, Job, memory};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::rule::{LARGEST_BOUND, nearest};
use crate::table::{Column, Table};

/// Without a bound, the largest of these powers of ten that is expected to take about a second.
const DEFAULT_POWERS: std::ops::RangeInclusive<u32> = 1..=6;
const ABOUT_A_SECOND: f64 = 2.0;
const WORTH_MOVING_THREADS: f64 = 0.05;

/// What a caller wants computed.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// `None` for the default, which depends on the game alone.
    pub(crate) bound: Option<u64>,
    pub(crate) column: Column,
    /// Use this engine wherever it applies.
    pub(crate) engine: Option<String>,
}

/// A way to compute one table.
pub(crate) struct Plan<'a> {
    pub(super) job: Job<'a>,
    pub(super) survey: Survey,
    pub(super) route: Route,
    pub(super) cost: Cost,
    column: Column,
}

pub(crate) fn plan<'a>(game: &'a Game, request: &Request, control: &Control) -> Result<Plan<'a>> {
    let forced = request.engine.as_deref().map(engine_named).transpose()?;
    let default = request.bound.is_none().then(|| default_job(game, control));
    let bound = request.bound.or(default.as_ref().map(|(job, _)| job.bound)).unwrap_or_default();
    check_bound(game, bound)?;
    let job = Job::new(game, bound, request.column, control);
    let (job, survey) = match default {
        Some((default, survey)) if forced.is_none() && default.column == job.column => {
            (default, survey)
        }
        _ if forced.is_none() => (job.clone(), Survey::until_quick(&job)),
        _ => (job.clone(), Survey::of(&job, ENGINES)),
    };
    let mut routes = survey.routes(&job, forced);
    if routes.is_empty() {
        return Err(survey.refusal(forced));
    }
    let smallest = routes.iter().map(|(_, cost)| cost.bytes).fold(f64::INFINITY, f64::min);
    memory::check(&job, smallest)?;
    let (route, cost) = routes.swap_remove(
        routes
            .iter()
            .position(|(_, cost)| cost.bytes <= smallest || memory::fits(cost.bytes))
            .unwrap_or(0),
    );
    Ok(Plan { job, survey, route, cost, column: request.column })
}

impl Plan<'_> {
    pub(crate) fn bound(&self) -> u64 {
        self.job.bound
    }

    /// The expected time on two cores, whatever the machine has, so that no result depends on it.
    pub(crate) fn seconds(&self) -> f64 {
        self.cost.seconds()
    }

    pub(crate) fn run(&self, control: &Control) -> Result<Table> {
        let job = Job { control: control.clone(), ..self.job.clone() };
        let follow = || self.route.follow(&job, self.cost.growth);
        // From inside the pool, a block's work starts at once, without waking a thread for it.
        let table = if self.seconds() > WORTH_MOVING_THREADS {
            rayon::scope(|_| follow())
        } else {
            follow()
        }?;
        Ok(if self.column == Column::Outcome { table.into_outcomes() } else { table })
    }
}

pub(super) fn engine_named(name: &str) -> Result<&'static dyn Engine> {
    let names = || ENGINES.iter().map(|engine| engine.name());
    ENGINES.iter().copied().find(|engine| engine.name() == name).ok_or_else(|| {
        Error::input(format!("there is no engine `{name}`")).with_help(
            match nearest(name, names()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("the engines are {}", names().collect::<Vec<_>>().join(", ")),
            },
        )
    })
}

/// The job at the default bound, and the answers about it.
fn default_job<'a>(game: &'a Game, control: &Control) -> (Job<'a>, Survey) {
    let bound =
        |power: u32| 10_u64.pow(power) + if game.from < 10_u64.pow(power) { 0 } else { game.from };
    let mut job = Job::new(game, bound(*DEFAULT_POWERS.end()), Column::Grundy, control);
    let mut smaller = DEFAULT_POWERS.rev().skip(1).map(bound);
    loop {
        let survey = Survey::until_quick(&job);
        let quick = survey
            .routes(&job, None)
            .first()
            .is_some_and(|(_, cost)| cost.seconds() <= ABOUT_A_SECOND);
        match smaller.next() {
            Some(bound) if !quick => job.bound = bound,
            _ => return (job, survey),
        }
    }
}

fn check_bound(game: &Game, bound: u64) -> Result<()> {
    if bound < game.from {
        let error =
            Error::input(format!("the bound {bound} is below the smallest heap, {}", game.from));
        return Err(error.with_help(format!("use a bound of at least {}", game.from)));
    }
    if bound > LARGEST_BOUND {
        let error = Error::too_large(format!(
            "no memory holds a table to {bound}: the largest bound is 2^48"
        ));
        return Err(error.with_help(
            "use a smaller bound; `solve` answers larger heaps through the game's law",
        ));
    }
    Ok(())
}
