# This needs "url" in signoff.yaml. To run it every night, add there:
#   schedules:
#     sitemap: {model: sitemap, cron: "@daily"}
title: Sitemap
description: Publishes a sitemap of the live pages, with their hreflang alternates.
tool: true
steps:
  - id: sitemap
    title: Write the Sitemap
    run: sitemap
    with:
      file: sitemap.xml
      # Where the site serves a page. {language}, {ext} and {path} work too.
      master: "/{page}/"
      regional: "/{region}/{page}/"
