name: Release

# A tag is the package's name and version, such as session-scribe-v0.1.0.
on:
  push:
    tags:
      - "hermes-common-v*"
      - "hermes-continuation-v*"
      - "session-continuity-v*"
      - "session-scribe-v*"

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  release:
    needs: checks
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install uv
      - name: Build the wheel and update the plugins branch
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          bash scripts/release.sh "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Publish the wheels and the catalog entry
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          shopt -s nullglob  # hermes-common has no entry
          gh release create "$GITHUB_REF_NAME" dist/*.whl dist/*.yaml --verify-tag --notes-file dist/notes.md
