name: Check the numbers

on:
  pull_request:

permissions:
  contents: read

env:
  # recount is installed from here: a git address that ends in @COMMIT or @TAG, or a wheel.
  RECOUNT_SOURCE: ""
  # The project's folder in this repository.
  RECOUNT_PROJECT: "."

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # include: require-source

      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # --base reads the runs that the base branch has published
          persist-credentials: false

      # include: install

      - name: Check
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          # The verdict is the second command's. Add --strict to both to fail on warnings.
          recount -C "$RECOUNT_PROJECT" check --base "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          recount -C "$RECOUNT_PROJECT" check --base "$BASE" --format github
