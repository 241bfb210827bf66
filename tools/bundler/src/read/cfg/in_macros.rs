//! Finds the calls whose features a macro's one copy in the paste does not follow.

use crate::assembly::{Assembly, Warning};
use crate::names::Calls;
use crate::syntax::tokens::{Kind, find, text_at, text_before};

pub fn warnings(assembly: &Assembly, calls: &Calls) -> Vec<Warning> {
    let mut warnings: Vec<Warning> = Vec::new();
    for found in &calls.macros {
        let (name, body) = (found.definition.name.text, found.definition.body);
        let features = find(&body.children, |list, index| {
            let key: &str = text_at(list, index.wrapping_sub(2));
            let is_passed_key =
                key.starts_with('$') && list.len() == 3 && body.text.contains("cfg");
            text_before(list, index) == "=" && (key == "feature" || is_passed_key)
        });
        let on_in_paste = &assembly.krate(found.first_caller()).features.on;
        for &call in &found.callers {
            let on = &assembly.krate(call.0).features.on;
            let is_passed = |name: &&String| {
                calls.made[&call].1.arguments.iter().any(|t| t.text.contains(&format!("{name:?}")))
            };
            for feature in &features {
                let fault: String = if feature.kind == Kind::Variable
                    && let Some(name) = on.iter().find(is_passed)
                {
                    format!("is given the name of a feature, and takes `{name}` to be off")
                } else if let Some(name) = feature.string_value()
                    && on.contains(&name) != on_in_paste.contains(&name)
                {
                    format!("reads the feature `{name}` as another crate that calls it has it")
                } else {
                    continue;
                };
                let text: String = format!("in the paste, `{name}!` {fault}");
                warnings.push(assembly.warning(&[call, (found.owner, feature.start)], text));
            }
        }
    }
    warnings
}
