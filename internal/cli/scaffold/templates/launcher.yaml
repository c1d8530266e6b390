# "signoff why PAGE" says whether this matches a page, and why.
workflow: MODEL
# Also: removed, moved.
on: [added, changed]
# To narrow it by path: * stays within a folder, and ** spans folders.
#   glob: /content/*/campaigns/**
#   exclude: [/content/*/campaigns/archive/**]
# Each of these must hold: role, region, language, or any page property.
where: {role: regional}
