# In the repository's settings, under Pages, set the source to GitHub Actions.
name: Publish the findings

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions: {}

env:
  # recount is installed from here: a git address that ends in @COMMIT or @TAG, or a wheel.
  RECOUNT_SOURCE: ""
  # The project's folder in this repository.
  RECOUNT_PROJECT: "."

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    steps:
      # include: require-source

      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      # include: install

      - id: pages
        uses: actions/configure-pages@v6

      - name: Check and build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: recount -C "$RECOUNT_PROJECT" build --base-url "$BASE_URL"

      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ env.RECOUNT_PROJECT }}/site/public
          include-hidden-files: true # site.json lists them, so `recount check URL` asks for them

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
