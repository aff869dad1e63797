# A number goes stale when rows or rules change as well as its document, so both hooks always run.
# They are installed as Python, which builds the wheel from Cargo.lock. As Rust, pre-commit would
# build them from the newest version of every dependency.
- id: recount-check
  name: recount check
  description: Recompute every written number from its sealed rows.
  entry: recount check
  language: python
  pass_filenames: false
  always_run: true

- id: recount-update
  name: recount update
  description: Rewrite stale numbers and tables in place.
  entry: recount update
  language: python
  pass_filenames: false
  always_run: true
