//! rustc sees one configuration, and the judge's may be another. So each `cfg` condition is replaced by
//! a flag, and rustc is asked under every setting of the flags.

use crate::assembly::{Lexed, Place};
use crate::crates::CrateId;
use crate::rustc::question::Changes;
use crate::syntax::items::items;
use crate::syntax::tokens::{Kind, Token, comma_separated, find, range_of, text_before, walk};
use anyhow::Result;
use std::collections::BTreeSet;
use std::env::consts::{ARCH, OS};
use std::thread;

/// Each flag doubles the number of questions.
const MAX_FLAGS: usize = 3;

/// Which conditions get flags.
#[derive(Clone, Copy, PartialEq)]
pub enum Flags {
    All,
    /// Not those inside a function, which change nothing outside it, nor this machine's architecture.
    Fewest,
}

#[derive(Default, PartialEq)]
pub struct Conditions {
    flags: BTreeSet<String>,
    /// Puts the flags in place.
    pub changes: Changes,
    /// The conditions that have no flag, so that rustc sees only one of their branches.
    pub fixed: Vec<Place>,
    is_made_by_macro: bool,
}

impl Conditions {
    /// There is no answer if they are too many, or if a macro puts one together.
    pub fn of(lexed: &Lexed, which: Flags) -> Option<Self> {
        let mut conditions = Self::default();
        for (&id, tokens) in lexed {
            conditions.add_crate(id, tokens, which);
        }
        (conditions.flags.len() <= MAX_FLAGS && !conditions.is_made_by_macro).then_some(conditions)
    }

    fn add_crate(&mut self, id: CrateId, body: &[Token], which: Flags) {
        let mut bodies: Vec<&Token> = Vec::new();
        if which == Flags::Fewest {
            function_bodies(body, &mut bodies);
        }
        walk(body, &mut |list, index| {
            if let [Token { text: "cfg" | "cfg_attr", start, .. }, arguments, ..] = &list[index..]
                && arguments.kind == Kind::Parens
                && !matches!(text_before(list, index), "." | "fn" | "::")
                && let Some(predicate) = comma_separated(&arguments.children).next()
            {
                if bodies.iter().any(|body| body.range().contains(start)) {
                    return self.fixed.push((id, *start));
                }
                self.is_made_by_macro |= predicate.iter().any(|token| token.text.contains('$'));
                self.add(id, predicate, which);
            }
        });
    }

    fn add(&mut self, id: CrateId, predicate: &[Token], which: Flags) {
        if let [Token { text: "all" | "any" | "not", .. }, list] = predicate {
            return comma_separated(&list.children).for_each(|inner| self.add(id, inner, which));
        }
        let spelled: String = predicate.iter().map(|token| token.text.trim_matches('"')).collect();
        let (name, wrapper) = match spelled.split_once('=').unwrap_or(("", &spelled)) {
            ("", "true" | "false") => return,
            // Code for two systems does not compile for both at once, or for neither.
            ("" | "target_os" | "target_family", "windows") => ("windows", "all"),
            ("" | "target_family", "unix") => ("windows", "not"),
            ("target_os", "linux") if matches!(OS, "linux" | "windows") => ("windows", "not"),
            // Every judge runs on x86-64.
            ("target_pointer_width" | "target_endian", _)
                if matches!(ARCH, "x86_64" | "aarch64") =>
            {
                return self.fixed.push((id, predicate[0].start));
            }
            ("target_arch", _) if ARCH == "x86_64" && which == Flags::Fewest => {
                return self.fixed.push((id, predicate[0].start));
            }
            _ => (&*spelled, "all"),
        };
        let flag: String = format!("flag_{}", name.replace(|c: char| !c.is_alphanumeric(), "_"));
        let change = (range_of(predicate), format!("{wrapper}({flag})"));
        self.changes.entry(id).or_default().push(change);
        self.flags.insert(flag);
    }

    /// Calls `ask` with rustc's arguments for each setting, all at once.
    pub fn under_each<T: Send>(&self, ask: impl Fn(&[&str]) -> Result<T> + Sync) -> Result<Vec<T>> {
        let mut settings: Vec<Vec<&str>> = vec![Vec::new()];
        for flag in &self.flags {
            settings
                .extend(settings.clone().into_iter().map(|on| [on, vec!["--cfg", flag]].concat()));
        }
        thread::scope(|scope| {
            let threads: Vec<_> = settings.iter().map(|on| scope.spawn(|| ask(on))).collect();
            let answers = threads.into_iter().map(|thread| thread.join());
            answers.map(|answer| answer.unwrap_or_else(|e| std::panic::resume_unwind(e))).collect()
        })
    }
}

/// With an `impl` in its result or its body, a function does tell other code what is inside it.
fn function_bodies<'t, 'a>(body: &'t [Token<'a>], found: &mut Vec<&'t Token<'a>>) {
    for item in items(body) {
        let is_impl = |list: &[Token], index: usize| list[index].text == "impl";
        if item.holds_items() {
            function_bodies(item.body(), found);
        } else if item.keyword == "fn" && find(item.tokens, is_impl).is_empty() {
            found.extend(item.tokens.last());
        }
    }
}
