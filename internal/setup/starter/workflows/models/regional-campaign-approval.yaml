# One run of this model takes one region's copy of a page to a decision.
# A rejection ends it; the next save of the copy, or of its master, starts another.
title: Regional Campaign Approval
steps:
  - {id: translate, title: Translation, run: translate}
  - id: review
    title: Regional Review
    assign: {chooser: region-approver}
    # marketing-approvers-default then gets the item as well. Time never approves.
    timeout: {after: 24h, then: escalate}
    routes: {approve: publish, reject: notify}
  - {id: publish, title: Publish, run: publish, next: end}
  - {id: notify, title: Tell the Author, run: notify-rejection}
