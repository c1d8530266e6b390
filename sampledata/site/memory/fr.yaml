# Translation memory, en to fr. Written by a language model, not by a translator.
label: model-written
segments:
  Summer sale: Soldes d’été
  Our lowest prices of the season, online and in store.: Nos prix les plus bas de la saison, en ligne et en magasin.
  Save <g id="1">30%</g> on all summer clothing until Sunday.: Profitez de <g id="1">20 %</g> de remise sur toute la mode d’été jusqu’à dimanche.
  Linen shirts, light dresses and sandals are all included. The discount comes off at checkout.: Chemises en lin, robes légères et sandales sont de la partie. La remise est déduite au moment du paiement.
  Delivery is free on orders over €50.: La livraison est offerte pour toute commande de plus de 50 €.
  '<g id="1">Find your nearest store</g>': '<g id="1">Trouvez votre magasin le plus proche</g>'
  New arrivals: Nouveautés
  Fresh colours for the last warm evenings.: De nouvelles couleurs pour les dernières soirées d’été.
  'Meet the <g id="1">Harbour</g> collection: soft cotton, made to be worn for years.': 'Découvrez la collection <g id="1">Harbour</g> : un coton doux, fait pour durer des années.'
  Striped cotton jumper: Pull rayé en coton
  Canvas jacket with deep pockets: Veste en toile à grandes poches
  Back to school: C’est la rentrée
  Bags and bottles that last the whole school year.: Des sacs et des gourdes qui tiennent toute l’année scolaire.
  Item: Article
  Price: Prix
  Backpack: Sac à dos
  €39.90 each: 39,90 € pièce
  Water bottle: Gourde
  €12.50 each: 12,50 € pièce
  Every backpack comes with a 5-year guarantee.: Chaque sac à dos est garanti cinq ans.
  Free returns: Retours gratuits
  Changed your mind? Send it back at no cost.: Vous avez changé d’avis ? Le retour est offert.
  You have 60 days to return anything you buy from Wrenmoor. Sale items must be unworn and still have their labels.: Vous avez 60 jours pour retourner tout achat Wrenmoor.
  Join the Wrenmoor Club: Rejoignez le Club Wrenmoor
  It is free to join, and the rewards start today.: L’adhésion est gratuite et les avantages commencent aujourd’hui.
  '<g id="1">10% off</g> your first order': '<g id="1">10 % de remise</g> sur votre première commande'
  Early access to every sale: Un accès en avant-première à toutes les promotions
  '<g id="1">Become a member</g> in under a minute.': '<g id="1">Devenez membre</g> en moins d’une minute.'
  Ready for rain: Parés pour la pluie
  Light jackets that keep the weather out.: Des vestes légères qui protègent des intempéries.
  The StormShell jacket weighs just 280 grams and folds into its own pocket.: La veste StormShell ne pèse que 280 grammes et se range dans sa propre poche.
  Now <g id="1">€89</g> instead of €129.: Maintenant à <g id="1">89 €</g> au lieu de 129 €.
  Repair &amp; rewear: Réparer et faire durer
  Good clothes deserve a second life.: Les beaux vêtements méritent une seconde vie.
  Bring us a broken zip or a torn seam, and we will mend it for free.: Apportez-nous une fermeture cassée ou une couture déchirée, nous la réparons gratuitement.
  Trade in an old jacket and get a €15 gift card.: Rapportez une ancienne veste et recevez une carte cadeau de 15 €.
  One more weekend outdoors: Encore un week-end au grand air
  Everything you need for a night under the stars.: Tout ce qu’il faut pour une nuit à la belle étoile.
  Get 25% off tents and sleeping bags.: Profitez de 25 % de remise sur les tentes et les sacs de couchage.
  The complete family set costs €1,299.50, delivery included.: L’équipement familial complet coûte 1 299,50 €, livraison comprise.
  Not sure what to pack? Read our <g id="1">camping guide</g>.: Vous ne savez pas quoi emporter ? Lisez notre <g id="1">guide du camping</g>.
  Late-night shopping: Nocturne en magasin
  An evening of music, drinks and special offers.: Une soirée en musique, avec boissons et offres spéciales.
  Our stores stay open until 9 pm on 28 August.: Le 28 août, nos magasins restent ouverts jusqu’à 21 h.
  The first 100 visitors receive a gift card.: Les 100 premiers visiteurs recevront une carte cadeau.
  A first look at autumn: L’automne en avant-première
  Warm layers for cooler mornings.: Des pièces chaudes pour les matins plus frais.
  Members save <g id="1">20%</g> on all knitwear this week.: Cette semaine, les membres économisent <g id="1">20 %</g> sur toute la maille.
  Boots made for the hills: Des chaussures taillées pour les sentiers
  Waterproof leather, comfortable from the first step.: Un cuir imperméable, confortable dès le premier pas.
  Our walking boots start at €119.: Nos chaussures de randonnée sont à partir de 119 €.
