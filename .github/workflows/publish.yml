# On a tag such as v1.2 or 1.2: add version 1.2 to the gh-pages branch.
# Once, after the first run: under Settings > Pages, choose to deploy from that branch.
name: Publish a version

on:
  push:
    tags: ["v[0-9]*", "[0-9]*"]

permissions: {}

env:
  CORPUS: "corpus"

# There is no concurrency group: one would drop waiting tags, and runs that overlap lose nothing.
jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -r requirements.txt
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          gh auth setup-git
          rubricary publish "${GITHUB_REF_NAME#v}" "$CORPUS" --push
