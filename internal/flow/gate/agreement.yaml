# signoff starts this when a page's reviews are over, and somebody's word is still lacking.
title: Agreement
inputs:
  - {name: reviewers, kind: text, required: true}
steps:
  - id: review
    title: Agreement
    assign: {from: reviewers}
    timeout: {after: 24h, then: escalate}
    routes: {approve: publish, reject: notify}
  - {id: publish, title: Publish, run: publish, next: end}
  - {id: notify, title: Tell the Author, run: notify-rejection}
