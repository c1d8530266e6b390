#!/bin/sh
# A step of a workflow, in any language. It may run more than once, so running
# it again must do no harm. A non-zero exit is retried.
set -eu

# Standard input is one JSON object: page, master, region, language, revision,
# content, properties, instance, model, step, initiator, args and metadata.
bytes=$(wc -c)

# Standard output is empty, or one JSON object. Its status is done, retry, wait,
# fail or abort, and later steps see its metadata.
printf '{"status": "done", "metadata": {"inputBytes": %d}}\n' $((bytes))
