# To run it each working morning, add to signoff.yaml:
#   schedules:
#     reminders: {model: remind-overdue, cron: "0 9 * * mon-fri"}
title: Remind of Overdue Reviews
description: Sends each person one notice of their overdue reviews.
tool: true
steps:
  - {id: remind, title: Remind, run: remind-overdue}
