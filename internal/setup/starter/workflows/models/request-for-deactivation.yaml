# A live page comes down only when its region agrees. Rejecting leaves it live.
title: Request for Deactivation
steps:
  - id: review
    title: Approve Take-down
    assign: {chooser: region-approver}
    timeout: {after: 24h, then: escalate}
    routes: {approve: unpublish, reject: notify}
  - {id: unpublish, title: Take Down, run: unpublish, next: end}
  - {id: notify, title: Tell the Author, run: notify-rejection}
