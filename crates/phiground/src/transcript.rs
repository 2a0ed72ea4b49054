//! IR that was copied from a terminal, a REPL or a debugger, along with its prompts and banners.
//!
//! A *mark* is a prompt with its command, a banner, or a result that an interpreter has printed. The IR lies
//! between the marks.
//!
//! A line of valid IR can look like a prompt, such as the `>>>` that closes three types. Marks are therefore looked
//! for only in a text that does not start as IR, or that ends in a mark.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::detection::{first_line_language, language_of_definition};
use crate::source::lines;

/// The prompts of interpreters and debuggers.
const PROMPTS: &[&str] = &[
    "julia>",
    "shell>",
    "help?>",
    "ready>",
    "clang-repl>",
    "ghci>",
    "irb>",
    ">>>",
    "(gdb)",
    "(lldb)",
    "(Pdb)",
    "ipdb>",
    "(rr)",
    "❯",
    "➜",
    "λ ",
];

/// What the Kaleidoscope tutorial prints before a function, on the same line.
const ANNOUNCEMENTS: &[&str] = &["Read function definition:", "Read top-level expression:", "Read extern:"];

/// The starts of the results that an interpreter may print between the IR and its next prompt.
const RESULTS: &[&str] = &["Evaluated to ", "Out[", "Error: "];

#[derive(Default)]
pub struct Transcript {
    /// The first prompt or banner.
    pub first_mark: Option<Range<usize>>,
    /// The parts of the text that lie between its modules.
    pub dividers: Vec<Range<usize>>,
    /// The parts that lie between the functions of one module.
    inner_prompts: Vec<Range<usize>>,
}

impl Transcript {
    /// Finds the marks in `blocks`, which are the parts of the text that may hold IR.
    pub fn find(text: &str, blocks: &[Range<usize>]) -> Self {
        let mut transcript = Self::default();
        for block in blocks.iter().filter(|&block| may_be_transcript(text, block.clone())) {
            transcript.add(text, block.clone());
        }
        transcript
    }

    /// The text with spaces in place of the prompts inside a module, so that its positions stay the same.
    pub fn without_inner_prompts<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for prompt in &self.inner_prompts {
            text.to_mut().replace_range(prompt.clone(), &" ".repeat(prompt.len()));
        }
        text
    }

    /// Finds the marks in one block, and the modules between them.
    fn add(&mut self, text: &str, block: Range<usize>) {
        let mut marks = Vec::new();
        let mut outputs = Vec::new();
        let mut start = block.start;
        for (place, line) in lines(text, block.clone()) {
            if let Some(length) = mark_length(line) {
                marks.push(place.start..place.start + length);
                outputs.push(start..place.start);
                start = place.start + length;
            }
        }
        let Some(first_mark) = marks.first() else { return };
        outputs.push(start..block.end);
        let modules: Vec<_> = outputs.iter().filter_map(|output| module_in(text, output.clone())).collect();
        if modules.is_empty() {
            // TAC has no line that tells it from other output, so only the prompts can be left out.
            if text[block.start..first_mark.start].chars().all(phiground_syntax::is_space) {
                self.first_mark.get_or_insert(first_mark.clone());
                self.dividers.extend(marks);
            }
            return;
        }
        self.first_mark.get_or_insert(first_mark.clone());

        // Kaleidoscope prints one module function by function, so its outputs join until a name repeats.
        let mut names = FxHashSet::default();
        let mut end = block.start;
        for module in modules {
            let gap = end..module.start;
            let is_announced =
                ANNOUNCEMENTS.iter().any(|words| text[gap.clone()].trim_end().ends_with(words));
            let name = function_name(&text[module.clone()]);
            if is_announced && !names.is_empty() && !names.contains(name) {
                self.inner_prompts.push(gap);
            } else {
                names.clear();
                self.dividers.push(gap);
            }
            if is_announced {
                names.insert(name);
            }
            end = module.end;
        }
        self.dividers.push(end..block.end);
    }
}

fn may_be_transcript(text: &str, block: Range<usize>) -> bool {
    let mut lines = lines(text, block).map(|(_, line)| line);
    let Some(first) = lines.next() else { return false };
    let starts_as_ir = first.starts_with([';', '/']) || language_of_definition(first).is_some();
    !starts_as_ir || lines.next_back().is_some_and(|last| mark_length(last).is_some())
}

/// The IR in what one command has printed, if there is any.
fn module_in(text: &str, output: Range<usize>) -> Option<Range<usize>> {
    let definition = |(place, line): (Range<usize>, &str)| Some((place.start, language_of_definition(line)?));
    let (first_definition, language) = lines(text, output.clone()).find_map(definition)?;
    let starts_as_ir = first_line_language(text, output.clone()).is_ok_and(|first| first == Some(language));
    Some(if starts_as_ir { output.start } else { first_definition }..output.end)
}

fn function_name(function: &str) -> &str {
    function.split(['@', '(']).nth(1).unwrap_or_default()
}

/// The length of the mark that the line starts with. Any rest of the line is IR.
fn mark_length(line: &str) -> Option<usize> {
    let mut rest = line;
    while let Some(after) = PROMPTS.iter().chain(ANNOUNCEMENTS).find_map(|prompt| rest.strip_prefix(prompt)) {
        rest = after.trim_start();
    }
    if rest.len() < line.len() {
        let is_ir = rest.starts_with("; ModuleID") || language_of_definition(rest).is_some();
        return Some(if is_ir { line.len() - rest.len() } else { line.len() });
    }
    (is_shell_prompt(line) || is_banner(line) || is_cell_or_result(line)).then_some(line.len())
}

/// Recognises `$`, `bash-5.2$`, `user@host:~/src$`, `[user@host src]#`, `user@host src %` and `PS C:\src>`.
fn is_shell_prompt(line: &str) -> bool {
    // A Python environment puts its name in front, as in `(venv) $`.
    let line = line.strip_prefix('(').and_then(|rest| rest.split_once(") ")).map_or(line, |parts| parts.1);
    let ends_a_word = |&(at, _): &(usize, &str)| matches!(line.as_bytes().get(at + 1), None | Some(b' '));
    let mut signs = line.match_indices(['$', '%', '#', '>']).filter(ends_a_word);
    let Some((at, sign)) = signs.next().or_else(|| line.match_indices('>').next()) else { return false };
    let before = line[..at].trim_start_matches('[');
    let is_user = |user: &str| {
        !user.is_empty()
            && user.chars().all(|character| character.is_alphanumeric() || "._-".contains(character))
    };
    let has_host =
        before.split_once('@').is_some_and(|(user, _)| is_user(user)) && !before.contains(['(', '=']);
    match sign {
        ">" => has_host || before.starts_with("PS ") || before.get(1..3) == Some(":\\"),
        "#" => has_host,
        _ => {
            has_host
                || before.is_empty()
                || ["~", "/", "bash-", "sh-"].iter().any(|start| before.starts_with(start))
                    && !before.contains(' ')
        }
    }
}

fn is_banner(line: &str) -> bool {
    ["----", "====", "****", "────"].iter().any(|rule| line.starts_with(rule)) && !line.contains(" IR Dump ")
}

/// Recognises IPython's `In [1]:`, gdb's `$1 = void` and the like.
fn is_cell_or_result(line: &str) -> bool {
    let is_gdb_value = matches!(line.as_bytes(), [b'$', b'0'..=b'9', ..]) && !line.contains("comdat");
    line.starts_with("In [") || is_gdb_value || RESULTS.iter().any(|start| line.starts_with(start))
}
