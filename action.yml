name: recount
description: Recompute every written number from its sealed rows, and annotate the ones that are wrong.
branding:
  icon: check-square
  color: blue

inputs:
  directory:
    description: The project's folder, relative to the workspace.
    default: .
  strict:
    description: Whether warnings, such as an unchecked number, fail the check (true or false).
    default: "false"
  base:
    description: A git revision whose published runs must be unchanged. Check out with `fetch-depth` 0.
    default: ""

runs:
  using: composite
  steps:
    - id: sources
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        # git is the one program for hashing that every runner has.
        hash=$(find Cargo.toml Cargo.lock build.rs src templates examples -type f | LC_ALL=C sort |
          xargs git hash-object --no-filters | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/recount
        key: recount-action-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.hash }}

    - name: Install recount
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # Built from the action's own folder, so that the checked project cannot choose the toolchain.
      working-directory: ${{ github.action_path }}
      run: |
        cargo install --locked --path . --root "$RUNNER_TEMP/recount" --target-dir "$RUNNER_TEMP/recount-build"

    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/recount
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - shell: bash
      run: echo "$RUNNER_TEMP/recount/bin" >> "$GITHUB_PATH"

    - name: Check the numbers
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        STRICT: ${{ inputs.strict }}
        BASE: ${{ inputs.base }}
      run: |
        check=(recount -C "$DIRECTORY" check)
        case "$STRICT" in
          true) check+=(--strict) ;;
          false) ;;
          *) echo "::error::the input strict must be true or false"; exit 2 ;;
        esac
        if [ -n "$BASE" ]; then check+=("--base=$BASE"); fi
        # The verdict is the second command's.
        "${check[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" || true
        "${check[@]}" --format github
