//! Who computes a table: one engine, or the mex driver with a source for each part.

use super::driver::{self, Driven};
use super::{Engine, Job, Offer};
use crate::error::{Error, Result};
use crate::table::{Column, Table};

#[derive(Clone)]
pub(super) enum Route {
    Whole(&'static dyn Engine),
    /// Cheapest first.
    Mixed(Vec<(Share, &'static dyn Engine)>),
}

/// What one source serves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Share {
    /// By its index in the game.
    Part(usize),
    /// The parts of [`Engine::joint_values`].
    Joint,
}

impl Route {
    pub(super) fn follow(&self, job: &Job, growth: f64) -> Result<Table> {
        let shares = match self {
            Route::Whole(engine) => return start(engine.whole(job)),
            Route::Mixed(shares) => shares.iter().map(|(share, engine)| match share {
                Share::Part(index) => (Some(&job.game.parts[*index]), *engine),
                Share::Joint => (None, *engine),
            }),
        };
        if job.column == Column::Outcome {
            let sources = shares.map(|(part, engine)| {
                let part = part.expect("only values are offered jointly");
                Ok(Driven::new(start(engine.outcomes(job, part))?, part.guard.as_ref()))
            });
            return driver::outcomes(job, growth, sources.collect::<Result<_>>()?);
        }
        let sources = shares.map(|(part, engine)| {
            let offer = match part {
                Some(part) => engine.values(job, part),
                None => Ok(engine.joint_values(job).expect("the same job gets the same bid").1),
            };
            Ok(Driven::new(start(offer)?, part.and_then(|part| part.guard.as_ref())))
        });
        driver::values(job, growth, sources.collect::<Result<_>>()?)
    }
}

fn start<T>(offer: Offer<T>) -> Result<T> {
    (offer.map_err(Error::input)?.start)()
}
