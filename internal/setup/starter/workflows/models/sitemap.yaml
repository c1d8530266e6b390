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
      # Each page is listed where the site's generator serves it. For a generator that
      # signoff does not know, say where that is. {language}, {ext} and {path} work too.
      # master: "/{page}.html"
      # regional: "/{region}/{page}.html"
