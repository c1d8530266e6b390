# goreleaser release --snapshot --clean
version: 2
project_name: signoff

before:
  hooks:
    - sh -c 'mkdir -p completions && for shell in bash zsh fish powershell; do go run . completion $shell > completions/signoff.$shell; done'

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/signoff/signoff/internal/cli.release={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files: [README.md, docs/*.md, docs/*.svg, completions/*, internal/text/cldr/data/LICENSE]

snapshot:
  version_template: "0.0.0-{{ .ShortCommit }}"

changelog:
  disable: true
