# Translation memory, en to nl. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: Zomeruitverkoop
  Our lowest prices of the season, online and in store.: Onze laagste prijzen van het seizoen, online en in de winkel.
  Save <g id="1">30%</g> on all summer clothing until Sunday.: Tot en met zondag krijg je <g id="1">30%</g> korting op alle zomerkleding.
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: Ook linnen overhemden, luchtige jurken en sandalen doen mee. De korting gaat er bij het afrekenen af.
  Delivery is free on orders over €50.: Bestellingen boven € 50 bezorgen we gratis.
  '<g id="1">Find your nearest store</g>': '<g id="1">Vind een winkel bij jou in de buurt</g>'
  New arrivals: Nieuw binnen
  Fresh colours for the last warm evenings.: Frisse kleuren voor de laatste warme avonden.
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 'Maak kennis met de collectie <g id="1">Harbour</g>: zacht katoen dat jaren meegaat.'
  Striped cotton jumper: Gestreepte katoenen trui
  Canvas jacket with deep pockets: Canvas jas met diepe zakken
  Back to school: Terug naar school
  Bags and bottles that last the whole school year.: Tassen en flessen die het hele schooljaar meegaan.
  Item: Artikel
  Price: Prijs
  Backpack: Rugzak
  €39.90 each: € 39,90 per stuk
  Water bottle: Drinkfles
  €12.50 each: € 12,50 per stuk
  Every backpack comes with a 5-year guarantee.: Op elke rugzak krijg je 5 jaar garantie.
  Free returns: Gratis retourneren
  Changed your mind? Send it back at no cost.: Toch bedacht? Stuur het gratis terug.
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Je hebt 60 dagen om je aankoop bij Wrenmoor te retourneren. Afgeprijsde artikelen moeten ongedragen zijn en hun labels nog hebben.
  Join the Wrenmoor Club: Word lid van de Wrenmoor Club
  It is free to join, and the rewards start today.: Lid worden is gratis en je voordeel begint vandaag.
  '<g id="1">10% off</g> your first order': '<g id="1">10% korting</g> op je eerste bestelling'
  Early access to every sale: Eerder toegang tot elke uitverkoop
  '<g id="1">Become a member</g> in under a minute.': '<g id="1">Word lid</g> in minder dan een minuut.'
  Ready for rain: Klaar voor de regen
  Light jackets that keep the weather out.: Lichte jassen die weer en wind buiten houden.
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: De StormShell-jas weegt maar 280 gram en vouw je op in zijn eigen zak.
  Now <g id="1">€89</g> instead of €129.: Nu <g id="1">€ 89</g> in plaats van € 129.
  Repair &amp; rewear: Repareer &amp; draag opnieuw
  Good clothes deserve a second life.: Goede kleding verdient een tweede leven.
  Bring us a broken zip or a torn seam, and we will mend it for free.: Breng ons een kapotte rits of een losse naad en wij herstellen die gratis.
  Trade in an old jacket and get a €15 gift card.: Lever een oude jas in en ontvang een cadeaukaart van € 15.
  One more weekend outdoors: Nog één weekend buiten
  Everything you need for a night under the stars.: Alles wat je nodig hebt voor een nacht onder de sterren.
  Get 25% off tents and sleeping bags.: Krijg 25% korting op tenten en slaapzakken.
  The complete family set costs €1,299.50, delivery included.: De complete gezinsset kost € 1.299,50, inclusief bezorging.
  Not sure what to pack? Read our <g id="1">camping guide</g>.: Weet je niet wat je moet inpakken? Lees onze <g id="1">kampeergids</g>.
  Late-night shopping: Extra lange koopavond
  An evening of music, drinks and special offers.: Een avond vol muziek, drankjes en speciale aanbiedingen.
  Our stores stay open until 9 pm on 28 August.: Op 28 augustus zijn onze winkels open tot 21.00 uur.
  The first 100 visitors receive a gift card.: De eerste 100 bezoekers krijgen een cadeaukaart.
  A first look at autumn: Een eerste blik op de herfst
  Warm layers for cooler mornings.: Warme laagjes voor frisse ochtenden.
  Members save <g id="1">20%</g> on all knitwear this week.: Leden krijgen deze week <g id="1">20%</g> korting op alle gebreide kleding.
  Boots made for the hills: Schoenen voor de heuvels
  Waterproof leather, comfortable from the first step.: Waterdicht leer, comfortabel vanaf de eerste stap.
  Our walking boots start at €119.: Onze wandelschoenen zijn er vanaf € 119.
