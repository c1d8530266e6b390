# signoff start serial-approval PAGE --set reviewers=anne,ben,legal
title: Serial Approval
description: Every reviewer must approve, in the order given.
inputs:
  - {name: reviewers, label: Reviewers, kind: people, required: true}
steps:
  - id: review
    title: Review
    # A group stands for all its members. After a rejection the rest are not asked.
    assign: {from: reviewers, need: in-turn}
    routes: {approve: publish, reject: acknowledge}
  - {id: publish, title: Publish, run: publish, next: end}
  - id: acknowledge
    title: Acknowledge the Rejection
    assign: {chooser: initiator}
    next: review # a new round, from the first reviewer
