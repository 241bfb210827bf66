//! Before 2024 a temporary lives through the `else` of an `if let`, and beyond the end of a block or
//! `if let` that is an operand. rustc's lints miss most of that, such as the guard in `cell.borrow().get(n)`.
//! They do report a temporary that outlives a variable with a destructor, so each such site is given one.

use crate::assembly::{Assembly, Place};
use crate::crates::Part;
use crate::rustc::Compiler;
use crate::rustc::question::{Changes, Question};
use crate::syntax::extent;
use crate::syntax::tokens::{Kind, Token, find, is_macro_body, range_of, text_at, text_before};
use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use std::ops::Range;

const WITNESS: &str = "witness_of_site_";

struct Site {
    place: Place,
    /// What an `if let` matches. A block has none.
    scrutinee: Option<Range<usize>>,
    is_in_macro: bool,
}

/// The places in some parts where the editions may drop a temporary with an effect at different times.
pub fn at_risk(assembly: &Assembly, compiler: &Compiler, parts: &[Part]) -> Result<Vec<Place>> {
    let mut sites: Vec<Site> = Vec::new();
    for (&part, tokens) in assembly.lex()?.iter().filter(|(part, _)| parts.contains(part)) {
        find_sites(part, tokens, (true, false), &mut sites);
    }
    let all: Vec<Part> = assembly.parts().collect();
    let is_old = |part: &Part| assembly.krate(*part).year() < 2024;
    let old: Vec<Part> =
        assembly.parts().filter(|&part| assembly.visible(part).iter().all(is_old)).collect();
    // The lint speaks in 2021. If the newer code does not parse there, the rest can still be asked about.
    for asked in [&all, &old].into_iter().filter(|_| !sites.is_empty()) {
        let Some(found) = ask(assembly, compiler, asked, sites.iter().collect())? else { continue };
        let is_unasked = |site: &Site| {
            !asked.contains(&site.place.0)
                || (*asked != all && site.is_in_macro && site.scrutinee.is_some())
        };
        let unasked = sites.iter().filter(|site| is_unasked(site));
        return Ok(unasked.map(|site| site.place).chain(found).collect());
    }
    Ok(sites.iter().map(|site| site.place).collect())
}

fn ask(
    assembly: &Assembly,
    compiler: &Compiler,
    parts: &[Part],
    mut sites: Vec<&Site>,
) -> Result<Option<Vec<Place>>> {
    let mut changes = Changes::new();
    for (number, Site { place: (part, start), scrutinee, .. }) in sites.iter().enumerate() {
        let witness = format!("let {WITNESS}{number}: ::std::boxed::Box<dyn Send> = Box::new(());");
        changes.entry(*part).or_default().extend(match scrutinee.clone() {
            Some(Range { start, end }) => {
                vec![(start..start, format!("*{{ {witness} &(")), (end..end, ") }".to_owned())]
            }
            None => vec![(start + 1..start + 1, witness)],
        });
    }
    let question =
        Question::of(assembly, parts, &format!("pub mod {} {{", assembly.home), changes)?;
    let arguments = [super::lint_arguments(2024), vec!["--crate-type=lib".to_owned()]].concat();
    let diagnosis = question.ask(compiler, 2021, &arguments)?;
    let number_at = |span: &DiagnosticSpan| {
        let text: &str = question.text.get(span.byte_start as usize..)?.trim_start_matches("let ");
        text.strip_prefix(WITNESS)?.split(':').next()?.parse::<usize>().ok()
    };
    // The witnesses draw errors about borrows, which come after the lint and have a code.
    if let Some(error) = diagnosis.errors().find(|error| error.code.is_none()) {
        // Braces that take no `let`, such as some that a macro is given, are no block.
        let Some(number) = error.spans.iter().find_map(number_at) else { return Ok(None) };
        sites.remove(number);
        return ask(assembly, compiler, parts, sites);
    }
    let site_at = |span: &DiagnosticSpan| sites.get(number_at(span)?);
    // A note points at each destructor that rustc can name. It cannot name that of an `impl Deref`.
    let has_effect = |finding: &Diagnostic| {
        let mut destructors = finding.children.iter().flat_map(|note| &note.spans);
        destructors.any(|span| site_at(span).is_none()) || assembly.users_write(&["Deref"])
    };
    // A span that starts in added text is the matched value itself, which `if_let_rescope` covers.
    let findings = diagnosis.findings().filter(|&(lint, finding, span)| {
        lint == "tail_expr_drop_order" && question.place_of(span).is_some() && has_effect(finding)
    });
    let found = findings.flat_map(|(_, finding, _)| finding.spans.iter().filter_map(site_at));
    Ok(Some(found.map(|site| site.place).collect()))
}

fn find_sites(part: Part, tokens: &[Token], within: (bool, bool), sites: &mut Vec<Site>) {
    let (is_in_block, is_in_macro) = within;
    for (index, token) in tokens.iter().enumerate() {
        let is_operand = || is_operand(tokens, index, is_in_block);
        let mut add =
            |scrutinee| sites.push(Site { place: (part, token.start), scrutinee, is_in_macro });
        if let Some((scrutinee, otherwise)) = if_let(&tokens[index..]) {
            if has_call(scrutinee) && (has_call(otherwise) || is_operand()) {
                add(Some(range_of(scrutinee)));
            }
        } else if token.kind == Kind::Braces
            && token.children.rsplit(|token| token.text == ";").next().is_some_and(has_call)
            && is_operand()
        {
            add(None);
        }
        // A pattern is no code. What a macro writes may be an operand where it is called.
        if text_at(tokens, index + 1) != "=>" {
            let is_in_macro: bool = is_in_macro || is_macro_body(tokens, index);
            let is_block: bool = token.kind == Kind::Braces && !is_in_macro;
            find_sites(part, &token.children, (is_block, is_in_macro), sites);
        }
    }
}

/// What the `if let` that `tokens` begin with matches, and its `else`.
fn if_let<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    let is_one: bool = tokens[0].text == "if" && text_at(tokens, 1) == "let";
    let body: usize = extent::body(is_one.then_some(tokens)?, 0)?;
    let sign = (2..body).find(|&i| tokens[i].text == "=" && text_before(tokens, i) != "..")?;
    Some((&tokens[sign + 1..body], &tokens[body + 1..extent::block(tokens, 0)?]))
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
