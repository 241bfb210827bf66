//! What to try when the output is nearly the answer.

use super::mismatch;
use cf_project::Config;
use cf_project::Tolerance::{self, Within};

const TOLERANCES: [f64; 5] = [1e-6, 1e-5, 1e-4, 1e-3, 1e-2];
/// All right answers agree on whether there is a solution at all.
const DECISIONS: [&str; 5] = ["yes", "no", "possible", "impossible", "-1"];

/// The setting under which the output would pass, if there is one.
pub fn setting(answer: &str, output: &str, config: &Config) -> Option<String> {
    let is_users: bool = matches!(config.tolerance, Some(Within(_)));
    for error in [None].into_iter().chain(TOLERANCES.map(Some).into_iter().filter(|_| !is_users)) {
        let tolerance: Option<Tolerance> = error.map(Within).or(config.tolerance);
        for ignore_case in [config.ignore_case, true] {
            let tried = Config { tolerance, ignore_case, ..config.clone() };
            if mismatch(answer, output, &tried).is_none() {
                let case =
                    (ignore_case != config.ignore_case).then(|| "`ignore-case = true`".into());
                let error = error.map(|error| format!("`tolerance = {error:e}`"));
                let lines: Vec<String> = case.into_iter().chain(error).collect();
                return Some(format!("this passes with {} in problem.toml", lines.join(" and ")));
            }
        }
    }
    None
}

/// A hint, if the first words that differ could belong to two right answers.
pub fn several_answers(words: [&str; 2]) -> Option<String> {
    const HINT: &str = "if several answers are right, type `m` in a round, \
                        or set `several-answers = true` in problem.toml, or add a checker";
    let decides = |word: &&str| DECISIONS.contains(&word.to_lowercase().as_str());
    let [wants_number, is_number] = words.map(|word| word.parse().is_ok_and(f64::is_finite));
    (wants_number == is_number && !words.iter().any(decides)).then(|| HINT.to_owned())
}
