# signoff start parallel-approval PAGE --set reviewers=anne,ben,legal
title: Parallel Approval
description: Every reviewer must approve, in any order.
inputs:
  - {name: reviewers, label: Reviewers, kind: people, required: true}
steps:
  - id: review
    title: Review
    # A group stands for all its members. One rejection withdraws the other items.
    assign: {from: reviewers, need: all}
    routes: {approve: publish, reject: acknowledge}
  - {id: publish, title: Publish, run: publish, next: end}
  - id: acknowledge
    title: Acknowledge the Rejection
    assign: {chooser: initiator}
    next: review # a new round, in which everyone is asked again
