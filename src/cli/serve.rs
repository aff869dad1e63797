//! `recount serve`.

use serde_json::json;

use super::draft::DraftFlag;
use super::{Output, Verdict};
use crate::engine::diagnostic::{Code, Result};
use crate::host::Caller;
use crate::host::http::Server;
use crate::host::watch::FolderWatch;
use crate::site::serve::serve;

#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1; 0 takes any free one [default: 8000 if it is free]
    #[arg(long, short)]
    port: Option<u16>,
    #[command(flatten)]
    draft: DraftFlag,
}

pub fn run(args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    // A fault in the project is shown in the page, where it can be watched while it is mended.
    if let Err(problem) = caller.project()
        && problem.code == Code::CannotRun
    {
        return Err(problem);
    }
    let server = Server::bind(args.port)?;
    if output.is_json() {
        output.json(&json!({ "url": server.url }))?;
    } else {
        output.print(&server.url);
    }
    output.ensure_written()?;
    output.log("serving the preview, and watching for changes; Ctrl-C stops it");
    let open = || match args.draft.draft {
        true => Ok(args.draft.open(caller, output)?.0),
        false => caller.project(),
    };
    let sources = caller.project().ok().filter(|_| args.draft.draft).map(|project| {
        let sources =
            project.config.series.values().filter_map(|series| series.value.source.as_deref());
        sources.cloned().collect()
    });
    let watch = FolderWatch::start(caller.folder(), sources.unwrap_or_default())?;
    serve(server, watch, &open, |preview| {
        preview.problems.iter().for_each(|problem| output.complain(problem));
        output.log(&preview.verdict);
    })?;
    Ok(Verdict::Holds)
}
