# Try it:   signoff start NAME PAGE
# Draw it:  signoff model NAME
# "signoff new launcher NAME" writes a launcher that starts it when a page is saved.
title: TITLE
steps:
  # A step leads to its "next", or else to the step below it.
  - id: translate
    title: Translation
    run: translate
  - id: review
    title: Review
    # Or a person, a group, or {to: [legal, brand], need: all}.
    assign: {chooser: region-approver}
    timeout: {after: 24h, then: escalate}
    routes: {approve: publish, reject: notify}
  # A regional page goes live only after a human step.
  - {id: publish, title: Publish, run: publish, next: end}
  - {id: notify, title: Tell the Author, run: notify-rejection}
