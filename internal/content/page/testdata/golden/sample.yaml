# The sale page
jcr:language: 'no'
no: No
zip: "01234"
title: &name SUMMER SALE # short
alias: *name
empty:
summary: 'JO''S BOOTS'
description: "TOM & JO'S BOOTS < 5 KG, WRAPPED"
body: |
  FIRST LINE

    INDENTED
  LAST LINE
intro: >
  FOLDED TEXT

  AND MORE
lead: A PLAIN VALUE OVER TWO LINES
hero: {text: SHOP NOW, link: /shop/, size: 2}
cards:
- title: ÉTÉ
  icon: star
- sizes: [36, 46] # EU
  widths: {}
- title: 2026
text: !!str 42
