name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  BUN_VERSION: 1.5.0

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version: ${{ env.BUN_VERSION }}
      - name: Allow the user namespaces that bubblewrap needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: shellcheck install.sh
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    env:
      # With this, a runner that has no Chrome fails the browser tests, and does not skip them.
      OVVI_TEST_CHROMIUM: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    steps:
      - uses: actions/checkout@v5
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version: ${{ env.BUN_VERSION }}
      - run: brew install tmux fish caddy
      - run: bun run test
      - run: bun run test:page

  build:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version: ${{ env.BUN_VERSION }}
      - name: Check the tag, because releases_url finds a release by its version
        run: |
          wanted="v$(jq -r .version package.json)"
          [ "$GITHUB_REF_NAME" = "$wanted" ] || { echo "::error::package.json asks for the tag $wanted"; exit 1; }
      - run: bun install --frozen-lockfile
      - run: bun run build --all
      - name: Give install.sh this release's address
        run: |
          folder="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          sed "s|^RELEASE_FOLDER=\$|RELEASE_FOLDER=$folder|" install.sh >dist/install.sh
          grep -qxF "RELEASE_FOLDER=$folder" dist/install.sh
      - uses: actions/upload-artifact@v5
        with:
          name: release
          path: dist/
          if-no-files-found: error
          retention-days: 7

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: release
          path: dist
      - name: Install the binary, and make one call
        run: |
          sh dist/install.sh "file://$PWD/dist"
          ~/.local/bin/ovvi serve --desk >listener.log 2>&1 &
          trap 'cat listener.log; kill $!' EXIT
          until grep -qs "is listening" listener.log; do kill -0 $!; sleep 1; done
          ~/.local/bin/ovvi info
      - if: runner.os == 'macOS'
        run: codesign --verify --verbose ~/.local/bin/ovvi
      - name: Install and call on musl
        if: runner.os == 'Linux'
        run: |
          docker run --rm -i -v "$PWD/dist:/dist:ro" alpine:3 sh -e <<'END'
          apk add --quiet curl libstdc++
          sh /dist/install.sh file:///dist
          ~/.local/bin/ovvi serve --desk >listener.log 2>&1 &
          trap 'cat listener.log' EXIT
          until grep -qs "is listening" listener.log; do kill -0 $!; sleep 1; done
          ~/.local/bin/ovvi info </dev/null
          END

  publish:
    # The macos job has never run. Add it here once it has passed. Until then, `try` covers the Mac binaries.
    needs: [linux, try]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: release
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
