//! Stage 3: rewrites what edition 2024 rejects, in ways that edition 2021 reads the same.

use crate::items::items;
use crate::source::Edit;
use crate::tokens::{Token, walk};
use std::fmt::{self, Display};
use std::str::FromStr;
use syn::visit::{self, Visit};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Edition {
    #[default]
    E2021,
    E2024,
}

impl Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::E2021 { "2021" } else { "2024" })
    }
}

impl FromStr for Edition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::E2021, Self::E2024]
            .into_iter()
            .find(|e| e.to_string() == text)
            .ok_or("use 2021 or 2024")
    }
}

pub fn update(tokens: &[Token]) -> Vec<Edit> {
    let mut edits = Vec::new();
    drop_redundant_refs(tokens, &mut edits);
    walk(tokens, &mut |list, index| {
        if list[index].text == "gen" {
            edits.push(Edit::insert(list[index].start, "r#"));
        }
    });
    edits
}

fn drop_redundant_refs(body: &[Token], edits: &mut Vec<Edit>) {
    for item in items(body) {
        if item.holds_items() {
            drop_redundant_refs(item.body(), edits);
        } else if let Some(block) = item.tokens.last().filter(|block| block.text.contains("ref "))
            && let Ok(syntax) = syn::parse_str(block.text)
        {
            RedundantRefs { start: block.start, behind_reference: false, edits }
                .visit_block(&syntax);
        }
    }
}

/// Finds `ref` in patterns that match through a reference, where the binding is a reference anyway.
struct RedundantRefs<'a> {
    start: usize,
    behind_reference: bool,
    edits: &'a mut Vec<Edit>,
}

impl RedundantRefs<'_> {
    fn visit_pattern(&mut self, pattern: &syn::Pat, of_reference: bool) {
        self.behind_reference = of_reference && !matches!(pattern, syn::Pat::Ident(_));
        self.visit_pat(pattern);
        self.behind_reference = false;
    }
}

impl Visit<'_> for RedundantRefs<'_> {
    fn visit_expr_match(&mut self, node: &syn::ExprMatch) {
        // Without types, a `&` on the value or on one of the arms is what shows a reference.
        let of_reference = matches!(*node.expr, syn::Expr::Reference(_))
            || node.arms.iter().any(|arm| matches!(arm.pat, syn::Pat::Reference(_)));
        node.arms.iter().for_each(|arm| self.visit_pattern(&arm.pat, of_reference));
        visit::visit_expr_match(self, node);
    }

    fn visit_expr_let(&mut self, node: &syn::ExprLet) {
        self.visit_pattern(&node.pat, matches!(*node.expr, syn::Expr::Reference(_)));
        visit::visit_expr_let(self, node);
    }

    fn visit_pat_reference(&mut self, _: &syn::PatReference) {}

    fn visit_pat_ident(&mut self, node: &syn::PatIdent) {
        if let Some(keyword) = node.by_ref.filter(|_| self.behind_reference) {
            let [from, to] =
                [keyword.span, node.ident.span()].map(|span| self.start + span.byte_range().start);
            self.edits.push(Edit::replace(from..to, ""));
        }
    }
}
