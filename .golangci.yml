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
      - {path: ^internal/publish/, linters: [forbidigo]}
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
            - pkg: github.com/signoff/signoff/internal/page
            - pkg: github.com/signoff/signoff/internal/site
            - pkg: github.com/signoff/signoff/internal/desk
            - pkg: github.com/signoff/signoff/internal/xliff
            - pkg: github.com/signoff/signoff/internal/pathlist
            - pkg: github.com/signoff/signoff/internal/starter
            - pkg: github.com/signoff/signoff/sampledata
        floor-2:
          files:
            - *floor-0
            - &floor-1 "**/{engine,watcher,page,site,desk,xliff,pathlist,starter,sampledata}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/internal/merge
            - pkg: github.com/signoff/signoff/internal/check
            - pkg: github.com/signoff/signoff/internal/review
            - pkg: github.com/signoff/signoff/internal/worddiff
            - pkg: github.com/signoff/signoff/internal/aem
            - pkg: github.com/signoff/signoff/internal/script
            - pkg: github.com/signoff/signoff/internal/translator
            - pkg: github.com/signoff/signoff/internal/courier
            - pkg: github.com/signoff/signoff/internal/vault
            - pkg: github.com/signoff/signoff/internal/packages
            - pkg: github.com/signoff/signoff/internal/diagram
            - pkg: github.com/signoff/signoff/internal/sidebyside
            - pkg: github.com/signoff/signoff/internal/scaffold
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
            - pkg: github.com/signoff/signoff/internal/rollout
            - pkg: github.com/signoff/signoff/internal/translate
            - pkg: github.com/signoff/signoff/internal/tracker
            - pkg: github.com/signoff/signoff/internal/publish
            - pkg: github.com/signoff/signoff/internal/campaign
            - pkg: github.com/signoff/signoff/internal/standing
            - pkg: github.com/signoff/signoff/internal/notify
        floor-5:
          files:
            - *floor-0
            - *floor-1
            - *floor-2
            - *floor-3
            - &floor-4 "**/{approval,gate,recorder,rollout,translate,tracker,publish,campaign,standing,notify}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/internal/intake
            - pkg: github.com/signoff/signoff/internal/steps
            - pkg: github.com/signoff/signoff/internal/chores
            - pkg: github.com/signoff/signoff/internal/jobs
            - pkg: github.com/signoff/signoff/internal/schedule
        floor-6:
          files:
            - *floor-0
            - *floor-1
            - *floor-2
            - *floor-3
            - *floor-4
            - &floor-5 "**/{intake,steps,chores,jobs,schedule}/*.go"
          deny:
            - pkg: github.com/signoff/signoff/internal/desk/local
            - pkg: github.com/signoff/signoff/internal/remote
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
            - pkg: github.com/signoff/signoff/internal/sshd
            - pkg: github.com/signoff/signoff/internal/cli
        # The public packages keep their ignorance: in lax mode, the longer match wins.
        engine:
          files: ["**/engine/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/signoff/signoff}]
          allow: [github.com/signoff/signoff/engine, github.com/signoff/signoff/internal/when, github.com/signoff/signoff/internal/yamlfile]
        watcher:
          files: ["**/watcher/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/signoff/signoff}]
          allow: [github.com/signoff/signoff/internal/yamlfile]
        tui:
          files: ["**/tui/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/signoff/signoff}]
          allow:
            - github.com/signoff/signoff/internal/desk$
            - github.com/signoff/signoff/internal/diagram$
            - github.com/signoff/signoff/internal/plain
            - github.com/signoff/signoff/internal/when
            - github.com/signoff/signoff/internal/worddiff
formatters:
  enable: [gofmt]
