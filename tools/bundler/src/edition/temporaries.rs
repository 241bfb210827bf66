//! Before 2024 a temporary lives through the `else` of an `if let`, and beyond the end of a block or
//! `if let` that is an operand. rustc's lints miss most of that, such as the guard in `cell.borrow().get(n)`.
//! They do report a temporary that outlives a variable with a destructor, so each such site is given one.

use super::destructors;
use crate::assembly::{Assembly, Place};
use crate::crates::{Crate, CrateId};
use crate::rustc::{Changes, Compiler, Question};
use crate::syntax::extent;
use crate::syntax::tokens::{Kind, Token, find, is_macro_body, range_of, text_at, text_before};
use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use std::ops::Range;

const VARIABLE: &str = "variable_of_site_";

/// With one of these, a program that runs could tell that one of std's guards is dropped sooner.
const TRY_METHODS: [&str; 5] =
    ["try_borrow", "try_borrow_mut", "try_lock", "try_read", "try_write"];

pub struct DropSite {
    pub place: Place,
    /// What an `if let` matches. A block has none.
    scrutinee: Option<Range<usize>>,
    /// The changes that make it a `match`, which keeps its temporaries in every edition.
    pub as_match: Vec<(Range<usize>, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Parent {
    Block,
    List,
    /// What a macro writes may be an operand where it is called.
    Macro,
}

/// The places in edition 2024 where 2021 would keep a temporary that other code may wait for.
pub fn dropped_later(assembly: &Assembly, compiler: &Compiler) -> Result<Vec<Place>> {
    if !assembly.users_write(&["RefCell", "Mutex", "RwLock", "Drop"]) {
        return Ok(Vec::new());
    }
    let sites: Vec<DropSite> = sites(assembly, |krate| krate.year() >= 2024)?;
    let found = ask(assembly, compiler, sites.iter().collect(), true)?;
    Ok(found.unwrap_or_else(|| sites.iter().map(|site| site.place).collect()))
}

/// The places in the user's older code where 2024 may drop a temporary sooner, to some effect.
pub fn dropped_sooner(assembly: &Assembly, compiler: &Compiler) -> Result<Vec<DropSite>> {
    let has_try_method: bool = assembly.users_write(&TRY_METHODS);
    if !has_try_method && !assembly.users_write(&["Drop"]) {
        return Ok(Vec::new());
    }
    let mut sites: Vec<DropSite> =
        sites(assembly, |krate| krate.year() < 2024 && krate.is_users())?;
    // A `match` does no harm where it was not needed, so only blocks are asked about.
    let blocks = sites.iter().filter(|site| site.scrutinee.is_none());
    let found: Option<Vec<Place>> = ask(assembly, compiler, blocks.collect(), has_try_method)?;
    let is_found = |place| found.as_ref().map_or(has_try_method, |all| all.contains(&place));
    sites.retain(|site| site.scrutinee.is_some() || is_found(site.place));
    Ok(sites)
}

/// Unless `guards_count`, only the program's own destructors do. There is no answer if it does not parse.
fn ask(
    assembly: &Assembly,
    compiler: &Compiler,
    mut sites: Vec<&DropSite>,
    guards_count: bool,
) -> Result<Option<Vec<Place>>> {
    if sites.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let mut changes = Changes::new();
    for (number, DropSite { place: (id, start), scrutinee, .. }) in sites.iter().enumerate() {
        let added = format!("let {VARIABLE}{number}: ::std::boxed::Box<dyn Send> = Box::new(());");
        changes.entry(*id).or_default().extend(match scrutinee.clone() {
            Some(Range { start, end }) => {
                vec![(start..start, format!("*{{ {added} &(")), (end..end, ") }".to_owned())]
            }
            None => vec![(start + 1..start + 1, added)],
        });
    }
    let question = Question::changed(assembly, "", changes)?;
    let diagnosis = question.ask(compiler, 2021, &[super::LINTS_OF_2024])?;
    let number_at = |span: &DiagnosticSpan| {
        let text: &str = question.text.get(span.byte_start as usize..)?.trim_start_matches("let ");
        text.strip_prefix(VARIABLE)?.split(':').next()?.parse::<usize>().ok()
    };
    // The added variables draw errors about borrows, which come after the lint and have a code.
    if let Some(error) = diagnosis.errors().find(|error| error.code.is_none()) {
        // Braces that take no `let`, such as some that a macro is given, are no block.
        let Some(number) = error.spans.iter().find_map(number_at) else { return Ok(None) };
        sites.remove(number);
        return ask(assembly, compiler, sites, guards_count);
    }
    let site_at = |span: &DiagnosticSpan| sites.get(number_at(span)?);
    // A note points at each destructor that rustc can name. It cannot for a generic type or an `impl Deref`.
    let has_effect = |finding: &Diagnostic| {
        destructors(finding).any(|span| guards_count || span.file_name == question.file_name)
            || (guards_count && assembly.users_write(&["Deref", "Drop"]))
    };
    // A span that starts in added text is the matched value itself, which `if_let_rescope` covers.
    let findings = diagnosis.findings().filter(|&(lint, finding, span)| {
        lint == "tail_expr_drop_order" && question.place_of(span).is_some() && has_effect(finding)
    });
    let found = findings.flat_map(|(_, finding, _)| finding.spans.iter().filter_map(site_at));
    Ok(Some(found.map(|site| site.place).collect()))
}

fn sites(assembly: &Assembly, is_wanted: fn(&Crate) -> bool) -> Result<Vec<DropSite>> {
    let mut sites: Vec<DropSite> = Vec::new();
    for (&id, tokens) in assembly.lex()?.iter().filter(|(id, _)| is_wanted(assembly.krate(**id))) {
        sites.extend(sites_in(id, assembly.source(id).text(), tokens, Parent::Block));
    }
    Ok(sites)
}

fn sites_in(id: CrateId, text: &str, tokens: &[Token], within: Parent) -> Vec<DropSite> {
    let mut sites: Vec<DropSite> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_operand = || is_operand(tokens, index, within == Parent::Block);
        let site = DropSite { place: (id, token.start), scrutinee: None, as_match: Vec::new() };
        if let Some([pattern, scrutinee, body, otherwise]) = if_let(&tokens[index..]) {
            if has_call(scrutinee) && (has_call(otherwise) || is_operand()) {
                let end: usize = otherwise.last().unwrap_or(&body[0]).end();
                let (scrutinee, pattern) = (range_of(scrutinee), &text[range_of(pattern)]);
                let [open, close] =
                    if text_before(tokens, index) == "else" { ["{ ", " }"] } else { [""; 2] };
                let last_arm = otherwise.first().map(|keyword| (keyword.range(), "_ =>".into()));
                let as_match = vec![
                    (token.start..scrutinee.start, format!("{open}match ")),
                    (scrutinee.end..scrutinee.end, format!(" {{ {pattern} =>")),
                    last_arm.unwrap_or((end..end, " _ => {}".into())),
                    (end..end, format!(" }}{close}")),
                ];
                sites.push(DropSite { scrutinee: Some(scrutinee), as_match, ..site });
            }
        } else if token.kind == Kind::Braces
            && token.children.rsplit(|token| token.text == ";").next().is_some_and(has_call)
            && is_operand()
        {
            sites.push(site);
        }
        let inner: Parent = match token.kind {
            // A pattern is no code.
            _ if text_at(tokens, index + 1) == "=>" => continue,
            _ if within == Parent::Macro || is_macro_body(tokens, index) => Parent::Macro,
            Kind::Braces => Parent::Block,
            _ => Parent::List,
        };
        sites.extend(sites_in(id, text, &token.children, inner));
    }
    sites
}

/// The pattern, the scrutinee, the block and the `else` of the `if let` that `tokens` begin with.
fn if_let<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<[&'t [Token<'a>]; 4]> {
    let is_one: bool = tokens[0].text == "if" && text_at(tokens, 1) == "let";
    let body: usize = extent::body(is_one.then_some(tokens)?, 0)?;
    let sign = (2..body).find(|&i| tokens[i].text == "=" && text_before(tokens, i) != "..")?;
    let ranges = [2..sign, sign + 1..body, body..body + 1, body + 1..extent::block(tokens, 0)?];
    Some(ranges.map(|range| &tokens[range]))
}

