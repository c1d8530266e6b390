# Admins run a tool from the Workflows screen, or with:
#   signoff start NAME --set folder=content
# It can also run on a schedule.
title: TITLE
description: Counts the files in a folder.
tool: true
# The form. A field is text, a choice (give it options), or of the kind people.
inputs:
  - {name: folder, label: Folder}
defaults: {folder: workflows}
steps:
  - id: work
    title: TITLE
    command: [./workflows/steps/NAME.sh]
    retries: 0
  # Braces hold the names of metadata.
  - id: report
    title: Report
    run: notify
    with: {to: initiator, text: "{folder} has {files} files"}
