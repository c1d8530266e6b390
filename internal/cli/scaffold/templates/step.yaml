# Try it:  signoff start NAME PAGE
# To use the step in another model, copy it there.
title: TITLE
steps:
  - id: work
    title: TITLE
    # A program and its arguments, run in the site's folder with no shell.
    command: [./workflows/steps/NAME.sh]
    retries: 2
    retry_delay: 10s
    # To run it again until a rule holds:
    #   until: metadata.ready == "yes"
    #   interval: 5m
