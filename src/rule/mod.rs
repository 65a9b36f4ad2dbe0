//! The rule language: text to a checked syntax tree, and its evaluation.
//!
//! Text passes through `lexer`, `parser` and `check` (driven by `read`) to become a `tree`. Three
//! evaluators give it meaning: the plain one in `eval` and `members`, `batch` for many heaps at
//! once, and `big` for numbers of any size. `interval`, `trend` and `extent` reason about a tree
//! without running it, and `narrow` uses them to make a listing cheaper.

pub(crate) mod arithmetic;
mod batch;
mod big;
mod calls;
mod check;
mod code;
mod describe;
mod diagnostic;
mod eval;
mod extent;
mod interval;
mod lexer;
mod members;
mod misreading;
mod names;
mod narrow;
mod outline;
mod parser;
mod read;
mod syntax;
mod total;
mod tree;
mod trend;
mod walk;

#[cfg(test)]
mod tests;

pub(crate) use batch::{Batch, Found, Line, Numbers, effort};
pub(crate) use big::{BigEvaluator, any_of};
pub(crate) use check::Setting;
pub(crate) use code::Code;
pub(crate) use diagnostic::render;
pub(crate) use eval::{Evaluator, MOST_STEPS, Reader};
pub(crate) use extent::Extent;
pub(crate) use interval::{Bounds, Interval};
pub(crate) use members::Member;
pub(crate) use names::{CLAUSE_WORDS, nearest};
pub(crate) use narrow::Narrowing;
pub(crate) use outline::{file_names, spreads_over, words};
pub(crate) use read::{LARGEST_BOUND, finite_set};
pub(crate) use tree::*;
pub(crate) use trend::items_rise;
pub(crate) use walk::Node;
