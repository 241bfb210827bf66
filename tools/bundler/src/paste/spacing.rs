//! Indents library code by tabs, which read the same as spaces and make it a sixth smaller.

use crate::syntax::tokens::{Kind, find};
use crate::syntax::{Edit, Source, lex};
use anyhow::Result;

pub fn indent_by_tabs(source: &Source) -> Result<Source> {
    let (tokens, text) = (lex(source)?, source.text());
    let strings =
        find(&tokens, |list, i| list[i].kind == Kind::Literal && list[i].text.contains('\n'));
    let mut edits: Vec<Edit> = Vec::new();
    for start in text.match_indices("\n    ").map(|(end, _)| end + 1) {
        if !strings.iter().any(|string| string.range().contains(&start)) {
            let levels = text[start..].bytes().take_while(|&byte| byte == b' ').count() / 4;
            edits.push(Edit::replace(start..start + 4 * levels, "\t".repeat(levels)));
        }
    }
    Ok(source.edited(edits))
}
