# What the sample's approvers and its author say to each other.
# The wording is model-written.

# The mistakes planted in site/memory, with the check that finds each.
mistakes:
  - region: fr
    page: summer-sale.md
    check: number
    wrong: 20 %
    right: 30 %
    reason: The discount is 30%, not 20%.
    what: corrected the discount to 30%
  - region: fr
    page: free-returns.md
    check: length
    wrong: tout achat Wrenmoor.
    right: tout achat Wrenmoor. Les articles soldés doivent être non portés et avoir encore leurs étiquettes.
    reason: The sentence about sale items is missing.
    what: added the missing sentence
  - region: de
    page: rain-jackets.md
    check: number
    wrong: 98 €
    right: 89 €
    reason: The jacket costs €89, not €98.
    what: corrected the price to €89
  - region: es
    page: repairs.md
    check: glossary
    wrong: un cupón
    right: una tarjeta regalo
    reason: This calls the gift card a coupon. Please keep to the glossary.
    what: used the glossary's term for a gift card
  - region: ja
    page: free-returns.md
    check: number
    wrong: 30日
    right: 60日
    reason: Customers have 60 days, not 30.
    what: corrected the returns period to 60 days
  - region: ar
    page: camping.md
    check: number
    wrong: ٣٥٪
    right: ٢٥٪
    reason: The discount on tents is 25%, not 35%.
    what: corrected the discount to 25%
  - region: it
    page: repairs.md
    check: language
    wrong: Tráenos una cremallera rota o una costura abierta y nosotros la arreglamos sin ningún coste para ti.
    right: Portaci una cerniera rotta o una cucitura strappata e la ripareremo gratis.
    reason: This paragraph is in Spanish.
    what: put the Spanish paragraph into Italian

# The sample's regions, in the order that People lists them.
regions:
  - {name: fr, language: French}
  - {name: de, language: German}
  - {name: es, language: Spanish}
  - {name: ja, language: Japanese}
  - {name: ar, language: Arabic}
  - {name: it, language: Italian}
  - {name: nl, language: Dutch}
  - {name: ko, language: Korean}
  - {name: hi, language: Hindi}
  - {name: br, language: Brazilian Portuguese}
  - {name: ca, language: Canadian French}
  - {name: cn, language: Chinese}
  - {name: be, language: Belgian French}

# The author's answers to comments that give no wording. The first whose page
# and words fit is taken; words are a regular expression, in any letter case.
topics:
  - {words: '\b(tone|formal|informal|stiff|casual|polite|literal|awkward|clumsy|natural|style)', answer: "The tone should be warm and plain, as in a shop, and you know your readers best."}
  - {words: '\btoo (long|short)|shorte|wordy', answer: "The length is up to you, as long as every figure and condition stays."}
  - {words: '\b(typo|spell|grammar|accent|punctuat)', answer: "I cannot judge the spelling or grammar of your language myself."}
  - {words: '\b(deliver|shipping|postage)', answer: "Delivery is free on orders over €50, in every country."}
  - {page: summer-sale.md, words: '\b(when|until|date|end|sunday)', answer: "The sale ends on Sunday at midnight, local time."}
  - {page: summer-sale.md, words: '%|discount|percent|price|\d', answer: "It is 30% in every country, online and in store."}
  - {page: free-returns.md, words: '\b(day|long|period|sale|label)|\d', answer: "It is 60 days everywhere, for sale items too if they are unworn and have their labels."}
  - {page: late-opening.md, words: '\b(when|time|date|hour|open|august|pm)|\d', answer: "Every store stays open until 9 pm local time on 28 August."}
  - {page: rain-jackets.md, words: '€|price|cost|\d', answer: "The jacket is €89 this week, down from €129."}
  - {page: camping.md, words: '[%€]|discount|price|cost|\d', answer: "Tents and sleeping bags are 25% off, and the family set is €1,299.50 with delivery."}
  - {page: club.md, words: '%|discount|free|cost|\d', answer: "Joining is free, and the 10% is for a member's first order only."}
  - {page: repairs.md, words: '€|gift|card|voucher|free|\d', answer: "Repairs are free, and a traded-in jacket earns a €15 gift card."}
  - {page: back-to-school.md, words: '€|price|cost|guarantee|warrant|\d', answer: "The backpack is €39.90 with a 5-year guarantee, and the bottle is €12.50."}
  - {words: '€|\b(price|euro|currenc)', answer: "Prices are in euros, and the same in every country."}
  - {words: '\b(wrenmoor|harbour|stormshell|brand)', answer: "Wrenmoor, Harbour and StormShell are our names, and stay in English."}
  - {words: '\b(link|url|address)', answer: "Each link leads to your own region's page of that name."}
  - {words: '\b(picture|image|photo)', answer: "This week's pages have no pictures."}
  - {words: '\b(legal|law|terms)', answer: "Our legal team has read the master. Tell me if your country needs more."}
  - {words: '\b(when|deadline|live)\b', answer: "It goes live in your region as soon as you approve it."}
  - {words: '^\W*(thank|merci|danke|great|good|ok)', answer: "Thank you."}
