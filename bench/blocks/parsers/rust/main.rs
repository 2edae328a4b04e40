//! Prints extents by syn, for compare_parser.py. Usage: cargo run --release FOLDER

use proc_macro2::TokenTree;
use quote::ToTokens;
use std::{collections::BTreeMap, env, fs, io, path::Path};
use syn::visit::{self, Visit};

struct Extents<'a> {
    lines: Vec<&'a str>,
    /// By the first line after the attributes: the first line of all, and the last.
    found: BTreeMap<usize, (usize, usize)>,
}

impl Extents<'_> {
    fn note(&mut self, node: &dyn ToTokens) {
        let tokens: Vec<TokenTree> = node.to_token_stream().into_iter().collect();
        // An attribute or doc comment is two tokens: `#` and a group.
        let is_code = |token: &&TokenTree| !matches!(token, TokenTree::Punct(p) if p.as_char() == '#');
        let Some(head) = tokens.iter().step_by(2).find(is_code) else { return };
        let start = head.span().start();
        if self.lines[start.line - 1].chars().take(start.column).all(char::is_whitespace) {
            let last = tokens.iter().map(|token| token.span().end().line).max().unwrap();
            self.found.entry(start.line).or_insert((tokens[0].span().start().line, last));
        }
    }
}

macro_rules! note_each {
    ($($method:ident: $kind:ident),*) => {$(
        fn $method(&mut self, node: &'ast syn::$kind) {
            self.note(node);
            visit::$method(self, node);
        }
    )*};
}

impl<'ast> Visit<'ast> for Extents<'_> {
    note_each!(visit_item: Item, visit_impl_item: ImplItem, visit_trait_item: TraitItem,
        visit_foreign_item: ForeignItem, visit_stmt: Stmt, visit_arm: Arm, visit_field: Field,
        visit_variant: Variant);
}

fn print_extents(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| print_extents(&entry?.path()));
    }
    if path.extension() != Some("rs".as_ref()) {
        return Ok(());
    }
    let text = fs::read_to_string(path)?;
    let Ok(file) = syn::parse_file(&text) else { return Ok(()) };
    let mut extents = Extents { lines: text.lines().collect(), found: BTreeMap::new() };
    extents.visit_file(&file);
    println!("{}", path.display());
    for (first, (top, last)) in extents.found {
        println!("{first} {top} {top} {first} {last}");
    }
    Ok(())
}

fn main() -> io::Result<()> {
    print_extents(Path::new(&env::args().nth(1).expect("usage: extents FOLDER")))
}
