# The sale page
jcr:language: 'en'
no: No
zip: "01234"
title: &name Summer sale # short
alias: *name
empty:
summary: 'Jo''s boots'
description: "Tom & Jo's boots < 5 kg,
  wrapped"
body: |
  First line

    indented
  Last line
intro: >
  Folded
  text

  and more
lead: A plain value
  over two lines
hero: {text: Shop now, link: /shop/, size: 2}
cards:
- title: Été
  icon: star
- sizes: [36, 46] # EU
  widths: {}
- title: 2026
text: !!str 42
