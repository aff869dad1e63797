//! `recount publish`.

use serde_json::json;

use super::draft::flags_of;
use super::read_flags::ReadFlags;
use super::{Output, Verdict, figures};
use crate::engine::archive::layout::PUBLISHED;
use crate::engine::archive::{Record, SourceFile};
use crate::engine::diagnostic::{Problem, Result, counted, listed, printable};
use crate::engine::number::grouped;
use crate::host::Caller;
use crate::host::loose::ReadOptions;
use crate::tools::publish::{Fields, Order, Outcome, State, publish};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    order: Order,
    #[command(flatten)]
    read: ReadFlags,
}

pub fn run(mut args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    let mut options = args.read.options();
    if let Some(series) = &args.order.series {
        let (of_series, fields) = flags_of(caller.project()?.config.series_named(series)?)?;
        if options == ReadOptions::default() {
            options = of_series;
        }
        add_fields(&mut args.order.fields, fields)?;
    }
    let outcome = publish(caller, &args.order, &options)?;
    let ok = outcome.state != State::GateFailed;
    if output.is_json() {
        output.json(&json!({
            "ok": ok,
            "state": outcome.state,
            "name": outcome.record.name,
            "hash": outcome.hash,
            "record": outcome.record,
            "preview": args.order.dry_run.then_some(&outcome.preview),
            "left_out": outcome.left_out,
            "notes": outcome.notes,
            "problems": outcome.problems,
        }))?;
    } else {
        print(&outcome, &args.order, output);
    }
    Ok(ok.into())
}

/// What a series keeps private stays private, whatever else the command line drops.
fn add_fields(given: &mut Fields, of_series: Fields) -> Result<()> {
    given.keep.extend(of_series.keep);
    given.drop.extend(of_series.drop);
    if given.keep.is_empty() || given.drop.is_empty() {
        return Ok(());
    }
    Err(Problem::cannot_run("`--keep` and `--drop` cannot be used together")
        .help("one of them is among the series' `flags`; use the same one, or edit those"))
}

fn print(outcome: &Outcome, order: &Order, output: &Output) {
    let record = &outcome.record;
    if order.dry_run {
        print_files(record, output);
        print_preview(outcome, output);
    }
    if !outcome.left_out.is_empty() {
        output.log(format!(
            "left out {}; `--attach GLOB` keeps an attachment",
            listed(&outcome.left_out)
        ));
    }
    outcome.problems.iter().for_each(|problem| output.complain(problem));
    let (name, content) = (&record.name, content(record));
    output.status(match outcome.state {
        State::Sealed => format!("sealed {PUBLISHED}/{name}: {content}"),
        State::Unchanged => format!("{PUBLISHED}/{name} already holds this run: {content}"),
        State::DryRun => format!("would seal {PUBLISHED}/{name}: {content}; nothing was written"),
        State::GateFailed => "a gate failed, so nothing was sealed".to_owned(),
    });
    if let Some(hash) = &outcome.hash {
        output.print(format!("run hash {hash}"));
        outcome.notes.iter().for_each(|note| output.status(format!("note: {note}")));
        if order.series.is_some() {
            output.status("next: `recount update` brings the documents up to date");
        } else if let Some(claim) = example_claim(outcome) {
            output.status(format!("cite it in FINDINGS.md like this: {claim}"));
        }
    }
}

/// The first metric that has a value, or else `count`, which comes before them all.
fn example_claim(outcome: &Outcome) -> Option<String> {
    let (count, metrics) = outcome.preview.figures.split_first()?;
    let figure = metrics.iter().find(|figure| figure.value.is_some()).unwrap_or(count);
    Some(format!("[{}](fig:{}/{})", figure.value_text(), outcome.record.name, figure.metric))
}

fn print_preview(outcome: &Outcome, output: &Output) {
    for table in &outcome.preview.tables {
        output.print(printable(&format!("Table {}", table.name)));
        figures::print_fields(&table.survey, output);
        output.print("");
    }
    figures::print(&outcome.preview.figures, &[], output);
    output.print("");
}

fn content(record: &Record) -> String {
    let row_files = record.row_files().count();
    let attachments = record.sources.len() - row_files;
    let details = [
        Some(format!("{} in {}", counted(record.rows(), "row"), counted(row_files, "file"))),
        (attachments > 0).then(|| counted(attachments, "attachment")),
        record.methodology.as_ref().map(|version| format!("methodology {version}")),
    ];
    Vec::from_iter(details.into_iter().flatten()).join(", ")
}

fn print_files(record: &Record, output: &Output) {
    let row = |source: &SourceFile| {
        let read_as =
            source.read.as_ref().map(|reading| format!("{:?}", reading.format).to_lowercase());
        vec![
            source.name.clone(),
            read_as.unwrap_or_else(|| "attachment".into()),
            source.rows.map(grouped).unwrap_or_default(),
            grouped(source.bytes()),
        ]
    };
    let header = ["file", "read as", "rows", "bytes"].map(String::from).to_vec();
    output.table(&Vec::from_iter([header].into_iter().chain(record.sources.iter().map(row))));
    output.print("");
}
