#!/bin/sh
# The work of a tool, in any language. It runs in the site's folder, and may run
# more than once, so running it again must do no harm.
set -eu

# Standard input is one JSON object, whose metadata has the form's values.
# With jq, this line is: folder=$(jq -r .metadata.folder)
folder=$(sed -n 's/.*"folder":"\([^"]*\)".*/\1/p')

# Standard output is one JSON object. Its status is done, retry, wait, fail or
# abort, and later steps see its metadata.
if [ ! -d "./$folder" ]; then
	echo '{"status": "abort", "message": "the site has no such folder"}'
	exit
fi
files=$(find "./$folder" -type f | wc -l)
printf '{"status": "done", "metadata": {"files": %d}}\n' $((files))
