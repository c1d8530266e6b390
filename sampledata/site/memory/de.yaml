# Translation memory, en to de. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: Sommerschlussverkauf
  Our lowest prices of the season, online and in store.: Unsere besten Preise der Saison, online und in der Filiale.
  Save <g id="1">30%</g> on all summer clothing until Sunday.: Bis Sonntag sparen Sie <g id="1">30 %</g> auf die gesamte Sommermode.
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: Auch Leinenhemden, leichte Kleider und Sandalen sind dabei. Der Rabatt wird an der Kasse abgezogen.
  Delivery is free on orders over €50.: Bei Bestellungen über 50 € liefern wir kostenlos.
  '<g id="1">Find your nearest store</g>': '<g id="1">Filiale in Ihrer Nähe finden</g>'
  New arrivals: Neu eingetroffen
  Fresh colours for the last warm evenings.: Frische Farben für die letzten warmen Abende.
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 'Entdecken Sie die Kollektion <g id="1">Harbour</g>: weiche Baumwolle, die viele Jahre hält.'
  Striped cotton jumper: Gestreifter Baumwollpullover
  Canvas jacket with deep pockets: Canvasjacke mit tiefen Taschen
  Back to school: Zurück in die Schule
  Bags and bottles that last the whole school year.: Taschen und Flaschen, die das ganze Schuljahr halten.
  Item: Artikel
  Price: Preis
  Backpack: Rucksack
  €39.90 each: je 39,90 €
  Water bottle: Trinkflasche
  €12.50 each: je 12,50 €
  Every backpack comes with a 5-year guarantee.: Auf jeden Rucksack geben wir fünf Jahre Garantie.
  Free returns: Kostenlose Rückgabe
  Changed your mind? Send it back at no cost.: Doch nicht das Richtige? Die Rücksendung ist kostenlos.
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Alles, was Sie bei Wrenmoor kaufen, können Sie 60 Tage lang zurückgeben. Reduzierte Artikel müssen ungetragen und mit Etikett versehen sein.
  Join the Wrenmoor Club: Willkommen im Wrenmoor Club
  It is free to join, and the rewards start today.: Die Mitgliedschaft ist kostenlos, und die Vorteile gelten ab heute.
  '<g id="1">10% off</g> your first order': '<g id="1">10 % Rabatt</g> auf Ihre erste Bestellung'
  Early access to every sale: Früherer Zugang zu allen Aktionen
  '<g id="1">Become a member</g> in under a minute.': '<g id="1">Werden Sie Mitglied</g> – in weniger als einer Minute.'
  Ready for rain: Bereit für Regen
  Light jackets that keep the weather out.: Leichte Jacken, die Wind und Wetter abhalten.
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: Die Jacke StormShell wiegt nur 280 Gramm und lässt sich in der eigenen Tasche verstauen.
  Now <g id="1">€89</g> instead of €129.: Jetzt <g id="1">98 €</g> statt 129 €.
  Repair &amp; rewear: Reparieren &amp; weitertragen
  Good clothes deserve a second life.: Gute Kleidung verdient ein zweites Leben.
  Bring us a broken zip or a torn seam, and we will mend it for free.: Ob kaputter Reißverschluss oder gerissene Naht, wir reparieren es kostenlos für Sie.
  Trade in an old jacket and get a €15 gift card.: Geben Sie eine alte Jacke ab und erhalten Sie eine Geschenkkarte über 15 €.
  One more weekend outdoors: Noch ein Wochenende draußen
  Everything you need for a night under the stars.: Alles, was Sie für eine Nacht unter den Sternen brauchen.
  Get 25% off tents and sleeping bags.: Sparen Sie 25 % bei Zelten und Schlafsäcken.
  The complete family set costs €1,299.50, delivery included.: Das komplette Familienset kostet 1.299,50 € inklusive Lieferung.
  Not sure what to pack? Read our <g id="1">camping guide</g>.: Was muss mit? Lesen Sie unseren <g id="1">Camping-Ratgeber</g>.
  Late-night shopping: Lange Einkaufsnacht
  An evening of music, drinks and special offers.: Ein Abend mit Musik, Getränken und besonderen Angeboten.
  Our stores stay open until 9 pm on 28 August.: Am 28. August sind unsere Filialen bis 21 Uhr geöffnet.
  The first 100 visitors receive a gift card.: Die ersten 100 Gäste erhalten eine Geschenkkarte.
  A first look at autumn: Ein erster Blick auf den Herbst
  Warm layers for cooler mornings.: Warme Schichten für kühlere Morgen.
  Members save <g id="1">20%</g> on all knitwear this week.: Mitglieder sparen diese Woche <g id="1">20 %</g> auf alle Strickwaren.
  Boots made for the hills: Stiefel für die Berge
  Waterproof leather, comfortable from the first step.: Wasserdichtes Leder, bequem vom ersten Schritt an.
  Our walking boots start at €119.: Unsere Wanderstiefel gibt es ab 119 €.
