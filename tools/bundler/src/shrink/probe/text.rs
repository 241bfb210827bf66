//! Writes the copy of a program that rustc is asked about. It means the same as the bundle, and has
//! nothing in it that would keep the lints from speaking.

use super::conditions::Conditions;
use crate::assembly::{Assembly, Lexed};
use crate::crates::CrateId;
use crate::rustc::question::{Changes, Question};
use crate::syntax::macros::{Definition, definitions};
use crate::syntax::tokens::{
    Kind, Token, is_macro_call, item_start, range_of, text_at, text_before, walk,
};
use anyhow::Result;
use std::ops::Range;

const LINTS: &str = "#[deny(dead_code, unused_imports, unused_macro_rules)]";

pub fn write<'a>(
    assembly: &'a Assembly,
    lexed: &Lexed,
    conditions: &Conditions,
) -> Result<Question<'a>> {
    let (mut changes, mut moved) = (Changes::new(), Vec::new());
    for (&part, tokens) in lexed {
        let is_moved = |found: &Definition| found.export.is_some() && part != CrateId::Solution;
        let macros: Vec<Definition> = definitions(tokens).into_iter().filter(is_moved).collect();
        let switches = conditions.switches.iter().filter(|(owner, ..)| *owner == part);
        let mut own = unsilence(tokens, part, &macros);
        own.extend(switches.map(|(_, range, flag)| (range.clone(), flag.clone())));
        changes.insert(part, own);
        moved.extend(macros.into_iter().map(|found| (part, found)));
    }
    let parts: Vec<CrateId> = assembly.parts().collect();
    let mut probe =
        Question::of(assembly, &parts, &format!("{LINTS} mod {} {{", assembly.home), changes)?;
    probe.text += "\nuse ::std::compile_error as probe_error;\n";

    // rustc never calls a rule of an exported macro unused. An import gives a macro the same path.
    for (part, Definition { name, body, conditions, .. }) in moved {
        conditions.iter().for_each(|cfg| probe.copy(part, cfg.range()));
        probe.text += &format!("{LINTS} macro_rules! ");
        probe.copy(part, name.start..body.end());
        probe.text += if body.kind == Kind::Braces { "" } else { ";" };
        conditions.iter().for_each(|cfg| probe.copy(part, cfg.range()));
        probe.text += &format!(" use {};\n", name.text);
    }
    Ok(probe)
}

fn unsilence(tokens: &[Token], part: CrateId, moved: &[Definition]) -> Vec<(Range<usize>, String)> {
    let mut changes = Vec::new();
    walk(tokens, &mut |list, index| {
        let token = &list[index];
        if token.kind == Kind::Attribute {
            walk(&token.children, &mut |list, index| {
                let is_level =
                    matches!(list[index].text, "allow" | "expect" | "warn" | "deny" | "forbid");
                let level = list.get(index..index + 2).filter(|level| {
                    is_level && level[1].kind == Kind::Parens && !level[1].text.contains('$')
                });
                changes.extend(level.map(|level| (range_of(level), "allow()".to_owned())));
            });
        } else if token.text == "pub" && text_at(list, index + 1) == "use" {
            // A macro that is not exported cannot be passed on with a plain `pub`.
            changes.push((token.range(), "pub(crate)".to_owned()));
        } else if token.text == "compile_error"
            && part != CrateId::Solution
            && is_macro_call(list, index)
            && text_before(list, index) != "::"
        {
            // rustc never calls a rule unused that holds this name.
            changes.push((token.range(), "crate::probe_error".to_owned()));
        } else if token.is_group() && moved.iter().any(|found| found.body.start == token.start) {
            let last = index + usize::from(token.kind != Kind::Braces && index + 1 < list.len());
            changes.push((range_of(&list[item_start(list, index - 3)..=last]), String::new()));
        }
    });
    changes
}
