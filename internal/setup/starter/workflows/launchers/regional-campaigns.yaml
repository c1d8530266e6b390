# Every regional page goes to review. To narrow it, add for instance
#   glob: /content/mysite/*/campaigns/**
workflow: regional-campaign-approval
on: [added, changed, moved]
where: {role: regional}
