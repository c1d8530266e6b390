# Translation memory, en to it. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: Saldi estivi
  Our lowest prices of the season, online and in store.: I prezzi più bassi della stagione, online e in negozio.
  Save <g id="1">30%</g> on all summer clothing until Sunday.: Risparmia il <g id="1">30%</g> su tutto l’abbigliamento estivo fino a domenica.
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: Sono inclusi camicie di lino, abiti leggeri e sandali. Lo sconto viene applicato alla cassa.
  Delivery is free on orders over €50.: La consegna è gratuita per gli ordini superiori a 50 €.
  '<g id="1">Find your nearest store</g>': '<g id="1">Trova il negozio più vicino</g>'
  New arrivals: Nuovi arrivi
  Fresh colours for the last warm evenings.: Nuovi colori per le ultime sere d’estate.
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 'Scopri la collezione <g id="1">Harbour</g>: morbido cotone, fatto per durare negli anni.'
  Striped cotton jumper: Maglia a righe in cotone
  Canvas jacket with deep pockets: Giacca in tela con tasche capienti
  Back to school: Si torna a scuola
  Bags and bottles that last the whole school year.: Zaini e borracce che durano tutto l’anno scolastico.
  Item: Articolo
  Price: Prezzo
  Backpack: Zaino
  €39.90 each: 39,90 € l’uno
  Water bottle: Borraccia
  €12.50 each: 12,50 € l’una
  Every backpack comes with a 5-year guarantee.: Ogni zaino è garantito per 5 anni.
  Free returns: Resi gratuiti
  Changed your mind? Send it back at no cost.: Hai cambiato idea? Il reso non costa nulla.
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Hai 60 giorni per restituire qualsiasi acquisto Wrenmoor. Gli articoli in saldo devono essere mai indossati e avere ancora le etichette.
  Join the Wrenmoor Club: Entra nel Club Wrenmoor
  It is free to join, and the rewards start today.: L’iscrizione è gratuita e i vantaggi iniziano da oggi.
  '<g id="1">10% off</g> your first order': '<g id="1">10% di sconto</g> sul tuo primo ordine'
  Early access to every sale: Accesso in anteprima a tutti i saldi
  '<g id="1">Become a member</g> in under a minute.': '<g id="1">Iscriviti</g> in meno di un minuto.'
  Ready for rain: Pronti per la pioggia
  Light jackets that keep the weather out.: Giacche leggere che proteggono dal maltempo.
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: La giacca StormShell pesa solo 280 grammi e si ripiega nella sua tasca.
  Now <g id="1">€89</g> instead of €129.: Ora a <g id="1">89 €</g> invece di 129 €.
  Repair &amp; rewear: Ripara e indossa ancora
  Good clothes deserve a second life.: I bei vestiti meritano una seconda vita.
  Bring us a broken zip or a torn seam, and we will mend it for free.: Tráenos una cremallera rota o una costura abierta y nosotros la arreglamos sin ningún coste para ti.
  Trade in an old jacket and get a €15 gift card.: Portaci una vecchia giacca e ricevi una carta regalo da 15 €.
  One more weekend outdoors: Ancora un weekend all’aperto
  Everything you need for a night under the stars.: Tutto ciò che serve per una notte sotto le stelle.
  Get 25% off tents and sleeping bags.: Approfitta del 25% di sconto su tende e sacchi a pelo.
  The complete family set costs €1,299.50, delivery included.: Il set completo per la famiglia costa 1.299,50 €, consegna inclusa.
  Not sure what to pack? Read our <g id="1">camping guide</g>.: Non sai cosa portare? Leggi la nostra <g id="1">guida al campeggio</g>.
  Late-night shopping: Shopping di sera
  An evening of music, drinks and special offers.: Una serata di musica, drink e offerte speciali.
  Our stores stay open until 9 pm on 28 August.: Il 28 agosto i nostri negozi restano aperti fino alle 21.
  The first 100 visitors receive a gift card.: I primi 100 visitatori riceveranno una carta regalo.
  A first look at autumn: Un assaggio d’autunno
  Warm layers for cooler mornings.: Strati caldi per le mattine più fresche.
  Members save <g id="1">20%</g> on all knitwear this week.: Questa settimana i soci risparmiano il <g id="1">20%</g> su tutta la maglieria.
  Boots made for the hills: Scarponi nati per i sentieri
  Waterproof leather, comfortable from the first step.: Pelle impermeabile, comoda fin dal primo passo.
  Our walking boots start at €119.: I nostri scarponi partono da 119 €.