/// Whether some code may run other code. `Some(0)` does not.
fn has_call(tokens: &[Token]) -> bool {
    let is_call = |list: &[Token], index: usize| match list[index].kind {
        Kind::Parens => !matches!(text_before(list, index), "Some" | "Ok" | "Err"),
        Kind::Brackets | Kind::Variable => true,
        _ => list[index].text == "!",
    };
    !find(tokens, is_call).is_empty()
}

/// Whether more of its statement may run after the block or `if` at `index`.
fn is_operand(tokens: &[Token], index: usize, is_in_block: bool) -> bool {
    let after: &str = extent::block(tokens, index).map_or("", |end| text_at(tokens, end));
    let index = index - usize::from(text_before(tokens, index) == "unsafe");
    let mut statement =
        tokens[..index].iter().rev().take_while(|t| t.text != ";" && t.kind != Kind::Braces);
    match text_before(tokens, index) {
        "" => !is_in_block || after == ".",
        "=" => after != ";" || !statement.any(|token| token.text == "let"),
        "if" | "while" | "|" => !matches!(after, "" | ";" | ",") && !after.starts_with('{'),
        "," => !statement.any(|token| token.text == "where"),
        before => ": + - * / % & ^ < .. match in".split(' ').any(|operator| operator == before),
    }
}
