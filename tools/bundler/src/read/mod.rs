//! Reads each crate that is named as one text, without what only cargo needs.
//!
//! `load` inlines modules and included files, `cfg` settles features and tests, `attributes` rewrites
//! the procedural macros, and `tidy` drops docs.

mod attributes;
mod cfg;
mod load;
mod tidy;

use crate::assembly::Assembly;
use crate::crates::{Crate, CrateId, Root};
use crate::syntax::tokens::{attributes_named, find, text_at, text_before};
use crate::syntax::{Edit, Source, imports, lex, macros, unused_name};
use crate::{Crates, Options};
use anyhow::Result;
use cf_project::library_of;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

pub fn read<'a>(crates: &'a Crates, solution: &Path, options: &Options) -> Result<Assembly<'a>> {
    let (mut sources, mut left_to_judge, mut files) = (BTreeMap::new(), BTreeSet::new(), vec![]);
    // An exported macro may name a crate that only its caller depends on.
    let mut named_in_macros: HashSet<String> = HashSet::new();
    let mut wanted = BTreeSet::from([CrateId::Solution]);
    while !wanted.is_empty() {
        for id in std::mem::take(&mut wanted) {
            let krate = &crates.all[&id];
            let source = match &krate.root {
                _ if id == CrateId::Solution => load::load(solution, &mut files)?,
                Root::File(path) => load::load(path, &mut files)?,
                Root::StandIn => Source::generated(attributes::STAND_INS),
                // Until it is shown to be unused, its module opens the crate as cargo built it.
                Root::Refused(_) => {
                    Source::generated(format!("pub use ::{}::*;", krate.extern_name()))
                }
            };
            files.push(krate.package.manifest_path.clone().into());
            let tokens = lex(&source)?;
            for exported in macros::exported(&tokens) {
                let heads = find(&exported.body.children, |list, i| text_at(list, i + 1) == "::");
                named_in_macros.extend(heads.iter().map(|head| head.text.to_owned()));
            }
            sources.insert(id, cfg::without_items_off(&source, &tokens, &krate.features));
        }
        for (user, source) in &sources {
            for (name, &id) in &crates.all[user].dependencies {
                if !sources.contains_key(&id)
                    && (named_in_macros.contains(name) || source.has_word(name))
                {
                    let is_left: bool = options.leaves(id, crates);
                    (if is_left { &mut left_to_judge } else { &mut wanted }).insert(id);
                }
            }
        }
    }
    let home: String = unused_name("bundled", |name| sources[&CrateId::Solution].has_word(name));
    let (is_joined, warnings) = (false, Vec::new());
    let mut assembly =
        Assembly { crates, sources, left_to_judge, home, is_joined, warnings, files };
    cfg::settle_all(&mut assembly)?;
    adapt(&mut assembly)?;
    Ok(assembly)
}

/// The macros that a crate which is not pasted may have at its top, as far as its own text shows.
pub fn macros_of(krate: &Crate) -> Option<HashSet<String>> {
    let root: &Path = library_of(&krate.package)?.src_path.as_ref();
    let source: Source = load::load(root, &mut Vec::new()).ok()?;
    let source = cfg::without_items_off(&source, &lex(&source).ok()?, &krate.features);
    let tokens = lex(&source).ok()?;
    let mut names: Vec<&str> = macros::exported(&tokens).map(|found| found.name.name()).collect();
    for index in (0..tokens.len()).filter(|&index| text_before(&tokens, index) == "pub") {
        names.extend(imports::at(&tokens, index).iter().filter_map(|import| import.binding()));
        let procedural = attributes_named(&tokens, index, "proc_macro");
        names.extend(procedural.map(|_| text_at(&tokens, index + 1)));
    }
    Some(names.into_iter().map(str::to_owned).collect())
}

fn adapt(assembly: &mut Assembly) -> Result<()> {
    let has_stand_ins = assembly.ids().any(|p| matches!(assembly.krate(p).root, Root::StandIn));
    let lexed = assembly.lex()?;
    let mut all: Vec<(CrateId, Vec<Edit>)> = Vec::new();
    for (&id, tokens) in &lexed {
        let mut edits: Vec<Edit> = match id {
            CrateId::Solution => tidy::share_crate_attributes(&lexed),
            CrateId::Library(_) => tidy::drop_docs_and_lints(assembly.source(id), tokens),
        };
        edits.extend(tidy::require_cargos_variables(assembly.source(id), tokens));
        if has_stand_ins {
            edits.extend(attributes::rewrite(assembly.source(id), tokens));
        }
        all.push((id, edits));
    }
    all.into_iter().for_each(|(id, edits)| assembly.edit(id, edits));
    Ok(())
}
