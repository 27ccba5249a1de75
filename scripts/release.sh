#!/usr/bin/env bash
# For the tag PACKAGE-vVERSION: build its wheel into dist/, and push its bundle to origin's plugins branch.
# Its catalog entry goes to dist/ too, and names the repository's public address, given second.
set -euo pipefail
package=${1%-v*}
version=${1##*-v}

rm -rf dist
uv build --wheel --package "$package"
if [ ! -f "dist/${package//-/_}-$version-py3-none-any.whl" ]; then
  echo "The tag says $version, but $package has another version. Correct one of them." >&2
  exit 2
fi
if [ "$package" = hermes-common ]; then
  cp shared/CHANGELOG.md dist/notes.md
  exit 0
fi
repository=${2:?Give the https address of the repository after the tag.}
cp "packages/$package/CHANGELOG.md" dist/notes.md
uv build --wheel --package hermes-common  # pip needs it beside the plugin's wheel

branch=$(mktemp -d)
trap 'git worktree remove --force "$branch"' EXIT
git worktree add --quiet --detach "$branch"
for _ in 1 2 3; do  # another package's release may push first
  if git fetch --quiet origin plugins 2>/dev/null; then
    git -C "$branch" checkout --quiet --detach "$(git rev-parse FETCH_HEAD)"
  else
    git -C "$branch" switch --quiet --orphan "first-plugins-$$"
  fi
  uv run nox -s bundle -- "$branch" --only "$package"
  git -C "$branch" add --all
  git -C "$branch" commit --quiet --allow-empty --message "Release $package $version"
  commit=$(git -C "$branch" rev-parse HEAD)
  uv run python -m scripts.catalog "$package" "$repository" "$commit" > "dist/$package.yaml"
  if git -C "$branch" push origin HEAD:refs/heads/plugins; then exit 0; fi
done
exit 1
