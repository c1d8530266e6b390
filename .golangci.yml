version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, nilerr, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests hold text in many languages, and may use any folder and record.
      - {path: _test\.go, linters: [depguard, forbidigo, misspell]}
      # A migration writes every record.
      - {path: ^internal/ledger/migrate\.go$, linters: [forbidigo]}
      # The one writer of each record about a page.
      - {path: ^internal/flow/publish/, text: only package publish, linters: [forbidigo]}
      - {path: ^internal/flow/rollout/, text: only package rollout, linters: [forbidigo]}
      - {path: ^internal/flow/launch/, text: only package launch, linters: [forbidigo]}
      - {path: ^internal/flow/inbox/, text: only package inbox, linters: [forbidigo]}
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: ^ledger\.(PutLive|NextChange)$, msg: only package publish writes what is live}
        - {pattern: ^ledger\.(PutPage|NewPageID)$, msg: only package rollout writes a page}
        - {pattern: ^ledger\.(PutSet|NewSet)$, msg: only package launch writes a set}
        - {pattern: ^ledger\.PutOwed$, msg: only package launch writes what a page is owed}
        - {pattern: ^ledger\.AddRejection$, msg: only package inbox writes rejections}
    depguard:
      rules:
        # A folder may import only those that it lists. In lax mode, the longer match wins.
        sys-and-text:
          files: ["**/internal/{sys,text}/**"]
          list-mode: lax
          deny: &all [{pkg: github.com/signoff/signoff, desc: see the folders in docs/architecture.md}]
          allow:
            - &sys github.com/signoff/signoff/internal/sys
            - &text github.com/signoff/signoff/internal/text
            - &desk github.com/signoff/signoff/internal/desk
        engine:
          files: ["**/engine/**"]
          list-mode: lax
          deny: *all
          allow: [*text, &engine github.com/signoff/signoff/engine]
        watcher:
          files: ["**/watcher/**"]
          list-mode: lax
          deny: *all
          allow: [*text]
        desk:
          files: ["**/internal/desk/**"]
          list-mode: lax
          deny: *all
          allow: [*desk]
        site:
          files: ["**/internal/site/**"]
          list-mode: lax
          deny: *all
          allow: [*sys, *text, &site github.com/signoff/signoff/internal/site, github.com/signoff/signoff/internal/content/page, github.com/signoff/signoff/internal/content/generator]
        content:
          files: ["**/internal/content/**"]
          list-mode: lax
          deny: *all
          allow: [*sys, *text, *desk, *site, &content github.com/signoff/signoff/internal/content]
        ledger:
          files: ["**/internal/ledger/**"]
          list-mode: lax
          deny: *all
          allow: [*sys, *text, *engine, *desk, *site, *content, &watcher github.com/signoff/signoff/watcher]
        exchange:
          files: ["**/internal/exchange/**"]
          list-mode: lax
          deny: *all
          allow: [*sys, *text, *engine, *desk, *site, *content, *watcher, &exchange github.com/signoff/signoff/internal/exchange]
        setup:
          files: ["**/internal/setup/**"]
          list-mode: lax
          deny: *all
          allow: [*sys, *text, *engine, *desk, *site, *content, *watcher, *exchange, &ledger github.com/signoff/signoff/internal/ledger, &setup github.com/signoff/signoff/internal/setup]
        flow:
          files: ["**/internal/flow/**"]
          list-mode: lax
          deny: *all
          allow: [*sys, *text, *engine, *desk, *site, *content, *watcher, *exchange, *setup, *ledger, &flow github.com/signoff/signoff/internal/flow]
        tui:
          files: ["**/tui/**"]
          list-mode: lax
          deny: *all
          allow: [*text, *desk, github.com/signoff/signoff/internal/content/worddiff, github.com/signoff/signoff/internal/content/readable]
        host:
          files: ["**/internal/host/**"]
          deny: [{pkg: github.com/signoff/signoff/internal/cli}, {pkg: github.com/signoff/signoff/internal/test}]
formatters:
  enable: [gofmt]
