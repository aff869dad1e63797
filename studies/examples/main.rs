//! Makes up the worked examples' rows from fixed seeds, seals them, and refreshes their numbers.
//!
//! `cargo bench --bench examples` gives the same bytes each time.

mod example;
mod grounding;
mod guardrails;
mod judges;
mod localization;
mod paper;
#[path = "../coverage/random.rs"]
mod random;

use example::Outcome;

fn main() -> Outcome {
    guardrails::make()?;
    localization::make()?;
    grounding::make()?;
    judges::make()?;
    paper::make()
}
