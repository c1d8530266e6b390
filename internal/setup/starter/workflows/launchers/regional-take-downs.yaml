# A live copy counts as removed when it is deleted, or when its master is
# deleted, becomes a draft or leaves the region out.
workflow: request-for-deactivation
on: [removed]
where: {role: regional, live: true}
