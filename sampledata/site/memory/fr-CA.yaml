# Translation memory, en to fr-CA. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: Soldes d’été
  Our lowest prices of the season, online and in store.: Nos plus bas prix de la saison, en ligne et en magasin.
  Save <g id="1">30%</g> on all summer clothing until Sunday.: Économisez <g id="1">30 %</g> sur tous les vêtements d’été jusqu’à dimanche.
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: Chemises en lin, robes légères et sandales, tout y passe. Le rabais est appliqué à la caisse.
  Delivery is free on orders over €50.: La livraison est gratuite pour les commandes de plus de 50 €.
  '<g id="1">Find your nearest store</g>': '<g id="1">Trouvez la succursale la plus proche</g>'
  New arrivals: Nouveautés
  Fresh colours for the last warm evenings.: De nouvelles couleurs pour les dernières belles soirées.
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 'Voici la collection <g id="1">Harbour</g> : un coton doux, conçu pour durer des années.'
  Striped cotton jumper: Chandail rayé en coton
  Canvas jacket with deep pockets: Veste en toile à poches profondes
  Back to school: Retour en classe
  Bags and bottles that last the whole school year.: Des sacs et des bouteilles qui durent toute l’année scolaire.
  Item: Article
  Price: Prix
  Backpack: Sac à dos
  €39.90 each: 39,90 € chacun
  Water bottle: Bouteille d’eau
  €12.50 each: 12,50 € chacune
  Every backpack comes with a 5-year guarantee.: Chaque sac à dos est couvert par une garantie de 5 ans.
  Free returns: Retours gratuits
  Changed your mind? Send it back at no cost.: Vous avez changé d’idée? Le retour est sans frais.
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Vous avez 60 jours pour retourner tout achat fait chez Wrenmoor. Les articles en solde doivent être non portés et avoir leurs étiquettes.
  Join the Wrenmoor Club: Joignez-vous au Club Wrenmoor
  It is free to join, and the rewards start today.: L’adhésion est gratuite et les récompenses commencent dès aujourd’hui.
  '<g id="1">10% off</g> your first order': '<g id="1">10 % de rabais</g> sur votre première commande'
  Early access to every sale: Un accès prioritaire à tous les soldes
  '<g id="1">Become a member</g> in under a minute.': '<g id="1">Devenez membre</g> en moins d’une minute.'
  Ready for rain: Prêts pour la pluie
  Light jackets that keep the weather out.: Des manteaux légers à l’épreuve des intempéries.
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: Le manteau StormShell ne pèse que 280 grammes et se replie dans sa propre poche.
  Now <g id="1">€89</g> instead of €129.: Maintenant <g id="1">89 €</g> au lieu de 129 €.
  Repair &amp; rewear: Réparer et porter encore
  Good clothes deserve a second life.: Les bons vêtements méritent une deuxième vie.
  Bring us a broken zip or a torn seam, and we will mend it for free.: Apportez-nous une fermeture éclair brisée ou une couture déchirée, et nous la réparerons sans frais.
  Trade in an old jacket and get a €15 gift card.: Rapportez un vieux manteau et obtenez une carte-cadeau de 15 €.
  One more weekend outdoors: Encore une fin de semaine en plein air
  Everything you need for a night under the stars.: Tout ce qu’il vous faut pour dormir à la belle étoile.
  Get 25% off tents and sleeping bags.: Obtenez 25 % de rabais sur les tentes et les sacs de couchage.
  The complete family set costs €1,299.50, delivery included.: L’ensemble familial complet coûte 1 299,50 €, livraison incluse.
  Not sure what to pack? Read our <g id="1">camping guide</g>.: Vous ne savez pas quoi apporter? Consultez notre <g id="1">guide de camping</g>.
  Late-night shopping: Soirée de magasinage
  An evening of music, drinks and special offers.: Une soirée de musique, de rafraîchissements et d’aubaines.
  Our stores stay open until 9 pm on 28 August.: Le 28 août, nos succursales restent ouvertes jusqu’à 21 h.
  The first 100 visitors receive a gift card.: Les 100 premiers visiteurs recevront une carte-cadeau.
  A first look at autumn: Un avant-goût de l’automne
  Warm layers for cooler mornings.: Des couches chaudes pour les matins frisquets.
  Members save <g id="1">20%</g> on all knitwear this week.: Cette semaine, les membres économisent <g id="1">20 %</g> sur tous les tricots.
  Boots made for the hills: Des bottes faites pour les sentiers
  Waterproof leather, comfortable from the first step.: Un cuir imperméable, confortable dès le premier pas.
  Our walking boots start at €119.: Nos bottes de randonnée sont offertes à partir de 119 €.
