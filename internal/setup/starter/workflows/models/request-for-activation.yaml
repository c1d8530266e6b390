# A rejection by the editor or the admin returns the page to its author,
# whose own rejection withdraws the request.
title: Request for Activation
description: The author, an editor and an admin approve in turn, and the page goes live.
steps:
  - id: author
    title: Author's Check
    assign: {chooser: initiator}
    routes: {approve: editor, reject: end}
  - id: editor
    title: Editor's Review
    assign: {to: editors, else: admins} # admins stand in on a site with no editors
    routes: {approve: admin, reject: author}
  - id: admin
    title: Admin's Approval
    assign: admins
    routes: {approve: publish, reject: author}
  - {id: publish, title: Publish, run: publish}
