//! rustc sees one configuration, and the judge's may be another. So each `cfg` condition is replaced by
//! a flag, and rustc is asked under every setting of the flags.

use crate::assembly::{Lexed, Place};
use crate::crates::CrateId;
use crate::rustc::Changes;
use crate::syntax::tokens::{self, Kind, Token, comma_separated, range_of, spelled, text_before};
use crate::syntax::{Item, items};
use anyhow::Result;
use cf_project::threads::joined;
use std::collections::BTreeSet;
use std::env::consts::{ARCH, OS};
use std::ops::Range;
use std::thread;

/// Each flag doubles the number of questions.
const MAX_FLAGS: usize = 3;

/// Which conditions get flags.
#[derive(Clone, Copy, PartialEq)]
pub enum WhichFlags {
    All,
    /// Not those that change nothing for other items, nor this machine's architecture.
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
    pub fn of(lexed: &Lexed, which: WhichFlags) -> Option<Self> {
        let mut conditions = Self::default();
        for (&id, tokens) in lexed {
            conditions.add_crate(id, tokens, which);
        }
        (conditions.flags.len() <= MAX_FLAGS && !conditions.is_made_by_macro).then_some(conditions)
    }

    fn add_crate(&mut self, id: CrateId, body: &[Token], which: WhichFlags) {
        let contained: Vec<Range<usize>> = self_contained(body, true);
        tokens::walk(body, &mut |list, index| {
            let is_call: bool = tokens::is_macro_call(list, index);
            if let Token { text: "cfg" | "cfg_attr", start, .. } = &list[index]
                && let Some(arguments) = list.get(index + if is_call { 2 } else { 1 })
                && (is_call || arguments.kind == Kind::Parens)
                && (is_call || !matches!(text_before(list, index), "." | "fn" | "::"))
                && let Some(predicate) = comma_separated(&arguments.children).next()
            {
                match contained.iter().any(|range| range.contains(start)) {
                    // `cfg!` hides no code.
                    true if is_call => {}
                    true if which == WhichFlags::Fewest => self.fixed.push((id, *start)),
                    _ => self.add(id, predicate, which),
                }
            }
        });
    }

    fn add(&mut self, id: CrateId, predicate: &[Token], which: WhichFlags) {
        self.is_made_by_macro |= predicate.iter().any(|token| token.text.contains('$'));
        if let [Token { text: "all" | "any" | "not", .. }, list] = predicate {
            return comma_separated(&list.children).for_each(|inner| self.add(id, inner, which));
        }
        // Every judge runs on x86-64.
        let is_as_on_judges = |key: &str| match key {
            "target_pointer_width" | "target_endian" => matches!(ARCH, "x86_64" | "aarch64"),
            _ => key == "target_arch" && ARCH == "x86_64" && which == WhichFlags::Fewest,
        };
        let spelled: String = spelled(predicate).replace('"', "");
        let (name, wrapper) = match spelled.split_once('=').unwrap_or(("", &spelled)) {
            ("", "true" | "false") => return,
            // Code for two systems does not compile for both at once, or for neither.
            ("" | "target_os" | "target_family", "windows") => ("windows", "all"),
            ("" | "target_family", "unix") => ("windows", "not"),
            ("target_os", "linux") if matches!(OS, "linux" | "windows") => ("windows", "not"),
            (key, _) if is_as_on_judges(key) => return self.fixed.push((id, predicate[0].start)),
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
            let with_flag = settings.clone().into_iter().map(|on| [on, vec!["--cfg", flag]]);
            settings.extend(with_flag.map(|arguments| arguments.concat()));
        }
        thread::scope(|scope| {
            let threads: Vec<_> = settings.iter().map(|on| scope.spawn(|| ask(on))).collect();
            threads.into_iter().map(|thread| joined(thread.join())).collect()
        })
    }
}

/// The code in which a condition cannot change the types in other items.
fn self_contained(body: &[Token], is_module: bool) -> Vec<Range<usize>> {
    let signature = |item: &Item| item.after_keyword.split_last().map(|(_, rest)| spelled(rest));
    let (all, mut ranges): (Vec<Item>, _) = (items(body).collect(), Vec::new());
    for item in &all {
        let has_impl = || !tokens::find(item.tokens, |list, i| list[i].text == "impl").is_empty();
        let is_const: bool = item.header().iter().any(|token| token.text == "const");
        if item.holds_items() {
            ranges.extend(self_contained(item.body(), item.keyword == "mod"));
        } else if item.keyword == "use" && spelled(item.after_keyword).starts_with("std::os::") {
            ranges.push(range_of(item.tokens));
        } else if item.keyword == "fn" && !is_const && !has_impl() {
            // The function as a whole counts if all its variants look the same to a caller.
            let variants: Vec<_> =
                all.iter().filter(|other| other.name() == item.name()).map(signature).collect();
            let is_alike: bool =
                (is_module || variants.len() > 1) && variants.iter().all(|v| *v == variants[0]);
            ranges.push(range_of(&item.tokens[if is_alike { 0 } else { item.header().len() }..]));
        }
    }
    ranges
}
