//! The exports of `tools.wasm`, which `pkg/src/tools.ts` drives. Offsets cross as UTF-16 indices.

use bumpalo::Bump;
use wasm_bindgen::prelude::*;

use crate::syntax::{self, SyntaxError};
use crate::tools::{self, Declaration, Description, Environment, Json};

/// What the host declares, for one question.
#[wasm_bindgen]
#[derive(Default)]
pub struct Surroundings {
    declarations: Vec<Declaration>,
}

#[wasm_bindgen]
impl Surroundings {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn declare(
        &mut self,
        name: String,
        is_function: bool,
        annotation: Option<String>,
        description: Option<String>,
    ) {
        self.declarations.push(Declaration { name, is_function, annotation, description });
    }

    /// Gives JSON.
    pub fn complete(self, source: &str, offset: u32) -> String {
        let completion = tools::complete(source, byte_offset(source, offset), &self.environment());
        let item = |Description { label, kind, signature, documentation }: &Description| {
            let (detail, documentation) = (optional("detail", signature), optional("documentation", documentation));
            format!(r#"{{"label":{},"kind":"{kind}"{detail}{documentation}}}"#, Json(label))
        };
        let items: Vec<_> = completion.items.iter().map(item).collect();
        format!(r#"{{"from":{},"items":[{}]}}"#, utf16_index(source, completion.from), items.join(","))
    }

    /// Gives JSON.
    pub fn hover(self, source: &str, offset: u32) -> Option<String> {
        let (span, found) = tools::hover(source, byte_offset(source, offset), &self.environment())?;
        let (from, to) = (utf16_index(source, span.start), utf16_index(source, span.end));
        let (signature, documentation) = (Json(&found.signature), Json(&found.documentation));
        Some(format!(r#"{{"from":{from},"to":{to},"signature":{signature},"documentation":{documentation}}}"#))
    }

    fn environment(&self) -> Environment<'_> {
        Environment { declarations: &self.declarations, ..Environment::default() }
    }
}

/// Gives JSON: the formatted text, or a list of one diagnostic.
#[wasm_bindgen]
pub fn format(source: &str) -> String {
    match tools::format(source) {
        Ok(text) => Json(&text).to_string(),
        Err(error) => tools::to_json(source, &[error.into()]),
    }
}

#[wasm_bindgen(js_name = isIncomplete)]
pub fn is_incomplete(source: &str) -> bool {
    syntax::parse(&Bump::new(), source).as_ref().is_err_and(SyntaxError::is_incomplete)
}

fn optional(key: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(r#","{key}":{}"#, Json(text)) }
}

fn byte_offset(source: &str, utf16_index: u32) -> u32 {
    let mut units = 0;
    let reaches_index = |c: char| {
        units += c.len_utf16() as u32;
        units > utf16_index
    };
    source.find(reaches_index).unwrap_or(source.len()) as u32
}

fn utf16_index(source: &str, byte_offset: u32) -> usize {
    source[..byte_offset as usize].encode_utf16().count()
}
