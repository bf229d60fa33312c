name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: scripts/test
        env: { CHROMIUM: /usr/bin/google-chrome, FIREFOX: /usr/bin/firefox }
