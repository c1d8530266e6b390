# What the sample's author writes when a regional page comes back rejected.
# The wording is model-written.

# The mistakes planted in site/memory, with the check that finds each.
mistakes:
  - region: fr
    page: summer-sale.md
    check: number
    wrong: 20 %
    right: 30 %
    what: corrected the discount to 30%
  - region: fr
    page: free-returns.md
    check: length
    wrong: tout achat Wrenmoor.
    right: tout achat Wrenmoor. Les articles soldés doivent être non portés et avoir encore leurs étiquettes.
    what: added the missing sentence
  - region: de
    page: rain-jackets.md
    check: number
    wrong: 98 €
    right: 89 €
    what: corrected the price to €89
  - region: es
    page: repairs.md
    check: glossary
    wrong: un cupón
    right: una tarjeta regalo
    what: used the glossary's term for a gift card
  - region: ja
    page: free-returns.md
    check: number
    wrong: 30日
    right: 60日
    what: corrected the returns period to 60 days
  - region: ar
    page: camping.md
    check: number
    wrong: ٣٥٪
    right: ٢٥٪
    what: corrected the discount to 25%
  - region: it
    page: repairs.md
    check: language
    wrong: Tráenos una cremallera rota o una costura abierta y nosotros la arreglamos sin ningún coste para ti.
    right: Portaci una cerniera rotta o una cucitura strappata e la ripareremo gratis.
    what: put the Spanish paragraph into Italian

# The sample's regions, in the order that People lists them, each with the two
# closing lines that the author tries in turn on a page with no mistake.
regions:
  - {name: fr, language: French, closings: [À très bientôt en magasin., Nos équipes sont là pour vous conseiller.]}
  - {name: de, language: German, closings: [Wir freuen uns auf Ihren Besuch., Unser Team berät Sie gern.]}
  - {name: es, language: Spanish, closings: [Te esperamos en la tienda., Nuestro equipo estará encantado de ayudarte.]}
  - {name: ja, language: Japanese, closings: [ご来店をお待ちしております。, スタッフまでお気軽にご相談ください。]}
  - {name: ar, language: Arabic, closings: [نتطلع إلى زيارتك., يسعد فريقنا بمساعدتك.]}
  - {name: it, language: Italian, closings: [Ti aspettiamo in negozio., Il nostro team è a tua disposizione.]}
  - {name: nl, language: Dutch, closings: [Graag tot ziens in de winkel., Ons team helpt je graag verder.]}
  - {name: ko, language: Korean, closings: [매장에서 뵙겠습니다., 궁금한 점은 언제든 문의해 주세요.]}
  - {name: hi, language: Hindi, closings: [स्टोर में आपका इंतज़ार रहेगा।, हमारी टीम आपकी मदद के लिए तैयार है।]}
  - {name: br, language: Brazilian Portuguese, closings: [Esperamos você na loja., Nossa equipe está pronta para ajudar.]}
  - {name: ca, language: Canadian French, closings: [Au plaisir de vous voir en succursale., Notre équipe est là pour vous aider.]}
  - {name: cn, language: Chinese, closings: [期待您的光临。, 我们的团队随时为您服务。]}
