name: Upgrade schemas

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
    inputs:
      source:
        description: The provider to upgrade
        type: choice
        options: [kubernetes, google]
      version:
        description: Its new version
        default: latest

permissions: {}

jobs:
  upgrade:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      actions: write
      contents: write
      pull-requests: write
    strategy:
      fail-fast: false
      matrix:
        source: ${{ fromJSON(inputs.source && format('["{0}"]', inputs.source) || '["kubernetes", "google"]') }}
    concurrency: upgrade-${{ matrix.source }}
    env:
      SOURCE: ${{ matrix.source }}
      BRANCH: upgrade/${{ matrix.source }}
    steps:
      # The next steps run a provider's binary, which has no business with the token.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: opentofu/setup-opentofu@v1
        with:
          tofu_version: 1.11.5
          tofu_wrapper: false
      - run: rustup toolchain install stable --profile minimal && rustup default stable

      - name: Upgrade
        env:
          VERSION: ${{ inputs.version || 'latest' }}
        run: cargo xtask upgrade "$SOURCE" "$VERSION" --report "$RUNNER_TEMP/report.md"

      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add --all schemas generated README.md docs
          if git diff --cached --quiet; then
            echo "$SOURCE is up to date."
            exit
          fi
          report="$RUNNER_TEMP/report.md"
          title="Upgrade $(head -n 1 "$report" | tr -d '#`' | cut -c 2-)"
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git switch --create "$BRANCH"
          git commit --quiet --message "$title"
          gh auth setup-git
          git push --force origin "$BRANCH"
          if [ "$(gh pr list --head "$BRANCH" --state open --json number --jq length)" = 0 ]; then
            gh pr create --head "$BRANCH" --title "$title" --body-file "$report"
          else
            gh pr edit "$BRANCH" --title "$title" --body-file "$report"
          fi
          gh workflow run ci.yml --ref "$BRANCH"
