//! Finds the calls whose features a macro's one copy in the paste does not follow.

use crate::assembly::{Assembly, Place, Warning};
use crate::names::calls::{Calls, Macro};
use crate::syntax::tokens::{Kind, Token, find, text_at, text_before};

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
        for feature in features {
            for &call in &found.callers {
                let Some(fault) = fault(assembly, calls, found, feature, call) else { continue };
                let places: [Place; 2] = [call, (found.owner, feature.start)];
                warnings
                    .push(assembly.warning(&places, format!("in the paste, `{name}!` {fault}")));
            }
        }
    }
    warnings
}

fn fault(
    assembly: &Assembly,
    calls: &Calls,
    found: &Macro,
    feature: &Token,
    call: Place,
) -> Option<String> {
    let [on, on_in_paste] =
        [call.0, found.first_caller()].map(|id| &assembly.krate(id).features.on);
    if feature.kind == Kind::Variable {
        let passed: &[&Token] = &calls.made[&call].1.arguments;
        let name =
            on.iter().find(|name| passed.iter().any(|t| t.text.contains(&format!("{name:?}"))))?;
        return Some(format!("is given the name of a feature, and takes `{name}` to be off"));
    }
    let name =
        feature.string_value().filter(|name| on.contains(name) != on_in_paste.contains(name))?;
    Some(format!("reads the feature `{name}` as another crate that calls it has it"))
}
