//! `recount diff`.

use super::explain::report_damage;
use super::{Format, Output, Verdict};
use crate::engine::diagnostic::{Result, counted, listed, printable};
use crate::engine::document::markdown::{Align, markdown_cell, markdown_table};
use crate::host::Caller;
use crate::tools::diff::{self, Diff, DiffSection, Options};

/// A comment on a pull request is limited in length.
const MOST_MARKDOWN_ROWS: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// A run, a series, RUN@VERSION or a methodology's version
    before: String,
    /// What to compare it with; a version only goes with a version
    after: String,
    /// Give each figure for every group of these columns
    #[arg(long, value_name = "COL[,COL]", value_delimiter = ',')]
    by: Vec<String>,
    /// Exit 1 if a figure moves by more than this, in its own units (0.01 is a point of a rate)
    #[arg(long, value_name = "X", value_parser = threshold)]
    fail_over: Option<f64>,
    /// Rows to show for each way in which rows changed
    #[arg(long, value_name = "N", default_value_t = Options::default().samples)]
    samples: usize,
    /// List the figures that do not change too
    #[arg(long)]
    all: bool,
}

fn threshold(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|x: &f64| x.is_finite() && *x >= 0.0);
    number.ok_or("give a number from 0 up, such as 0.01 for one percentage point")
}

pub fn run(args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    let options = Options { by: args.by, samples: args.samples, runs: None };
    let project = caller.project()?;
    let diff = match diff::between(&project, &args.before, &args.after, &options) {
        Err(problem) if problem.code.is_damage() => return report_damage(problem, output),
        outcome => outcome?,
    };
    let excess = args.fail_over.and_then(|most| excess(&diff, most));
    match output.format {
        Format::Json => {
            #[derive(serde::Serialize)]
            struct Report<'a> {
                ok: bool,
                #[serde(flatten)]
                diff: &'a Diff,
            }
            let ok = excess.is_none();
            output.json(&Report { ok, diff: &diff })?;
        }
        Format::Markdown => output.print(markdown(&diff, args.all, excess.as_deref())),
        _ => print(&diff, args.all, excess.as_deref(), output),
    }
    Ok(excess.is_none().into())
}

/// A sentence about the figures that move too far, if any do.
fn excess(diff: &Diff, most: f64) -> Option<String> {
    let moved = diff.moves_over(most);
    let names = listed(moved.iter().map(|it| diff.figure_name(it)));
    let figures = counted(moved.len(), "figure");
    if moved.is_empty() {
        return None;
    }
    Some(format!("Over the limit of {most}, or not comparable: {figures} ({names})."))
}

/// The figures that change; with `all`, the others after them.
fn figures(diff: &Diff, all: bool) -> DiffSection {
    let mut section = diff.figures_section();
    let mut rows: Vec<_> = diff.figures.iter().zip(section.rows).collect();
    rows.retain(|(figure, _)| all || !figure.is_unchanged());
    rows.sort_by_key(|(figure, _)| figure.is_unchanged());
    section.rows = rows.into_iter().map(|(_, row)| row).collect();
    section
}

fn print(diff: &Diff, all: bool, excess: Option<&str>, output: &Output) {
    // Each line starts with our own word or mark, so that a row's text cannot start a GitHub
    // workflow command.
    let line =
        |start: &str, text: &str| output.print(format!("{start}{}", printable(text).trim_end()));
    line("Comparing ", &format!("{} with {}", diff.before, diff.after));
    diff.why.iter().for_each(|why| line("Why: ", why));
    for section in diff.flip_sections().iter().filter(|it| !it.rows.is_empty()) {
        output.print(format!("\n{}", section.title));
        for row in &section.rows {
            line("  * ", &row[..2].join(", "));
            line("      before: ", &row[2]);
            line("      after:  ", &row[3]);
        }
    }
    if !diff.rules.is_empty() {
        output.print("\nRules");
    }
    for rule in &diff.rules {
        line(&format!("  {} ", rule.change.name()), &rule.path);
        for (mark, text) in [("    - ", &rule.before), ("    + ", &rule.after)] {
            for text_line in text.as_deref().unwrap_or_default().lines() {
                line(mark, text_line);
            }
        }
    }
    let figures = figures(diff, all);
    if !figures.rows.is_empty() {
        output.print("");
        output.titled_table(figures.header, figures.rows);
    }
    if !diff.rows.is_empty() {
        output.print("\nRows that change");
    }
    for transition in &diff.rows {
        line("  * ", &diff.transition_text(transition));
        transition.sample_lines().iter().for_each(|it| line("      ", it));
    }
    output.print("");
    diff.all_notes().iter().for_each(|note| line("note: ", note));
    output.print(diff.summary());
    if let Some(text) = excess {
        line("", text);
    }
}

/// Lays the diff out for a pull request, with what a reviewer most needs first.
fn markdown(diff: &Diff, all: bool, excess: Option<&str>) -> String {
    let title = markdown_cell(&format!("{} → {}", diff.before, diff.after));
    let mut blocks = vec![format!("## {title}"), diff.summary()];
    if let Some(text) = excess {
        blocks.push(format!("**{}**", markdown_cell(&text.replace('`', ""))));
    }
    blocks.extend(diff.why.iter().map(|why| format!("Why: {}", markdown_cell(why))));
    let sections = diff.flip_sections().into_iter();
    let sections = sections.chain([diff.rules_section(), figures(diff, all)]);
    blocks.extend(sections.filter(|it| !it.rows.is_empty()).map(markdown_section));
    let items = diff.rows.iter().flat_map(|transition| {
        let samples = transition.sample_lines().into_iter();
        let head = format!("- {}", markdown_cell(&diff.transition_text(transition)));
        [head].into_iter().chain(samples.map(|it| format!("  - {}", markdown_cell(&it))))
    });
    if !diff.rows.is_empty() {
        blocks.push(format!("### Rows that change\n\n{}", Vec::from_iter(items).join("\n")));
    }
    blocks.extend(diff.all_notes().iter().map(|it| format!("Note: {}", markdown_cell(it))));
    blocks.join("\n\n")
}

fn markdown_section(section: DiffSection) -> String {
    let header = section.header.iter().map(|it| (markdown_cell(it), Align::Left));
    let cells = |row: &Vec<String>| {
        let one_line = |cell: &String| markdown_cell(&Vec::from_iter(cell.lines()).join(" "));
        row.iter().map(one_line).collect()
    };
    let rows: Vec<Vec<String>> = section.rows.iter().take(MOST_MARKDOWN_ROWS).map(cells).collect();
    let table = markdown_table(&header.collect::<Vec<_>>(), &rows);
    let more = match section.rows.len() - rows.len() {
        0 => String::new(),
        more => format!("\n\nThe text and JSON formats give {} more.", counted(more, "row")),
    };
    format!("### {}\n\n{}{more}", section.title, table.trim_end())
}
