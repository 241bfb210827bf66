//! Cross-checks of the three solutions, wrong solutions that must be rejected, and the bundles.

mod bundles;
mod gold_miner;
#[path = "../../../../tools/judge/tests/faults/keeper.rs"]
mod keeper;
mod palindromic_paths;
mod subject;
mod valentines_day;
