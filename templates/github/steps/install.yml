      - id: cache
        uses: actions/cache/restore@v6
        with:
          path: ${{ runner.temp }}/recount
          key: recount-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}-${{ hashFiles('**/recount_cli-*.whl') }}

      - name: Install recount
        if: steps.cache.outputs.cache-hit != 'true'
        working-directory: ${{ runner.temp }} # away from the repository's own cargo and Python settings
        run: |
          case "$RECOUNT_SOURCE" in
            *.whl | *.whl#sha256=*)
              wheel=$RECOUNT_SOURCE
              [[ $wheel == *://* ]] || wheel=$GITHUB_WORKSPACE/$wheel
              python3 -m pip install --no-index --no-deps --target recount "$wheel"
              ;;
            *)
              address=${RECOUNT_SOURCE%@*} revision=${RECOUNT_SOURCE##*@} kind=--tag
              if [[ $revision =~ ^[0-9a-f]{7,64}$ ]]; then kind=--rev; fi
              cargo install --locked --git "$address" "$kind" "$revision" --root recount recount
              ;;
          esac

      # It is saved at once, so that a wrong number does not cost the next push another build.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          path: ${{ runner.temp }}/recount
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Put recount on the path
        run: echo "$RUNNER_TEMP/recount/bin" >> "$GITHUB_PATH"
