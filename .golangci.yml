version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, nilerr, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests hold text in many languages, and may use any floor.
      - {path: _test\.go, linters: [depguard, misspell]}
      # The one writer of what is live.
      - {path: ^internal/flow/publish/, linters: [forbidigo]}
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: ^ledger\.(PutLive|NextChange)$, msg: only package publish writes what is live}
    depguard:
      rules:
        # The floors of docs/architecture.md. Each rule keeps one floor from all those below it.
        floor-1:
          files:
            - &floor-0 "**/{engine/store,engine/queue,disk,whole,child,git,lazy,load,plain,quietterm,when,yamlfile}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/engine$
            - pkg: github.com/signoff/signoff/watcher
            - pkg: github.com/signoff/signoff/internal/content/page
            - pkg: github.com/signoff/signoff/internal/site
            - pkg: github.com/signoff/signoff/internal/desk
            - pkg: github.com/signoff/signoff/internal/exchange/xliff
            - pkg: github.com/signoff/signoff/internal/exchange/pathlist
            - pkg: github.com/signoff/signoff/internal/setup/starter
            - pkg: github.com/signoff/signoff/sampledata
        floor-2:
          files:
            - *floor-0
            - &floor-1 "**/{engine,watcher,page,site,desk,xliff,pathlist,starter,sampledata}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/internal/content/merge
            - pkg: github.com/signoff/signoff/internal/content/check
            - pkg: github.com/signoff/signoff/internal/content/review
            - pkg: github.com/signoff/signoff/internal/content/worddiff
            - pkg: github.com/signoff/signoff/internal/exchange/aem
            - pkg: github.com/signoff/signoff/internal/exchange/script
            - pkg: github.com/signoff/signoff/internal/exchange/translator
            - pkg: github.com/signoff/signoff/internal/exchange/courier
            - pkg: github.com/signoff/signoff/internal/exchange/vault
            - pkg: github.com/signoff/signoff/internal/exchange/packages
            - pkg: github.com/signoff/signoff/internal/text/diagram
            - pkg: github.com/signoff/signoff/internal/content/sidebyside
            - pkg: github.com/signoff/signoff/internal/cli/scaffold
        floor-3:
          files:
            - *floor-0
            - *floor-1
            - &floor-2 "**/{merge,check,review,worddiff,aem,script,translator,courier,vault,packages,diagram,sidebyside,scaffold,diagram/describe,record}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/internal/ledger
            - pkg: github.com/signoff/signoff/internal/setup
        floor-4:
          files:
            - *floor-0
            - *floor-1
            - *floor-2
            - &floor-3 "**/{ledger,setup}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/internal/flow/rollout
            - pkg: github.com/signoff/signoff/internal/flow/translate
            - pkg: github.com/signoff/signoff/internal/flow/inbox
            - pkg: github.com/signoff/signoff/internal/flow/publish
            - pkg: github.com/signoff/signoff/internal/flow/campaign
            - pkg: github.com/signoff/signoff/internal/flow/status
            - pkg: github.com/signoff/signoff/internal/flow/notify
        floor-5:
          files:
            - *floor-0
            - *floor-1
            - *floor-2
            - *floor-3
            - &floor-4 "**/{approval,gate,recorder,rollout,translate,tracker,publish,campaign,standing,notify}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/internal/flow/intake
            - pkg: github.com/signoff/signoff/internal/flow/steps
            - pkg: github.com/signoff/signoff/internal/flow/chores
            - pkg: github.com/signoff/signoff/internal/flow/jobs
            - pkg: github.com/signoff/signoff/internal/flow/schedule
        floor-6:
          files:
            - *floor-0
            - *floor-1
            - *floor-2
            - *floor-3
            - *floor-4
            - &floor-5 "**/{intake,steps,chores,jobs,schedule}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/internal/host/local
            - pkg: github.com/signoff/signoff/internal/host/remote
            - pkg: github.com/signoff/signoff/tui
        floor-7:
          files:
            - *floor-0
            - *floor-1
            - *floor-2
            - *floor-3
            - *floor-4
            - *floor-5
            - &floor-6 "**/{desk/local,remote,tui}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/internal/host
            - pkg: github.com/signoff/signoff/internal/host/sshd
            - pkg: github.com/signoff/signoff/internal/cli
        # The public packages keep their ignorance: in lax mode, the longer match wins.
        engine:
          files: ["**/engine/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/signoff/signoff}]
          allow: [github.com/signoff/signoff/engine, github.com/signoff/signoff/internal/text/dates, github.com/signoff/signoff/internal/text/yamlfile]
        watcher:
          files: ["**/watcher/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/signoff/signoff}]
          allow: [github.com/signoff/signoff/internal/text/yamlfile]
        tui:
          files: ["**/tui/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/signoff/signoff}]
          allow:
            - github.com/signoff/signoff/internal/desk$
            - github.com/signoff/signoff/internal/text/diagram$
            - github.com/signoff/signoff/internal/text/termsafe
            - github.com/signoff/signoff/internal/text/dates
            - github.com/signoff/signoff/internal/content/worddiff
formatters:
  enable: [gofmt]
