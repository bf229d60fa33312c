name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  MUSTSEE_SITE: ${{ vars.MUSTSEE_SITE || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}

jobs:
  single-file:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: scripts/test
        env: { CHROMIUM: /usr/bin/google-chrome, FIREFOX: /usr/bin/firefox }
      - uses: actions/upload-artifact@v7
        with:
          name: single-file
          path: dist/mustsee.html

  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, ending: .exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - shell: bash
        env:
          TARGET: ${{ matrix.target }}
          ENDING: ${{ matrix.ending }}
        run: |
          rustup target add "$TARGET"
          cargo build --locked --release --target "$TARGET"
          mv "target/$TARGET/release/mustsee$ENDING" "mustsee-$TARGET$ENDING"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: mustsee-${{ matrix.target }}${{ matrix.ending }}

  release:
    needs: [single-file, binary]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
          path: release
      - run: scripts/package release "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum mustsee* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes mustsee* SHA256SUMS
