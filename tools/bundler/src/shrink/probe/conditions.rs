//! The conditions that decide which of a program's code rustc sees, each made a flag of its own.

use crate::assembly::Lexed;
use crate::crates::CrateId;
use crate::syntax::tokens::{Kind, Token, comma_separated, range_of, text_before, walk};
use std::ops::Range;

#[derive(Default)]
pub struct Conditions {
    /// Such as `windows` or `target_arch="x86"`.
    names: Vec<String>,
    /// Each mention of one, and the flag that takes its place.
    pub switches: Vec<(CrateId, Range<usize>, String)>,
}

impl Conditions {
    /// There is no answer if a macro puts a condition together.
    pub fn of(lexed: &Lexed) -> Option<Self> {
        let (mut conditions, mut is_plain) = (Self::default(), true);
        for (&part, tokens) in lexed {
            walk(tokens, &mut |list, index| {
                if let [Token { text: "cfg" | "cfg_attr", .. }, arguments, ..] = &list[index..]
                    && arguments.kind == Kind::Parens
                    && !matches!(text_before(list, index), "." | "fn" | "::")
                    && let Some(predicate) = comma_separated(&arguments.children).next()
                {
                    is_plain &= !predicate.iter().any(|token| token.text.contains('$'));
                    conditions.add(part, predicate);
                }
            });
        }
        is_plain.then_some(conditions)
    }

    fn add(&mut self, part: CrateId, predicate: &[Token]) {
        if let [Token { text: "all" | "any" | "not", .. }, list] = predicate {
            return comma_separated(&list.children).for_each(|inner| self.add(part, inner));
        }
        let spelled: String = predicate.iter().map(|token| token.text).collect();
        let (name, wrapper) = match spelled.as_str() {
            "true" | "false" => return,
            "target_os=\"windows\"" | "target_family=\"windows\"" => ("windows", "all"),
            // Code for two systems does not compile for both at once, or for neither.
            "unix" | "target_family=\"unix\"" => ("windows", "not"),
            name => (name, "all"),
        };
        let index = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        self.switches.push((part, range_of(predicate), format!("{wrapper}(probe_{index})")));
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// rustc's arguments for each way to set the flags.
    pub fn settings(&self) -> impl Iterator<Item = Vec<String>> {
        (0..1 << self.count()).map(|set: usize| {
            let on = (0..self.count()).filter(|index| set >> index & 1 == 1);
            on.map(|index| format!("--cfg=probe_{index}")).collect()
        })
    }
}
