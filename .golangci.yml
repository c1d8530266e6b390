version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, revive, unconvert, unparam, nilerr, bodyclose]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests hold text in many languages.
      - {path: _test\.go, linters: [misspell]}
formatters:
  enable: [gofmt]
