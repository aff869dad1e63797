      - name: Know where recount comes from
        id: source
        run: |
          case "$RECOUNT_SOURCE" in
            *.whl | *.whl#sha256=* | *://*/*@?*) ;;
            *)
              echo "::error::Fill in RECOUNT_SOURCE at the top of this workflow, with the address of recount's git repository and a revision (https://HOST/OWNER/recount@COMMIT), or with the address of a recount_cli wheel."
              exit 1
              ;;
          esac
          echo "hash=$(printf %s "$RECOUNT_SOURCE" | sha256sum | cut -c 1-32)" >> "$GITHUB_OUTPUT"
