//! Writes the solution, and the libraries under a heading with their licence terms.

mod compile;
mod notice;
mod objections;
mod spacing;

use crate::Options;
use crate::assembly::{Assembly, Lexed};
use crate::crates::CrateId;
use crate::names::Calls;
use crate::rustc::Compiler;
use crate::shrink::Pruned;
use crate::syntax::{Source, head_length, imports, items, macros};
use anyhow::Result;
use cf_project::Edition;
use notice::{Notice, comment, notice};
use std::ops::Range;
use std::path::{Path, PathBuf};

const RULE: &str = "// =================================================================================================";
const CONTENTS: &str = "Only the parts that it uses are included.";
/// It stands at the end, so that the solution keeps its line numbers.
const LAST_LINE: &str = "// Made by `cargo bundle`.";

#[derive(Debug)]
pub struct Bundle {
    pub(crate) source: Source,
    pub(crate) sections: Vec<Section>,
    /// Every file that was read to make it.
    pub files: Vec<PathBuf>,
    pub(crate) compiler: Compiler,
    pub(crate) solution: PathBuf,
    /// What is worth knowing, and harmless to ignore.
    pub warnings: Vec<String>,
    /// Why the judge would reject the paste, or it would differ from the cargo build, as far as that is
    /// known without compiling. The first line of each stands alone, and the rest is detail.
    pub objections: Vec<String>,
    /// If it has our buffered `println!`: the first line that takes std's `stdin()`, or `stdout()`.
    pub read_beside_buffer: Option<String>,
    pub write_beside_buffer: Option<String>,
}

/// Where the solution or a crate stands in the text.
#[derive(Debug)]
pub(crate) struct Section {
    pub id: CrateId,
    pub name: String,
    /// The edition that it was written in.
    pub year: u16,
    pub range: Range<usize>,
    /// The files that it is taken from, as far as the user writes them.
    pub users_files: Vec<PathBuf>,
}

impl Bundle {
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// The edition that the text is written for.
    pub fn edition(&self) -> Edition {
        self.compiler.edition
    }

    fn add_section(&mut self, assembly: &Assembly, id: CrateId, start: usize) {
        let krate = assembly.krate(id);
        let name: &str = if id == CrateId::Solution { "the solution" } else { &krate.name };
        let (name, year, range) = (name.to_owned(), krate.year(), start..self.text().len());
        let files = assembly.source(id).files();
        let users = files.filter(|file| krate.is_users() && !notice::is_ours(krate, file));
        let users_files: Vec<PathBuf> = users.map(Path::to_path_buf).collect();
        self.sections.push(Section { id, name, year, range, users_files });
    }

    fn add_libraries(&mut self, assembly: &Assembly, title: &str) -> Result<()> {
        let (home, solution) = (&assembly.home, assembly.source(CrateId::Solution));
        let heading: String = comment(&format!("LIBRARY CODE. {title} {CONTENTS}"));
        // The imports that give the solution its crates.
        let imports: &str = &solution.text()[solution.end_of_file()..];
        self.source.push_str(&format!("\n{RULE}\n{heading}{imports}"));
        self.source.push_str(&format!("\n#[allow(warnings)]\nmod {home} {{\n"));
        let mut licences: Vec<(String, Vec<&str>)> = Vec::new();
        for id in assembly.libraries() {
            let (krate, start) = (assembly.krate(id), self.text().len());
            // A macro's call may need the name of a crate, and none of its code.
            let is_empty: bool = assembly.source(id).text().trim().is_empty();
            let notice = if is_empty { Notice::default() } else { notice(assembly, id) };
            self.source.push_str(&format!("\n{}pub mod {} {{", notice.credits, krate.name));
            self.source.push(&spacing::indent_by_tabs(assembly.source(id))?);
            self.source.push_str(&format!("\n}} // mod {}\n", krate.name));
            self.add_section(assembly, id, start);
            self.files.extend(notice.file);

            let Some(terms) = notice.terms else { continue };
            match licences.iter_mut().find(|(known, _)| *known == terms) {
                Some((_, names)) => names.push(&krate.name),
                None => licences.push((terms, vec![&krate.name])),
            }
        }
        self.source.push_str(&format!("}} // mod {home}\n"));
        for (terms, names) in licences {
            let names: String = names.join(", ");
            let title = format!("Licence terms for {names}, each with its copyright notice above:");
            self.source.push_str(&format!("\n{}//\n{}", comment(&title), comment(&terms)));
        }
        Ok(())
    }
}

