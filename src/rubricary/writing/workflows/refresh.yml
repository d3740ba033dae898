# Looks up the corpus's live ground truth every week, and proposes the observations as a pull request.
# Needs "Allow GitHub Actions to create and approve pull requests", under Settings > Actions > General.
name: Refresh ground truth

# Never on pull requests: only probes that were reviewed and merged are run.
on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: refresh-ground-truth

env:
  CORPUS: "__CORPUS__"
  BRANCH: refresh-ground-truth

jobs:
  refresh:
    if: github.ref_name == github.event.repository.default_branch || github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: write
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: pip install -r requirements.txt

      - name: Continue the open pull request, so that its observations are kept
        id: branch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          open=$(gh pr list --head "$BRANCH" --json number,isCrossRepository \
            --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          echo "open=$open" >> "$GITHUB_OUTPUT"
          git switch -C "$BRANCH"
          if [ -n "$open" ]; then git merge --no-edit "origin/$BRANCH"; fi

      # For a server that needs a key, put the secret in this step's `env` and add --key https://SERVER=VARIABLE.
      - name: Look up
        run: rubricary refresh "$CORPUS" | tee "$RUNNER_TEMP/report.txt"

      - name: Propose the observations
        env:
          GH_TOKEN: ${{ github.token }}
          OPEN: ${{ steps.branch.outputs.open }}
        run: |
          if [ ! -s "$RUNNER_TEMP/report.txt" ]; then exit 0; fi
          git -C "$CORPUS" add -- ':(glob)**/observations/probe-*.json'
          if git diff --cached --quiet; then exit 0; fi
          git commit -m "Refresh live ground truth"
          gh auth setup-git
          git push --force-with-lease origin "$BRANCH"

          # Indented, the report is a code block, so that nothing a server said is read as Markdown.
          body="$RUNNER_TEMP/body.md"
          head -c 40000 "$RUNNER_TEMP/report.txt" | sed 's/^/    /' > "$body"
          title="Refresh live ground truth: $(grep -c '^drift ' "$RUNNER_TEMP/report.txt" || true) drifted"
          if [ -n "$OPEN" ]; then
            gh pr edit "$OPEN" --title "$title" --body-file "$body"
          else
            gh pr create --head "$BRANCH" --title "$title" --body-file "$body"
          fi