/// Whether a text is a paste of ours. Pastes from before [`LAST_LINE`] are known by their heading.
pub fn is_paste(text: &str) -> bool {
    let text: String = text.replace("\r\n", "\n");
    text.trim_end().lines().next_back() == Some(LAST_LINE)
        || text.contains(&format!("\n{RULE}\n// LIBRARY CODE. The solution "))
}

pub fn emit(pruned: Pruned, solution: &Path, options: &Options) -> Result<Bundle> {
    let (assembly, lexed): (&Assembly, Lexed) = (&pruned.assembly, pruned.assembly.lex()?);
    let mut bundle = Bundle {
        source: Source::default(),
        sections: Vec::new(),
        files: assembly.files.clone(),
        compiler: pruned.compiler,
        solution: solution.to_owned(),
        warnings: Vec::new(),
        objections: Vec::new(),
        read_beside_buffer: objections::beside_buffer(assembly, &lexed, "stdin"),
        write_beside_buffer: objections::beside_buffer(assembly, &lexed, "stdout"),
    };
    if bundle.edition() != options.edition {
        bundle.source.push_str(&format!("// Submit this as Rust {}.\n", bundle.edition()));
    }
    let solution: &Source = assembly.source(CrateId::Solution);
    let comes_last: bool = would_leak_macros(assembly, &lexed);
    let head: usize = if comes_last { head_length(&lexed[&CrateId::Solution]) } else { 0 };
    if comes_last {
        bundle.source.push_slice(solution, 0..head);
        bundle.add_libraries(assembly, "The solution comes after it.")?;
        bundle.source.push_str(&format!("\n{RULE}\n// THE SOLUTION\n"));
    }
    let start: usize = bundle.text().len();
    bundle.source.push_slice(solution, head..solution.end_of_file());
    bundle.source.push_str(if bundle.text().ends_with('\n') { "" } else { "\n" });
    bundle.add_section(assembly, CrateId::Solution, start);
    let has_imports: bool = solution.end_of_file() < solution.text().len();
    if !comes_last && (has_imports || assembly.libraries().next().is_some()) {
        bundle.add_libraries(assembly, "The solution ends here.")?;
    }
    bundle.source.push_str(&format!("{LAST_LINE}\n"));
    objections::add(&mut bundle, assembly)?;
    Ok(bundle)
}

/// A macro is in scope in all the text below it, so a library there would call the solution's namesake.
fn would_leak_macros(assembly: &Assembly, lexed: &Lexed) -> bool {
    let calls = Calls::find(assembly, lexed);
    let mut defined: Vec<&str> = Vec::new();
    for item in items(&lexed[&CrateId::Solution]) {
        if item.is_macro_call() {
            let written =
                item.tokens.iter().flat_map(|t| calls.defined_by((CrateId::Solution, t.start)));
            defined.extend(written.map(|(name, _)| name));
        } else if item.keyword == "macro_rules" || item.has_attribute("macro_use") {
            defined.extend(macros::definitions(item.tokens).iter().map(|found| found.name.name()));
        }
    }
    let mut imported = assembly.libraries().flat_map(|id| imports::at_any_depth(&lexed[&id]));
    let mut in_libraries = calls.made.iter().filter(|((id, _), _)| *id != CrateId::Solution);
    imported.any(|import| matches!(import.path()[..], [name] if defined.contains(&name)))
        || in_libraries.any(|(_, (call, expansion))| {
            (call.is_bare && defined.contains(&call.name.name()))
                || expansion.helpers.iter().any(|helper| defined.contains(helper))
        })
}
